//! Pattern weights as networks 2 to 5 and checkpoints 3 to 7 hold them.

use crate::network::shape::patterns::{LARGEST_PATTERN_WEIGHT, PATTERN_LANES, PATTERN_ROWS, Patterns};
use crate::storage::FileError;

/// A byte that counts the low bits that are zero in every weight. Then, for each block, a byte that gives its
/// width in bits, and that many bit planes of its zigzag-coded weights, from the lowest.
pub(in crate::network) fn unpack(width: usize, mut bytes: &[u8]) -> Result<Patterns, FileError> {
    let unsound = || FileError::damaged("its patterns are not a sound table");
    // Every block takes a byte, so a short file cannot ask for a large table.
    if bytes.len() <= PATTERN_ROWS * width / PATTERN_LANES {
        return Err(unsound());
    }
    let mut is_sound = false;
    let patterns = Patterns::filled(width, |table| is_sound = unpack_into(table, &mut bytes).is_some());
    if is_sound && bytes.is_empty() { Ok(patterns) } else { Err(unsound()) }
}

/// Takes what it reads off the front of `bytes`.
fn unpack_into(table: &mut [i16], bytes: &mut &[u8]) -> Option<()> {
    let shift = *bytes.split_off_first().filter(|&&shift| shift <= 8)?;
    for block in table.as_chunks_mut::<PATTERN_LANES>().0 {
        let bits = usize::from(*bytes.split_off_first().filter(|&&bits| bits <= 15 - shift)?);
        if bits == 0 {
            continue;
        }
        let mut halves = [[0u64; 4]; 2];
        for (bit, plane) in bytes.split_off(..4 * bits)?.as_chunks::<4>().0.iter().enumerate() {
            for (eight, &byte) in halves[bit / 8].iter_mut().zip(plane) {
                *eight |= spread_bits(byte) << (bit % 8);
            }
        }
        let [low, high] = halves.map(|half| half.map(u64::to_le_bytes));
        for ((weight, &low), &high) in block.iter_mut().zip(low.as_flattened()).zip(high.as_flattened()) {
            let code = i16::from_le_bytes([low, high]);
            *weight = ((code >> 1) ^ -(code & 1)) << shift;
        }
    }
    let largest = table.iter().map(|weight| weight.unsigned_abs()).max();
    (largest <= Some(LARGEST_PATTERN_WEIGHT as u16)).then_some(())
}

const LOWEST_BITS: u64 = 0x0101_0101_0101_0101;

/// Each bit of a byte, as the lowest bit of one of eight bytes.
fn spread_bits(byte: u8) -> u64 {
    let masked = (u64::from(byte) * LOWEST_BITS) & 0x8040_2010_0804_0201;
    (masked + 0x7F * LOWEST_BITS) >> 7 & LOWEST_BITS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bytes_are_read_as_documented_and_refused_if_short_or_long() {
        let mut bytes = vec![2, 3, 0b0010, 0, 0, 0, 0b0001, 0, 0, 0, 0b1000];
        bytes.resize(1 + PATTERN_ROWS + 12, 0);
        assert_eq!(unpack(32, &bytes).unwrap().weights()[..5], [4, -4, 0, 8, 0]);
        assert!(unpack(32, &bytes[..bytes.len() - 1]).is_err());
        assert!(unpack(32, &[&bytes[..], &[0]].concat()).is_err());
    }
}
