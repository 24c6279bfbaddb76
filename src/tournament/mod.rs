//! Matches and tournaments that can be resumed: their schedule, log, lobby and standings.

mod lobby;
mod log;
mod remote;
mod schedule;
mod scoreboard;
mod standings;

pub(crate) use lobby::{Door, Lobby, MOST_ENGINES};
pub(crate) use log::{LoggedGame, MatchLog, append, fingerprint, termination, to_pdn};
pub(crate) use remote::Remote;
pub(crate) use schedule::{Entrant, Pairing, Presence, Schedule};
pub(crate) use scoreboard::{Played, Scoreboard};
pub(crate) use standings::Standings;
