//! Matches between players that are already built, and what their results mean.

mod books;
mod elo;
mod opening_file;
mod openings;
mod pairs;
mod shrink;
mod sprt;

pub(crate) use books::built_in_book;
pub(crate) use elo::score_of;
pub use elo::{Elo, Tally};
pub(crate) use opening_file::{OpeningsError, read_openings};
pub use openings::{BalancedOpenings, balanced_openings};
pub(crate) use openings::{random_opening, selection_opening};
pub use pairs::play_match;
pub(crate) use pairs::selection_match;
pub(crate) use shrink::shrink;
pub(crate) use sprt::Sprt;
