//! What a player can ask for beside its limit: a database, a book, a trap memory, threads, a table, a level and rules.

use std::path::PathBuf;
use std::str::FromStr;

use super::error::ValueError;
use crate::checkers::Rules;
use crate::endgame::MOST_PIECES;
use crate::search::{Level, MOST_HASH_MEGABYTES, MOST_THREADS};
use crate::support::text::excerpt;

/// An option that is `None` was not given, and so takes the command's default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PlayerOptions {
    pub endgame: Option<EndgameOption>,
    pub traps: Option<FileOption>,
    pub book: Option<FileOption>,
    pub learn: Option<bool>,
    pub threads: Option<usize>,
    /// The most megabytes that its transposition table may take.
    pub hash: Option<u32>,
    pub level: Option<Level>,
    /// The game that it plays, even with another game's network.
    pub rules: Option<Rules>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EndgameOption {
    Off,
    /// The database of up to this many pieces.
    Pieces(u32),
}

/// Which book or trap memory to use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum FileOption {
    Off,
    /// The built-in book, or the traps in the data folder.
    Default,
    File(PathBuf),
}

fn parse_switch(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "on" | "yes" | "true" => Some(true),
        "off" | "no" | "false" | "none" | "0" => Some(false),
        _ => None,
    }
}

impl FromStr for EndgameOption {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<EndgameOption, ValueError> {
        match text.trim().parse() {
            Ok(pieces @ 2..=MOST_PIECES) => Ok(EndgameOption::Pieces(pieces)),
            _ if parse_switch(text) == Some(false) => Ok(EndgameOption::Off),
            _ => Err(ValueError::Endgame(excerpt(text))),
        }
    }
}

impl FromStr for FileOption {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<FileOption, ValueError> {
        match parse_switch(text) {
            Some(on) => Ok(if on { FileOption::Default } else { FileOption::Off }),
            None if text.trim().is_empty() => Err(ValueError::File),
            None => Ok(FileOption::File(text.trim().into())),
        }
    }
}

pub(crate) fn parse_threads(text: &str) -> Result<usize, ValueError> {
    parse_count(text, MOST_THREADS.into()).map(|threads| threads as usize)
}

pub(crate) fn parse_hash(text: &str) -> Result<u32, ValueError> {
    parse_count(text, MOST_HASH_MEGABYTES.into()).map(|megabytes| megabytes as u32)
}

pub(super) fn parse_count(text: &str, most: u64) -> Result<u64, ValueError> {
    let count = text.trim().parse().ok().filter(|count| (1..=most).contains(count));
    count.ok_or_else(|| ValueError::Number { most, value: excerpt(text) })
}

impl PlayerOptions {
    /// Sets the option `key`. Returns `false` if there is no such option.
    pub(super) fn set(&mut self, key: &str, value: &str) -> Result<bool, ValueError> {
        match key {
            "endgame" => self.endgame = Some(value.parse()?),
            "traps" => self.traps = Some(value.parse()?),
            "book" => self.book = Some(value.parse()?),
            "hash" => self.hash = Some(parse_hash(value)?),
            "learn" => {
                self.learn = Some(parse_switch(value).ok_or_else(|| ValueError::Switch(excerpt(value)))?)
            }
            "threads" => self.threads = Some(parse_threads(value)?),
            "level" => self.level = Some(value.parse()?),
            "rules" => self.rules = Some(value.parse()?),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Whether they ask for something that only a player with a search can use.
    pub fn need_search(&self) -> bool {
        [&self.traps, &self.book].into_iter().flatten().any(|file| *file != FileOption::Off)
            || self.hash.is_some()
            || self.level.is_some()
            || self.threads > Some(1)
            || matches!(self.endgame, Some(EndgameOption::Pieces(_)))
    }

    /// These options, with `defaults` for those that were not given.
    pub fn or(self, defaults: PlayerOptions) -> PlayerOptions {
        PlayerOptions {
            endgame: self.endgame.or(defaults.endgame),
            traps: self.traps.or(defaults.traps),
            book: self.book.or(defaults.book),
            hash: self.hash.or(defaults.hash),
            learn: self.learn.or(defaults.learn),
            threads: self.threads.or(defaults.threads),
            level: self.level.or(defaults.level),
            rules: self.rules.or(defaults.rules),
        }
    }
}
