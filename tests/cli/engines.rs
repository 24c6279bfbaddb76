//! Hub over standard input and output, at both ends.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::sandbox::*;
use crate::survival::with_default_signals;

const START: &str = "pos pos=Wbbbbbbbbbbbbeeeeeeeewwwwwwwwwwww";

/// An engine that answers `go` with a shell command the first time that it runs, and is sound after that.
fn faulty(sandbox: &Sandbox, fault: &str) {
    let script = format!(
        "mkdir ran 2>/dev/null || exec '{PROGRAM}' engine material\n\
         while read -r command rest; do case $command in\n\
         hub) echo wait;; init) echo ready;; go) {fault};; esac; done\n"
    );
    sandbox.write("engine.sh", script);
}

#[test]
fn the_engine_answers_a_script_and_survives_nonsense() {
    let sandbox = Sandbox::new();
    let script = format!(
        "hub\r\nset-param name=variant value=english\ninit\nfly me=\"to the moon\"\noverlong\n\n\
         pos pos=Wbbb\ngo think\n{START} moves=\"9-14 9-14\"\n{}\n\
         {START} moves=\"09-14 22-18\"\nlevel depth=x\nping\n{START} moves=\"11-15 22-18\"\nlevel depth=3\ngo think\n",
        "x".repeat(70_000)
    );
    let said = sandbox.typing("engine material", &script);
    // A `pong` does not wait for a search, and a slow search sends more `info`.
    let commands = said.lines().map(|line| line.split(' ').next().unwrap());
    let commands = commands.filter(|command| !["pong", "info"].contains(command));
    let expected =
        "id param param param param param param wait ready error error done error error error done";
    assert_eq!(commands.collect::<Vec<_>>().join(" "), expected, "{said}");
    holds(&said, "pong\n");
    holds(&said, "info depth=3 ");
    holds(&said, "done move=15x22x18 ponder=");
}

#[test]
fn stop_ponder_hit_and_the_end_of_input_each_end_a_search() {
    let sandbox = Sandbox::new();
    for ending in [
        "level infinite\ngo analyze\nstop\n",
        "level depth=60\ngo think\n",
        "go ponder\nstop\n",
        "level nodes=9\ngo ponder\nponder-hit\nquit\n",
    ] {
        assert_eq!(
            sandbox.typing("engine", &format!("{START}\n{ending}")).matches("done move=").count(),
            1,
            "{ending}"
        );
    }
    holds(
        &sandbox.typing(
            "engine --frame plain",
            "pos pos=Beeeeeeeeeeeeebeeeweeeeeeeeeeeeee\nlevel depth=2\ngo think\n",
        ),
        "score=99.99",
    );
}

/// lidraughts-bot runs `PROGRAM hub`, and its pydraughts 0.5.7 numbers the squares of moves as it does those of `pos`.
#[test]
fn the_hub_command_answers_what_lidraughts_bot_sends() {
    for variant in ["russian", "brazilian"] {
        let script = format!(
            "hub\nset-param name=book-ply value=20\nset-param name=tt-size value=23\nset-param name=bb-size value=0\n\
             set-param name=variant value={variant}\nset-param name=initial-time value=60000\ninit\n\
             {START} moves=\"22-18 11-15\"\nlevel time=0.1 inc=0.01\ngo think\nquit\n"
        );
        let said = Sandbox::new().typing("hub", &script);
        assert!(said.lines().last().unwrap().starts_with("done move=18x11x15"), "{said}");
        // The bot sends Scan's parameters, and only logs what is said about them.
        assert_eq!([said.matches("error").count(), said.matches("there is no parameter").count()], [4, 4]);
    }
}

/// Plays the `>` lines of the manual's exchange, and expects each `<` line to start as it does there.
#[test]
fn the_exchange_in_the_manual_works_as_written() {
    let manual = include_str!("../../docs/protocols.md").replace('\r', "");
    let (_, example) = manual.split_once("```text\n$ crownhead ").unwrap();
    let (command, exchange) = example.split_once("\n```").unwrap().0.split_once('\n').unwrap();
    let marked = |mark| exchange.lines().filter_map(move |line| line.strip_prefix(mark));
    let said =
        Sandbox::new().typing(command, &marked("> ").map(|line| format!("{line}\n")).collect::<String>());
    let mut replies = said.lines();
    for expected in marked("< ") {
        // The score varies with the champion, and the version with the release.
        let start = expected.split(" score=").next().unwrap().split(" version=").next().unwrap();
        assert!(replies.any(|reply| reply.starts_with(start)), "no `{start}` in:\n{said}");
    }
    assert!(!said.contains("error") && said.contains("done move="), "{said}");
}

