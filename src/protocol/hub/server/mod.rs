//! The engine's end of Hub: serves a player over any reader and writer.
//!
//! One thread reads, so that `stop` and `ping` get through while the other searches.

mod info;
mod options;
mod output;
mod session;

use std::io::{Read, Write};
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::Duration;

pub(crate) use options::EngineOptions;
use output::Output;
pub(crate) use session::Server;
use session::Session;

use super::wire::{Message, Overlong, lines};
use crate::support::Stop;

const QUEUED_COMMANDS: usize = 1024;

/// Searches end this long after `quit` or the end of input. A piped script thus gets its answers.
const QUIT_GRACE: Duration = Duration::from_secs(1);

/// How a session ended.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Disconnect {
    Quit,
    /// The other end said `error`, and then hung up.
    Refused(String),
    Dropped,
    /// It hung up before it said anything.
    Unanswered,
}

/// A line, with the flag that stops its search. The flag is also raised once the line has been dealt with.
type Command = (Result<Message, Overlong>, Stop);

impl Server<'_> {
    pub fn serve(
        &self,
        reader: impl Read + Send + 'static,
        writer: impl Write + Send + 'static,
    ) -> Disconnect {
        let output = Output::new(writer, self.log.connection("serving"));
        let (sender, commands) = mpsc::sync_channel(QUEUED_COMMANDS);
        let readers_output = output.clone();
        thread::spawn(move || read_commands(reader, &sender, &readers_output));

        let mut session = Session::new(self, &output);
        let mut disconnect = Disconnect::Unanswered;
        for (line, stop) in commands {
            disconnect = match &line {
                Ok(message) if message.command == "quit" => return Disconnect::Quit,
                Ok(message) if message.command == "error" => {
                    Disconnect::Refused(message.get("message").unwrap_or_default().to_owned())
                }
                _ => Disconnect::Dropped,
            };
            let replies = session.handle(line, &stop).unwrap_or_else(|error| vec![Message::error(error)]);
            stop.raise();
            if replies.iter().try_for_each(|reply| output.send(reply)).is_err() {
                return Disconnect::Dropped;
            }
            if replies.last().is_some_and(|reply| reply.command == "done") {
                (self.after_search)();
            }
        }
        disconnect
    }
}

fn is_ponder(message: &Message) -> bool {
    message.command == "go" && message.get("ponder").is_some()
}

/// Queues each command, and acts at once on those that must not wait for a search.
fn read_commands(reader: impl Read, commands: &SyncSender<Command>, output: &Output) {
    let mut searches: Vec<Stop> = Vec::new();
    let mut pondering: Option<Stop> = None;
    for line in lines(reader) {
        output.log.record('<', line.as_deref().unwrap_or("(an overlong line)"));
        let (line, stop) = (line.map(|line| Message::parse(&line)), Stop::default());
        searches.retain(|search| !search.is_raised());
        let command = line.as_ref().map_or("", |message| &message.command);
        // Whatever comes next, the opponent's time is over.
        pondering.take_if(|_| !matches!(command, "ping" | "")).inspect(Stop::raise);
        if line.as_ref().is_ok_and(is_ponder) {
            pondering = Some(stop.clone());
        }
        let quits = command == "quit";
        match command {
            "ping" if !searches.is_empty() => {
                let _ = output.send(&Message::new("pong"));
                continue;
            }
            "stop" => searches.iter().for_each(Stop::raise),
            "go" | "ponder-hit" => searches.push(stop.clone()),
            _ => {}
        }
        if commands.send((line, stop)).is_err() || quits {
            break;
        }
    }
    thread::spawn(move || {
        thread::sleep(QUIT_GRACE);
        searches.iter().for_each(Stop::raise);
    });
}
