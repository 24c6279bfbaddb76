//! A binary arithmetic coder, whose odds adapt to the bits that it has seen.

/// Bytes move once the range is below this.
const LEAST_RANGE: u32 = 1 << 24;

/// The chance that a bit is set, in 65,536ths, and how many bits have taught it.
#[derive(Clone, Copy)]
pub(super) struct Odds(u16, u8);

/// The odds move by `2^-shift` of the way to each bit: far at first, as a block has few bits to learn from.
const SHIFTS: [u8; 32] =
    [1, 2, 2, 2, 3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 5];

impl Odds {
    pub const EVEN: Odds = Odds(1 << 15, 0);

    /// The part of `range` that stands for a set bit. Neither part is ever empty.
    #[inline(always)]
    fn split(self, range: u32) -> u32 {
        (range >> 16) * u32::from(self.0 | 1)
    }

    #[inline(always)]
    fn learn(&mut self, bit: bool) {
        let (chance, target) = (i32::from(self.0), i32::from(bit) * 0xFFFF);
        let moved = chance + ((target - chance) >> SHIFTS[usize::from(self.1) % SHIFTS.len()]);
        *self = Odds(moved as u16, (self.1 + 1).min(SHIFTS.len() as u8 - 1));
    }
}

/// Either direction of the coder, so that a model is written once.
pub(super) trait Coder {
    /// Writes `bit` and returns it, or ignores it and returns the bit that it reads.
    fn code(&mut self, bit: bool, odds: &mut Odds) -> bool;
}

#[cfg(feature = "cli")]
pub(super) struct Encoder {
    low: u32,
    range: u32,
    bytes: Vec<u8>,
}

#[cfg(feature = "cli")]
impl Encoder {
    pub fn new() -> Encoder {
        Encoder { low: 0, range: u32::MAX, bytes: Vec::new() }
    }

    /// The decoder reads zeros past the end, so the least that lies within the range is enough.
    pub fn finish(mut self) -> Vec<u8> {
        self.raise(LEAST_RANGE - 1);
        self.bytes.push((self.low >> 24) as u8);
        self.bytes
    }

    #[inline(always)]
    fn raise(&mut self, amount: u32) {
        let has_carry;
        (self.low, has_carry) = self.low.overflowing_add(amount);
        if has_carry {
            for byte in self.bytes.iter_mut().rev() {
                *byte = byte.wrapping_add(1);
                if *byte != 0 {
                    break;
                }
            }
        }
    }
}

#[cfg(feature = "cli")]
impl Coder for Encoder {
    #[inline(always)]
    fn code(&mut self, bit: bool, odds: &mut Odds) -> bool {
        let split = odds.split(self.range);
        self.raise(if bit { 0 } else { split });
        self.range = if bit { split } else { self.range - split };
        odds.learn(bit);
        while self.range < LEAST_RANGE {
            self.bytes.push((self.low >> 24) as u8);
            (self.low, self.range) = (self.low << 8, self.range << 8);
        }
        bit
    }
}

pub(super) struct Decoder<'a> {
    /// How far the coded number is above the bottom of the range.
    value: u32,
    range: u32,
    bytes: std::slice::Iter<'a, u8>,
}

impl Decoder<'_> {
    pub fn new(bytes: &[u8]) -> Decoder<'_> {
        let mut decoder = Decoder { value: 0, range: u32::MAX, bytes: bytes.iter() };
        (0..4).for_each(|_| decoder.take_byte());
        decoder
    }

    #[inline(always)]
    fn take_byte(&mut self) {
        self.value = self.value << 8 | self.bytes.next().map_or(0, |&byte| byte.into());
    }
}

impl Coder for Decoder<'_> {
    #[inline(always)]
    fn code(&mut self, _: bool, odds: &mut Odds) -> bool {
        let split = odds.split(self.range);
        let bit = self.value < split;
        (self.value, self.range) =
            if bit { (self.value, split) } else { (self.value - split, self.range - split) };
        odds.learn(bit);
        while self.range < LEAST_RANGE {
            self.take_byte();
            self.range <<= 8;
        }
        bit
    }
}
