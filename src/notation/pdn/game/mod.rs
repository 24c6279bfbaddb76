//! One legal game, with its tags, its result and its tree of notes.

mod branch;
#[cfg(feature = "cli")]
mod editing;
mod writer;

#[cfg(feature = "cli")]
pub(crate) use branch::Annotation;
pub(super) use branch::FORCED_MOVE;
pub(crate) use branch::{Branch, Remark};

use super::error::PdnWarning;
use crate::checkers::{Checkers, Position, Rules};
use crate::game::{Game, Outcome};

/// One legal game, with its tags, comments, marks and variations. It prints as PDN.
#[derive(Clone, Debug)]
pub struct PdnGame {
    pub(super) tags: Vec<(String, String)>,
    /// Never empty. Each `/FEN "..."/` among the moves starts another.
    pub(super) parts: Vec<Branch>,
    pub(super) outcome: Option<Outcome>,
    /// A result such as `2-0` that names no winner, kept so that it can be written back.
    pub(super) other_result: Option<String>,
    pub(super) warnings: Vec<PdnWarning>,
}

/// Warnings are about the text that a game came from, so they do not count.
impl PartialEq for PdnGame {
    fn eq(&self, other: &PdnGame) -> bool {
        (&self.tags, &self.parts, self.outcome) == (&other.tags, &other.parts, other.outcome)
    }
}

impl PdnGame {
    /// A game with no tags. `outcome` is `None` if it is unfinished.
    pub fn new(game: Checkers, outcome: Option<Outcome>) -> PdnGame {
        PdnGame {
            tags: Vec::new(),
            parts: vec![Branch::new(game)],
            outcome,
            other_result: None,
            warnings: Vec::new(),
        }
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
        &self.parts[self.parts.len() - 1].game
    }

    /// The tree of [`PdnGame::game`].
    #[cfg(feature = "train")]
    pub(crate) fn last_part_mut(&mut self) -> &mut Branch {
        self.parts.last_mut().expect("there is always a part")
    }

    /// The rules that it is played by.
    pub fn rules(&self) -> Rules {
        self.game().rules()
    }

    /// The recorded result, which may be a resignation or an agreed draw.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// What the reader skipped or had to choose in this game, or in the text next to it.
    pub fn warnings(&self) -> &[PdnWarning] {
        &self.warnings
    }

    pub(crate) fn plies(&self) -> usize {
        self.parts.iter().map(|part| part.game.moves().len()).sum()
    }

    /// Whether the recorded result differs from that of a final position in which one side has no move.
    pub(crate) fn result_contradicts_board(&self) -> bool {
        self.outcome.is_some()
            && self.game().legal_moves().is_empty()
            && self.outcome != self.game().outcome()
    }

    /// The position before the first move.
    pub(crate) fn start(&self) -> Position {
        self.parts[0].game.positions()[0]
    }

    /// `1-0` is a win for the side that opens a game.
    pub(crate) fn result(&self) -> &'static str {
        match self.outcome {
            Some(Outcome::Win(side)) if side == self.rules().first_mover().into() => "1-0",
            Some(Outcome::Win(_)) => "0-1",
            Some(Outcome::Draw) => "1/2-1/2",
            None => "*",
        }
    }
}

pub(super) fn find_tag<'a>(tags: &'a [(String, String)], name: &str) -> Option<&'a str> {
    tags.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}
