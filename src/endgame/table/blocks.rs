//! A file of blocks: a framed header with their lengths, and then each block with a checksum of its own.

use std::fs::File;
#[cfg(feature = "cli")]
use std::io::{self, Write};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::TableStats;
use crate::checkers::Rules;
use crate::endgame::{Class, EndgameError};
#[cfg(feature = "cli")]
use crate::storage::Draft;
use crate::storage::{FileError, Format, Frame};

pub(super) const CHECKSUM_BYTES: usize = 4;

/// One of the two kinds of file that a class has.
pub(in crate::endgame) struct Part {
    pub format: Format,
    pub extension: &'static str,
    pub block_entries: usize,
}

impl Part {
    pub fn path(&self, folder: &Path, class: Class) -> PathBuf {
        super::folder_of(folder, class.rules).join(format!("{class}.{}", self.extension))
    }

    pub fn blocks(&self, class: Class) -> usize {
        class.entries().div_ceil(self.block_entries as u64) as usize
    }

    /// The entries of a block.
    pub fn range(&self, class: Class, block: usize) -> std::ops::Range<u64> {
        let [start, end] = [block, block + 1].map(|block| block as u64 * self.block_entries as u64);
        start..end.min(class.entries())
    }
}

/// Field by field as it lies on disk. Any change needs a new version of both formats.
#[derive(Serialize, Deserialize)]
struct Header {
    slot: u32,
    stats: TableStats,
    rules: String,
    lengths: Vec<u32>,
}

/// A CRC-32 that is seeded with the block's place, so that a sound block in the wrong one is noticed too.
fn checksum(slot: usize, block: usize, bytes: &[u8]) -> [u8; CHECKSUM_BYTES] {
    let mut hasher = crc32fast::Hasher::new_with_initial((slot << 20 ^ block) as u32);
    hasher.update(bytes);
    hasher.finalize().to_le_bytes()
}

pub(super) struct BlockFile {
    class: Class,
    /// The class's number in its checksums.
    slot: usize,
    pub path: PathBuf,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub stats: TableStats,
    /// Where each block starts, and where the file ends.
    starts: Vec<u64>,
}

impl BlockFile {
    /// Checks the header and the length. Blocks are checked as they are read.
    pub fn open(part: &Part, folder: &Path, class: Class) -> Result<BlockFile, EndgameError> {
        let path = part.path(folder, class);
        let (frame, mut file) = read_header(part, &path).map_err(EndgameError::of_file(&path, class))?;
        BlockFile::new(part, &path, class, &frame, &mut file).map_err(EndgameError::of_file(&path, class))
    }

    /// The same for a `file` whose `frame` has been read.
    pub fn new(
        part: &Part,
        path: &Path,
        class: Class,
        frame: &Frame,
        file: &mut File,
    ) -> Result<BlockFile, FileError> {
        let Header { slot, stats, rules, lengths } = frame.decode()?;
        rules.parse::<Rules>()?.must_be(class.rules, "it")?;
        if slot as usize != class.slot() || lengths.len() != part.blocks(class) {
            return Err(FileError::damaged("it holds other pieces"));
        }
        BlockFile::of_blocks(
            path,
            class,
            class.slot(),
            stats,
            lengths.iter().map(|&length| length.into()),
            file,
        )
    }

    /// For a `file` that has blocks of these `lengths` from where it stands.
    pub fn of_blocks(
        path: &Path,
        class: Class,
        slot: usize,
        stats: TableStats,
        lengths: impl Iterator<Item = u64>,
        file: &mut File,
    ) -> Result<BlockFile, FileError> {
        let mut starts = vec![file.stream_position()?];
        lengths.for_each(|length| starts.push(starts[starts.len() - 1] + length + CHECKSUM_BYTES as u64));
        if starts.last() != Some(&file.metadata()?.len()) {
            return Err(FileError::damaged("its length is wrong"));
        }
        Ok(BlockFile { class, slot, path: path.to_owned(), stats: stats.checked(class)?, starts })
    }

    /// The file is opened each time, as there are more of them than some systems let a process hold.
    pub fn read(&self, block: usize) -> Result<Vec<u8>, EndgameError> {
        let read = File::open(&self.path)
            .map_err(FileError::Io)
            .and_then(|mut file| self.read_from(&mut file, block));
        read.map_err(EndgameError::of_file(&self.path, self.class))
    }

    /// Visits every block.
    #[cfg(feature = "cli")]
    pub fn read_all(&self, mut visit: impl FnMut(Vec<u8>)) -> Result<(), EndgameError> {
        let read = File::open(&self.path).map_err(FileError::Io).and_then(|mut file| {
            (0..self.starts.len() - 1).try_for_each(|block| self.read_from(&mut file, block).map(&mut visit))
        });
        read.map_err(EndgameError::of_file(&self.path, self.class))
    }

    fn read_from(&self, file: &mut File, block: usize) -> Result<Vec<u8>, FileError> {
        let mut bytes = vec![0; (self.starts[block + 1] - self.starts[block]) as usize];
        file.seek(SeekFrom::Start(self.starts[block]))?;
        file.read_exact(&mut bytes)?;
        let stored = bytes.split_off(bytes.len() - CHECKSUM_BYTES);
        if stored != checksum(self.slot, block, &bytes) {
            return Err(FileError::Damaged(format!("the checksum of block {block} is wrong")));
        }
        Ok(bytes)
    }
}

/// The header, and the file from there on.
pub(super) fn read_header(part: &Part, path: &Path) -> Result<(Frame, File), FileError> {
    let mut file = File::open(path)?;
    Ok((part.format.read_header(&mut file)?, file))
}

/// A file that gets its name only once it is whole.
#[cfg(feature = "cli")]
pub(super) struct BlockWriter {
    part: &'static Part,
    draft: Draft,
    header: Header,
    written: usize,
}

#[cfg(feature = "cli")]
impl BlockWriter {
    pub fn create(part: &'static Part, folder: &Path, class: Class) -> io::Result<BlockWriter> {
        let header = Header {
            slot: class.slot() as u32,
            stats: TableStats::default(),
            rules: class.rules.name().to_owned(),
            lengths: vec![0; part.blocks(class)],
        };
        let mut draft = Draft::create(&part.path(folder, class))?;
        // The real header will be as long.
        draft.file().write_all(&part.format.encode(&header))?;
        Ok(BlockWriter { part, draft, header, written: 0 })
    }

    pub fn append(&mut self, blocks: &[Vec<u8>]) -> io::Result<()> {
        let mut bytes = Vec::new();
        for block in blocks {
            bytes.extend(block);
            bytes.extend(checksum(self.header.slot as usize, self.written, block));
            self.header.lengths[self.written] = block.len() as u32;
            self.written += 1;
        }
        self.draft.file().write_all(&bytes)
    }

    pub fn finish(mut self, stats: TableStats) -> io::Result<()> {
        self.draft.file().rewind()?;
        self.draft.file().write_all(&self.part.format.encode(&Header { stats, ..self.header }))?;
        self.draft.finish()
    }
}
