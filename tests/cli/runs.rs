//! Training, resuming, forking and looking at runs.

use std::fs;

use crate::sandbox::*;

#[test]
fn one_seed_gives_the_same_bytes_on_any_threads_and_kernel_resumed_or_not() {
    let islands =
        format!("{MEMETIC} --set hidden=20,5 --set islands=2 --set island_interval=2 --set island_games=4");
    for config in STRATEGIES
        .into_iter()
        .chain([&*islands, "--config blondie24 --set population=4 --set depth=1 --set rating_depth=1"])
    {
        let sandbox = Sandbox::new();
        let train = |run: &str, options: &str| format!("train {config} --seed 7 --out {run} {options}");
        sandbox.run(&train("whole", "--generations 5 --threads 2"));
        sandbox.run(&train("resumed", "--generations 2 --threads 1"));
        sandbox.run("resume resumed --generations 5 --threads 3");
        let mut runs = vec!["resumed"];
        for kernel in ["scalar", "avx2", "avx512"] {
            let output = sandbox
                .command(&train(kernel, "--generations 5"))
                .env("CROWNHEAD_SIMD", kernel)
                .output()
                .unwrap();
            if kernel == "scalar" || !text(&output.stderr).contains("this CPU's kernels are") {
                holds(&succeeded(output).1, &format!("{kernel} instructions"));
                runs.push(kernel);
            }
        }
        for run in runs {
            assert!(
                fs::read(sandbox.checkpoint(run, 5)).unwrap()
                    == fs::read(sandbox.checkpoint("whole", 5)).unwrap(),
                "{config} {run}"
            );
            assert!(sandbox.export(run) == sandbox.export("whole"));
            assert_eq!(sandbox.history(run), sandbox.history("whole"));
        }
        sandbox.run(&format!("train {config} --seed 8 --out other --generations 5"));
        assert_ne!(sandbox.scores("other@5"), sandbox.scores("whole@5"));
    }
}

#[test]
fn train_never_touches_what_is_there() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("train {CLASSIC} --seed 1 --out run --generations 2"));
    let before = sandbox.read("run/history.csv");
    sandbox.refuses(&format!("train {CLASSIC} --out run"), "already holds a run");
    sandbox.refuses(&format!("train {CLASSIC} --seed 2 --out run --continue"), "other settings (seed=1)");
    sandbox.refuses("train --out run/checkpoints", "is not empty");
    assert_eq!(sandbox.read("run/history.csv"), before);

    for expected in ["populations/fogel1999-1", "populations/fogel1999-2"] {
        assert_eq!(
            sandbox.json(&format!("train {CLASSIC} --generations 1"))["run"]
                .as_str()
                .unwrap()
                .replace('\\', "/"),
            expected
        );
    }
}

#[test]
fn a_second_process_is_refused_but_may_look() {
    let sandbox = Sandbox::new();
    let _first = sandbox.spawn(&format!("train {CLASSIC} --out run --forever"));
    wait_until(|| sandbox.checkpoint("run", 1).exists());
    sandbox.refuses("resume run", "another process is training run");
    sandbox.refuses("train --out run --continue", "another process");
    assert!(sandbox.json("status run")["generation"].as_u64() >= Some(1));
}

#[test]
fn continue_starts_or_goes_on_and_a_finished_run_says_how_to_extend_it() {
    let sandbox = Sandbox::new();
    for generations in [2, 4] {
        let summary =
            sandbox.json(&format!("train {CLASSIC} --out run --continue --generations {generations}"));
        assert_eq!(summary["generation"], generations);
        assert!(summary["parallelism"].as_f64() >= Some(1.0), "{summary}");
        assert!(summary["barriers"].as_u64() >= Some(1), "{summary}");
    }
    fs::rename(sandbox.path("run"), sandbox.path("moved")).unwrap();
    holds(&sandbox.run("resume moved"), "crownhead resume moved --generations 8");
    assert_eq!(sandbox.json("resume moved --time 200ms")["finished"], true);
    holds(&sandbox.run("resume moved"), "Already finished");
}

#[test]
fn a_fork_leaves_its_source_alone() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("train {CLASSIC} --seed 1 --out run --generations 4"));
    let before = sandbox.read("run/history.csv");
    assert_eq!(sandbox.json("resume run@2")["run"], "run-fork-1");
    assert!(sandbox.export("run-fork-1@4") == sandbox.export("run@4"));
    assert_eq!(sandbox.history("run-fork-1"), sandbox.history("run"));

    sandbox.run("resume run --set population=10 --set islands=2 --out bigger --generations 5");
    assert_eq!(sandbox.json("status bigger")["games"], 4 * 6 + 2 * 10);
    sandbox.refuses(
        "resume run --set hidden=5 --generations 9",
        "`hidden` must be [40, 10], or as many layers with more units",
    );
    assert_eq!(sandbox.read("run/history.csv"), before);
}

#[test]
fn a_thinned_generation_names_the_command_that_recomputes_it() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("train {CLASSIC} --seed 1 --out full --generations 30"));
    sandbox.run(&format!("train {CLASSIC} --seed 1 --out run --generations 30 --set disk_budget_mb=0.6"));
    let files = fs::read_dir(sandbox.path("run/checkpoints")).unwrap();
    assert!(files.map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>() <= 600_000);
    assert_eq!(sandbox.history("run"), sandbox.history("full"));

    let refusal = text(&sandbox.command("export run@13 -o x.crown").output().unwrap().stderr);
    sandbox.run(refusal.split('`').nth(1).unwrap().strip_prefix("crownhead ").unwrap());
    assert_eq!(sandbox.scores("run-fork-1@13"), sandbox.scores("full@13"));
}

