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

    /// The sum of tables of one width, each times its share, rounded to multiples of `step`.
    pub fn blend(parts: &[(&Patterns, f32)], step: i16) -> Patterns {
        const BLOCK: usize = 1024;
        let largest = f32::from(LARGEST_PATTERN_WEIGHT / step);
        Patterns::filled(parts[0].0.width(), |table| {
            for (index, block) in table.chunks_mut(BLOCK).enumerate() {
                let mut totals = [0.0; BLOCK];
                for &(part, share) in parts {
                    let share = share / f32::from(step);
                    for (total, &weight) in totals.iter_mut().zip(&part.weights()[index * BLOCK..]) {
                        *total += share * f32::from(weight);
                    }
                }
                for (weight, total) in block.iter_mut().zip(totals) {
                    *weight = nearest(total, largest).wrapping_mul(step);
                }
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blend_is_rounded_to_its_step_and_stays_in_range() {
        let table = |first: [i16; 3]| Patterns::filled(32, |table| table[..3].copy_from_slice(&first));
        let a = table([10, -100, 2500]);
        let b = table([20, 3, 2500]);
        assert_eq!(Patterns::blend(&[(&a, 0.5), (&b, 0.5)], 1).weights()[..4], [15, -48, 2500, 0]);
        assert_eq!(Patterns::blend(&[(&a, 0.5), (&b, 0.5)], 8).weights()[..4], [16, -48, 2496, 0]);
    }
}
