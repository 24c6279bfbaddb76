//! `hub:COMMAND` and `checkerboard:FILE`: another program as a player.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::error::StartError;
use crate::checkers::{Checkers, Move, Rules};
use crate::game::{Clock, Finding, Forfeit, Limit, Player};
use crate::players::syntax::{EndgameOption, FileOption, PlayerOptions, SpecError};
use crate::protocol::hub::{HubEngine, Introduction, Link, Log, Preferences};
use crate::support::Stop;
use crate::support::text::excerpt;

/// The level of CheckerBoard's option `book` that plays only the best moves.
const BEST_BOOK_MOVES: u32 = 3;

/// What all the Hub engines of one command share.
#[derive(Clone, Debug)]
pub(crate) struct HubSettings {
    /// The wait for a handshake, or for a move that has no time limit.
    pub timeout: Duration,
    pub log: Log,
    /// The words that start this program again, to host a CheckerBoard engine.
    pub own_command: Vec<String>,
}

/// An engine's command, with a pool of its idle processes. Each game has a process to itself.
pub(crate) struct HubProgram {
    command: Vec<String>,
    rules: Rules,
    pub preferences: Preferences,
    /// Whether it takes only a time as its limit.
    pub(super) needs_time: bool,
    settings: HubSettings,
    idle: Mutex<Vec<HubEngine>>,
}

impl HubProgram {
    /// The command is split into words as a shell would, but no shell runs it.
    pub fn new(
        command: &str,
        rules: Rules,
        preferences: Preferences,
        settings: &HubSettings,
    ) -> Result<HubProgram, SpecError> {
        // On Windows a backslash separates folders, and escapes nothing.
        let escaped = if cfg!(windows) { command.replace('\\', r"\\") } else { command.to_owned() };
        let words = shlex::split(&escaped).filter(|words| !words.is_empty());
        let command = words.ok_or_else(|| SpecError::Command(excerpt(command)))?;
        Ok(HubProgram {
            command,
            rules,
            preferences,
            needs_time: false,
            settings: settings.clone(),
            idle: Mutex::default(),
        })
    }

    /// A CheckerBoard engine. It is loaded by a process of ours that speaks Hub for it, so its crash ends only that.
    pub(super) fn of_library(
        file: &str,
        rules: Rules,
        options: &PlayerOptions,
        settings: &HubSettings,
    ) -> HubProgram {
        let pieces = options.endgame.map(|option| match option {
            EndgameOption::Pieces(pieces) => pieces,
            EndgameOption::Off => 0,
        });
        let engines_options = [
            ("hashsize", options.hash),
            ("searchthreads", options.threads.map(|threads| threads as u32)),
            (
                "book",
                options.book.as_ref().map(|book| if *book == FileOption::Off { 0 } else { BEST_BOOK_MOVES }),
            ),
            ("enable_wld", pieces.map(|pieces| u32::from(pieces > 0))),
            ("max_dbpieces", pieces.filter(|&pieces| pieces > 0)),
        ];
        let mut command = settings.own_command.clone();
        command.push("checkerboard-host".to_owned());
        for (name, value) in engines_options {
            command.extend(
                value.iter().flat_map(|value| ["--set".to_owned(), name.to_owned(), value.to_string()]),
            );
        }
        command.extend(["--".to_owned(), file.to_owned()]);
        let (preferences, idle) = Default::default();
        HubProgram { command, rules, preferences, needs_time: true, settings: settings.clone(), idle }
    }

    pub fn spawn(&self) -> Result<Link, StartError> {
        Link::spawn(&self.command, &self.settings.log)
            .map_err(|cause| StartError::Spawn { program: self.command[0].clone(), cause })
    }

    /// Starts a first process, so that an engine that cannot start is one error and not many forfeits.
    pub(super) fn warm_up(&self) -> Result<(), StartError> {
        self.start().map(|engine| self.idle.lock().push(engine))
    }

    /// Ends the idle processes.
    pub(super) fn shut_down(&self) {
        self.idle.lock().clear();
    }

    fn start(&self) -> Result<HubEngine, StartError> {
        let mut link = self.spawn()?;
        let timeout = self.settings.timeout;
        let introduction = Introduction::receive(&mut link, self.rules, timeout)?;
        Ok(HubEngine::start(link, &introduction, self.preferences, timeout)?)
    }

    /// Takes a process from the pool, or starts one.
    pub(super) fn lease(self: &Arc<HubProgram>, limit: Limit) -> Lease {
        let idle = std::iter::from_fn(|| self.idle.lock().pop())
            .find_map(|mut engine| engine.is_alive().then_some(engine));
        let mut engine = idle.map_or_else(|| self.start(), Ok);
        if let Ok(engine) = &mut engine {
            engine.new_game();
            engine.set_limit(limit);
        }
        Lease {
            program: Arc::clone(self),
            engine: engine.map_err(|cause| Forfeit::Failed(format!("could not be restarted: {cause}"))),
        }
    }
}

/// One process, for one game. It goes back to the pool when dropped.
pub(super) struct Lease {
    program: Arc<HubProgram>,
    engine: Result<HubEngine, Forfeit>,
}

impl Player<Checkers> for Lease {
    fn choose(&mut self, game: &Checkers, clock: Option<Clock>) -> Result<Move, Forfeit> {
        let engine = self.engine.as_mut().map_err(|forfeit| forfeit.clone())?;
        let chosen = engine.choose(game, clock);
        // A process that has failed is ended, so nothing that it says later can reach another game.
        if let Err(forfeit) = &chosen {
            self.engine = Err(forfeit.clone());
        }
        chosen
    }

    fn last_finding(&self) -> Option<Finding> {
        self.engine.as_ref().ok()?.last_finding()
    }

    fn set_limit(&mut self, limit: Limit) {
        self.engine.iter_mut().for_each(|engine| engine.set_limit(limit));
    }

    fn set_stop(&mut self, stop: Stop) {
        self.engine.iter_mut().for_each(|engine| engine.set_stop(stop.clone()));
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.program.idle.lock().extend(std::mem::replace(&mut self.engine, Err(Forfeit::Resigned)));
    }
}
