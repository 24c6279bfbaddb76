//! The user's data folder, with the endgame database and the trap memory.

use std::path::PathBuf;
use std::sync::Arc;

use directories::ProjectDirs;

use super::PlayerError;
use super::aids::Resources;
use super::memory::Memory;
use crate::Warn;
use crate::endgame::{self, Database, Report};
use crate::search::traps::TrapFile;

/// The database of this many pieces takes a moment, so a game against a person builds it unasked.
pub(crate) const QUICK_PIECES: u32 = 4;

fn home() -> Result<PathBuf, PlayerError> {
    let chosen = std::env::var_os("CROWNHEAD_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
    let usual = || ProjectDirs::from("", "", "crownhead").map(|folders| folders.data_local_dir().to_owned());
    chosen.or_else(usual).ok_or(PlayerError::Homeless)
}

pub(crate) fn endgame_folder() -> Result<PathBuf, PlayerError> {
    Ok(home()?.join("endgame"))
}

pub(crate) fn trap_file() -> Result<TrapFile, PlayerError> {
    Ok(TrapFile(home()?.join("traps.txt")))
}

impl Resources {
    /// Adds the largest database and the usual memory, unless something else was asked for.
    ///
    /// A game can do without them, so a failure is only a warning.
    pub fn add_usual(&mut self, watch: &mut dyn FnMut(Report), warn: Warn) {
        if self.wishes.endgame.is_none() {
            let database = largest_database(watch, warn);
            self.endgame =
                database.map_err(|error| warn(format!("playing without a database: {error}"))).ok();
        }
        if self.wishes.traps.is_none() {
            let memory = trap_file().and_then(|file| Ok(Arc::new(Memory::open(file, warn)?)));
            self.memory = memory.map_err(|error| warn(format!("playing without trap memory: {error}"))).ok();
        }
    }
}

fn largest_database(watch: &mut dyn FnMut(Report), warn: Warn) -> Result<Arc<Database>, PlayerError> {
    let folder = endgame_folder()?;
    endgame::build(&folder, QUICK_PIECES, watch)?;
    let mut pieces = Database::begun(&folder).unwrap_or(QUICK_PIECES);
    loop {
        match Database::open(&folder, pieces) {
            Err(error) if pieces > QUICK_PIECES => {
                warn(format!("playing without the {pieces}-piece endings: {error}"))
            }
            opened => return Ok(Arc::new(opened?)),
        }
        pieces -= 1;
    }
}
