//! Pattern weights on disk, within about 1% of their entropy. `docs/formats.md` has the bytes.
//!
//! Rows differ in size by orders of magnitude. So each block of 32 weights first says how large they are, and is then
//! coded by the frequencies that such blocks have in this table. The coder is interleaved rANS (Duda; Giesen).

use crate::network::shape::patterns::{LARGEST_PATTERN_WEIGHT, PATTERN_LANES, Patterns};
use crate::storage::FileError;

/// The first byte. Earlier releases began with a number up to 8.
pub(super) const MARK: u8 = 255;

/// The frequencies of a context's symbols add up to this.
const TOTAL: u32 = 1 << PRECISION;
const PRECISION: u32 = 12;

/// Coders take turns, so that the processor can work on several symbols at once.
const CODERS: usize = 4;

/// A coder's state is never below this, and starts at it.
const LOWEST_STATE: u64 = 1 << 31;

const CLASSES: usize = 37;
const SHIFTS: usize = 12;

/// A context is the class of the block before, or the shift before, or else the class of the weight's own block.
const CLASS_AFTER: usize = 0;
const SHIFT_AFTER: usize = CLASSES;
const WEIGHT_IN: usize = CLASSES + SHIFTS;
const CONTEXTS: usize = WEIGHT_IN + CLASSES;

type Block = [i16; PATTERN_LANES];

#[derive(Clone, Copy, Default)]
struct Header {
    /// The sum of the block's codes, in half octaves. It is 0 for a block of zeros.
    class: u8,
    /// How many low bits are zero in all its weights. A block of zeros keeps the shift before it.
    shift: u8,
}

impl Header {
    fn of(block: &Block, before: Header) -> Header {
        let all_bits = block.iter().fold(0, |all, weight| all | weight);
        if all_bits == 0 {
            return Header { class: 0, ..before };
        }
        let shift = all_bits.trailing_zeros() as u8;
        let sum: u32 = codes_of(block, shift).iter().map(|&code| u32::from(code)).sum();
        let second_bit = (sum << 1 >> sum.ilog2()) & 1;
        Header { class: (1 + 2 * sum.ilog2() + second_bit) as u8, shift }
    }

    /// So many low bits of each code are stored as they are, which leaves a symbol of one byte.
    fn raw_bits(self) -> u32 {
        u32::from(self.class).div_ceil(2).saturating_sub(8)
    }
}

/// Zigzag codes: 0, -1, 1, -2 and so on become 0, 1, 2, 3.
fn codes_of(block: &Block, shift: u8) -> [u16; PATTERN_LANES] {
    block.map(|weight| ((weight >> shift << 1) ^ (weight >> 15)) as u16)
}

/// Calls `visit` with the coder, context, code and raw bits of each symbol of `patterns`, from the last to the first.
#[inline(always)]
fn symbols_backwards(patterns: &Patterns, headers: &[Header], mut visit: impl FnMut(usize, usize, u16, u32)) {
    for (block, &[before, header]) in patterns.vectors().iter().zip(&pairs(headers)).rev() {
        if header.class > 0 {
            let codes = codes_of(&block.0, header.shift);
            for turn in codes.as_chunks::<CODERS>().0.iter().rev() {
                for coder in (0..CODERS).rev() {
                    visit(coder, WEIGHT_IN + usize::from(header.class), turn[coder], header.raw_bits());
                }
            }
            visit(1, SHIFT_AFTER + usize::from(before.shift), header.shift.into(), 0);
        }
        visit(0, CLASS_AFTER + usize::from(before.class), header.class.into(), 0);
    }
}

/// Each header, after the one before it.
fn pairs(headers: &[Header]) -> Vec<[Header; 2]> {
    [Header::default()].iter().chain(headers).zip(headers).map(|(&before, &own)| [before, own]).collect()
}

/// A symbol's share of [`TOTAL`].
#[derive(Clone, Copy, Default)]
struct Share {
    start: u16,
    frequency: u16,
}

fn shares_of(frequencies: &[u16]) -> [Share; 256] {
    let mut shares = [Share::default(); 256];
    let mut start = 0u16;
    for (share, &frequency) in shares.iter_mut().zip(frequencies) {
        *share = Share { start, frequency };
        start += frequency;
    }
    shares
}

