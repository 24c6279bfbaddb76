//! Where the endgame database and the trap memory are kept.

use std::path::PathBuf;

use directories::ProjectDirs;

use super::PlayerError;

/// The database of this many pieces is built in a moment, so whatever wants it builds it.
pub(crate) const QUICK_PIECES: u32 = 4;

fn home() -> Result<PathBuf, PlayerError> {
    let chosen = std::env::var_os("CROWNHEAD_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
    let usual = || ProjectDirs::from("", "", "crownhead").map(|folders| folders.data_local_dir().to_owned());
    chosen.or_else(usual).ok_or(PlayerError::Homeless)
}

pub(crate) fn endgame_folder() -> Result<PathBuf, PlayerError> {
    Ok(home()?.join("endgame"))
}

pub(crate) fn trap_file() -> Result<PathBuf, PlayerError> {
    Ok(home()?.join("traps.txt"))
}
