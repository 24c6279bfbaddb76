//! Mistakes in the text of a PLAYER. Each `String` is an excerpt of that text.

use super::time::TimeError;
use crate::checkers::UnknownRules;
use crate::endgame::MOST_PIECES;
use crate::protocol::hub::MessageError;
use crate::search::LevelError;

/// The options of a player that is not another program.
pub(super) const OPTIONS: [&str; 12] = [
    "name",
    "rules",
    "depth",
    "nodes",
    "move-time",
    "level",
    "endgame",
    "book",
    "traps",
    "learn",
    "threads",
    "hash",
];

#[derive(Debug, thiserror::Error)]
pub(crate) enum SpecError {
    #[error("a player has no option `{0}`. The options are {options}", options = OPTIONS.join(", "))]
    UnknownOption(String),
    #[error("the option `{0}` needs a value, as in {0}=VALUE")]
    NoValue(String),
    #[error("the option `{0}` is given twice")]
    Repeated(String),
    #[error("the option `{0}` is only for a hub: engine")]
    OnlyForHub(String),
    #[error(
        "a checkerboard: engine takes only name, rules, move-time, hash, threads, endgame, and book as on or off"
    )]
    NotForCheckerBoard,
    #[error("bad option `{key}`: {cause}")]
    BadValue { key: String, cause: ValueError },
    #[error("'{0}' has two limits; a player takes one of depth, nodes and move-time")]
    TwoLimits(String),
    #[error("'{0}' has a limit, and a level is one too")]
    LimitAndLevel(String),
    #[error("'{0}' is not a command: it is empty or has an open quote")]
    Command(String),
}

/// What is wrong with the value of an option, or of the flag with the same name.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ValueError {
    #[error("it must be a whole number from 1 to {most}, not '{value}'")]
    Number { most: u64, value: String },
    #[error("it takes a number of pieces from 2 to {MOST_PIECES}, or off, not '{0}'")]
    Endgame(String),
    #[error("it takes on, off or a file")]
    File,
    #[error("it takes on or off, not '{0}'")]
    Switch(String),
    #[error(transparent)]
    Time(#[from] TimeError),
    #[error(transparent)]
    Level(#[from] LevelError),
    #[error(transparent)]
    Rules(#[from] UnknownRules),
    #[error(transparent)]
    Dialect(#[from] MessageError),
}
