//! Matches and tournaments that can be stopped and resumed, and that engines on other machines can join.
//!
//! An [`Event`] has its schedule hand each game to the arena's runner, and saves the game as it ends.

mod conditions;
mod entrant;
mod error;
mod event;
mod pairing;
mod remote;
mod results;
mod saved;
mod schedule;

pub(crate) use conditions::{Conditions, Openings};
pub(crate) use entrant::{Entrant, Presence};
pub(crate) use error::EventError;
pub(crate) use event::{Event, Results};
pub(crate) use pairing::{Format, Pairing};
pub(crate) use remote::{Lobby, LobbyConfig, MOST_ENGINES};
pub(crate) use results::{Dominance, Standings, Trajectory};
pub(crate) use saved::{GamesFile, Played, Scoreboard, pdn_date, saved_rules, to_pdn};
