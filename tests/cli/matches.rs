//! Matches and tournaments among local players.

use crate::sandbox::*;

/// A PDN file without its dates and times.
fn games(sandbox: &Sandbox, name: &str) -> String {
    let undated: String =
        sandbox.read(name).split_inclusive('\n').filter(|line| !line.starts_with("[Date")).collect();
    Vec::from_iter(undated.split_whitespace().filter(|word| !word.ends_with("s}"))).join(" ")
}

#[test]
fn a_match_is_the_same_on_any_threads_and_its_pdn_agrees() {
    let sandbox = Sandbox::new();
    let result = sandbox.json("match greedy random --games 99 --threads 1 --pdn one.pdn");
    assert_eq!(result, sandbox.json("match greedy random --games 99 --threads 3 --pdn three.pdn"));
    assert_eq!(games(&sandbox, "one.pdn"), games(&sandbox, "three.pdn"));
    let replayed = sandbox.json("replay one.pdn");
    assert_eq!((&replayed["legal_games"], &result["games"]), (&100.into(), &100.into()));
    assert_eq!(replayed["draws"], result["draws"].as_u64().unwrap());
    assert_ne!(result, sandbox.json("match greedy random --games 99 --seed 2"));
}

#[test]
fn all_wins_and_all_draws_are_finite_and_repeats_are_named() {
    let sandbox = Sandbox::new();
    let won = sandbox.json("match champion random --games 10");
    assert_eq!(won["wins"], 10);
    sandbox.write("kings.txt", "B:WK32:BK1\n");
    let arguments = "match material material --openings kings.txt --games 6";
    let drawn = sandbox.json(arguments);
    assert_eq!((&drawn["draws"], &drawn["elo"]), (&6.into(), &0.0.into()));
    for result in [won, drawn] {
        assert!(result["elo_low"].as_f64().unwrap() < result["elo_high"].as_f64().unwrap());
    }
    holds(&sandbox.outputs(arguments).1, "only 1 of the 6 games differ");
}

#[test]
fn each_player_may_have_its_own_limit_and_sprt_stops_early() {
    let sandbox = Sandbox::new();
    let result = sandbox.json("match material,nodes=2000 material --depth 1 --sprt");
    assert_eq!(result["sprt"]["accepted"], "elo1");
    assert!(result["games"].as_u64().unwrap() < 200);
    assert_eq!(sandbox.json("match random material --depth 1 --sprt=0,50")["sprt"]["accepted"], "elo0");
    sandbox.refuses("match material,depth=0 random", "`depth`: it must be a whole number from 1 to 64");
    sandbox.refuses("match champion,table=64 random", "no option `table`");
    sandbox.refuses("match material random --depth 2 --nodes 5", "cannot be used with");
    sandbox.refuses("match material random --clock 5", "not a time with a unit");
}

#[test]
fn a_cut_off_match_goes_on_to_the_same_games() {
    let sandbox = Sandbox::new();
    let arguments = "match material random --depth 2 --games 10 --pdn";
    let result = sandbox.json(&format!("{arguments} whole.pdn"));
    let whole = sandbox.bytes("whole.pdn");
    for length in (3..whole.len()).step_by(211) {
        sandbox.write("cut.pdn", &whole[..length]);
        assert_eq!(sandbox.json(&format!("{arguments} cut.pdn")), result, "{length}");
        assert_eq!(sandbox.json("replay cut.pdn --strict")["games"], 10);
    }
    sandbox.write("cut.pdn", format!("\u{feff}{}", text(&whole).replace('\n', "\r\n")));
    assert_eq!(sandbox.json(&format!("{arguments} cut.pdn")), result);
}

#[test]
fn other_games_are_never_overwritten_or_mixed_in() {
    let sandbox = Sandbox::new();
    sandbox.run("match material random --games 2 --pdn ours.pdn");
    sandbox.write("theirs.pdn", "[Event \"Club night\"]\n1. 11-15 23-19");
    sandbox.write("notes.txt", "Buy milk\n");
    let before = ["ours.pdn", "theirs.pdn", "notes.txt"].map(|name| sandbox.read(name));
    sandbox.refuses("match material random --depth 3 --pdn ours.pdn", "other conditions (depth 4)");
    sandbox.refuses("match material greedy --pdn ours.pdn", "other conditions (players");
    sandbox.refuses("match material random --pdn theirs.pdn", "holds other games");
    sandbox.refuses("match material random --pdn notes.txt", "something other than games");
    assert_eq!(["ours.pdn", "theirs.pdn", "notes.txt"].map(|name| sandbox.read(name)), before);
}

