//! A run's settings: a preset with overrides, checked as a whole.

mod apply;
mod effect;
mod error;
mod founder;
mod legacy;
mod overrides;
mod presets;
mod recipe;
mod settings;
mod shape;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::Table;

pub use error::ConfigError;
pub use overrides::Overrides;
use overrides::lower_case;
#[cfg(feature = "cli")]
pub(crate) use presets::preset_meant_by;
pub(crate) use presets::{DEFAULT_PRESET, preset_names};
use settings::{Settings, StrategyParser, TypedStrategy};

use crate::checkers::Rules;
use crate::evolution::{BuiltIn, SettingError, Strategy};
use crate::network::Architecture;
use crate::run::rating::RatingSettings;
use crate::support::seed::Seed;
use crate::support::text::excerpt;

/// Keeps a checkpoint well within what the reader accepts.
const MOST_WEIGHTS_ALIVE: usize = 60_000_000;

/// A run's complete, checked settings. `crownhead config` prints the keys, with what each does.
#[derive(Clone)]
pub struct Config {
    /// Every key, with its value as its type writes it.
    keys: Table,
    pub(crate) settings: Settings,
    strategy: TypedStrategy,
    parser: StrategyParser,
    /// The keys that the fork which made this config has set. They are not saved.
    set_by_fork: Vec<String>,
}

impl Config {
    /// The config of a new run: a preset, by default `memetic`, with `overrides`. The seed is random unless they set it.
    pub fn new(overrides: Overrides) -> Result<Config, ConfigError> {
        Config::described_by(overrides, None)
    }

    /// The config of a new run of your own strategy, whose fields become keys that `overrides` can set.
    ///
    /// The keys that all strategies have, such as `hidden` and `generations`, start as in the preset `es`.
    pub fn with_strategy<S>(strategy: &S, overrides: Overrides) -> Result<Config, ConfigError>
    where
        S: Strategy + Serialize + DeserializeOwned + 'static,
    {
        if presets::defaults_of(strategy.name()).is_some() {
            return Err(SettingError::new("strategy", "must not have the name of a built-in one").into());
        }
        let mut table = Config::common_defaults(Seed::fresh().0).keys;
        table.insert("strategy".to_owned(), strategy.name().into());
        for (key, value) in settings::keys_of(strategy)? {
            if table.insert(key.clone(), value).is_some() {
                return Err(
                    SettingError::new(&key, "is a key of every run, so a strategy cannot have it").into()
                );
            }
        }
        let defaults = Config::parse(&table, settings::custom::<S>)?;
        let config = defaults.applied(&overrides)?.checked()?;
        config.check_effects(&defaults, &overrides)?;
        Ok(config)
    }

    /// The seed that all of the run's randomness comes from.
    pub fn seed(&self) -> u64 {
        self.settings.seed
    }

    /// The game that the run plays.
    pub fn rules(&self) -> Rules {
        self.architecture().rules
    }

    /// Where the run stops unless it is given another goal.
    pub fn generations(&self) -> u64 {
        self.settings.generations
    }

    /// The value of the key `strategy`.
    pub fn strategy_name(&self) -> &str {
        &self.settings.strategy
    }

    /// The networks' shape in words, as in `128-512-1 in 2 buckets`.
    pub fn shape(&self) -> String {
        self.architecture().to_string()
    }

    /// Every key and its value.
    pub fn to_toml(&self) -> String {
        self.keys.to_string()
    }

    /// Reads what [`Config::to_toml`] wrote. No preset takes part, so a later release's cannot change a run.
    pub(super) fn from_toml(text: &str) -> Result<Config, ConfigError> {
        Config::parse(&settings::table_of(text)?, settings::built_in_or_foreign)?.checked()
    }

    /// The same config, with the type that can train its strategy.
    pub(super) fn typed_as<S>(&self) -> Result<Config, ConfigError>
    where
        S: Strategy + Serialize + DeserializeOwned + 'static,
    {
        Config::parse(&self.keys, settings::custom::<S>)?.checked()
    }

    pub(super) fn set_strategy(&mut self, strategy: Arc<dyn Strategy>) -> Result<(), ConfigError> {
        if self.built_in().is_some() || strategy.name() != self.strategy_name() {
            return Err(ConfigError::StrategyChanged);
        }
        self.strategy = TypedStrategy::Custom(strategy);
        Ok(())
    }

    /// This config with changes, for a fork.
    pub(super) fn changed(&self, overrides: Overrides) -> Result<Config, ConfigError> {
        let strategy = overrides.keys.get("strategy").cloned().map(lower_case);
        if strategy.is_some_and(|name| name != self.keys["strategy"]) {
            return Err(ConfigError::StrategyChanged);
        }
        let changed = self.applied(&overrides)?;
        changed.settings.check()?;
        changed.check_growth_from(self.architecture())?;
        let changed = changed.checked()?;
        changed.check_effects(self, &overrides)?;
        changed.check_new_weights(self, self.architecture())?;
        let is_set = |key: &String| overrides.assigned.contains(key) || changed.differs_in(key, self);
        let set_by_fork = overrides.keys.keys().filter(|key| is_set(key)).cloned().collect();
        Ok(Config { set_by_fork, ..changed })
    }

