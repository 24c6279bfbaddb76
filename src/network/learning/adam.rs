//! AdamW: Adam with weight decay that is kept apart from the gradient.

use std::ops::Range;

use crate::network::kernel::{Floats, Simd, Work};

const BETA_1: f32 = 0.8;
const BETA_2: f32 = 0.99;

/// Damps the steps of weights whose gradients are rare and small.
const EPSILON: f32 = 1e-5;

/// The moving averages are not saved. While they are young their ratio is noisy, so the rate rises over so many steps.
const WARM_UP: f32 = 20.0;

/// Some of a bucket's weights, which share their decay and their limit. One job updates them.
pub(super) struct Adam {
    pub vectors: Range<usize>,
    is_decayed: bool,
    largest: f32,
    /// For each vector, the moving averages of its gradient and of that gradient's square.
    moments: Vec<[Floats; 2]>,
    steps: f32,
}

impl Adam {
    pub fn new(vectors: Range<usize>, is_decayed: bool, largest: f32) -> Adam {
        Adam { moments: vec![Default::default(); vectors.len()], vectors, is_decayed, largest, steps: 0.0 }
    }
}

pub(super) struct Step<'a> {
    pub adam: &'a mut Adam,
    /// Only those of `adam`.
    pub weights: &'a mut [Floats],
    /// The whole bucket's gradient over each shard.
    pub gradients: &'a [&'a [Floats]],
    pub examples: usize,
    pub rate: f32,
    pub decay: f32,
}

impl Work for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Step { adam, weights, gradients, examples, rate, decay } = self;
        let Some((first, others)) = gradients.split_first() else { return };
        let mut sums = first[adam.vectors.clone()].to_vec();
        for gradient in others {
            simd.add_all(&mut sums, &gradient[adam.vectors.clone()]);
        }

        adam.steps += 1.0;
        let rate = rate * (adam.steps / WARM_UP).min(1.0);
        let correction = (1.0 - libm::powf(BETA_2, adam.steps)).sqrt();
        let stride = simd.splat(rate * correction / (1.0 - libm::powf(BETA_1, adam.steps)));
        let epsilon = simd.splat(EPSILON * correction);
        let share = simd.splat((examples as f32).recip());
        let kept = simd.splat(if adam.is_decayed { 1.0 - rate * decay } else { 1.0 });
        for ((weight, [momentum, variance]), sum) in weights.iter_mut().zip(&mut adam.moments).zip(sums) {
            let mean = simd.mul(sum, share);
            let square = simd.mul(mean, mean);
            *momentum = simd.mul_add(simd.sub(*momentum, mean), simd.splat(BETA_1), mean);
            *variance = simd.mul_add(simd.sub(*variance, square), simd.splat(BETA_2), square);
            let step = simd.div(simd.mul(stride, *momentum), simd.add(simd.sqrt(*variance), epsilon));
            *weight = simd.clamp(simd.sub(simd.mul(*weight, kept), step), -adam.largest, adam.largest);
        }
    }
}
