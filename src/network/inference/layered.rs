//! The fast forward pass of networks with hidden layers.
//!
//! A search scores near-identical boards in a row. So the pass keeps an accumulator, the first layer's sums, for
//! the last board of each bucket and side, and updates it incrementally.

use std::sync::Arc;

use bytemuck::{Pod, cast, cast_slice, cast_slice_mut};

use super::direct::DirectLinks;
use super::packed::{CHAINS, Dense, Layers, Packed};
use crate::checkers::Position;
use crate::network::kernel::{Floats, Ints, Kernel, SHORT_ONE, Shorts, Simd, Work};
use crate::network::shape::patterns::{FIRST_ROWS, PATTERN_LANES, PATTERN_ONE, REGIONS, ROW_STEPS};
use crate::network::shape::{FEATURES, FeatureChanges, Patterns};

#[derive(Clone)]
pub(crate) struct LayeredPass {
    packed: Arc<Packed>,
    kernel: Kernel,
    accumulators: Vec<Accumulator>,
    values: Vec<Floats>,
    next_values: Vec<Floats>,
}

#[derive(Clone)]
struct Accumulator {
    planes: u128,
    direct: i32,
    /// The row of each region's pattern, if the network has patterns.
    rows: Ints,
    /// Read as [`Shorts`] when the table is narrow.
    sums: Vec<Ints>,
}

impl LayeredPass {
    pub(super) fn new(packed: Arc<Packed>, kernel: Kernel) -> LayeredPass {
        let mut accumulators = Vec::new();
        let mut widest = 0;
        for bucket in &packed.buckets {
            let (table, hidden): (&[Ints], &[Dense]) = match &bucket.layers {
                Layers::Narrow { table, .. } => (cast_slice(table), &[]),
                Layers::Wide { table, hidden, .. } => (table, hidden),
            };
            let width = table.len() / (FEATURES + 2);
            let biases = table[table.len() - width..].to_vec();
            let empty_board = Accumulator { planes: 0, direct: 0, rows: FIRST_ROWS, sums: biases };
            accumulators.extend([empty_board.clone(), empty_board]);
            widest = hidden.iter().map(|layer| layer.biases.len()).fold(widest.max(width), usize::max);
        }
        // A narrow table's sums fill twice as many vectors once they are floats.
        let values = vec![Floats::default(); 2 * widest];
        LayeredPass { packed, kernel, accumulators, next_values: values.clone(), values }
    }

    #[inline]
    pub fn sum(&mut self, position: &Position) -> f32 {
        match self.packed.patterns.vectors() {
            [] => self.kernel.run(Pass::<false>(self, position)),
            _ => self.kernel.run(Pass::<true>(self, position)),
        }
    }
}

/// A board as far as the first layer.
#[cfg(feature = "train")]
pub(super) struct FirstLayer<'a> {
    pub bucket: usize,
    /// The output's bias, and the sum of its direct links.
    pub direct: f32,
    pub rows: Ints,
    pub sums: &'a [Floats],
}

#[cfg(feature = "train")]
impl LayeredPass {
    /// The first half of the pass, for mutants to finish.
    #[inline(always)]
    pub(super) fn first_layer<S: Simd>(&mut self, simd: S, position: &Position) -> FirstLayer<'_> {
        match self.packed.patterns.vectors() {
            [] => self.first_sums::<S, false>(simd, position),
            _ => self.first_sums::<S, true>(simd, position),
        }
    }

    #[inline(always)]
    fn first_sums<S: Simd, const PATTERNS: bool>(&mut self, simd: S, position: &Position) -> FirstLayer<'_> {
        let LayeredPass { packed, accumulators, values, next_values, .. } = self;
        let (index, accumulator, change) = Change::<PATTERNS>::to(position, packed, accumulators);
        let bucket = &packed.buckets[index];
        let vectors = match &bucket.layers {
            Layers::Narrow { table, .. } => {
                change.apply(simd, table, accumulator);
                let sums = accumulator.narrow_sums::<S, PATTERNS>(simd, &packed.patterns, next_values);
                for (floats, shorts) in values.as_chunks_mut::<2>().0.iter_mut().zip(sums) {
                    for (float, short) in cast_slice_mut::<_, f32>(floats).iter_mut().zip(shorts.0) {
                        *float = f32::from(short) / f32::from(SHORT_ONE);
                    }
                }
                2 * sums.len()
            }
            Layers::Wide { table, units, .. } => {
                change.apply(simd, table, accumulator);
                accumulator.wide_sums::<S, PATTERNS>(simd, &packed.patterns, units, values);
                units.len()
            }
        };
        let direct = bucket.output_bias + bucket.direct.to_float(accumulator.direct);
        FirstLayer { bucket: index, direct, rows: accumulator.rows, sums: &values[..vectors] }
    }
}

