//! What earlier releases stored must open whole. Never regenerate a fixture: add one for the new version.

use std::fs;
use std::path::Path;

use crate::sandbox::*;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data");

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir_all(to).unwrap();
        fs::read_dir(from)
            .unwrap()
            .flatten()
            .for_each(|entry| copy(&entry.path(), &to.join(entry.file_name())));
    } else {
        fs::copy(from, to).unwrap();
    }
}

fn fixtures() -> Sandbox {
    let sandbox = Sandbox::new();
    ["format-1", "format-2", "format-3", "format-4", "format-5"]
        .iter()
        .for_each(|version| copy(&Path::new(FIXTURES).join(version), &sandbox.path("")));
    sandbox
}

/// Each run stopped at generation 2. Its `.crown` file is what the same release made of generation 3.
#[test]
fn runs_and_networks_of_format_1_open_and_go_on() {
    let sandbox = fixtures();
    for (name, score) in [
        ("classic", "0.2814617\n0.2786358\n"),
        ("memetic", "0.035407618\n0.08435494\n"),
        ("es", "0.027765017\n0.2148254\n"),
    ] {
        assert_eq!(sandbox.scores(&format!("{name}.crown")), score);
        let history = sandbox.read(&format!("{name}/history.csv"));
        let notes = sandbox.outputs(&format!("resume {name} --generations 3")).1;
        assert!(sandbox.read(&format!("{name}/history.csv")).starts_with(&history));
        if name == "memetic" {
            holds(&notes, "an earlier release trained this run");
            assert_ne!(sandbox.scores("memetic@3"), sandbox.scores("memetic@2"));
        } else {
            assert_eq!(notes.find("warning"), None);
            assert!(
                sandbox.export(&format!("{name}@3")) == sandbox.export(&format!("{name}.crown")),
                "{name}"
            );
        }
    }
    assert_eq!(sandbox.outputs("resume memetic --generations 4").1.find("warning"), None);
}

#[test]
fn a_run_of_format_1_forks_into_one_with_patterns_that_starts_out_playing_the_same() {
    let sandbox = fixtures();
    sandbox.run("resume memetic --set patterns=32 --set averaging=0.9 --out fork --generations 3");
    assert_eq!(sandbox.scores("fork@2"), sandbox.scores("memetic@2"));
    holds(sandbox.json("status fork")["network"].as_str().unwrap(), "with patterns 32 wide");
}

/// The run stopped at generation 2, and its `.crown` file, of format 2, is what the same release made of generation 3.
#[test]
fn a_run_of_format_3_opens_and_goes_on_as_it_would_have() {
    let sandbox = fixtures();
    assert_eq!(sandbox.scores("patterns.crown"), "-0.016333995\n0.09070208\n");
    assert_eq!(sandbox.outputs("resume patterns --generations 3").1.find("warning"), None);
    assert!(sandbox.export("patterns@3") == sandbox.export("patterns.crown"));
    assert!(sandbox.json("status patterns")["genes"]["shot_margin"].is_f64());
}

/// Likewise, with `.crown` files of format 3, and members' records of format 1.
#[test]
fn runs_of_format_4_open_and_go_on_as_they_would_have() {
    let sandbox = fixtures();
    assert_eq!(sandbox.run("inspect papers@2:2 --json"), sandbox.read("papers-members.json"));
    for (name, scores) in
        [("tuples", "-0.057453148\n-0.05144206\n"), ("papers", "-0.03170763\n-0.073995665\n")]
    {
        assert_eq!(sandbox.scores(&format!("{name}.crown")), scores);
        assert_eq!(sandbox.outputs(&format!("resume {name} --generations 3")).1.find("warning"), None);
        assert!(sandbox.export(&format!("{name}@3")) == sandbox.export(&format!("{name}.crown")), "{name}");
    }
}

