//! What knows no game: seeds, stopping, memory, users' text, following a file, and the data folder.

#[cfg(any(feature = "cli", feature = "checkerboard"))]
pub(crate) mod data_folder;
#[cfg(feature = "train")]
pub(crate) mod memory;
pub(crate) mod seed;
mod stop;
#[cfg(feature = "cli")]
pub(crate) mod tail;
#[cfg(test)]
pub(crate) mod testing;
pub(crate) mod text;

pub use stop::Stop;

/// Hears of what is worth telling the user, but does not stop the work.
#[cfg(feature = "train")]
pub(crate) type Warn<'a> = &'a mut dyn FnMut(String);
