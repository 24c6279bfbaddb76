//! What a thread of the search keeps to itself, and what it shares.

use super::tables::busy::Busy;
use super::tables::eval_cache::EvalCache;
use super::tables::history::History;
use super::tables::transposition::TranspositionTable;
use crate::checkers::Color;
use crate::search::traps::Traps;
use crate::search::{Budget, Stop, Tablebase};

/// It lasts from one move to the next.
pub(super) struct ThreadData {
    pub history: History,
    pub eval_cache: EvalCache,
}

impl ThreadData {
    pub fn new() -> ThreadData {
        ThreadData { history: History::new(), eval_cache: EvalCache::default() }
    }
}

/// What the threads of one search share.
pub(super) struct Shared<'a> {
    pub table: &'a TranspositionTable,
    /// `None` for a thread that searches alone.
    pub busy: Option<Busy>,
    pub budget: &'a Budget,
    pub viewer: Option<Color>,
    pub endgame: Option<&'a dyn Tablebase>,
    pub traps: Option<&'a dyn Traps>,
    /// Raised when the main thread has its answer.
    pub finished: Stop,
}
