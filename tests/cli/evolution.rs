//! Going on from a trained network, and `coevolution`.

use crate::sandbox::*;

const QUICK: &str = "--set rating_share=0 --set rating_depth=1 --seed 1";

/// A network's weights, without the recipe that a `.crown` file also holds.
fn weights(sandbox: &Sandbox, source: &str) -> Vec<f32> {
    let network = crownhead::network::Network::read(&sandbox.export(source)[..]).unwrap();
    network.weights().to_vec()
}

fn setting(sandbox: &Sandbox, run: &str, key: &str) -> f64 {
    let config: toml::Table = sandbox.read(&format!("{run}/config.toml")).parse().unwrap();
    config[key].clone().try_into().unwrap()
}

#[test]
fn an_exported_network_carries_what_its_run_had_reached() {
    let sandbox = Sandbox::new();
    let memetic = format!("{MEMETIC} --set games_growth=32 --set deeper_from=2 --set learning_rate=0.3");
    let [es, coevolution] = [ES, COEVOLUTION].map(|settings| format!("{settings} --set age=10"));
    for (run, first, preset, (key, age)) in [
        ("a", memetic, "memetic", ("age_in_games", 288.0)),
        ("b", es, "es", ("age", 13.0)),
        ("c", coevolution, "coevolution", ("age", 13.0)),
    ] {
        sandbox.run(&format!("train {first} {QUICK} --generations 3 --out {run}"));
        sandbox.run(&format!("export {run}@3 -o {run}.crown"));
        let again =
            format!("train --config {preset} --from {run}.crown {QUICK} --generations 0 --out {run}2");
        sandbox.run(&again);
        sandbox.run(&format!("{again} --continue"));
        assert_eq!(setting(&sandbox, &format!("{run}2"), key), age, "{preset}");
    }
    assert_eq!(setting(&sandbox, "a2", "depth"), 2.0);
    let evolved = sandbox.json("status a")["genes"]["learning_rate"].as_f64().unwrap();
    assert!(evolved < 0.15, "{evolved}");
    assert!((setting(&sandbox, "a2", "learning_rate") / evolved - 1.0).abs() < 0.005);

    sandbox.run(&format!("train {CLASSIC} {QUICK} --set mutation_size=0.5 --generations 3 --out d"));
    sandbox.run(&format!("train {CLASSIC} {QUICK} --from d@3 --generations 0 --out d2"));
    assert!((setting(&sandbox, "d2", "mutation_size") - 0.5).abs() < 0.05);
}

#[test]
fn a_run_from_a_shipped_network_starts_out_as_strong_unless_its_age_is_taken_away() {
    let sandbox = Sandbox::new();
    for (number, (founder, config)) in (1..).zip([
        ("champion", "--set max_games=512 --set population=1"),
        ("champion", "--config coevolution --set rounds=8 --set population=128 --set max_depth=0"),
        (
            "evolved",
            "--config coevolution --set rounds=8 --set population=128 --set max_depth=0 --set depth=2",
        ),
    ]) {
        let elo = |options: &str, run: &str| {
            sandbox.run(&format!(
                "train {config} {QUICK} --from {founder} {options} --generations 1 --out {run}"
            ));
            let result = sandbox.json(&format!("match {run}@1 {founder} --depth 2 --games 400 --seed 5"));
            result["elo"].as_f64().unwrap()
        };
        let aged = elo("", &format!("aged-{number}"));
        let young =
            elo(if number == 1 { "--set age_in_games=0" } else { "--set age=0" }, &format!("young-{number}"));
        assert!(aged > -15.0 && young < -25.0, "{founder}: {aged} against {young}");
    }
}

#[test]
fn a_step_of_0_leaves_the_starting_network_as_it_is() {
    let sandbox = Sandbox::new();
    let es = "--config es --set rounds=3 --set population=2";
    let coevolution = "--config coevolution --set rounds=2 --set population=4 --set age=0";
    for (run, config, start) in [("a", es, "champion"), ("b", es, "evolved"), ("c", coevolution, "evolved")] {
        sandbox
            .run(&format!("train {config} {QUICK} --from {start} --set step=0 --generations 2 --out {run}"));
        assert!(weights(&sandbox, &format!("{run}@2")) == weights(&sandbox, start), "{config} from {start}");
    }
}

