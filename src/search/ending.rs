//! Choosing a move in a position that the database holds.

use super::{Line, Score};
use crate::checkers::{Checkers, Move};
use crate::endgame::{Database, Verdict};
use crate::game::{Game, Outcome};

/// A line for each of `moves`, the best first, or `None` if the database cannot tell.
///
/// The database knows no draw rule. So each line is played out, and one that a rule cuts short comes after
/// the wins that none does, and before the losses.
pub(super) fn lines(database: &Database, game: &Checkers, moves: &[Move]) -> Option<Vec<Line>> {
    let mut ranked = database.rank_moves(game.position())?;
    ranked.retain(|(legal, _)| moves.contains(legal));
    let play_out = |(first, verdict): (Move, Verdict)| {
        let mut end = game.clone();
        end.play(first);
        let drawn_at_once = end.outcome() == Some(Outcome::Draw);
        while verdict != Verdict::DRAW && end.outcome().is_none() {
            end.play(database.rank_moves(end.position())?[0].0);
        }
        let score = if drawn_at_once { Score::DRAW } else { Score::of_verdict(verdict, 0) };
        let cut_short = end.outcome() == Some(Outcome::Draw) && !drawn_at_once;
        let rank = score.0.signum() * if cut_short { 1 } else { 2 };
        Some((rank, Line { score, moves: end.moves()[game.moves().len()..].to_vec() }))
    };
    let mut lines: Vec<(i32, Line)> = ranked.into_iter().map(play_out).collect::<Option<_>>()?;
    lines.sort_by_key(|&(rank, _)| -rank);
    Some(lines.into_iter().map(|(_, line)| line).collect())
}
