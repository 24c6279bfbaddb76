//! Which move to try first.

use arrayvec::ArrayVec;

use crate::checkers::{Move, MoveList, Position};

/// History scores stay within this.
const LARGEST: i32 = 1 << 13;

/// A move by its starting square and heading, which tell any two steps apart.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Label(u8);

impl Label {
    #[inline]
    pub fn of(position: &Position, played: Move) -> Label {
        let turn = played.to().bit().wrapping_sub(played.from().bit());
        Label(
            (position.turn() as usize * 128 + played.from().bit() * 4 + (turn >> 1 & 1 | turn >> 3 & 2))
                as u8,
        )
    }

    #[inline]
    fn index(self) -> usize {
        self.0.into()
    }
}

/// What one thread has learnt of which moves refute.
pub(super) struct Order {
    history: [i16; 256],
    /// The same, after each move of the other side's.
    replies: Vec<[i16; 256]>,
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

impl Order {
    pub fn new() -> Order {
        Order { history: [0; 256], replies: vec![[0; 256]; 256] }
    }

    #[inline]
    fn merit(&self, label: Label, last: Label) -> i32 {
        i32::from(self.history[label.index()]) + i32::from(self.replies[last.index()][label.index()])
    }

    /// How well a move has done, also as a reply to `last`: from -200 to 200.
    #[inline]
    pub fn promise(&self, label: Label, last: Label) -> i32 {
        100 * self.merit(label, last) / LARGEST
    }

    /// `first`, then the larger captures, then by history.
    #[inline]
    pub fn queue(
        &self,
        position: &Position,
        moves: &MoveList,
        first: Option<usize>,
        last: Label,
    ) -> MovePicker {
        let key = |(index, &candidate): (usize, &Move)| {
            let capture_count = if first == Some(index) { 16 } else { candidate.capture_count() as i32 };
            (4 * LARGEST * capture_count + self.merit(Label::of(position, candidate), last)) << 8
                | i32::from(!(index as u8))
        };
        MovePicker(moves.iter().enumerate().map(key).collect())
    }

    /// The last of `tried` has refuted `last`, and the others failed to.
    #[inline]
    pub fn credit(&mut self, tried: &[Label], last: Label, depth: i32) {
        let size = (100 * depth).min(LARGEST / 4);
        for (at, label) in tried.iter().enumerate() {
            let change = if at + 1 == tried.len() { size } else { -size };
            for score in [&mut self.history[label.index()], &mut self.replies[last.index()][label.index()]] {
                *score += (change - i32::from(*score) * size / LARGEST) as i16;
            }
        }
    }
}