#[test]
fn force_replaces_only_a_file_that_cannot_be_resumed() {
    let sandbox = Sandbox::new();
    sandbox.run("match greedy random --games 2 --rules russian --pdn games.pdn");
    sandbox.refuses("match random greedy --pdn games.pdn", "give --force to replace it");
    assert_eq!(sandbox.json("match random greedy --games 4 --pdn games.pdn --force")["rules"], "english");
    let commented = format!("My match\n\n{}", sandbox.read("games.pdn"));
    sandbox.write("games.pdn", &commented);
    sandbox.run("match random greedy --games 6 --pdn games.pdn --force");
    assert!(sandbox.read("games.pdn").starts_with(&commented));
    assert_eq!(sandbox.json("replay games.pdn --strict")["games"], 6);
    sandbox.export("blondie24");
    sandbox.run("tournament greedy random --games 2 --pdn exported.crown --force");
    assert_eq!(sandbox.json("replay exported.crown --strict")["games"], 2);
}

#[test]
fn a_cross_table_names_the_game_and_tells_long_names_apart() {
    let sandbox = Sandbox::new();
    let long = "a-long-folder/".repeat(5);
    let table = sandbox.run(&format!("tournament greedy,name={long}1 random,name={long}2 --rules russian"));
    for part in ["folder/1 ", "folder/2 ", "20 games of Russian draughts"] {
        holds(&table, part);
    }
}

#[test]
fn comments_in_a_saved_match_are_kept_whether_it_is_resumed_or_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("match material random --games 4 --pdn games.pdn");
    let commented =
        sandbox.read("games.pdn").replace("\n\n[", " {seen}\n\n[").trim_end().to_owned() + " {seen}";
    sandbox.write("games.pdn", &commented);
    sandbox.refuses("match greedy random --pdn games.pdn", "other conditions");
    assert_eq!(sandbox.read("games.pdn"), commented);
    let resumed = sandbox.json("match material random --games 6 --pdn games.pdn");
    assert_eq!(resumed, sandbox.json("match material random --games 6"));
    assert!(sandbox.read("games.pdn").starts_with(&commented));
    assert_eq!(sandbox.json("replay games.pdn --strict")["games"], 6);
}

#[test]
fn no_game_or_traffic_is_added_to_a_file_of_another_kind() {
    let sandbox = Sandbox::new();
    sandbox.run("match greedy random --games 2 --pdn match.pdn");
    sandbox.export("blondie24");
    sandbox.write("history.csv", "generation,elo\n1,-5\n");
    for name in ["match.pdn", "exported.crown", "history.csv"] {
        let before = sandbox.bytes(name);
        sandbox.refuses(&format!("play random --as white --pdn {name}"), "choose another file");
        sandbox.refuses(&format!("match greedy random --log {name}"), "choose another file");
        sandbox.refuses(&format!("tournament greedy random --pdn {name}"), name);
        assert!(sandbox.bytes(name) == before, "{name}");
    }
    sandbox.refuses("match greedy random --log both --pdn ./both", "the same file");
    sandbox.write("traffic.txt", "Monday\n0.002 #1 > hub\n");
    sandbox.run("match greedy random --games 2 --log traffic.txt");
}

#[test]
fn a_shuffled_book_gives_each_opening_once_in_a_seeded_order_and_resumes() {
    let sandbox = Sandbox::new();
    let book: Vec<String> = (1..=20).map(|square| format!("B:WK32:B{square}")).collect();
    sandbox.write("book.txt", book.join("\n"));
    let play = |file: &str, options: &str| {
        sandbox.run(&format!("match greedy random --openings book.txt --shuffle --pdn {file} {options}"));
        let text = sandbox.read(file);
        let fens = text.lines().filter_map(|line| line.strip_prefix("[FEN \"")?.strip_suffix("\"]"));
        fens.step_by(2).map(|fen| book.iter().position(|known| known == fen).unwrap()).collect::<Vec<_>>()
    };
    let mut whole = play("whole.pdn", "");
    assert_eq!(play("parts.pdn", "--games 10"), whole[..5]);
    assert_eq!(play("parts.pdn", ""), whole);
    assert_ne!(play("other.pdn", "--seed 2"), whole);
    assert!(!whole.is_sorted());
    whole.sort();
    assert!(whole.into_iter().eq(0..20));
    sandbox
        .refuses("match greedy random --openings book.txt --pdn whole.pdn", "conditions (shuffled openings");
}

#[test]
fn a_network_that_has_changed_under_its_name_is_another_player() {
    let sandbox = Sandbox::new();
    sandbox.export("generation-284");
    sandbox.run("match exported.crown random --games 2 --pdn games.pdn");
    sandbox.export("blondie24");
    sandbox.refuses("match exported.crown random --games 4 --pdn games.pdn", "other conditions (players");
}

