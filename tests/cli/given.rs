//! What a run can be given, and what it shows of its games: founders, openings and a sample of games.

use crownhead::notation::{PdnGame, PdnReader};

use crate::sandbox::*;

const ENDINGS: [&str; 2] = ["W:W21,22,K30:B5,9,K14", "B:W18,24,27,28:B1,6,10,12"];

fn games(sandbox: &Sandbox, source: &str) -> Vec<PdnGame> {
    sandbox.run(&format!("export {source} -o games.pdn --force"));
    PdnReader::new(&sandbox.bytes("games.pdn")[..]).map(Result::unwrap).collect()
}

#[test]
fn a_generations_games_come_with_their_players() {
    let sandbox = Sandbox::new();
    for (run, config, player) in [("a", CLASSIC, "member "), ("b", MEMETIC, "leader"), ("c", ES, "mutant ")] {
        sandbox.run(&format!("train {config} --seed 1 --generations 2 --out {run}"));
        let [first, last] = [format!("{run}@1"), run.to_owned()].map(|source| games(&sandbox, &source));
        assert!(first.len() >= 2 && first != last, "{config}");
        for game in last {
            assert_eq!(game.tag("Event"), Some("Training games of generation 2"));
            ["Black", "White"].iter().for_each(|side| holds(game.tag(side).unwrap(), player));
            assert!(game.outcome().is_some() && game.warnings().is_empty(), "{game}");
        }
    }
    sandbox.refuses("export a@0 -o none.pdn", "no games were played");
    sandbox.refuses("export a@1:2 -o none.pdn", "is one member");
    sandbox.refuses("export champion -o none.pdn", "training games come from a run");
    sandbox.refuses("export a -o games.pdn", "--force");
    sandbox.run("export c -o games.pdn");
}

#[test]
fn training_games_start_from_the_users_openings_which_the_run_keeps() {
    let sandbox = Sandbox::new();
    for (run, config) in ["a", "b", "c", "d"].into_iter().zip(STRATEGIES) {
        sandbox
            .write("endings.txt", format!("\u{feff}My endings\r\n{}\r\n\r\n{}\r\n", ENDINGS[0], ENDINGS[1]));
        let train = format!("train {config} --seed 1 --openings endings.txt --generations 1 --out {run}");
        sandbox.run(&train);
        sandbox.run(&format!("{train} --continue"));
        sandbox.write("endings.txt", ENDINGS[0]);
        sandbox.refuses(&format!("{train} --continue"), "holds a run with other openings");

        sandbox.run(&format!("resume {run} --set seed=2 --generations 2 --out {run}-fork"));
        for game in games(&sandbox, &format!("{run}-fork")) {
            assert!(ENDINGS.contains(&&*game.game().positions()[0].fen()), "{config}: {game}");
        }
    }
}

#[test]
fn each_founder_starts_a_member_or_an_island_and_the_best_is_champion() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!(
        "train {ES} --set population=256 --set rounds=8 --seed 1 --generations 1 --out source"
    ));
    for (run, config, second) in
        [("a", ES, 3), ("b", &*CLASSIC.replace("fogel1999", "fogel1999 --set root_view=false"), 2)]
    {
        sandbox.run(&format!(
            "train {config} --from source@0 --from source@1 --seed 1 --generations 1 --out {run}"
        ));
        assert_eq!(sandbox.scores(&format!("{run}@0:1")), sandbox.scores("source@0"));
        assert_eq!(sandbox.scores(&format!("{run}@0:{second}")), sandbox.scores("source@1"));
    }
    let founders = "--from source@0 --from source@1 --set step=0 --set island_interval=1";
    sandbox.run(&format!("train {ES} {founders} --seed 1 --generations 1 --out met"));
    for source in ["met", "met@1:1", "met@1:4"] {
        assert_eq!(sandbox.scores(source), sandbox.scores("source@1"), "{source}");
    }
}

#[test]
fn bad_openings_and_unlike_founders_are_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.txt", "Nothing here\n");
    sandbox.write("bad.txt", "W:W21,99:B5\n");
    sandbox.write("many.txt", format!("{}\n", ENDINGS[0]).repeat(20_001));
    for (options, cause) in [
        ("--openings missing.txt", "cannot read openings from missing.txt"),
        ("--openings empty.txt", "holds no playable opening"),
        ("--openings bad.txt", "line 1"),
        ("--openings many.txt", "there must be 1 to 20000, not 20001"),
        ("--openings three-move --rules russian", "english"),
        ("--openings three-move --set opening_plies=2,4", "`opening_plies` has no effect with --openings"),
        ("--from champion --from blondie24", "the founders must have one shape"),
        ("--from champion --from champion --set islands=1", "`islands` has room for 1 of the 2 founders"),
        (
            "--config blondie24 --from blondie24 --from generation-284 --set population=2",
            "`population` has room for 1",
        ),
    ] {
        sandbox.refuses(&format!("train {options} --out run"), cause);
        assert!(!sandbox.path("run").exists(), "{options}");
    }
    sandbox.run("train --openings three-move --generations 0 --out given");
    sandbox.refuses("resume given --set opening_plies=2,4 --generations 1", "has no effect with --openings");
}
