//! Where each position lies in the tables. Saved files depend on this, and `docs/formats.md` spells it out.

mod class;
mod layout;
mod placings;

pub(crate) use class::{Class, MOST_PIECES};
pub(super) use layout::{Digits, Kind, Layout};
#[cfg(feature = "cli")]
pub(super) use placings::Placings;
pub(super) use placings::{choose, rank};