struct Pass<'a, const PATTERNS: bool>(&'a mut LayeredPass, &'a Position);

impl<const PATTERNS: bool> Work for Pass<'_, PATTERNS> {
    type Output = f32;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> f32 {
        let Pass(LayeredPass { packed, accumulators, values, next_values, .. }, position) = self;
        let (index, accumulator, change) = Change::<PATTERNS>::to(position, packed, accumulators);
        let bucket = &packed.buckets[index];

        let from_units = match &bucket.layers {
            Layers::Narrow { table, output, unit } => {
                change.apply(simd, table, accumulator);
                let sums = accumulator.narrow_sums::<S, PATTERNS>(simd, &packed.patterns, values);
                narrow_output(simd, sums, output) * unit
            }
            Layers::Wide { table, units, hidden, output } => {
                change.apply(simd, table, accumulator);
                let mut values = &mut values[..];
                let mut next_values = &mut next_values[..];
                accumulator.wide_sums::<S, PATTERNS>(simd, &packed.patterns, units, values);
                activate(simd, packed.tanh, &mut values[..units.len()]);
                for layer in hidden {
                    dense_sums(simd, layer, cast_slice(values), next_values);
                    activate(simd, packed.tanh, &mut next_values[..layer.biases.len()]);
                    std::mem::swap(&mut values, &mut next_values);
                }
                simd.dot(output, values)
            }
        };
        bucket.output_bias + from_units + bucket.direct.to_float(accumulator.direct)
    }
}

impl Accumulator {
    /// Fills `sums` from a 32-bit table whose steps are worth `units`, and adds the patterns' rows.
    #[inline(always)]
    fn wide_sums<S: Simd, const PATTERNS: bool>(
        &self,
        simd: S,
        patterns: &Patterns,
        units: &[Floats],
        sums: &mut [Floats],
    ) {
        for ((sum, &total), &unit) in sums.iter_mut().zip(&self.sums).zip(units) {
            *sum = simd.mul(simd.to_floats(total), unit);
        }
        if PATTERNS {
            for &row in &self.rows.0[..REGIONS] {
                patterns.add_row(cast_slice_mut(sums), row as usize);
            }
        }
    }

    /// The sums of a 16-bit table, with the patterns' rows added in `scratch`.
    #[inline(always)]
    fn narrow_sums<'a, S: Simd, const PATTERNS: bool>(
        &'a self,
        simd: S,
        patterns: &Patterns,
        scratch: &'a mut [Floats],
    ) -> &'a [Shorts] {
        const { assert!(PATTERN_ONE as i16 == 4 * SHORT_ONE) };
        if !PATTERNS {
            return cast_slice(&self.sums);
        }
        let sums: &mut [Shorts] = cast_slice_mut(&mut scratch[..self.sums.len()]);
        // With the usual widths as constants, finding a row takes a shift and no multiplication.
        match patterns.width() / PATTERN_LANES {
            1 => self.add_patterns(simd, patterns.vectors(), 1, sums),
            2 => self.add_patterns(simd, patterns.vectors(), 2, sums),
            width => self.add_patterns(simd, patterns.vectors(), width, sums),
        }
        sums
    }

    /// Fills `sums` from a `table` whose rows are `width` vectors long.
    #[inline(always)]
    fn add_patterns<S: Simd>(&self, simd: S, table: &[Shorts], width: usize, sums: &mut [Shorts]) {
        for (at, (sum, &others)) in sums.iter_mut().zip(&self.sums).enumerate() {
            let mut total: Shorts = cast(others);
            if at < width {
                // Pattern weights are four times as fine as the sums. Starting from 2 rounds their total to the nearest.
                let mut rows = Shorts([2; PATTERN_LANES]);
                for &row in &self.rows.0[..REGIONS] {
                    rows = simd.add_shorts(rows, table[row as usize * width + at]);
                }
                total = simd.add_quarters(total, rows);
            }
            *sum = total;
        }
    }
}

/// The output unit's sum over a narrow layer, in steps of that layer's `unit`.
#[inline(always)]
fn narrow_output<S: Simd>(simd: S, sums: &[Shorts], weights: &[Shorts]) -> f32 {
    let mut totals = simd.splat_int(0);
    for (&sum, &weight) in sums.iter().zip(weights) {
        totals = simd.add_ints(totals, simd.dot_pairs(simd.square_clipped_shorts(sum), weight));
    }
    simd.sum(simd.to_floats(totals))
}

#[inline(always)]
fn activate<S: Simd>(simd: S, tanh: bool, sums: &mut [Floats]) {
    if tanh {
        for sum in sums {
            *sum = simd.tanh(*sum);
        }
    } else {
        for sum in sums {
            *sum = simd.square_clipped(*sum);
        }
    }
}

