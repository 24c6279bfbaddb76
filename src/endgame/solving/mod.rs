//! Building the tables, and checking them.

mod build;
mod king_steps;
mod plan;
mod retrograde;
mod solved;
mod verify;
mod waves;

pub(crate) use build::{BuildEvent, build};
pub(crate) use verify::verify;
