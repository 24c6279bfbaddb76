//! A player made of an evaluator and a limit. It chooses among the database and the two searches.

use std::sync::Arc;

use super::root::{OnIteration, Root};
use super::selective::SelectiveSearch;
use super::traps::Traps;
use super::{
    Analysis, Budget, Evaluator, Exact, Limit, Line, Score, SearchStats, Stop, Tablebase, tablebase,
};
use crate::checkers::{Checkers, Move};
use crate::game::{Clock, Finding, Forfeit, Game, Player};

/// A known draw is not worth the whole of a move's time.
const NODES_FOR_A_DRAW: u64 = 100_000;

/// Chooses moves by searching over an [`Evaluator`].
pub struct Searcher<E> {
    exact: Exact<E>,
    /// Made on first use, as the exact search needs no table.
    selective: Option<SelectiveSearch<E>>,
    limit: Limit,
    last: Option<Finding>,
    stop: Option<Stop>,
    /// The most that the transposition table may take, in place of the usual cap.
    pub(crate) table_bytes: Option<u64>,
    pub(crate) endgame: Option<Arc<dyn Tablebase>>,
    pub(crate) traps: Option<Arc<dyn Traps>>,
}

impl<E: Evaluator> Searcher<E> {
    /// A player that searches each move up to `limit`.
    pub fn new(evaluator: E, limit: Limit) -> Searcher<E> {
        Searcher {
            exact: Exact::new(evaluator),
            selective: None,
            limit,
            last: None,
            stop: None,
            table_bytes: None,
            endgame: None,
            traps: None,
        }
    }

    /// Changes the limit for later moves.
    pub fn set_limit(&mut self, limit: Limit) {
        self.limit = limit;
    }

    /// Makes searches answer at once, with the best move so far, while `stop` is raised.
    pub fn set_stop(&mut self, stop: Stop) {
        self.exact.budget = Some(Budget::until(stop.clone()));
        self.stop = Some(stop);
    }

    /// Lets the selective search use this many threads. With more than one, a node limit is not reproducible.
    pub fn set_threads(&mut self, threads: usize)
    where
        E: Clone + Send,
    {
        let helpers = (1..threads).map(|_| self.exact.evaluator.clone());
        self.selective.get_or_insert_with(SelectiveSearch::new).set_helpers(helpers);
    }

    /// Searches the game's current position. `None` means that there is no legal move.
    ///
    /// The selective search keeps within `clock` as well as its limit. The exact search ignores `clock`, and
    /// looks at the game's history only at the root, where a move that repeats a position or ends the game by a
    /// count of moves scores as a draw. If a count might spoil a win that it has found, the selective search decides.
    pub fn analyze(&mut self, game: &Checkers, clock: Option<Clock>) -> Option<Analysis> {
        let Limit::Depth(depth) = self.limit else { return self.best_move(game, self.budget(clock), None) };
        // Training spends its time here, and needs no principal variation.
        if self.endgame.is_none() && game.plies_before_draw() > 1 {
            let depth = depth.clamp(1, Limit::DEEPEST);
            let found = self.exact.analyze(game.position(), depth, game.recurrable())?;
            if !may_be_spoilt(found.score, game) {
                return Some(found);
            }
        }
        self.best_move(game, self.budget(None), None)
    }

    /// The best `count` lines, at least one, that start with one of `moves`. `None` if there are no moves.
    #[cfg(feature = "cli")]
    pub(crate) fn best_lines(&mut self, game: &Checkers, moves: &[Move], count: usize) -> Option<Analysis> {
        self.probe_or_search(Root { game, moves, multi_pv: count, on_iteration: None }, self.budget(None))
    }

    /// The same by the selective search, where a depth only caps the iterative deepening.
    pub(crate) fn selective_lines(
        &mut self,
        game: &Checkers,
        moves: &[Move],
        clock: Option<Clock>,
        count: usize,
    ) -> Option<Analysis> {
        let (root, budget) = (Root { game, moves, multi_pv: count, on_iteration: None }, self.budget(clock));
        match budget.exact && !moves.is_empty() {
            true => Some(self.search_selectively(root, &budget, true)),
            false => self.probe_or_search(root, budget),
        }
    }

    #[cfg(any(feature = "cli", feature = "checkerboard"))]
    pub(crate) fn set_endgame(&mut self, database: Option<Arc<impl Tablebase + 'static>>) {
        self.endgame = database.map(|database| database as _);
    }

    pub(crate) fn evaluator(&mut self) -> &mut E {
        &mut self.exact.evaluator
    }

    /// Drops the scores that it has kept from earlier searches.
    #[cfg(feature = "models")]
    pub(crate) fn forget(&mut self) {
        self.selective = None;
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(Stop::is_raised)
    }

    fn budget(&self, clock: Option<Clock>) -> Budget {
        Budget::new(self.limit, clock, self.stop.clone(), self.table_bytes)
    }

    /// Spends no time on a forced move.
    fn best_move(
        &mut self,
        game: &Checkers,
        mut budget: Budget,
        on_iteration: Option<OnIteration>,
    ) -> Option<Analysis> {
        let moves = game.legal_moves();
        if moves.len() == 1 && budget.is_timed() {
            budget.depth = 1;
        }
        self.probe_or_search(Root { game, moves: &moves, multi_pv: 1, on_iteration }, budget)
    }

