//! Turning a PLAYER, as people type it, into something that plays.

mod limits;
mod shipped;
mod simple;

use std::path::{Path, PathBuf};

pub(crate) use limits::{parse_clock, parse_duration};
pub use shipped::shipped;

use crate::checkers::{Checkers, Position};
use crate::game::Player;
use crate::network::Network;
use crate::run::{Address, RunError, Warn};
use crate::search::{Evaluator, Limit, Material, NetworkEvaluator, Searcher};
use crate::seed::{Purpose, Seed};
use crate::storage::FileError;
use crate::text::{excerpt, nearest};

pub(crate) const DEFAULT_PLAYER: &str = "champion";

const BUILT_IN: [(&str, Brain); 3] =
    [("material", Brain::Material), ("greedy", Brain::Greedy), ("random", Brain::Random)];

#[derive(Debug, thiserror::Error)]
pub(crate) enum PlayerError {
    #[error(
        "'{name}' is not a player, a file or a run. Did you mean `{guess}`? The built-in players are {known}"
    )]
    Unknown { name: String, guess: String, known: String },
    #[error("{0}")]
    Limit(String),
    #[error("{0} has no network; name a shipped network, a .crown file or a run")]
    NoNetwork(String),
    #[error("cannot read {}: {cause}", path.display())]
    File { path: PathBuf, cause: FileError },
    #[error(transparent)]
    Run(#[from] RunError),
}

#[derive(Clone, Debug)]
enum Brain {
    Network(Network),
    Material,
    Greedy,
    Random,
}

/// A player's recipe, from which each game gets a fresh one.
#[derive(Clone, Debug)]
pub(crate) struct Contender {
    /// As it was typed.
    pub name: String,
    brain: Brain,
    /// Its own limit, which outranks the command's.
    pub limit: Option<Limit>,
}

impl Contender {
    /// Reads `NAME[,LIMIT]`. A built-in name wins over a file of that name, which `./NAME` reaches.
    pub fn new(spec: &str, warn: Warn) -> Result<Contender, PlayerError> {
        let (name, limit) = limits::split(spec).map_err(PlayerError::Limit)?;
        let built_in = BUILT_IN.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        let brain = match (built_in, shipped(name)) {
            (Some((_, brain)), _) => brain,
            (_, Some(network)) => Brain::Network(network),
            _ => Brain::Network(saved_network(Path::new(name), warn)?),
        };
        Ok(Contender { name: spec.to_owned(), brain, limit })
    }

    pub fn network(&self) -> Result<&Network, PlayerError> {
        match &self.brain {
            Brain::Network(network) => Ok(network),
            _ => Err(PlayerError::NoNetwork(excerpt(&self.name))),
        }
    }

    /// Its bare score for a position, with no search.
    pub fn output(&self, position: &Position) -> Result<f32, PlayerError> {
        match self.brain {
            Brain::Material => Ok(Material::balance(position).men()),
            _ => Ok(self.network()?.output(position)),
        }
    }

    /// What it scores leaves with, unless it does not search.
    pub fn evaluator(&self) -> Option<Box<dyn Evaluator + Send>> {
        match &self.brain {
            Brain::Network(network) => Some(Box::new(NetworkEvaluator::new(network))),
            Brain::Material => Some(Box::new(Material)),
            Brain::Greedy | Brain::Random => None,
        }
    }

    /// A player for one game. `limit` serves unless it has its own.
    pub fn player(&self, limit: Limit, seed: Seed) -> Box<dyn Player<Checkers> + Send> {
        let limit = self.limit.unwrap_or(limit);
        match &self.brain {
            Brain::Network(network) => Box::new(Searcher::new(NetworkEvaluator::new(network), limit)),
            Brain::Material => Box::new(Searcher::new(Material, limit)),
            Brain::Greedy => Box::new(simple::Greedy),
            Brain::Random => Box::new(simple::Random(seed.stream(Purpose::Play, 0))),
        }
    }
}

fn saved_network(path: &Path, warn: Warn) -> Result<Network, PlayerError> {
    let address = Address::new(path);
    if address.folder.path().is_dir() {
        return Ok(address.network(warn)?);
    }
    if path.exists() {
        return Network::load(path).map_err(|cause| PlayerError::File { path: path.to_owned(), cause });
    }
    let known: Vec<&str> = shipped::names().chain(BUILT_IN.map(|(name, _)| name)).collect();
    let name = path.to_string_lossy();
    let guess = nearest(&name, known.iter().copied()).unwrap_or_default().to_owned();
    Err(PlayerError::Unknown { name: excerpt(&name), guess, known: known.join(", ") })
}
