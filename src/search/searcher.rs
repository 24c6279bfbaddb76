//! An evaluator, a search and a limit: a player.

use std::sync::Arc;

use super::engine::{Budget, SelectiveSearch, Task};
use super::exact::DEEPEST;
use super::traps::TrapBook;
use super::{Analysis, Evaluator, Exact, Limit, Line, Score, SearchResult, SearchStats, Stop, ending};
use crate::checkers::{Checkers, Move};
use crate::endgame::Database;
use crate::game::{Clock, Forfeit, Game, Player};

/// A known draw is not worth the whole of a move's time.
const NODES_FOR_A_DRAW: u64 = 100_000;

/// Chooses moves by searching over an [`Evaluator`].
pub struct Searcher<E> {
    exact: Exact<E>,
    /// Made on first use, as the exact search needs no table.
    engine: Option<SelectiveSearch<E>>,
    limit: Limit,
    pub(crate) endgame: Option<Arc<Database>>,
    pub(crate) traps: Option<Arc<TrapBook>>,
}

impl<E: Evaluator> Searcher<E> {
    /// A player that searches each move up to `limit`.
    pub fn new(evaluator: E, limit: Limit) -> Searcher<E> {
        Searcher { exact: Exact::new(evaluator), engine: None, limit, endgame: None, traps: None }
    }

    /// Changes the limit for later moves.
    pub fn set_limit(&mut self, limit: Limit) {
        self.limit = limit;
    }

    /// Makes searches answer at once, with the best move so far, while `stop` is raised.
    pub fn set_stop(&mut self, stop: Stop) {
        self.exact.stop = Some(stop);
    }

    /// Lets the engine use this many threads. With more than one, a node limit is no longer reproducible.
    pub fn set_threads(&mut self, threads: usize)
    where
        E: Clone + Send,
    {
        let helpers = (1..threads).map(|_| self.exact.evaluator.clone());
        self.engine.get_or_insert_with(SelectiveSearch::new).set_helpers(helpers);
    }

    /// Searches the game's current position. `None` means that there is no legal move.
    ///
    /// The engine keeps within `clock` as well as its limit. The exact search looks at the game's history
    /// only at the root, where a move that repeats a position scores as a draw.
    pub fn analyze(&mut self, game: &Checkers, clock: Option<Clock>) -> Option<Analysis> {
        if let (Limit::Depth(depth), None) = (self.limit, &self.endgame) {
            return self.analyze_exactly(game, depth.clamp(1, DEEPEST));
        }
        let (moves, mut budget) = (game.legal_moves(), self.budget(clock));
        if moves.len() == 1 && budget.is_timed() {
            budget.depth = 1;
        }
        self.lines_within(game, &moves, 1, budget).map(|result| result.analysis())
    }

    fn budget(&self, clock: Option<Clock>) -> Budget {
        Budget::new(self.limit, clock, self.exact.stop.clone())
    }

    /// The best `count` lines, at least one, that start with one of `moves`. `None` if there are no moves.
    pub(crate) fn best_lines(
        &mut self,
        game: &Checkers,
        moves: &[Move],
        count: usize,
    ) -> Option<SearchResult> {
        self.lines_within(game, moves, count, self.budget(None))
    }

    /// The same by the engine, where a depth only caps its deepening.
    pub(crate) fn selective_lines(
        &mut self,
        game: &Checkers,
        clock: Option<Clock>,
        count: usize,
    ) -> Option<SearchResult> {
        let (moves, budget) = (game.legal_moves(), self.budget(clock));
        match self.limit {
            Limit::Depth(_) if !moves.is_empty() => {
                Some(self.search_selectively(game, &moves, count, &budget, true))
            }
            _ => self.lines_within(game, &moves, count, budget),
        }
    }

