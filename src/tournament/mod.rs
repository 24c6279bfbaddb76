//! Matches and tournaments that can be resumed: their schedule, log, lobby and standings.

mod conditions;
mod dominance;
mod entrant;
mod error;
mod event;
mod lobby;
mod log;
mod pdn;
mod remote;
mod schedule;
mod scoreboard;
mod standings;
mod torn_write;

pub(crate) use conditions::{Conditions, Openings};
pub(crate) use dominance::{Dominance, Verdict};
pub(crate) use entrant::{Entrant, Presence};
pub(crate) use error::EventError;
pub(crate) use event::{Event, Results};
pub(crate) use lobby::{Lobby, LobbyConfig, MOST_ENGINES};
pub(crate) use pdn::{GamesFile, pdn_date, saved_rules, to_pdn};
pub(crate) use schedule::Pairing;
pub(crate) use scoreboard::{Played, Scoreboard};
pub(crate) use standings::Standings;
