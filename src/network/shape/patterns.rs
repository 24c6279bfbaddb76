//! Patterns: first-layer weights that are looked up by what stands in a small region of the board.
//!
//! A region is a 4x4 part of the board, with eight dark squares. Each is empty, the mover's or the other side's,
//! so a region has 3^8 patterns, and each has a row of weights. A board adds one row for each region to the
//! first layer's sums. So millions of weights cost no more time than thirteen pieces do.

use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};

use super::features::FEATURES;
use crate::checkers::Square;
use crate::network::kernel::{Ints, LANES, Shorts};

pub(crate) const REGIONS: usize = 13;
pub(crate) const PATTERNS_PER_REGION: usize = 3usize.pow(8);
pub(crate) const PATTERN_ROWS: usize = REGIONS * PATTERNS_PER_REGION;

/// Rows are as wide as a whole number of vectors of this many weights.
pub(crate) const PATTERN_LANES: usize = 2 * LANES;

/// A stored weight of this size is 1.
pub(crate) const PATTERN_ONE: f32 = 2048.0;

/// With no weight beyond this, the sum of a board's rows fits 16 bits.
pub(crate) const LARGEST_PATTERN_WEIGHT: i16 = 2500;

/// For each region, the row of its empty pattern.
pub(crate) const FIRST_ROWS: Ints = {
    let mut rows = [0; LANES];
    let mut region = 0;
    while region < REGIONS {
        rows[region] = (region * PATTERNS_PER_REGION) as i32;
        region += 1;
    }
    Ints(rows)
};

/// What each feature adds to each region's row number, which is linear in the features and so can be updated
/// incrementally. The regions' near left corners are the dark squares of columns and rows 0 to 4, row by row.
/// Entries past the features are zero, and any byte is a valid index.
pub(crate) static ROW_STEPS: [Ints; 256] = {
    let mut steps = [Ints([0; LANES]); 256];
    let mut index = 0;
    while index < FEATURES * REGIONS {
        let feature = index / REGIONS;
        let region = index % REGIONS;
        let left = (2 * region % 5) as u8;
        let near = (2 * region / 5) as u8;
        let (column, row) = Square::from_number(feature as u8 % 32 + 1).expect("it is 1 to 32").coordinates();
        if left <= column && column < left + 4 && near <= row && row < near + 4 {
            let place = 2 * (row - near) + (column - left) / 2;
            steps[feature].0[region] = (1 + feature as i32 / 64) * 3i32.pow(place as u32);
        }
        index += 1;
    }
    steps
};

/// A network's pattern weights, which all its buckets share. Clones share them too.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Patterns(Arc<Vec<Shorts>>);

impl Patterns {
    /// Rows of `width` zeros, which `fill` may then change.
    pub fn filled(width: usize, fill: impl FnOnce(&mut [i16])) -> Patterns {
        let mut table = bytemuck::zeroed_vec(PATTERN_ROWS * width / PATTERN_LANES);
        fill(cast_slice_mut(&mut table));
        Patterns(Arc::new(table))
    }

    pub fn width(&self) -> usize {
        self.0.len() / PATTERN_ROWS * PATTERN_LANES
    }

    #[inline(always)]
    pub fn vectors(&self) -> &[Shorts] {
        &self.0
    }

    pub fn weights(&self) -> &[i16] {
        cast_slice(&self.0)
    }

    /// The table is copied first if a clone shares it.
    #[cfg(feature = "train")]
    pub fn weights_mut(&mut self) -> &mut [i16] {
        cast_slice_mut(Arc::make_mut(&mut self.0).as_mut_slice())
    }

    #[inline(always)]
    pub fn add_row(&self, sums: &mut [f32], row: usize) {
        let width = self.width();
        for (sum, &weight) in sums.iter_mut().zip(&self.weights()[row * width..][..width]) {
            *sum += f32::from(weight) / PATTERN_ONE;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_region_numbers_its_patterns_from_0_to_6560() {
        for region in 0..REGIONS {
            let steps = |plane: usize| {
                let mut steps: Vec<i32> =
                    (0..32).map(|square| ROW_STEPS[32 * plane + square].0[region]).collect();
                steps.retain(|&step| step > 0);
                steps.sort();
                steps
            };
            let powers = |digit: i32| (0..8).map(|place| digit * 3i32.pow(place)).collect::<Vec<_>>();
            assert_eq!([0, 1, 2, 3].map(steps), [1, 1, 2, 2].map(powers));
        }
    }
}
