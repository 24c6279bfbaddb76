//! How much of the tree is cut short. Margins were tuned by matches, for evaluators that answer in men.

use crate::search::Score;

/// Hundredths of a man, the unit of these margins.
const CENT: i32 = Score::PER_MAN / 100;

/// Natural logarithms in hundredths, by the midpoint rule.
const LOG: [i32; 64] = {
    let (mut logs, mut sum, mut n) = ([0; 64], 0, 2);
    while n < 64 {
        sum += 20_000 / (2 * n as i32 - 1);
        logs[n] = sum / 100;
        n += 1;
    }
    logs
};

/// Up to this depth a quiet node is first judged by the evaluator alone.
pub(super) const STATIC_PRUNING_DEPTH: i32 = 6;

/// From this depth a node is first searched less deeply, against a higher bar.
pub(super) const PROBCUT_DEPTH: i32 = 3;

/// Whether a guess is so far above `beta` that no search is needed: reverse futility pruning.
#[inline]
pub(super) fn is_far_ahead(static_eval: Score, beta: Score, depth: i32) -> bool {
    static_eval >= beta.plus((10 + 7 * depth) * CENT)
}

/// Whether a guess is so far below `alpha` that a ply less will do: razoring.
#[inline]
pub(super) fn is_far_behind(static_eval: Score, alpha: Score, depth: i32) -> bool {
    depth <= 4 && static_eval < alpha.plus(-(30 + 15 * depth) * CENT)
}

/// The depth of a trial search, and the margin by which it must beat beta to stand for the real one: ProbCut.
#[inline]
pub(super) fn probcut(depth: i32) -> (i32, i32) {
    (depth * 2 / 5, (10 + depth) * CENT)
}

/// A quiet move that is not the first of its node.
pub(super) struct LateMove {
    pub rank: usize,
    /// From -2 to 2 plies, in hundredths, by its history.
    pub promise: i32,
    pub in_principal_node: bool,
    pub offers_capture: bool,
}

impl LateMove {
    /// By how many plies it is searched less deeply at first.
    #[inline]
    pub fn reduction(&self, depth: i32) -> i32 {
        let lateness = LOG[depth.min(63) as usize] * LOG[(self.rank + 1).min(63)] / 100 * 45 / 100;
        let kind = 100 * (i32::from(self.offers_capture) - i32::from(self.in_principal_node));
        ((50 + lateness + kind - self.promise) / 100).clamp(0, depth - 1)
    }
}
