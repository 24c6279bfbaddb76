//! A remote engine's place in a tournament, which outlasts any one connection.

use std::sync::{Arc, Mutex};

use super::{Entrant, Presence};
use crate::checkers::{Checkers, Move};
use crate::game::{Forfeit, Player};
use crate::protocol::hub::HubEngine;
use crate::search::{Analysis, Engine, Limit, Limited, SearchRequest};
use crate::seed::Seed;
use crate::sync::locked;

pub(crate) struct Seat {
    pub name: String,
    occupant: Mutex<Option<Occupant>>,
}

#[derive(Clone)]
struct Occupant {
    /// Locked for as long as it is thinking.
    engine: Arc<Mutex<HubEngine>>,
    same_machine: bool,
}

impl Seat {
    pub(super) fn new(name: String) -> Seat {
        Seat { name, occupant: Mutex::new(None) }
    }

    /// A game under way stays with the old connection.
    pub(super) fn take(&self, engine: HubEngine, same_machine: bool) {
        *locked(&self.occupant) = Some(Occupant { engine: Arc::new(Mutex::new(engine)), same_machine });
    }

    pub(super) fn dismiss(&self) {
        locked(&self.occupant).take();
    }

    pub(super) fn is_vacant(&self) -> bool {
        !self.passes(HubEngine::is_alive)
    }

    pub(super) fn is_stalled(&self) -> bool {
        !self.passes(HubEngine::is_settled)
    }

    /// An engine that is thinking passes.
    fn passes(&self, test: fn(&mut HubEngine) -> bool) -> bool {
        let occupant = locked(&self.occupant);
        occupant
            .as_ref()
            .is_some_and(|occupant| occupant.engine.try_lock().map_or(true, |mut engine| test(&mut engine)))
    }
}

/// A seat, and the limit that it is asked to keep to.
pub(crate) struct Remote(pub Arc<Seat>, pub Limit);

impl Entrant for Remote {
    fn name(&self) -> &str {
        &self.0.name
    }

    fn player(&self, _: Seed) -> Box<dyn Player<Checkers>> {
        let engine = locked(&self.0.occupant).clone().map(|occupant| occupant.engine);
        engine.iter().for_each(|engine| locked(engine).new_game());
        Box::new(Limited(Box::new(Sitting(engine)), self.1))
    }

    fn presence(&self) -> Presence {
        let same_machine = locked(&self.0.occupant).as_ref().is_some_and(|occupant| occupant.same_machine);
        if self.0.is_stalled() { Presence::Away } else { Presence::Connected { same_machine } }
    }
}

/// One game on one connection.
struct Sitting(Option<Arc<Mutex<HubEngine>>>);

impl Engine for Sitting {
    fn think(
        &mut self,
        game: &Checkers,
        request: &SearchRequest,
    ) -> Result<(Move, Option<Analysis>), Forfeit> {
        let engine = self.0.as_ref().ok_or_else(|| Forfeit::Failed("is not connected".to_owned()))?;
        Ok((locked(engine).think(game, request)?, None))
    }
}
