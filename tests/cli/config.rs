//! Settings, good and bad.

use crate::sandbox::*;

#[test]
fn impossible_settings_are_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    for (options, cause) in [
        ("--set populaton=8", "did you mean `population`?"),
        ("--set variant=russian", "the keys are age_in_games, architecture, averaging,"),
        ("--set population=0", "`population` must be from 1"),
        ("--set population=-3", "population"),
        ("--config fogel1999 --set mutation_size=nan", "`mutation_size` must be from 0 to 10000, not NaN"),
        ("--set hidden=1000000000", "1 to 2048 units"),
        ("--set islands=64 --set hidden=2048", "weights at once"),
        ("--set buckets=9,4", "rising piece counts"),
        ("--set depth=12 --set deeper_from=9", "past the limit of 12"),
        ("--set selection=fittest", "expected `best` or `random`"),
        ("--set opponents=3", "Start from it with --config fogel1999"),
        ("--set strategy=magic", "memetic, coevolution or classic"),
        ("--set games=60000000", "`games` has no effect with max_games = 50000000"),
        ("--set nodes=40", "`nodes` has been removed"),
        ("--config blondie24 --from blondie24 --set king_value=1.5", "`king_value` comes with the network"),
        ("--config blondie24 --from blondie24 --set initial_weight=1", "`initial_weight` has no effect"),
        ("--set depth", "KEY=VALUE"),
        ("--config blondie", "the presets are"),
        ("--set rating_share=0 --until-stalled", "no rating can stop this run"),
        ("--time 10", "not a time with a unit"),
        ("--threads 0", "--threads"),
    ] {
        sandbox.refuses(&format!("train --out run {options}"), cause);
        assert!(!sandbox.path("run").exists());
    }
    refused(sandbox.command("perft 1").env("CROWNHEAD_SIMD", "mmx").output().unwrap(), "kernels are: scalar");
}

#[test]
fn a_config_file_reads_the_same_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let clean = "# Réglages\npreset = \"fogel1999\"\npopulation = 4\nking_mutation = \"step\"\n";
    let loose = "\u{feff}\r\nPreset = \"Fogel1999\"\r\n\r\nPOPULATION = 4\r\nking-mutation = \"Step\"";
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = clean.chars().map(|c| c as u8).collect();
    for (run, bytes) in [Vec::from(clean), loose.into(), utf16, latin1].into_iter().enumerate() {
        sandbox.write("my.toml", bytes);
        sandbox.run(&format!("train --config my.toml --seed 1 --generations 0 --out {run}"));
        assert_eq!(sandbox.read(&format!("{run}/config.toml")), sandbox.read("0/config.toml"));
    }
    holds(&sandbox.read("0/config.toml"), "population = 4\n");
    sandbox.write("my.toml", "My settings\npopulation = 4\n");
    sandbox.refuses("train --config my.toml", "my.toml, line 1: 'My settings'");
    sandbox.write("my.toml", "");
    sandbox.refuses("train --config my.toml", "sets no key");
    sandbox.write("my.toml", "#".repeat(70_000));
    sandbox.refuses("train --config my.toml", "larger than the limit");
}

#[test]
fn a_printed_preset_and_a_runs_own_config_start_the_same_run() {
    let sandbox = Sandbox::new();
    for preset in ["memetic", "coevolution", "es", "fogel1999", "blondie24"] {
        sandbox.write("printed.toml", sandbox.run(&format!("config {preset}")));
        sandbox.run(&format!("train --config printed.toml --generations 0 --out {preset}"));
        sandbox.run(&format!("train --config {preset}/config.toml --generations 0 --out {preset}-again"));
        assert_eq!(sandbox.json(&format!("status {preset}"))["recipe"], preset);
        assert!(sandbox.export(preset) == sandbox.export(&format!("{preset}-again")));
    }
}

#[test]
fn a_runs_own_config_may_keep_a_key_that_a_fork_has_left_without_effect() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("train {CLASSIC} --set islands=2 --set island_games=2 --generations 0 --out run"));
    sandbox.run("resume run --set islands=1 --generations 0 --out fork");
    sandbox.run("train --config fork/config.toml --generations 0 --out again");
    assert_eq!(sandbox.read("again/config.toml"), sandbox.read("fork/config.toml"));
    sandbox.write("my.toml", "island_games = 2");
    sandbox.refuses("train --config my.toml", "`island_games` has no effect with islands = 1");
}

#[test]
fn a_fork_starts_an_evolved_setting_again_from_the_value_that_it_is_given() {
    let sandbox = Sandbox::new();
    for (run, strategy, key, value) in [
        ("classic", CLASSIC, "mutation_size", 0.5),
        ("classic", CLASSIC, "king_value", 1.25),
        ("memetic", &format!("{MEMETIC} --set learning_rate=0.3"), "learning_rate", 0.3),
    ] {
        sandbox.run(&format!("train {strategy} --seed 1 --generations 4 --continue --out {run}"));
        let gene = |run: &str| sandbox.json(&format!("status {run}"))["genes"][key].as_f64().unwrap() as f32;
        assert_ne!(gene(run), value, "{key}");
        sandbox.run(&format!("resume {run} --set {key}={value} --generations 4 --out {key}"));
        assert_eq!(gene(key), value, "{key}");
    }
    sandbox
        .refuses("resume classic --set initial_weight=1 --generations 5", "`initial_weight` has no effect");
    sandbox.run("resume classic --set initial_weight=1 --set hidden=41,10 --generations 4 --out grown");
}

#[test]
fn a_fork_refuses_a_number_of_games_that_the_run_has_outgrown() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!("train {MEMETIC} --set games_growth=64 --set max_games=128 --generations 2 --out run"));
    sandbox.refuses("resume run --set games=96 --generations 3", "has taken the run to `max_games`");
    sandbox.refuses("resume run --set population=3 --generations 3", "only a new run has trials");
}
