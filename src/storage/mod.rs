//! Files that survive a crash: their frame, atomic saves and locks.

mod frame;
#[cfg(feature = "train")]
mod lock;
mod output;
mod save;

use std::io;

pub(crate) use frame::{Format, Frame};
#[cfg(feature = "train")]
pub(crate) use frame::{LARGEST_PAYLOAD, from_bytes, to_bytes};
#[cfg(any(feature = "mpi", test))]
pub(crate) use frame::{from_wire, to_wire};
#[cfg(feature = "train")]
pub(crate) use lock::{open_lock, try_lock};
pub(crate) use output::replace_output;
#[cfg(feature = "cli")]
pub(crate) use save::Draft;
pub(crate) use save::save;
#[cfg(feature = "train")]
pub(crate) use save::{DRAFT_PREFIX, save_with};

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
    /// It is for a game that this release does not know.
    #[error("{0}; upgrade Crownhead")]
    UnknownGame(String),
    /// It is for another game than the one in hand.
    #[error("{0}")]
    OtherGame(String),
    /// It has tensors, but not those of a network that Crownhead can play.
    #[error("it is no network: {0}")]
    Unfit(String),
    /// It has been cut short or altered.
    #[error("it is damaged: {0}")]
    Damaged(String),
}

impl FileError {
    pub(crate) fn damaged(reason: impl std::fmt::Display) -> FileError {
        FileError::Damaged(reason.to_string())
    }
}
