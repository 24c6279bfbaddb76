//! A run's settings: a preset, changed by a file and by `--set`, and checked as a whole.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::{Table, Value};

use super::ladder::LadderSettings;
use super::{DEFAULT_PRESET, RunError, presets};
use crate::evolution::{Classic, Es, Islands, Memetic, Strategy, within};
use crate::network::Architecture;
use crate::text::{self, excerpt, nearest};

const LARGEST_FILE: u64 = 64 * 1024;

/// Keeps a checkpoint well within what the reader accepts.
const MOST_WEIGHTS_ALIVE: usize = 60_000_000;

/// What saved networks are bound to, so that a fork cannot change it.
const FIXED_KEYS: [&str; 4] = ["strategy", "architecture", "hidden", "buckets"];

/// Keys that older runs lack, each with its strategy and the value that changes nothing. At that value it is
/// left out, so that an old recipe still gives the same bytes.
const LATER_KEYS: [(&str, &str, i64); 1] = [("memetic", "nodes", 0)];

/// Keys that a user has given, on top of a preset.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overrides(Table);

impl Overrides {
    /// Starts from a preset's name or a TOML file.
    pub fn from_source(source: &Path) -> Result<Overrides, RunError> {
        let mut overrides = Overrides::default();
        let name = source.to_string_lossy();
        if presets::preset_meant_by(&name).is_some() {
            overrides.insert("preset", name.as_ref().into());
            return Ok(overrides);
        }
        if !source.exists() {
            let (name, presets) = (excerpt(&name), presets::preset_names());
            return Err(RunError::Config(format!(
                "'{name}' is neither a file nor a preset; the presets are {presets}"
            )));
        }
        let text = text::read(source, LARGEST_FILE).map_err(RunError::reading(source))?;
        let table: Table = text.parse().map_err(|error: toml::de::Error| {
            let line = text[..error.span().map_or(0, |span| span.start)].matches('\n').count();
            let (shown, found) = (source.display(), excerpt(text.lines().nth(line).unwrap_or_default()));
            let reason = excerpt(error.message());
            RunError::Config(format!(
                "{shown}, line {}: '{found}' is not a TOML `key = value` line ({reason})",
                line + 1
            ))
        })?;
        if table.is_empty() {
            return Err(RunError::Config(format!(
                "{} sets no key; `crownhead config` prints a file to start from",
                source.display()
            )));
        }
        for (key, value) in table {
            if overrides.insert(&key, value) {
                return Err(RunError::Config(format!("{} sets `{}` twice", source.display(), excerpt(&key))));
            }
        }
        Ok(overrides)
    }

    /// Applies `KEY=VALUE`. Words need no quotes, and lists no brackets.
    pub fn set(&mut self, assignment: &str) -> Result<(), RunError> {
        let Some((key, value)) = assignment.split_once('=') else {
            return Err(RunError::Config(format!("--set takes KEY=VALUE, not '{}'", excerpt(assignment))));
        };
        let value = value.trim().to_lowercase();
        let parsed = value.parse().or_else(|_| format!("[{value}]").parse());
        self.insert(key, parsed.unwrap_or(Value::String(value)));
        Ok(())
    }

