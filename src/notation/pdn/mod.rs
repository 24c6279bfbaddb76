//! PDN: whole games as text. `docs/pdn.md` says what is read, and the limits.

mod foreign;
mod lexer;
mod main_line;
mod reader;
#[cfg(test)]
mod tests;
mod writer;

use std::io;

pub use reader::PdnReader;
pub(crate) use writer::Remark;

use crate::checkers::{Checkers, Move, Position};
use crate::game::{Outcome, Side};

/// One legal game of English checkers, with its tags. It prints as PDN.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PdnGame {
    tags: Vec<(String, String)>,
    /// Never empty. Each `/FEN "..."/` among the moves starts another.
    parts: Vec<Checkers>,
    outcome: Option<Outcome>,
}

impl PdnGame {
    /// A game with no tags. `outcome` is `None` if it is unfinished.
    pub fn new(game: Checkers, outcome: Option<Outcome>) -> PdnGame {
        PdnGame { tags: Vec::new(), parts: vec![game], outcome }
    }

    /// Adds or replaces a tag. `Result`, `GameType`, `SetUp` and `FEN` are always written from the game.
    #[must_use]
    pub fn with_tag(mut self, name: &str, value: impl Into<String>) -> PdnGame {
        self.tags.retain(|(other, _)| !other.eq_ignore_ascii_case(name));
        self.tags.push((name.to_owned(), value.into()));
        self
    }

    /// A tag's value, whatever the case of its name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        find_tag(&self.tags, name)
    }

    /// Every tag's name and value, in order.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The main line, from the last position that the text sets up.
    pub fn game(&self) -> &Checkers {
        &self.parts[self.parts.len() - 1]
    }

    /// The recorded result, which may be a resignation or an agreed draw.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    pub(crate) fn plies(&self) -> usize {
        self.parts.iter().map(|part| part.moves().len()).sum()
    }

    /// Every move of every part, with the position before it.
    pub(crate) fn each_move(&self) -> impl Iterator<Item = (&Position, Move)> {
        self.parts.iter().flat_map(|part| part.positions().iter().zip(part.moves().iter().copied()))
    }

    pub(crate) fn parts(&self) -> &[Checkers] {
        &self.parts
    }

    /// `1-0` is a win for Black, who moves first.
    pub(crate) fn result(&self) -> &'static str {
        match self.outcome {
            Some(Outcome::Win(Side::First)) => "1-0",
            Some(Outcome::Win(Side::Second)) => "0-1",
            Some(Outcome::Draw) => "1/2-1/2",
            None => "*",
        }
    }
}

fn find_tag<'a>(tags: &'a [(String, String)], name: &str) -> Option<&'a str> {
    tags.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}

/// Why a [`PdnReader`] gives no game.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PdnError {
    /// The source cannot be read, or is not text. No more games follow.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// This game is bad. The reader goes on with the next.
    #[error(transparent)]
    Game(#[from] BadGame),
}

/// A game that cannot be replayed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("game {number}, line {line}: {reason}")]
#[non_exhaustive]
pub struct BadGame {
    /// Its place in the file, from 1.
    pub number: u64,
    /// The line of the fault, from 1.
    pub line: u64,
    /// The ply, from 1, and the text of the move at fault, if a move is.
    pub played: Option<(usize, String)>,
    /// What is wrong, in words.
    pub reason: String,
    /// Whether it is a game of another kind of draughts.
    pub foreign: bool,
    pub(crate) plies_written: usize,
}

impl BadGame {
    /// The reader fills in the game's number and length.
    fn new(line: u64, reason: String) -> BadGame {
        BadGame { number: 0, line, played: None, reason, foreign: false, plies_written: 0 }
    }
}
