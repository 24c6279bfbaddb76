//! Finds out what an engine gets wrong, and says it in its author's terms.

use std::time::{Duration, Instant};

use super::link::Fault;
use super::{Dialect, HubEngine, Introduction, Link, Message, Preferences};
use crate::checkers::{Checkers, Move, Position};
use crate::game::{Clock, Game};
use crate::notation::parse_move;
use crate::search::{Limit, SearchRequest, Stop};
use crate::text::excerpt;

const MOVE_TIME: Duration = Duration::from_millis(100);
const QUICK: Limit = Limit::MoveTime(Duration::from_millis(5));
const REPLY_TIME: Duration = Duration::from_secs(2);

/// What each position tests, its FEN and the moves played from it.
const POSITIONS: [(&str, &str, &str); 10] = [
    ("plays the first move", "B:W21-32:B1-12", ""),
    ("follows the list of moves", "B:W21-32:B1-12", "9-14 23-19 6-9 26-23 2-6 19-16 12x26"),
    ("plays White from a set-up position", "W:W18,K26:B5,K3", ""),
    ("captures when it must", "B:W18,29:B1,2,3,4,9,10,11,14", ""),
    ("finishes a chain of jumps", "B:W6,14,32:B1", ""),
    ("does not capture backwards with a man", "B:W14:B18", ""),
    ("stops at the crowning row", "B:W26,27:B22", ""),
    ("moves a king backwards", "B:W5:BK32", ""),
    ("says which of two jumps it takes", "B:W6,7,14,15:B2", ""),
    ("keeps a king that jumps in a circle", "B:W6,7,14,15,32:BK2", "2x2 32-28"),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Passed,
    /// It can play all the same.
    Advice(String),
    Failed(String),
}

type Check = Result<(), String>;

struct Exam<'a> {
    connect: &'a dyn Fn() -> Result<Link, String>,
    forced: Preferences,
    patience: Duration,
}

/// Reports each check by name as it ends. Each gets a fresh engine from `connect`, so one fault hides no other.
pub(crate) fn examine(
    connect: &dyn Fn() -> Result<Link, String>,
    forced: Preferences,
    patience: Duration,
    report: &mut dyn FnMut(&str, Verdict),
) {
    let exam = Exam { connect, forced, patience };
    let required = |check: Check| check.map_or_else(Verdict::Failed, |()| Verdict::Passed);
    let advised = |check: Check| check.map_or_else(Verdict::Advice, |()| Verdict::Passed);
    let introduction = match exam.start() {
        Ok((_, introduction)) => introduction,
        Err(reason) => return report("starts and shakes hands", Verdict::Failed(reason)),
    };
    report("starts and shakes hands", Verdict::Passed);
    report(
        "gives its name",
        advised(introduction.name.map(drop).ok_or("say `id name=...` before `wait`".to_owned())),
    );
    for (name, fen, moves) in POSITIONS {
        let mut game = Checkers::new(fen.parse().expect("the FEN is sound"));
        moves
            .split_whitespace()
            .for_each(|text| game.play(parse_move(game.position(), text).expect("it is legal")));
        report(
            name,
            required(exam.with(|engine| ask(engine, &game, Limit::MoveTime(MOVE_TIME), None).map(drop))),
        );
    }
    let start = Checkers::default();
    let clock = Some(Clock::new(Duration::from_secs(1), Duration::ZERO));
    report(
        "keeps to a clock",
        required(exam.with(|engine| ask(engine, &start, Limit::Open, clock).map(drop))),
    );
    report(
        "takes a depth",
        advised(exam.with(|engine| ask(engine, &start, Limit::Depth(2), None).map(drop))),
    );
    report("ignores unknown commands", required(exam.with(ignores_the_unknown)));
    report("plays a whole game", required(exam.with(plays_a_game)));
    report("answers ping", advised(exam.with(answers_ping)));
    report("obeys stop", advised(exam.with(obeys_stop)));
    report("exits on quit", advised(exam.with(exits_on_quit)));
}

