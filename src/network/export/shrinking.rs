//! Making a network's file smaller, by rate-distortion optimisation of its patterns.
//!
//! Patterns are nearly all of a file, and most are seldom seen. So each block of weights keeps only the bits that pay
//! for themselves, given how often play looks it up.

use super::stamp::Stamp;
use crate::checkers::Position;
use crate::network::Network;
use crate::network::genome::Genome;
use crate::network::origin::{Origin, Shrunk};
use crate::network::shape::Features;
use crate::network::shape::feature_set::rows_of;
use crate::network::shape::patterns::{LARGEST_PATTERN_WEIGHT, PATTERN_LANES, PATTERN_ROWS, Patterns};

/// Weights are rounded to a multiple of one of these.
const STEPS: [i32; 4] = [8, 16, 32, 64];

/// Enough for the largest weight at the smallest step.
const MOST_BITS: usize = 10;

/// What one bit of each weight of a block takes in a file.
const PLANE_BYTES: usize = PATTERN_LANES / 8;

/// How often a pattern counts as seen if it never was. Other games will meet it, so it gets any bytes that are spare.
const UNSEEN: f32 = 0.25;

/// How often each pattern has been seen.
pub(crate) struct PatternCounts(Vec<u32>);

impl Default for PatternCounts {
    fn default() -> PatternCounts {
        PatternCounts(vec![0; PATTERN_ROWS])
    }
}

impl PatternCounts {
    pub fn add(&mut self, position: &Position) {
        rows_of(Features::of(position)).for_each(|row| self.0[row] += 1);
    }

    pub fn add_all(&mut self, others: &PatternCounts) {
        self.0.iter_mut().zip(&others.0).for_each(|(count, other)| *count += other);
    }
}

impl Network {
    /// The size of its file once it is shrunk as far as it can be.
    pub(crate) fn least_bytes(&self) -> usize {
        self.shrunk_copy(Patterns::zeros(self.genome.patterns.width()), 0).to_bytes().len()
    }

    /// The nearest network whose file has at most `bytes`, which must be [`Network::least_bytes`] or more.
    pub(crate) fn shrunk(&self, bytes: usize, counts: &PatternCounts) -> Network {
        let patterns = &self.genome.patterns;
        let planes = (bytes - self.least_bytes()) / PLANE_BYTES;
        let plans = STEPS.map(|step| Plan::new(patterns, counts, step, planes));
        let best = plans.into_iter().min_by(|a, b| a.error.total_cmp(&b.error)).expect("there are steps");
        self.shrunk_copy(best.applied_to(patterns), bytes)
    }

    fn shrunk_copy(&self, patterns: Patterns, bytes: usize) -> Network {
        let mut genome = Genome::clone(&self.genome);
        genome.patterns = patterns;
        let shrunk = Some(Shrunk { original: Stamp::of(self).network, bytes: bytes as u64 });
        Network::of(genome, Origin { shrunk, ..self.origin().clone() })
    }
}

/// A block's squared error in play, for each number of bits that it might keep.
type Errors = [f32; MOST_BITS + 1];

/// How to round each block of weights.
struct Plan {
    step: i32,
    bits: Vec<usize>,
    /// The squared error of all blocks together.
    error: f64,
}

impl Plan {
    /// The plan with the least error among those with this step and at most `planes` bits over all blocks.
    fn new(patterns: &Patterns, PatternCounts(counts): &PatternCounts, step: i32, planes: usize) -> Plan {
        let blocks_per_row = patterns.width() / PATTERN_LANES;
        let blocks = patterns.vectors().iter().enumerate();
        let errors: Vec<Errors> =
            blocks.map(|(index, block)| errors_of(&block.0, step, counts[index / blocks_per_row])).collect();
        let price = price_of_a_bit(&errors, planes);
        let bits: Vec<usize> = errors.iter().map(|errors| bits_at(price, errors)).collect();
        let error = errors.iter().zip(&bits).map(|(errors, &bits)| f64::from(errors[bits])).sum();
        Plan { step, bits, error }
    }

    fn applied_to(&self, patterns: &Patterns) -> Patterns {
        Patterns::filled(patterns.width(), |table| {
            for (index, (new, &old)) in table.iter_mut().zip(patterns.weights()).enumerate() {
                *new = rounded(old, self.step, self.bits[index / PATTERN_LANES]);
            }
        })
    }
}

fn errors_of(block: &[i16], step: i32, times_seen: u32) -> Errors {
    if block.iter().all(|&weight| weight == 0) {
        return Errors::default();
    }
    let times_seen = (times_seen as f32).max(UNSEEN);
    std::array::from_fn(|bits| {
        let squares = block.iter().map(|&weight| i32::from(weight - rounded(weight, step, bits)).pow(2));
        times_seen * squares.sum::<i32>() as f32
    })
}

/// The error that a bit must save, if the blocks are to keep at most `planes` in all. Its logarithm is bisected.
fn price_of_a_bit(errors: &[Errors], planes: usize) -> f32 {
    let mut low = 0.0;
    let mut high = 64.0;
    for _ in 0..16 {
        let middle = (low + high) / 2.0;
        let price = libm::exp2f(middle);
        let kept: usize = errors.iter().map(|errors| bits_at(price, errors)).sum();
        if kept > planes { low = middle } else { high = middle }
    }
    libm::exp2f(high)
}

/// The number of bits that suits a block best at this price.
fn bits_at(price: f32, errors: &Errors) -> usize {
    if errors[0] <= price {
        return 0;
    }
    let cost = |bits: &usize| errors[*bits] + price * *bits as f32;
    (0..=MOST_BITS).min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or_default()
}

/// The nearest multiple of `step` that `bits` can hold.
fn rounded(weight: i16, step: i32, bits: usize) -> i16 {
    let half_range = 1 << bits >> 1;
    let largest = i32::from(LARGEST_PATTERN_WEIGHT) / step;
    let steps = (i32::from(weight) + step / 2) >> step.trailing_zeros();
    (steps.min(half_range - 1).max(-half_range).clamp(-largest, largest) * step) as i16
}
