//! `play` and the small commands.

use std::process::Stdio;

use crate::sandbox::*;

#[test]
fn perft_ends_with_the_count_of_paths() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("perft 7"), "179740\n");
    assert_eq!(sandbox.run("perft 0"), "1\n");
    assert!(sandbox.run("perft 6 --divide --fen B:W6,7,14,15,29,K32:BK2,4,K21").ends_with("\n1464\n"));
    assert_eq!(sandbox.json("perft 6 --merged --fen B:W6,7,14,15,29,K32:BK2,4,K21")["leaves"], 732);
}

#[test]
fn eval_sees_the_board_from_the_movers_side() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("eval material --fen B:W18:B1,K2"), "1.3\n");
    assert_eq!(
        sandbox.json("eval --fen B:W18,K26:B14,K3,1")["score"],
        sandbox.json("eval --fen W:B15,K7:W19,K30,32")["score"]
    );
    sandbox.refuses("eval --fen B:W33:B1", "'33' is not a square");
    sandbox.refuses("eval champoin", "Did you mean `champion`?");
    sandbox.refuses("eval greedy", "has no network");
}

#[test]
fn exports_are_chosen_by_extension_and_are_reproducible() {
    let sandbox = Sandbox::new();
    for extension in ["crown", "safetensors", "ONNX"] {
        sandbox.run(&format!("export champion -o a.{extension}"));
        sandbox.run(&format!("export a.crown -o b.{extension}"));
        assert!(sandbox.bytes(&format!("a.{extension}")) == sandbox.bytes(&format!("b.{extension}")));
    }
    sandbox
        .refuses("export champion -o a.pt", "must end in .crown, .safetensors, .onnx, .html, .mjs or .pdn");
    sandbox.refuses("export champion -o nowhere/a.crown", "cannot write nowhere/a.crown");
    for extension in ["HTML", "mjs"] {
        sandbox.run(&format!("export champion -o a.{extension}"));
        sandbox.run(&format!("export a.crown --name champion -o b.{extension}"));
        assert!(sandbox.bytes(&format!("a.{extension}")) == sandbox.bytes(&format!("b.{extension}")));
    }
    sandbox.refuses("export champion -o a.mjs --generations 2", "--generations is for a page");
    sandbox.refuses("export champion -o a.html --generations 2", "needs a run");
    sandbox.refuses("export champion -o a.onnx --name Rex", "--name is for");
}

#[test]
fn play_has_hints_undo_and_resign_and_saves_the_game() {
    let sandbox = Sandbox::new();
    let screen = sandbox
        .typing("play material --pdn games.pdn", "11-18\nwhat\nundo\nhint\n11-15\nUNDO\r\n9 13\nresign\n");
    for part in [
        "Your moves: 9-13  9-14",
        "11-18 is not legal",
        "'what' is not a move",
        "no move of yours",
        "Hint: ",
        "taken back",
        "White wins",
    ] {
        holds(&screen, part);
    }
    sandbox.typing("play random --as white --pdn games.pdn", "");
    let saved = sandbox.read("games.pdn");
    for part in [
        "1. 9-13 ",
        "[Result \"0-1\"]",
        "forfeit: Black resigned",
        "[White \"Human\"]\n[Termination \"unfinished\"]",
    ] {
        holds(&saved, part);
    }
    assert_eq!(sandbox.json("replay games.pdn")["legal_games"], 2);
}

#[test]
fn play_asks_which_way_a_jump_goes_and_announces_the_end() {
    let sandbox = Sandbox::new();
    let screen = sandbox.typing("play material --fen B:W6,7,14,15:B2", "2x18\n2x11x18\nfen\n");
    holds(&screen, "taking 7, 15");
    holds(&screen, ":B18\n");
    holds(&sandbox.typing("play --fen B:W18:B14", "14x23\n"), "White has no move. You win.");
}

/// The bench signature: a change that moves these counts has changed the search, and its commit says why.
#[test]
fn bench_does_the_same_work_everywhere() {
    let results = &Sandbox::new().json("bench search --time 1ms")["results"];
    assert_eq!([0, 1].map(|at| results[at]["count"].as_u64().unwrap()), [245_956, 159_339]);
    assert_eq!(Sandbox::new().json("bench engine --time 1ms")["results"][0]["count"], 246_097);
}

#[test]
fn completions_cover_the_commands_and_a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::new();
    holds(&sandbox.run("completions bash"), "check-engine");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(
        succeeded(sandbox.command("completions zsh").stdout(Stdio::from(writer)).output().unwrap()).1,
        ""
    );
}
