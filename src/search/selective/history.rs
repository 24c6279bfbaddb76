//! Move ordering, by the history heuristic and continuation history.

use arrayvec::ArrayVec;

use crate::checkers::{Move, MoveList, Position};

/// History scores stay within this.
const HISTORY_LIMIT: i32 = 1 << 13;

/// A move by its starting square and direction, which tell any two steps apart.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct MoveKey(u8);

impl MoveKey {
    #[inline]
    pub fn of(position: &Position, played: Move) -> MoveKey {
        let rotation = played.to().bit().wrapping_sub(played.from().bit());
        MoveKey(
            (position.turn() as usize * 128
                + played.from().bit() * 4
                + (rotation >> 1 & 1 | rotation >> 3 & 2)) as u8,
        )
    }

    #[inline]
    fn index(self) -> usize {
        self.0.into()
    }
}

/// How often each quiet move has caused a beta cutoff.
pub(super) struct History {
    history: [i16; 256],
    /// Continuation history: the same, indexed first by the previous move.
    continuation: Vec<[i16; 256]>,
}

/// Indices into a move list, from the most promising on. Most nodes need only the first.
pub(super) struct MovePicker(ArrayVec<i32, 160>);

impl Iterator for MovePicker {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let (at, _) = self.0.iter().enumerate().max_by_key(|&(_, &key)| key)?;
        Some(usize::from(!(self.0.swap_remove(at) as u8)))
    }
}

impl History {
    pub fn new() -> History {
        History { history: [0; 256], continuation: vec![[0; 256]; 256] }
    }

    #[inline]
    fn score_of(&self, key: MoveKey, previous: MoveKey) -> i32 {
        i32::from(self.history[key.index()]) + i32::from(self.continuation[previous.index()][key.index()])
    }

    /// The sum of both histories, scaled to run from -200 to 200.
    #[inline]
    pub fn history_score(&self, key: MoveKey, previous: MoveKey) -> i32 {
        100 * self.score_of(key, previous) / HISTORY_LIMIT
    }

    /// `first`, then the larger captures, then by history.
    #[inline]
    pub fn picker(
        &self,
        position: &Position,
        moves: &MoveList,
        first: Option<usize>,
        previous: MoveKey,
    ) -> MovePicker {
        let sort_key = |(index, &candidate): (usize, &Move)| {
            let capture_count = if first == Some(index) { 16 } else { candidate.capture_count() as i32 };
            (4 * HISTORY_LIMIT * capture_count + self.score_of(MoveKey::of(position, candidate), previous))
                << 8
                | i32::from(!(index as u8))
        };
        MovePicker(moves.iter().enumerate().map(sort_key).collect())
    }

    /// Rewards the last of `tried`, which caused a cutoff, and penalises the others. Gravity keeps scores in range.
    #[inline]
    pub fn update(&mut self, tried: &[MoveKey], previous: MoveKey, depth: i32) {
        let bonus = (100 * depth).min(HISTORY_LIMIT / 4);
        for (at, key) in tried.iter().enumerate() {
            let change = if at + 1 == tried.len() { bonus } else { -bonus };
            for score in
                [&mut self.history[key.index()], &mut self.continuation[previous.index()][key.index()]]
            {
                *score += (change - i32::from(*score) * bonus / HISTORY_LIMIT) as i16;
            }
        }
    }
}
