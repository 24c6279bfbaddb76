//! The forward pass of networks with no hidden layer, which their mutants use too.
//!
//! The direct links are summed incrementally, in integers. N-tuple tables are read where they lie in the genome,
//! so a network is ready to play as soon as it has weights.

use std::ops::Range;
use std::sync::Arc;

use super::direct::DirectLinks;
use super::form::Form;
use crate::checkers::Position;
use crate::network::genome::Genome;
use crate::network::kernel::{Kernel, Simd, Work};
use crate::network::shape::tuples::Entries;
use crate::network::shape::{FeatureChanges, Layout, Tuples};

/// What the pass needs besides the genome.
pub(crate) struct Linear {
    tuples: Option<&'static Tuples>,
    bucket_by_pieces: [u8; 33],
    buckets: Vec<Bucket>,
}

struct Bucket {
    direct: DirectLinks,
    /// Where its tables lie in the genome.
    tables: Range<usize>,
    bias: f32,
}

/// The sums for the last board of one bucket and side.
#[derive(Clone, Copy)]
struct Accumulator {
    planes: u128,
    direct: i32,
    entries: Entries,
}

impl Linear {
    pub fn new(genome: &Genome) -> Linear {
        let architecture = genome.architecture();
        let layout = architecture.layout();
        Linear {
            tuples: architecture.tuple_tables(),
            bucket_by_pieces: architecture.bucket_by_pieces(),
            buckets: (0..layout.buckets).map(|index| Bucket::new(genome, &layout, index)).collect(),
        }
    }
}

impl Bucket {
    fn new(genome: &Genome, layout: &Layout, index: usize) -> Bucket {
        let start = layout.bucket(index).start;
        let weights = &genome.as_slice()[start..];
        let direct = if genome.architecture().kind.counts_men() {
            DirectLinks::new(weights[layout.head()].into())
        } else {
            let form = Form::of(genome, index);
            DirectLinks::new((form.direct + form.layers[0].weights.column(0)).view())
        };
        let tables = start + layout.tables().start..start + layout.tables().end;
        Bucket { direct, tables, bias: weights[layout.output().biases().start] }
    }
}

#[derive(Clone)]
pub(crate) struct LinearPass {
    genome: Arc<Genome>,
    network: Arc<Linear>,
    kernel: Kernel,
    /// One for each bucket and side.
    accumulators: Vec<Accumulator>,
}

impl LinearPass {
    pub(super) fn new(genome: Arc<Genome>, network: Arc<Linear>, kernel: Kernel) -> LinearPass {
        let entries = network.tuples.map(|tuples| tuples.first_entries).unwrap_or_default();
        let accumulators = vec![Accumulator { planes: 0, direct: 0, entries }; 2 * network.buckets.len()];
        LinearPass { genome, network, kernel, accumulators }
    }

    #[inline]
    pub fn sum(&mut self, position: &Position) -> f32 {
        self.kernel.run(Score(self, position))
    }

    /// The network's sum, and the table entries that it read.
    #[inline(always)]
    pub(super) fn forward<S: Simd>(&mut self, simd: S, position: &Position) -> (f32, Option<Entries>) {
        let LinearPass { genome, network, accumulators, .. } = self;
        let level = usize::from(network.bucket_by_pieces[position.piece_count() as usize]);
        let index = level.wrapping_add_signed(genome.architecture().lead_step(position));
        let bucket = &network.buckets[index];
        let accumulator = &mut accumulators[2 * index + position.turn() as usize];
        let changes = FeatureChanges::since(&mut accumulator.planes, position);
        let Some(tuples) = network.tuples else {
            accumulator.update(simd, changes, &bucket.direct, None);
            return (bucket.bias + bucket.direct.to_float(accumulator.direct), None);
        };
        let Accumulator { direct, entries, .. } =
            accumulator.update(simd, changes, &bucket.direct, Some(tuples));

        let tables = &genome.as_slice()[bucket.tables.clone()];
        let looked_up = simd.sum(simd.add(simd.gather(tables, entries[0]), simd.gather(tables, entries[1])));
        (bucket.bias + bucket.direct.to_float(direct) + looked_up, Some(entries))
    }
}

struct Score<'a>(&'a mut LinearPass, &'a Position);

impl Work for Score<'_> {
    type Output = f32;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> f32 {
        self.0.forward(simd, self.1).0
    }
}

impl Accumulator {
    /// Applies the changes, and returns a copy of the result that can stay in registers.
    #[inline(always)]
    fn update<S: Simd>(
        &mut self,
        simd: S,
        mut changes: FeatureChanges,
        links: &DirectLinks,
        tuples: Option<&Tuples>,
    ) -> Accumulator {
        let mut sums = *self;
        loop {
            let (on, off) = changes.pop();
            sums.direct = sums.direct.wrapping_add(links.change(on, off));
            if let Some(Tuples { steps, .. }) = tuples {
                for (half, entries) in sums.entries.iter_mut().enumerate() {
                    *entries = simd.sub_ints(simd.add_ints(*entries, steps[on][half]), steps[off][half]);
                }
            }
            if changes.is_empty() {
                break;
            }
        }
        *self = sums;
        sums
    }
}
