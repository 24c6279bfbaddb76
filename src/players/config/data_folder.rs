//! The user's data folder, which holds the endgame database and the trap memory.

use std::path::PathBuf;

use directories::ProjectDirs;

use super::PlayerError;
use crate::trap_file::TrapFile;

fn data_folder() -> Result<PathBuf, PlayerError> {
    let chosen = std::env::var_os("CROWNHEAD_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
    let default =
        || ProjectDirs::from("", "", "crownhead").map(|folders| folders.data_local_dir().to_owned());
    chosen.or_else(default).ok_or(PlayerError::NoDataFolder)
}

pub(crate) fn endgame_folder() -> Result<PathBuf, PlayerError> {
    Ok(data_folder()?.join("endgame"))
}

pub(crate) fn trap_file() -> Result<TrapFile, PlayerError> {
    Ok(TrapFile(data_folder()?.join("traps.txt")))
}
