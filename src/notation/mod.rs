//! Positions and moves as text.

mod fen;
mod moves;

pub use fen::FenError;
pub use moves::{MoveError, matching_moves, parse_move, write_move};
