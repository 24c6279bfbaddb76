//! Matches and tournaments that can be resumed: their schedule, log, lobby and standings.

mod entrant;
mod lobby;
mod log;
mod remote;
mod schedule;
mod scoreboard;
mod standings;

pub(crate) use entrant::{Entrant, Local, Presence};
pub(crate) use lobby::{Door, Lobby, MOST_ENGINES};
pub(crate) use log::{LoggedGame, MatchLog, append, fingerprint, termination, to_pdn};
pub(crate) use remote::Remote;
pub(crate) use schedule::{Pairing, Schedule};
pub(crate) use scoreboard::{Played, Scoreboard};
pub(crate) use standings::Standings;
