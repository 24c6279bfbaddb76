//! `book`, and players that use one.

use std::collections::HashSet;

use crate::sandbox::*;

const BUILD: &str = "book build --rules czech --nodes 300 -o a.book";

#[test]
fn a_book_grows_to_the_same_bytes_when_it_is_resumed_and_on_any_number_of_threads() {
    let (resumed, unbroken) = (Sandbox::new(), Sandbox::new());
    let first = resumed.json(&format!("{BUILD} --positions 60 --threads 1"));
    let second = resumed.json("book build -o a.book --positions 150 --threads 3");
    let positions = |answer: &serde_json::Value| answer["positions"].as_u64().unwrap();
    assert_eq!(second["added"], positions(&second) - positions(&first));
    unbroken.run(&format!("{BUILD} --positions 150"));
    assert!(resumed.bytes("a.book") == unbroken.bytes("a.book"));

    let moves = resumed.json("book probe --book a.book")["moves"].clone();
    assert_eq!(moves.as_array().unwrap().len(), 7);
    let reply = &resumed
        .json(&format!("book probe --book a.book {}", moves[0]["moves"][0].as_str().unwrap()))["moves"][0];
    assert_eq!(reply["moves"][0], moves[0]["moves"][1]);
    assert_eq!(reply["score"].as_f64().unwrap(), -moves[0]["score"].as_f64().unwrap());
    resumed.refuses("match champion,book=a.book material --rules pool", "a.book is for czech rules");
}

#[test]
fn a_build_replaces_no_file_but_its_own_book_unless_forced() {
    let sandbox = Sandbox::new();
    sandbox.write("a.book", "my notes");
    sandbox.refuses(
        &format!("{BUILD} --positions 1"),
        "it is not a Crownhead opening book. Choose another name",
    );
    assert_eq!(sandbox.read("a.book"), "my notes");
    sandbox.run(&format!("{BUILD} --positions 1 --force"));
    let book = sandbox.bytes("a.book");
    sandbox.refuses("book build -o a.book --nodes 500", "it was grown with --nodes 300");
    sandbox.refuses("book build --rules pool -o a.book", "it was grown by another network");
    sandbox.refuses("book build material -o b.book", "has no network");
    assert!(sandbox.bytes("a.book") == book);
    sandbox.refuses("book probe --rules pool", "no book is built in for");
    sandbox.refuses("book probe 11-19", "11-19");
    holds(&sandbox.run("book probe --fen B:W32:B1"), "The book has no move");
}

#[cfg(unix)]
#[test]
fn a_signal_saves_what_has_grown() {
    let sandbox = Sandbox::new();
    let mut build = sandbox.spawn(&format!("{BUILD} --json"));
    wait_until(|| sandbox.path("a.book").exists());
    build.signal("TERM");
    let said: serde_json::Value = serde_json::from_slice(&build.finish().stdout).unwrap();
    assert_eq!(said["interrupted"], true);
    let again = sandbox.json(&format!("{BUILD} --positions 1"));
    assert_eq!(again["positions"].as_u64().unwrap() - again["added"].as_u64().unwrap(), said["positions"]);
}

#[test]
fn play_uses_the_built_in_book_and_a_match_only_when_asked() {
    let sandbox = Sandbox::new();
    let opening = |options: &str| {
        let said =
            sandbox.typing(&format!("play --as white --endgame off --nodes 100 --pdn g.pdn {options}"), "");
        said.lines().find(|line| line.contains(" plays ")).unwrap().to_owned()
    };
    assert_eq!(opening("--book off --seed 1"), opening("--book off --seed 2"));
    assert!(!sandbox.read("g.pdn").contains("/book"));
    assert!(HashSet::<_>::from_iter((0..8).map(|seed| opening(&format!("--seed {seed}")))).len() > 1);
    holds(&sandbox.read("g.pdn"), "/book");

    let games = "material --openings three-move --games 2 --nodes 100 --force --pdn m.pdn";
    for (player, has_book) in [("champion", false), ("champion,book=on", true)] {
        sandbox.run(&format!("match {player} {games}"));
        assert_eq!(sandbox.read("m.pdn").contains("/book"), has_book);
    }
}