    pub fn set_architecture(&mut self, architecture: &Architecture) -> Result<(), RunError> {
        for (key, value) in Table::try_from(architecture).expect("an architecture is a table") {
            if self.0.insert(key.clone(), value.clone()).is_some_and(|given| listed(given, &value) != value) {
                return Err(RunError::Config(format!(
                    "`{key}` must be {value}, as in the network given to --from"
                )));
            }
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns whether the key was set already.
    fn insert(&mut self, key: &str, value: Value) -> bool {
        let value = value.as_str().map(|word| word.to_lowercase().into()).unwrap_or(value);
        self.0.insert(key.trim().to_lowercase().replace('-', "_"), value).is_some()
    }

    /// The preset that fills in the other keys: the one named, unless `strategy` asks for another kind.
    fn base(&mut self) -> Result<Table, String> {
        let name = self.0.remove("preset").unwrap_or(DEFAULT_PRESET.into());
        let named = name.as_str().and_then(presets::named);
        let named = named.ok_or_else(|| format!("`preset` must be one of {}", presets::preset_names()))?;
        let Some(wanted) = self.0.get("strategy") else { return Ok(named) };
        let mut candidates = [named].into_iter().chain(presets::all().map(|(_, table)| table));
        candidates.find(|table| table["strategy"] == *wanted).ok_or_else(|| unknown_strategy(wanted))
    }

    fn apply(self, mut table: Table) -> Result<Table, String> {
        for (key, value) in self.0 {
            let Some(old) = table.get_mut(&key) else { return Err(unknown_key(&key, &table)) };
            *old = listed(value, old);
        }
        Ok(table)
    }
}

/// `value`, made a list of one where `like` is a list.
fn listed(value: Value, like: &Value) -> Value {
    if like.is_array() && !value.is_array() { Value::Array(vec![value]) } else { value }
}

fn unknown_strategy(strategy: &Value) -> String {
    format!("`strategy` must be memetic, es or classic, not {}", excerpt(&strategy.to_string()))
}

fn unknown_key(key: &str, known: &Table) -> String {
    if let Some((preset, _)) = presets::all().find(|(_, table)| table.contains_key(key)) {
        return format!("the {} strategy has no key `{key}`; --config {preset} has", known["strategy"]);
    }
    let guess = nearest(key, known.keys().map(String::as_str)).unwrap_or_default();
    format!("unknown config key `{}`; did you mean `{guess}`?", excerpt(key))
}

#[derive(Clone, Debug, Deserialize)]
struct General {
    seed: u64,
    generations: u64,
    disk_budget_mb: f64,
}

/// A complete, checked config.
#[derive(Clone, Debug)]
pub(crate) struct Config {
    table: Table,
    general: General,
    pub architecture: Architecture,
    pub strategy: Arc<dyn Strategy>,
    pub islands: Islands,
    pub(super) ladder: LadderSettings,
}

impl Config {
    /// The config of a new run. `seed` serves unless the overrides have one.
    pub fn new(mut overrides: Overrides, seed: u64) -> Result<Config, RunError> {
        let table = overrides.base().and_then(|mut table| {
            table.insert("seed".to_owned(), Value::Integer(seed as i64));
            overrides.apply(table)
        });
        table.and_then(Config::checked).map_err(RunError::Config)
    }

    /// This config with changes, for a fork.
    pub fn changed(&self, overrides: Overrides) -> Result<Config, RunError> {
        let table = overrides.apply(self.with_later_keys()).map_err(RunError::Config)?;
        if let Some(key) = FIXED_KEYS.iter().find(|&&key| table[key] != self.table[key]) {
            return Err(RunError::Config(format!(
                "a fork cannot change `{key}`; start a new run with `crownhead train`"
            )));
        }
        Config::checked(table).map_err(RunError::Config)
    }

    /// Reads what [`Config::to_toml`] wrote. No preset takes part, so a later release's cannot change a run.
    pub(super) fn from_toml(text: &str) -> Result<Config, String> {
        Config::checked(text.parse().map_err(|error: toml::de::Error| error.message().to_owned())?)
    }

    pub fn to_toml(&self) -> String {
        self.table.to_string()
    }

    pub fn seed(&self) -> u64 {
        self.general.seed
    }

    /// Where the run stops unless it is told otherwise.
    pub fn generations(&self) -> u64 {
        self.general.generations
    }

    pub(super) fn disk_budget(&self) -> u64 {
        (self.general.disk_budget_mb * 1e6) as u64
    }

    pub fn strategy_name(&self) -> &str {
        self.table["strategy"].as_str().unwrap_or_default()
    }

    pub fn rating_depth(&self) -> u32 {
        self.ladder.rating_depth
    }

    /// Each `key=value` of this config that `other` does not share. 4 and 4.0 are the same.
    pub fn differences(&self, other: &Config) -> Vec<String> {
        differences(&self.with_later_keys(), &other.with_later_keys())
    }

    /// The nearest preset and what differs from it, leaving out what has no bearing on how a run learns.
    pub fn recipe(&self) -> String {
        let relevant = |change: &String| {
            !["seed=", "generations=", "disk_budget_mb="].iter().any(|key| change.starts_with(key))
        };
        let recipes = presets::all().filter(|(_, preset)| preset["strategy"] == self.table["strategy"]).map(
            |(name, preset)| {
                [name.to_owned()]
                    .into_iter()
                    .chain(differences(&self.table, &preset).into_iter().filter(relevant))
                    .collect()
            },
        );
        recipes.min_by_key(Vec::len).unwrap_or_default().join(" ")
    }

    fn with_later_keys(&self) -> Table {
        let mut table = self.table.clone();
        for (_, key, neutral) in
            LATER_KEYS.into_iter().filter(|(strategy, ..)| *strategy == self.strategy_name())
        {
            table.entry(key).or_insert(neutral.into());
        }
        table
    }

    fn checked(mut table: Table) -> Result<Config, String> {
        table.retain(|key, value| {
            !LATER_KEYS.iter().any(|&(_, later, neutral)| key == later && *value == neutral.into())
        });
        let named = table.get("strategy").ok_or("`strategy` is missing")?;
        let strategy: Arc<dyn Strategy> = match named.as_str() {
            Some("classic") => Arc::new(section::<Classic>(&table)?),
            Some("es") => Arc::new(section::<Es>(&table)?),
            Some("memetic") => Arc::new(Memetic::new(section(&table)?, section(&table)?)),
            _ => return Err(unknown_strategy(named)),
        };
        let (general, architecture): (General, Architecture) = (section(&table)?, section(&table)?);
        let (islands, ladder): (Islands, LadderSettings) = (section(&table)?, section(&table)?);
        within("generations", general.generations, 1..=1_000_000_000_000)?;
        within("disk_budget_mb", general.disk_budget_mb, 0.001..=1e9)?;
        architecture.check()?;
        strategy.check(&architecture)?;
        islands.check()?;
        ladder.check()?;
        let weights = (strategy.size() * islands.count + ladder.hall_of_fame) * architecture.weight_count();
        if weights > MOST_WEIGHTS_ALIVE {
            return Err(format!(
                "this run would hold {weights} weights at once, and the limit is {MOST_WEIGHTS_ALIVE}; \
                 lower `population`, `islands` or `hidden`"
            ));
        }
        Ok(Config { table, general, architecture, strategy, islands, ladder })
    }
}

fn differences(table: &Table, other: &Table) -> Vec<String> {
    fn same(a: &Value, b: &Value) -> bool {
        match (a, b) {
            (Value::Array(a), Value::Array(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
            }
            (Value::Integer(a), Value::Float(b)) | (Value::Float(b), Value::Integer(a)) => *a as f64 == *b,
            _ => a == b,
        }
    }
    let changed =
        table.iter().filter(|&(key, value)| !other.get(key).is_some_and(|theirs| same(value, theirs)));
    changed.map(|(key, value)| excerpt(&format!("{key}={value}").replace([' ', '"'], ""))).collect()
}

/// The keys of `table` that `T` knows.
fn section<T: DeserializeOwned>(table: &Table) -> Result<T, String> {
    Value::Table(table.clone()).try_into().map_err(|error: toml::de::Error| {
        let message = error.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        let plain = [
            ("usize", "a whole number from 0 up"),
            ("u64", "a whole number from 0 up"),
            ("u32", "a whole number from 0 up"),
            ("f32", "a number"),
            ("f64", "a number"),
        ];
        plain.iter().fold(message, |message, (rust, words)| {
            message.replace(&format!("expected {rust}"), &format!("expected {words}"))
        })
    })
}