    fn lines_within(
        &mut self,
        game: &Checkers,
        moves: &[Move],
        count: usize,
        mut budget: Budget,
    ) -> Option<SearchResult> {
        moves.first()?;
        let Some(mut known) =
            self.endgame.as_ref().and_then(|database| ending::lines(database, game, moves, count, &budget))
        else {
            return Some(self.search(game, moves, count, &budget, true));
        };
        // Among moves that hold a draw, a search without the database finds the one that presses hardest.
        let mut result = SearchResult { lines: Vec::new(), depth: 0, stats: SearchStats::default() };
        let drawing: Vec<Move> =
            known.iter().take_while(|line| line.score == Score::DRAW).map(|line| line.moves[0]).collect();
        if drawing.len() > 1 {
            budget.nodes = budget.nodes.min(NODES_FOR_A_DRAW);
            result = self.search(game, &drawing, 1, &budget, false);
            let chosen = drawing.iter().position(|&legal| legal == result.lines[0].moves[0]);
            known[..=chosen.unwrap_or(0)].rotate_right(1);
        }
        known.truncate(count);
        Some(SearchResult { lines: known, ..result })
    }

    fn search(
        &mut self,
        game: &Checkers,
        moves: &[Move],
        count: usize,
        budget: &Budget,
        probing: bool,
    ) -> SearchResult {
        match self.limit {
            Limit::Depth(depth) => self.exact_lines(game, moves, count, depth.clamp(1, DEEPEST)),
            _ => self.search_selectively(game, moves, count, budget, probing),
        }
    }

    fn search_selectively(
        &mut self,
        game: &Checkers,
        moves: &[Move],
        count: usize,
        budget: &Budget,
        probing: bool,
    ) -> SearchResult {
        let (endgame, traps) = (self.endgame.as_deref().filter(|_| probing), self.traps.as_deref());
        let task = Task { game, moves, count, budget, endgame, traps };
        let result =
            self.engine.get_or_insert_with(SelectiveSearch::new).search(&mut self.exact.evaluator, task);
        self.exact.stats += result.stats;
        result
    }

    fn exact_lines(&mut self, game: &Checkers, moves: &[Move], count: usize, depth: u32) -> SearchResult {
        let (before, mut rest, mut lines) = (self.exact.stats.nodes, moves.to_vec(), Vec::<Line>::new());
        while lines.len() < count.clamp(1, moves.len()) {
            let line = self.exact.line(game.position(), &rest, depth, game.recurrable());
            rest.retain(|&other| other != line.moves[0]);
            lines.push(line);
        }
        let stats = SearchStats { nodes: self.exact.stats.nodes - before, leaves: 0 };
        if self.exact.stopped() {
            // An unfinished score could pass for a proof.
            let line = self.exact.line(game.position(), &lines[0].moves[..1], 1, game.recurrable());
            return SearchResult { lines: vec![line], depth: 0, stats };
        }
        SearchResult { lines, depth, stats }
    }

    fn analyze_exactly(&mut self, game: &Checkers, depth: u32) -> Option<Analysis> {
        let before = self.exact.stats.nodes;
        let search = |exact: &mut Exact<E>, depth| exact.best(game.position(), depth, game.recurrable());
        let (best_move, mut score) = search(&mut self.exact, depth)?;
        let finished = !self.exact.stopped();
        if !finished {
            // The unfinished score could pass for a proof.
            score = search(&mut self.exact, 1)?.1;
        }
        Some(Analysis {
            best_move,
            score,
            depth: if finished { depth } else { 0 },
            nodes: self.exact.stats.nodes - before,
        })
    }

    pub(crate) fn evaluator(&mut self) -> &mut E {
        &mut self.exact.evaluator
    }

    /// All the work done so far.
    pub(crate) fn stats(&self) -> SearchStats {
        self.exact.stats
    }
}

impl<E: Evaluator> Player<Checkers> for Searcher<E> {
    fn choose(&mut self, game: &Checkers, clock: Option<Clock>) -> Result<Move, Forfeit> {
        let searched = || self.analyze(game, clock).map(|analysis| analysis.best_move);
        game.position().only_move().or_else(searched).ok_or(Forfeit::Resigned)
    }
}
