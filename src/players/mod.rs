//! Turning a PLAYER, as people type it, into something that plays.

mod aids;
mod external;
mod home;
mod memory;
mod searching;
mod shipped;
mod simple;
mod spec;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use aids::{Pieces, PlayerOptions, Resources, Traps, parse_threads};
pub(crate) use external::{Hosting, Program};
pub(crate) use home::{QUICK_PIECES, endgame_folder, trap_file};
pub(crate) use searching::Local;
pub(crate) use shipped::names as shipped_names;
pub use shipped::shipped;
pub(crate) use spec::{parse_clock, parse_duration};

use crate::Warn;
use crate::checkers::Position;
use crate::endgame::EndgameError;
use crate::network::Network;
use crate::run::{Address, Folder, RunError};
use crate::search::traps::TrapFileError;
use crate::search::{Level, Limit, Material};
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
    HubEngine { name: String, reason: String },
    #[error("{0} has no network; name a shipped network, a .crown file or a run")]
    NoNetwork(String),
    #[error("{0} does not search, so it cannot analyze, and takes no level, database, traps or threads")]
    NoSearch(String),
    #[error("cannot read {}: {cause}", path.display())]
    File { path: PathBuf, cause: FileError },
    #[error("this user has no data folder; set CROWNHEAD_HOME to one")]
    Homeless,
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Endgame(#[from] EndgameError),
    #[error(transparent)]
    Traps(#[from] TrapFileError),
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
pub(crate) struct PlayerConfig {
    /// As it was typed, unless `name=` gives another.
    pub name: String,
    brain: Brain,
    /// Its own limit, which outranks the command's.
    pub limit: Option<Limit>,
    pub aids: Resources,
}

impl PlayerConfig {
    /// Reads `NAME[,KEY=VALUE]...`. A run wins over a built-in player of its name, and that over a file.
    ///
    /// A `hub:` command is started at once, and only where there is `hosting` for it. `wishes` are
    /// the command's, and give way to the player's own.
    pub fn new(
        text: &str,
        wishes: PlayerOptions,
        hosting: Option<&Hosting>,
        warn: Warn,
    ) -> Result<PlayerConfig, PlayerError> {
        let spec = spec::split(text, hub_command(text).is_none()).map_err(PlayerError::Spec)?;
        let (spec::Spec { name, alias, preferences, .. }, wishes) = (spec.clone(), spec.wishes.or(wishes));
        if spec.limit.is_some() && wishes.level.is_some() {
            return Err(PlayerError::Spec(format!(
                "'{}' has a limit, and a level is one too",
                excerpt(text)
            )));
        }
        let built_in = BUILT_IN.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        let brain = match (hub_command(name), built_in, shipped(name)) {
            (Some(command), ..) => {
                let hosting = hosting.ok_or_else(|| PlayerError::NoNetwork(excerpt(name)))?;
                let program = Program::new(command, preferences, hosting).map_err(PlayerError::Spec)?;
                program.warm_up().map_err(|reason| PlayerError::HubEngine { name: excerpt(name), reason })?;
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
        let (name, limit) = (printable(alias.unwrap_or(text)), spec.limit.or(wishes.level.map(Level::limit)));
        let contender = PlayerConfig { name, brain, limit, aids: Resources::default() };
        if wishes.asks_for_any() {
            contender.check_searches()?;
        }
        Ok(PlayerConfig { aids: Resources::open(wishes, warn)?, ..contender })
    }

    pub fn of_network(name: &str, network: Network, aids: Resources) -> PlayerConfig {
        PlayerConfig { name: name.to_owned(), brain: Brain::Network(network), limit: None, aids }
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

    /// Whether the same seed always gives the same games under `limit`.
    pub fn is_reproducible(&self, limit: Limit) -> bool {
        let counts = matches!(self.limit.unwrap_or(limit), Limit::Depth(_) | Limit::Nodes(_));
        let steady = self.aids.wishes.threads.unwrap_or(1) == 1 && self.aids.learning().is_none();
        counts && steady && !matches!(self.brain, Brain::External(_))
    }

    /// Ends the idle processes that it has started.
    pub fn shut_down(&self) {
        if let Brain::External(program) = &self.brain {
            program.shut_down();
        }
    }
}

fn hub_command(name: &str) -> Option<&str> {
    name.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("hub")).map(|(_, command)| command)
}

/// The program of `[hub:]COMMAND[,KEY=VALUE]...`, not yet started.
pub(crate) fn program(text: &str, hosting: &Hosting) -> Result<Program, PlayerError> {
    let spec = spec::split(text, false).map_err(PlayerError::Spec)?;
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
