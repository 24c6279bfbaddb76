//! Making one table of patterns from others.

use crate::network::shape::patterns::{LARGEST_PATTERN_WEIGHT, PATTERN_ONE, Patterns};

/// Clamps to `largest` in size, and rounds to the nearest integer.
///
/// A float as large as `SHIFTER` has no bits for a fraction, so adding it rounds. Unlike `round`, that vectorises.
#[inline(always)]
pub(crate) fn nearest(value: f32, largest: f32) -> i16 {
    const SHIFTER: f32 = (3 << 22) as f32;
    let below = if value < largest { value } else { largest };
    let within = if below > -largest { below } else { -largest };
    (within + SHIFTER).to_bits() as i16
}

impl Patterns {
    /// The nearest weight that a table can hold.
    #[inline(always)]
    pub fn stored(weight: f32) -> i16 {
        nearest(weight * PATTERN_ONE, LARGEST_PATTERN_WEIGHT.into())
    }

    pub fn zeros(width: usize) -> Patterns {
        Patterns::filled(width, |_| {})
    }

    /// The same weights, with zeros for the further units.
    pub fn widened(&self, width: usize) -> Patterns {
        match self.width() {
            same if same == width => self.clone(),
            0 => Patterns::zeros(width),
            narrow => Patterns::filled(width, |table| {
                for (row, old) in table.chunks_mut(width).zip(self.weights().chunks(narrow)) {
                    row[..narrow].copy_from_slice(old);
                }
            }),
        }
    }

    /// Each weight less that of `base`, if that is smaller on the whole. [`Patterns::plus`] undoes it.
    pub fn less(&self, base: &Patterns) -> Option<Patterns> {
        let size = |table: &Patterns| {
            let of_block =
                |block: &[i16]| block.iter().map(|weight| u32::from(weight.unsigned_abs())).sum::<u32>();
            table.weights().chunks(1024).map(|block| u64::from(of_block(block))).sum::<u64>()
        };
        self.combined(base, -1).filter(|difference| size(difference) < size(self))
    }

    pub fn plus(&self, base: &Patterns) -> Option<Patterns> {
        self.combined(base, 1)
    }

    /// A sum past the limit of a weight wraps round, so that it is still a sound table. Widths must be equal.
    fn combined(&self, other: &Patterns, sign: i16) -> Option<Patterns> {
        const RANGE: i16 = 2 * LARGEST_PATTERN_WEIGHT + 1;
        let fill = |table: &mut [i16]| {
            for ((weight, own), other) in table.iter_mut().zip(self.weights()).zip(other.weights()) {
                let sum = own.wrapping_add(sign.wrapping_mul(*other));
                let laps = i16::from(sum > LARGEST_PATTERN_WEIGHT) - i16::from(sum < -LARGEST_PATTERN_WEIGHT);
                *weight = sum.wrapping_sub(laps.wrapping_mul(RANGE));
            }
        };
        (self.width() == other.width()).then(|| Patterns::filled(self.width(), fill))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_is_taken_only_if_it_is_smaller_and_comes_back_even_at_the_limits() {
        let table = |first: [i16; 4]| Patterns::filled(32, |table| table[..4].copy_from_slice(&first));
        let (own, base) = (table([10, -100, 2500, -2500]), table([20, -97, -2500, 2499]));
        let difference = own.less(&base).unwrap();
        assert_eq!(difference.weights()[..5], [-10, -3, -1, 2, 0]);
        assert!(difference.plus(&base).unwrap() == own);
        assert!(Patterns::zeros(32).less(&base).is_none() && own.less(&base.widened(64)).is_none());
    }
}
