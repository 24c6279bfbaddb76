//! How binary files are framed and saved. The only module that knows `bincode`.
//!
//! A file is an 8-byte magic, a `u32` version, a `u64` payload length, the payload and a CRC-32 of all
//! that. `docs/formats.md` has the layouts.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use bincode::config::{Config, legacy, standard};
use serde::Serialize;
use serde::de::DeserializeOwned;

const HEADER_BYTES: usize = 20;
const CHECKSUM_BYTES: usize = 4;
const LARGEST_PAYLOAD: usize = 1 << 30;

/// Unfinished saves start with this, so that those left by a crash can be swept up.
pub(crate) const DRAFT_PREFIX: &str = ".draft-";

/// Why a saved file cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The operating system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is not this kind of file.
    #[error("it is not a Crownhead {0}")]
    Foreign(&'static str),
    /// A later release wrote it.
    #[error("it has format version {found}, and this release reads up to {known}; upgrade Crownhead")]
    #[non_exhaustive]
    Newer {
        /// The file's version.
        found: u32,
        /// The latest version that this release knows.
        known: u32,
    },
    /// It has been cut short or altered.
    #[error("it is damaged: {0}")]
    Damaged(String),
}

/// One kind of file.
pub(crate) struct Format {
    pub name: &'static str,
    pub magic: [u8; 8],
    pub version: u32,
}

fn encoding() -> impl Config {
    standard().with_little_endian().with_fixed_int_encoding().with_limit::<LARGEST_PAYLOAD>()
}

impl Format {
    pub fn encode(&self, value: &impl Serialize) -> Vec<u8> {
        let mut bytes = [&self.magic[..], &self.version.to_le_bytes(), &[0; 8]].concat();
        let length = bincode::serde::encode_into_std_write(value, &mut bytes, encoding())
            .expect("plain data always encodes into memory");
        bytes[12..HEADER_BYTES].copy_from_slice(&(length as u64).to_le_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads no further than the header of a foreign file, however large it is.
    pub fn decode<T: DeserializeOwned>(&self, mut source: impl Read) -> Result<T, FileError> {
        let value = self.decode_header(&mut source)?;
        match source.read(&mut [0])? {
            0 => Ok(value),
            _ => Err(FileError::Damaged("it goes on past its checksum".to_owned())),
        }
    }

    /// Reads one frame, which other data may follow.
    pub fn decode_header<T: DeserializeOwned>(&self, mut source: impl Read) -> Result<T, FileError> {
        let damaged = |how: &str| FileError::Damaged(how.to_owned());
        let mut bytes = Vec::new();
        source.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
        if bytes.iter().zip(self.magic).any(|(&found, expected)| found != expected) {
            return Err(FileError::Foreign(self.name));
        }
        if bytes.len() < HEADER_BYTES {
            return Err(damaged(if bytes.is_empty() { "it is empty" } else { "it is cut short" }));
        }
        let version = u32::from_le_bytes(bytes[8..12].try_into().expect("four bytes"));
        let length = u64::from_le_bytes(bytes[12..].try_into().expect("eight bytes"));
        if length > LARGEST_PAYLOAD as u64 {
            return Err(damaged("it claims to hold more than 1 GiB"));
        }
        let end = HEADER_BYTES + length as usize;
        source.take(length + CHECKSUM_BYTES as u64).read_to_end(&mut bytes)?;
        if bytes.len() < end + CHECKSUM_BYTES {
            return Err(damaged("it is cut short"));
        }
        // Every version keeps this frame, so a flipped bit in the version is not taken for a newer file.
        if bytes[end..] != crc32fast::hash(&bytes[..end]).to_le_bytes() {
            let hint =
                format!(" (it claims format version {version}, newer than this release's {})", self.version);
            let hint = if version > self.version { &hint } else { "" };
            return Err(damaged(&format!("its checksum is wrong{hint}")));
        }
        if version > self.version {
            return Err(FileError::Newer { found: version, known: self.version });
        }
        match bincode::serde::decode_from_slice(&bytes[HEADER_BYTES..end], encoding()) {
            Ok((value, _)) => Ok(value),
            Err(bincode::error::DecodeError::OtherString(reason)) => Err(FileError::Damaged(reason)),
            Err(error) => Err(FileError::Damaged(error.to_string())),
        }
    }
}

/// Bytes for another process of the same build, which need no frame.
pub(crate) fn to_wire(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, legacy()).expect("plain data always encodes into memory")
}

/// The value at the start of what [`to_wire`] made.
pub(crate) fn from_wire<T: DeserializeOwned>(bytes: &[u8]) -> T {
    bincode::serde::decode_from_slice(bytes, legacy()).expect("both ends are the same build").0
}

/// Replaces `path` with `bytes` durably. Whatever happens, it holds either the old bytes or the new.
pub(crate) fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    save_with(path, |file| file.write_all(bytes))
}

/// [`save`] for what is written piece by piece.
pub(crate) fn save_with(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Opened by hand, as `tempfile` would make the file private to its owner.
    let mut draft =
        tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, |path| File::create_new(path))?;
    write(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    // On Windows `rename` can replace a file that is being read, and `persist` cannot.
    let mut draft = draft.into_temp_path();
    fs::rename(&draft, path)?;
    draft.disable_cleanup(true);
    // The new name is durable only once its folder is. Windows cannot open a folder, and need not.
    if cfg!(unix) {
        File::open(folder)?.sync_all()?;
    }
    Ok(())
}

/// An empty file whose one use is to be locked. Windows keeps readers out of a locked file, so it holds no data.
pub(crate) fn open_lock(path: &Path) -> io::Result<File> {
    File::options().create(true).write(true).truncate(false).open(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT: Format = Format { name: "sample", magic: *b"SAMPLE\r\n", version: 1 };

    #[test]
    fn every_cut_and_every_flipped_bit_is_noticed() {
        let bytes = FORMAT.encode(&("text", 7u32));
        let read = |bytes: &[u8]| FORMAT.decode::<(String, u32)>(bytes);
        assert_eq!(read(&bytes).unwrap(), ("text".to_owned(), 7));
        for length in 0..bytes.len() {
            assert!(matches!(read(&bytes[..length]), Err(FileError::Damaged(_))));
        }
        for bit in 0..8 * bytes.len() {
            let mut flipped = bytes.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            assert!(matches!(read(&flipped), Err(FileError::Damaged(_) | FileError::Foreign(_))));
        }
    }

    #[test]
    fn a_newer_version_is_not_called_damaged() {
        let bytes = Format { version: 2, ..FORMAT }.encode(&7u32);
        assert!(matches!(FORMAT.decode::<u32>(&bytes[..]), Err(FileError::Newer { found: 2, known: 1 })));
    }
}