#[test]
fn every_kind_of_network_learns_within_seconds_from_whole_games() {
    let sandbox = Sandbox::new();
    let tuples = "--set architecture=n-tuple --set lead_buckets=true";
    for (run, shape) in [("patterns", ""), ("tuples", tuples), ("links", "--set hidden=[]")] {
        let config = format!("--config coevolution {shape} --set population=256 --set rounds=12");
        sandbox.run(&format!("train {config} {QUICK} --generations 1 --out {run}"));
        let result = sandbox.json(&format!("match {run}@1 material --depth 2 --games 400 --seed 5"));
        assert!(result["elo_low"].as_f64().unwrap() > 50.0, "{shape}: {result}");
    }
}

#[test]
fn hidden_units_evolve_in_every_game() {
    let sandbox = Sandbox::new();
    for rules in ["russian", "brazilian", "pool", "italian", "spanish", "czech"] {
        let config = format!("--config coevolution --rules {rules} --set population=256 --set rounds=6");
        sandbox.run(&format!("train {config} {QUICK} --generations 1 --out {rules}"));
        let result = sandbox.json(&format!("match {rules}@1 {rules}@0 --depth 2 --games 200 --seed 5"));
        assert!(result["elo_low"].as_f64().unwrap() > 50.0, "{rules}: {result}");
    }
}

#[test]
fn an_old_run_grows_and_plays_deeper_and_its_mutations_adapt() {
    let sandbox = Sandbox::new();
    // At eight games a generation, the second is the first past 32 million.
    let settings = "--set population_growth=0 --set age=3999999 --set mutation_size=0.5 --set step=0";
    sandbox.run(&format!("train {COEVOLUTION} {QUICK} {settings} --set max_hidden=64 --set max_depth=3 --generations 2 --out run"));
    let status = sandbox.json("status run");
    assert_eq!(status["network"], "128-64-1 in 2 buckets, with patterns 32 wide");
    assert_eq!(status["genes"]["depth"], 3.0);
    assert!(status["genes"]["mutation_size"].as_f64().unwrap() < 0.45, "{status}");
    assert_eq!(sandbox.scores("run@2"), sandbox.scores("run@0"));

    sandbox.run("resume run --set mutation_size=0.25 --set disagreement=0 --generations 3 --out fork");
    assert_eq!(sandbox.json("status fork")["genes"]["mutation_size"], 0.25);
}

#[test]
fn coevolution_goes_on_in_a_fork_with_more_buckets() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("train {COEVOLUTION} {QUICK} --generations 1 --out run"));
    sandbox.run("resume run --set buckets=4,8 --generations 2 --out fork");
    assert_eq!(weights(&sandbox, "fork@2").len() * 2, weights(&sandbox, "run@1").len() * 3);
}

#[test]
fn a_fork_with_more_units_goes_on_with_short_steps() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!(
        "train {ES} {QUICK} --set population=32 --set population_growth=0 --generations 100 --out run"
    ));
    sandbox.run("resume run --set hidden=16 --generations 101 --out fork");
    let step = |source: &str| sandbox.json(&format!("status {source}"))["step_size"].as_f64().unwrap();
    assert!(step("fork") < step("run@1") / 4.0, "{} after {}", step("fork"), step("run@1"));
}

#[test]
fn coevolution_refuses_what_it_cannot_train() {
    let sandbox = Sandbox::new();
    for (change, cause) in [
        ("--set hidden=32,8", "with one layer in `hidden` or none"),
        ("--set root_view=true", "`root_view`"),
        ("--set depth=9", "`depth` must be from 1 to 8"),
        ("--set step=nan", "`step` must be from 0 to 1"),
    ] {
        sandbox.refuses(&format!("train --config coevolution {change} --out run"), cause);
    }
}
