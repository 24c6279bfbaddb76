//! Building the tables, and checking them.

mod build;
mod exits;
mod king_steps;
mod plan;
mod slice;
mod solved;
mod successors;
mod verify;
mod waves;
mod worth;

pub(crate) use build::{BuildEvent, build};
pub(crate) use verify::verify;
