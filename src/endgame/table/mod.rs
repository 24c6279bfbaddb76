//! One class's table on disk: a file of results for the search, and one of distances for converting wins.

mod blocks;
mod distances;
mod legacy;
#[cfg(test)]
mod properties;
mod range_coder;
mod results;
mod stats;
#[cfg(feature = "cli")]
mod writer;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::index::{Digits, Layout};
use super::{Class, EndgameError};
use crate::checkers::{Position, Rules};
use crate::search::{Verdict, Wdl};
use crate::storage::{FileError, Format};
use blocks::{BlockFile, Part};
use results::Results;
pub(crate) use stats::TableStats;
#[cfg(feature = "cli")]
pub(super) use writer::TableWriter;

pub(super) const RESULTS: Part = Part {
    format: Format { name: "endgame table", magic: *b"CROWNEND", version: 3 },
    extension: "table",
    block_entries: results::BLOCK_ENTRIES,
};

pub(super) const DISTANCES: Part = Part {
    format: Format { name: "table of distances", magic: *b"CROWNDST", version: 1 },
    extension: "distances",
    block_entries: distances::BLOCK_ENTRIES,
};

/// Where one game's tables lie in the endgame folder.
pub(crate) fn folder_of(folder: &Path, rules: Rules) -> PathBuf {
    rules.unless_default().map_or_else(|| folder.to_owned(), |rules| folder.join(rules.name()))
}

/// An open table. Its blocks are read and checked when they are first needed.
pub(super) struct Table {
    pub layout: Layout,
    file: BlockFile,
    /// `None` for a table of an earlier release, whose one file has a verdict for each position.
    compact: Option<Compact>,
}

struct Compact {
    folder: PathBuf,
    results: Vec<OnceLock<Results>>,
    /// Its header is long, and most tables' distances are never asked for.
    distances: OnceLock<BlockFile>,
}

impl Table {
    /// Reads only the header of the results.
    pub fn open(folder: &Path, class: Class) -> Result<Table, EndgameError> {
        let path = RESULTS.path(folder, class);
        let opened = blocks::read_header(&RESULTS, &path).and_then(|(frame, mut file)| {
            if frame.version < RESULTS.format.version {
                return Ok((legacy::open(&path, class, &frame, &mut file)?, None));
            }
            let results = (0..RESULTS.blocks(class)).map(|_| OnceLock::new()).collect();
            let compact = Compact { folder: folder.to_owned(), results, distances: OnceLock::new() };
            Ok((BlockFile::new(&RESULTS, &path, class, &frame, &mut file)?, Some(compact)))
        });
        let (file, compact) = opened.map_err(EndgameError::of_file(&path, class))?;
        let path = DISTANCES.path(folder, class);
        if compact.is_some() && !path.exists() {
            return Err(EndgameError::Missing { path, class });
        }
        Ok(Table { layout: Layout::new(class), file, compact })
    }

    #[cfg(feature = "cli")]
    pub fn stats(&self) -> TableStats {
        self.file.stats
    }

    /// The result of the quiet position with these digits. An old table has it only among its verdicts.
    #[inline]
    pub fn result(&self, digits: Digits) -> Result<Option<Wdl>, EndgameError> {
        let Some(compact) = &self.compact else { return Ok(None) };
        let (index, length) = (self.layout.index(digits), results::BLOCK_ENTRIES as u64);
        let block = (index / length) as usize;
        let results = filled(&compact.results[block], || self.read_results(block))?;
        Ok(Some(results.get((index % length) as usize)))
    }

    #[cold]
    pub fn read_results(&self, block: usize) -> Result<Results, EndgameError> {
        let entries = RESULTS.range(self.layout.class, block).count();
        Results::new(self.file.read(block)?, entries)
            .ok_or_else(|| FileError::Damaged(format!("block {block} has the wrong length")))
            .map_err(EndgameError::of_file(&self.file.path, self.layout.class))
    }

    /// The block of verdicts that has a position, and its offset in that.
    #[inline]
    pub fn locate_verdict(&self, position: &Position, digits: Digits) -> (usize, usize) {
        let (index, length) = match self.compact {
            Some(_) => (self.layout.index(digits), distances::BLOCK_ENTRIES as u64),
            None => (legacy::index(self.layout.class, position) as u64, legacy::BLOCK_ENTRIES as u64),
        };
        ((index / length) as usize, (index % length) as usize)
    }

    /// A block of verdicts. It is good only for whether and when a position is lost, unless that has a capture or its
    /// distance is [omitted](Layout::omits_distance).
    pub fn read_verdicts(&self, block: usize) -> Result<Vec<Verdict>, EndgameError> {
        let Some(compact) = &self.compact else { return self.file.read(block).map(bytemuck::cast_vec) };
        let bytes = self.distances(compact)?.read(block)?;
        let entries = DISTANCES.range(self.layout.class, block);
        let mut kinds = self.layout.kinds(entries.clone());
        self.layout.thin(entries, &mut kinds);
        Ok(distances::decode(&bytes, &kinds, self.layout.row_len()))
    }

    fn distances<'a>(&self, compact: &'a Compact) -> Result<&'a BlockFile, EndgameError> {
        filled(&compact.distances, || BlockFile::open(&DISTANCES, &compact.folder, self.layout.class))
    }
}

#[cfg(feature = "cli")]
impl Table {
    pub fn is_old(&self) -> bool {
        self.compact.is_none()
    }

    /// Reads every block, for its checksum.
    pub fn check(&self) -> Result<(), EndgameError> {
        self.file.read_all(drop)?;
        self.compact.iter().try_for_each(|compact| self.distances(compact)?.read_all(drop))
    }

    /// The verdict on each position of an old table.
    pub fn old_verdicts(&self) -> Result<impl Fn(&Position) -> Verdict + use<>, EndgameError> {
        let mut entries = Vec::new();
        self.file.read_all(|block| entries.extend(block))?;
        let class = self.layout.class;
        Ok(move |position: &Position| Verdict(entries[legacy::index(class, position)]))
    }
}

/// What `cell` holds, which `make` provides if it is still empty.
#[inline(always)]
fn filled<T, E>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T, E>) -> Result<&T, E> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}
