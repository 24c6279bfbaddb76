//! The gradient of the cross-entropy over one shard of a batch.
//!
//! Examples arrive in the order of their games, so neighbours differ in a few features and patterns. The forward sums
//! are updated by that difference. So is the gradient: the share of a feature or a pattern is the running total of the
//! first layer's errors when it goes off, less that total when it came on.

use bytemuck::{cast_slice, cast_slice_mut};

use super::dense::Arrangement;
use super::example::{Example, expected_result};
use super::patterns::PatternGradient;
use crate::network::kernel::{Floats, Simd, Work};
use crate::network::shape::{FEATURES, Features, Patterns};

/// What one job finds out from its examples. Its memory serves step after step.
#[derive(Default)]
pub(super) struct Shard {
    /// In the order of the [`Arrangement`].
    pub dense: Vec<Floats>,
    pub patterns: PatternGradient,
    pub squared_error: f32,
}

/// Fills `shard` from `examples`, which are all for the bucket that has these `weights`.
pub(super) struct Gradient<'a> {
    pub arrangement: &'a Arrangement,
    pub weights: &'a [Floats],
    pub patterns: &'a Patterns,
    pub examples: &'a [Example],
}

/// One hidden layer's part in the current example.
struct Units {
    sums: Vec<Floats>,
    values: Vec<Floats>,
    /// The loss's slope by each value.
    errors: Vec<Floats>,
}

/// The first layer's running state over a shard.
struct Running {
    features: Features,
    /// Without the patterns.
    sums: Vec<Floats>,
    direct_sum: f32,
    errors: Vec<Floats>,
    output_error: f32,
}

impl Work for (Gradient<'_>, &mut Shard) {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (network, shard) = self;
        let Gradient { arrangement, weights, patterns, examples } = network;
        let zeros = |length| vec![Floats::default(); length];
        let widths = arrangement.layers.iter().map(|layer| layer.input_vectors);
        let mut hidden: Vec<Units> =
            widths.map(|n| Units { sums: zeros(n), values: zeros(n), errors: zeros(n) }).collect();
        let biases = FEATURES * arrangement.width..(FEATURES + 1) * arrangement.width;
        let mut running = Running {
            features: Features::default(),
            sums: weights[biases.clone()].to_vec(),
            direct_sum: 0.0,
            errors: zeros(arrangement.width),
            output_error: 0.0,
        };
        shard.dense.clear();
        shard.dense.resize(arrangement.vectors, Floats::default());
        shard.squared_error = 0.0;
        shard.patterns.begin(simd, examples, patterns.width());

        for (index, example) in examples.iter().enumerate() {
            network.switch_features(simd, example.features, &mut running, &mut shard.dense);
            shard.patterns.forward(simd, index, patterns, &running.sums, &mut hidden[0].sums);
            let sum = network.forward(simd, &mut hidden) + running.direct_sum;
            let error = expected_result(sum) - example.target;
            shard.squared_error += error * error;
            network.backward(simd, error, &mut hidden, &mut shard.dense);
            running.output_error += error;
            let Units { sums, errors, .. } = &hidden[0];
            for ((total, &error), &sum) in running.errors.iter_mut().zip(errors).zip(sums) {
                *total = simd.mul_add(error, slope(simd, sum), *total);
            }
            shard.patterns.note_total(index, &running.errors);
        }
        network.switch_features(simd, Features::default(), &mut running, &mut shard.dense);
        shard.dense[biases].copy_from_slice(&running.errors);
    }
}

/// The derivative of the squared clipped unit.
#[inline(always)]
fn slope<S: Simd>(simd: S, sums: Floats) -> Floats {
    simd.where_less(sums, simd.splat(1.0), simd.max(simd.add(sums, sums), simd.splat(0.0)))
}

impl Gradient<'_> {
    #[inline(always)]
    fn switch_features<S: Simd>(
        &self,
        simd: S,
        features: Features,
        running: &mut Running,
        gradient: &mut [Floats],
    ) {
        let Arrangement { width, direct, .. } = *self.arrangement;
        let before = std::mem::replace(&mut running.features, features);
        for (changed, sign) in [(features.without(before), 1.0), (before.without(features), -1.0)] {
            for feature in changed {
                let row = feature * width..(feature + 1) * width;
                simd.add_scaled(&mut running.sums, sign, &self.weights[row.clone()]);
                simd.add_scaled(&mut gradient[row], -sign, &running.errors);
                running.direct_sum += sign * cast_slice::<_, f32>(self.weights)[direct + feature];
                cast_slice_mut::<_, f32>(gradient)[direct + feature] -= sign * running.output_error;
            }
        }
    }

    /// From the first layer's sums to the output unit's.
    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, hidden: &mut [Units]) -> f32 {
        let mut sum = 0.0;
        for (index, layer) in self.arrangement.layers.iter().enumerate() {
            let (inputs, later) = hidden[index..].split_first_mut().expect("each layer has inputs");
            for (value, &sum) in inputs.values.iter_mut().zip(&inputs.sums) {
                *value = simd.square_clipped(sum);
            }
            for unit in 0..layer.units {
                let bias: f32 = cast_slice(self.weights)[layer.bias(unit)];
                sum = simd.dot(&self.weights[layer.row(unit)], &inputs.values) + bias;
                if let Some(next) = later.first_mut() {
                    cast_slice_mut(&mut next.sums)[unit] = sum;
                }
            }
        }
        sum
    }

    /// Adds to the gradient of every layer but the first, and leaves the first layer's errors.
    #[inline(always)]
    fn backward<S: Simd>(&self, simd: S, output_error: f32, hidden: &mut [Units], gradient: &mut [Floats]) {
        for (index, layer) in self.arrangement.layers.iter().enumerate().rev() {
            let (inputs, later) = hidden[index..].split_first_mut().expect("each layer has inputs");
            let errors = match later.first_mut() {
                None => std::slice::from_ref(&output_error),
                Some(next) => {
                    for (error, &sum) in next.errors.iter_mut().zip(&next.sums) {
                        *error = simd.mul(*error, slope(simd, sum));
                    }
                    &cast_slice(&next.errors)[..layer.units]
                }
            };
            inputs.errors.fill(simd.splat(0.0));
            for (unit, &error) in errors.iter().enumerate() {
                if error != 0.0 {
                    simd.add_scaled(&mut inputs.errors, error, &self.weights[layer.row(unit)]);
                    simd.add_scaled(&mut gradient[layer.row(unit)], error, &inputs.values);
                    cast_slice_mut::<_, f32>(gradient)[layer.bias(unit)] += error;
                }
            }
        }
    }
}
