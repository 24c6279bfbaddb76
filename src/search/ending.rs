//! Choosing a move in a position that the database holds.

use super::{Budget, Line, Score};
use crate::checkers::{Checkers, Move};
use crate::endgame::{Database, Verdict};
use crate::game::{Game, Outcome};

/// A line for each of `moves`, the best first, or `None` if the database cannot tell.
///
/// The database knows no draw rule. So lines are played out, as far as time allows and until `count` wins are
/// sure. One that a rule cuts short comes after the wins that none does, and before the losses.
pub(super) fn lines(
    database: &Database,
    game: &Checkers,
    moves: &[Move],
    count: usize,
    budget: &Budget,
) -> Option<Vec<Line>> {
    let mut lines: Vec<(i32, Line)> = Vec::new();
    for (first, verdict) in database.rank_moves(game.position())? {
        if !moves.contains(&first) || lines.iter().filter(|(rank, _)| *rank > 1).count() >= count {
            continue;
        }
        let mut end = game.clone();
        end.play(first);
        let drawn_at_once = end.outcome() == Some(Outcome::Draw);
        while verdict != Verdict::DRAW && end.outcome().is_none() && !budget.is_up() {
            end.play(database.rank_moves(end.position())?[0].0);
        }
        let score = if drawn_at_once { Score::DRAW } else { Score::of_verdict(verdict, 0) };
        let rank = score.0.signum() * if end.outcome() == Some(Outcome::Draw) { 1 } else { 2 };
        lines.push((rank, Line { score, moves: end.moves()[game.moves().len()..].to_vec() }));
    }
    lines.sort_by_key(|&(rank, _)| -rank);
    Some(lines.into_iter().map(|(_, line)| line).collect())
}
