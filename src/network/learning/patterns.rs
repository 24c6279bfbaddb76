//! Gradient descent on pattern weights, by AdaGrad with one step size for each row.
//!
//! Some rows are met a million times as often as others, so a row's steps shrink with the gradients that it has had.
//! The table is cut into blocks of rows. Each belongs to one job, which adds up its gradient shard by shard in order,
//! so the bits do not depend on the threads.

use bytemuck::cast_slice;

use super::example::Example;
use super::pattern_tables::nearest;
use crate::network::kernel::{Floats, Ints, LANES, Shorts, Simd, Work, prefetch};
use crate::network::shape::Features;
use crate::network::shape::patterns::{
    FIRST_ROWS, LARGEST_PATTERN_WEIGHT, PATTERN_LANES, PATTERN_ONE, PATTERN_ROWS, PATTERNS_PER_REGION,
    Patterns, REGIONS, ROW_STEPS,
};

/// Damps the first steps of a row that is new.
const EPSILON: f32 = 0.01;

pub(super) const BLOCK_ROWS: usize = PATTERNS_PER_REGION / 9;
pub(super) const BLOCKS: usize = PATTERN_ROWS / BLOCK_ROWS;

/// The table is far larger than the second-level cache, so rows are fetched this long before they are needed.
const EXAMPLES_AHEAD: usize = 2;
const ROWS_AHEAD: usize = 4;

/// The examples `start..end` of a shard, which all read one row of a block.
#[derive(Clone, Copy)]
struct Run {
    row: u16,
    start: u16,
    end: u16,
}

/// The patterns' part of one shard's gradient.
#[derive(Default)]
pub(super) struct PatternGradient {
    /// Vectors of floats in a row.
    width: usize,
    /// For each example, the row of each region.
    rows: Vec<Ints>,
    /// For each block.
    runs: Vec<Vec<Run>>,
    /// The total of the first layer's errors before each example, and after the last.
    totals: Vec<Floats>,
}

impl PatternGradient {
    /// Finds the rows that `examples` read in a table of this `width`.
    #[inline(always)]
    pub fn begin<S: Simd>(&mut self, simd: S, examples: &[Example], width: usize) {
        self.width = width / LANES;
        self.totals.resize(self.totals.len().max((examples.len() + 1) * self.width), Floats::default());
        self.runs.resize_with(BLOCKS, Vec::new);
        self.runs.iter_mut().for_each(Vec::clear);
        self.rows.clear();
        let mut rows = FIRST_ROWS;
        let mut before = Features::default();
        for &Example { features, .. } in if width > 0 { examples } else { &[] } {
            for feature in features.without(before) {
                rows = simd.add_ints(rows, ROW_STEPS[feature]);
            }
            for feature in before.without(features) {
                rows = simd.sub_ints(rows, ROW_STEPS[feature]);
            }
            self.rows.push(rows);
            before = features;
        }
        self.find_runs();
    }

    #[inline(always)]
    fn find_runs(&mut self) {
        let mut starts = [0; LANES];
        for (index, rows) in self.rows.iter().enumerate() {
            let next = self.rows.get(index + 1).unwrap_or(&Ints([-1; LANES]));
            let changes = (0..LANES).map(|lane| u32::from(rows.0[lane] != next.0[lane]) << lane);
            let mut ending = changes.sum::<u32>() % (1 << REGIONS);
            while ending != 0 {
                let region = ending.trailing_zeros() as usize % LANES;
                ending &= ending - 1;
                let (row, end) = (rows.0[region] as usize, index as u16 + 1);
                let start = std::mem::replace(&mut starts[region], end);
                self.runs[row / BLOCK_ROWS].push(Run { row: (row % BLOCK_ROWS) as u16, start, end });
            }
        }
    }

    /// Sets `sums` to `others` plus the rows of the example at `index`.
    #[inline(always)]
    pub fn forward<S: Simd>(
        &self,
        simd: S,
        index: usize,
        table: &Patterns,
        others: &[Floats],
        sums: &mut [Floats],
    ) {
        let (table, width) = (table.vectors(), self.width * LANES / PATTERN_LANES);
        for (sum, &other) in sums.iter_mut().zip(others) {
            *sum = simd.add(other, simd.splat(0.0));
        }
        for (at, halves) in sums.chunks_mut(2).take(width).enumerate() {
            let later = self.rows.get(index + EXAMPLES_AHEAD).unwrap_or(&self.rows[index]);
            let mut total = Shorts([0; PATTERN_LANES]);
            for (&row, &later) in self.rows[index].0[..REGIONS].iter().zip(&later.0) {
                prefetch(&table[later as usize * width + at]);
                total = simd.add_shorts(total, table[row as usize * width + at]);
            }
            for (sum, half) in halves.iter_mut().zip(total.0.as_chunks::<LANES>().0) {
                *sum = simd.mul_add(
                    simd.to_floats(Ints(half.map(i32::from))),
                    simd.splat(PATTERN_ONE.recip()),
                    *sum,
                );
            }
        }
    }

    /// Keeps the total of the errors up to the example at `index`.
    #[inline(always)]
    pub fn note_total(&mut self, index: usize, errors: &[Floats]) {
        let totals = &mut self.totals[(index + 1) * self.width..][..self.width];
        totals.iter_mut().zip(errors).for_each(|(total, &error)| *total = error);
    }

