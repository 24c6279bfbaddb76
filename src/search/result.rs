//! What a search found.

use super::{Score, SearchStats};
use crate::checkers::Move;

/// What a search found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// The move to play.
    pub best_move: Move,
    /// Its score for the side to move.
    pub score: Score,
    /// The deepest search that finished, or 0 if none did.
    pub depth: u32,
    /// The positions visited.
    pub nodes: u64,
}

/// A principal variation: a move and the best play after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    pub score: Score,
    /// Never empty.
    pub moves: Vec<Move>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SearchResult {
    /// The best first. Never empty.
    pub lines: Vec<Line>,
    pub depth: u32,
    pub stats: SearchStats,
}

impl SearchResult {
    pub fn analysis(&self) -> Analysis {
        let Line { score, moves } = &self.lines[0];
        Analysis { best_move: moves[0], score: *score, depth: self.depth, nodes: self.stats.nodes }
    }
}

/// With a principal variation of one move.
impl From<Analysis> for SearchResult {
    fn from(Analysis { best_move, score, depth, nodes }: Analysis) -> SearchResult {
        let lines = vec![Line { score, moves: vec![best_move] }];
        SearchResult { lines, depth, stats: SearchStats { nodes, leaves: 0 } }
    }
}
