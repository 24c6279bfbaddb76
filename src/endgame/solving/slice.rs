//! Solving one placing of the men, with either side to move, by value iteration.
//!
//! Only a king's step stays within these two slices. All positions start as draws, and the sides take turns to give
//! each the best of its steps and [exits](super::exits), until none changes.
//!
//! A row here has one placing of the mover's kings, with every placing of the other side's. So a step leads from a whole
//! row to a whole row, and takes a few vector instructions. Rows and columns change places when the turn passes, which
//! is done in square tiles. A tile is worked on again only if one that its steps lead to has changed.

use bytemuck::cast_slice;

use super::exits::Exits;
use super::king_steps::{Band, KingStep};
use super::solved::reversed;
use super::successors::Successors;
use super::worth::Worth;
use crate::endgame::index::{Kind, Layout};
use crate::network::kernel::vectorised;
use crate::search::Verdict;

/// The side of a tile, unless one player has no kings and a slice is a single row or column. It is then 1.
const WIDE: usize = 32;

/// What is the same for all the slices with one side to move.
pub(super) struct Side {
    pub layout: Layout,
    bands: Vec<Band>,
    tile_side: usize,
    /// The length of a row, filled up to whole tiles.
    width: usize,
}

impl Side {
    pub fn new(layout: Layout) -> Side {
        let tile_side = if layout.class.kings.contains(&0) { 1 } else { WIDE };
        Side {
            bands: Band::all(layout.kings[0], layout.class.rules, tile_side),
            width: layout.kings[1].len().next_multiple_of(tile_side),
            tile_side,
            layout,
        }
    }
}

/// One slice while it is solved. Its memory serves slice after slice.
#[derive(Default)]
pub(super) struct Slice {
    exits: Exits,
    /// The best of all of each position's moves, so far.
    values: Vec<Worth>,
    /// What a king's step is worth that leaves the kings so placed.
    steps: Vec<Worth>,
    /// For each tile of `steps`, whether the other side's last turn changed it.
    changed: Vec<bool>,
}

/// Solves the first side's slice with these `men`, and the second's with the same men reversed. It writes each to its
/// `verdicts`, unless those are empty. An unused entry is a draw.
pub(super) fn solve(
    sides: &[Side; 2],
    successors: &mut Successors,
    men: [u32; 2],
    slices: &mut [Slice; 2],
    verdicts: [&mut [Verdict]; 2],
) {
    vectorised(
        #[inline(always)]
        || {
            for (turn, men) in [men, reversed(men)].into_iter().enumerate() {
                slices[turn].start(&sides[turn], successors, men);
            }
            match sides[0].tile_side {
                1 => iterate::<1>(sides, slices, verdicts),
                _ => iterate::<WIDE>(sides, slices, verdicts),
            }
        },
    )
}

#[inline(always)]
fn iterate<const N: usize>(sides: &[Side; 2], slices: &mut [Slice; 2], verdicts: [&mut [Verdict]; 2]) {
    // A side with no kings has only exits. If it goes first, then one turn each is enough.
    let mut mover = usize::from(sides[1].layout.class.kings[0] == 0);
    slices[mover].steps.fill(Worth::DRAW);
    for turn in 0.. {
        let [ours, theirs] = slices.get_disjoint_mut([mover, 1 - mover]).expect("they differ");
        if !ours.take_turn::<N>(&sides[mover], theirs, turn < 2) {
            break;
        }
        mover = 1 - mover;
    }
    for ((slice, side), verdicts) in slices.iter().zip(sides).zip(verdicts) {
        if !verdicts.is_empty() {
            slice.write::<N>(side, verdicts);
        }
    }
}

impl Slice {
    #[inline(always)]
    fn start(&mut self, side: &Side, successors: &mut Successors, men: [u32; 2]) {
        let height = side.bands.len() * side.tile_side;
        self.exits.find(&side.layout, [height, side.width], successors, men);
        self.values.resize(height * side.width, Worth::NONE);
        self.steps.resize(height * side.width, Worth::NONE);
        self.changed.resize(side.bands.len() * side.width / side.tile_side, false);
    }

