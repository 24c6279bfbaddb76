//! Positions, moves and games as text.

mod fen;
mod moves;
mod pdn;

pub use fen::FenError;
pub(crate) use moves::write_line;
pub use moves::{MoveError, matching_moves, parse_move, write_move};
pub(crate) use pdn::Remark;
pub use pdn::{BadGame, PdnError, PdnGame, PdnReader};
