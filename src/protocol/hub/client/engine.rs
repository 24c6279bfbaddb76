//! The handshake with another program's engine, and the requests for its moves.

use std::time::{Duration, Instant};

use super::error::{HandshakeError, LinkError};
use super::link::Link;
use crate::checkers::{Checkers, Move, Position, Rules};
use crate::game::{Clock, Finding, Forfeit, Limit, Player, Score};
use crate::protocol::hub::wire::{Dialect, Message, Preferences, level_messages};
use crate::support::Stop;
use crate::support::text::excerpt;

/// An engine may take twice its time for a move, and this much more.
const MOVE_TIME_MARGIN: Duration = Duration::from_secs(1);

/// How long an overdue answer is still expected after the engine has shown that it is listening.
const LATE_ANSWER_WAIT: Duration = Duration::from_secs(2);

/// How often a wait for a move looks at its stop flag.
const STOP_POLL: Duration = Duration::from_millis(20);

/// What an engine says in answer to `hub`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Introduction {
    pub name: Option<String>,
    pub token: Option<String>,
    rules: Rules,
    declared: Preferences,
    has_variants: bool,
}

impl Introduction {
    /// An engine that lists no variants is taken to play `rules`.
    pub fn receive(link: &mut Link, rules: Rules, timeout: Duration) -> Result<Introduction, HandshakeError> {
        let deadline = Instant::now() + timeout;
        let unanswered = |cause| HandshakeError::Unanswered { sent: "hub", awaited: "wait", cause };
        link.send([Message::new("hub")]).map_err(unanswered)?;
        let mut introduction = Introduction { rules, ..Introduction::default() };
        loop {
            let message = link.receive(deadline).map_err(unanswered)?;
            match message.command.as_str() {
                "wait" => return Ok(introduction),
                "id" => introduction.add_id(&message)?,
                "param" => introduction.add_parameter(&message)?,
                _ => {}
            }
        }
    }

    fn add_id(&mut self, message: &Message) -> Result<(), HandshakeError> {
        self.name = message.get("name").map(str::to_owned).or(self.name.take());
        self.token = message.get("token").map(str::to_owned).or(self.token.take());
        for name in ["frame", "numbering"] {
            if let Some(value) = message.get(name) {
                self.declared.set(name, value).map_err(HandshakeError::Setting)?;
            }
        }
        Ok(())
    }

    fn add_parameter(&mut self, message: &Message) -> Result<(), HandshakeError> {
        let [name, value, values] =
            ["name", "value", "values"].map(|key| message.get(key).unwrap_or_default());
        if name != "variant" {
            return self.declared.set(name, value).map(drop).map_err(HandshakeError::Setting);
        }
        if !values.split_whitespace().chain([value]).any(|variant| variant == self.rules.name()) {
            return Err(HandshakeError::Variant(self.rules, excerpt(values)));
        }
        self.has_variants = true;
        Ok(())
    }
}

/// A `go` that was given up on. Its `done` may yet come, and must not pass for a later one's.
struct AbandonedSearch {
    position: Position,
    /// When the engine first showed, after that, that it was listening.
    ponged: Option<Instant>,
}

pub(crate) struct HubEngine {
    pub(super) link: Link,
    pub(super) dialect: Dialect,
    /// The wait for an answer that has no time limit.
    timeout: Duration,
    abandoned: Option<AbandonedSearch>,
    gone: bool,
    limit: Limit,
    stop: Stop,
    /// What its `info` lines have said about the move that it was asked for last.
    last: Option<Finding>,
}

impl HubEngine {
    /// Finishes the handshake. `forced` overrides what the engine declared.
    pub fn start(
        mut link: Link,
        introduction: &Introduction,
        forced: Preferences,
        timeout: Duration,
    ) -> Result<HubEngine, HandshakeError> {
        let declared = introduction.declared;
        let dialect = forced.over(declared.over(Dialect { rules: introduction.rules, ..Dialect::default() }));
        let settings = [
            ("variant", introduction.has_variants.then(|| dialect.rules.to_string())),
            ("frame", declared.frame.and(forced.frame).map(|frame| frame.to_string())),
            ("numbering", declared.numbering.and(forced.numbering).map(|numbering| numbering.to_string())),
        ];
        let settings = settings.into_iter().filter_map(|(name, value)| {
            Some(Message::new("set-param").with("name", name).with("value", value?))
        });
        let deadline = Instant::now() + timeout;
        let unanswered = |cause| HandshakeError::Unanswered { sent: "init", awaited: "ready", cause };
        link.send(settings.chain([Message::new("init")])).map_err(unanswered)?;
        while link.receive(deadline).map_err(unanswered)?.command != "ready" {}
        Ok(HubEngine {
            link,
            dialect,
            timeout,
            abandoned: None,
            gone: false,
            limit: Limit::Open,
            stop: Stop::default(),
            last: None,
        })
    }

    pub fn new_game(&mut self) {
        self.stop = Stop::default();
        self.gone |= self.link.send([Message::new("new-game")]).is_err();
    }

    /// Whether it is there to be asked. This never waits.
    pub fn is_alive(&mut self) -> bool {
        self.catch_up().is_ok()
    }

