//! `traps`, and players that learn from a loss.

use crate::sandbox::*;

/// Black's 9-14 lets White give two men and take three.
const LOSS: &str = "[Black \"Ada\"]\n[FEN \"B:W15,21,22,25,26,27,28,29:B1,4,6,7,8,9,13,19\"]\n\
                    9-14 26-23 19x26 22-17 13x22 25x2 0-1\n";

#[test]
fn a_line_that_won_once_fails_the_second_time_also_for_white_and_with_a_bystander_moved() {
    let sandbox = Sandbox::new();
    sandbox.write("loss.pdn", LOSS);
    sandbox.write("frozen.crown", include_bytes!("../data/format-1/evolved.crown"));
    assert_eq!(sandbox.json("traps learn loss.pdn --loser Bo")["losses"], 0);
    assert_eq!(sandbox.json("traps learn loss.pdn --loser ada")["added"], 1);
    assert_eq!(sandbox.json("traps learn loss.pdn")["added"], 0);
    for (fen, fatal) in [
        ("B:W15,21,22,25,26,27,28,29:B1,4,6,7,8,9,13,19", "9-14"),
        ("W:W14,20,24,25,26,27,29,32:B4,5,6,7,8,11,12,18", "24-19"),
        ("B:W15,21,22,25,26,27,28,29:B1,4,6,8,9,10,13,19", "9-14"),
    ] {
        let choice = |traps| {
            sandbox.json(&format!("analyze frozen.crown --nodes 250 --lines 1 --fen {fen} --traps {traps}"))
        };
        assert_eq!(choice("off")["best_move"], fatal, "{fen}");
        assert_ne!(choice("on")["best_move"], fatal, "{fen}");
    }
}

#[test]
fn play_learns_from_a_loss_and_the_trap_can_be_seen_and_forgotten() {
    let sandbox = Sandbox::new();
    holds(&sandbox.run("traps list"), "holds no traps yet");
    let game = |seed| {
        sandbox.typing(&format!("play --level 1 --seed {seed} --endgame off --fen W:W23:B14"), "14x23\n")
    };
    let screen = (0..100).map(game).find(|screen| screen.contains("You win")).unwrap();
    holds(&screen, "with 23-18 instead of 23-19. It has learnt this trap");
    holds(&sandbox.run("traps show 1"), "White's 23-18 loses to 14x23");
    assert_eq!(sandbox.json("traps list")["traps"][0]["empty"], serde_json::json!([18]));
    sandbox.refuses("traps forget 2", "there is no trap 2");
    holds(&sandbox.run("traps forget 1"), "W:W23:B14; empty 18; move 23-18; then 14x23; also ");
    sandbox.refuses("traps show", "there is no trap 1");
}

#[test]
fn matches_that_share_a_file_lose_no_trap_and_learn_off_adds_none() {
    let sandbox = Sandbox::new();
    let command = |file: &str, seed| {
        format!("match champion,nodes=100,traps={file} champion,nodes=2000 --games 10 --seed {seed}")
    };
    sandbox.run(&command("frozen.txt,learn=off", 1));
    assert!(!sandbox.path("frozen.txt").exists());
    sandbox.run(&command("own.txt", 1));
    assert!(sandbox.json("traps --file own.txt")["traps"][0].is_object());

    let learn = |seed, file| sandbox.spawn(&format!("traps learn {seed}.pdn --file {file} --threads 1"));
    for seed in 1..=3 {
        sandbox.run(&format!(
            "match champion,level=3 champion,level=6 --games 6 --seed {seed} --pdn {seed}.pdn"
        ));
        succeeded(learn(seed, "in-turn.txt").finish());
    }
    for running in [1, 2, 3].map(|seed| learn(seed, "at-once.txt")) {
        succeeded(running.finish());
    }
    let [in_turn, at_once] = ["in-turn.txt", "at-once.txt"].map(|file| sandbox.read(file).lines().count());
    assert!(in_turn > 6 && in_turn == at_once, "{in_turn} {at_once}");
}

#[test]
fn a_file_that_is_not_ours_or_is_newer_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("loss.pdn", LOSS);
    sandbox.write("newer.txt", "# Crownhead traps, format 3\n");
    sandbox.refuses("traps learn loss.pdn --file loss.pdn", "holds something other than traps");
    sandbox.refuses("traps forget --all --file newer.txt", "upgrade Crownhead");
    assert_eq!(sandbox.read("loss.pdn"), LOSS);
}
