//! An evaluator, a search and a limit: a player.

use std::time::{Duration, Instant};

use super::engine::{Budget, Engine};
use super::exact::DEEPEST;
use super::{Effort, Evaluator, Exact, Limit, Score, Stop};
use crate::checkers::{Checkers, Move};
use crate::game::{Clock, Forfeit, Player};

/// Kept on the clock for delays that the search cannot see, such as a busy machine.
const CLOCK_RESERVE: Duration = Duration::from_millis(50);

/// How many more moves a clock is expected to last for.
const MOVES_TO_PLAN_FOR: u32 = 25;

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

/// Chooses moves by searching over an [`Evaluator`].
pub struct Searcher<E> {
    exact: Exact<E>,
    /// Made on first use, as the exact search needs no table.
    engine: Option<Engine>,
    limit: Limit,
}

impl<E: Evaluator> Searcher<E> {
    /// A player that searches each move up to `limit`.
    pub fn new(evaluator: E, limit: Limit) -> Searcher<E> {
        Searcher { exact: Exact::new(evaluator), engine: None, limit }
    }

    /// Changes the limit for later moves.
    pub fn set_limit(&mut self, limit: Limit) {
        self.limit = limit;
    }

    /// Makes searches answer at once, with the best move so far, while `stop` is raised.
    pub fn set_stop(&mut self, stop: Stop) {
        self.exact.stop = Some(stop);
    }

    /// Searches the game's current position. `None` means that there is no legal move.
    ///
    /// The engine keeps within `clock` as well as its limit. The exact search looks at the game's history
    /// only at the root, where a move that repeats a position scores as a draw.
    pub fn analyze(&mut self, game: &Checkers, clock: Option<Clock>) -> Option<Analysis> {
        let (nodes, move_time) = match self.limit {
            Limit::Depth(depth) => return self.analyze_exactly(game, depth.clamp(1, DEEPEST)),
            Limit::Nodes(nodes) => (nodes, None),
            Limit::MoveTime(time) => (u64::MAX, Some(time)),
            Limit::Open => (u64::MAX, None),
        };
        let start = Instant::now();
        let (usual, longest) = clock.map(share_of).unzip();
        let budget = Budget {
            nodes,
            // The next depth would take about as long as all the others together.
            last_start: usual.and_then(|usual| start.checked_add(usual / 2)),
            deadline: move_time.into_iter().chain(longest).min().and_then(|time| start.checked_add(time)),
            stop: self.exact.stop.clone(),
        };
        let found =
            self.engine.get_or_insert_with(Engine::new).search(&mut self.exact.evaluator, game, &budget)?;
        self.exact.effort.nodes += found.nodes;
        Some(Analysis { best_move: found.best, score: found.score, depth: found.depth, nodes: found.nodes })
    }

    fn analyze_exactly(&mut self, game: &Checkers, depth: u32) -> Option<Analysis> {
        let before = self.exact.effort.nodes;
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
            nodes: self.exact.effort.nodes - before,
        })
    }

    /// All the work done so far.
    pub(crate) fn effort(&self) -> Effort {
        self.exact.effort
    }
}

/// The time that a move should take, and the most that it may.
fn share_of(clock: Clock) -> (Duration, Duration) {
    let usable = clock.remaining.saturating_sub(CLOCK_RESERVE);
    let usual = (usable / MOVES_TO_PLAN_FOR).saturating_add(clock.increment / 4 * 3);
    (usual, usual.saturating_mul(3).min(usable / 3))
}

impl<E: Evaluator> Player<Checkers> for Searcher<E> {
    fn choose(&mut self, game: &Checkers, clock: Option<Clock>) -> Result<Move, Forfeit> {
        let searched = || self.analyze(game, clock).map(|analysis| analysis.best_move);
        game.position().only_move().or_else(searched).ok_or(Forfeit::Resigned)
    }
}
