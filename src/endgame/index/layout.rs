//! The order of one class's table.
//!
//! A *slice* has the positions that share a placing of the men: a row for each placing of the other side's kings, with
//! an entry for each of the mover's. A *wave* has the slices whose men lack equally many steps. Entries where pieces
//! would collide are unused, which costs nothing on disk and keeps the index simple.

use std::ops::Range;

use super::Class;
use super::placings::{Placings, rank};
use crate::checkers::{Color, Position, Rules};
use crate::network::kernel::vectorised;

/// The sizes and ranks of the mover's kings and men, and of the other side's.
#[derive(Clone, Copy)]
pub(in crate::endgame) struct Digits([(usize, usize); 4]);

impl Digits {
    /// For a position with few enough pieces, and no man on his crowning row.
    #[inline(always)]
    pub fn of(position: &Position) -> Digits {
        let [ours, theirs] =
            [0, 1].map(|side| [position.kings_of_each()[side], position.men_of_each()[side]]);
        let turned = |sets: [u32; 2]| sets.map(u32::reverse_bits);
        let (ours, theirs) = match position.turn() {
            Color::Black => (ours, turned(theirs)),
            Color::White => (turned(ours), theirs),
        };
        Digits([rank(ours[0]), rank(ours[1]), rank(theirs[0]), rank(theirs[1])])
    }

    /// Its class's [`Class::slot`].
    #[inline(always)]
    pub fn slot(self) -> usize {
        Class::slot_of(self.0.map(|(size, _)| size))
    }
}

/// What an entry stands for, which decides what the files keep of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::endgame) enum Kind {
    /// Neither side has a capture.
    Quiet,
    /// Only the other side would have one.
    Threatened,
    Capture,
    Unused,
}

impl Kind {
    #[inline(always)]
    pub fn of(position: &Position) -> Kind {
        let threat = if position.passed().must_capture() { Kind::Threatened } else { Kind::Quiet };
        if position.must_capture() { Kind::Capture } else { threat }
    }

    /// For the mover's pieces, as Black's, and the other side's. They may collide.
    #[inline(always)]
    fn of_pieces(men: [u32; 2], kings: [u32; 2], rules: Rules) -> Kind {
        let them = men[1] | kings[1];
        let us = (men[0] | kings[0]) & !them;
        let kind =
            Kind::of(&Position::of_sets(us, them, (kings[0] | kings[1]) & (us | them), Color::Black, rules));
        if collide(men, kings) { Kind::Unused } else { kind }
    }

    /// Whether it is a position, and the mover need not capture.
    #[inline(always)]
    pub fn may_step(self) -> bool {
        matches!(self, Kind::Quiet | Kind::Threatened)
    }

    /// The places of those `kinds` that are `wanted`. It has no branch, as no processor could foresee one.
    #[inline(always)]
    pub fn select<'a>(kinds: &[Kind], wanted: impl Fn(Kind) -> bool, room: &'a mut Vec<u32>) -> &'a [u32] {
        room.resize(kinds.len(), 0);
        let mut count = 0;
        for (place, &kind) in (0..).zip(kinds) {
            room[count] = place;
            count += usize::from(wanted(kind));
        }
        &room[..count]
    }
}

