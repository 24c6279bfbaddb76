//! Solved positions as plain verdicts, which is how solving reads them.
//!
//! A class is needed whole by those with more pieces. Those with as many need only the rows that a crowning leads to,
//! and its own next wave only the wave before.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use bytemuck::{cast_slice, cast_vec};

use crate::endgame::index::Layout;
use crate::endgame::{Class, EndgameError};
use crate::search::Verdict;
use crate::storage::FileError;

/// Some slices of a table, each without its first `skipped` entries.
pub(super) struct Held {
    pub layout: Layout,
    pub first_slice: usize,
    pub skipped: usize,
    pub entries: Vec<Verdict>,
}

/// What is held of one slice.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    entries: &'a [Verdict],
    skipped: usize,
}

impl<'a> Rows<'a> {
    #[inline(always)]
    pub fn get(self, offset: usize) -> Verdict {
        self.entries[offset - self.skipped]
    }

    #[inline(always)]
    pub fn row(self, row: usize, row_len: usize) -> &'a [Verdict] {
        &self.entries[row * row_len - self.skipped..][..row_len]
    }
}

impl Held {
    /// With no slice yet, for a build of up to `pieces`.
    pub fn for_later_classes(class: Class, pieces: u32) -> Held {
        let layout = Layout::new(class);
        let skipped = if class.pieces() < pieces { 0 } else { layout.kings[1].starts[1] * layout.row_len() };
        Held { layout, first_slice: 0, skipped, entries: Vec::new() }
    }

    /// Its length once it has every slice.
    pub fn whole_len(&self) -> usize {
        self.layout.slices() * (self.layout.slice_len() - self.skipped)
    }

    pub fn append(&mut self, slices: &[Verdict]) {
        self.entries.reserve_exact(self.whole_len() - self.entries.len());
        slices.chunks(self.layout.slice_len()).for_each(|slice| self.entries.extend(&slice[self.skipped..]));
    }

    #[inline(always)]
    fn rows(&self, slice: usize) -> Rows<'_> {
        let start = (slice - self.first_slice) * (self.layout.slice_len() - self.skipped);
        Rows { entries: &self.entries[start..], skipped: self.skipped }
    }

    fn path(&self, folder: &Path) -> PathBuf {
        folder.join(format!("{}.{}", self.layout.class, if self.skipped == 0 { "whole" } else { "crowned" }))
    }

    /// A file that a crash has spoilt fails its checksum and is solved again, so it need not be saved durably.
    pub fn save(&self, folder: &Path) -> Result<(), EndgameError> {
        let bytes = cast_slice(&self.entries);
        let saved =
            fs::create_dir_all(folder).and_then(|()| File::create(self.path(folder))).and_then(|mut file| {
                file.write_all(bytes)?;
                file.write_all(&crc32fast::hash(bytes).to_le_bytes())
            });
        saved.map_err(|cause| EndgameError::Unwritable { path: self.path(folder), cause })
    }

    pub fn load(self, folder: &Path) -> Result<Held, EndgameError> {
        let (mut bytes, mut checksum) = (vec![0; self.whole_len()], [0; 4]);
        let read = File::open(self.path(folder)).and_then(|mut file| {
            file.read_exact(&mut bytes)?;
            file.read_exact(&mut checksum)
        });
        let checked = read.map_err(FileError::Io).and_then(|()| {
            match crc32fast::hash(&bytes).to_le_bytes() == checksum {
                true => Ok(()),
                false => Err(FileError::damaged("its checksum is wrong")),
            }
        });
        checked.map_err(EndgameError::of_file(&self.path(folder), self.layout.class))?;
        Ok(Held { entries: cast_vec(bytes), ..self })
    }

    pub fn remove(&self, folder: &Path) -> io::Result<()> {
        fs::remove_file(self.path(folder))
    }
}

/// The same men, as the other side sees them.
pub(super) fn reversed(men: [u32; 2]) -> [u32; 2] {
    [men[1].reverse_bits(), men[0].reverse_bits()]
}

/// What is held of each class, by [`Class::slot`].
pub(super) struct Solved(Vec<Option<Held>>);

impl Solved {
    pub fn new() -> Solved {
        Solved((0..Class::SLOTS).map(|_| None).collect())
    }

    pub fn of(&mut self, class: Class) -> &mut Option<Held> {
        &mut self.0[class.slot()]
    }

    pub fn keep_only(&mut self, wanted: impl Fn(Class) -> bool) {
        self.0.iter_mut().for_each(|held| drop(held.take_if(|held| !wanted(held.layout.class))));
    }

    #[inline(always)]
    pub fn held(&self, slot: usize) -> &Held {
        self.0[slot].as_ref().expect("the plan holds every successor")
    }

    /// The slice of `class` with these men, of which the mover's are Black's.
    pub fn rows(&self, class: Class, men: [u32; 2]) -> Rows<'_> {
        let held = self.held(class.slot());
        held.rows(held.layout.slice_of(men))
    }
}