/// Counts scaled to [`TOTAL`], up to the last symbol that occurs. None that occurs is rounded to zero.
fn frequencies_of(counts: &[u32; 256]) -> Vec<u16> {
    let counts = &counts[..counts.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1)];
    let all: u64 = counts.iter().map(|&count| u64::from(count)).sum();
    let free = u64::from(TOTAL) - counts.iter().filter(|&&count| count > 0).count() as u64;
    let scaled = |&count: &u32| (u64::from(count) * free / all) as u16 + u16::from(count > 0);
    let mut frequencies: Vec<u16> = counts.iter().map(scaled).collect();
    let left_over = TOTAL as u16 - frequencies.iter().sum::<u16>();
    if let Some(commonest) = frequencies.iter_mut().max() {
        *commonest += left_over;
    }
    frequencies
}

pub(super) fn encode(patterns: &Patterns) -> Vec<u8> {
    let mut header = Header::default();
    let mut next_header = |block: &Block| {
        header = Header::of(block, header);
        header
    };
    let headers: Vec<Header> = patterns.vectors().iter().map(|block| next_header(&block.0)).collect();

    let mut counts = vec![[0u32; 256]; CONTEXTS];
    symbols_backwards(patterns, &headers, |_, context, code, raw_bits| {
        counts[context][usize::from((code >> raw_bits) as u8)] += 1;
    });
    let frequencies: Vec<Vec<u16>> = counts.iter().map(frequencies_of).collect();
    let shares: Vec<_> = frequencies.iter().map(|frequencies| shares_of(frequencies)).collect();

    let mut states = [LOWEST_STATE; CODERS];
    // The word at `length` is written each time, and kept only if it was due, as a branch on that would be mispredicted.
    let mut words = vec![0u32; patterns.weights().len() + 1];
    let mut length = 0;
    symbols_backwards(patterns, &headers, |coder, context, code, raw_bits| {
        let share = shares[context][usize::from((code >> raw_bits) as u8)];
        let frequency = u64::from(share.frequency);
        let is_full = states[coder] >= frequency << (63 - PRECISION - raw_bits);
        words[length] = states[coder] as u32;
        length += usize::from(is_full);
        let state = states[coder] >> (32 * u32::from(is_full)) << raw_bits;
        let state = state | u64::from(code) & ((1 << raw_bits) - 1);
        states[coder] = ((state / frequency) << PRECISION) + state % frequency + u64::from(share.start);
    });

    let mut bytes = vec![MARK];
    for frequencies in &frequencies {
        bytes.extend((frequencies.len() as u16).to_le_bytes());
        bytes.extend(frequencies.iter().flat_map(|frequency| frequency.to_le_bytes()));
    }
    bytes.extend(states.iter().flat_map(|state| state.to_le_bytes()));
    bytes.extend(words[..length].iter().rev().flat_map(|word| word.to_le_bytes()));
    bytes
}

/// `bytes` are those after the [`MARK`].
pub(super) fn decode(width: usize, bytes: &[u8]) -> Result<Patterns, FileError> {
    let mut is_sound = false;
    let patterns = Patterns::filled(width, |table| is_sound = decode_into(table, bytes).is_some());
    if is_sound { Ok(patterns) } else { Err(FileError::damaged("its patterns are not a sound table")) }
}

fn decode_into(table: &mut [i16], mut bytes: &[u8]) -> Option<()> {
    let contexts: Vec<Context> = (0..CONTEXTS).map(|_| Context::read(&mut bytes)).collect::<Option<_>>()?;
    let first_states = bytes.split_off(..8 * CODERS)?.as_chunks().0;
    let (words, []) = bytes.as_chunks() else { return None };
    let states = std::array::from_fn(|coder| u64::from_le_bytes(first_states[coder]));
    let mut decoder = Decoder { states, words, read: 0 };

    let mut header = Header::default();
    for block in table.as_chunks_mut::<PATTERN_LANES>().0 {
        header.class = decoder.next(0, &contexts[CLASS_AFTER + usize::from(header.class)], 0) as u8;
        if header.class == 0 {
            continue;
        }
        header.shift = decoder.next(1, &contexts[SHIFT_AFTER + usize::from(header.shift)], 0) as u8;
        let context = contexts.get(WEIGHT_IN + usize::from(header.class))?;
        (usize::from(header.shift) < SHIFTS).then_some(())?;
        for turn in block.as_chunks_mut::<CODERS>().0 {
            for (coder, code) in turn.iter_mut().enumerate() {
                *code = decoder.next(coder, context, header.raw_bits()) as i16;
            }
        }
        *block = block.map(|code| ((code >> 1) ^ -(code & 1)) << header.shift);
    }
    let largest = table.iter().map(|weight| weight.unsigned_abs()).max();
    let is_at_end = decoder.states == [LOWEST_STATE; CODERS] && decoder.read == words.len();
    (is_at_end && largest <= Some(LARGEST_PATTERN_WEIGHT as u16)).then_some(())
}

