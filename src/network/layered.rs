//! The fast forward pass of networks with hidden layers.
//!
//! A search scores near-identical boards in a row. So the pass keeps an accumulator, the first layer's sums, for
//! the last board of each bucket and side, and updates it incrementally.

use std::sync::Arc;

use bytemuck::{Pod, cast, cast_slice, cast_slice_mut};

use super::features::{FEATURE_OF_BIT, planes, pop_feature};
use super::kernel::{Floats, Ints, Kernel, LANES, SHORT_ONE, Shorts, Simd, Work};
use super::packed::{Bucket, CHAINS, Dense, Front, Packed, PairLayer};
use super::patterns::{FIRST_ROWS, PATTERN_LANES, PATTERN_ONE, REGIONS, ROW_STEPS};
use super::{FEATURES, Features, Patterns};
use crate::checkers::Position;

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
        let (mut accumulators, mut widest) = (Vec::new(), 0);
        for bucket in &packed.buckets {
            let table: &[Ints] = match &bucket.front {
                Front::Wide { table, .. } => table,
                Front::Narrow { table, .. } | Front::NarrowDeep { table, .. } => cast_slice(table),
            };
            let biases = &table[table.len() / (FEATURES + 2) * (FEATURES + 1)..];
            accumulators.extend(vec![
                Accumulator {
                    planes: 0,
                    direct: 0,
                    rows: FIRST_ROWS,
                    sums: biases.to_vec()
                };
                2
            ]);
            let inputs = bucket.hidden.iter().map(|layer| layer.inputs.div_ceil(LANES));
            widest = inputs.chain([biases.len(), bucket.output.len()]).fold(widest, usize::max);
        }
        let values = vec![Floats::default(); widest];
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

struct Pass<'a, const PATTERNS: bool>(&'a mut LayeredPass, &'a Position);

impl<const PATTERNS: bool> Work for Pass<'_, PATTERNS> {
    type Output = f32;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> f32 {
        let Pass(LayeredPass { packed, accumulators, values, next_values, .. }, position) = self;
        let (mut values, mut next_values) = (&mut values[..], &mut next_values[..]);
        let index = usize::from(packed.bucket_by_pieces[position.piece_count() as usize]);
        let side = position.turn() as usize;
        let (bucket, accumulator) = (&packed.buckets[index], &mut accumulators[2 * index + side]);
        let now = planes(position);
        let before = std::mem::replace(&mut accumulator.planes, now);
        let change = Change::<PATTERNS> {
            added: now & !before,
            removed: before & !now,
            features: &FEATURE_OF_BIT[side],
            bucket,
        };

        let mut sum = bucket.output_bias;
        match &bucket.front {
            Front::Wide { table, units } => {
                change.apply(simd, table, accumulator);
                for ((value, &total), &unit) in values.iter_mut().zip(&accumulator.sums).zip(units) {
                    *value = simd.mul(simd.to_floats(total), unit);
                }
                if PATTERNS {
                    packed.patterns.add_to(cast_slice_mut(values), Features::of(position));
                }
                for value in &mut values[..units.len()] {
                    *value = activate(simd, packed.tanh, *value);
                }
            }
            Front::Narrow { table, weights, unit } => {
                change.apply(simd, table, accumulator);
                let mut totals = simd.splat_int(0);
                let sums = accumulator.narrow_sums::<S, PATTERNS>(simd, &packed.patterns, values);
                for (&total, &weight) in sums.iter().zip(weights) {
                    totals = simd.add_ints(totals, simd.dot_pairs(simd.square_clipped_shorts(total), weight));
                }
                sum += simd.sum(simd.to_floats(totals)) * unit;
            }
            Front::NarrowDeep { table, second } => {
                change.apply(simd, table, accumulator);
                let sums = accumulator.narrow_sums::<S, PATTERNS>(simd, &packed.patterns, values);
                let squares = &mut next_values[..sums.len()];
                for (square, &total) in squares.iter_mut().zip(sums) {
                    *square = cast(simd.square_clipped_shorts(total));
                }
                pair_layer(simd, second, cast_slice(squares), values);
            }
        }
        for layer in &bucket.hidden {
            dense_layer(simd, packed.tanh, layer, cast_slice(values), next_values);
            std::mem::swap(&mut values, &mut next_values);
        }
        if !bucket.output.is_empty() {
            sum += simd.dot(&bucket.output, values);
        }
        sum + bucket.direct.to_float(accumulator.direct)
    }
}

impl Accumulator {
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
                // Starting from half a step rounds to the nearest.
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

#[inline(always)]
fn activate<S: Simd>(simd: S, tanh: bool, sums: Floats) -> Floats {
    if tanh { simd.tanh(sums) } else { simd.square_clipped(sums) }
}

#[inline(always)]
fn dense_layer<S: Simd>(simd: S, tanh: bool, layer: &Dense, inputs: &[f32], outputs: &mut [Floats]) {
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
    for output in &mut outputs[..layer.biases.len()] {
        *output = activate(simd, tanh, *output);
    }
}

#[inline(always)]
fn pair_layer<S: Simd>(simd: S, layer: &PairLayer, pairs: &[Ints], outputs: &mut [Floats]) {
    let weights = layer.weights.as_chunks::<LANES>().0;
    for (index, ((output, &bias), &unit)) in
        outputs.iter_mut().zip(&layer.biases).zip(&layer.units).enumerate()
    {
        let mut totals = simd.splat_int(0);
        for (weights, pairs) in weights[index * pairs.len()..].iter().zip(pairs) {
            for (&weights, &pair) in weights.iter().zip(&pairs.0) {
                totals = simd.add_ints(totals, simd.dot_pairs(cast(simd.splat_int(pair)), weights));
            }
        }
        *output = simd.square_clipped(simd.mul_add(simd.to_floats(totals), unit, bias));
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
    added: u128,
    removed: u128,
    features: &'a [u8; FEATURES + 1],
    bucket: &'a Bucket,
}

impl<const PATTERNS: bool> Change<'_, PATTERNS> {
    /// Works through the row in blocks that stay in registers.
    #[inline(always)]
    fn apply<S: Simd, V: TableVector>(&self, simd: S, table: &[V], accumulator: &mut Accumulator) {
        let sums: &mut [V] = cast_slice_mut(&mut accumulator.sums);
        let (mut done, mut direct, mut rows) = (0, 0, simd.splat_int(0));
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
        let (mut block, mut direct, mut steps) = (*sums, 0i32, simd.splat_int(0));
        let (mut added, mut removed) = (self.added, self.removed);
        // Features come and go in near-equal numbers, and one loop is easier to predict than two.
        loop {
            let (on, off) =
                (pop_feature(&mut added, self.features), pop_feature(&mut removed, self.features));
            let rows = table[on * width + start..][..N].iter().zip(&table[off * width + start..][..N]);
            for (sum, (&gained, &lost)) in block.iter_mut().zip(rows) {
                *sum = sum.plus(simd, gained).minus(simd, lost);
            }
            direct = direct.wrapping_add(self.bucket.direct.change(on, off));
            if PATTERNS {
                steps = simd.sub_ints(simd.add_ints(steps, ROW_STEPS[on]), ROW_STEPS[off]);
            }
            if added | removed == 0 {
                break;
            }
        }
        *sums = block;
        (start + N, direct, steps)
    }
}
