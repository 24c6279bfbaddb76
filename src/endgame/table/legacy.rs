//! Tables of format versions 1 and 2: a byte for each position, in an order of their own. Those of version 1 were all
//! English, and did not say so.

use std::fs::File;
use std::path::Path;

use super::TableStats;
use super::blocks::BlockFile;
use crate::checkers::{CROWNING_ROW, Position, Rules, Square};
use crate::endgame::Class;
use crate::endgame::index::{choose, rank};
use crate::storage::{FileError, Frame};

pub(super) const BLOCK_ENTRIES: usize = 4096;

const MOST_PIECES: u32 = 6;

pub(super) fn open(
    path: &Path,
    class: Class,
    frame: &Frame,
    file: &mut File,
) -> Result<BlockFile, FileError> {
    let (slot, stats, rules): (u32, TableStats, String) = match frame.version {
        1 => frame.decode().map(|(slot, stats)| (slot, stats, Rules::English.name().to_owned()))?,
        _ => frame.decode()?,
    };
    rules.parse::<Rules>()?.must_be(class.rules, "it")?;
    let digits = [class.kings[0], class.men[0], class.kings[1], class.men[1]];
    if class.pieces() > MOST_PIECES || slot != digits.iter().fold(0, |slot, digit| slot * MOST_PIECES + digit)
    {
        return Err(FileError::damaged("it holds other pieces"));
    }
    let entries: usize = radices(class).iter().product();
    let lengths =
        (0..entries).step_by(BLOCK_ENTRIES).map(|start| (entries - start).min(BLOCK_ENTRIES) as u64);
    BlockFile::of_blocks(path, class, slot as usize, stats, lengths, file)
}

/// The placings of the mover's men, the other side's, the mover's kings and the other side's.
fn radices(Class { kings, men, .. }: Class) -> [usize; 4] {
    let free = 32 - men[0] - men[1];
    [choose(28, men[0]), choose(28, men[1]), choose(free, kings[0]), choose(free - kings[0], kings[1])]
}

pub(super) fn index(class: Class, position: &Position) -> usize {
    let position = position.with_black_to_move();
    let (men, kings) = (position.men_of_each(), position.kings_of_each());
    let digits = [
        rank_among(men[0], !CROWNING_ROW[0]),
        rank_among(men[1], !CROWNING_ROW[1]),
        rank_among(kings[0], !(men[0] | men[1])),
        rank_among(kings[1], !(men[0] | men[1] | kings[0])),
    ];
    digits.into_iter().zip(radices(class)).fold(0, |index, (digit, radix)| index * radix + digit)
}

/// The place of a set among all those of its size within `open`, in numerical order.
fn rank_among(set: u32, open: u32) -> usize {
    rank(Square::each(set).map(|square| 1 << (open & (square.mask() - 1)).count_ones()).sum()).1
}
