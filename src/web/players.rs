//! The shipped players of each rule set, with their database, book and trap memory. Each is opened when it is first needed.

use std::sync::OnceLock;

use crate::checkers::Rules;
use crate::network::Network;
use crate::players::{DEFAULT_PLAYER, PlayerConfig, Resources, champion, shipped, shipped_names};

pub(super) struct Players {
    /// The resources that the server was started with.
    first: Resources,
    warn: fn(String),
    by_rules: [OnceLock<Vec<PlayerConfig>>; Rules::COUNT],
}

impl Players {
    pub fn new(first: Resources, warn: fn(String)) -> Players {
        Players { first, warn, by_rules: Default::default() }
    }

    /// `name` must be one of the [`shipped_names`]. The first call may have to build the small endgame database.
    pub fn named(&self, name: &str, rules: Rules) -> &PlayerConfig {
        let players = self.by_rules[rules as usize].get_or_init(|| {
            let resources = if rules == self.first.rules { self.first.clone() } else { self.open(rules) };
            let player =
                |name| PlayerConfig::of_network(name, shipped_network(name, rules), resources.clone());
            shipped_names(rules).map(player).collect()
        });
        players.iter().find(|player| player.name == name).expect("the name is that of a shipped player")
    }

    /// The player behind hints, evaluations and annotations.
    pub fn champion(&self, rules: Rules) -> &PlayerConfig {
        self.named(DEFAULT_PLAYER, rules)
    }

    /// The database, book and trap memory, which all opponents share.
    pub fn resources(&self, rules: Rules) -> &Resources {
        &self.champion(rules).resources
    }

    /// Warns of the tables and trap files that have failed since the last call.
    pub fn report_faults(&self) {
        let opened = self.by_rules.iter().filter_map(OnceLock::get);
        opened.flat_map(|players| players[0].resources.new_faults()).for_each(self.warn);
    }

    /// A database, book or trap file that was named belongs to the first rules, but what was turned off stays off.
    fn open(&self, rules: Rules) -> Resources {
        let (mut resources, first) = (Resources::none(rules), &self.first);
        resources.options.endgame = first.options.endgame.filter(|_| first.endgame.is_none());
        resources.options.traps = first.options.traps.clone().filter(|_| first.memory.is_none());
        resources.options.book = first.options.book.clone().filter(|_| first.book.is_none());
        resources.add_defaults(&mut |_| {}, &mut { self.warn });
        resources
    }
}

/// `name` must be one of the [`shipped_names`] of `rules`.
pub(super) fn shipped_network(name: &str, rules: Rules) -> Network {
    if name == DEFAULT_PLAYER {
        return champion(rules);
    }
    shipped(name).expect("the name is that of a shipped player")
}
