//! Looking up the successors of one position after another, which is most of the work of a capture and of a check.

use super::solved::{Rows, Solved, reversed};
use crate::checkers::{MoveList, Position};
use crate::endgame::Class;
use crate::endgame::index::{Placings, rank};
use crate::search::Verdict;

/// Neighbouring positions have the same men, so their moves lead to the same few slices.
const RECENT_SLICES: usize = 256;

pub(super) struct Successors<'a> {
    pub solved: &'a Solved,
    /// By a hash of what tells them apart.
    recent: [Option<Recent<'a>>; RECENT_SLICES],
}

/// A slice with White to move.
#[derive(Clone, Copy)]
struct Recent<'a> {
    key: Key,
    /// White's and Black's.
    kings: [&'static Placings; 2],
    rows: Rows<'a>,
}

/// White's men and Black's, and how many kings each has.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key {
    men: [u32; 2],
    kings: [u32; 2],
}

impl<'a> Successors<'a> {
    pub fn new(solved: &'a Solved) -> Successors<'a> {
        Successors { solved, recent: [None; RECENT_SLICES] }
    }

    /// What the verdicts on its successors make that of a position with Black to move.
    #[inline(always)]
    pub fn implied(&mut self, position: &Position) -> Verdict {
        let white_kings = |kings: u32| rank(kings.reverse_bits());
        let mut best = Verdict::LOST;
        match position.jumpers() {
            0 => {
                let white_kings = white_kings(position.kings_of_each()[1]);
                for step in position.steps() {
                    best =
                        best.or_better(self.verdict(&position.after_step(step), white_kings).for_the_move());
                }
            }
            jumpers => {
                let mut captures = MoveList::new();
                position.captures(jumpers, &mut captures);
                for next in captures.iter().map(|&capture| position.after(capture)) {
                    let verdict = match next.we_have_pieces() {
                        true => self.verdict(&next, white_kings(next.kings_of_each()[0])),
                        false => Verdict::LOST,
                    };
                    best = best.or_better(verdict.for_the_move());
                }
            }
        }
        best
    }

    /// For a position with White to move, given the size and rank of his kings.
    #[inline(always)]
    fn verdict(&mut self, next: &Position, white_kings: (usize, usize)) -> Verdict {
        let black_kings = rank(next.kings_of_each()[1]);
        let key = Key { men: next.men_of_each(), kings: [white_kings.0 as u32, black_kings.0 as u32] };
        let mixed = (key.men[0].rotate_left(13) ^ key.men[1]).wrapping_add(key.kings[0] << 24);
        let recent =
            &mut self.recent[(mixed.wrapping_mul(0x9E37_79B1) >> (32 - RECENT_SLICES.ilog2())) as usize];
        let Recent { kings, rows, .. } = match recent {
            Some(slice) if slice.key == key => slice,
            _ => recent.insert(find(self.solved, key, next)),
        };
        rows.get(kings[1].find(black_kings.1).1 * kings[0].len() + kings[0].find(white_kings.1).1)
    }
}

#[inline(never)]
fn find<'a>(solved: &'a Solved, key: Key, next: &Position) -> Recent<'a> {
    let class = Class { kings: key.kings, men: key.men.map(u32::count_ones), rules: next.rules() };
    let rows = solved.rows(class, reversed([key.men[1], key.men[0]]));
    Recent { key, kings: class.kings.map(Placings::of_kings), rows }
}
