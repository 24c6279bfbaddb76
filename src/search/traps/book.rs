//! Traps as the search consults them: by their fatal moves.

use super::{Pattern, Trap};
use crate::checkers::{Move, Position, Square};

/// A move by its two ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hop(Square, Square);

impl Hop {
    #[inline]
    pub fn of(played: Move) -> Hop {
        Hop(played.from(), played.to())
    }
}

#[derive(Clone)]
struct Snare {
    position: Position,
    /// The squares on which a board must agree with `position`.
    watched: u32,
    line: Vec<Hop>,
}

/// For each side to move and each starting square, the latest trap first.
pub(crate) struct TrapBook(Vec<Vec<Snare>>);

#[inline]
fn shelf(position: &Position, played: Move) -> usize {
    position.turn() as usize * 32 + played.from().bit()
}

impl TrapBook {
    pub fn new(traps: &[Trap]) -> TrapBook {
        let mut shelves = vec![Vec::new(); 64];
        for Pattern { position, empty, line } in traps.iter().rev().flat_map(Trap::patterns) {
            let watched = position.mover | position.waiter | empty;
            let snare = Snare { position, watched, line: line.iter().copied().map(Hop::of).collect() };
            shelves[shelf(&position, line[0])].push(snare);
        }
        TrapBook(shelves)
    }

    /// The line of a trap that `played` may walk into, from that move on, or else nothing.
    #[inline]
    pub fn line(&self, position: &Position, played: Move) -> &[Hop] {
        let fits = |snare: &&Snare| {
            let known = &snare.position;
            let changed =
                position.mover ^ known.mover | position.waiter ^ known.waiter | position.kings ^ known.kings;
            changed & snare.watched == 0 && snare.line[0] == Hop::of(played)
        };
        self.0[shelf(position, played)].iter().find(fits).map_or(&[], |snare| &snare.line)
    }
}
