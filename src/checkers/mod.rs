//! The rules of English checkers, and of six other games on 64 squares.
//!
//! A [`Board`] is three `u32`s, a [`Position`] adds the side to move and the [`Rules`], and [`Checkers`] adds the
//! history that the draw rules need. Positions are values: playing a move gives a new one.

mod board;
mod captures;
mod draws;
mod generator;
mod history;
mod jumps;
mod moves;
mod numbering;
mod perft;
mod position;
#[cfg(test)]
pub(crate) mod reference;
mod rules;
mod safety;
mod sets;
mod square;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod twin;

pub use board::{Board, BoardError, Color, Piece};
pub(crate) use captures::Merging;
pub use draws::DrawRule;
pub use history::Checkers;
pub use moves::Move;
pub(crate) use moves::{MoveList, Step, Steps};
pub use numbering::{Numbering, UnknownNumbering};
pub(crate) use perft::count_leaves;
pub use perft::{Counting, perft};
pub(crate) use position::CROWNING_ROW;
pub use position::Position;
pub use rules::{MixedRules, Rules, UnknownRules};
pub use square::Square;
