//! What can be wrong with a table, or stop a build.

#[cfg(feature = "cli")]
use std::io;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::Class;
use crate::storage::FileError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum EndgameError {
    #[error("the endgame table {} is missing", path.display())]
    Missing { path: PathBuf, class: Class },
    #[error("cannot use the endgame table {}: {cause}", path.display())]
    Damaged { path: PathBuf, cause: FileError, class: Class },
    #[cfg(feature = "cli")]
    #[error("the endgame table {} has a wrong entry for {fen}", path.display())]
    Wrong { path: PathBuf, fen: String, class: Class },
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: FileError },
    #[cfg(feature = "cli")]
    #[error("cannot write {}: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: io::Error },
    #[cfg(feature = "cli")]
    #[error(
        "the build needs about {:.2} GB in {}, and that disk has {:.2} GB free; CROWNHEAD_HOME chooses another",
        *needed as f64 / 1e9, path.display(), *free as f64 / 1e9
    )]
    NoSpace { path: PathBuf, needed: u64, free: u64 },
    #[cfg(feature = "cli")]
    #[error("that needs about {:.1} GB of memory, and this process can have {:.1} GB", *needed as f64 / 1e9, *limit as f64 / 1e9)]
    NoMemory { needed: u64, limit: u64 },
}

impl EndgameError {
    /// Tells a file that building again would mend from one that it must leave alone.
    pub(super) fn of_file(path: &Path, class: Class) -> impl FnOnce(FileError) -> EndgameError {
        move |cause| {
            let path = path.to_owned();
            match &cause {
                FileError::Io(error) if error.kind() == ErrorKind::NotFound => {
                    EndgameError::Missing { path, class }
                }
                FileError::Io(error) if error.kind() != ErrorKind::UnexpectedEof => {
                    EndgameError::Unreadable { path, cause }
                }
                FileError::Newer { .. } | FileError::UnknownGame(_) | FileError::OtherGame(_) => {
                    EndgameError::Unreadable { path, cause }
                }
                _ => EndgameError::Damaged { path, cause, class },
            }
        }
    }
}
