//! Matches between players that are already built, and what their results mean.

pub(crate) mod crew;
mod elo;
mod ledger;
mod lobby;
mod opening_file;
mod openings;
mod pairs;
mod remote;
mod schedule;
mod scoreboard;
mod sprt;
mod standings;

pub(crate) use crew::Crew;
pub use elo::{Elo, Tally};
pub(crate) use ledger::{Entry, Ledger, append, fingerprint, termination, to_pdn};
pub(crate) use lobby::{Door, Lobby, MOST_ENGINES};
pub(crate) use opening_file::read_openings;
pub use openings::balanced_openings;
pub(crate) use openings::{random_opening, selection_opening};
pub use pairs::play_match;
pub(crate) use pairs::{Contest, contest};
pub(crate) use remote::{Remote, locked};
pub(crate) use schedule::{Entrant, Fixture, Presence, Schedule};
pub(crate) use scoreboard::{Played, Scoreboard};
pub(crate) use sprt::Sprt;
pub(crate) use standings::Standings;
