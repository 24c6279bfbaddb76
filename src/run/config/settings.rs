//! From a table of keys to typed settings.
//!
//! A new key of a strategy also goes into `legacy`, with the value at which older runs train as before.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toml::Table;

use super::ConfigError;
use crate::evolution::{BuiltIn, Classic, Coevolution, Islands, Memetic, SettingError, Strategy, within};
use crate::network::Architecture;
use crate::run::rating::RatingSettings;

/// The keys that every strategy has. They are documented in the presets.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub strategy: String,
    pub seed: u64,
    pub generations: u64,
    pub disk_budget_mb: f64,
    #[serde(flatten)]
    pub architecture: Architecture,
    #[serde(flatten)]
    pub islands: Islands,
    #[serde(flatten)]
    pub rating: RatingSettings,
}

impl Settings {
    pub(super) fn check(&self) -> Result<(), SettingError> {
        // The name goes into folder names, terminals and spreadsheets.
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c);
        let name = &self.strategy;
        if name.len() > 40
            || !name.starts_with(|c: char| c.is_ascii_lowercase())
            || !name.chars().all(is_plain)
        {
            return Err(SettingError::new(
                "strategy",
                "must be a word of up to 40 small letters, digits, - and _",
            ));
        }
        within("generations", self.generations, 1..=1_000_000_000_000)?;
        within("disk_budget_mb", self.disk_budget_mb, 0.001..=1e9)?;
        self.architecture.check().map_err(|error| SettingError::new(error.key(), error))?;
        self.islands.check()?;
        self.rating.check()
    }
}

#[derive(Clone)]
pub(super) enum TypedStrategy {
    BuiltIn(Arc<dyn BuiltIn>),
    Custom(Arc<dyn Strategy>),
    /// Another program's. Its run can be read, but not trained.
    Foreign,
}

/// Makes a strategy from a config's keys, and returns it with its own keys as it would write them.
pub(super) type StrategyParser = fn(&Table) -> Result<(TypedStrategy, Table), ConfigError>;

pub(super) fn built_in_or_foreign(table: &Table) -> Result<(TypedStrategy, Table), ConfigError> {
    fn built_in<S: BuiltIn + Serialize + DeserializeOwned + 'static>(
        table: &Table,
    ) -> Result<(TypedStrategy, Table), ConfigError> {
        typed::<S>(table).map(|(strategy, keys)| (TypedStrategy::BuiltIn(Arc::new(strategy)), keys))
    }
    match table.get("strategy").and_then(toml::Value::as_str) {
        Some("classic") => built_in::<Classic>(table),
        Some("coevolution") => built_in::<Coevolution>(table),
        Some("memetic") => built_in::<Memetic>(table),
        _ => Ok((TypedStrategy::Foreign, table.clone())),
    }
}

pub(super) fn custom<S: Strategy + Serialize + DeserializeOwned + 'static>(
    table: &Table,
) -> Result<(TypedStrategy, Table), ConfigError> {
    let (_, common) = typed::<Settings>(table)?;
    let own = table.clone().into_iter().filter(|(key, _)| !common.contains_key(key)).collect();
    typed::<S>(&own).map(|(strategy, keys)| (TypedStrategy::Custom(Arc::new(strategy)), keys))
}

pub(super) fn table_of(text: &str) -> Result<Table, ConfigError> {
    text.parse().map_err(|error: toml::de::Error| ConfigError::Malformed(error.message().to_owned()))
}

/// The `T` in `table`, and its keys as it would write them.
pub(super) fn typed<T: Serialize + DeserializeOwned>(table: &Table) -> Result<(T, Table), ConfigError> {
    let value: T =
        table.clone().try_into().map_err(|error| ConfigError::Malformed(error.message().to_owned()))?;
    let keys = keys_of(&value)?;
    Ok((value, keys))
}

/// By way of text, in which an `f32` keeps its shortest digits.
pub(super) fn keys_of(value: &impl Serialize) -> Result<Table, ConfigError> {
    let text = toml::to_string(value).map_err(|error| ConfigError::Malformed(error.to_string()))?;
    Ok(text.parse().expect("toml reads what it writes"))
}
