//! Solving one placing of the men, with either side to move, by value iteration.
//!
//! Only a king's step stays within these two slices. Every other move is an *exit*, to a position that is solved
//! already. All positions start as draws, and the sides take turns to give each the best of its moves, until none changes.
//!
//! A row here has one placing of the mover's kings, with every placing of the other side's. So a step leads from a whole
//! row to a whole row, and takes a few vector instructions. Rows and columns change places when the turn passes, which
//! is done in square tiles. A tile is worked on again only if one that its steps lead to has changed.

use arrayvec::ArrayVec;
use bytemuck::cast_slice;

use super::king_steps::{Band, KingStep};
use super::solved::{Rows, Solved};
use super::successors::Successors;
use super::worth::Worth;
use crate::checkers::{CROWNING_ROW, Color, Position};
use crate::endgame::MOST_PIECES;
use crate::endgame::index::{Kind, Layout, Placings};
use crate::network::kernel::vectorised;
use crate::search::Verdict;

/// The side of a tile, unless one player has no kings and a slice is a single row or column. It is then 1.
const WIDE: usize = 32;

type Tile<const N: usize> = [[Worth; N]; N];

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
    kinds: Vec<Kind>,
    /// The best of each position's exits.
    exits: Vec<Worth>,
    /// The best of all its moves, so far.
    values: Vec<Worth>,
    /// What a king's step is worth that leaves the kings so placed.
    steps: Vec<Worth>,
    /// For each tile of `steps`, whether the other side's last turn changed it.
    changed: Vec<bool>,
    /// Room for the columns of a row's captures.
    captures: Vec<u32>,
}

/// A man's step, and the slice that it leads to.
struct ManStep<'a> {
    to: u32,
    /// The placings of the mover's kings with one more, if it crowns him.
    crowned: Option<&'static Placings>,
    next: Rows<'a>,
}

/// The same men, as the other side sees them.
pub(super) fn reversed(men: [u32; 2]) -> [u32; 2] {
    [men[1].reverse_bits(), men[0].reverse_bits()]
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
    /// Finds each position's kind, and the best of its exits.
    #[inline(always)]
    fn start(&mut self, side: &Side, successors: &mut Successors, men: [u32; 2]) {
        let layout = &side.layout;
        let length = side.bands.len() * side.tile_side * side.width;
        self.kinds.clear();
        self.kinds.resize(length, Kind::Unused);
        self.exits.clear();
        self.exits.resize(length, Worth::NONE);
        self.values.resize(length, Worth::NONE);
        self.steps.resize(length, Worth::NONE);
        self.changed.resize(length / side.tile_side.pow(2), false);

        let man_steps = man_steps(layout, successors.solved, men);
        let columns = &layout.kings[1].turned[..];
        for (row, &ours) in layout.kings[0].sets.iter().enumerate() {
            if ours & (men[0] | men[1]) != 0 {
                continue;
            }
            let kinds = &mut self.kinds[row * side.width..][..columns.len()];
            let exits = &mut self.exits[row * side.width..][..columns.len()];
            layout.find_kinds(men, columns, |theirs| [ours, theirs], kinds);
            for step in man_steps.iter().filter(|step| step.to & ours == 0) {
                let next_row = step.crowned.map_or(row, |kings| kings.place(ours | step.to));
                let next = step.next.row(next_row, columns.len());
                for ((exit, &theirs), &next) in exits.iter_mut().zip(columns).zip(next) {
                    *exit = exit.or_better(Worth::of(next).for_the_move().only_if(step.to & theirs == 0));
                }
            }
            for &column in Kind::select(kinds, |kind| kind == Kind::Capture, &mut self.captures) {
                let position = layout.position(men, [ours, columns[column as usize]]).expect("it is used");
                exits[column as usize] = Worth::of(successors.implied(&position));
            }
        }
    }

    /// Gives each position the best of its moves, and tells the `other` side's slice. Returns whether any changed.
    #[inline(always)]
    fn take_turn<const N: usize>(&mut self, side: &Side, other: &mut Slice, is_first: bool) -> bool {
        let (bands, across) = (side.bands.len(), side.width / N);
        let [(exits, _), (steps, _)] = [self.exits.as_chunks::<N>(), self.steps.as_chunks::<N>()];
        let (kinds, values) = (self.kinds.as_chunks::<N>().0, self.values.as_chunks_mut::<N>().0);
        other.changed.fill(false);
        for column in 0..across {
            for (at, band) in side.bands.iter().enumerate() {
                if !is_first && !band.neighbours.iter().any(|next| self.changed[column * bands + next]) {
                    continue;
                }
                let mut tile: Tile<N> = [[Worth::NONE; N]; N];
                let mut has_changed = is_first;
                for (row, for_the_other) in tile.iter_mut().enumerate() {
                    let here = (at * N + row) * across + column;
                    let mut best = best_step(band.steps(row), |place| steps[place * across + column]);
                    let (exits, kinds) = (exits[here], kinds[here]);
                    for lane in 0..N {
                        best[lane] = exits[lane].or_better(best[lane].only_if(kinds[lane].may_step()));
                        for_the_other[lane] = best[lane].for_the_move().only_if(kinds[lane] != Kind::Unused);
                    }
                    let before = std::mem::replace(&mut values[here], best);
                    // As bytes, they are compared all at once.
                    has_changed |= cast_slice::<_, u8>(&before) != cast_slice::<_, u8>(&best);
                }
                if has_changed {
                    other.changed[at * across + column] = true;
                    for (row, steps) in transposed(tile).into_iter().enumerate() {
                        other.steps.as_chunks_mut().0[(column * N + row) * bands + at] = steps;
                    }
                }
            }
        }
        other.changed.contains(&true)
    }

    /// A table's rows are the columns here.
    #[inline(always)]
    fn write<const N: usize>(&self, side: &Side, verdicts: &mut [Verdict]) {
        let (kinds, values) = (self.kinds.as_chunks::<N>().0, self.values.as_chunks::<N>().0);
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

/// The steps that the mover's men have if no king is in the way.
fn man_steps<'a>(
    layout: &Layout,
    solved: &'a Solved,
    men: [u32; 2],
) -> ArrayVec<ManStep<'a>, { 2 * MOST_PIECES as usize }> {
    let position = Position::of_sets(men[0], men[1], 0, Color::Black, layout.class.rules);
    let step = |step| {
        let played = position.move_of(step);
        let to = played.to().mask();
        let is_crowning = to & CROWNING_ROW[0] != 0;
        let class = if is_crowning { layout.class.crowned() } else { layout.class };
        let ours = (men[0] ^ played.from().mask() ^ to) & !CROWNING_ROW[0];
        let crowned = is_crowning.then(|| Placings::of_kings(class.kings[0]));
        ManStep { to, crowned, next: solved.rows(class.reversed(), reversed([ours, men[1]])) }
    };
    position.steps().map(step).collect()
}
