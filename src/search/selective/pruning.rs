//! Forward pruning and reductions. Their margins were tuned by matches, for evaluators that answer in men.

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

/// Reverse futility pruning applies up to this depth.
pub(super) const STATIC_PRUNING_DEPTH: i32 = 6;

/// ProbCut applies from this depth.
pub(super) const PROBCUT_DEPTH: i32 = 3;

/// Reverse futility pruning: whether the static evaluation is so far above `beta` that no search is needed.
#[inline]
pub(super) fn reverse_futility(static_eval: Score, beta: Score, depth: i32) -> bool {
    static_eval >= beta.plus((10 + 7 * depth) * CENT)
}

/// Razoring: whether the static evaluation is so far below `alpha` that a ply less will do.
#[inline]
pub(super) fn razoring(static_eval: Score, alpha: Score, depth: i32) -> bool {
    depth <= 4 && static_eval < alpha.plus(-(30 + 15 * depth) * CENT)
}

/// ProbCut: the depth of a shallow search, and the margin by which it must beat beta to give a cutoff.
#[inline]
pub(super) fn probcut(depth: i32) -> (i32, i32) {
    (depth * 2 / 5, (10 + depth) * CENT)
}

/// A quiet move that is not the first of its node.
pub(super) struct LateMove {
    pub rank: usize,
    /// Lessens the reduction, by -200 to 200 hundredths of a ply.
    pub history_score: i32,
    pub pv_node: bool,
    pub offers_capture: bool,
}

impl LateMove {
    /// The late-move reduction, in plies.
    #[inline]
    pub fn reduction(&self, depth: i32) -> i32 {
        let lateness = LOG[depth.min(63) as usize] * LOG[(self.rank + 1).min(63)] / 100 * 45 / 100;
        let kind = 100 * (i32::from(self.offers_capture) - i32::from(self.pv_node));
        ((50 + lateness + kind - self.history_score) / 100).clamp(0, depth - 1)
    }
}