    /// Whether it can start a game: it is alive and no overdue answer is still expected. This never waits.
    pub fn is_ready(&mut self) -> bool {
        self.is_alive()
            && self
                .abandoned
                .as_ref()
                .is_none_or(|abandoned| abandoned.ponged.is_some_and(|at| at.elapsed() > LATE_ANSWER_WAIT))
    }

    pub fn into_link(self) -> Link {
        self.link
    }

    /// The `done` that answers a search.
    pub(super) fn ask(&mut self, game: &Checkers, clock: Option<Clock>) -> Result<Message, LinkError> {
        self.catch_up()?;
        self.last = None;
        let messages = [self.dialect.write_game(game)].into_iter().chain(level_messages(self.limit, clock));
        let answer = self
            .link
            .send(messages.chain([Message::new("go").flag("think")]))
            .and_then(|()| self.await_done(game.position(), clock));
        if let Err(error) = &answer {
            // An engine that has timed out twice, and ignored the `ping` in between, is given up.
            let unresponsive = self.abandoned.as_ref().is_some_and(|abandoned| abandoned.ponged.is_none());
            self.abandoned = Some(AbandonedSearch { position: *game.position(), ponged: None });
            self.gone = unresponsive
                || matches!(error, LinkError::Gone(_))
                || self.link.send(["stop", "ping"].map(Message::new)).is_err();
            if unresponsive {
                self.link.cut();
            }
        }
        answer
    }

    fn await_done(&mut self, position: &Position, clock: Option<Clock>) -> Result<Message, LinkError> {
        let allowed = match (clock, self.limit.move_time()) {
            (Some(clock), _) => Some(clock.remaining),
            (None, Some(time)) => Some(2 * time + MOVE_TIME_MARGIN),
            (None, None) => (self.limit != Limit::Open).then_some(self.timeout),
        };
        let (mut deadline, mut stopped) = (allowed.map(|time| Instant::now() + time), false);
        loop {
            if self.stop.is_raised() && !std::mem::replace(&mut stopped, true) {
                self.link.send([Message::new("stop")])?;
                deadline.get_or_insert(Instant::now() + self.timeout);
            }
            let poll = Instant::now() + STOP_POLL;
            match self.link.receive(deadline.map_or(poll, |deadline| deadline.min(poll))) {
                Ok(message) if message.command == "done" && !self.is_overdue(&message, position) => {
                    return Ok(message);
                }
                Ok(message) if message.command == "pong" => self.note_pong(),
                Ok(message) if message.command == "info" => self.last = finding_in(&message).or(self.last),
                Ok(_) => {}
                Err(LinkError::Timeout) if deadline.is_none_or(|deadline| Instant::now() < deadline) => {}
                Err(error) => return Err(error),
            }
        }
    }

    /// Hub's answers carry no id, so one that comes long after its `stop` can be told only by its move.
    fn is_overdue(&mut self, done: &Message, asked: &Position) -> bool {
        let Some(abandoned) = &self.abandoned else { return false };
        let fits =
            |position| done.get("move").and_then(|text| self.dialect.read_move(position, text)).is_some();
        let (fits_old, fits_new) = (fits(&abandoned.position), fits(asked));
        self.note_pong();
        match &mut self.abandoned {
            // Whichever search it answers, one more `done` may come, and the move is legal now.
            Some(abandoned) if fits_old && fits_new => abandoned.position = *asked,
            abandoned if fits_old => *abandoned = None,
            _ => {}
        }
        fits_old && !fits_new
    }

    /// Takes in what was said while nothing was asked.
    fn catch_up(&mut self) -> Result<(), LinkError> {
        if self.gone {
            return Err(LinkError::Gone("is no longer there".to_owned()));
        }
        for message in self.link.drain().inspect_err(|_| self.gone = true)? {
            match message.command.as_str() {
                "done" => self.abandoned = None,
                "pong" => self.note_pong(),
                _ => {}
            }
        }
        Ok(())
    }

    fn note_pong(&mut self) {
        if let Some(abandoned) = &mut self.abandoned {
            abandoned.ponged.get_or_insert_with(Instant::now);
        }
    }
}

fn finding_in(info: &Message) -> Option<Finding> {
    let men = info.get("score")?.parse::<f64>().ok().filter(|men| men.is_finite())?;
    let depth = info.get("depth").and_then(|depth| depth.parse().ok()).unwrap_or(0);
    Some(Finding { score: Score::nearest(men), depth: Some(depth) })
}

impl Player<Checkers> for HubEngine {
    /// A legal move, or the reason why the game is lost.
    fn choose(&mut self, game: &Checkers, clock: Option<Clock>) -> Result<Move, Forfeit> {
        let answer = self.ask(game, clock).map_err(|error| match error {
            LinkError::Timeout if clock.is_some() => Forfeit::OutOfTime,
            error => Forfeit::Failed(error.to_string()),
        })?;
        let text =
            answer.get("move").ok_or_else(|| Forfeit::Failed("said `done` with no move".to_owned()))?;
        self.dialect.read_move(game.position(), text).ok_or_else(|| Forfeit::IllegalMove(excerpt(text)))
    }

    fn last_finding(&self) -> Option<Finding> {
        self.last
    }

    fn set_limit(&mut self, limit: Limit) {
        self.limit = limit;
    }

    fn set_stop(&mut self, stop: Stop) {
        self.stop = stop;
    }
}