    /// Updates every tile that may be out of date, and tells the `other` side's slice. Returns whether any changed.
    #[inline(always)]
    fn take_turn<const N: usize>(&mut self, side: &Side, other: &mut Slice, is_first: bool) -> bool {
        let (bands, across) = (side.bands.len(), side.width / N);
        other.changed.fill(false);
        for column in 0..across {
            for (band, Band { neighbours, .. }) in side.bands.iter().enumerate() {
                if !is_first && !neighbours.iter().any(|next| self.changed[column * bands + next]) {
                    continue;
                }
                let mut for_the_other = [[Worth::NONE; N]; N];
                if self.update_tile(side, band, column, &mut for_the_other) || is_first {
                    other.changed[band * across + column] = true;
                    for (row, steps) in transposed(for_the_other).into_iter().enumerate() {
                        other.steps.as_chunks_mut().0[(column * N + row) * bands + band] = steps;
                    }
                }
            }
        }
        other.changed.contains(&true)
    }

    /// Gives each position of a tile the best of its moves, and finds what a step to it is worth `for_the_other` side.
    /// Returns whether any changed.
    #[inline(always)]
    fn update_tile<const N: usize>(
        &mut self,
        side: &Side,
        band: usize,
        column: usize,
        for_the_other: &mut [[Worth; N]; N],
    ) -> bool {
        let (kinds, exits) = (self.exits.kinds.as_chunks::<N>().0, self.exits.best.as_chunks::<N>().0);
        let (steps, values) = (self.steps.as_chunks::<N>().0, self.values.as_chunks_mut::<N>().0);
        let across = side.width / N;
        let mut has_changed = false;
        for (row, for_the_other) in for_the_other.iter_mut().enumerate() {
            let here = (band * N + row) * across + column;
            let mut best = best_step(side.bands[band].steps(row), |place| steps[place * across + column]);
            let (exits, kinds) = (exits[here], kinds[here]);
            for lane in 0..N {
                best[lane] = exits[lane].or_better(best[lane].only_if(kinds[lane].may_step()));
                for_the_other[lane] = best[lane].for_the_move().only_if(kinds[lane] != Kind::Unused);
            }
            let before = std::mem::replace(&mut values[here], best);
            // As bytes, they are compared all at once.
            has_changed |= cast_slice::<_, u8>(&before) != cast_slice::<_, u8>(&best);
        }
        has_changed
    }

    /// A table's rows are the columns here.
    #[inline(always)]
    fn write<const N: usize>(&self, side: &Side, verdicts: &mut [Verdict]) {
        let (kinds, values) = (self.exits.kinds.as_chunks::<N>().0, self.values.as_chunks::<N>().0);
        let (row_len, across) = (side.layout.row_len(), side.width / N);
        for (column, rows) in verdicts.chunks_mut(N * row_len).enumerate() {
            for band in 0..side.bands.len() {
                let mut tile = [[Verdict::DRAW; N]; N];
                for (row, verdicts) in tile.iter_mut().enumerate() {
                    let here = (band * N + row) * across + column;
                    let (values, kinds) = (values[here], kinds[here]);
                    for lane in 0..N {
                        let is_used = kinds[lane] != Kind::Unused;
                        verdicts[lane] = if is_used { values[lane].verdict() } else { Verdict::DRAW };
                    }
                }
                for (row, part) in rows.chunks_mut(row_len).zip(transposed(tile)) {
                    match &mut row[band * N..] {
                        rest if rest.len() >= N => rest[..N].copy_from_slice(&part),
                        rest => rest.copy_from_slice(&part[..rest.len()]),
                    }
                }
            }
        }
    }
}

/// The best of a placing's `steps`, given the `worth` of ending at each place.
#[inline(always)]
fn best_step<const N: usize>(steps: &[KingStep], worth: impl Fn(usize) -> [Worth; N]) -> [Worth; N] {
    let [mut best, mut last] = [[Worth::NONE; N]; 2];
    for step in steps {
        let mut next = worth(step.place as usize);
        if step.goes_further {
            for lane in 0..N {
                next[lane] = next[lane].only_if(last[lane] != Worth::NONE);
            }
        }
        for lane in 0..N {
            best[lane] = best[lane].or_better(next[lane]);
        }
        last = next;
    }
    best
}

/// Each perfect shuffle moves one bit of an entry's place from its row to its column, and compiles to vector code.
#[inline(always)]
fn transposed<T: Copy, const N: usize>(mut tile: [[T; N]; N]) -> [[T; N]; N] {
    for _ in 0..N.ilog2() {
        let before = tile;
        let (top, bottom) = before.as_flattened().split_at(N * N / 2);
        for ((pair, &top), &bottom) in
            tile.as_flattened_mut().as_chunks_mut().0.iter_mut().zip(top).zip(bottom)
        {
            *pair = [top, bottom];
        }
    }
    tile
}
