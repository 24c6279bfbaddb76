//! The text of a PLAYER: `NAME[,KEY=VALUE]...`.

mod error;
mod options;
mod spec;
mod time;

pub(crate) use error::SpecError;
pub(crate) use options::{EndgameOption, FileOption, PlayerOptions, parse_hash, parse_threads};
pub(super) use spec::Spec;
pub(crate) use time::{parse_clock, parse_duration};
