//! Tournaments that engines join over TCP.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crownhead::checkers::{Move, Position};
use serde_json::Value;

use crate::sandbox::*;

struct Tournament {
    process: Running,
    address: String,
    /// The command that it tells engines to join with.
    invitation: String,
    notes: JoinHandle<String>,
}

impl Tournament {
    fn open(sandbox: &Sandbox, arguments: &str) -> Tournament {
        let mut process = sandbox.spawn(&format!("tournament {arguments} --pdn games.pdn --json"));
        let mut lines = BufReader::new(process.child().stderr.take().unwrap()).lines().map(Result::unwrap);
        let listening = lines.find(|line| line.starts_with("Listening on")).unwrap();
        let address = format!("127.0.0.1:{}", listening.rsplit(':').next().unwrap());
        Tournament {
            process,
            address,
            invitation: lines.next().unwrap(),
            notes: thread::spawn(|| lines.collect()),
        }
    }

    fn result(self) -> Value {
        let (output, notes) = (self.process.finish(), self.notes.join().unwrap());
        assert!(output.status.success(), "{notes}");
        serde_json::from_slice(&output.stdout).unwrap()
    }
}

fn forfeits(result: &Value) -> u64 {
    result["players"].as_array().unwrap().iter().map(|player| player["forfeits"].as_u64().unwrap()).sum()
}

fn spelt(played: Move) -> String {
    let squares: Vec<String> = [played.from(), played.to()]
        .into_iter()
        .chain(played.captured())
        .map(|square| square.to_string())
        .collect();
    squares.join(if played.is_capture() { "x" } else { "-" })
}

/// Plays the first legal move. `answer` gets the count of searches and the `done` line, and may hang up.
fn fake_engine(address: &str, mut answer: impl FnMut(usize, &mut TcpStream, String) -> bool) {
    let (mut stream, mut position, mut searches) = (TcpStream::connect(address).unwrap(), Position::START, 0);
    stream.set_nodelay(true).unwrap();
    for line in BufReader::new(stream.try_clone().unwrap()).lines().map_while(Result::ok) {
        match line.split(' ').next().unwrap() {
            "hub" => drop(stream.write_all(b"id name=\"hub:touch made\"\nwait\n")),
            "init" => drop(stream.write_all(b"ready\n")),
            "ping" => drop(stream.write_all(b"pong\n")),
            "pos" => {
                position =
                    line.split('"').nth(1).unwrap().split(' ').fold(Position::START, |position, text| {
                        position.after(
                            position.legal_moves().into_iter().find(|&legal| spelt(legal) == text).unwrap(),
                        )
                    });
            }
            "go" => {
                searches += 1;
                if !answer(searches, &mut stream, format!("done move={}\n", spelt(position.legal_moves()[0])))
                {
                    return;
                }
            }
            _ => {}
        }
    }
}

fn say(stream: &mut TcpStream, text: &str) -> bool {
    stream.write_all(text.as_bytes()).is_ok()
}

#[test]
fn forty_engines_finish_their_tournament() {
    let sandbox = Sandbox::new();
    let tournament = Tournament::open(&sandbox, "--listen 0 --engines 40 --games 2 --depth 1 --timeout 2m");
    holds(&tournament.invitation, &format!("--connect {} --name", tournament.address));
    let numberings = ["standard", "reversed", "classroom"].into_iter().cycle().take(40);
    let join = |numbering| {
        sandbox.spawn(&format!("engine material --numbering {numbering} --connect {}", tournament.address))
    };
    let engines: Vec<Running> = numberings.map(join).collect();
    let result = tournament.result();
    assert_eq!((&result["games"], forfeits(&result)), (&1560.into(), 0));
    engines.into_iter().for_each(|engine| drop(succeeded(engine.finish())));
    assert_eq!(sandbox.json("replay games.pdn")["legal_games"], 1560);
}

