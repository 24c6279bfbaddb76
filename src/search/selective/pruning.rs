//! Forward pruning and reductions.

use crate::checkers::Position;
use crate::search::{Score, SearchParameters};

/// Natural logarithms in hundredths, by the midpoint rule.
const LOG: [i32; 64] = {
    let mut logs = [0; 64];
    let mut sum = 0;
    let mut n = 2;
    while n < 64 {
        sum += 20_000 / (2 * n as i32 - 1);
        logs[n] = sum / 100;
        n += 1;
    }
    logs
};

/// Reverse futility pruning applies up to this depth.
pub(super) const STATIC_PRUNING_DEPTH: i32 = 8;

/// ProbCut applies from this depth.
pub(super) const PROBCUT_DEPTH: i32 = 5;

/// ProbCut is not tried when the static evaluation is this far below beta.
pub(super) const PROBCUT_SHORTFALL: i32 = Score::PER_MAN / 10;

/// The depth of ProbCut's search where the mover must capture, in hundredths. ProbCut nests at each piece of a long
/// sacrifice, so with the usual share no depth would reach the point of it.
const PROBCUT_DEPTH_AT_A_CAPTURE: i32 = 75;

/// Each such amount by which the static evaluation falls short of alpha reduces late moves by another ply.
const SHORTFALL_PER_PLY: i32 = Score::PER_MAN / 4;

/// A quiet move that is not the first of its node.
pub(super) struct LateMove {
    pub rank: usize,
    /// From -300 to 300. The higher it is, the less the move is reduced.
    pub history_score: i32,
    /// How far the static evaluation of its node is below alpha.
    pub shortfall: i32,
    pub pv_node: bool,
    pub offers_capture: bool,
}

#[inline]
fn margin([constant, per_ply]: [i32; 2], depth: i32) -> i32 {
    constant + per_ply * depth
}

impl SearchParameters {
    /// Reverse futility pruning: whether the static evaluation is so far above `beta` that no search is needed.
    /// With few safe steps the mover may be in zugzwang, and the evaluation is not trusted.
    #[inline]
    pub(super) fn reverse_futility(
        &self,
        position: &Position,
        static_eval: Score,
        beta: Score,
        depth: i32,
    ) -> bool {
        static_eval >= beta.plus(margin(self.futility_margin, depth))
            && position.safe_steps().has_more_than(2)
    }

    /// ProbCut: the depth of a shallow search, and the margin by which it must beat beta to give a cutoff.
    #[inline]
    pub(super) fn probcut(&self, depth: i32, must_capture: bool) -> (i32, i32) {
        let share = if must_capture { PROBCUT_DEPTH_AT_A_CAPTURE } else { self.probcut_depth };
        ((depth * share / 100).max(1), margin(self.probcut_margin, depth))
    }

    /// The late-move reduction, in plies.
    #[inline]
    pub(super) fn reduction(&self, late: LateMove, depth: i32) -> i32 {
        let lateness = LOG[depth.min(63) as usize] * LOG[(late.rank + 1).min(63)] / 100;
        let kind = 100 * (i32::from(late.offers_capture) - i32::from(late.pv_node));
        let shortfall = (late.shortfall / (SHORTFALL_PER_PLY / 100)).clamp(-100, 200);
        let hundredths = self.reduction_base + lateness * self.reduction_growth / 100 + kind + shortfall
            - late.history_score * self.reduction_history / 100;
        (hundredths / 100).clamp(0, depth - 1)
    }
}
