//! What a searching player can be given beside its limit: a database, a trap memory, threads and a level.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use super::PlayerError;
use super::home::{endgame_folder, trap_file};
use super::memory::Memory;
use crate::Warn;
use crate::endgame::{Database, MOST_PIECES};
use crate::search::Level;
use crate::search::traps::TrapFile;
use crate::text::excerpt;

const MOST_THREADS: usize = 256;

/// The aids as they were asked for. What is `None` is left to the command.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PlayerOptions {
    pub endgame: Option<Pieces>,
    pub traps: Option<Traps>,
    pub learn: Option<bool>,
    pub threads: Option<usize>,
    pub level: Option<Level>,
}

/// How large a database to use, if any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pieces(Option<u32>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Traps {
    Off,
    /// The file in the data folder.
    Usual,
    File(PathBuf),
}

fn switch(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "on" | "yes" | "true" => Some(true),
        "off" | "no" | "false" | "none" | "0" => Some(false),
        _ => None,
    }
}

impl FromStr for Pieces {
    type Err = String;

    fn from_str(text: &str) -> Result<Pieces, String> {
        match text.trim().parse() {
            Ok(pieces @ 2..=MOST_PIECES) => Ok(Pieces(Some(pieces))),
            _ if switch(text) == Some(false) => Ok(Pieces(None)),
            _ => Err(format!(
                "endgame takes a number of pieces from 2 to {MOST_PIECES}, or off, not '{}'",
                excerpt(text)
            )),
        }
    }
}

impl FromStr for Traps {
    type Err = String;

    fn from_str(text: &str) -> Result<Traps, String> {
        match switch(text) {
            Some(on) => Ok(if on { Traps::Usual } else { Traps::Off }),
            None if text.trim().is_empty() => Err("traps takes on, off or a file".to_owned()),
            None => Ok(Traps::File(text.trim().into())),
        }
    }
}

pub(crate) fn parse_threads(text: &str) -> Result<usize, String> {
    let threads = text.trim().parse().ok().filter(|threads| (1..=MOST_THREADS).contains(threads));
    threads.ok_or_else(|| format!("a search takes from 1 to {MOST_THREADS} threads, not '{}'", excerpt(text)))
}

impl PlayerOptions {
    /// Returns whether `key` is one of the aids.
    pub(super) fn set(&mut self, key: &str, value: &str) -> Result<bool, String> {
        match key {
            "endgame" => self.endgame = Some(value.parse()?),
            "traps" => self.traps = Some(value.parse()?),
            "learn" => self.learn = Some(switch(value).ok_or("learn takes on or off")?),
            "threads" => self.threads = Some(parse_threads(value)?),
            "level" => self.level = Some(value.parse()?),
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn asks_for_any(&self) -> bool {
        let traps = self.traps.as_ref().is_some_and(|traps| *traps != Traps::Off);
        traps
            || self.level.is_some()
            || self.threads > Some(1)
            || matches!(self.endgame, Some(Pieces(Some(_))))
    }

    pub(super) fn or(self, other: PlayerOptions) -> PlayerOptions {
        PlayerOptions {
            endgame: self.endgame.or(other.endgame),
            traps: self.traps.or(other.traps),
            learn: self.learn.or(other.learn),
            threads: self.threads.or(other.threads),
            level: self.level.or(other.level),
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Resources {
    pub wishes: PlayerOptions,
    pub endgame: Option<Arc<Database>>,
    pub memory: Option<Arc<Memory>>,
}

impl Resources {
    pub fn open(wishes: PlayerOptions, warn: Warn) -> Result<Resources, PlayerError> {
        let endgame = match wishes.endgame {
            Some(Pieces(Some(pieces))) => Some(Arc::new(Database::open(&endgame_folder()?, pieces)?)),
            _ => None,
        };
        let file = match &wishes.traps {
            Some(Traps::Usual) => Some(trap_file()?),
            Some(Traps::File(path)) => Some(TrapFile(path.clone())),
            _ => None,
        };
        let memory = file.map(|file| Memory::open(file, warn)).transpose()?.map(Arc::new);
        Ok(Resources { wishes, endgame, memory })
    }

    /// The memory that a loss adds to.
    pub(super) fn learning(&self) -> Option<&Memory> {
        self.memory.as_deref().filter(|_| self.wishes.learn != Some(false))
    }

    /// What has gone wrong with their files since this was last asked.
    pub fn new_faults(&self) -> impl Iterator<Item = String> {
        let of_tables = self.endgame.iter().flat_map(|database| database.new_faults());
        of_tables.chain(self.memory.iter().filter_map(|memory| memory.new_fault()))
    }

    /// In words that last from release to release, and empty if there are none.
    pub fn summary(&self) -> String {
        let parts = [
            self.endgame.as_ref().map(|database| format!(",endgame={}", database.pieces())),
            self.memory.as_ref().map(|_| ",traps".to_owned()),
            self.wishes.threads.map(|threads| format!(",threads={threads}")),
            self.wishes.level.map(|level| format!(",level={level}")),
        ];
        parts.into_iter().flatten().collect()
    }
}
