//! The root: iterative deepening with aspiration windows, for one principal variation or several.

use std::time::Instant;

use super::node::Node;
use super::tree::Tree;
use crate::checkers::{Checkers, Move, Position};
use crate::search::root::Root;
use crate::search::{Analysis, Evaluator, Line, Score};

/// Reductions can hide a faster win for this many plies.
const PROOF_MARGIN: u32 = 8;

/// The margin on each side of the last iteration's score. It doubles after each failure, and past a man is infinite.
const ASPIRATION_WINDOW: i32 = Score::PER_MAN * 14 / 100;

/// From this depth on each iteration adds two plies. One adds so little work that most of the time would go on
/// searching the same tree again.
const DOUBLE_STEP_DEPTH: u32 = 5;

impl<E: Evaluator> Tree<'_, E> {
    /// `root` has at least one move.
    pub fn iterative_deepening(mut self, root: Root) -> Analysis {
        let mut lines: Vec<Line> =
            root.moves.iter().map(|&first| Line { score: Score::DRAW, moves: vec![first] }).collect();
        let budget = self.shared.budget;
        let multi_pv = root.multi_pv.clamp(1, lines.len());
        let soft_deadline = budget.soft_deadline();
        let mut result = Analysis::new(lines[..1].to_vec(), 0, self.stats);
        let wanted = |&depth: &u32| depth < DOUBLE_STEP_DEPTH || depth % 2 == 1 || depth == budget.depth;
        for depth in (1..=budget.depth).filter(wanted) {
            let searched = (0..multi_pv)
                .try_for_each(|rank| self.aspiration_search(root.game, &mut lines[rank..], depth));
            if searched.is_none() {
                // One line can be trusted from an iteration that was cut short, but several would not compare.
                if multi_pv == 1 {
                    result = Analysis::new(lines[..1].to_vec(), result.depth, self.stats);
                }
                break;
            }
            lines[..multi_pv].sort_by_key(|line| -line.score);
            result = Analysis::new(lines[..multi_pv].to_vec(), depth, self.stats);
            root.on_iteration.iter().for_each(|report| report(&result));
            self.endings.is_decided = result.lines.iter().any(|line| line.score.is_decisive());
            let proved =
                |line: &Line| line.score.plies_to_end().is_some_and(|plies| plies + PROOF_MARGIN <= depth);
            if result.lines.iter().all(proved) || soft_deadline.is_some_and(|soft| Instant::now() >= soft) {
                break;
            }
        }
        Analysis::new(result.lines, result.depth, self.stats)
    }

    /// Brings the best of `lines` to the front, first trying a narrow window around its last score.
    fn aspiration_search(&mut self, game: &Checkers, lines: &mut [Line], depth: u32) -> Option<()> {
        let mut width = if depth >= 4 && !lines[0].score.is_proof() { ASPIRATION_WINDOW } else { i32::MAX };
        let edge = |score: Score, width: i32| match width.abs() {
            ..=Score::PER_MAN => score.plus(width),
            _ => Score(Score::INFINITE.0 * width.signum()),
        };
        let mut alpha = edge(lines[0].score, -width);
        let mut beta = edge(lines[0].score, width);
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
        let position = game.position();
        let mut best = -Score::INFINITE;
        let root = Node::root(game, depth);
        for rank in 0..lines.len() {
            let played = lines[rank].moves[0];
            let to_beat = alpha.max(best);
            let score = self.try_root_move(position, root, played, rank == 0, to_beat, beta)?;
            best = best.max(score);
            if score > to_beat {
                lines[rank].score = score;
                // A move that fails high brings no principal variation, so it keeps its old one.
                if score < beta {
                    lines[rank].moves.splice(1.., self.pv[1].iter().rev().copied());
                }
                lines[..=rank].rotate_right(1);
                if score >= beta {
                    break;
                }
            }
        }
        Some(best)
    }

    /// A move that would become the best, and matches a known trap, is searched again with the trap's line extended.
    fn try_root_move(
        &mut self,
        position: &Position,
        root: Node,
        played: Move,
        first: bool,
        alpha: Score,
        beta: Score,
    ) -> Option<Score> {
        let next = position.after(played);
        let mut child = root.child(position, played, false, &[]);
        let trap = self.shared.traps.and_then(|traps| traps.line(position, played));
        if let Some(trap_line) = trap.filter(|line| may_be_missed(line, root.depth())) {
            if !first && self.pvs(&next, child, 0, false, alpha, alpha.plus(1))? <= alpha {
                return Some(alpha);
            }
            self.trap_line = trap_line;
            child = root.entering_trap_line().child(position, played, false, trap_line);
        }
        self.pvs(&next, child, 0, first, alpha, beta)
    }
}

/// A line that is well within the depth is seen without help, even with its steps reduced.
fn may_be_missed(line: &[Move], depth: i32) -> bool {
    let steps = line[1..].iter().filter(|played| !played.is_capture()).count() as i32;
    depth <= 4 * steps
}
