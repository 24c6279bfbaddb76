//! What can go wrong at either end of Hub. Each `String` is an excerpt of what the other end sent.

use super::Dialect;
use super::message::Overlong;
use crate::checkers::{BoardError, Position, Rules, UnknownNumbering};

/// Why no message came from an engine. The text follows "it".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum LinkError {
    #[error("did not answer in time")]
    Timeout,
    #[error("sent {Overlong}")]
    Overlong,
    /// The process or the connection has ended, in this way.
    #[error("{0}")]
    Gone(String),
}

/// Why an engine never became ready. The text follows "it".
#[derive(Debug, thiserror::Error)]
pub(crate) enum HandshakeError {
    #[error("was sent `{sent}` and never said `{awaited}`: it {cause}")]
    Unanswered { sent: &'static str, awaited: &'static str, cause: LinkError },
    #[error("declared a bad setting: {0}")]
    Setting(MessageError),
    #[error("does not play {0}, only: {1}")]
    Variant(Rules, String),
}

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
    #[error("{text} is not legal in {position}; is the {} frame with {} numbering right?", dialect.frame, dialect.numbering)]
    IllegalMove { text: String, position: Position, dialect: Dialect },
    #[error("level's {name} must be a number, not '{text}'")]
    NotANumber { name: &'static str, text: String },
}