#[test]
fn from_starts_at_an_exported_network() {
    for config in STRATEGIES {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("train {config} --seed 1 --out first --generations 2"));
        sandbox.export("first@2");
        sandbox.run(&format!("train {config} --from exported.crown --out second --generations 1"));
        assert_eq!(sandbox.scores("second@0"), sandbox.scores("exported.crown"));
    }
    Sandbox::new().refuses("train --from blondie24", "needs architecture = \"piece-square\"");
}

#[test]
fn a_run_named_like_a_shipped_network_is_the_run() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("train {CLASSIC} --out champion --generations 1"));
    assert!(sandbox.export("champion") == sandbox.export("./champion"));
}

#[test]
fn status_reports_plots_and_warns() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("train {CLASSIC} --set initial_weight=100 --seed 1 --out run --generations 3"));
    let status = sandbox.json("status run --plot curve.svg");
    assert_eq!((&status["generation"], &status["games"]), (&3.into(), &18.into()));
    assert!(status["elo_low"].as_f64().unwrap() < status["elo"].as_f64().unwrap());
    holds(&status["warnings"].to_string(), "saturated");
    holds(&sandbox.read("curve.svg"), "<polygon");
    let exported = sandbox.json("export run -o a.crown");
    assert_eq!(exported["generation"], status["champion"]["generation"]);
    sandbox.refuses("status nowhere", "nowhere is not a run");
}

#[test]
fn a_history_that_a_spreadsheet_saved_or_someone_deleted_loses_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("train {CLASSIC} --set rating_share=0.9 --seed 1 --out run --generations 2"));
    let (original, rows) = (sandbox.read("run/history.csv"), sandbox.history("run"));
    sandbox.write("run/history.csv", format!("\u{feff}{}\r\n", original.replace('\n', "\r\n")));
    sandbox.run("resume run");
    assert_eq!(sandbox.read("run/history.csv"), original);
    sandbox.write("run/history.csv", original.trim_end());
    sandbox.run("resume run");
    assert_eq!(sandbox.read("run/history.csv"), original);
    for cut in 2..12 {
        sandbox.write("run/history.csv", &original[..original.len() - cut]);
        sandbox.run("resume run");
        assert_eq!(sandbox.history("run"), rows);
    }
    fs::remove_file(sandbox.path("run/history.csv")).unwrap();
    sandbox.run("resume run");
    assert_eq!(sandbox.history("run"), rows);
}

#[test]
fn columns_that_the_user_adds_to_the_history_stay() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("train {CLASSIC} --set rating_share=0 --out run --generations 2"));
    let notes = ["Notes", "\"Slow, at first\"", "=B3*2"];
    let annotate = |(line, note): (&str, &str)| line.replacen(',', &format!(",{note},"), 1) + "\n";
    let edited: String = sandbox.read("run/history.csv").lines().zip(notes).map(annotate).collect();
    sandbox.write("run/history.csv", &edited);
    assert_eq!(sandbox.outputs("resume run --generations 3").1.find("warning"), None);
    assert!(sandbox.read("run/history.csv").starts_with(&format!("{edited}3,,")));
    assert_eq!(sandbox.json("status run")["games"], 18);

    // What cannot stay is copied, and no copy replaces an earlier one.
    for (title, copy) in [("First", "run/history.csv.old"), ("Second", "run/history.csv.old2")] {
        let before = sandbox.read("run/history.csv");
        sandbox.write("run/history.csv", format!("{title}\n{before}"));
        holds(&sandbox.outputs("resume run").1, "The file as it was is now");
        assert_eq!(
            (sandbox.read(copy), sandbox.read("run/history.csv")),
            (format!("{title}\n{before}"), before)
        );
    }
}

#[test]
fn a_fork_or_a_given_network_grows_and_plays_as_before() {
    for (config, shape) in [
        (MEMETIC, "hidden=70 --set buckets=5,7,12 --set patterns=32"),
        (ES, "hidden=20 --set buckets=8,12"),
        (CLASSIC, "hidden=50,12"),
        (COEVOLUTION, "buckets=8,12"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("train {config} --out small --generations 2"));
        sandbox.run(&format!("resume small --set {shape} --out fork --generations 4"));
        sandbox.run(&format!("train {config} --from small@2 --set {shape} --out given --generations 1"));
        for grown in ["fork@2", "given@0"] {
            assert_eq!(sandbox.scores(grown), sandbox.scores("small@2"));
            assert!(sandbox.export(grown).len() > sandbox.export("small@2").len());
        }
        sandbox.refuses(&format!("train {config} --from fork --set hidden=3"), "`hidden` must");
    }
    Sandbox::new().refuses("train --from champion --set buckets=8", "`buckets` must keep each of [7, 12]");
}

#[test]
fn each_run_suggests_a_file_of_its_own_to_export_to() {
    let sandbox = Sandbox::new();
    let export_as_suggested = |arguments: &str| {
        let summary = sandbox.run(arguments);
        let command = summary.lines().find_map(|line| line.split_once("Export it:  crownhead ")).unwrap().1;
        sandbox.run(command);
        command.rsplit_once("-o ").unwrap().1.replace('\\', "/")
    };
    assert_eq!(
        export_as_suggested(&format!("train {CLASSIC} --seed 1 --out a/run/ --generations 1")),
        "a/run.crown"
    );
    assert_eq!(
        export_as_suggested(&format!("train {CLASSIC} --seed 2 --out run --generations 1")),
        "run.crown"
    );
    assert_eq!(export_as_suggested("resume run --generations 3"), "run.crown");
    fs::remove_dir_all(sandbox.path("run")).unwrap();
    assert_eq!(
        export_as_suggested(&format!("train {CLASSIC} --seed 3 --out run --generations 1")),
        "run.2.crown"
    );
}