/// Each step waits for the engine's answer, so a search that ignored its limit would never end.
#[test]
fn limits_combine_and_an_analysis_reports_until_it_is_stopped() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.command("engine material").stdin(Stdio::piped()).spawn().unwrap();
    let mut input = engine.stdin.take().unwrap();
    let mut replies = BufReader::new(engine.stdout.take().unwrap()).lines().map(Result::unwrap);
    // The last `info` up to the awaited line.
    let mut exchange = |lines: &str, awaited: &str| {
        writeln!(input, "{lines}").unwrap();
        let mut info = String::new();
        assert!(replies.any(|reply| {
            if reply.starts_with("info") {
                info.clone_from(&reply);
            }
            reply.starts_with(awaited)
        }));
        info
    };
    let depth = |info: String| info.split([' ', '=']).nth(2).unwrap().parse::<u32>().unwrap();
    assert!(depth(exchange("level depth=60 move-time=0.01\ngo think", "done")) < 60);
    assert!(depth(exchange("level depth=60\nlevel moves=2 time=0.1\ngo think", "done")) < 60);
    assert_eq!(depth(exchange("level move-time=3600\nlevel depth=5\ngo think", "done")), 5);
    holds(&exchange("level depth=60 nodes=700\ngo think", "done"), " nodes=700 ");
    for (level, reached) in [("infinite", 7), ("depth=60", 8)] {
        exchange(&format!("level {level}\ngo analyze"), &format!("info depth={reached} "));
        exchange("ping", "pong");
        assert!(!exchange("stop", "done move=").starts_with("info depth=0 "));
    }
    holds(&exchange("level depth=4\ngo think", "done"), " pv=\"");
    drop(input);
    assert!(engine.wait().unwrap().success());
}

#[test]
fn an_engine_plays_as_its_player_would_in_every_dialect() {
    let sandbox = Sandbox::new();
    let wins = |player: &str| {
        let result =
            sandbox.json(&format!("match \"{player}\" greedy --depth 2 --games 12 --log traffic.txt"));
        ["wins", "draws", "forfeits"].map(|key| result[key].clone())
    };
    for options in
        ["", "--numbering reversed", "--frame plain --numbering classroom", ",frame=plain,numbering=reversed"]
    {
        assert_eq!(
            wins(&format!("hub:'{PROGRAM}' engine material {options}")),
            wins("material"),
            "{options}"
        );
    }
    holds(&sandbox.read("traffic.txt"), &format!("#1 > {START} moves="));
    holds(&sandbox.read("traffic.txt"), "#1 < done move=");
}

#[test]
fn each_fault_costs_one_game_and_its_reason_is_saved() {
    for (fault, options, reason) in [
        ("echo Oops >&2; sleep 0.1; exit 3", "--depth 1", "exited (exit status: 3), saying: Oops"),
        (":", "--move-time 1ms", "did not answer in time"),
        ("yes info depth=1", "--move-time 1ms", "did not answer in time"),
        ("sleep 4; echo done move=11-15", "--depth 1 --clock 3s+1ms", "ran out of time"),
        ("echo 'done move=1-32\"]'", "--depth 1", "played the illegal move 1-32\\\"]"),
        ("echo done", "--depth 1", "said `done` with no move"),
        ("yes | tr -d '\\n'", "--depth 1", "sent a line longer than the limit"),
    ] {
        let sandbox = Sandbox::new();
        faulty(&sandbox, fault);
        let result =
            sandbox.json(&format!("match 'hub:sh engine.sh' random --games 4 --pdn games.pdn {options}"));
        assert_eq!((&result["games"], &result["forfeits"]["a"]), (&4.into(), &1.into()), "{fault}");
        holds(&sandbox.read("games.pdn"), reason);
        assert_eq!(sandbox.json("replay games.pdn")["legal_games"], 4);
    }
}

