//! `--rules`, and the files that know their own.

use crownhead::checkers::Rules;
use serde_json::json;

use crate::sandbox::*;

#[test]
fn every_strategy_trains_another_game_and_its_run_needs_no_flag_afterwards() {
    for (strategy, rules) in STRATEGIES.into_iter().zip(["italian", "russian", "spanish", "pool"]) {
        let sandbox = Sandbox::new();
        for (run, generations, threads) in [("run", 1, 1), ("unbroken", 2, 3)] {
            sandbox.run(&format!(
                "train {strategy} --rules {rules} --seed 1 --generations {generations} --threads {threads} --out {run}"
            ));
        }
        sandbox.run("resume run --generations 2");
        assert!(sandbox.export("run@2") == sandbox.export("unbroken@2"), "{rules}");
        sandbox.run("match exported.crown champion --games 2 --depth 1 --pdn games.pdn");
        assert_eq!(sandbox.json("replay games.pdn --strict")["rules"], rules);
        sandbox.run("rate run --games 2 --depth 1");
        sandbox.refuses("resume run --set rules=czech --generations 3", &format!("must stay {rules}"));
    }
}

#[test]
fn mixing_rules_is_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.run("match russian-champion random --games 2 --depth 1 --pdn saved.pdn");
    sandbox.write("traps.txt", "# Crownhead traps, format 2\n# Rules: pool\n");
    for (command, cause) in [
        (
            "match evolved russian-champion",
            "russian-champion is for russian rules, and the rules in use are english",
        ),
        ("play evolved --rules czech", "evolved is for english rules, and the rules in use are czech"),
        ("match material random --rules pool --pdn saved.pdn", "it is for russian rules"),
        (
            "match material random --rules pool --openings three-move",
            "the book three-move is for english rules",
        ),
        ("play --rules pool --ballot 1 --endgame off", "a ballot is for english rules"),
        ("analyze --rules russian --traps traps.txt", "traps.txt is for pool rules"),
        (
            "analyze italian-champion --pdn saved.pdn --endgame off",
            "not Italian draughts but Russian draughts",
        ),
        ("perft 1 --rules turkish", "'turkish' is not a rule set; they are english, russian,"),
        ("perft 1 --rules russian --fen W:Wa2:Bb8", "'A2' is not a playing square"),
    ] {
        sandbox.refuses(command, cause);
    }
}

#[test]
fn perft_counts_a_flying_kings_routes_in_three_ways() {
    let leaves = |flag| Sandbox::new().json(&format!("perft 1 --rules russian --fen B:Wg3,c7:BKh2 {flag}"));
    assert_eq!(["", "--by-order", "--merged"].map(|flag| leaves(flag)["leaves"].clone()), [3, 1, 1]);
}

#[test]
fn a_saved_match_or_a_book_supplies_the_rules() {
    let sandbox = Sandbox::new();
    sandbox.run("match material random --rules czech --games 2 --bare-moves --pdn saved.pdn");
    let whole = sandbox.read("saved.pdn");
    sandbox.write("saved.pdn", &whole[..whole.len() - 20]);
    holds(
        &sandbox.outputs("match material random --games 2 --bare-moves --pdn saved.pdn").1,
        "only partly written",
    );
    assert_eq!(sandbox.read("saved.pdn"), whole);

    sandbox.write("book.txt", "Aperture\r\n21-18 12-15\r\n23-20 11-14\r\n");
    sandbox.run("tournament champion greedy --depth 1 --openings book.txt --pdn book.pdn");
    holds(&sandbox.read("book.pdn"), "[GameType \"22,W,8,8,N2,1\"]\n\n1. 23-20 11-14");
    sandbox.write("letters.txt", "c3-d4 f6-g5\ng3-h4 b6-a5\n");
    sandbox.refuses(
        "match greedy random --openings letters.txt",
        "russian or brazilian or czech. Say which with --rules",
    );
    assert_eq!(sandbox.json("match greedy random --openings letters.txt --rules czech")["games"], 4);
}

#[test]
fn a_run_starts_from_another_games_network_only_when_asked() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("train {MEMETIC} --rules spanish --generations 0 --out first"));
    sandbox.run(&format!("train {MEMETIC} --from first --generations 0 --out same"));
    let notes =
        sandbox.outputs(&format!("train {MEMETIC} --from first --rules pool --generations 0 --out other")).1;
    holds(&notes, "first plays Spanish draughts, and goes on to learn American pool checkers");
    for (run, rules) in [("same", "spanish"), ("other", "pool")] {
        assert_eq!(sandbox.json(&format!("export {run} -o out.crown --force"))["rules"], rules);
    }
    assert_eq!(sandbox.scores("other"), sandbox.scores("first,rules=pool"));
}