pub(in crate::endgame) struct Layout {
    pub class: Class,
    /// The mover's, and the other side's.
    pub kings: [&'static Placings; 2],
    men: [&'static Placings; 2],
    /// Each pair of groups of men, with its first slice, in the table's order.
    pairs: Vec<([usize; 2], usize)>,
    /// The same first slices, by the two groups.
    first_slices: Vec<usize>,
}

impl Layout {
    pub fn new(class: Class) -> Layout {
        let men = class.men.map(Placings::of_men);
        let [ours, theirs] = men.map(Placings::groups);
        let mut pairs = Vec::from_iter((0..ours * theirs).map(|at| ([at / theirs, at % theirs], 0)));
        pairs.sort_by_key(|&([ours, theirs], _)| ours + theirs);
        let mut first_slices = vec![0; pairs.len()];
        let mut slices = 0;
        for (groups, first) in &mut pairs {
            (*first, first_slices[groups[0] * theirs + groups[1]]) = (slices, slices);
            slices += men[0].group_len(groups[0]) * men[1].group_len(groups[1]);
        }
        Layout { class, kings: class.kings.map(Placings::of_kings), men, pairs, first_slices }
    }

    #[cfg(feature = "cli")]
    pub fn slices(&self) -> usize {
        self.men[0].len() * self.men[1].len()
    }

    #[inline(always)]
    pub fn row_len(&self) -> usize {
        self.kings[0].len()
    }

    #[inline(always)]
    pub fn slice_len(&self) -> usize {
        self.kings[0].len() * self.kings[1].len()
    }

    /// The slices of each wave. A man's step leads to the wave before.
    #[cfg(feature = "cli")]
    pub fn waves(&self) -> Vec<Range<usize>> {
        let waves = self.pairs.chunk_by(|(a, _), (b, _)| a[0] + a[1] == b[0] + b[1]);
        let starts: Vec<usize> = waves.map(|wave| wave[0].1).chain([self.slices()]).collect();
        starts.windows(2).map(|ends| ends[0]..ends[1]).filter(|wave| !wave.is_empty()).collect()
    }

    /// The slice of the men with these ranks.
    #[inline(always)]
    fn slice(&self, ranks: [usize; 2]) -> usize {
        let [(our_group, ours), (their_group, theirs)] = [0, 1].map(|side| self.men[side].find(ranks[side]));
        self.first_slices[our_group * self.men[1].groups() + their_group]
            + (ours - self.men[0].starts[our_group]) * self.men[1].group_len(their_group)
            + (theirs - self.men[1].starts[their_group])
    }

    /// The slice with these men, of which the mover's are Black's.
    #[cfg(feature = "cli")]
    pub fn slice_of(&self, men: [u32; 2]) -> usize {
        self.slice([rank(men[0]).1, rank(men[1].reverse_bits()).1])
    }

    /// A position's slice, and its offset in that.
    #[inline(always)]
    pub fn locate(&self, Digits([our_kings, our_men, their_kings, their_men]): Digits) -> (usize, usize) {
        let (row, column) = (self.kings[1].find(their_kings.1).1, self.kings[0].find(our_kings.1).1);
        (self.slice([our_men.1, their_men.1]), row * self.row_len() + column)
    }

    #[inline(always)]
    pub fn index(&self, digits: Digits) -> u64 {
        let (slice, offset) = self.locate(digits);
        slice as u64 * self.slice_len() as u64 + offset as u64
    }

    /// The men of a slice, with the mover as Black.
    pub fn men_of(&self, slice: usize) -> [u32; 2] {
        let ([ours, theirs], first) =
            self.pairs[self.pairs.partition_point(|&(_, first)| first <= slice) - 1];
        let width = self.men[1].group_len(theirs);
        [
            self.men[0].sets[self.men[0].starts[ours] + (slice - first) / width],
            self.men[1].turned[self.men[1].starts[theirs] + (slice - first) % width],
        ]
    }

    /// Visits each row's part of `entries`: its men, the other side's kings, and the placings of the mover's.
    #[inline(always)]
    fn each_row(&self, entries: Range<u64>, mut visit: impl FnMut([u32; 2], u32, &[u32])) {
        let (slice_len, row_len) = (self.slice_len() as u64, self.row_len());
        for slice in entries.start / slice_len..entries.end.div_ceil(slice_len) {
            let men = self.men_of(slice as usize);
            let [start, end] = [entries.start, entries.end]
                .map(|at| at.saturating_sub(slice * slice_len).min(slice_len) as usize);
            for row in start / row_len..end.div_ceil(row_len) {
                let [first, last] = [start, end].map(|at| at.saturating_sub(row * row_len).min(row_len));
                visit(men, self.kings[1].turned[row], &self.kings[0].sets[first..last]);
            }
        }
    }

    /// Visits the position of each of `entries`, or `None` for an unused one.
    #[cfg(feature = "cli")]
    #[inline(always)]
    pub fn each_position(&self, entries: Range<u64>, mut visit: impl FnMut(Option<Position>)) {
        self.each_row(entries, |men, theirs, row| {
            row.iter().for_each(|&ours| visit(self.position(men, [ours, theirs])))
        });
    }

    #[cfg(feature = "cli")]
    #[inline(always)]
    pub fn position(&self, men: [u32; 2], kings: [u32; 2]) -> Option<Position> {
        let [us, them] = [men[0] | kings[0], men[1] | kings[1]];
        (!collide(men, kings))
            .then(|| Position::of_sets(us, them, kings[0] | kings[1], Color::Black, self.class.rules))
    }

    pub fn kinds(&self, entries: Range<u64>) -> Vec<Kind> {
        let mut kinds = vec![Kind::Unused; (entries.end - entries.start) as usize];
        let mut rest = &mut kinds[..];
        vectorised(
            #[inline(always)]
            || {
                self.each_row(
                    entries,
                    #[inline(always)]
                    |men, theirs, row| {
                        let kinds = rest.split_off_mut(..row.len()).expect("there is a kind for each entry");
                        if !collide(men, [0, theirs]) {
                            self.find_kinds(men, row, |ours| [ours, theirs], kinds);
                        }
                    },
                )
            },
        );
        kinds
    }

    /// Marks those of `entries` as unused whose distances are left to a search.
    pub fn thin(&self, entries: Range<u64>, kinds: &mut [Kind]) {
        if !self.class.is_thinned() {
            return;
        }
        let mut rest = kinds;
        self.each_row(entries, |men, _, row| {
            let kinds = rest.split_off_mut(..row.len()).expect("there is a kind for each entry");
            for (kind, &ours) in kinds.iter_mut().zip(row) {
                *kind = if is_odd(men[0] | ours) { Kind::Unused } else { *kind };
            }
        });
    }

    /// Whether the distance of a position of this class, which has no capture, is left to a search.
    pub fn omits_distance(&self, position: &Position) -> bool {
        self.class.is_thinned() && is_odd(position.with_black_to_move().sets()[0])
    }

    /// Finds the kind of each position with these `men`, and with the `kings` that each of `placings` stands for.
    #[inline(always)]
    pub fn find_kinds(
        &self,
        men: [u32; 2],
        placings: &[u32],
        kings: impl Fn(u32) -> [u32; 2],
        kinds: &mut [Kind],
    ) {
        let each = kinds.iter_mut().zip(placings);
        match self.class.rules {
            // With the rules known, the compiler does several positions at once.
            Rules::English => {
                for (kind, &placing) in each {
                    *kind = Kind::of_pieces(men, kings(placing), Rules::English);
                }
            }
            rules => {
                for (kind, &placing) in each {
                    *kind = Kind::of_pieces(men, kings(placing), rules);
                }
            }
        }
    }
}

#[inline(always)]
fn collide(men: [u32; 2], kings: [u32; 2]) -> bool {
    (men[0] | kings[0]) & (men[1] | kings[1]) | men[0] & kings[0] | men[1] & kings[1] != 0
}

/// Whether an odd number of `pieces` stand on the odd rows, which are the odd bits. Every short step changes that.
#[inline(always)]
fn is_odd(pieces: u32) -> bool {
    (pieces & 0xAAAA_AAAA).count_ones() % 2 == 1
}
