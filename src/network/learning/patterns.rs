//! Gradient descent on pattern weights, by AdaGrad with one step size for each row.
//!
//! An example touches only thirteen rows, and some rows are met a million times as often as others. So each
//! example changes its rows at once, and a row's steps shrink with the gradients that it has had.

use bytemuck::{cast_slice, cast_slice_mut};

use super::example::Example;
use super::pattern_tables::nearest;
use crate::network::kernel::{Floats, Ints, LANES, Simd, prefetch};
use crate::network::shape::Features;
use crate::network::shape::patterns::{
    FIRST_ROWS, LARGEST_PATTERN_WEIGHT, PATTERN_ONE, PATTERN_ROWS, Patterns, REGIONS, ROW_STEPS,
};

/// Damps the first steps of a row that is new.
const EPSILON: f32 = 0.01;

pub(crate) struct PatternLearner {
    /// Vectors in a row.
    width: usize,
    weights: Vec<Floats>,
    /// For each row, the sum of its mean squared gradients.
    squares: Vec<f32>,
}

impl PatternLearner {
    /// `squares` is AdaGrad's state from earlier learning, or empty.
    pub fn new(patterns: &Patterns, squares: &[f32]) -> PatternLearner {
        let width = patterns.width() / LANES;
        let mut squares = squares.to_vec();
        let vector = |weights: &[i16; LANES]| {
            Floats(std::array::from_fn(|lane| f32::from(weights[lane]) / PATTERN_ONE))
        };
        squares.resize(if width > 0 { PATTERN_ROWS } else { 0 }, 0.0);
        PatternLearner {
            width,
            weights: patterns.weights().as_chunks().0.iter().map(vector).collect(),
            squares,
        }
    }

    /// The weights, and AdaGrad's state.
    pub fn finish(self) -> (Patterns, Vec<f32>) {
        let patterns = Patterns::filled(self.width * LANES, |table| {
            for (stored, &weight) in table.iter_mut().zip(cast_slice::<_, f32>(&self.weights)) {
                *stored = Patterns::stored(weight);
            }
        });
        (patterns, self.squares)
    }

    /// Joins what `parts` have learnt side by side from `start`, each from other examples. All are as from `finish`.
    ///
    /// Each row is the parts' mean, weighted by their shares of its gradients. So a row that only one part has met
    /// keeps its whole change, and one that all have corrected is not corrected several times over.
    pub fn join(start: (&Patterns, &[f32]), parts: &[(&Patterns, &[f32])]) -> (Patterns, Vec<f32>) {
        let width = start.0.width();
        let mut squares = start.1.to_vec();
        let patterns = Patterns::filled(width, |table| {
            table.copy_from_slice(start.0.weights());
            let mut means = vec![0.0; width];
            for (row, square) in squares.iter_mut().enumerate() {
                let added = |squares: &[f32]| squares[row] - *square;
                let all: f32 = parts.iter().map(|(_, squares)| added(squares)).sum();
                if all <= 0.0 {
                    continue;
                }
                means.fill(0.0);
                for (patterns, squares) in parts {
                    let share = added(squares) / all;
                    for (mean, &weight) in means.iter_mut().zip(&patterns.weights()[row * width..]) {
                        *mean += share * f32::from(weight);
                    }
                }
                for (weight, &mean) in table[row * width..].iter_mut().zip(&means) {
                    *weight = nearest(mean, LARGEST_PATTERN_WEIGHT.into());
                }
                *square += all;
            }
        });
        (patterns, squares)
    }

    /// The row of each region, for each example.
    #[inline(always)]
    pub(super) fn rows_of<S: Simd>(&self, simd: S, batch: &[Example]) -> Vec<Ints> {
        let mut all = vec![FIRST_ROWS; batch.len()];
        let mut rows = FIRST_ROWS;
        let mut before = Features::default();
        for (slot, &Example { features, .. }) in all.iter_mut().zip(batch).filter(|_| self.width > 0) {
            for feature in features.without(before) {
                rows = simd.add_ints(rows, ROW_STEPS[feature]);
            }
            for feature in before.without(features) {
                rows = simd.sub_ints(rows, ROW_STEPS[feature]);
            }
            *slot = rows;
            before = features;
        }
        all
    }

    /// The table is far larger than the second-level cache, so rows are fetched before they are needed.
    #[inline(always)]
    pub(super) fn prefetch(&self, rows: &Ints) {
        for &row in &rows.0[..REGIONS] {
            for vector in &self.weights[row as usize * self.width..][..self.width] {
                prefetch(vector);
            }
        }
    }

    /// Sets `sums` to `others` plus the rows.
    #[inline(always)]
    pub(super) fn forward<S: Simd>(&self, simd: S, rows: &Ints, others: &[Floats], sums: &mut [Floats]) {
        for (at, (sum, &other)) in sums.iter_mut().zip(others).enumerate() {
            let mut total = other;
            if at < self.width {
                for &row in &rows.0[..REGIONS] {
                    total = simd.add(total, self.weights[row as usize * self.width + at]);
                }
            }
            *sum = total;
        }
    }

    /// Takes a step for one example, given the loss's slope by each of the first layer's sums.
    #[inline(always)]
    pub(super) fn update<S: Simd>(&mut self, simd: S, rows: &Ints, errors: &[Floats], rate: f32) {
        if self.width == 0 {
            return;
        }
        let errors = &errors[..self.width.min(errors.len())];
        let square = simd.dot(errors, errors) / (errors.len() * LANES) as f32;
        let mut squares = [simd.splat(0.0)];
        for (lane, &row) in cast_slice_mut::<_, f32>(&mut squares).iter_mut().zip(&rows.0[..REGIONS]) {
            *lane = self.squares[row as usize];
            self.squares[row as usize] += square;
        }
        let steps =
            simd.div(simd.splat(-rate), simd.sqrt(simd.add(squares[0], simd.splat(square + EPSILON))));
        for (&step, &row) in steps.0.iter().zip(&rows.0[..REGIONS]) {
            simd.add_scaled(&mut self.weights[row as usize * self.width..][..errors.len()], step, errors);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joined_rows_are_weighted_by_who_has_met_them() {
        let table = |rows: [i16; 3]| {
            Patterns::filled(32, |table| table.chunks_mut(32).zip(rows).for_each(|(row, all)| row.fill(all)))
        };
        let start = table([7, 7, 7]);
        let first = table([7, 100, 100]);
        let second = table([7, 7, 500]);
        let parts = [(&first, &[1.0, 3.0, 4.0][..]), (&second, &[1.0, 1.0, 2.0])];
        let (joined, squares) = PatternLearner::join((&start, &[1.0; 3]), &parts);
        assert!(joined == table([7, 100, 200]));
        assert_eq!(squares, [1.0, 3.0, 5.0]);
    }
}
