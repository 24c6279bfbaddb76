//! What decides a position with few pieces without a search: the counts of short endings, and the database.

use super::node::Node;
use crate::checkers::{Checkers, Countdown, Position};
use crate::search::tablebase::Solver;
use crate::search::{Budget, Score, Tablebase};

/// The solver may visit one position for this many entries of the transposition table, which grows with the search.
const ENTRIES_PER_SOLVER_NODE: usize = 32;

/// One thread's knowledge of the endings along its line.
pub(super) struct Endings<'a> {
    /// A position with more pieces is none of its business.
    pub most_pieces: u32,
    /// Whether the last iteration found a win or a loss.
    pub is_decided: bool,
    /// The positions that would draw by occurring once more.
    drawing: Vec<Position>,
    /// For each ply, the last position with few pieces that was visited there.
    line: Vec<(Position, Countdown)>,
    database: Option<(&'a dyn Tablebase, Solver<'a>)>,
}

impl<'a> Endings<'a> {
    pub fn new(game: &Checkers, tablebase: Option<&'a dyn Tablebase>, budget: &'a Budget) -> Endings<'a> {
        let drawing = game.drawing_positions();
        let held = tablebase.map_or(0, Tablebase::pieces);
        let repeating = drawing.iter().map(Position::piece_count).max().unwrap_or(0);
        let solver_nodes = (budget.table_entries / ENTRIES_PER_SOLVER_NODE) as u64;
        Endings {
            most_pieces: game.rules().most_counted_pieces().max(held).max(repeating),
            is_decided: false,
            drawing,
            line: vec![(*game.position(), game.countdown()); usize::from(u8::MAX)],
            database: tablebase
                .map(|tablebase| (tablebase, tablebase.solver(game, solver_nodes).within(budget))),
        }
    }

    /// Counts the move to `position`, and returns whether that makes a draw.
    pub fn enter(&mut self, position: &Position, ply: usize, parent_key: u64) -> bool {
        let (before, counts) = self.line[ply - 1];
        // A parent that was never entered had more pieces, so this is a capture, and every count starts here.
        let countdown = match before.table_key() == parent_key {
            true => counts.after(&before, position),
            false => Countdown::start(position),
        };
        self.line[ply] = (*position, countdown);
        countdown.plies_left() == 0 || self.drawing.contains(position)
    }

    /// For a node that has been entered, the plies before a draw, and whether every count starts there.
    pub fn counts_at(&self, node: Node) -> (usize, bool) {
        let (position, countdown) = self.line[node.ply()];
        (countdown.plies_left(), countdown == Countdown::start(&position))
    }

    pub fn may_probe(&self, node: Node) -> bool {
        self.database.as_ref().is_some_and(|(tablebase, _)| node.pieces() <= tablebase.pieces())
    }

    /// The database's score for a node that has been entered. While a capture is in the air, the search goes on.
    ///
    /// A win is only a proof once its distance is known, and a long one once the solver has confirmed it. Both are
    /// slow, so they are done only in a search that is decided already, and where the score may reach the root.
    pub fn probe(&mut self, node: Node, alpha: Score, beta: Score) -> Option<Score> {
        let (position, countdown) = self.line[node.ply()];
        let (tablebase, solver) = self.database.as_mut()?;
        let score = Score::of_result(tablebase.quiet_result(&position)?);
        let is_enough =
            score == Score::DRAW || score >= beta.max(Score::DRAW) || score <= alpha.min(Score::DRAW);
        let may_reach_root = node.depth() >= 0 && (beta > alpha.plus(1) || beta.is_proof());
        if is_enough || !may_reach_root || !self.is_decided {
            return Some(score);
        }
        let table = tablebase.probe(&position)?;
        if solver.is_sure(table, countdown) {
            return Some(Score::of_verdict(table, node.ply()));
        }
        let confirmed = solver.confirm(&position, countdown);
        Some(confirmed.map_or(Score::of_unconfirmed(table), |verdict| Score::of_verdict(verdict, node.ply())))
    }
}
