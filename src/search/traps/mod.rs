//! Trap memory: what is left of a lost game once all that did not matter is taken off the board.
//!
//! A piece outside a pattern can spoil it, so a match proves nothing. It only makes the engine follow the
//! trap's line without spending depth on it.

mod book;
mod essence;
mod file;
mod hindsight;
mod pattern;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use book::TrapBook;
pub(crate) use file::{TrapFile, TrapFileError};
pub(crate) use hindsight::{Lesson, learn};
pub(crate) use pattern::{Pattern, Shift, Trap};
