//! What can be wrong with a message. Each `String` is an excerpt of what the other end sent.

use super::message::Overlong;
use crate::checkers::{BoardError, Numbering, Position, UnknownNumbering};

/// A mistake in the arguments of a message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum MessageError {
    #[error("there was {Overlong}")]
    Overlong,
    #[error("the variant '{0}' cannot be played: {1}")]
    Variant(String, String),
    #[error("the frame must be pydraughts or plain, not '{0}'")]
    Frame(String),
    #[error(transparent)]
    Numbering(#[from] UnknownNumbering),
    #[error("pos must be W or B and 32 of the letters w b W B e, for an 8x8 board, not '{0}'")]
    Position(String),
    #[error(transparent)]
    Board(#[from] BoardError),
    #[error("{text} is not legal in {position}; is the {frame} frame with {numbering} numbering right?")]
    IllegalMove { text: String, position: Position, frame: &'static str, numbering: Numbering },
    #[error("there is no parameter '{0}'; the answer to hub lists them")]
    UnknownParameter(String),
    #[error("{name} must be {wanted}, not '{text}'")]
    Value { name: String, wanted: String, text: String },
    #[error("{0} cannot be set: {1}")]
    Unsettable(String, String),
    #[error("level's {name} must be a number, not '{text}'")]
    NotANumber { name: &'static str, text: String },
}
