//! Remote engines as entrants.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::arena::Contestant;
use crate::checkers::{Checkers, Move};
use crate::game::{Clock, Finding, Forfeit, Limit, Player};
use crate::protocol::hub::HubEngine;
use crate::tournament::entrant::{Entrant, Presence};

/// A remote engine's place in a tournament, which outlasts any one connection.
pub(super) struct Seat {
    pub name: String,
    connection: Mutex<Option<Connection>>,
}

#[derive(Clone)]
struct Connection {
    /// Locked for as long as it is thinking.
    engine: Arc<Mutex<HubEngine>>,
    same_machine: bool,
}

impl Seat {
    pub fn new(name: String) -> Seat {
        Seat { name, connection: Mutex::new(None) }
    }

    /// Gives the seat to a new connection. A game under way stays with the old one.
    pub fn take(&self, engine: HubEngine, same_machine: bool) {
        *self.connection.lock() = Some(Connection { engine: Arc::new(Mutex::new(engine)), same_machine });
    }

    pub fn dismiss(&self) {
        self.connection.lock().take();
    }

    pub fn is_vacant(&self) -> bool {
        !self.engine_is(HubEngine::is_alive)
    }

    pub fn is_unresponsive(&self) -> bool {
        !self.engine_is(HubEngine::is_ready)
    }

    /// Whether there is an engine and it passes `test`. One that is thinking passes untested.
    fn engine_is(&self, test: fn(&mut HubEngine) -> bool) -> bool {
        let connection = self.connection.lock();
        connection
            .as_ref()
            .is_some_and(|connection| connection.engine.try_lock().is_none_or(|mut engine| test(&mut engine)))
    }
}

impl Contestant for Seat {
    fn player(&self, limit: Limit, _: u64) -> Box<dyn Player<Checkers> + '_> {
        let engine = self.connection.lock().clone().map(|connection| connection.engine);
        if let Some(mut engine) = engine.as_deref().map(Mutex::lock) {
            engine.new_game();
            engine.set_limit(limit);
        }
        Box::new(RemoteGame(engine))
    }
}

impl Entrant for Seat {
    fn name(&self) -> &str {
        &self.name
    }

    fn presence(&self) -> Presence {
        let same_machine = self.connection.lock().as_ref().is_some_and(|connection| connection.same_machine);
        if self.is_unresponsive() { Presence::Away } else { Presence::Connected { same_machine } }
    }
}

/// One game on one connection.
struct RemoteGame(Option<Arc<Mutex<HubEngine>>>);

impl Player<Checkers> for RemoteGame {
    fn choose(&mut self, game: &Checkers, clock: Option<Clock>) -> Result<Move, Forfeit> {
        let engine = self.0.as_ref().ok_or_else(|| Forfeit::Failed("is not connected".to_owned()))?;
        engine.lock().choose(game, clock)
    }

    fn last_finding(&self) -> Option<Finding> {
        self.0.as_ref()?.lock().last_finding()
    }
}
