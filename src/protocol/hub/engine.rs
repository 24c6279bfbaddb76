//! Someone else's engine, seen from the side that asks for moves.

use std::time::{Duration, Instant};

use super::level::Level;
use super::link::Fault;
use super::{Dialect, Link, Message, Preferences};
use crate::checkers::{Checkers, Move, Position};
use crate::game::Forfeit;
use crate::search::{Limit, SearchRequest};
use crate::text::excerpt;

/// An engine may take twice its time for a move, and this much more.
const MOVE_TIME_MARGIN: Duration = Duration::from_secs(1);

/// How long an overdue answer is still expected after the engine has shown that it is listening.
const STRAGGLE: Duration = Duration::from_secs(2);

/// How often a wait for a move looks at its stop flag.
const STOP_POLL: Duration = Duration::from_millis(20);

/// What an engine says in answer to `hub`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Introduction {
    pub name: Option<String>,
    pub token: Option<String>,
    declared: Preferences,
    has_variants: bool,
}

impl Introduction {
    pub fn hear(link: &mut Link, patience: Duration) -> Result<Introduction, String> {
        let deadline = Instant::now() + patience;
        let unanswered = |fault| format!("was sent `hub` and never said `wait`: it {fault}");
        link.send([Message::new("hub")]).map_err(unanswered)?;
        let mut heard = Introduction::default();
        loop {
            let message = link.receive(deadline).map_err(unanswered)?;
            let get = |name| message.get(name).unwrap_or_default();
            let misdeclared = |reason| format!("declared a bad setting: {reason}");
            match message.command.as_str() {
                "wait" => return Ok(heard),
                "id" => {
                    heard.name = message.get("name").map(str::to_owned).or(heard.name);
                    heard.token = message.get("token").map(str::to_owned).or(heard.token);
                    for name in ["frame", "numbering"].into_iter().filter(|name| message.get(name).is_some())
                    {
                        heard.declared.set(name, get(name)).map_err(misdeclared)?;
                    }
                }
                "param" if get("name") == "variant" => {
                    if !get("values").split_whitespace().chain([get("value")]).any(|name| name == "english") {
                        return Err(format!("does not play english, only: {}", excerpt(get("values"))));
                    }
                    heard.has_variants = true;
                }
                "param" => drop(heard.declared.set(get("name"), get("value")).map_err(misdeclared)?),
                _ => {}
            }
        }
    }
}

/// A `go` that was given up on. Its `done` may yet come, and must not pass for a later one's.
struct Debt {
    position: Position,
    /// When the engine first showed, after that, that it was listening.
    ponged: Option<Instant>,
}

pub(crate) struct HubEngine {
    pub(super) link: Link,
    pub(super) dialect: Dialect,
    /// The wait for an answer that has no time limit.
    patience: Duration,
    debt: Option<Debt>,
    gone: bool,
}

impl HubEngine {
    /// Finishes the handshake. `forced` outranks what the engine declared.
    pub fn start(
        mut link: Link,
        introduction: &Introduction,
        forced: Preferences,
        patience: Duration,
    ) -> Result<HubEngine, String> {
        let declared = introduction.declared;
        let dialect = forced.over(declared.over(Dialect::default()));
        let settings = [
            ("variant", introduction.has_variants.then(|| "english".to_owned())),
            ("frame", declared.frame.and(forced.frame).map(|frame| frame.to_string())),
            ("numbering", declared.numbering.and(forced.numbering).map(|numbering| numbering.to_string())),
        ];
        let settings = settings.into_iter().filter_map(|(name, value)| {
            Some(Message::new("set-param").with("name", name).with("value", value?))
        });
        let deadline = Instant::now() + patience;
        let unanswered = |fault| format!("was sent `init` and never said `ready`: it {fault}");
        link.send(settings.chain([Message::new("init")])).map_err(unanswered)?;
        while link.receive(deadline).map_err(unanswered)?.command != "ready" {}
        Ok(HubEngine { link, dialect, patience, debt: None, gone: false })
    }

    pub fn new_game(&mut self) {
        self.gone |= self.link.send([Message::new("new-game")]).is_err();
    }

    /// Whether it is there to be asked. This never waits.
    pub fn is_alive(&mut self) -> bool {
        self.catch_up().is_ok()
    }