#[test]
fn an_engine_that_never_starts_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.refuses("match hub:no-such-program random --pdn games.pdn", "cannot run no-such-program");
    sandbox.refuses("tournament greedy random hub:false", "did not start");
    sandbox.refuses("play 'hub:sleep 100' --timeout 100ms", "never said `wait`");
    sandbox.refuses("eval 'hub:touch made'", "has no network");
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 0);
}

#[test]
fn no_child_or_grandchild_outlives_us() {
    for signal in ["INT", "KILL"] {
        let sandbox = Sandbox::new();
        faulty(&sandbox, "trap '' HUP INT TERM; sleep 1000 & echo $$ $! >draft; mv draft pids; wait");
        let mut running = with_default_signals(
            sandbox.command("match 'hub:sh engine.sh' random --timeout 1h --pdn games.pdn"),
        );
        wait_until(|| sandbox.path("pids").exists());
        running.signal(signal);
        assert_eq!(running.finish().status.code(), (signal == "INT").then_some(130));
        for id in sandbox.read("pids").split_whitespace() {
            // A zombie that nobody has reaped yet is dead too.
            let state = || sandbox.other_program("ps", &format!("-o stat= -p {id}")).output().unwrap().stdout;
            wait_until(|| matches!(state().trim_ascii().first(), None | Some(b'Z')));
        }
        assert_eq!(sandbox.read("games.pdn").find("forfeit"), None);
    }
}

#[test]
fn check_engine_passes_ours_and_explains_anothers_mistakes() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json(&format!("check-engine \"'{PROGRAM}' engine material\""))["passed"], true);
    for (answer, advice) in
        [("23-19", "say `id frame=plain numbering=standard`"), ("1x10x17", "not the landing squares")]
    {
        let script = format!(
            "while read -r c r; do case $c in hub) echo wait;; init) echo ready;; ping) echo pong;; quit) exit;; go) echo done move={answer};; esac; done"
        );
        sandbox.write("engine.sh", script);
        let output = sandbox.command("check-engine sh engine.sh").output().unwrap();
        holds(&text(&output.stdout), advice);
        refused(output, "the engine failed");
    }
}

#[test]
fn the_engine_takes_its_parameters_and_names_one_that_it_does_not_know() {
    let sandbox = Sandbox::new();
    let search = format!("{START} moves=\"11-15\"\nlevel nodes=500\ngo think\n");
    let script = format!(
        "set-param name=hash value=8\nset-param name=Threads value=2\nset-param name=threads value=0\n\
         set-param name=colour value=red\nset-param name=book value=true\nhub\n{search}"
    );
    let said = sandbox.typing("engine", &script);
    for expected in [
        "threads must be a whole number from 1 to 256, not '0'",
        "there is no parameter 'colour'",
        "param name=hash value=8 type=int",
        "param name=threads value=2 type=int",
        "param name=book value=true type=bool",
        " nodes=0 ",
        " ponder=",
    ] {
        holds(&said, expected);
    }
    holds(&sandbox.typing("engine", &search), " nodes=500 ");
    holds(&sandbox.typing("engine --rules pool", "set-param name=book value=true\n"), "no book is built in");
}

#[test]
fn the_engine_thinks_while_it_ponders_and_answers_only_when_asked() {
    let sandbox = Sandbox::new();
    let mut engine =
        sandbox.command("engine material").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = engine.stdin.take().unwrap();
    let mut lines = BufReader::new(engine.stdout.take().unwrap()).lines().map(Result::unwrap);
    for answer in ["ponder-hit", "stop"] {
        writeln!(input, "{START}\nlevel move-time=0.01\ngo ponder").unwrap();
        // A search tells of its depths only after a tenth of a second, which is ten times its move time.
        assert!(lines.next().unwrap().starts_with("info depth="));
        writeln!(input, "ping").unwrap();
        assert_eq!(lines.find(|line| !line.starts_with("info")).unwrap(), "pong");
        writeln!(input, "{answer}").unwrap();
        assert!(lines.find(|line| !line.starts_with("info")).unwrap().starts_with("done move="));
    }
    drop(input);
    assert!(engine.wait().unwrap().success());
}