impl Exam<'_> {
    fn start(&self) -> Result<(HubEngine, Introduction), String> {
        let mut link = (self.connect)()?;
        let explain = |reason: String| {
            let hint =
                if reason.ends_with("in time") { ". Does it flush its output after each line?" } else { "" };
            format!("it {reason}{hint}")
        };
        let introduction = Introduction::hear(&mut link, self.patience).map_err(explain)?;
        Ok((
            HubEngine::start(link, &introduction, self.forced, self.patience).map_err(explain)?,
            introduction,
        ))
    }

    fn with(&self, check: impl FnOnce(&mut HubEngine) -> Check) -> Check {
        check(&mut self.start()?.0)
    }
}

fn ask(engine: &mut HubEngine, game: &Checkers, limit: Limit, clock: Option<Clock>) -> Result<Move, String> {
    let (dialect, position) = (engine.dialect, game.position());
    let given = format!("given `{}`", dialect.write_game(game));
    let done = engine.ask(game, &SearchRequest { limit, clock, stop: Stop::default() });
    let done = done.map_err(|fault| format!("{given} and {limit}, it {fault}"))?;
    let text = done
        .get("move")
        .ok_or_else(|| format!("it said `{}`, not `done move=...`", excerpt(&done.to_string())))?;
    dialect.read_move(position, text).ok_or_else(|| {
        let legal: Vec<String> =
            position.legal_moves().into_iter().map(|legal| dialect.write_move(legal)).collect();
        let hint = diagnose(dialect, game, text).map(|hint| format!(". {hint}")).unwrap_or_default();
        format!("{given}, it played {}; legal is {}{hint}", excerpt(text), legal.join(" or "))
    })
}

/// The likely slip behind an illegal move.
fn diagnose(dialect: Dialect, game: &Checkers, text: &str) -> Option<String> {
    let position: &Position = game.position();
    let squares = dialect.read_squares(text).unwrap_or_default();
    if position.legal_moves().into_iter().any(|legal| position.routes(legal).contains(&squares)) {
        return Some("Hub wants from, to and then the captured squares, not the landing squares".to_owned());
    }
    let sent = dialect.write_game(game);
    let reads_legally = |other: &Dialect| {
        other.read_game(&sent).is_ok_and(|game| other.read_move(game.position(), text).is_some())
    };
    match Dialect::all().find(reads_legally) {
        Some(Dialect { frame, numbering }) => Some(format!(
            "That would be legal in another dialect; if it is the engine's, say `id frame={frame} numbering={numbering}`"
        )),
        None => {
            position.must_capture().then(|| "Capturing is compulsory, to the end of the chain".to_owned())
        }
    }
}

fn ignores_the_unknown(engine: &mut HubEngine) -> Check {
    let oddities = [Message::new("no-such-command").with("a", "b c"), Message::new("new-game")];
    engine.link.send(oddities).map_err(|fault| format!("it {fault}"))?;
    ask(engine, &Checkers::default(), QUICK, None).map(drop)
}

fn plays_a_game(engine: &mut HubEngine) -> Check {
    let mut game = Checkers::default();
    while game.outcome().is_none() {
        game.play(ask(engine, &game, QUICK, None)?);
    }
    Ok(())
}

fn expect(engine: &mut HubEngine, sent: Vec<Message>, reply: &str) -> Result<(), Fault> {
    let deadline = Instant::now() + REPLY_TIME;
    engine.link.send(sent)?;
    while engine.link.receive(deadline)?.command != reply {}
    Ok(())
}

fn answers_ping(engine: &mut HubEngine) -> Check {
    expect(engine, vec![Message::new("ping")], "pong").map_err(|fault| format!("no `pong` came: it {fault}"))
}

fn obeys_stop(engine: &mut HubEngine) -> Check {
    let mut sent = vec![engine.dialect.write_game(&Checkers::default())];
    sent.extend(["level move-time=60", "go think", "stop"].map(Message::parse));
    expect(engine, sent, "done")
        .map_err(|fault| format!("`stop` must bring `done move=...` at once, but it {fault}"))
}

fn exits_on_quit(engine: &mut HubEngine) -> Check {
    match expect(engine, vec![Message::new("quit")], "no reply is expected") {
        Err(Fault::Gone(_)) => Ok(()),
        _ => Err("it was still running two seconds after `quit`".to_owned()),
    }
}
