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
    (1..=10)
        .for_each(|version| copy(&Path::new(FIXTURES).join(format!("format-{version}")), &sandbox.path("")));
    sandbox
}

/// Each run stopped at generation 2. Its `.crown` file is what the same release made of generation 3.
#[test]
fn every_run_and_network_opens_and_goes_on() {
    let sandbox = fixtures();
    for (name, leader_scores, network_scores) in [
        ("classic", "0.22007523\n0.22155899\n", "0.2814617\n0.2786358\n"),
        ("memetic", "0.009124718\n0.072154835\n", "0.035407618\n0.08435494\n"),
        ("es", "0.031215943\n0.24103902\n", "0.027765017\n0.2148254\n"),
        ("patterns", "-0.016344314\n0.067621805\n", "-0.016333995\n0.09070208\n"),
        ("tuples", "-0.05840309\n-0.045207202\n", "-0.057453148\n-0.05144206\n"),
        ("papers", "0.029837469\n-0.015999753\n", "-0.03170763\n-0.073995665\n"),
        ("russian", "-0.054643985\n0.053327948\n", "-0.055539332\n0.055586044\n"),
    ] {
        assert_eq!(sandbox.scores(&format!("{name}.crown")), network_scores);
        assert_eq!(sandbox.scores(&format!("{name}@2")), leader_scores);
        let first_rows = || {
            Vec::from_iter(sandbox.read(&format!("{name}/history.csv")).lines().take(2).map(str::to_owned))
        };
        let history = first_rows();
        let notes = sandbox.outputs(&format!("resume {name} --generations 3")).1;
        assert_eq!(first_rows(), [format!("{},loss", history[0]), format!("{},", history[1])]);
        let has_new_method = ["memetic", "es", "patterns", "tuples", "russian"].contains(&name);
        assert_eq!(notes.contains("warning"), has_new_method, "{notes}");
        assert_eq!(notes.contains("an earlier release trained this run"), has_new_method);
        assert_eq!(sandbox.json(&format!("status {name}"))["generation"], 3);
    }
    assert_eq!(sandbox.outputs("resume memetic --generations 4").1.find("warning"), None);
    assert_eq!(sandbox.json("status es")["strategy"], "coevolution");
    assert_ne!(sandbox.scores("es@3"), sandbox.scores("es@2"));
}

#[test]
fn runs_of_format_6_open_and_go_on() {
    let sandbox = fixtures();
    let champion = &sandbox.json("status founded")["champion"];
    assert_eq!(
        (champion["generation"].as_u64(), champion["elo"].as_f64().map(f64::round)),
        (Some(1), Some(105.0))
    );
    for (name, scores) in [
        ("founded", "0.014059538\n0.0559799\n"),
        ("islands", "-0.101678334\n-0.16299662\n"),
        ("mutants", "-0.020129643\n-0.10182158\n"),
    ] {
        assert_eq!(sandbox.scores(&format!("{name}@2")), scores);
        sandbox.refuses(&format!("export {name} -o games.pdn"), "has kept no games");
        let notes = sandbox.outputs(&format!("resume {name} --generations 3")).1;
        assert_eq!(notes.contains("warning"), name != "islands", "{notes}");
    }
}

#[test]
fn a_run_of_format_7_keeps_its_openings_and_its_games() {
    let sandbox = fixtures();
    sandbox.run("export founders@2 -o games.pdn");
    assert_eq!(sandbox.read("games.pdn"), sandbox.read("founders.pdn"));
    assert_eq!(sandbox.outputs("resume founders --generations 3").1.find("warning"), None);
    sandbox.run("export founders -o later.pdn");
    holds(&sandbox.read("later.pdn"), "[FEN \"W:W21,22,K30:B5,9,K14\"]");
}

#[test]
fn a_run_of_format_8_has_its_networks_and_its_loss() {
    let sandbox = fixtures();
    assert_eq!(sandbox.scores("one-learner@2"), sandbox.scores("one-learner.crown"));
    assert_eq!(sandbox.scores("one-learner@2:3"), "0.06179992\n0.2402863\n");
    let loss = sandbox.read("one-learner/history.csv").trim().rsplit(',').next().unwrap().to_owned();
    fs::remove_file(sandbox.path("one-learner/history.csv")).unwrap();
    assert_eq!(sandbox.outputs("resume one-learner --generations 3").1.find("an earlier release"), None);
    holds(&sandbox.read("one-learner/history.csv"), &format!(",{loss}\n3,"));
}

/// Generation 1 played 32 quick games, and generation 2 the two careful ones that count as much.
#[test]
fn a_run_of_format_9_goes_on_with_careful_games() {
    let sandbox = fixtures();
    assert_eq!(sandbox.scores("careful@2"), "0.004375279\n0.05234476\n");
    assert_eq!(sandbox.json("resume careful --generations 3")["games"], 36);
}

#[test]
fn a_run_of_format_10_has_its_ratings_and_goes_on() {
    let sandbox = fixtures();
    assert_eq!(sandbox.scores("pool@2"), "0.028040186\n0.25083905\n");
    assert_eq!(sandbox.json("status pool")["champion"]["elo"], -54.7);
    assert_eq!(sandbox.json("resume pool --generations 3")["games"], 96);
}

/// Its config says `hidden = [1]`, and its network has grown by itself since.
#[test]
fn resume_names_the_shape_that_the_network_has_now() {
    holds(&fixtures().outputs("resume grown --generations 136").1, "(128-64-1)");
}

#[test]
fn an_old_run_keeps_its_ratings_and_its_members_and_has_its_newest_leader_rated() {
    let sandbox = fixtures();
    assert_eq!(sandbox.run("inspect papers@2:2 --json"), sandbox.read("papers-members.json"));
    assert!(sandbox.json("status patterns")["genes"]["shot_margin"].is_f64());
    let status = sandbox.json("status memetic");
    assert_eq!(
        (&status["hall_of_fame"][0]["generation"], &status["rated_generation"]),
        (&1.into(), &2.into())
    );
    assert_eq!(sandbox.json("export memetic -o new.crown")["generation"], status["champion"]["generation"]);
}

/// The run began from a strong network and was ruined at once. Its release called generation 1 the champion.
#[test]
fn the_network_that_an_old_run_started_from_can_be_its_champion() {
    let sandbox = fixtures();
    assert_eq!(sandbox.scores("ruined"), sandbox.scores("ruined@0"));
    assert_eq!(sandbox.json("resume ruined --generations 3")["rated_generation"], 0);
}

#[test]
fn a_run_of_format_1_forks_into_one_with_patterns_that_starts_out_playing_the_same() {
    let sandbox = fixtures();
    sandbox.run("resume memetic --set patterns=32 --set averaging=0.9 --out fork --generations 3");
    assert_eq!(sandbox.scores("fork@2"), sandbox.scores("memetic@2"));
    holds(sandbox.json("status fork")["network"].as_str().unwrap(), "with patterns 32 wide");
}

/// The tables and traps are of format 2.
#[test]
fn files_that_name_their_rules_open() {
    let sandbox = fixtures();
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
