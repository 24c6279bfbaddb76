//! What a PLAYER names, with the database, book and trap memory that its options ask for.

mod error;
mod external;
mod memory;
mod named;
mod resources;
mod searching;
mod simple;

use std::sync::Arc;

pub(crate) use error::PlayerError;
pub(crate) use external::{HubProgram, HubSettings};
pub(crate) use named::{DEFAULT_PLAYER, NamedPlayer, hub_program};
pub(crate) use resources::{QUICK_PIECES, Resources, endgame_folder, open_book, trap_file};

use crate::checkers::{Position, Rules};
use crate::network::Network;
use crate::search::{Limit, Material};
use crate::support::text::excerpt;

#[derive(Clone)]
enum Kind {
    Network(Network),
    Material,
    Count,
    Greedy,
    Random,
    External(Arc<HubProgram>),
}

/// A PLAYER of one rule set, from which each game gets a fresh player.
#[derive(Clone)]
pub(crate) struct PlayerConfig {
    /// As it was typed, unless `name=` gives another.
    pub name: String,
    kind: Kind,
    /// Its own limit, which overrides the command's.
    pub limit: Option<Limit>,
    pub resources: Resources,
}

impl PlayerConfig {
    /// `resources` must be for the network's rules.
    pub fn of_network(name: &str, network: Network, resources: Resources) -> PlayerConfig {
        debug_assert_eq!(network.rules(), resources.rules);
        PlayerConfig { name: name.to_owned(), kind: Kind::Network(network), limit: None, resources }
    }

    pub fn rules(&self) -> Rules {
        self.resources.rules
    }

    pub fn network(&self) -> Result<&Network, PlayerError> {
        match &self.kind {
            Kind::Network(network) => Ok(network),
            _ => Err(PlayerError::NoNetwork(excerpt(&self.name))),
        }
    }

    /// Its static evaluation of a position.
    pub fn output(&self, position: &Position) -> Result<f32, PlayerError> {
        match self.kind {
            Kind::Material | Kind::Count => Ok(Material::balance(position).men()),
            _ => Ok(self.network()?.output(position)),
        }
    }

    /// Whether the same seed always gives the same games under `limit`.
    pub fn is_reproducible(&self, limit: Limit) -> bool {
        let untimed = matches!(self.limit.unwrap_or(limit), Limit::Depth(_) | Limit::Nodes(_));
        let deterministic =
            self.resources.options.threads.unwrap_or(1) == 1 && self.resources.writable_memory().is_none();
        untimed && deterministic && !matches!(self.kind, Kind::External(_))
    }

    /// Refuses a limit that it could not keep to.
    pub fn check_limit(&self, limit: Limit, has_clock: bool) -> Result<(), PlayerError> {
        let is_timed = has_clock || self.limit.unwrap_or(limit).move_time().is_some();
        match &self.kind {
            Kind::External(program) if program.needs_time && !is_timed => {
                Err(PlayerError::NeedsTime(excerpt(&self.name)))
            }
            _ => Ok(()),
        }
    }

    /// Ends its idle engine processes, if it has any.
    pub fn shut_down(&self) {
        if let Kind::External(program) = &self.kind {
            program.shut_down();
        }
    }
}
