//! What the server holds for each rule set. It is opened when a request first needs it.

use std::sync::OnceLock;

use crate::checkers::Rules;
use crate::players::{DEFAULT_PLAYER, PlayerConfig, Resources, champion, shipped, shipped_names};

pub(super) struct Equipment {
    /// The database and trap memory of every opponent.
    pub resources: Resources,
    /// The champion comes first.
    pub shipped: Vec<PlayerConfig>,
}

pub(super) struct PerRules {
    /// Those that the server was started with.
    first: Resources,
    warn: fn(String),
    by_rules: [OnceLock<Equipment>; Rules::COUNT],
}

impl PerRules {
    pub fn new(first: Resources, warn: fn(String)) -> PerRules {
        PerRules { first, warn, by_rules: Default::default() }
    }

    /// It may have to build the small endgame database.
    pub fn of(&self, rules: Rules) -> &Equipment {
        self.by_rules[rules as usize].get_or_init(|| {
            let resources = if rules == self.first.rules { self.first.clone() } else { self.open(rules) };
            let network = |name| if name == DEFAULT_PLAYER { Some(champion(rules)) } else { shipped(name) };
            let player = |name| Some(PlayerConfig::of_network(name, network(name)?, resources.clone()));
            Equipment { shipped: shipped_names(rules).filter_map(player).collect(), resources }
        })
    }

    /// Warns of the tables and trap files that have failed since the last call.
    pub fn report_faults(&self) {
        let opened = self.by_rules.iter().filter_map(OnceLock::get);
        opened.flat_map(|equipment| equipment.resources.new_faults()).for_each(self.warn);
    }

    /// A database or trap file that was named belongs to the first rules, but what was turned off stays off.
    fn open(&self, rules: Rules) -> Resources {
        let (mut resources, first) = (Resources::none(rules), &self.first);
        resources.options.endgame = first.options.endgame.filter(|_| first.endgame.is_none());
        resources.options.traps = first.options.traps.clone().filter(|_| first.memory.is_none());
        resources.add_defaults(&mut |_| {}, &mut { self.warn });
        resources
    }
}
