//! One class's file: a framed header, then the entries in blocks that each carry a checksum.

use std::fs::File;
use std::io::{BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use bytemuck::{cast_slice, cast_slice_mut};
use serde::{Deserialize, Serialize};

use super::{Class, EndgameError, Verdict};
use crate::checkers::{Color, Position};
use crate::storage::{self, FileError, Format};

const FORMAT: Format = Format { name: "endgame table", magic: *b"CROWNEND", version: 1 };
const HEADER_BYTES: u64 = 72;
const CHECKSUM_BYTES: usize = 4;

pub(super) const BLOCK_ENTRIES: usize = 4096;

/// What a class holds, for the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Census {
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    /// In plies, or 0 if there is none.
    pub longest_win: u32,
    pub longest_loss: u32,
    /// Black's pieces, White's and the kings in one longest win.
    pub(super) example: [u32; 3],
}

impl Census {
    pub fn positions(&self) -> u64 {
        self.wins + self.losses + self.draws
    }

    pub fn longest_win_position(&self) -> Position {
        let [black, white, kings] = self.example;
        Position::of_sets(black, white, kings, Color::Black)
    }

    pub fn merged(self, other: Census) -> Census {
        Census {
            wins: self.wins + other.wins,
            losses: self.losses + other.losses,
            draws: self.draws + other.draws,
            longest_loss: self.longest_loss.max(other.longest_loss),
            ..if other.longest_win > self.longest_win { other } else { self }
        }
    }
}

pub(super) struct TableFile {
    class: Class,
    path: PathBuf,
    pub census: Census,
}

pub(super) fn path(folder: &Path, class: Class) -> PathBuf {
    folder.join(format!("{class}.table"))
}

pub(super) fn size(class: Class) -> u64 {
    HEADER_BYTES + (class.entries() + class.entries().div_ceil(BLOCK_ENTRIES) * CHECKSUM_BYTES) as u64
}

/// It starts from the block's place, so that a sound block in the wrong one is noticed too.
fn checksum(class: Class, block: usize, entries: &[Verdict]) -> [u8; CHECKSUM_BYTES] {
    let mut hasher = crc32fast::Hasher::new_with_initial((class.slot() << 20 | block) as u32);
    hasher.update(cast_slice(entries));
    hasher.finalize().to_le_bytes()
}

pub(super) fn save(
    folder: &Path,
    class: Class,
    entries: &[Verdict],
    census: Census,
) -> Result<(), EndgameError> {
    let path = path(folder, class);
    let written = storage::save_with(&path, |file| {
        let mut file = BufWriter::with_capacity(1 << 20, file);
        file.write_all(&FORMAT.encode(&(class.slot() as u32, census)))?;
        for (block, entries) in entries.chunks(BLOCK_ENTRIES).enumerate() {
            file.write_all(cast_slice(entries))?;
            file.write_all(&checksum(class, block, entries))?;
        }
        file.flush()
    });
    written.map_err(|cause| EndgameError::Unwritable { path, cause })
}

impl TableFile {
    /// Checks the header and the length. Blocks are checked as they are read.
    pub fn open(folder: &Path, class: Class) -> Result<TableFile, EndgameError> {
        let mut table = TableFile { class, path: path(folder, class), census: Census::default() };
        table.census = table.reading(|file| {
            let (slot, census): (u32, Census) = FORMAT.decode_header(&mut *file)?;
            match file.metadata()?.len() == size(class) {
                _ if slot as usize != class.slot() => {
                    Err(FileError::Damaged("it holds other pieces".to_owned()))
                }
                false => Err(FileError::Damaged("its length is wrong".to_owned())),
                true => Ok(census),
            }
        })?;
        Ok(table)
    }

    pub fn blocks(&self) -> usize {
        self.class.entries().div_ceil(BLOCK_ENTRIES)
    }

    /// The file is opened each time, as there are more of them than some systems let a process hold.
    pub fn read_block(&self, block: usize) -> Result<Vec<Verdict>, EndgameError> {
        self.reading(|file| {
            file.seek(SeekFrom::Start(HEADER_BYTES + (block * (BLOCK_ENTRIES + CHECKSUM_BYTES)) as u64))?;
            let mut entries = Vec::new();
            self.append_block(file, block, &mut entries).map(|()| entries)
        })
    }

    pub fn read_all(&self) -> Result<Vec<Verdict>, EndgameError> {
        self.reading(|file| {
            file.seek(SeekFrom::Start(HEADER_BYTES))?;
            let mut entries = Vec::with_capacity(self.class.entries() + CHECKSUM_BYTES);
            (0..self.blocks()).try_for_each(|block| self.append_block(file, block, &mut entries))?;
            Ok(entries)
        })
    }

    fn append_block(
        &self,
        file: &mut File,
        block: usize,
        entries: &mut Vec<Verdict>,
    ) -> Result<(), FileError> {
        let start = entries.len();
        let end = start + BLOCK_ENTRIES.min(self.class.entries() - block * BLOCK_ENTRIES);
        entries.resize(end + CHECKSUM_BYTES, Verdict::DRAW);
        file.read_exact(cast_slice_mut(&mut entries[start..]))?;
        if cast_slice::<_, u8>(&entries[end..]) != checksum(self.class, block, &entries[start..end]) {
            return Err(FileError::Damaged(format!("the checksum of block {block} is wrong")));
        }
        entries.truncate(end);
        Ok(())
    }

    fn reading<T>(&self, read: impl FnOnce(&mut File) -> Result<T, FileError>) -> Result<T, EndgameError> {
        let read = File::open(&self.path).map_err(FileError::Io).and_then(|mut file| read(&mut file));
        read.map_err(|cause| {
            let (path, pieces) = (self.path.clone(), self.class.pieces());
            match &cause {
                FileError::Io(error) if error.kind() == ErrorKind::NotFound => {
                    EndgameError::Missing { path, pieces }
                }
                FileError::Io(error) if error.kind() != ErrorKind::UnexpectedEof => {
                    EndgameError::Unreadable { path, cause }
                }
                FileError::Newer { .. } => EndgameError::Unreadable { path, cause },
                _ => EndgameError::Damaged { path, cause, pieces },
            }
        })
    }
}
