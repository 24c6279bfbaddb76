//! PDN: whole games as text. `docs/pdn.md` says what is read, and the limits.
//!
//! `tokens` cuts the text up, and `reader` decides which rules a file has and where each game ends. `replay` plays
//! one game's moves, with the labels that `dialect` finds in its tags. The result is a `game`, which prints as PDN.

mod dialect;
mod error;
mod game;
mod limits;
mod reader;
mod replay;
mod result;
#[cfg(test)]
mod tests;
#[cfg(feature = "cli")]
mod thoughts;
mod tokens;

pub use error::{BadGame, PdnError, PdnWarning};
pub use game::PdnGame;
#[cfg(feature = "cli")]
pub(crate) use game::{Annotation, Branch, Remark};
pub use reader::PdnReader;
