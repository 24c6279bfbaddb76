//! Alpha-beta for the papers' networks, which take as long over one leaf as the search does over thirty nodes.
//!
//! It spends more on each node to score fewer leaves: the history heuristic orders steps, and an [`Envelope`] proves
//! most leaves to lie outside the window. Neither changes minimax's value. It also knows the papers' extensions.

use std::cmp::Reverse;

use super::horizon::Horizon;
use super::{STOPPABLE_DEPTH, SearchStats};
use crate::checkers::{Color, MoveList, Position, Square, Step, Steps};
use crate::search::envelope::Envelope;
use crate::search::{Budget, Evaluator, Score, evaluate_for};

/// History scores stay within this.
const HISTORY_LIMIT: i32 = 1 << 13;
const HISTORY_BONUS: i32 = 400;
const KILLER_BONUS: i32 = 3000;

/// A node that these many steps have not cut off will search them all, in whatever order.
const ORDERED_STEPS: usize = 3;

/// For Black and White, the squares from which a man's step crowns him.
const BEFORE_CROWNING: [u32; 2] = {
    let (mut rows, mut bit) = ([0; 2], 0);
    while bit < 32 {
        match Square::from_bit(bit).number() {
            25..=28 => rows[0] |= 1 << bit,
            5..=8 => rows[1] |= 1 << bit,
            _ => {}
        }
        bit += 1;
    }
    rows
};

/// What orders steps. It lasts from one search to the next.
pub(super) struct Ordering {
    /// By side, then by whether a king moves, then by step.
    history: [[[i16; 128]; 2]; 2],
    /// For each ply, the step that was last best there.
    killers: [u8; 256],
}

impl Default for Ordering {
    fn default() -> Ordering {
        Ordering { history: [[[0; 128]; 2]; 2], killers: [0; 256] }
    }
}

impl Ordering {
    #[inline(always)]
    fn history(&mut self, position: &Position, step: Step) -> &mut i16 {
        let is_king = position.kings() >> (step.index() % 32) & 1;
        &mut self.history[position.turn() as usize][is_king as usize][usize::from(step.index() % 128)]
    }

    #[inline(always)]
    fn likeliest(&mut self, position: &Position, steps: Steps, ply: u8) -> Step {
        let (killer, mut best) = (self.killers[usize::from(ply)], i32::MIN);
        steps.each(|step| {
            let score =
                i32::from(*self.history(position, step)) + KILLER_BONUS * i32::from(step.index() == killer);
            best = best.max(score << 8 | i32::from(step.index()));
        });
        Step::from_index(best as u8)
    }

    /// Rewards the `best` of the steps that were tried, and penalises the others. Gravity keeps scores in range.
    #[inline(always)]
    fn update(&mut self, position: &Position, tried: Steps, best: Step, depth: u32, ply: u8) {
        self.killers[usize::from(ply)] = best.index();
        let bonus = (HISTORY_BONUS * depth as i32).min(HISTORY_LIMIT / 4);
        tried.each(|step| {
            let (score, change) =
                (self.history(position, step), if step.index() == best.index() { bonus } else { -bonus });
            *score += (change - i32::from(*score) * bonus / HISTORY_LIMIT) as i16;
        });
    }
}

#[derive(Clone, Copy)]
struct Node<H> {
    horizon: H,
    ply: u8,
    /// The mover's lead, as the envelope counts it.
    material: i32,
}

/// One search below a root.
pub(super) struct Frugal<'a, E> {
    pub evaluator: &'a mut E,
    pub envelope: Envelope,
    pub ordering: &'a mut Ordering,
    pub stats: &'a mut SearchStats,
    pub budget: Option<&'a Budget>,
    pub root: Color,
}

