//! `endgame`, and players that use the database.

use std::fs;

use serde_json::json;

use crate::sandbox::*;

const TABLE: &str = "home/endgame/0k2m-1k0m.table";

#[test]
fn the_database_is_built_probed_counted_and_verified() {
    let sandbox = Sandbox::new();
    sandbox.refuses("endgame stats", "`crownhead endgame build --pieces 4` builds one");
    sandbox.refuses("endgame probe B:WK1:B3,4", "is missing. `crownhead endgame build --pieces 3` builds it");
    sandbox.refuses("match champion,endgame=3 material", "`crownhead endgame build --pieces 3`");
    sandbox.refuses("endgame build --pieces 9", "9 is not in 2..=8");
    assert_eq!(sandbox.json("endgame build --pieces 3")["files_built"], 16);
    holds(&sandbox.run("endgame build --pieces 3"), "Nothing was missing");

    for (fen, result, plies) in [
        ("B:WK1:B3,4", "win", json!(61)),
        ("W:W29:B22,25", "loss", json!(0)),
        ("W:W:B1", "loss", json!(0)),
        ("W:WK32:BK1", "draw", json!(null)),
    ] {
        let probe = sandbox.json(&format!("endgame probe {fen}"));
        assert_eq!((&probe["result"], &probe["plies"]), (&json!(result), &plies), "{fen}");
    }
    sandbox.refuses("endgame probe B:W21-32:B1-12", "the database ends at 8");
    sandbox.refuses("endgame probe B:W9:B30", "crowning row");
    assert_eq!(sandbox.json("endgame stats")["totals"][1]["wins"], 100_250);
    assert_eq!(sandbox.json("endgame verify")["positions"], 199_520);
    let analysis = sandbox.json("analyze --endgame 3 --fen B:WK1:B3,4");
    assert_eq!(analysis["lines"][0]["moves"].as_array().unwrap().len(), 61);
}

#[test]
fn a_win_that_comes_after_the_five_move_count_is_a_draw_to_probe_analyze_and_match() {
    let sandbox = Sandbox::new();
    sandbox.run("endgame build --rules brazilian");
    let fen = "B:WKa1,b2:BKh6,Kf8";
    holds(
        &sandbox.run(&format!("endgame probe {fen} --rules brazilian")),
        "draw, as a count of moves comes before the win",
    );
    assert_eq!(sandbox.json(&format!("analyze --fen {fen} --rules brazilian --endgame 4"))["score"], 0.0);
    sandbox.write("start.txt", fen);
    let player = "material,endgame=4,nodes=100";
    assert_eq!(
        sandbox.json(&format!("match {player} {player} --rules brazilian --openings start.txt"))["draws"],
        2
    );
}

#[test]
fn a_damaged_table_is_named_played_without_and_mended() {
    let sandbox = Sandbox::new();
    sandbox.run("endgame build --pieces 3");
    let sound = sandbox.bytes(TABLE);
    sandbox.write(TABLE, [&sound[..150], &vec![0; sound.len() - 150]].concat());
    let named = "0k2m-1k0m.table: it is damaged: the checksum of block 0 is wrong. `crownhead endgame build --pieces 3`";
    sandbox.refuses("endgame verify", named);
    sandbox.refuses("endgame probe B:WK1:B3,4", "0k2m-1k0m.table");
    sandbox.write("start.txt", "B:WK1:B3,4\n");
    let (_, warnings) = sandbox.outputs("match material,endgame=3 material --nodes 200 --openings start.txt");
    assert_eq!(warnings.matches("0k2m-1k0m.table").count(), 1, "{warnings}");
    assert_eq!(sandbox.json("endgame build --pieces 3")["files_built"], 1);
    assert!(sandbox.bytes(TABLE) == sound);
}

#[test]
fn old_tables_are_played_with_as_they_are_and_converted_by_a_build() {
    let (sandbox, fresh) = (Sandbox::new(), Sandbox::new());
    fs::create_dir_all(sandbox.path("home/endgame")).unwrap();
    for old in
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-1/endgame")).unwrap().flatten()
    {
        fs::copy(old.path(), sandbox.path("home/endgame").join(old.file_name())).unwrap();
    }
    let old = sandbox.bytes(TABLE);
    let probed = sandbox.json("endgame probe B:WK29:BK21");
    sandbox.typing("play", "");
    assert!(sandbox.bytes(TABLE) == old);
    assert_eq!(sandbox.json("endgame probe B:WK1:B3,4")["plies"], 61);
    assert_eq!(sandbox.json("endgame build --pieces 3")["files_built"], 5);
    assert_eq!(sandbox.json("endgame probe B:WK29:BK21"), probed);
    fresh.run("endgame build --pieces 3");
    for name in [TABLE, "home/endgame/1k0m-1k0m.distances"] {
        assert!(sandbox.bytes(name) == fresh.bytes(name), "{name}");
    }
}

#[test]
fn a_killed_build_goes_on_to_the_same_bytes_on_any_number_of_threads() {
    let (sandbox, unbroken) = (Sandbox::new(), Sandbox::new());
    let build = sandbox.spawn("endgame build --pieces 4 --threads 1");
    wait_until(|| sandbox.path("home/endgame/2k0m-2k0m.table").exists());
    drop(build);
    sandbox.write("home/endgame/.draft-left", "half a table");
    assert!(sandbox.json("endgame build --pieces 4 --threads 3")["files_built"].as_u64().unwrap() < 25);
    unbroken.typing("play", "");
    let names = |sandbox: &Sandbox| {
        fs::read_dir(sandbox.path("home/endgame")).unwrap().flatten().map(|entry| entry.file_name())
    };
    assert_eq!(names(&sandbox).count(), names(&unbroken).count());
    for name in names(&sandbox).map(|name| format!("home/endgame/{}", name.display())) {
        assert!(sandbox.bytes(&name) == unbroken.bytes(&name), "{name}");
    }
}
