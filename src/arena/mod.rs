//! Matches between players that are already built, and what their results mean.

mod elo;
mod jobs;
mod openings;
mod pairs;
mod sprt;

pub use elo::{Elo, Tally};
pub(crate) use jobs::in_order;
pub use openings::balanced_openings;
pub(crate) use openings::{random_opening, selection_opening};
pub use pairs::play_match;
pub(crate) use pairs::{Contest, contest, seated};
pub(crate) use sprt::Sprt;