#[test]
fn each_fault_costs_one_game_and_a_late_answer_reaches_no_other() {
    type Fault = fn(&mut TcpStream, &str) -> bool;
    let late: Fault = |stream, done| {
        thread::sleep(Duration::from_secs(4));
        say(stream, done)
    };
    let endless: Fault = |stream, _| {
        while say(stream, &"x".repeat(1 << 16)) {}
        false
    };
    let faults: [(Fault, &str); 6] = [
        (endless, "a line longer than the limit"),
        (late, "ran out of time"),
        (|_, _| true, "ran out of time"),
        (|stream, _| say(stream, "done move=1-32\n"), "played the illegal move 1-32"),
        (|stream, done| say(stream, &format!("{}\n{done}", "x".repeat(200_000))), "sent a line longer"),
        (|_, _| false, "dropped the connection"),
    ];
    let check = |(fault, reason): (Fault, &str)| {
        let sandbox = Sandbox::new();
        let tournament =
            Tournament::open(&sandbox, "random --listen 0 --engines 1 --games 4 --clock 3s+1ms --timeout 2m");
        fake_engine(
            &tournament.address,
            |search, stream, done| if search == 3 { fault(stream, &done) } else { say(stream, &done) },
        );
        if reason.starts_with("dropped") || reason.starts_with("a line") {
            fake_engine(&tournament.address, |_, stream, done| say(stream, &done));
        }
        let result = tournament.result();
        assert_eq!((&result["games"], forfeits(&result)), (&4.into(), 1), "{reason}");
        holds(&sandbox.read("games.pdn"), reason);
        assert!(!sandbox.path("made").exists());
    };
    thread::scope(|scope| faults.into_iter().for_each(|fault| drop(scope.spawn(move || check(fault)))));
}

#[test]
fn an_engine_that_never_comes_back_forfeits_the_rest() {
    let sandbox = Sandbox::new();
    let tournament =
        Tournament::open(&sandbox, "random greedy --listen 0 --engines 1 --games 2 --timeout 2s");
    fake_engine(&tournament.address, |_, _, _| false);
    let result = tournament.result();
    assert_eq!((&result["games"], &result["players"][2]["forfeits"]), (&6.into(), &4.into()));
}

#[test]
fn a_latecomer_cannot_take_a_seat_that_is_in_use() {
    let sandbox = Sandbox::new();
    let tournament =
        Tournament::open(&sandbox, "random --listen 0 --engines 1 --games 2 --clock 10m --timeout 2s");
    fake_engine(&tournament.address, |search, stream, done| {
        if search == 1 {
            let join = format!("engine greedy --connect {} --name", tournament.address);
            sandbox.refuses(&format!("{join} 'hub:touch made'"), "is already playing");
            sandbox.refuses(&format!("{join} stranger"), "has started without stranger");
        }
        say(stream, &done)
    });
    assert_eq!(forfeits(&tournament.result()), 0);
}

#[test]
fn a_killed_tournament_goes_on_from_its_saved_games() {
    let sandbox = Sandbox::new();
    let arguments = "random greedy --listen 0 --engines 1 --games 6 --timeout 2m";
    let mut first = Tournament::open(&sandbox, arguments);
    fake_engine(&first.address, |_, stream, done| {
        match sandbox.read("games.pdn").matches("\"hub:").count() {
            ..3 => say(stream, &done),
            _ => first.process.child().kill().is_ok(),
        }
    });
    drop(first);
    let saved = sandbox.read("games.pdn");
    let second = Tournament::open(&sandbox, arguments);
    fake_engine(&second.address, |_, stream, done| say(stream, &done));
    let result = second.result();
    assert_eq!((&result["games"], forfeits(&result)), (&18.into(), 0));
    assert!(sandbox.read("games.pdn").starts_with(&saved));
    assert_eq!(sandbox.json("replay games.pdn")["games"], 18);
}

#[test]
fn beyond_loopback_only_the_token_gets_in() {
    let sandbox = Sandbox::new();
    let tournament =
        Tournament::open(&sandbox, "random --listen 0.0.0.0:0 --engines 1 --games 2 --log traffic.txt");
    let token =
        tournament.invitation.split(' ').skip_while(|&word| word != "--token").nth(1).unwrap().to_owned();
    let join = format!("engine greedy --connect {}", tournament.address);
    sandbox.refuses(&join, "join token is wrong or missing");
    sandbox.refuses(&format!("{join} --token guess"), "join token is wrong or missing");
    let mut silent = TcpStream::connect(&tournament.address).unwrap();
    silent.read_exact(&mut [0; 4]).unwrap();

    sandbox.run(&format!("{join} --token {token}"));
    assert_eq!(tournament.result()["games"], 2);
    assert_eq!(sandbox.read("traffic.txt").find(&token), None);
}
