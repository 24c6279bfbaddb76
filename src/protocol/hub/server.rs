//! Being an engine: serves a [`Engine`] over any reader and writer.
//!
//! One thread reads, so that `stop` and `ping` get through while the other searches.

use std::io::{self, Read, Write};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::level::Level;
use super::log::Tap;
use super::message::lines;
use super::{Dialect, Log, Message, Preferences};
use crate::checkers::Checkers;
use crate::game::Game;
use crate::search::{Analysis, Engine, Limit, SearchRequest, Stop};

const QUEUED_COMMANDS: usize = 1024;

/// Searches end this long after `quit` or the end of input. A piped script thus gets its answers.
const LAST_CHANCE: Duration = Duration::from_secs(1);

pub(crate) struct Server<'a> {
    pub name: &'a str,
    pub token: Option<&'a str>,
    pub dialect: Dialect,
    /// Outranks any limit that is sent.
    pub own_limit: Option<Limit>,
    /// Serves until a `level` is sent.
    pub default_limit: Limit,
    /// Called for each new game.
    pub engine: &'a dyn Fn() -> Box<dyn Engine>,
    /// Called after each search's answer is sent.
    pub after_search: &'a dyn Fn(),
    pub log: &'a Log,
}

/// How a conversation ended.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Parting {
    Quit,
    /// The other end said `error`, and then hung up.
    Refused(String),
    Dropped,
    /// It hung up before it said anything.
    Unanswered,
}

#[derive(Clone)]
struct Voice(Arc<Mutex<dyn Write + Send>>, Tap);

impl Voice {
    fn say(&self, message: &Message) -> io::Result<()> {
        let line = message.to_string();
        self.1.record('>', &line);
        let mut writer = self.0.lock().map_err(|_| io::Error::other("a thread has panicked"))?;
        writer.write_all((line + "\n").as_bytes()).and_then(|()| writer.flush())
    }
}

struct Conversation<'a> {
    server: &'a Server<'a>,
    voice: Voice,
    dialect: Dialect,
    engine: Option<Box<dyn Engine>>,
    game: Result<Checkers, String>,
    level: Level,
    /// Whether the next `level` starts afresh.
    searched: bool,
    /// Whether a `go ponder` waits for `ponder-hit` or `stop`.
    pondering: bool,
}

impl Server<'_> {
    pub fn serve(&self, reader: impl Read + Send + 'static, writer: impl Write + Send + 'static) -> Parting {
        let voice = Voice(Arc::new(Mutex::new(writer)), self.log.tap("serving"));
        let (sender, commands) = mpsc::sync_channel(QUEUED_COMMANDS);
        let listener = voice.clone();
        thread::spawn(move || listen(reader, &sender, &listener));
        let conversation = Conversation {
            server: self,
            voice,
            dialect: self.dialect,
            engine: None,
            game: Ok(Checkers::default()),
            level: Level::default(),
            searched: false,
            pondering: false,
        };
        conversation.hold(&commands).unwrap_or(Parting::Dropped)
    }
}

/// Queues each command with the flag that stops its search. The flag is also raised when the search ends.
fn listen(reader: impl Read, commands: &SyncSender<(Message, Stop)>, voice: &Voice) {
    let mut searches: Vec<Stop> = Vec::new();
    for line in lines(reader) {
        voice.1.record('<', line.as_deref().unwrap_or("(an overlong line)"));
        let message = line.map_or_else(|_| Message::new("overlong"), |line| Message::parse(&line));
        searches.retain(|search| !search.is_raised());
        let (stop, quits) = (Stop::default(), message.command == "quit");
        match message.command.as_str() {
            "ping" if !searches.is_empty() => {
                let _ = voice.say(&Message::new("pong"));
                continue;
            }
            "stop" => searches.iter().for_each(Stop::raise),
            "go" | "ponder-hit" => searches.push(stop.clone()),
            _ => {}
        }
        if commands.send((message, stop)).is_err() || quits {
            break;
        }
    }
    thread::spawn(move || {
        thread::sleep(LAST_CHANCE);
        searches.iter().for_each(Stop::raise);
    });
}

