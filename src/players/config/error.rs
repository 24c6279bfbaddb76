//! Why a PLAYER cannot be found or used.

use std::io;
use std::path::PathBuf;

use crate::checkers::{MixedRules, Rules};
use crate::endgame::EndgameError;
use crate::players::syntax::SpecError;
use crate::protocol::hub::HandshakeError;
use crate::run::RunError;
use crate::storage::FileError;
use crate::traps::TrapFileError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum PlayerError {
    #[error(
        "'{name}' is not a player, a file or a run. Did you mean `{guess}`? The built-in players are {known}"
    )]
    Unknown { name: String, guess: String, known: String },
    #[error(transparent)]
    Spec(#[from] SpecError),
    #[error("{name} did not start: {cause}")]
    DidNotStart { name: String, cause: StartError },
    #[error("{0} has no network; name a shipped network, a .crown file or a run")]
    NoNetwork(String),
    #[error(
        "{0} does not search, so it cannot analyze, and takes no level, database, book, traps, threads or hash"
    )]
    NoSearch(String),
    #[error("cannot read {}: {cause}", path.display())]
    File { path: PathBuf, cause: FileError },
    #[error("no book is built in for {}", .0.title())]
    NoBook(Rules),
    #[error("a hash table of {megabytes} MB does not fit in the {limit} MB that this process can have")]
    HashTooLarge { megabytes: u32, limit: u64 },
    #[error("{0} is a CheckerBoard engine, which knows no depth or nodes")]
    NeedsTime(String),
    #[error("this user has no data folder; set CROWNHEAD_HOME to one")]
    NoDataFolder,
    #[error(transparent)]
    Mixed(#[from] MixedRules),
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Endgame(#[from] EndgameError),
    #[error(transparent)]
    Traps(#[from] TrapFileError),
}

/// Why a Hub engine's process is not ready to play.
#[derive(Debug, thiserror::Error)]
pub(crate) enum StartError {
    #[error("cannot run {program}: {cause}")]
    Spawn { program: String, cause: io::Error },
    #[error("it {0}")]
    Handshake(#[from] HandshakeError),
}
