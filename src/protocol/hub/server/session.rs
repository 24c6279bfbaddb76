//! What each of Hub's commands does to our engine.

use super::info::InfoWriter;
use super::output::Output;
use super::{EngineOptions, is_ponder};
use crate::checkers::{Checkers, Rules};
use crate::game::{Game, Player};
use crate::protocol::hub::wire::{
    Dialect, Log, Message, MessageError, Overlong, Preferences, SearchSettings,
};
use crate::search::Limit;
use crate::support::Stop;
use crate::support::text::excerpt;

type Engine = Box<dyn Player<Checkers>>;

/// What our engine is and offers, on every connection.
pub(crate) struct Server<'a> {
    pub name: &'a str,
    pub token: Option<&'a str>,
    pub dialect: Dialect,
    /// The rules that `set-param` may choose.
    pub variants: &'a [Rules],
    /// How each connection starts. `None` for a player that has no such options.
    pub options: Option<EngineOptions>,
    /// Replaces any limit that is sent. A clock still applies.
    pub own_limit: Option<Limit>,
    /// Applies until a `level` is sent.
    pub default_limit: Limit,
    /// Called for each new game. It may give the reason why it cannot play by those rules and options.
    pub engine: &'a dyn Fn(Rules, Option<EngineOptions>) -> Result<Engine, String>,
    /// Called after each search's answer is sent.
    pub after_search: &'a dyn Fn(),
    pub log: &'a Log,
}

/// The state of one connection.
pub(super) struct Session<'a> {
    server: &'a Server<'a>,
    output: &'a Output,
    dialect: Dialect,
    options: Option<EngineOptions>,
    engine: Option<Engine>,
    /// A bad `pos` is kept as an error, so that no search answers for the position before it.
    game: Result<Checkers, MessageError>,
    settings: SearchSettings,
    /// Whether the next `level` starts afresh. Until one comes, searches keep the last one's settings.
    searched: bool,
    /// Whether a `go ponder` waits for `ponder-hit` or `stop`.
    pondering: bool,
}

