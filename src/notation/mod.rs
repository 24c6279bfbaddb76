//! Positions, moves and games as text.

mod fen;
mod moves;
mod pdn;

pub use fen::FenError;
pub use moves::{MoveError, matching_moves, parse_move, write_move};
pub use pdn::{BadGame, PdnError, PdnGame, PdnReader};
