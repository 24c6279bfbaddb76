//! What a network learns from.

use serde::{Deserialize, Serialize};

use crate::network::kernel::{Floats, Portable, Simd};
use crate::network::shape::Features;

/// How fast a lead in men turns into a won game.
const RESULT_PER_MAN: f32 = 0.6;

/// A board, and the result that it should predict for the side to move.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Example {
    pub features: Features,
    pub target: f32,
}

/// The result, from -1 to 1, that a lead of `men` predicts.
pub(crate) fn expected_result(men: f32) -> f32 {
    // The compiler drops the lanes that are not read.
    Portable.tanh(Portable.splat(RESULT_PER_MAN * men)).0[0]
}

/// [`expected_result`] of several leads, in about the time of one.
#[inline]
pub(crate) fn expected_results(men: Floats) -> Floats {
    Portable.tanh(Portable.mul(Portable.splat(RESULT_PER_MAN), men))
}
