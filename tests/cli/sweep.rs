//! Grids of runs: their figures, going on, and what they leave alone.

use std::fs;

use serde_json::Value;

use crate::sandbox::*;

fn sweep(options: &str) -> String {
    format!("sweep {CLASSIC} --set hidden=4 --games 20 --depth 1 {options}")
}

fn labels(table: &Value) -> Vec<&str> {
    table["cells"].as_array().unwrap().iter().map(|cell| cell["label"].as_str().unwrap()).collect()
}

fn runs_in(sandbox: &Sandbox, folder: &str) -> usize {
    let entries = fs::read_dir(sandbox.path(folder)).into_iter().flatten().flatten();
    entries.filter(|entry| entry.path().join("checkpoints/00000001.ckpt").exists()).count()
}

#[test]
fn each_figure_is_that_of_train_and_match_and_the_interval_is_over_seeds() {
    let sandbox = Sandbox::new();
    let options = "--vary hidden=[4],[4,2] --seeds 2 --first-seed 7 --generations 3 --out grid";
    let table = sandbox.json(&sweep(&format!("{options} --against greedy --against base --match-seed 5")));
    assert_eq!(labels(&table), ["hidden=[4]", "hidden=[4,2]"]);
    for (run, hidden) in [("a", "4"), ("b", "4,2")] {
        sandbox.run(&format!("train {CLASSIC} --set hidden={hidden} --seed 8 --generations 3 --out {run}"));
    }
    let results = &table["cells"][1]["results"];
    for (result, opponent) in [(&results[0], "greedy"), (&results[1], "a@3")] {
        let direct = sandbox.json(&format!("match b@3 {opponent} --games 20 --depth 1 --seed 5"));
        for key in ["wins", "draws", "losses", "elo"] {
            assert_eq!(result["seeds"][1][key], direct[key], "{opponent} {key}");
        }
        let figure = |value: &Value, key: &str| value[key].as_f64().unwrap();
        let [first, second] = [0, 1].map(|seed| figure(&result["seeds"][seed], "elo"));
        assert!((figure(result, "elo") - (first + second) / 2.0).abs() < 0.11);
        assert!(
            figure(result, "elo_high") - figure(result, "elo") > 12.7 * (first - second).abs() / 2.0 - 1.0
        );
    }
    let csv = sandbox.read("grid/results.csv");
    assert_eq!(csv.lines().count(), 1 + 4 + 2);
    holds(&csv, "\n\"hidden=[4,2]\",8,greedy,");
    holds(&sandbox.read("grid/results.svg"), "Elo against hidden=[4]");
}

#[test]
fn a_killed_sweep_goes_on_to_the_same_results_on_any_threads() {
    let sandbox = Sandbox::new();
    let command =
        |out: &str| sweep(&format!("--vary selection=best,random --seeds 2 --generations 12 --out {out}"));
    let results = |table: Value| [0, 1].map(|cell| table["cells"][cell]["results"].clone());
    let whole = sandbox.json(&command("whole --threads 5"));
    let running = sandbox.spawn(&command("killed --threads 1"));
    wait_until(|| runs_in(&sandbox, "killed") >= 2);
    drop(running);
    assert_eq!(results(sandbox.json(&command("killed"))), results(whole));
}

#[cfg(unix)]
#[test]
fn a_signal_stops_it_and_a_smaller_budget_uses_what_is_there() {
    let sandbox = Sandbox::new();
    let mut running = sandbox.spawn(&sweep("--seeds 1 --cpu-time 1h --out grid"));
    wait_until(|| runs_in(&sandbox, "grid") == 1);
    running.signal("TERM");
    let stopped = running.finish();
    assert_eq!(stopped.status.code(), Some(128 + 15));
    holds(&text(&stopped.stderr), "Stopped.");
    let table = sandbox.json(&sweep("--seeds 1 --generations 1 --out grid"));
    assert_eq!((&table["cells"][0]["runs"][0]["generation"], runs_in(&sandbox, "grid")), (&1.into(), 1));
}

