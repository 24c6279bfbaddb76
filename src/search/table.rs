//! The engine's hash table.

use super::Score;

/// 4 MB: enough for a second's search, and quick to set up for each game.
const SLOTS: usize = 1 << 18;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Bound {
    #[default]
    Upper,
    Lower,
    Exact,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub score: Score,
    pub bound: Bound,
    pub depth: u8,
    /// The best move's index in the order of generation.
    pub best: u8,
}

pub(super) struct Table(Vec<Option<(u64, Entry)>>);

const _: () = assert!(size_of::<Option<(u64, Entry)>>() == 16);

impl Table {
    pub fn new() -> Table {
        Table(vec![None; SLOTS])
    }

    #[inline]
    pub fn get(&self, key: u64, ply: usize) -> Option<Entry> {
        let (_, entry) = self.0[key as usize % SLOTS].filter(|&(stored, _)| stored == key)?;
        Some(Entry { score: nearer(entry.score, -(ply as i32)), ..entry })
    }

    #[inline]
    pub fn put(&mut self, key: u64, ply: usize, entry: Entry) {
        self.0[key as usize % SLOTS] = Some((key, Entry { score: nearer(entry.score, ply as i32), ..entry }));
    }
}

/// A proof counts plies from the root in a search, and from its own position in the table.
#[inline]
fn nearer(score: Score, plies: i32) -> Score {
    if score.plies_to_end().is_some() { score.plus(plies * score.0.signum()) } else { score }
}