impl Conversation<'_> {
    fn hold(mut self, commands: &Receiver<(Message, Stop)>) -> io::Result<Parting> {
        let mut parting = Parting::Unanswered;
        for (message, stop) in commands {
            parting = match message.command.as_str() {
                "quit" => return Ok(Parting::Quit),
                "error" => Parting::Refused(message.get("message").unwrap_or_default().to_owned()),
                _ => Parting::Dropped,
            };
            let replies = self.obey(&message, &stop).unwrap_or_else(|reason| vec![Message::error(reason)]);
            stop.raise();
            replies.iter().try_for_each(|reply| self.voice.say(reply))?;
            if replies.last().is_some_and(|reply| reply.command == "done") {
                (self.server.after_search)();
            }
        }
        Ok(parting)
    }

    fn obey(&mut self, message: &Message, stop: &Stop) -> Result<Vec<Message>, String> {
        match message.command.as_str() {
            "hub" => return Ok(self.introduction()),
            "init" => return Ok(vec![Message::new("ready")]),
            "ping" => return Ok(vec![Message::new("pong")]),
            "overlong" => {
                self.game = Err(format!("there was {}", super::message::Overlong));
                self.game.as_ref()?;
            }
            "new-game" => self.engine = None,
            "set-param" => {
                self.set(message.get("name").unwrap_or_default(), message.get("value").unwrap_or_default())?
            }
            "pos" => {
                self.game = self.dialect.read_game(message);
                self.game.as_ref()?;
            }
            "level" => {
                if std::mem::take(&mut self.searched) {
                    self.level = Level::default();
                }
                self.level.update(message)?;
            }
            // The opponent's time is left unused, which keeps games on a shared machine fair.
            "go" if message.get("ponder").is_some() => self.pondering = true,
            "go" => return Ok(self.search(stop)),
            "ponder-hit" if self.pondering => return Ok(self.search(stop)),
            "stop" if self.pondering => {
                stop.raise();
                return Ok(self.search(stop));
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
        vec![
            self.server.token.into_iter().fold(id, |id, token| id.with("token", token)),
            choice("variant", "english".to_owned(), "english"),
            choice("frame", self.dialect.frame.to_string(), "pydraughts plain"),
            choice("numbering", self.dialect.numbering.to_string(), "standard reversed classroom"),
            Message::new("wait"),
        ]
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        if name == "variant" && !value.eq_ignore_ascii_case("english") {
            return Err("the only variant is english".to_owned());
        }
        let mut preferences = Preferences::default();
        preferences.set(name, value)?;
        self.dialect = preferences.over(self.dialect);
        Ok(())
    }

    /// Always ends in `done`, since the other end may wait for it without a timeout.
    fn search(&mut self, stop: &Stop) -> Vec<Message> {
        (self.searched, self.pondering) = (true, false);
        let Level { limit, clock } = self.level;
        let limit = self.server.own_limit.or(limit).or(clock.map(|_| Limit::Open));
        let request =
            SearchRequest { limit: limit.unwrap_or(self.server.default_limit), clock, stop: stop.clone() };
        let started = Instant::now();
        let thought = match &self.game {
            Err(reason) => Err(reason.clone()),
            Ok(game) if game.legal_moves().is_empty() => Err("the side to move has no move".to_owned()),
            Ok(game) => {
                let engine = self.engine.get_or_insert_with(self.server.engine);
                engine.think(game, &request).map_err(|forfeit| format!("the player {forfeit}"))
            }
        };
        match thought {
            Ok((chosen, analysis)) => {
                let chosen = self.dialect.write_move(chosen);
                let info = analysis.map(|analysis| info(&analysis, started.elapsed()).with("pv", &chosen));
                info.into_iter().chain([Message::new("done").with("move", chosen)]).collect()
            }
            Err(reason) => vec![Message::error(reason), Message::new("done")],
        }
    }
}

fn info(analysis: &Analysis, spent: Duration) -> Message {
    Message::new("info")
        .with("depth", analysis.depth)
        .with("score", format_args!("{:.2}", analysis.score.bounded_men()))
        .with("nodes", analysis.nodes)
        .with("time", format_args!("{:.3}", spent.as_secs_f64()))
}