#[test]
fn the_last_generation_within_the_cpu_time_plays() {
    let sandbox = Sandbox::new();
    let command = sweep("--seeds 2 --cpu-time 60ms --out grid");
    let table = sandbox.json(&command);
    for run in table["cells"][0]["runs"].as_array().unwrap() {
        let history = sandbox.read(&format!("{}/history.csv", run["run"].as_str().unwrap()));
        let times = history.lines().skip(1).map(|row| row.split(',').nth(2).unwrap().parse::<f64>().unwrap());
        let (within, over): (Vec<f64>, Vec<f64>) = times.partition(|&time| time <= 0.06);
        assert_eq!(run["generation"], within.len());
        assert_eq!(over.len(), usize::from(within.last() != Some(&0.06)), "{history}");
    }
    assert_eq!(sandbox.json(&command), table);
}

#[test]
fn another_grid_shares_runs_and_overwrites_nothing() {
    let sandbox = Sandbox::new();
    let first = sweep("--vary depth=1,2 --seeds 1 --generations 2 --out grid");
    let (table, csv) = (sandbox.run(&first), sandbox.read("grid/results.csv"));
    sandbox.write("grid/results-2.svg", "<svg>mine</svg>");
    sandbox.write("=a.toml", "preset = 'fogel1999'\nmutation_size = 0.1");
    let second =
        "--one-at-a-time --vary depth=1,2 --vary config==a.toml --seeds 1 --generations 2 --out grid";
    assert_eq!(labels(&sandbox.json(&sweep(second))), ["base", "depth=1", "=a.toml"]);
    assert_eq!(runs_in(&sandbox, "grid"), 3);
    holds(&sandbox.read("grid/results-3.csv"), "\n'=a.toml,1,material,");
    assert_eq!((sandbox.run(&first), sandbox.read("grid/results.csv")), (table, csv));
    assert_eq!(sandbox.read("grid/results-2.svg"), "<svg>mine</svg>");
    assert!(!sandbox.path("grid/results-4.csv").exists());
    sandbox.write("mine.csv", "name,phone\n");
    sandbox.refuses(&format!("{first} --csv mine.csv"), "a file of another kind");
}

#[test]
fn a_run_that_another_release_named_otherwise_is_used_again() {
    let sandbox = Sandbox::new();
    let command = sweep("--seeds 1 --generations 2 --out grid");
    let run_of = |table: Value| table["cells"][0]["runs"][0]["run"].as_str().unwrap().to_owned();
    fs::rename(sandbox.path(&run_of(sandbox.json(&command))), sandbox.path("grid/earlier-seed1")).unwrap();
    assert!(run_of(sandbox.json(&command)).ends_with("earlier-seed1"));
    assert_eq!(runs_in(&sandbox, "grid"), 1);
}

#[test]
fn everything_is_checked_before_anything_runs() {
    let sandbox = Sandbox::new();
    for (options, cause) in [
        ("--vary depth=1,2 --vary population=4,0", "with depth=1 population=0: "),
        ("--vary detph=1,2", "did you mean `depth`"),
        ("--vary config=fogel1999,nothing.toml", "neither a file nor a preset"),
        ("--vary depth=1,2 --against matrial", "material"),
        ("--against base", "needs a second config"),
        ("--vary depth=1,2 --seeds 6000", "12000 runs"),
        ("--vary generations=1,2 --generations 3", "`generations` is varied"),
        ("--vary depth=1,2 --from champion", "with depth=1: "),
    ] {
        sandbox.refuses(&sweep(&format!("{options} --out grid")), cause);
        assert!(!sandbox.path("grid").exists(), "{options}");
    }
}

#[test]
fn the_runs_share_one_disk_budget() {
    let sandbox = Sandbox::new();
    let grid = "--set rating_share=0 --set disk_budget_mb=1 --seeds 4 --generations 30 --games 2";
    holds(&sandbox.outputs(&format!("sweep {CLASSIC} {grid} --out grid")).1, "the 4 runs share 1 MB");
    let entries = |path: std::path::PathBuf| std::fs::read_dir(path).into_iter().flatten().flatten();
    let checkpoints = entries(sandbox.path("grid")).flat_map(|run| entries(run.path().join("checkpoints")));
    let bytes: u64 = checkpoints.map(|file| file.metadata().unwrap().len()).sum();
    assert!((500_000..=1_000_000).contains(&bytes), "{bytes}");
}