    fn probe_or_search(&mut self, root: Root, mut budget: Budget) -> Option<Analysis> {
        root.moves.first()?;
        let probe =
            |tablebase| tablebase::root_lines(tablebase, root.game, root.moves, root.multi_pv, &budget);
        let Some(mut known) = self.endgame.as_deref().and_then(probe) else {
            return Some(self.search(root, &budget, true));
        };
        // Among moves that hold a draw, a search without the database finds the one with the best chances.
        let mut depth = 0;
        let mut stats = SearchStats::default();
        let drawing: Vec<Move> =
            known.iter().take_while(|line| line.score == Score::DRAW).map(|line| line.moves[0]).collect();
        if drawing.len() > 1 {
            budget.nodes = budget.nodes.min(NODES_FOR_A_DRAW);
            let among_draws = Root { moves: &drawing, multi_pv: 1, on_iteration: None, ..root };
            let searched = self.search(among_draws, &budget, false);
            (depth, stats) = (searched.depth, searched.stats());
            let chosen = drawing.iter().position(|&legal| legal == searched.best_move);
            known[..=chosen.unwrap_or(0)].rotate_right(1);
        }
        known.truncate(root.multi_pv);
        Some(Analysis::new(known, depth, stats))
    }

    fn search(&mut self, root: Root, budget: &Budget, probing: bool) -> Analysis {
        if budget.exact {
            let found = self.search_exactly(root, budget);
            if !found.lines.iter().any(|line| may_be_spoilt(line.score, root.game)) {
                return found;
            }
        }
        self.search_selectively(root, budget, probing)
    }

    fn search_selectively(&mut self, root: Root, budget: &Budget, probing: bool) -> Analysis {
        let (endgame, traps) = (self.endgame.as_deref().filter(|_| probing), self.traps.as_deref());
        let selective = self.selective.get_or_insert_with(SelectiveSearch::new);
        let result = selective.search(&mut self.exact.evaluator, root, budget, endgame, traps);
        self.exact.stats += result.stats();
        result
    }

    /// Finds each line by a search of the moves that are left.
    fn search_exactly(&mut self, root: Root, budget: &Budget) -> Analysis {
        let position = root.game.position();
        let drawing = root.moves.iter().filter(|&&played| root.game.is_drawn_by(played));
        let mut drawn = root.game.recurrable().to_vec();
        drawn.extend(drawing.map(|&played| position.after(played)));
        let before = self.exact.stats.nodes;
        let mut rest = root.moves.to_vec();
        let mut lines = Vec::<Line>::new();
        let mut depth = budget.depth;
        let standing = self.exact.budget.replace(budget.clone());
        while lines.len() < root.multi_pv.clamp(1, root.moves.len()) {
            let found =
                self.exact.deepen(position, &rest, depth, &drawn, root.on_iteration).expect("a move is left");
            // After an interruption, a line from a shallower search would not compare with the others.
            if found.depth < depth && !lines.is_empty() {
                break;
            }
            depth = found.depth;
            rest.retain(|&other| other != found.best_move);
            lines.push(self.exact.principal_variation(position, &found, &drawn));
        }
        self.exact.budget = standing;
        Analysis::new(lines, depth, SearchStats { nodes: self.exact.stats.nodes - before, leaves: 0 })
    }
}

/// Whether `score` is a proof so long that a count of moves could end the game first.
#[inline]
fn may_be_spoilt(score: Score, game: &Checkers) -> bool {
    score.plies_to_end().is_some_and(|plies| plies as usize > game.countdown().sure_plies())
}

impl<E: Evaluator> Player<Checkers> for Searcher<E> {
    fn choose(&mut self, game: &Checkers, clock: Option<Clock>) -> Result<Move, Forfeit> {
        self.last = None;
        if let Some(forced) = game.position().only_move() {
            return Ok(forced);
        }
        let analysis = self.analyze(game, clock).ok_or(Forfeit::Resigned)?;
        self.last = Some(Finding::of(&analysis));
        Ok(analysis.best_move)
    }

    /// It searches even a forced move, so as to report its score, and keeps within `clock` even at a fixed depth.
    fn choose_reporting(
        &mut self,
        game: &Checkers,
        clock: Option<Clock>,
        report: &dyn Fn(&Analysis),
    ) -> Result<Move, Forfeit> {
        let analysis = self.best_move(game, self.budget(clock), Some(report)).ok_or(Forfeit::Resigned)?;
        report(&analysis);
        self.last = Some(Finding::of(&analysis));
        Ok(analysis.best_move)
    }

    fn last_finding(&self) -> Option<Finding> {
        self.last
    }

    fn set_limit(&mut self, limit: Limit) {
        Searcher::set_limit(self, limit);
    }

    fn set_stop(&mut self, stop: Stop) {
        Searcher::set_stop(self, stop);
    }

    fn stats(&self) -> SearchStats {
        self.exact.stats
    }
}