#[inline(always)]
fn dense_sums<S: Simd>(simd: S, layer: &Dense, inputs: &[f32], outputs: &mut [Floats]) {
    let inputs = inputs[..layer.inputs].as_chunks::<CHAINS>().0;
    for (index, (output, &bias)) in outputs.iter_mut().zip(&layer.biases).enumerate() {
        let mut sums = [bias, simd.splat(0.0), simd.splat(0.0), simd.splat(0.0)];
        for (weights, inputs) in
            layer.weights[index * layer.inputs..].as_chunks::<CHAINS>().0.iter().zip(inputs)
        {
            for chain in 0..CHAINS {
                sums[chain] = simd.mul_add(simd.splat(inputs[chain]), weights[chain], sums[chain]);
            }
        }
        *output = simd.add(simd.add(sums[0], sums[1]), simd.add(sums[2], sums[3]));
    }
}

/// A vector of a feature table.
trait TableVector: Pod {
    fn plus<S: Simd>(self, simd: S, other: Self) -> Self;
    fn minus<S: Simd>(self, simd: S, other: Self) -> Self;
}

macro_rules! table_vector {
    ($vector:ident, $add:ident, $sub:ident) => {
        impl TableVector for $vector {
            #[inline(always)]
            fn plus<S: Simd>(self, simd: S, other: Self) -> Self {
                simd.$add(self, other)
            }

            #[inline(always)]
            fn minus<S: Simd>(self, simd: S, other: Self) -> Self {
                simd.$sub(self, other)
            }
        }
    };
}

table_vector!(Ints, add_ints, sub_ints);
table_vector!(Shorts, add_shorts, sub_shorts);

/// How a board differs from the last one that its accumulator saw.
struct Change<'a, const PATTERNS: bool> {
    features: FeatureChanges,
    direct: &'a DirectLinks,
}

impl<'a, const PATTERNS: bool> Change<'a, PATTERNS> {
    /// The bucket of `position`, the accumulator for that and its side to move, and the change to apply to it.
    #[inline(always)]
    fn to<'b>(
        position: &Position,
        packed: &'a Packed,
        accumulators: &'b mut [Accumulator],
    ) -> (usize, &'b mut Accumulator, Self) {
        let index = usize::from(packed.bucket_by_pieces[position.piece_count() as usize]);
        let accumulator = &mut accumulators[2 * index + position.turn() as usize];
        let features = FeatureChanges::since(&mut accumulator.planes, position);
        (index, accumulator, Change { features, direct: &packed.buckets[index].direct })
    }

    /// Works through the row in blocks that stay in registers.
    #[inline(always)]
    fn apply<S: Simd, V: TableVector>(&self, simd: S, table: &[V], accumulator: &mut Accumulator) {
        let sums: &mut [V] = cast_slice_mut(&mut accumulator.sums);
        let mut done = 0;
        let mut direct = 0;
        let mut rows = simd.splat_int(0);
        while done < sums.len() {
            (done, direct, rows) = match sums.len() - done {
                8.. => self.block::<S, V, 8>(simd, table, sums, done),
                6.. => self.block::<S, V, 6>(simd, table, sums, done),
                4.. => self.block::<S, V, 4>(simd, table, sums, done),
                3 => self.block::<S, V, 3>(simd, table, sums, done),
                2 => self.block::<S, V, 2>(simd, table, sums, done),
                _ => self.block::<S, V, 1>(simd, table, sums, done),
            };
        }
        accumulator.direct = accumulator.direct.wrapping_add(direct);
        if PATTERNS {
            accumulator.rows = simd.add_ints(accumulator.rows, rows);
        }
    }

    /// Updates `N` sums from `start`. Returns where they end, and the changes in the direct links and the patterns' rows.
    #[inline(always)]
    fn block<S: Simd, V: TableVector, const N: usize>(
        &self,
        simd: S,
        table: &[V],
        sums: &mut [V],
        start: usize,
    ) -> (usize, i32, Ints) {
        let width = sums.len();
        let sums: &mut [V; N] = sums[start..].first_chunk_mut().expect("the block fits");
        let mut block = *sums;
        let mut direct = 0i32;
        let mut steps = simd.splat_int(0);
        let mut features = self.features;
        loop {
            let (on, off) = features.pop();
            let rows = table[on * width + start..][..N].iter().zip(&table[off * width + start..][..N]);
            for (sum, (&gained, &lost)) in block.iter_mut().zip(rows) {
                *sum = sum.plus(simd, gained).minus(simd, lost);
            }
            direct = direct.wrapping_add(self.direct.change(on, off));
            if PATTERNS {
                steps = simd.sub_ints(simd.add_ints(steps, ROW_STEPS[on]), ROW_STEPS[off]);
            }
            if features.is_empty() {
                break;
            }
        }
        *sums = block;
        (start + N, direct, steps)
    }
}
