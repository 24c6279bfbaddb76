//! `analyze`, and the levels.

use std::collections::HashSet;

use crate::sandbox::*;

/// White's second move gives a man away.
const GAME: &str = "[Black \"A {b}\"]\n[White \"C\"]\n1. 11-15 24-20 2. 8-11 23-19 3. 15x24 28x19 4. 4-8 20-16 5. 11x20 1-0\n\n";

#[test]
fn a_position_gets_its_best_lines() {
    let sandbox = Sandbox::new();
    let command = "analyze --fen B:W13,14,29,31,32:B1,3,4,5,6 --nodes 20000 --lines 2";
    let analysis = sandbox.json(command);
    assert_eq!(
        (analysis["best_move"].as_str(), analysis["lines"].as_array().unwrap().len()),
        (Some("6-9"), 2)
    );
    assert!(analysis["score"].as_f64().unwrap() > analysis["lines"][1]["score"].as_f64().unwrap());
    assert_eq!(analysis, sandbox.json(command));
    holds(&sandbox.run(command), "6-9 13x6 1x17");
    assert_eq!(sandbox.json("analyze material --depth 14 --fen B:W30:B25")["plies_to_end"], 13);
    assert!(sandbox.json("analyze --nodes 9000 --threads 2")["depth"].as_u64().unwrap() > 2);
    sandbox.refuses("analyze --fen W:W29:B22,25", "White has no move");
    sandbox.refuses("analyze random", "does not search");
}

#[test]
fn games_are_annotated_alike_on_any_number_of_threads_and_read_back() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pdn", format!("{GAME}[Event \"bad\"]\n1. 11-18 *\n\n{GAME}"));
    let (annotated, notes) =
        sandbox.outputs("analyze --pdn games.pdn --nodes 3000 --endgame off --threads 3");
    holds(&annotated.replace('\n', " "), "20-16?? {Leaves +");
    holds(&annotated.replace('\n', " "), "a draw became a loss. Better is");
    holds(&notes, "skipping game 2");
    assert_eq!(annotated, sandbox.run("analyze --pdn games.pdn --nodes 3000 --endgame off --threads 1"));
    sandbox.write("annotated.pdn", annotated);
    assert_eq!(
        sandbox.json("replay annotated.pdn --game 2")["moves"],
        sandbox.json("replay games.pdn --game 3")["moves"]
    );

    let games = &sandbox.json("analyze --pdn games.pdn --nodes 3000 --endgame off --game 3")["games"];
    let [first, blunder] = [0, 7].map(|ply| &games[0]["moves"][ply]);
    assert_eq!(
        (games[0]["game"].as_u64(), first["mark"].as_str(), blunder["mark"].as_str()),
        (Some(3), None, Some("blunder"))
    );
    assert_ne!(blunder["best_move"], blunder["move"]);
    sandbox.refuses("analyze --pdn games.pdn --game 2 --endgame off", "has no legal game 2");
}

#[test]
fn the_players_notes_stay_beside_ours_and_a_second_pass_adds_nothing() {
    let sandbox = Sandbox::new();
    let noted =
        GAME.replace("8-11", "8-11! {Solid} (2. 15-18 {or} 22x15)").replace("20-16", "20-16!? {A shot?}");
    sandbox.write("games.pdn", format!("[Annotator \"Me\"]{noted}"));
    let analyze = "analyze material --pdn games.pdn --depth 3 --endgame off";
    let annotated = sandbox.run(analyze);
    for part in [
        "[Annotator \"Me; Crownhead material, depth 3\"]",
        "[Opening \"Ballot ",
        "8-11! {Solid} (2. 15-18 {or} 22x15) 2... 23-19",
        "20-16!? {A shot?} {Crownhead gives ??. Leaves +",
        "} (4... ",
    ] {
        holds(&annotated.replace('\n', " "), part);
    }
    sandbox.write("games.pdn", &annotated);
    assert_eq!(sandbox.run(analyze), annotated);
    let shown = sandbox.run("replay games.pdn --game 1");
    holds(&shown, "Black plays 8-11!");
    holds(&shown, "  Solid\n  Instead: 15-18 {or} 22x15\n");
    let tree = &sandbox.json("replay games.pdn --game 1")["tree"][0];
    assert_eq!(tree["moves"][2]["variations"][0]["moves"][0]["comments"][0], "or");
}

#[test]
fn a_problem_is_solved_with_the_database() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "book.pdn",
        "[FEN \"B:W30:B25\"] {Hard} 1-0 [FEN \"W:W29:B22,25\"] * [FEN \"B:WK32:BK1\"] 0-1",
    );
    let analyze = "analyze material --pdn book.pdn --nodes 100";
    let (solved, summary) = sandbox.outputs(analyze);
    holds(&solved, "{Hard} {Black wins. Best is 25-29, with a win in 13 plies: 25-29 ");
    holds(&solved, "{White has no move, and has lost}");
    holds(&summary, "Problems: 3. The search reaches the file's result in 1 of 2.");
    let games = &sandbox.json(analyze)["games"];
    assert_eq!([0, 1, 2].map(|game| &games[game]["solution"]["result"]), ["1-0", "1-0", "1/2-1/2"]);
    assert_eq!([0, 2].map(|game| games[game]["solution"]["moves"].as_array().unwrap().len()), [13, 8]);
}

#[test]
fn each_level_beats_the_one_below() {
    let sandbox = Sandbox::new();
    for level in 2..=8 {
        let result =
            sandbox.json(&format!("match champion,level={level} champion,level={} --games 100", level - 1));
        assert!(result["elo_low"].as_f64().unwrap() > 0.0, "{result}");
    }
    sandbox.refuses("play --level 11", "a level is from 1 to 10");
    sandbox.refuses("play --level 2 --depth 3", "cannot be used with");
    sandbox.refuses("match champion,level=2,nodes=9 material", "a level is one too");
    sandbox.refuses("play random --level 2", "does not search");
}

#[test]
fn a_level_varies_from_game_to_game_and_repeats_with_its_seed() {
    let sandbox = Sandbox::new();
    sandbox.write("start.txt", "B:W21-32:B1-12\n");
    let result = sandbox.json("match champion,level=7 champion,level=7 --openings start.txt --games 20");
    assert_eq!(result["distinct_games"], 20);
    let reply =
        |seed: u32| sandbox.typing(&format!("play --level 9 --endgame off --seed {}", seed % 8), "11-15\n");
    let screens: Vec<String> = (0..16).map(reply).collect();
    assert!(screens[..8] == screens[8..] && screens.iter().collect::<HashSet<_>>().len() > 1);
}