/// The run is of format 5, its `.crown` file of format 4, and the tables and traps of format 2. All are Russian.
#[test]
fn files_that_name_their_rules_open_and_go_on_as_they_would_have() {
    let sandbox = fixtures();
    assert_eq!(sandbox.scores("russian.crown"), "-0.055539332\n0.055586044\n");
    assert_eq!(sandbox.outputs("resume russian --generations 3").1.find("warning"), None);
    assert!(sandbox.export("russian@3") == sandbox.export("russian.crown"));
    assert_eq!(sandbox.json("endgame verify --rules russian")["positions"], 3_488);
    assert_eq!(sandbox.outputs("traps list --file traps-russian.txt").1, "");
    assert_eq!(sandbox.json("traps list --file traps-russian.txt")["traps"].as_array().unwrap().len(), 2);
    let resumed = sandbox.outputs("match russian.crown material --depth 2 --games 4 --pdn russian.pdn");
    holds(&resumed.1, "Going on from the 2 games");
}

#[test]
fn a_saved_match_of_format_1_goes_on() {
    let sandbox = fixtures();
    let arguments = "match classic.crown material --depth 2 --games 4";
    let (resumed, notes) = sandbox.outputs(&format!("{arguments} --pdn match.pdn"));
    holds(&notes, "Going on from the 2 games");
    assert_eq!(resumed, sandbox.run(arguments));
}

#[test]
fn newer_and_foreign_files_are_refused_and_left_alone() {
    let sandbox = fixtures();
    for (file, command) in [
        ("classic.crown", "eval classic.crown"),
        ("classic/checkpoints/00000002.ckpt", "resume classic --generations 3"),
    ] {
        let mut bytes = sandbox.bytes(file);
        bytes[8] = 99;
        bytes.truncate(bytes.len() - 4);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        sandbox.write(file, &bytes);
        sandbox.refuses(command, "format version 99, and this release reads up to");
        assert!(sandbox.bytes(file) == bytes);
    }
    sandbox.refuses("eval match.pdn", "not a Crownhead network");
    sandbox.refuses("eval es/checkpoints/00000002.ckpt", "not a Crownhead network");
    sandbox.write("cut.crown", &sandbox.bytes("es.crown")[..100]);
    sandbox.refuses("play cut.crown", "cut.crown: it is damaged: it is cut short");
}

#[test]
fn traps_of_format_1_open_whole() {
    let (sandbox, list) = (fixtures(), "traps list --file traps.txt");
    assert_eq!(sandbox.outputs(list).1, "");
    assert_eq!(sandbox.json(list)["traps"].as_array().unwrap().len(), 3);
    let saved = sandbox.read("traps.txt");
    assert_eq!(sandbox.run("traps forget --all --file traps.txt"), saved.split_once('\n').unwrap().1);
}

#[test]
fn a_run_of_format_1_forks_into_training_by_nodes() {
    let sandbox = fixtures();
    sandbox.refuses("resume memetic --set nodes=5 --out few --generations 3", "nodes");
    for (name, threads) in [("one", 1), ("three", 3)] {
        sandbox
            .run(&format!("resume memetic --set nodes=40 --out {name} --generations 3 --threads {threads}"));
    }
    assert!(sandbox.export("one@3") == sandbox.export("three@3"));
    assert_ne!(sandbox.scores("one@3"), sandbox.scores("memetic.crown"));
    sandbox.run("resume one --set nodes=0 --out back --generations 4");
    assert!(!sandbox.read("back/config.toml").contains("nodes"));
}

/// `examples/own_strategy.rs` made it.
#[test]
fn another_programs_run_of_format_2_can_be_read_but_not_trained() {
    let sandbox = fixtures();
    let status = sandbox.json("status own-strategy");
    assert_eq!((&status["strategy"], &status["generation"]), (&"mirrored".into(), &2.into()));
    assert_eq!(status["recipe"], "mirrored hidden=[1] momentum=0.5 noise=0.1 pairs=128 step=0.3");
    assert_eq!(sandbox.scores("own-strategy@2"), "-0.006193312\n0.038524378\n");
    for options in ["", "--out fork"] {
        sandbox
            .refuses(&format!("resume own-strategy --generations 3 {options}"), "comes from another program");
    }
}