#[test]
fn openings_come_from_pdn_or_from_fens() {
    let sandbox = Sandbox::new();
    let play = |contents: &str, options: &str| {
        sandbox.write("openings", contents);
        let _ = std::fs::remove_file(sandbox.path("games.pdn"));
        let warnings =
            sandbox.outputs(&format!("match greedy random --openings openings --pdn games.pdn {options}")).1;
        (games(&sandbox, "games.pdn"), warnings)
    };
    let clean = play("B:W18,22:B1,2\nW:WK30:B9,10\n", "").0;
    assert_eq!(clean.matches("[FEN \"W:WK30:B9,10\"]").count(), 2);
    assert_eq!(
        play("\u{feff}My endings\r\n\r\nb:w18,22:b1,2.  # easy\r\n2\tW:WK30:B9,10\thard", "").0,
        clean
    );

    let (games, warnings) = play("1. 9-13 22-18 2. 10-15 *\n[Event \"x\"] 1. 9-18 *\n", "--opening-plies 2");
    assert_eq!(games.matches("] 1. 9-13 22-18 2. ").count(), 2);
    holds(&warnings, "leaving out game 2, line 2: ply 1, Black: 9-18 is not legal");
    for (contents, cause) in [
        ("B:W18:B1\nB:W40:B1\n", "line 2"),
        ("W:W29:B22,25\n", "no playable opening"),
        ("1. 32-28 *", "International"),
    ] {
        sandbox.write("openings", contents);
        sandbox.refuses("match greedy random --openings openings", cause);
    }
}

#[test]
fn a_tournament_ranks_its_players_and_can_be_extended() {
    let sandbox = Sandbox::new();
    let players = "tournament random 'material,name=Count \"Pieces\"' champion random --depth 2";
    let first = sandbox.json(&format!("{players} --games 4"));
    assert_eq!((&first["games"], &first["pdn"]), (&24.into(), &"tournament-1.pdn".into()));
    let extended = sandbox.json(&format!("{players} --games 10 --pdn tournament-1.pdn"));
    assert_eq!(extended["players"], sandbox.json(&format!("{players} --games 10"))["players"]);
    assert_eq!(games(&sandbox, "tournament-1.pdn"), games(&sandbox, "tournament-2.pdn"));

    let players = extended["players"].as_array().unwrap();
    assert_eq!((&players[0]["name"], &players[1]["name"]), (&"champion".into(), &"Count \"Pieces\"".into()));
    assert_eq!(players.iter().map(|player| player["points"].as_f64().unwrap()).sum::<f64>(), 60.0);
    assert!(players[0]["elo_low"].as_f64().unwrap() > players[3]["elo_high"].as_f64().unwrap());
    holds(&sandbox.run("tournament greedy random --games 2"), "Forfeits");
    sandbox.refuses("tournament greedy random random --games 1000000", "the limit is 2000000. Lower --games");
    sandbox.refuses("tournament greedy", "needs two players");
}

#[test]
fn in_a_gauntlet_only_the_first_player_meets_everyone() {
    let sandbox = Sandbox::new();
    let command = "tournament greedy material count random --gauntlet --depth 2 --games 4 --pdn g.pdn";
    let result = sandbox.json(command);
    assert_eq!(result["games"], 12);
    for player in result["players"].as_array().unwrap() {
        let is_first = player["name"] == "greedy";
        let met = player["points_against"].as_array().unwrap().iter().filter(|points| !points.is_null());
        assert_eq!(
            (met.count(), player["against_first"].is_null()),
            (if is_first { 3 } else { 1 }, is_first)
        );
    }
    holds(&sandbox.run(command), "The figures are for greedy");
    sandbox.refuses(&command.replace(" --gauntlet", ""), "gauntlet");
}

#[test]
fn saved_games_give_the_score_depth_and_time_of_each_searched_move_unless_told_not_to() {
    let sandbox = Sandbox::new();
    sandbox.write("start.txt", "B:W18,K32:B1,14\nB:WK32:BK23,K1,K22\n");
    let command = "match count,depth=3 random --openings start.txt --pdn g.pdn --force";
    sandbox.run(command);
    let saved = sandbox.read("g.pdn").replace('\n', " ");
    let comments = Vec::from_iter(saved.split('{').skip(1).map(|rest| rest.split_once('}').unwrap().0));
    // The first capture is forced. `random` has only times.
    holds(&saved, "14x23 2. ");
    assert!(
        comments
            .iter()
            .all(|comment| comment.ends_with('s') && (comment.contains("/3 ") || !comment.contains('/')))
    );
    assert!(comments.iter().any(|comment| comment.starts_with("+2.")), "{saved}");
    sandbox.run("replay g.pdn --quiet");
    sandbox.run(&format!("{command} --bare-moves --seed 2"));
    assert!(!sandbox.read("g.pdn").contains('{'));
}
