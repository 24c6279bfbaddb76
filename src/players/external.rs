//! `hub:COMMAND`: another program as a player.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::checkers::{Checkers, Move};
use crate::game::Forfeit;
use crate::protocol::hub::{HubEngine, Introduction, Link, Log, Preferences};
use crate::search::{Analysis, Engine, SearchRequest};
use crate::sync::locked;
use crate::text::excerpt;

/// How engines are dealt with.
#[derive(Clone, Debug)]
pub(crate) struct Hosting {
    /// The wait for a handshake, or for a move that has no time limit.
    pub patience: Duration,
    pub log: Log,
}

/// A command, and the running copies of it that no game is using. Each game has a copy to itself.
pub(crate) struct Program {
    command: Vec<String>,
    pub preferences: Preferences,
    hosting: Hosting,
    idle: Mutex<Vec<HubEngine>>,
}

impl Program {
    /// The command is split into words as a shell would, but no shell runs it.
    pub fn new(command: &str, preferences: Preferences, hosting: &Hosting) -> Result<Program, String> {
        // There a backslash separates folders.
        let escaped = if cfg!(windows) { command.replace('\\', r"\\") } else { command.to_owned() };
        let words = shlex::split(&escaped).filter(|words| !words.is_empty());
        let command = words.ok_or_else(|| {
            format!("'{}' is not a command: it is empty or has an open quote", excerpt(command))
        })?;
        Ok(Program { command, preferences, hosting: hosting.clone(), idle: Mutex::default() })
    }

    pub fn spawn(&self) -> Result<Link, String> {
        Link::spawn(&self.command, &self.hosting.log)
            .map_err(|error| format!("cannot run {}: {error}", self.command[0]))
    }

    /// Starts a first copy, so that an engine that cannot start is an error and not a run of forfeits.
    pub(super) fn warm_up(&self) -> Result<(), String> {
        self.start().map(|engine| locked(&self.idle).push(engine))
    }

    /// Ends the idle copies.
    pub(super) fn shut_down(&self) {
        locked(&self.idle).clear();
    }

    fn start(&self) -> Result<HubEngine, String> {
        let (mut link, patience) = (self.spawn()?, self.hosting.patience);
        let engine = Introduction::hear(&mut link, patience)
            .and_then(|introduction| HubEngine::start(link, &introduction, self.preferences, patience));
        engine.map_err(|reason| format!("it {reason}"))
    }

    pub(super) fn lease(self: &Arc<Program>) -> Lease {
        let idle = std::iter::from_fn(|| locked(&self.idle).pop())
            .find_map(|mut engine| engine.is_alive().then_some(engine));
        let mut engine = idle.map_or_else(|| self.start(), Ok);
        engine.iter_mut().for_each(HubEngine::new_game);
        Lease {
            program: Arc::clone(self),
            engine: engine.map_err(|reason| format!("could not be restarted: {reason}")),
        }
    }
}

/// One copy, for one game.
pub(super) struct Lease {
    program: Arc<Program>,
    engine: Result<HubEngine, String>,
}

impl Engine for Lease {
    fn think(
        &mut self,
        game: &Checkers,
        request: &SearchRequest,
    ) -> Result<(Move, Option<Analysis>), Forfeit> {
        let engine = self.engine.as_mut().map_err(|reason| Forfeit::Failed(reason.clone()))?;
        let chosen = engine.think(game, request);
        // A copy that has failed is ended, so nothing that it says later can reach another game.
        if let Err(forfeit) = &chosen {
            self.engine = Err(forfeit.to_string());
        }
        Ok((chosen?, None))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        locked(&self.program.idle).extend(std::mem::replace(&mut self.engine, Err(String::new())));
    }
}
