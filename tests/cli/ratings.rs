//! Ratings to steer by: one champion, a trend, and stopping on a result.

use serde_json::Value;

use crate::sandbox::*;

/// A run that learns nothing, and spends most of its time on ratings.
const IDLE: &str = "--config fogel1999 --set architecture=piece-square --set hidden=1 --set population=2 \
    --set opponents=20 --set depth=1 --set mutation_size=0 --set rating_depth=1 --set rating_share=0.9";

/// Makes the next leader far weaker than its parent.
const RUINOUS: &str = "--set learning_rate=1 --set averaging=0";

/// The generation and rating of the champion, as `status` gives them.
fn champion(sandbox: &Sandbox, run: &str) -> (u64, f64) {
    let champion = &sandbox.json(&format!("status {run}"))["champion"];
    (champion["generation"].as_u64().unwrap(), champion["elo"].as_f64().unwrap())
}

#[test]
fn a_founder_is_rated_and_stays_champion_until_it_is_beaten() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("train {MEMETIC} --seed 1 --out parent --generations 12"));
    for share in ["0.1", "0"] {
        let options = format!("{MEMETIC} {RUINOUS} --set rating_share={share} --seed 1 --generations 3");
        holds(
            &sandbox.run(&format!("train --from parent {options} --out {share}")),
            "still the network that it",
        );
        assert_eq!(sandbox.scores(&format!("./{share}")), sandbox.scores("parent"));
        let first = &sandbox.json(&format!("compare {share} --by generations"))["groups"][0]["points"][0];
        assert!(first["generation"] == 0.0 && first["elo_low"].as_f64().unwrap() > 0.0, "{first}");
    }
    sandbox.run(&format!("train {MEMETIC} --from parent@0 --seed 1 --out pupil --generations 12"));
    assert_ne!(champion(&sandbox, "pupil").0, 0);
}

#[test]
fn a_fork_keeps_the_champion_of_its_source() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("train {MEMETIC} --set rating_share=0.01 --seed 1 --out run --generations 8"));
    assert!(sandbox.path("run/rated.ckpt").exists() && champion(&sandbox, "run").0 == 8);
    for (fork, change) in [("a", "seed=1"), ("b", "rating_depth=2"), ("c", "rating_share=0")] {
        sandbox.run(&format!("resume run {RUINOUS} --set {change} --out {fork} --generations 10"));
        assert_eq!(sandbox.scores(fork), sandbox.scores("run"), "{change}");
    }
}

#[test]
fn the_whole_hall_of_fame_can_be_exported_after_thinning_or_forking() {
    let sandbox = Sandbox::new();
    let options = format!("{MEMETIC} --set rating_share=0.3 --seed 1 --generations 12");
    sandbox.run(&format!("train {options} --out full"));
    sandbox.run(&format!("train {options} --set disk_budget_mb=0.01 --out thin"));
    sandbox.run("resume full --out fork --generations 12");
    let hall = sandbox.json("status thin")["hall_of_fame"].as_array().unwrap().clone();
    let generations: Vec<u64> = hall.iter().map(|entry| entry["generation"].as_u64().unwrap()).collect();
    assert!(generations.iter().any(|&generation| !sandbox.checkpoint("thin", generation).exists()));
    for generation in generations {
        for run in ["thin", "fork"] {
            assert_eq!(
                sandbox.scores(&format!("{run}@{generation}")),
                sandbox.scores(&format!("full@{generation}"))
            );
        }
    }
}

#[test]
fn a_strong_network_of_another_game_gets_a_narrow_rating_and_reaches_its_goal() {
    let sandbox = Sandbox::new();
    let still = "--set passes=0 --set games=16 --set games_growth=0 --set depth=1 --set rating_share=0.9";
    let summary = sandbox.json(&format!(
        "train --from russian-champion {still} --seed 1 --out run --until-elo 550 --generations 20"
    ));
    let [low, high] = ["elo_low", "elo_high"].map(|key| summary[key].as_f64().unwrap());
    assert!((581.0..611.0).contains(&low) && (611.0..641.0).contains(&high), "{summary}");
}

