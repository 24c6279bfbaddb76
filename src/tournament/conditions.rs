//! Everything that decides the games of a match or tournament.

use rand::seq::SliceRandom;

use super::Format;
use super::saved::fingerprint;
use crate::arena::BalancedOpenings;
use crate::checkers::{Checkers, Rules};
use crate::game::Clock;
use crate::players::PlayerConfig;
use crate::search::Limit;
use crate::support::seed::{Purpose, Seed, mix};

pub(crate) enum Openings {
    /// Random balanced ones.
    Random,
    /// These, which must not be empty. They start again when they run out.
    Book { openings: Vec<Checkers>, shuffled: bool },
}

pub(crate) struct Conditions {
    /// `match` or `tournament`.
    pub kind: &'static str,
    pub format: Format,
    pub rules: Rules,
    /// The players on this machine. Remote engines join later.
    pub players: Vec<PlayerConfig>,
    /// For each player that has no limit of its own.
    pub limit: Limit,
    pub clock: Option<Clock>,
    pub openings: Openings,
    pub seed: u64,
    /// Whether saved games have each move's score, depth and time.
    pub notes_thoughts: bool,
}

impl Conditions {
    /// The limit and the clock, in words.
    pub fn time_control(&self) -> String {
        let clock = self.clock.map(|clock| format!("a clock of {:?}+{:?}", clock.remaining, clock.increment));
        let limit = (self.limit != Limit::Open).then(|| self.limit.to_string());
        limit.into_iter().chain(clock).collect::<Vec<_>>().join(" and ")
    }

    /// The `Conditions` tag. A saved match resumes only under the same tag, so its spelling must never change.
    pub fn tag(&self) -> String {
        let openings = match &self.openings {
            Openings::Random => "random openings".to_owned(),
            Openings::Book { openings, shuffled } => {
                let order = if *shuffled { "shuffled " } else { "" };
                format!("{order}openings {:08x}", digest(openings.iter().map(fingerprint)))
            }
        };
        let players = digest(self.players.iter().map(identity));
        let rules = self.rules.unless_default().map(|rules| format!("; {rules} rules")).unwrap_or_default();
        let format = if self.format == Format::Gauntlet { "; gauntlet" } else { "" };
        format!(
            "{}; {}; seed {}; {openings}; players {players:08x}{rules}{format}",
            self.kind,
            self.time_control(),
            self.seed
        )
    }

    /// The opening of each round, without end. They are made one at a time, as they are asked for.
    pub(super) fn round_openings(&self) -> Box<dyn Iterator<Item = Checkers> + '_> {
        let Openings::Book { openings, shuffled } = &self.openings else {
            return Box::new(BalancedOpenings::new(self.rules, self.seed));
        };
        let mut order: Vec<&Checkers> = openings.iter().collect();
        if *shuffled {
            order.shuffle(&mut Seed(self.seed).stream(Purpose::Openings, 0));
        }
        Box::new(order.into_iter().cycle().cloned())
    }
}

fn digest(parts: impl Iterator<Item = u64>) -> u32 {
    parts.fold(0, |hash, part| mix(hash ^ part)) as u32
}

/// It covers the weights, since a file or a run's champion may change under the same name.
fn identity(player: &PlayerConfig) -> u64 {
    let weights = player.network().map_or(0, |network| network.genome().checksum());
    let limit = player.limit.map(|limit| limit.to_string()).unwrap_or_default();
    let settings = limit + &player.name + &player.resources.summary();
    u64::from(weights) << 32 | u64::from(crc32fast::hash(settings.as_bytes()))
}
