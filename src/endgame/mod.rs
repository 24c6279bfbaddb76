//! The endgame database: the result and the distance to it, for every position with few pieces.
//!
//! It is solved backwards, from the fewest pieces. Positions are held with Black to move, in one table for each
//! [`Class`] of material. The tables know no draw rule: the search's solver applies those.

mod database;
mod error;
mod index;
#[cfg(feature = "cli")]
mod solving;
mod table;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use database::Database;
pub(crate) use error::EndgameError;
pub(crate) use index::{Class, MOST_PIECES};
#[cfg(feature = "cli")]
pub(crate) use solving::{BuildEvent, build, verify};
#[cfg(feature = "cli")]
pub(crate) use table::{TableStats, folder_of};
