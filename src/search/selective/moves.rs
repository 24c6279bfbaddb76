//! The loops over a node's moves: their order, and how deeply each is searched.
//!
//! The transposition table names a step by its [`Step::index`], and a capture by its place in the move list.

use arrayvec::ArrayVec;

use super::node::Node;
use super::pruning::LateMove;
use super::tables::busy::Busy;
use super::tables::history::HISTORY_LIMIT;
use super::tree::Tree;
use crate::checkers::{MoveList, Position, Step};
use crate::search::{Evaluator, Score};

/// The board has no more ways to leave a square.
const MOST_STEPS: usize = 98;

/// Up to this depth, a cutoff by the first step teaches the history nothing.
const SHALLOW_DEPTH: i32 = 3;

/// From this depth on, a late move is worth leaving to the thread that is busy with it.
const SHARED_DEPTH: i32 = 7;

/// A move's name in the low byte, under its priority.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate(i32);

impl Candidate {
    #[inline(always)]
    fn new(name: u8, priority: i32) -> Candidate {
        Candidate(priority << 8 | i32::from(name))
    }

    #[inline(always)]
    fn name(self) -> u8 {
        self.0 as u8
    }

    #[inline(always)]
    fn priority(self) -> i32 {
        self.0 >> 8
    }
}

/// One pass of a selection sort, without branches: most nodes need only their first move.
#[inline(always)]
fn bring_best_to_front(candidates: &mut [Candidate]) -> Candidate {
    let mut best = candidates[0];
    for other in &mut candidates[1..] {
        (best, *other) = (Candidate(best.0.max(other.0)), Candidate(best.0.min(other.0)));
    }
    candidates[0] = best;
    best
}

/// The same among the steps that no other thread is `busy` with, if there are any.
#[inline(never)]
fn bring_best_free_to_front(candidates: &mut [Candidate], position: &Position, busy: &Busy) -> Candidate {
    let is_free =
        |step: Candidate| !busy.contains(position.after_step(Step::from_index(step.name())).table_key());
    let best = (0..candidates.len()).max_by_key(|&at| (is_free(candidates[at]), candidates[at]));
    candidates.swap(0, best.unwrap_or(0));
    candidates[0]
}

impl<E: Evaluator> Tree<'_, E> {
    /// The best score and its capture. `tt_move` comes first, then the larger captures. A forced one costs no depth.
    #[inline(never)]
    pub fn search_captures(
        &mut self,
        position: &Position,
        jumpers: u32,
        node: Node,
        tt_move: Option<u8>,
        alpha: Score,
        beta: Score,
    ) -> Option<(Score, u8)> {
        let mut captures = MoveList::new();
        position.captures(jumpers, &mut captures);
        let mut order = ArrayVec::<Candidate, 160>::new();
        let mut best = (-Score::INFINITE, 0);
        for (name, &capture) in (0..).zip(&captures) {
            let on_trap_line = node.on_trap_line && self.trap_line[node.ply()] == capture;
            let preference = 2 * i32::from(on_trap_line) + i32::from(tt_move == Some(name));
            order.push(Candidate::new(name, 16 * preference + capture.capture_count() as i32));
        }
        for rank in 0..order.len() {
            let name = bring_best_to_front(&mut order[rank..]).name();
            let capture = captures[usize::from(name)];
            let child = node.child(position, capture, captures.len() == 1, self.trap_line);
            let score = self.pvs(&position.after(capture), child, 0, rank == 0, alpha.max(best.0), beta)?;
            if score > best.0 {
                best = (score, name);
                if score >= beta {
                    break;
                }
                self.update_pv(node.ply(), capture, score > alpha);
            }
        }
        Some(best)
    }

    /// The best score and its step. The others are ranked by history only if `tt_move` gives no cutoff.
    #[inline(never)]
    pub fn search_steps(
        &mut self,
        position: &Position,
        node: Node,
        tt_move: Option<u8>,
        static_eval: Score,
        alpha: Score,
        beta: Score,
    ) -> Option<(Score, u8)> {
        let mut unranked = position.steps();
        let depth = node.depth();
        let mut order = ArrayVec::<Candidate, MOST_STEPS>::new();
        let mut best = (-Score::INFINITE, 0);
        let first = match node.on_trap_line {
            true => position.step_of(self.trap_line[node.ply()]),
            false => tt_move.map(Step::from_index).filter(|&step| unranked.contains(step)),
        };
        if let Some(step) = first {
            order.push(Candidate::new(step.index(), 0));
            unranked = unranked.without(step.into());
        }
        for rank in 0.. {
            if rank == order.len() {
                std::mem::take(&mut unranked).each(|step| {
                    let history = self.thread.history.score(position, step, node.previous);
                    order.push(Candidate::new(step.index(), history));
                });
                if rank == order.len() {
                    break;
                }
            }
            // Once the first step has failed, all the others will probably be needed.
            if rank == 1 {
                for later in &order[1..] {
                    self.prefetch(position.after_step(Step::from_index(later.name())).table_key(), depth - 1);
                }
            }
            let busy = self.shared.busy.as_ref().filter(|_| rank > 0 && depth >= SHARED_DEPTH);
            let chosen = match busy {
                Some(busy) => bring_best_free_to_front(&mut order[rank..], position, busy),
                None => bring_best_to_front(&mut order[rank..]),
            };
            let played = position.move_of(Step::from_index(chosen.name()));
            let next = position.after(played);
            let child = node.child(position, played, false, self.trap_line);
            let mut reduction = 0;
            if rank > 0 && depth > 1 {
                let late = LateMove {
                    rank,
                    history_score: 100 * chosen.priority() / HISTORY_LIMIT,
                    shortfall: alpha.0 - static_eval.0,
                    pv_node: beta > alpha.plus(1),
                    offers_capture: next.must_capture(),
                };
                reduction = self.parameters.reduction(late, depth);
            }
            busy.iter().for_each(|busy| busy.insert(next.table_key()));
            let score = self.pvs(&next, child, reduction, rank == 0, alpha.max(best.0), beta)?;
            busy.iter().for_each(|busy| busy.remove(next.table_key()));
            if score > best.0 {
                best = (score, chosen.name());
                if score >= beta {
                    if rank > 0 || depth > SHALLOW_DEPTH {
                        let tried = order[..=rank].iter().map(|tried| Step::from_index(tried.name()));
                        self.thread.history.update(position, tried, node.previous, depth);
                    }
                    break;
                }
                self.update_pv(node.ply(), played, score > alpha);
            }
        }
        Some(best)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_that_another_thread_is_busy_with_comes_last() {
        let (position, busy) = (Position::START, Busy::new());
        let steps = Vec::from_iter(position.steps().take(3));
        busy.insert(position.after_step(steps[2]).table_key());
        let mut order =
            Vec::from_iter((0..).zip(&steps).map(|(priority, step)| Candidate::new(step.index(), priority)));
        let taken =
            [0, 1, 2].map(|rank| bring_best_free_to_front(&mut order[rank..], &position, &busy).priority());
        assert_eq!(taken, [1, 0, 2]);
    }
}