#[test]
fn the_terminal_shows_each_game_as_its_players_know_it() {
    let sandbox = Sandbox::new();
    let play =
        |options: &str, input| sandbox.typing(&format!("play --endgame off --level 1 {options}"), input);
    let russian = play("--rules russian --pdn game.pdn", "C3D4\nresign\n");
    holds(&russian, "You are White in Russian draughts");
    holds(&russian, "\n  a1w       c1w");
    holds(&sandbox.read("game.pdn"), "[Result \"0-1\"]\n[GameType \"25,W,8,8,A0,0\"]\n\n1. c3-d4 ");
    holds(&play("--rules italian", ""), "\n   1b        2b");
    holds(
        &play("--rules brazilian --fen W:Wa3,h2:Bb4,d6,g3", "h2xf4\n"),
        "Capturing is compulsory, to the end (the capture that takes most pieces comes first): a3xe7",
    );
    holds(
        &play("--rules italian --fen W:W22,32:BK18,1", "22x13\n"),
        "22x13 is not legal: a man cannot capture a king.",
    );
    holds(&play("--rules American", ""), "You are Black, against");
}

#[test]
fn each_game_has_its_own_verified_database() {
    let sandbox = Sandbox::new();
    for rules in &Rules::ALL[1..] {
        sandbox.refuses(
            &format!("endgame stats --rules {rules}"),
            &format!("--pieces 4 --rules {rules}` builds one"),
        );
        sandbox.run(&format!("endgame build --pieces 3 --rules {rules}"));
        assert_eq!(sandbox.json(&format!("endgame verify --rules {rules}"))["positions"], 199_520);
    }
    // Two kings catch one only if kings do not fly.
    for (rules, result) in [("italian", "win"), ("spanish", "draw")] {
        assert_eq!(sandbox.json(&format!("endgame probe W:WK2,K3:BK30 --rules {rules}"))["result"], result);
    }
    let table = |rules| format!("home/endgame/{rules}/1k0m-1k0m.table");
    sandbox.write(&table("pool"), sandbox.bytes(&table("russian")));
    sandbox.refuses("endgame build --pieces 2 --rules pool", "it is for russian rules");
    assert!(sandbox.bytes(&table("pool")) == sandbox.bytes(&table("russian")));
}

#[test]
fn traps_are_learnt_into_a_file_of_the_games_rules() {
    let sandbox = Sandbox::new();
    sandbox.run("match champion,depth=6 material,depth=2 --rules russian --games 6 --pdn games.pdn");
    assert!(sandbox.json("traps learn games.pdn")["added"].as_u64() > Some(0));
    assert!(
        sandbox.read("home/traps-russian.txt").starts_with("# Crownhead traps, format 2\n# Rules: russian\n")
    );
    assert_eq!(sandbox.json("traps list")["traps"], json!([]));
    assert_eq!(
        sandbox.run("traps show --rules russian"),
        sandbox.run("traps show --file home/traps-russian.txt")
    );
}

#[test]
fn the_engine_plays_the_variant_that_it_is_sent() {
    let sandbox = Sandbox::new();
    let script = "hub\nset-param name=variant value=italian\npos pos=Weeeeeeeeeeeeeeeeebeeweeeeeeeeeee\ngo think\nquit\n";
    holds(&sandbox.typing("engine champion,depth=1", script), "done move=21x14x18");
    holds(
        &sandbox.typing("engine evolved,depth=1", script),
        "'italian' cannot be played: this player knows only english",
    );
    let remote = format!("'hub:{PROGRAM} engine material'");
    let played = sandbox.json(&format!("match {remote} czech-champion --depth 2 --games 2"));
    assert_eq!(played["forfeits"], json!({ "a": 0, "b": 0 }));
}

#[test]
fn each_champion_beats_the_english_network_and_all_carry_one_recipe() {
    let sandbox = Sandbox::new();
    let settings = |player: &str| {
        let is_own = |line: &&str| !["#", "rules", "seed"].iter().any(|start| line.starts_with(start));
        sandbox.run(&format!("config {player}")).lines().filter(is_own).collect::<String>()
    };
    for rules in &Rules::ALL[1..] {
        let result =
            sandbox.json(&format!("match champion english-champion,rules={rules} --games 200 --depth 3"));
        assert!(result["elo_low"].as_f64() > Some(0.0), "{rules}: {result}");
        let name = format!("{rules}-champion");
        assert_eq!(settings(&name), settings("champion"));
        let beside = format!("{}/populations/champions/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        assert_eq!(
            std::fs::read_to_string(beside).unwrap().replace('\r', ""),
            sandbox.run(&format!("config {name}"))
        );
    }
}