impl<E: Evaluator> Frugal<'_, E> {
    /// Fail-soft alpha-beta: exact between `alpha` and `beta`, and a bound outside them.
    pub fn value<H: Horizon>(
        &mut self,
        position: &Position,
        horizon: H,
        ply: u8,
        alpha: Score,
        beta: Score,
    ) -> Score {
        self.search(position, Node { horizon, ply, material: self.envelope.material(position) }, alpha, beta)
    }

    #[inline(always)]
    fn search<H: Horizon>(&mut self, position: &Position, node: Node<H>, alpha: Score, beta: Score) -> Score {
        self.stats.nodes += 1;
        let (jumpers, is_leaf) = (position.jumpers(), node.horizon.depth() == 0);
        if jumpers != 0 && (!is_leaf || node.horizon.extends_captures()) {
            return self.search_captures(position, jumpers, node, alpha, beta);
        }
        let steps = position.steps();
        if steps.is_empty() && jumpers == 0 {
            return Score::loss_at(node.ply.into());
        }
        if !is_leaf {
            return self.search_steps(position, steps, node, alpha, beta);
        }
        match self.bounds::<H>(position.turn(), node.material) {
            [_, highest] if highest <= alpha => highest,
            [lowest, _] if lowest >= beta => lowest,
            _ => {
                self.stats.leaves += 1;
                evaluate_for(H::ROOT_VIEW.then_some(self.root), self.evaluator, position)
            }
        }
    }

    /// The lowest and highest score of a leaf at which `mover` has this lead.
    #[inline(always)]
    fn bounds<H: Horizon>(&self, mover: Color, material: i32) -> [Score; 2] {
        let [low, high] = self.envelope.rest;
        let rest = if H::ROOT_VIEW && mover != self.root { [-high, -low] } else { [low, high] };
        rest.map(|rest| Score(material + rest))
    }

    #[inline(never)]
    fn search_steps<H: Horizon>(
        &mut self,
        position: &Position,
        steps: Steps,
        node: Node<H>,
        alpha: Score,
        beta: Score,
    ) -> Score {
        // An extension can leave one ply more than the root had.
        if node.horizon.depth() > STOPPABLE_DEPTH && self.budget.is_some_and(Budget::is_up) {
            return Score::DRAW;
        }
        let horizon = node.horizon.after(!steps.has_more_than(1), false);
        let is_last = horizon.depth() == 0;
        let quiet = if is_last && !horizon.extends_captures() { steps } else { position.safe_steps() };
        let crowning = position.men_of_each()[0] & BEFORE_CROWNING[position.turn() as usize];
        let (mut rest, mut best) = (steps, -Score::INFINITE);
        if is_last {
            // Futility pruning, made exact: these steps all lead to leaves with the same bounds.
            let alike = quiet.of(!crowning);
            let [highest, lowest] = self.bounds::<H>(!position.turn(), -node.material).map(|bound| -bound);
            if lowest >= beta && !alike.is_empty() {
                return lowest;
            }
            if highest <= alpha && !can_be_blocked(&position.passed()) {
                (rest, best) = (steps.without(alike), highest);
            }
        }

        let (untried, mut best_step, mut count) = (rest, Step::from_index(0), 0);
        while !rest.is_empty() {
            let preferred = Some(rest.among(quiet)).filter(|set| !set.is_empty()).unwrap_or(rest);
            let step = match count < ORDERED_STEPS {
                true => self.ordering.likeliest(position, preferred, node.ply),
                false => preferred.first(),
            };
            (rest, count) = (rest.without(step.into()), count + 1);
            let gain = self.envelope.crown * (crowning >> (step.index() % 32) & 1) as i32;
            let child = Node { horizon, ply: node.ply + 1, material: -node.material - gain };
            let score = -self.search(&position.after_step(step), child, -beta, -alpha.max(best));
            if score > best {
                (best, best_step) = (score, step);
                if best >= beta {
                    break;
                }
            }
        }
        if best > alpha {
            self.ordering.update(position, untried.without(rest), best_step, node.horizon.depth(), node.ply);
        }
        best
    }

    #[inline(never)]
    fn search_captures<H: Horizon>(
        &mut self,
        position: &Position,
        jumpers: u32,
        node: Node<H>,
        alpha: Score,
        beta: Score,
    ) -> Score {
        let mut captures = MoveList::new();
        position.captures(jumpers, &mut captures);
        captures.sort_unstable_by_key(|capture| Reverse(capture.capture_count()));
        let (horizon, mut best) = (node.horizon.after(captures.len() == 1, true), -Score::INFINITE);
        for &capture in &captures {
            let next = position.after(capture);
            let material = -node.material - self.envelope.gain(position, capture, &next);
            debug_assert_eq!(material, self.envelope.material(&next));
            let child = Node { horizon, ply: node.ply + 1, material };
            best = best.max(-self.search(&next, child, -beta, -alpha.max(best)));
            if best >= beta {
                break;
            }
        }
        best
    }
}

/// Whether one step by the other side might leave the mover no move. It takes one square, which two men or four
/// pieces can reach. A flying king's further steps lie behind his first ones.
#[inline(always)]
fn can_be_blocked(position: &Position) -> bool {
    let steps = position.steps().of(position.occupied());
    if position.kings_of_each()[0] == 0 { !steps.has_more_than(2) } else { !steps.has_more_than(4) }
}