    /// Whether it is alive and no overdue answer is still expected. This never waits.
    pub fn is_settled(&mut self) -> bool {
        self.is_alive()
            && self.debt.as_ref().is_none_or(|debt| debt.ponged.is_some_and(|at| at.elapsed() > STRAGGLE))
    }

    pub fn into_link(self) -> Link {
        self.link
    }

    /// A legal move, or the reason why the game is lost.
    pub fn think(&mut self, game: &Checkers, request: &SearchRequest) -> Result<Move, Forfeit> {
        let answer = self.ask(game, request).map_err(|fault| match fault {
            Fault::Silence if request.clock.is_some() => Forfeit::OutOfTime,
            fault => Forfeit::Failed(fault.to_string()),
        })?;
        let text =
            answer.get("move").ok_or_else(|| Forfeit::Failed("said `done` with no move".to_owned()))?;
        self.dialect.read_move(game.position(), text).ok_or_else(|| Forfeit::IllegalMove(excerpt(text)))
    }

    /// The `done` that answers a search.
    pub(super) fn ask(&mut self, game: &Checkers, request: &SearchRequest) -> Result<Message, Fault> {
        self.catch_up()?;
        let level = Level { limit: Some(request.limit), clock: request.clock };
        let messages = [self.dialect.write_game(game)].into_iter().chain(level.messages());
        let answer = self
            .link
            .send(messages.chain([Message::new("go").flag("think")]))
            .and_then(|()| self.await_done(game.position(), request));
        if let Err(fault) = &answer {
            // One that has ignored a whole game as well as a `ping` is not coming back.
            let deaf = self.debt.as_ref().is_some_and(|debt| debt.ponged.is_none());
            self.debt = Some(Debt { position: *game.position(), ponged: None });
            self.gone = deaf
                || matches!(fault, Fault::Gone(_))
                || self.link.send(["stop", "ping"].map(Message::new)).is_err();
            if deaf {
                self.link.cut();
            }
        }
        answer
    }

    fn await_done(&mut self, position: &Position, request: &SearchRequest) -> Result<Message, Fault> {
        let allowed = match (request.clock, request.limit) {
            (Some(clock), _) => Some(clock.remaining),
            (None, Limit::MoveTime(time)) => Some(2 * time + MOVE_TIME_MARGIN),
            (None, Limit::Open) => None,
            (None, _) => Some(self.patience),
        };
        let (mut deadline, mut stopped) = (allowed.map(|time| Instant::now() + time), false);
        loop {
            if request.stop.is_raised() && !std::mem::replace(&mut stopped, true) {
                self.link.send([Message::new("stop")])?;
                deadline.get_or_insert(Instant::now() + self.patience);
            }
            let poll = Instant::now() + STOP_POLL;
            match self.link.receive(deadline.map_or(poll, |deadline| deadline.min(poll))) {
                Ok(message) if message.command == "done" && !self.is_overdue(&message, position) => {
                    return Ok(message);
                }
                Ok(message) if message.command == "pong" => self.note_pong(),
                Ok(_) => {}
                Err(Fault::Silence) if deadline.is_none_or(|deadline| Instant::now() < deadline) => {}
                Err(fault) => return Err(fault),
            }
        }
    }

    /// Hub's answers carry no id, so one that comes long after its `stop` can be told only by its move.
    fn is_overdue(&mut self, done: &Message, asked: &Position) -> bool {
        let Some(debt) = &self.debt else { return false };
        let fits =
            |position| done.get("move").and_then(|text| self.dialect.read_move(position, text)).is_some();
        let (fits_old, fits_new) = (fits(&debt.position), fits(asked));
        self.note_pong();
        match &mut self.debt {
            // Whichever search it answers, one more `done` may come, and the move is legal now.
            Some(debt) if fits_old && fits_new => debt.position = *asked,
            debt if fits_old => *debt = None,
            _ => {}
        }
        fits_old && !fits_new
    }

    /// Takes in what was said while nothing was asked.
    fn catch_up(&mut self) -> Result<(), Fault> {
        if self.gone {
            return Err(Fault::Gone("is no longer there".to_owned()));
        }
        for message in self.link.drain().inspect_err(|_| self.gone = true)? {
            match message.command.as_str() {
                "done" => self.debt = None,
                "pong" => self.note_pong(),
                _ => {}
            }
        }
        Ok(())
    }

    fn note_pong(&mut self) {
        if let Some(debt) = &mut self.debt {
            debt.ponged.get_or_insert_with(Instant::now);
        }
    }
}