#[test]
fn a_reference_player_is_rated_at_its_own_figure() {
    let (sandbox, folder) = (Sandbox::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/populations/references"));
    sandbox.write("third.crown", std::fs::read(format!("{folder}/reference-3.crown")).unwrap());
    let still = "--set passes=0 --set mutation_size=0 --set max_games=96 --set rating_share=0.9";
    sandbox.run(&format!("train --from third.crown {still} --seed 1 --generations 4 --out run"));
    let status = sandbox.json("status run");
    let [low, high] = ["elo_low", "elo_high"].map(|key| status[key].as_f64().unwrap());
    assert!((low..high).contains(&517.0) && high - low < 80.0, "{status}");
}

#[test]
fn the_last_generation_is_rated_and_every_command_names_one_champion() {
    let sandbox = Sandbox::new();
    let train = |run, last| {
        format!("train {MEMETIC} --set rating_share=0.01 --seed 1 --out {run} --generations {last}")
    };
    let summary = sandbox.json(&train("run", 4));
    let status = sandbox.json("status run");
    assert_eq!(status["rated_generation"], 4);
    let (generation, elo) = champion(&sandbox, "run");
    assert_eq!(
        (summary["rated_generation"].as_u64(), summary["elo"].as_f64()),
        (Some(generation), Some(elo))
    );
    assert_eq!(sandbox.json("export run -o a.crown")["generation"], generation);
    assert!(!sandbox.read("run/history.csv").ends_with(",,\n"));
    assert_eq!(sandbox.json("resume run")["elo"], elo);

    // As if it had been killed before that rating was saved.
    let exported = sandbox.export("run");
    std::fs::remove_file(sandbox.path("run/rated.ckpt")).unwrap();
    assert_eq!(champion(&sandbox, "run"), (generation, elo));
    assert!(generation == 4 && sandbox.export("run") == exported);

    // That rating leaves no trace in a run that goes on, or in a fork.
    sandbox.run("resume run --out fork --generations 6");
    sandbox.run("resume run --generations 6");
    sandbox.run(&train("whole", 6));
    for run in ["run", "fork"] {
        assert_eq!(sandbox.history(run), sandbox.history("whole"));
        assert!(sandbox.export(run) == sandbox.export("whole"));
    }
}

#[test]
fn a_run_stops_at_a_rating_unless_another_limit_comes_first() {
    let sandbox = Sandbox::new();
    let summary =
        sandbox.json(&format!("train {MEMETIC} --set rating_share=0.5 --seed 1 --out run --until-elo 50"));
    assert!(summary["elo_low"].as_f64().unwrap() >= 50.0 && summary["finished"] == true, "{summary}");
    let next = summary["generation"].as_u64().unwrap() + 1;
    assert_eq!(
        sandbox.json(&format!("resume run --until-elo 4000 --generations {next}"))["generation"],
        next
    );
}

#[test]
fn a_run_that_learns_nothing_is_called_stalled_and_stops() {
    let sandbox = Sandbox::new();
    let (summary, notes) =
        sandbox.outputs(&format!("train {IDLE} --seed 1 --out run --until-stalled --json"));
    holds(&notes, "warning: stalled");
    let trend = &serde_json::from_str::<Value>(&summary).unwrap()["trend"];
    assert!(trend["verdict"] == "stalled" && trend["elo_low"].as_f64().unwrap() <= 0.0, "{trend}");
    assert_eq!(&sandbox.json("status run")["trend"], trend);
}

#[test]
fn a_run_that_collapses_says_so() {
    let sandbox = Sandbox::new();
    let settings = "--set learning_rate=1 --set population=1 --set rating_share=0.5";
    holds(
        &sandbox.outputs(&format!("train {MEMETIC} {settings} --seed 1 --out run --generations 8")).1,
        "collapsed",
    );
    holds(&sandbox.json("status run")["warnings"].to_string(), "collapsed");
}
