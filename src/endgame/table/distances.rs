//! How long each loss takes, which only converting a win needs.
//!
//! All else is left to a search: a capture leads to a smaller table, and a win is one ply more than the fastest loss
//! that it can hand over. Each distance is coded by how far it is from what its neighbours in the table predict.

#[cfg(feature = "cli")]
use super::range_coder::Encoder;
use super::range_coder::{Coder, Decoder, Odds};
use crate::endgame::index::Kind;
use crate::search::Verdict;

pub(in crate::endgame) const BLOCK_ENTRIES: usize = 1 << 15;

/// A larger error shares its odds with this one.
const LARGEST_STEP: usize = 7;

#[cfg(feature = "cli")]
pub(in crate::endgame) fn encode(entries: &[Verdict], kinds: &[Kind], row_len: usize) -> Vec<u8> {
    let mut encoder = Encoder::new();
    code(&mut encoder, &mut entries.to_vec(), kinds, row_len);
    encoder.finish()
}

/// The losses of positions in which the mover has no capture. Every other entry is a draw.
pub(super) fn decode(bytes: &[u8], kinds: &[Kind], row_len: usize) -> Vec<Verdict> {
    let mut entries = vec![Verdict::DRAW; kinds.len()];
    code(&mut Decoder::new(bytes), &mut entries, kinds, row_len);
    entries
}

/// What was last seen of something: whether it was lost, and the moves of the last loss.
#[derive(Clone, Copy, Default)]
struct Seen {
    is_loss: bool,
    moves: i32,
}

/// The odds of a prediction's error.
#[derive(Clone, Copy)]
struct ErrorOdds {
    is_zero: Odds,
    is_positive: Odds,
    goes_on: [[Odds; LARGEST_STEP + 1]; 2],
}

fn code(coder: &mut impl Coder, entries: &mut [Verdict], kinds: &[Kind], row_len: usize) {
    let mut loss_odds = [Odds::EVEN; 16];
    let even = ErrorOdds {
        is_zero: Odds::EVEN,
        is_positive: Odds::EVEN,
        goes_on: [[Odds::EVEN; LARGEST_STEP + 1]; 2],
    };
    let mut error_odds = [even; 2 * 5 * 5];
    let mut columns = vec![Seen::default(); row_len.min(entries.len())];
    let (mut left, mut corner) = (Seen::default(), Seen::default());
    for &at in Kind::select(kinds, Kind::may_step, &mut Vec::new()) {
        let (entry, kind) = (&mut entries[at as usize], kinds[at as usize]);
        let above = &mut columns[(at % row_len as u32) as usize];
        let flags = [kind == Kind::Threatened, left.is_loss, above.is_loss, corner.is_loss];
        let context = flags.iter().fold(0, |context, &flag| 2 * context + usize::from(flag));
        left.is_loss = coder.code(entry.is_loss(), &mut loss_odds[context]);
        corner.is_loss = std::mem::replace(&mut above.is_loss, left.is_loss);
        if !left.is_loss {
            continue;
        }
        let (west, north, north_west) = (left.moves, above.moves, corner.moves);
        let guess = (west + north - north_west).clamp(west.min(north), west.max(north));
        let bend = |other: i32| ((other - guess).clamp(-2, 2) + 2) as usize;
        let odds = &mut error_odds[(usize::from(flags[0]) * 5 + bend(west)) * 5 + bend(north)];
        let moves = (guess + code_error(coder, i32::from(entry.0 / 2) - guess, odds)) & 127;
        *entry = Verdict::ending_in(2 * moves as usize);
        (left.moves, above.moves, corner.moves) = (moves, moves, north);
    }
}

#[inline(always)]
fn code_error(coder: &mut impl Coder, error: i32, odds: &mut ErrorOdds) -> i32 {
    if coder.code(error == 0, &mut odds.is_zero) {
        return 0;
    }
    let is_positive = coder.code(error > 0, &mut odds.is_positive);
    let goes_on = &mut odds.goes_on[usize::from(is_positive)];
    let mut size = 1;
    while size < 127 && coder.code(size < error.abs(), &mut goes_on[(size as usize - 1).min(LARGEST_STEP)]) {
        size += 1;
    }
    if is_positive { size } else { -size }
}