impl<'a> Session<'a> {
    pub fn new(server: &'a Server<'a>, output: &'a Output) -> Session<'a> {
        Session {
            server,
            output,
            dialect: server.dialect,
            options: server.options,
            engine: None,
            game: Ok(Checkers::new(server.dialect.rules.start())),
            settings: SearchSettings::default(),
            searched: false,
            pondering: false,
        }
    }

    /// The replies to one line. A search sends its `info` lines itself.
    pub fn handle(
        &mut self,
        line: Result<Message, Overlong>,
        stop: &Stop,
    ) -> Result<Vec<Message>, MessageError> {
        // Only a `pos` could be so long.
        let Ok(message) = line else { return self.set_game(Err(MessageError::Overlong)) };
        let get = |name| message.get(name).unwrap_or_default();
        match message.command.as_str() {
            "hub" => return Ok(self.introduction()),
            "init" => return Ok(vec![Message::new("ready")]),
            "ping" => return Ok(vec![Message::new("pong")]),
            "new-game" => self.engine = None,
            "set-param" => self.set_parameter(get("name"), get("value"))?,
            "pos" => return self.set_game(self.dialect.read_game(&message)),
            "level" => {
                if std::mem::take(&mut self.searched) {
                    self.settings = SearchSettings::default();
                }
                self.settings.update(&message)?;
            }
            "go" if is_ponder(&message) => self.ponder(stop),
            "go" => return Ok(self.search(stop, message.get("analyze").is_some())),
            "ponder-hit" if self.pondering => return Ok(self.search(stop, false)),
            "stop" if self.pondering => {
                stop.raise();
                return Ok(self.search(stop, false));
            }
            _ => {}
        }
        Ok(Vec::new())
    }

    fn introduction(&self) -> Vec<Message> {
        let id = Message::new("id").with("name", self.server.name).with("version", env!("CARGO_PKG_VERSION"));
        let choice = |name: &str, value: String, values: &str| {
            Message::new("param")
                .with("name", name)
                .with("value", value)
                .with("type", "enum")
                .with("values", values)
        };
        let mut messages = vec![
            self.server.token.into_iter().fold(id, |id, token| id.with("token", token)),
            choice("variant", self.dialect.rules.to_string(), &self.variants()),
            choice("frame", self.dialect.frame.to_string(), "pydraughts plain"),
            choice("numbering", self.dialect.numbering.to_string(), "standard reversed classroom"),
        ];
        messages.extend(self.options.into_iter().flat_map(EngineOptions::declarations));
        messages.push(Message::new("wait"));
        messages
    }

    fn variants(&self) -> String {
        self.server.variants.iter().map(|rules| rules.name()).collect::<Vec<_>>().join(" ")
    }

    fn set_variant(&mut self, name: &str) -> Result<(), MessageError> {
        let refusal = |reason| MessageError::Variant(excerpt(name), reason);
        let rules = name.parse::<Rules>().ok().filter(|rules| self.server.variants.contains(rules));
        let rules = rules.ok_or_else(|| refusal(format!("this player knows only {}", self.variants())))?;
        if rules != self.dialect.rules {
            self.engine = Some((self.server.engine)(rules, self.options).map_err(refusal)?);
            (self.dialect.rules, self.game) = (rules, Ok(Checkers::new(rules.start())));
        }
        Ok(())
    }

    fn set_parameter(&mut self, name: &str, value: &str) -> Result<(), MessageError> {
        let name = &name.trim().to_ascii_lowercase();
        if name == "variant" {
            return self.set_variant(value);
        }
        if let Some(options) = self.options.map(|options| options.with(name, value)).transpose()?.flatten() {
            let engine = (self.server.engine)(self.dialect.rules, Some(options));
            self.engine = Some(engine.map_err(|reason| MessageError::Unsettable(excerpt(name), reason))?);
            self.options = Some(options);
            return Ok(());
        }
        let mut preferences = Preferences::default();
        if !preferences.set(name, value)? {
            return Err(MessageError::UnknownParameter(excerpt(name)));
        }
        self.dialect = preferences.over(self.dialect);
        Ok(())
    }

    fn set_game(&mut self, game: Result<Checkers, MessageError>) -> Result<Vec<Message>, MessageError> {
        self.game = game;
        self.game.as_ref().map(|_| Vec::new()).map_err(Clone::clone)
    }

    fn limit(&self) -> Limit {
        match self.server.own_limit {
            Some(limit) => limit,
            None if self.settings == SearchSettings::default() => self.server.default_limit,
            None => self.settings.limit,
        }
    }

    /// The engine of this game, which is made when it is first needed.
    fn take_engine(&mut self) -> Result<Engine, String> {
        self.engine.take().map_or_else(|| (self.server.engine)(self.dialect.rules, self.options), Ok)
    }

    /// Searches until `stop`, which fills the table for the search that follows a `ponder-hit`.
    ///
    /// A limit of depth or nodes promises the same move every time, so it leaves the opponent's time unused.
    fn ponder(&mut self, stop: &Stop) {
        self.pondering = true;
        let limit = self.limit();
        let is_timed = limit.depth().is_none() && limit.nodes().is_none() && self.server.options.is_some();
        let Some(game) = self.game.clone().ok().filter(|_| is_timed) else { return };
        let Ok(mut engine) = self.take_engine() else { return };
        let info = InfoWriter::new(self.output, self.dialect, false);
        engine.set_limit(Limit::Open);
        engine.set_stop(stop.clone());
        // The answer is given only once it is asked for.
        let _ = engine.choose_reporting(&game, None, &|analysis| info.iteration(analysis));
        self.engine = Some(engine);
    }

    /// Always ends in `done`, since the other end may wait for it without a timeout.
    fn search(&mut self, stop: &Stop, analyzing: bool) -> Vec<Message> {
        (self.searched, self.pondering) = (true, false);
        let failure = |error: Message| vec![error, Message::new("done")];
        let game = match &self.game {
            Err(error) => return failure(Message::error(error)),
            Ok(game) if game.legal_moves().is_empty() => {
                return failure(Message::error("the side to move has no move"));
            }
            Ok(game) => game.clone(),
        };
        let limit = self.limit();
        let info = InfoWriter::new(self.output, self.dialect, analyzing);
        let engine = match self.take_engine() {
            Ok(engine) => self.engine.insert(engine),
            Err(reason) => return failure(Message::error(reason)),
        };
        engine.set_limit(limit);
        engine.set_stop(stop.clone());
        match engine.choose_reporting(&game, self.settings.clock, &|analysis| info.iteration(analysis)) {
            Ok(chosen) => {
                info.flush();
                let done = Message::new("done").with("move", self.dialect.write_move(chosen));
                let reply = info.expected_reply().map(|reply| self.dialect.write_move(reply));
                vec![reply.into_iter().fold(done, |done, reply| done.with("ponder", reply))]
            }
            Err(forfeit) => failure(Message::error(format_args!("the player {forfeit}"))),
        }
    }
}
