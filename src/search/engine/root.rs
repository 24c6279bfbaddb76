//! The root: iterative deepening over its moves, for the best one or the best few.

use super::order::Label;
use super::tree::{Node, Tree};
use crate::checkers::{Checkers, Move, Position};
use crate::search::{Evaluator, Line, Score, SearchResult};

/// Reductions can hide a faster win for this many plies.
const PROOF_MARGIN: u32 = 8;

/// On each side of the last depth's score. It doubles after each miss, and past a man it is dropped.
const FIRST_WINDOW: i32 = Score::PER_MAN / 10;

impl<'a, E: Evaluator> Tree<'a, E> {
    /// The best `count` of `moves`, of which there is at least one.
    pub fn deepen(mut self, game: &Checkers, moves: &[Move], count: usize) -> SearchResult {
        let mut lines: Vec<Line> =
            moves.iter().map(|&first| Line { score: Score::DRAW, moves: vec![first] }).collect();
        let (budget, count) = (self.shared.budget, count.clamp(1, moves.len()));
        let (mut finished, mut finished_depth) = (lines[..1].to_vec(), 0);
        for depth in 1..=budget.depth {
            let searched = (0..count).try_for_each(|place| self.aspire(game, &mut lines[place..], depth));
            if searched.is_none() {
                // One line can be trusted from a depth that was cut short, but several would not compare.
                if count == 1 {
                    finished = lines[..1].to_vec();
                }
                break;
            }
            lines[..count].sort_by_key(|line| -line.score);
            (finished, finished_depth) = (lines[..count].to_vec(), depth);
            let proved =
                |line: &Line| line.score.plies_to_end().is_some_and(|plies| plies + PROOF_MARGIN <= depth);
            if finished.iter().all(proved) || !budget.allows_another_depth() {
                break;
            }
        }
        SearchResult { lines: finished, depth: finished_depth, stats: self.stats }
    }

    /// Brings the best of `lines` to the front, first trying a narrow window around its last score.
    fn aspire(&mut self, game: &Checkers, lines: &mut [Line], depth: u32) -> Option<()> {
        let mut width = if depth >= 4 && !lines[0].score.is_proof() { FIRST_WINDOW } else { i32::MAX };
        let edge = |score: Score, width: i32| match width.abs() {
            ..=Score::PER_MAN => score.plus(width),
            _ => Score(Score::INFINITE.0 * width.signum()),
        };
        let (mut alpha, mut beta) = (edge(lines[0].score, -width), edge(lines[0].score, width));
        loop {
            let score = self.search_root(game, lines, depth, alpha, beta)?;
            width = if score.is_proof() { i32::MAX } else { width.saturating_mul(2) };
            match score {
                _ if score <= alpha => alpha = edge(score, -width),
                _ if score >= beta => beta = edge(score, width),
                _ => return Some(()),
            }
        }
    }

    fn search_root(
        &mut self,
        game: &Checkers,
        lines: &mut [Line],
        depth: u32,
        alpha: Score,
        beta: Score,
    ) -> Option<Score> {
        let (position, mut best) = (game.position(), -Score::INFINITE);
        let root = Node {
            depth: depth as i32,
            ply: 0,
            quiet_plies: game.quiet_plies(),
            last: Label::default(),
            script: &[],
        };
        for rank in 0..lines.len() {
            let (played, to_beat) = (lines[rank].moves[0], alpha.max(best));
            let score = self.try_root_move(position, root, played, rank == 0, to_beat, beta)?;
            best = best.max(score);
            if score > to_beat {
                lines[rank].score = score;
                // A move that overshoots the window brings no line, and its last one is better than none.
                if score < beta {
                    lines[rank].moves.splice(1.., self.lines[1].iter().rev().copied());
                }
                lines[..=rank].rotate_right(1);
                if score >= beta {
                    break;
                }
            }
        }
        Some(best)
    }

    /// A move that is about to lead and matches a trap is searched along the trap's line.
    fn try_root_move(
        &mut self,
        position: &Position,
        root: Node<'a>,
        played: Move,
        first: bool,
        alpha: Score,
        beta: Score,
    ) -> Option<Score> {
        let (next, mut below) = (position.after(played), root.below(position, played, false));
        let trap = self.shared.traps.and_then(|traps| traps.line(position, played));
        if let Some(script) = trap.filter(|line| may_be_missed(line, root.depth)) {
            if !first && self.try_move(&next, below, 0, false, alpha, alpha.plus(1))? <= alpha {
                return Some(alpha);
            }
            below = Node { script, ..root }.below(position, played, false);
        }
        self.try_move(&next, below, 0, first, alpha, beta)
    }
}

/// A line that is well within the depth is seen without help, even with its steps reduced.
fn may_be_missed(line: &[Move], depth: i32) -> bool {
    let steps = line[1..].iter().filter(|played| !played.is_capture()).count() as i32;
    depth <= 4 * steps
}
