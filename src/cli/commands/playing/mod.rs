//! The commands that play games, and that study them.

pub(crate) mod analyze;
pub(crate) mod r#match;
pub(crate) mod play;
pub(crate) mod puzzles;
pub(crate) mod replay;
pub(crate) mod self_play;
pub(crate) mod serve;
pub(crate) mod tournament;
