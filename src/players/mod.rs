//! Turning a PLAYER, as people type it, into something that plays.

mod external;
mod home;
mod shipped;
mod simple;
mod spec;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use external::{Hosting, Program};
pub(crate) use home::{QUICK_PIECES, endgame_folder, trap_file};
pub use shipped::shipped;
pub(crate) use spec::{parse_clock, parse_duration};

use crate::arena::Entrant;
use crate::checkers::{Checkers, Position};
use crate::game::Player;
use crate::network::Network;
use crate::run::{Address, Folder, RunError, Warn};
use crate::search::{Evaluator, Limit, Limited, Material, NetworkEvaluator, Searcher, Thinker};
use crate::seed::{Purpose, Seed};
use crate::storage::FileError;
use crate::text::{excerpt, nearest, printable};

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
    Spec(String),
    #[error("{name} did not start: {reason}. `crownhead check-engine` tests an engine")]
    Engine { name: String, reason: String },
    #[error("{0} has no network; name a shipped network, a .crown file or a run")]
    NoNetwork(String),
    #[error("cannot read {}: {cause}", path.display())]
    File { path: PathBuf, cause: FileError },
    #[error("this user has no data folder; set CROWNHEAD_HOME to one")]
    Homeless,
    #[error(transparent)]
    Run(#[from] RunError),
}

#[derive(Clone)]
enum Brain {
    Network(Network),
    Material,
    Greedy,
    Random,
    External(Arc<Program>),
}

/// A player's recipe, from which each game gets a fresh one.
#[derive(Clone)]
pub(crate) struct Contender {
    /// As it was typed, unless `name=` gives another.
    pub name: String,
    brain: Brain,
    /// Its own limit, which outranks the command's.
    pub limit: Option<Limit>,
}

impl Contender {
    /// Reads `NAME[,KEY=VALUE]...`. A run wins over a built-in player of its name, and that over a file.
    ///
    /// A `hub:` command is started at once, and only where there is `hosting` for it.
    pub fn new(text: &str, hosting: Option<&Hosting>, warn: Warn) -> Result<Contender, PlayerError> {
        let spec::Spec { name, limit, alias, preferences } = spec::split(text).map_err(PlayerError::Spec)?;
        let built_in = BUILT_IN.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        let brain = match (hub_command(name), built_in, shipped(name)) {
            (Some(command), ..) => {
                let hosting = hosting.ok_or_else(|| PlayerError::NoNetwork(excerpt(name)))?;
                let program = Program::new(command, preferences, hosting).map_err(PlayerError::Spec)?;
                program.warm_up().map_err(|reason| PlayerError::Engine { name: excerpt(name), reason })?;
                Brain::External(Arc::new(program))
            }
            (_, Some(_), _) | (.., Some(_)) if Folder::new(name).is_run().unwrap_or(false) => {
                warn(format!("{name} means the run in this folder, not the built-in player"));
                Brain::Network(saved_network(Path::new(name), warn)?)
            }
            (_, Some((_, brain)), _) => brain,
            (.., Some(network)) => Brain::Network(network),
            _ => Brain::Network(saved_network(Path::new(name), warn)?),
        };
        Ok(Contender { name: printable(alias.unwrap_or(text)), brain, limit })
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
            Brain::Greedy | Brain::Random | Brain::External(_) => None,
        }
    }

    /// Its mind for one game.
    pub fn thinker(&self, seed: Seed) -> Box<dyn Thinker> {
        match &self.brain {
            Brain::Network(network) => Box::new(Searcher::new(NetworkEvaluator::new(network), Limit::Open)),
            Brain::Material => Box::new(Searcher::new(Material, Limit::Open)),
            Brain::Greedy => Box::new(simple::Greedy),
            Brain::Random => Box::new(simple::Random(seed.stream(Purpose::Play, 0))),
            Brain::External(program) => Box::new(program.lease()),
        }
    }

    /// A player for one game. `limit` serves unless it has its own.
    pub fn player(&self, limit: Limit, seed: Seed) -> Box<dyn Player<Checkers>> {
        let limit = self.limit.unwrap_or(limit);
        match &self.brain {
            // As a player, a searcher skips forced moves.
            Brain::Network(network) => Box::new(Searcher::new(NetworkEvaluator::new(network), limit)),
            Brain::Material => Box::new(Searcher::new(Material, limit)),
            _ => Box::new(Limited(self.thinker(seed), limit)),
        }
    }

    /// Whether the same seed always gives the same games under `limit`.
    pub fn is_reproducible(&self, limit: Limit) -> bool {
        let counts = matches!(self.limit.unwrap_or(limit), Limit::Depth(_) | Limit::Nodes(_));
        counts && !matches!(self.brain, Brain::External(_))
    }

    /// Ends the idle processes that it has started.
    pub fn shut_down(&self) {
        if let Brain::External(program) = &self.brain {
            program.shut_down();
        }
    }
}

/// A contender, and the limit of the match that it is in.
pub(crate) struct Local(pub Contender, pub Limit);

impl Entrant for Local {
    fn name(&self) -> &str {
        &self.0.name
    }

    fn player(&self, seed: Seed) -> Box<dyn Player<Checkers>> {
        self.0.player(self.1, seed)
    }
}

fn hub_command(name: &str) -> Option<&str> {
    name.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("hub")).map(|(_, command)| command)
}

/// The program of `[hub:]COMMAND[,KEY=VALUE]...`, not yet started.
pub(crate) fn program(text: &str, hosting: &Hosting) -> Result<Program, PlayerError> {
    let spec = spec::split(text).map_err(PlayerError::Spec)?;
    Program::new(hub_command(spec.name).unwrap_or(spec.name), spec.preferences, hosting)
        .map_err(PlayerError::Spec)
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
