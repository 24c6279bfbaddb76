//! Making a network's file smaller, by rate-distortion optimisation of its patterns.
//!
//! Patterns are nearly all of a file, and most are seldom seen. The error in play is least when each row is rounded to
//! a step that is inversely proportional to the root of how often play looks it up.

use super::stamp::Stamp;
use crate::checkers::Position;
use crate::network::Network;
use crate::network::genome::Genome;
use crate::network::origin::{Origin, Shrunk};
use crate::network::shape::Features;
use crate::network::shape::feature_set::rows_of;
use crate::network::shape::patterns::{LARGEST_PATTERN_WEIGHT, PATTERN_ROWS, Patterns};

/// A step of this many bits rounds every weight to zero.
const COARSEST: f32 = 13.0;

/// A weight is rounded away from zero only past this share of a step, as smaller weights take fewer bits.
const ROUNDED_UP_FROM: f32 = 0.62;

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
        self.shrunk_copy(Patterns::zeros(self.genome.patterns.width()), 0, 0).to_bytes().len()
    }

    /// The nearest network whose file has at most `bytes`, which must be [`Network::least_bytes`] or more.
    pub(crate) fn shrunk(&self, bytes: usize, counts: &PatternCounts) -> Network {
        let original = Stamp::of(self).network;
        let mut best = self.shrunk_copy(Patterns::zeros(self.genome.patterns.width()), original, bytes);
        let (mut too_fine, mut fits) = (0.0, 2.0 * COARSEST);
        for _ in 0..12 {
            let coarseness = (too_fine + fits) / 2.0;
            let copy = self.shrunk_copy(rounded(&self.genome.patterns, counts, coarseness), original, bytes);
            match copy.to_bytes().len() <= bytes {
                true => (best, fits) = (copy, coarseness),
                false => too_fine = coarseness,
            }
        }
        best
    }

    fn shrunk_copy(&self, patterns: Patterns, original: u32, bytes: usize) -> Network {
        let mut genome = Genome::clone(&self.genome);
        genome.patterns = patterns;
        let shrunk = Some(Shrunk { original, bytes: bytes as u64 });
        Network::of(genome, Origin { shrunk, ..self.origin().clone() })
    }
}

/// `patterns` with a step of `coarseness` bits in the rows that were seen once.
fn rounded(patterns: &Patterns, PatternCounts(counts): &PatternCounts, coarseness: f32) -> Patterns {
    let width = patterns.width();
    Patterns::filled(width, |table| {
        let rows = table.chunks_mut(width.max(1)).zip(patterns.weights().chunks(width.max(1)));
        for (index, ((row, old), &count)) in rows.zip(counts).enumerate() {
            // Rows with equal counts change their steps one after another, so that any size can be met.
            let dither = (index % 64) as f32 / 64.0;
            let bits = coarseness + dither - 0.5 * libm::log2f((count as f32).max(UNSEEN));
            let bits = bits.clamp(0.0, COARSEST) as u32;
            let lift = ((1.0 - ROUNDED_UP_FROM) * (1 << bits) as f32) as i16;
            for (new, &old) in row.iter_mut().zip(old) {
                *new = old.signum() * ((old.abs() + lift).min(LARGEST_PATTERN_WEIGHT) >> bits << bits);
            }
        }
    })
}