    /// Refuses a shape that this config's networks cannot be grown from.
    pub(crate) fn check_growth_from(&self, smaller: &Architecture) -> Result<(), SettingError> {
        let (key, reason) = match smaller.obstacle_to_growth(self.architecture()) {
            Some(key @ "hidden") if !smaller.hidden.is_empty() => {
                (key, format!("must be {:?}, or as many layers with more units", smaller.hidden))
            }
            Some(key @ "buckets") => {
                (key, format!("must keep each of {:?}, and may add more", smaller.buckets))
            }
            Some(key @ "rules") => (
                key,
                format!("must stay {}; a new run can start from this one's network instead", smaller.rules),
            ),
            Some(key @ "patterns") => (key, format!("must be {} or more", smaller.patterns)),
            Some(key) => (key, "must stay that of the network that the run goes on from".to_owned()),
            None if self.built_in().is_some() || smaller == self.architecture() => return Ok(()),
            None => ("hidden", "and `buckets` can grow only under a built-in strategy".to_owned()),
        };
        Err(SettingError::new(key, reason))
    }

    /// The config that `overrides` ask for, if they are meant to describe this one.
    pub(super) fn as_described_by(&self, overrides: Overrides) -> Result<Config, ConfigError> {
        if overrides.complete { Config::described_by(overrides, Some(self)) } else { self.changed(overrides) }
    }

    pub(crate) fn architecture(&self) -> &Architecture {
        &self.settings.architecture
    }

    pub(super) fn rating_settings(&self) -> &RatingSettings {
        &self.settings.rating
    }

    pub(crate) fn rating_depth(&self) -> u32 {
        self.rating_settings().rating_depth
    }

    pub(crate) fn disk_budget(&self) -> u64 {
        (self.settings.disk_budget_mb * 1e6) as u64
    }

    /// `None` for another program's.
    pub(super) fn strategy(&self) -> Option<&dyn Strategy> {
        match &self.strategy {
            TypedStrategy::BuiltIn(strategy) => Some(&**strategy),
            TypedStrategy::Custom(strategy) => Some(&**strategy),
            TypedStrategy::Foreign => None,
        }
    }

    pub(super) fn built_in(&self) -> Option<&dyn BuiltIn> {
        match &self.strategy {
            TypedStrategy::BuiltIn(strategy) => Some(&**strategy),
            _ => None,
        }
    }

    pub(super) fn averages_its_members(&self) -> bool {
        self.built_in().is_some_and(|strategy| strategy.averages_its_members())
    }

    /// A preset with `overrides`. If they describe a run that has `begun`, what they leave open is as in that run.
    fn described_by(mut overrides: Overrides, begun: Option<&Config>) -> Result<Config, ConfigError> {
        let seed = begun.map_or_else(|| Seed::fresh().0, Config::seed);
        let preset = Config::of_preset(take_preset(&mut overrides)?, seed);
        let mut config = preset.applied(&overrides)?;
        if let Some(founder) = overrides.founders.first() {
            config = config.with_room_for_founders(&overrides)?;
            config.settings.check()?;
            config = config.going_on_from(founder, &preset, &overrides, begun)?;
        }
        let config = config.checked()?;
        config.check_effects(&preset, &overrides)?;
        Ok(config)
    }

    fn of_preset(preset: &Table, seed: u64) -> Config {
        let mut table = preset.clone();
        table.insert("seed".to_owned(), (seed as i64).into());
        Config::parse(&table, settings::built_in_or_foreign).expect("presets are sound")
    }

    /// The keys that every strategy has, and no others.
    fn common_defaults(seed: u64) -> Config {
        let preset = Config::of_preset(presets::named("es").expect("it is a preset"), seed);
        let mut table = settings::keys_of(&preset.settings).expect("settings are a table");
        table.insert("strategy".to_owned(), "none".into());
        Config::parse(&table, settings::built_in_or_foreign).expect("presets are sound")
    }

    /// Checks types, and not yet ranges. Keys that no type has are dropped.
    fn parse(table: &Table, parser: StrategyParser) -> Result<Config, ConfigError> {
        let (settings, common_keys) = settings::typed(table)?;
        let (strategy, mut keys) = parser(table)?;
        keys.extend(common_keys);
        Ok(Config { keys, settings, strategy, parser, set_by_fork: Vec::new() })
    }

    fn checked(self) -> Result<Config, ConfigError> {
        self.settings.check()?;
        if let Some(strategy) = self.strategy() {
            if strategy.name() != self.strategy_name() {
                let reason = format!("is {}, not {}", self.strategy_name(), strategy.name());
                return Err(SettingError::new("strategy", reason).into());
            }
            strategy.check()?;
        }
        if let Some(strategy) = self.built_in() {
            strategy.check_architecture(self.architecture())?;
            let networks =
                strategy.size() * self.settings.islands.count + self.rating_settings().hall_of_fame;
            let weights = networks * self.architecture().weight_count();
            if weights > MOST_WEIGHTS_ALIVE {
                let reason = format!(
                    "with `islands` and `hidden` would have this run hold {weights} weights at once, \
                     and the limit is {MOST_WEIGHTS_ALIVE}"
                );
                return Err(SettingError::new("population", reason).into());
            }
        }
        Ok(self)
    }
}

/// Takes the keys `preset` and `strategy` out of `overrides`. The preset is the one named, unless `strategy` asks for
/// another kind.
fn take_preset(overrides: &mut Overrides) -> Result<&'static Table, SettingError> {
    let name = overrides.keys.remove("preset").unwrap_or(DEFAULT_PRESET.into());
    let preset = name.as_str().and_then(presets::named);
    let preset =
        preset.ok_or_else(|| SettingError::new("preset", format!("must be one of {}", preset_names())))?;
    match overrides.keys.remove("strategy").map(lower_case) {
        Some(wanted) if wanted != preset["strategy"] => {
            wanted.as_str().and_then(presets::defaults_of).ok_or_else(|| {
                let reason =
                    format!("must be memetic, coevolution or classic, not {}", excerpt(&wanted.to_string()));
                SettingError::new("strategy", reason)
            })
        }
        _ => Ok(preset),
    }
}

impl fmt::Debug for Config {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Config({}, seed {})", self.recipe(), self.seed())
    }
}
