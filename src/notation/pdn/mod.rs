//! PDN: whole games as text. `docs/pdn.md` says what is read, and the limits.
//!
//! Text passes from `source` through `lexer` to `reader`, which asks `boundary` where each game ends. A `draft`
//! collects one game: `dialect` interprets its tags, `main_line` replays its moves, and `notes` makes the tree of
//! comments and variations that `branch` defines. Before all that, `identify` may try out the rule sets.

mod aside;
mod boundary;
mod branch;
mod dialect;
mod draft;
mod error;
mod foreign;
mod identify;
mod lexer;
mod main_line;
mod notes;
mod reader;
#[cfg(test)]
mod rules_tests;
mod source;
mod spelling;
mod tag;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod tree_tests;
mod writer;

pub(crate) use branch::{Annotation, Branch, Remark};
pub use error::{BadGame, PdnError, PdnWarning};
pub use reader::PdnReader;

use crate::checkers::{Checkers, Move, Position, Rules};
use crate::game::{Game, Outcome, Side};

/// In bytes, for a tag, a move or any other word.
const LONGEST_TOKEN: usize = 4096;
const DEEPEST_VARIATION: usize = 100;
const MOST_TAGS: usize = 256;
const MOST_PLIES: usize = 20_000;

/// For one game's comments, marks and variations. Each counts for its text and `BYTES_PER_NOTE`.
const MOST_NOTE_BYTES: usize = 1 << 20;
const BYTES_PER_NOTE: usize = 8;

/// One legal game, with its tags, comments, marks and variations. It prints as PDN.
#[derive(Clone, Debug)]
pub struct PdnGame {
    tags: Vec<(String, String)>,
    /// Never empty. Each `/FEN "..."/` among the moves starts another.
    parts: Vec<Branch>,
    outcome: Option<Outcome>,
    /// A result such as `2-0` that names no winner, kept so that it can be written back.
    other_result: Option<String>,
    warnings: Vec<PdnWarning>,
}

/// Warnings are about the text that a game came from, so they do not count.
impl PartialEq for PdnGame {
    fn eq(&self, other: &PdnGame) -> bool {
        (&self.tags, &self.parts, self.outcome) == (&other.tags, &other.parts, other.outcome)
    }
}

impl Eq for PdnGame {}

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

    /// Every move of every part, with the position before it.
    pub(crate) fn each_move(&self) -> impl Iterator<Item = (&Position, Move)> {
        self.parts.iter().flat_map(|part| part.game.positions().iter().zip(part.game.moves().iter().copied()))
    }

    pub(crate) fn parts(&self) -> &[Branch] {
        &self.parts
    }

    pub(crate) fn parts_mut(&mut self) -> &mut [Branch] {
        &mut self.parts
    }

    /// The tree of [`PdnGame::game`].
    pub(crate) fn last_part_mut(&mut self) -> &mut Branch {
        self.parts.last_mut().expect("there is always a part")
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

fn find_tag<'a>(tags: &'a [(String, String)], name: &str) -> Option<&'a str> {
    tags.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}

/// The spellings of a result, in a game that Black opens. `2-0` and `0-2` name no winner, as programs disagree on them.
const RESULTS: [(&str, Option<Outcome>); 10] = [
    ("1-0", Some(Outcome::Win(Side::First))),
    ("0-1", Some(Outcome::Win(Side::Second))),
    ("1/2-1/2", Some(Outcome::Draw)),
    ("1/2", Some(Outcome::Draw)),
    ("½-½", Some(Outcome::Draw)),
    ("0.5-0.5", Some(Outcome::Draw)),
    ("1-1", Some(Outcome::Draw)),
    ("2-0", None),
    ("0-2", None),
    ("0-0", None),
];

/// The entry of [`RESULTS`] for `text`, which may have spaces and any separator.
fn find_result(text: &str) -> Option<(&'static str, Option<Outcome>)> {
    let normal = |c| if super::moves::separator(c).is_some() { '-' } else { c };
    let letters = text.chars().filter(|c| !c.is_whitespace()).map(normal);
    RESULTS.into_iter().find(|(spelling, _)| letters.clone().eq(spelling.chars()))
}
