//! What an endgame database says about a game, under the game's draw rules.

mod solver;
#[cfg(test)]
mod tests;

use super::{Budget, Line, Score, Verdict, Wdl};
use crate::checkers::{Checkers, Move, Position};
use crate::game::Game;
use solver::RankedMove;
pub(super) use solver::Solver;

/// What a search needs of an endgame database.
pub(crate) trait Tablebase: Send + Sync {
    /// No position with more pieces is held.
    fn pieces(&self) -> u32;

    /// The result if no draw rule applied. `None` if the position is not held, or cannot be read.
    fn probe(&self, position: &Position) -> Option<Verdict>;

    /// The same if it is a loss, and else `Some(None)`. A loss is quicker to find than a win.
    fn loss(&self, position: &Position) -> Option<Option<Verdict>>;

    /// The same without its distance, which is quick enough for a search. `None` also if either side has a capture.
    fn quiet_result(&self, position: &Position) -> Option<Wdl>;
}

/// The most positions that the solver visits to choose a move.
const ROOT_NODES: u64 = 500_000;

impl dyn Tablebase + '_ {
    /// Finds results under the draw rules, in `game` and what may follow from it. It visits at most `nodes` positions.
    pub fn solver(&self, game: &Checkers, nodes: u64) -> Solver<'_> {
        Solver::new(self, game, nodes)
    }
}

/// The lines of the best `count` of `moves`, the best first, or `None` if the database cannot tell.
///
/// If the best move draws, so do all the first lines, and any of them may be played. They are more than `count` if
/// nothing sets them apart.
pub(super) fn root_lines(
    tablebase: &dyn Tablebase,
    game: &Checkers,
    moves: &[Move],
    count: usize,
    budget: &Budget,
) -> Option<Vec<Line>> {
    let mut solver = tablebase.solver(game, ROOT_NODES).within(budget);
    let mut ranked = solver.rank_moves(game, moves, count)?;
    // A win that only a count of moves spoils is the draw with the best chances.
    if ranked.first()?.table.is_win() {
        ranked.truncate(count);
    }
    Some(ranked.into_iter().map(|first| best_line(&mut solver, game, first, budget)).collect())
}

/// A win or a loss is played to its end, as far as time allows.
fn best_line(solver: &mut Solver, game: &Checkers, first: RankedMove, budget: &Budget) -> Line {
    let Some(verdict) = first.verdict else {
        return Line { score: Score::of_unconfirmed(first.table), moves: vec![first.played] };
    };
    let mut end = Checkers::resume(*game.position(), game.past());
    end.play(first.played);
    while verdict != Verdict::DRAW && end.outcome().is_none() && !budget.is_up() {
        match solver.rank_moves(&end, &end.legal_moves(), 1).as_deref() {
            Some([RankedMove { played, verdict: Some(_), .. }, ..]) => end.play(*played),
            _ => break,
        }
    }
    Line { score: Score::of_verdict(verdict, 0), moves: end.moves().to_vec() }
}

impl Score {
    /// The database's verdict on a position `ply` plies from the root.
    #[inline]
    pub(super) fn of_verdict(verdict: Verdict, ply: usize) -> Score {
        match verdict.plies() {
            None => Score::DRAW,
            Some(plies) if verdict.is_win() => -Score::loss_at(ply + plies),
            Some(plies) => Score::loss_at(ply + plies),
        }
    }

    /// For a table's result whose distance has not been looked up: as if that were the longest.
    #[inline]
    pub(super) fn of_result(result: Wdl) -> Score {
        let loss = || Score::of_unconfirmed(Verdict::ending_in(Verdict::MOST_PLIES));
        match result {
            Wdl::Win => -loss(),
            Wdl::Draw => Score::DRAW,
            Wdl::Loss => loss(),
        }
    }

    /// Whether it is a table's win or loss, or a proof.
    pub(super) fn is_decisive(self) -> bool {
        self.max(-self) >= Score::of_result(Wdl::Win)
    }

    /// For a table's win or loss that a draw rule may spoil. It is no proof, but beats any evaluation that a game gives.
    pub(super) fn of_unconfirmed(verdict: Verdict) -> Score {
        let men = 50.0 - verdict.plies().unwrap_or(0) as f32 / 100.0;
        Score::from_men(if verdict.is_win() { men } else { -men })
    }
}
