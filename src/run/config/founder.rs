//! The settings with which a run goes on from its founder, the trained network that it starts from.
//!
//! A network notes how far its run had come: its age, the depth of its games, its learning rate and so on. Those
//! become ordinary keys of the new run's config, so that training does not start again with the long steps and
//! shallow games that suit an untrained network.

use toml::{Table, Value};

use super::{Config, ConfigError, Overrides, legacy};
use crate::evolution::SettingError;
use crate::network::{Genome, Network};

/// The keys that say how boldly a run changes a network, and how good its games are.
const INHERITED: [&str; 9] = [
    "age",
    "age_in_games",
    "depth",
    "king_range",
    "learning_rate",
    "mutation_size",
    "pattern_rate",
    "step",
    "weight_decay",
];

/// About so many games of `memetic` are worth a generation of `coevolution`. No founder counts as older than the limit,
/// which already makes for short steps and deep games.
const GAMES_PER_COEVOLUTION_AGE: i64 = 7000;
const OLDEST_FOR_COEVOLUTION: i64 = 800;

impl Config {
    /// This config with an island for each founder, if it needs that and `overrides` do not set `islands`.
    pub(super) fn with_room_for_founders(self, overrides: &Overrides) -> Result<Config, ConfigError> {
        match self.averages_its_members() && !overrides.keys.contains_key("islands") {
            true => self.with_keys([("islands".to_owned(), (overrides.founders.len() as i64).into())]),
            false => Ok(self),
        }
    }

    /// Refuses founders that a run with this config cannot start from.
    pub(in crate::run) fn check_founders(&self, founders: &[Genome]) -> Result<(), ConfigError> {
        let Some(first) = founders.first().map(Genome::architecture) else { return Ok(()) };
        if let Some(other) = founders.iter().map(Genome::architecture).find(|&other| other != first) {
            return Err(ConfigError::UnlikeFounders(first.to_string(), other.to_string()));
        }
        let (key, room) = match self.built_in() {
            Some(strategy) if strategy.averages_its_members() => ("islands", self.settings.islands.count),
            strategy => ("population", strategy.map_or(usize::MAX, |strategy| strategy.most_founders())),
        };
        if founders.len() > room {
            let reason = format!("has room for {room} of the {} founders, so raise it", founders.len());
            return Err(SettingError::new(key, reason).into());
        }
        Ok(self.check_growth_from(first)?)
    }

    /// This config, which `overrides` have made from `preset`, with what `founder` had reached where they are silent.
    ///
    /// Nothing is inherited by a run that has another game to learn, and at most an age from another strategy. A run
    /// that has `begun` keeps the values that it took then.
    pub(super) fn going_on_from(
        self,
        founder: &Network,
        preset: &Config,
        overrides: &Overrides,
        begun: Option<&Config>,
    ) -> Result<Config, ConfigError> {
        let recipe = Config::of_network(founder);
        let is_alike = |own: &Config| own.strategy_name() == self.strategy_name();
        self.check_founder_keeps_its_weights(founder, preset, recipe.as_ref().filter(|own| is_alike(own)))?;
        let Some(recipe) = recipe.filter(|own| own.rules() == self.rules()) else { return Ok(self) };
        if !is_alike(&recipe) {
            return self.with_age_of(founder, &recipe, overrides);
        }

        // A file that only repeats the value that the founder's run began with asks for the same training.
        let is_set = |key: &str| {
            overrides.assigned.contains(key)
                || overrides.keys.contains_key(key) && self.differs_in(key, &recipe)
        };
        let mut inherited = begun.map_or_else(|| reached(founder, &recipe), |run| run.keys.clone());
        inherited.retain(|key, _| INHERITED.contains(&key) && !is_set(key));
        self.with_keys(inherited)
    }

    /// The first steps of `coevolution` would spoil what `memetic` has learnt. `recipe` is the founder's own config.
    fn with_age_of(
        self,
        founder: &Network,
        recipe: &Config,
        overrides: &Overrides,
    ) -> Result<Config, ConfigError> {
        let is_meant = (recipe.strategy_name(), self.strategy_name()) == ("memetic", "coevolution");
        let is_set = overrides.assigned.contains("age") || self.keys.get("age") != Some(&Value::Integer(0));
        match reached(founder, recipe)
            .get("age_in_games")
            .and_then(Value::as_integer)
            .filter(|_| is_meant && !is_set)
        {
            Some(games) => self.with_keys([(
                "age".to_owned(),
                (games / GAMES_PER_COEVOLUTION_AGE).min(OLDEST_FOR_COEVOLUTION).into(),
            )]),
            None => Ok(self),
        }
    }

    fn with_keys(&self, keys: impl IntoIterator<Item = (String, Value)>) -> Result<Config, ConfigError> {
        let mut table = self.keys.clone();
        table.extend(keys);
        Config::parse(&table, self.parser)
    }

    /// `recipe` is the founder's own config, whose values are not asked for anew.
    fn check_founder_keeps_its_weights(
        &self,
        founder: &Network,
        preset: &Config,
        recipe: Option<&Config>,
    ) -> Result<(), SettingError> {
        let is_founders = |key: &str| recipe.is_some_and(|own| !self.differs_in(key, own));
        if self.differs_in("king_value", preset) && !is_founders("king_value") {
            let reason = "comes with the network that the run starts from; a fork of the run can change it";
            return Err(SettingError::new("king_value", reason));
        }
        match is_founders("initial_weight") {
            true => Ok(()),
            false => self.check_new_weights(preset, founder.genome().architecture()),
        }
    }
}

/// The value that each inherited key had reached. `recipe` is the config of the network's run.
fn reached(network: &Network, recipe: &Config) -> Table {
    let notes = legacy::notes_of(network, recipe.strategy_name());
    let reached = |key: &str| {
        let first = recipe.keys.get(key)?;
        Some((key.to_owned(), notes.number(key).map_or(first.clone(), |value| typed_like(first, value))))
    };
    INHERITED.into_iter().filter_map(reached).collect()
}

/// A whole number, or a real one with three digits.
fn typed_like(like: &Value, value: f32) -> Value {
    match like {
        Value::Integer(_) => Value::Integer(value as i64),
        _ => Value::Float(format!("{value:.2e}").parse().expect("a float reads back")),
    }
}