    #[inline(always)]
    fn total_before(&self, example: u16) -> &[Floats] {
        &self.totals[usize::from(example) * self.width..][..self.width]
    }
}

/// One job's rows. Weights are in steps of the stored table, and hold the fractions that it cannot.
pub(super) struct Block {
    index: usize,
    /// Vectors in a row.
    width: usize,
    pub weights: Vec<Floats>,
    pub average: Vec<Floats>,
    /// For each row, the sum of its mean squared gradients.
    pub squares: Vec<f32>,
    /// For each row, its place in `met`, plus 1. It is 0 between steps.
    places: Vec<u16>,
    /// The rows that the step has met, and their gradients.
    met: Vec<u16>,
    gradients: Vec<Floats>,
}

impl Block {
    /// `squares` is AdaGrad's state for the whole table, or empty.
    pub fn new(index: usize, table: &Patterns, average: &Patterns, squares: &[f32]) -> Block {
        let rows = index * BLOCK_ROWS..(index + 1) * BLOCK_ROWS;
        let floats = |table: &Patterns| {
            let weights = &table.weights()[rows.start * table.width()..rows.end * table.width()];
            weights.as_chunks().0.iter().map(|vector| Floats(vector.map(f32::from))).collect()
        };
        Block {
            index,
            width: table.width() / LANES,
            weights: floats(table),
            average: floats(average),
            squares: squares.get(rows.clone()).map_or(vec![0.0; BLOCK_ROWS], <[f32]>::to_vec),
            places: vec![0; BLOCK_ROWS],
            met: Vec::new(),
            gradients: Vec::new(),
        }
    }

    /// What it will need of the `next` shard is fetched meanwhile, as that was written long ago or by another core.
    #[inline(always)]
    fn add_gradient<S: Simd>(&mut self, simd: S, shard: &PatternGradient, next: &PatternGradient) {
        let mut next_runs = next.runs[self.index].iter();
        let fetch =
            |run: &Run| [run.start, run.end].map(|at| next.total_before(at).iter().for_each(prefetch));
        for &Run { row, start, end } in &shard.runs[self.index] {
            next_runs.next().map(fetch);
            // Whether a row is new cannot be predicted, so the next place is made ready for it either way.
            let place = &mut self.places[usize::from(row)];
            let is_new = *place == 0;
            self.met.push(row);
            *place = std::hint::select_unpredictable(is_new, self.met.len() as u16, *place);
            self.met.truncate(self.met.len() - usize::from(!is_new));
            let sums = &mut self.gradients[usize::from(*place - 1) * self.width..][..self.width];
            for ((sum, &after), &before) in
                sums.iter_mut().zip(shard.total_before(end)).zip(shard.total_before(start))
            {
                *sum = simd.add(*sum, simd.sub(after, before));
            }
        }
    }
}

/// One step of a block, which also updates its part of the stored table.
pub(super) struct Step<'a> {
    pub block: &'a mut Block,
    pub stored: &'a mut [i16],
    pub shards: &'a [&'a PatternGradient],
    pub rate: f32,
}

impl Work for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Step { block, stored, shards, rate } = self;
        let width = block.width;
        let runs: usize = shards.iter().map(|shard| shard.runs[block.index].len()).sum();
        block.gradients.resize(block.gradients.len().max(runs.min(BLOCK_ROWS) * width), Floats::default());
        for (index, shard) in shards.iter().enumerate() {
            block.add_gradient(simd, shard, shards.get(index + 1).unwrap_or(shard));
        }
        // In a loop of their own, the roots and divisions of several rows overlap.
        let mut steps = Vec::with_capacity(block.met.len());
        for (&row, gradient) in block.met.iter().zip(block.gradients.chunks_exact(width)) {
            let square = &mut block.squares[usize::from(row)];
            *square += simd.dot(gradient, gradient) / (width * LANES) as f32;
            steps.push(-rate * PATTERN_ONE / (*square + EPSILON).sqrt());
        }

        let largest = f32::from(LARGEST_PATTERN_WEIGHT);
        let stored = stored.as_chunks_mut::<LANES>().0;
        for (place, (&row, gradient)) in
            block.met.iter().zip(block.gradients.chunks_exact_mut(width)).enumerate()
        {
            let later = usize::from(*block.met.get(place + ROWS_AHEAD).unwrap_or(&row));
            let row = usize::from(row);
            block.places[row] = 0;
            let step = simd.splat(steps[place]);
            for (at, gradient) in gradient.iter_mut().enumerate() {
                prefetch(&block.weights[later * width + at]);
                let weights = &mut block.weights[row * width + at];
                *weights =
                    simd.clamp(simd.mul_add(step, std::mem::take(gradient), *weights), -largest, largest);
                stored[row * width + at] = weights.0.map(|weight| nearest(weight, largest));
            }
        }
        block.met.clear();
    }
}

/// Fills `stored` with `weights`, rounded to multiples of `step`.
pub(super) struct Rounding<'a> {
    pub weights: &'a [Floats],
    pub stored: &'a mut [i16],
    pub step: i16,
}

impl Work for Rounding<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, _: S) {
        let (scale, largest) = (f32::from(self.step).recip(), f32::from(LARGEST_PATTERN_WEIGHT / self.step));
        for (stored, &weight) in self.stored.iter_mut().zip(cast_slice::<_, f32>(self.weights)) {
            *stored = nearest(weight * scale, largest).wrapping_mul(self.step);
        }
    }
}
