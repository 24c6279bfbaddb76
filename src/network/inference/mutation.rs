//! Mutations that can be played without being built.
//!
//! The weights that one feature, pattern or table entry feeds are a **row**. A mutation draws one number for each row,
//! by a hash of its place, so only the rows that a board reads are ever drawn. Every weight of the row moves by that
//! number, in the direction in which it raises the score. Such a mutation has rank one, and a mutant with any number of
//! units then costs little more than its parent.

use crate::checkers::{Color, Position};
use crate::network::genome::Genome;
use crate::network::kernel::{Ints, Simd, hash};
use crate::network::shape::features::{FEATURE_OF_BIT, planes};
use crate::network::shape::patterns::PATTERN_ONE;
use crate::network::shape::{FEATURES, Patterns};

/// The standard deviation of an evenly drawn 16-bit integer.
const DRAW_DEVIATION: f32 = 18_918.6;

/// A feature draws -3, -1, 1 or 3 times this, which has the same deviation.
const FEATURE_DRAW: i32 = 8461;

/// The place that is hashed for the units' biases. Table entries and patterns count up from [`FEATURES`], and never
/// get so far.
const BIAS_PLACE: u32 = 1 << 30;

/// Noise for a network that scores in men, and has one hidden layer or none. All buckets get the same.
///
/// It spares only the units' links to the output, and the output's bias.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mutation {
    pub key: u32,
    /// The standard deviation. Its negative gives the mirrored mutation.
    pub size: f32,
}

impl Mutation {
    pub fn mirrored(self) -> Mutation {
        Mutation { size: -self.size, ..self }
    }

    pub fn applied_to(self, parent: &Genome) -> Genome {
        let layout = parent.architecture().layout();
        let signs = parent.unit_signs();
        let change = |draw: i32| draw as f32 * self.unit();
        let mut mutant = parent.clone();
        let weights = mutant.weights.as_slice_mut().expect("a genome is contiguous");
        for bucket in weights.chunks_mut(layout.weights_per_bucket()) {
            let draws = (0..FEATURES).map(|feature| self.feature_draw(feature));
            for (input, draw) in draws.chain([self.bias_draw()]).enumerate() {
                for (unit, sign) in signs.iter().enumerate() {
                    bucket[layout.layers[0].at(input, unit)] += sign * change(draw);
                }
            }
            layout.head().for_each(|feature| bucket[feature] += change(self.feature_draw(feature)));
            layout.tables().for_each(|place| bucket[place] += change(self.draw(place as u32)));
        }
        mutant.patterns = self.applied_to_patterns(&parent.patterns, &signs);
        mutant
    }

    fn applied_to_patterns(self, patterns: &Patterns, signs: &[f32]) -> Patterns {
        Patterns::filled(patterns.width(), |table| {
            table.copy_from_slice(patterns.weights());
            for (row, place) in table.chunks_mut(patterns.width().max(1)).zip(FEATURES as u32..) {
                let change = self.draw(place) as f32 * self.unit();
                for (weight, sign) in row.iter_mut().zip(signs) {
                    *weight = Patterns::stored(f32::from(*weight) / PATTERN_ONE + sign * change);
                }
            }
        })
    }

    pub(super) fn bias_draw(self) -> i32 {
        self.draw(BIAS_PLACE)
    }

    /// The draws of table entries or of patterns.
    #[inline(always)]
    pub(super) fn row_draws<S: Simd>(self, simd: S, rows: Ints) -> Ints {
        simd.hash(simd.add_ints(rows, simd.splat_int(FEATURES as i32)), self.key)
    }

    /// The change that a draw of 1 stands for.
    pub(super) fn unit(self) -> f32 {
        self.size / DRAW_DEVIATION
    }

    /// Two random bits, from 0 to 3.
    fn feature_bits(self, feature: usize) -> i32 {
        (self.draw(feature as u32) >> 14) + 2
    }

    fn feature_draw(self, feature: usize) -> i32 {
        (2 * self.feature_bits(feature) - 3) * FEATURE_DRAW
    }

    fn draw(self, place: u32) -> i32 {
        hash(place, self.key)
    }
}

/// A mutation's draws for the features, which counting bits sums with no loop. For each side to move, it holds the
/// low and the high bit of each.
pub(super) struct FeatureDraws([[u128; 2]; 2]);

impl FeatureDraws {
    pub fn new(mutation: Mutation) -> FeatureDraws {
        let mut bits = [[0; 2]; 2];
        for turn in [Color::Black, Color::White].map(|turn| turn as usize) {
            for (bit, &feature) in FEATURE_OF_BIT[turn][..FEATURES].iter().enumerate() {
                let drawn = mutation.feature_bits(feature.into()) as u128;
                bits[turn][0] |= (drawn & 1) << bit;
                bits[turn][1] |= (drawn >> 1) << bit;
            }
        }
        FeatureDraws(bits)
    }

    /// The sum of those that a board reads.
    #[inline(always)]
    pub fn sum(&self, position: &Position) -> i32 {
        let [low, high] = self.0[position.turn() as usize];
        let planes = planes(position);
        let bits = (planes & low).count_ones() + 2 * (planes & high).count_ones();
        (2 * bits as i32 - 3 * position.piece_count() as i32) * FEATURE_DRAW
    }
}

impl Genome {
    /// For each hidden unit, 1 if it raises the score and -1 if it lowers it, over all buckets.
    pub(super) fn unit_signs(&self) -> Vec<f32> {
        let layout = self.architecture().layout();
        let output = layout.output();
        let sign = |unit: usize| {
            let links = (0..layout.buckets).map(|bucket| layout.bucket(bucket).start + output.at(unit, 0));
            if links.map(|link| self.weights[link]).sum::<f32>() < 0.0 { -1.0 } else { 1.0 }
        };
        (0..output.inputs).map(sign).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mutation_has_its_size_and_no_likeness_to_another() {
        let of = |key| Mutation { key, size: 2.0 };
        let mean_product = |draw: fn(Mutation, usize) -> i32, a, b| {
            let change = |key, place| draw(of(key), place) as f32 * of(key).unit();
            (0..50_000).map(|place| change(a, place) * change(b, place)).sum::<f32>() / 50_000.0
        };
        for draw in [|mutation: Mutation, place| mutation.draw(place as u32), Mutation::feature_draw] {
            assert!((mean_product(draw, 0x1234_5678, 0x1234_5678) - 4.0).abs() < 0.1);
            assert!(mean_product(draw, 0x1234_5678, 0x9ABC_DEF0).abs() < 0.1);
        }
    }
}
