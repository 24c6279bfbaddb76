//! The ways to place one side's men, or its kings, in the order that tables have them.
//!
//! Each side's pieces are seen from its own end of the board, so a placing has the same place whoever is to move.

use std::sync::OnceLock;

use super::MOST_PIECES;
use crate::checkers::{CROWNING_ROW, Square};

/// A side has fewer pieces than this.
const SIZES: usize = MOST_PIECES as usize;

/// The low bits of a packed number hold a rank or a place, and the others a count or a group.
const LOW_BITS: u32 = 24;

/// The ways to put `k` like pieces on `n` squares.
pub(in crate::endgame) const fn choose(n: u32, k: u32) -> usize {
    match k {
        0 => 1,
        _ if k > n => 0,
        _ => choose(n - 1, k - 1) * n as usize / k as usize,
    }
}

/// What a byte of a set adds to its packed size and rank, by the byte's place and the size so far.
static RANK_STEPS: [[[u32; 256]; SIZES]; 4] = {
    let mut steps = [[[0; 256]; SIZES]; 4];
    let mut at = 0;
    while at < 4 * SIZES * 256 {
        let (place, size, byte) = (at / 256 / SIZES, at / 256 % SIZES, at % 256);
        if byte > 0 {
            let highest = byte.ilog2();
            let ways = choose(8 * place as u32 + highest, size as u32 + byte.count_ones()) as u32;
            steps[place][size][byte] = steps[place][size][byte ^ 1 << highest] + (1 << LOW_BITS) + ways;
        }
        at += 1;
    }
    steps
};

#[inline(always)]
fn unpack(packed: u32) -> (usize, usize) {
    ((packed >> LOW_BITS) as usize, (packed % (1 << LOW_BITS)) as usize)
}

/// The size of a side's set of squares, and its rank in numerical order among the sets of that size.
#[inline(always)]
pub(in crate::endgame) fn rank(set: u32) -> (usize, usize) {
    let mut packed = 0;
    for (steps, byte) in RANK_STEPS.iter().zip(set.to_le_bytes()) {
        packed += steps[unpack(packed).0 % SIZES][usize::from(byte)];
    }
    unpack(packed)
}

/// Every set of so many men, or kings, in groups.
pub(in crate::endgame) struct Placings {
    pub sets: Vec<u32>,
    /// The same sets, as the other side sees them.
    pub turned: Vec<u32>,
    /// The packed group and place of each set, by its rank.
    places: Vec<u32>,
    /// Where each group starts, and where the last ends.
    pub starts: Vec<usize>,
}

impl Placings {
    /// A group's number is the steps that its men lack to be crowned, so every step leads to the group before.
    pub fn of_men(count: u32) -> &'static Placings {
        static MEN: [OnceLock<Placings>; SIZES] = [const { OnceLock::new() }; SIZES];
        let steps_left = |men| Square::each(men).map(|man| 7 - usize::from(man.coordinates().1)).sum();
        MEN[count as usize].get_or_init(|| Placings::new(count, !CROWNING_ROW[0], steps_left))
    }

    /// Group 1 has the sets that a crowning can lead to, and group 0 the others.
    pub fn of_kings(count: u32) -> &'static Placings {
        static KINGS: [OnceLock<Placings>; SIZES] = [const { OnceLock::new() }; SIZES];
        let is_crowned = |kings| usize::from(kings & CROWNING_ROW[0] != 0);
        KINGS[count as usize].get_or_init(|| Placings::new(count, u32::MAX, is_crowned))
    }

    fn new(count: u32, open: u32, group_of: fn(u32) -> usize) -> Placings {
        let mut squares: Vec<Square> = Square::each(open).collect();
        squares.sort_by_key(|&square| winding_order(square));
        let mut sets = Vec::new();
        add_sets(0, count, &squares, &mut sets);
        sets.sort_by_cached_key(|&set| group_of(set));

        let mut places = vec![0; choose(32, count)];
        let mut starts = Vec::new();
        for (place, &set) in sets.iter().enumerate() {
            let group = group_of(set);
            starts.resize(group + 1, place);
            places[rank(set).1] = (group << LOW_BITS | place) as u32;
        }
        starts.push(sets.len());
        Placings { turned: sets.iter().map(|set| set.reverse_bits()).collect(), sets, places, starts }
    }

    pub fn len(&self) -> usize {
        self.sets.len()
    }

    /// The group of the set with this [`rank`], and its place among all the sets.
    #[inline(always)]
    pub fn find(&self, rank: usize) -> (usize, usize) {
        unpack(self.places[rank])
    }

    #[cfg(feature = "cli")]
    #[inline(always)]
    pub fn place(&self, set: u32) -> usize {
        self.find(rank(set).1).1
    }

    pub fn groups(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub fn group_len(&self, group: usize) -> usize {
        self.starts[group + 1] - self.starts[group]
    }
}

/// Up and down the even columns, and then the odd ones. A step to the other kind of column changes which side has the
/// opposition, so this order gives the longest runs of one result.
fn winding_order(square: Square) -> (u8, u8, u8) {
    let (column, row) = square.coordinates();
    (column % 2, column, if column % 4 < 2 { row } else { 7 - row })
}

/// Adds `set` with each choice of `count` more of `squares`. The last square that is chosen changes most slowly.
fn add_sets(set: u32, count: u32, squares: &[Square], sets: &mut Vec<u32>) {
    if count == 0 {
        return sets.push(set);
    }
    for (index, last) in squares.iter().enumerate() {
        add_sets(set | last.mask(), count - 1, &squares[..index], sets);
    }
}