/// A context's frequencies, as the decoder needs them.
struct Context {
    shares: [Share; 256],
    /// The symbol whose share holds each number below [`TOTAL`].
    symbols: [u8; TOTAL as usize],
}

impl Context {
    /// Takes what it reads off the front of `bytes`.
    fn read(bytes: &mut &[u8]) -> Option<Context> {
        let mut number = || Some(u16::from_le_bytes(bytes.split_off(..2)?.try_into().ok()?));
        let length = number().filter(|&length| length <= 256)?;
        let frequencies: Vec<u16> = (0..length).map(|_| number()).collect::<Option<_>>()?;
        let total: u32 = frequencies.iter().map(|&frequency| u32::from(frequency)).sum();
        (length == 0 || total == TOTAL).then_some(())?;
        let mut context = Context { shares: shares_of(&frequencies), symbols: [0; TOTAL as usize] };
        for (symbol, Share { start, frequency }) in (0..=u8::MAX).zip(context.shares) {
            context.symbols[start.into()..(start + frequency).into()].fill(symbol);
        }
        Some(context)
    }
}

struct Decoder<'a> {
    states: [u64; CODERS],
    words: &'a [[u8; 4]],
    /// How many words have been read. Those past the end count as 0.
    read: usize,
}

impl Decoder<'_> {
    #[inline(always)]
    fn next(&mut self, coder: usize, context: &Context, raw_bits: u32) -> u32 {
        let slot = self.states[coder] % u64::from(TOTAL);
        let symbol = context.symbols[slot as usize];
        let Share { start, frequency } = context.shares[usize::from(symbol)];
        let state = u64::from(frequency) * (self.states[coder] >> PRECISION) + (slot - u64::from(start));
        let code = u32::from(symbol) << raw_bits | state as u32 & ((1 << raw_bits) - 1);
        let state = state >> raw_bits;
        let word = self.words.get(self.read).map_or(0, |&word| u32::from_le_bytes(word));
        let is_low = state < LOWEST_STATE;
        self.states[coder] = std::hint::select_unpredictable(is_low, state << 32 | u64::from(word), state);
        self.read += usize::from(is_low);
        code
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::seed::mix;

    fn table(first: &[i16]) -> Patterns {
        Patterns::filled(32, |table| table[..first.len()].copy_from_slice(first))
    }

    #[test]
    fn every_weight_comes_back() {
        let all = -LARGEST_PATTERN_WEIGHT..=LARGEST_PATTERN_WEIGHT;
        let multiples = |step: i16| all.clone().filter(|weight| weight % step == 0).collect::<Vec<_>>();
        let extremes = vec![LARGEST_PATTERN_WEIGHT - 1; 64];
        for weights in [1, 2, 8, 2048].map(multiples).into_iter().chain([extremes, Vec::new()]) {
            assert!(decode(32, &encode(&table(&weights))[1..]).unwrap() == table(&weights));
        }
    }

    #[test]
    fn four_equally_likely_weights_take_about_two_bits() {
        let weights: Vec<i16> = (0..400_000).map(|index| 16 * (mix(index) % 4) as i16 - 32).collect();
        assert!((100_000..104_000).contains(&encode(&table(&weights)).len()));
    }

    #[test]
    fn a_table_that_is_short_or_long_or_out_of_range_is_refused() {
        let sound = encode(&table(&[1, -7, 300, 12, 2000, -999].repeat(50)));
        let long = [&sound[..], &[0; 4]].concat();
        for bytes in [&sound[..1], &sound[..sound.len() - 4], &long, &encode(&table(&[2501]))] {
            assert!(decode(32, &bytes[1..]).is_err());
        }
        assert!(decode(64, &sound[1..]).is_err());
    }
}
