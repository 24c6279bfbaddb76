//! Settings as users give them: a preset's name, a TOML file, or one `KEY=VALUE` at a time.

use std::collections::BTreeSet;
use std::path::Path;

use toml::{Table, Value};

use super::{ConfigError, presets};
#[cfg(feature = "cli")]
use crate::checkers::Rules;
use crate::network::Network;
use crate::support::text::{self, excerpt};

const LARGEST_FILE: u64 = 64 * 1024;

/// Config keys to set. Every other key keeps the value that a preset or a run has.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub(super) keys: Table,
    /// Those of the keys that were assigned one by one, and do not come from a file.
    pub(super) assigned: BTreeSet<String>,
    /// The networks that the run is to start from.
    pub(super) founders: Vec<Network>,
    /// Whether they started from a preset or a file, and so describe a whole config.
    pub(super) complete: bool,
}

impl Overrides {
    /// Starts from a preset's name, such as `es`, or from a TOML file.
    pub fn from_source(source: impl AsRef<Path>) -> Result<Overrides, ConfigError> {
        let (path, name) = (source.as_ref().to_owned(), source.as_ref().to_string_lossy());
        let mut overrides = Overrides { complete: true, ..Overrides::default() };
        if presets::preset_meant_by(&name).is_some() {
            overrides.insert("preset", name.as_ref().into());
            return Ok(overrides);
        }
        if !path.exists() {
            return Err(ConfigError::NoSuchSource(excerpt(&name)));
        }
        let table = read(&path)?;
        if table.is_empty() {
            return Err(ConfigError::Empty(path));
        }
        for (key, value) in table {
            if overrides.insert(&key, value).is_some() {
                return Err(ConfigError::Repeated { path, key: excerpt(&key) });
            }
        }
        Ok(overrides)
    }

    /// Adds one `KEY=VALUE`, as in `hidden=64,8`. Words need no quotes, and lists no brackets.
    pub fn with(mut self, assignment: &str) -> Result<Overrides, ConfigError> {
        let (key, value) =
            assignment.split_once('=').ok_or_else(|| ConfigError::NotAnAssignment(excerpt(assignment)))?;
        let (value, lower) = (value.trim(), value.trim().to_lowercase());
        let spellings = [value.to_owned(), lower.clone(), format!("[{value}]"), format!("[{lower}]")];
        self.insert(key, spellings.iter().find_map(|spelling| spelling.parse().ok()).unwrap_or(value.into()));
        self.assigned.insert(normalized(key));
        Ok(self)
    }

    /// The rules that they set, if they set known ones.
    #[cfg(feature = "cli")]
    pub(crate) fn rules(&self) -> Option<Rules> {
        self.keys.get("rules")?.as_str()?.parse().ok()
    }

    /// Fits them to a run that starts from `network`, in every key that they do not set.
    ///
    /// The config gets the network's rules and shape. If the same strategy trained it for the same game, the config
    /// also gets the settings that its run had reached, such as `age`, `depth` and `learning_rate`.
    pub fn with_shape_of(self, network: &Network) -> Overrides {
        self.with_founders(std::slice::from_ref(network))
    }

    /// [`Overrides::with_shape_of`] the first of several founders. `memetic` and `coevolution` get an island for each.
    pub fn with_founders(mut self, networks: &[Network]) -> Overrides {
        let Some(network) = networks.first() else { return self };
        self.founders = networks.to_vec();
        let mut keys = Table::try_from(network.genome().architecture()).expect("an architecture is a table");
        keys.extend(self.keys);
        self.keys = keys;
        self
    }

    /// Whether `key` was assigned by itself, and not in a file.
    #[cfg(feature = "cli")]
    pub(crate) fn assigns(&self, key: &str) -> bool {
        self.assigned.contains(key)
    }

    /// Whether no key is set.
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// Returns the key's earlier value.
    fn insert(&mut self, key: &str, value: Value) -> Option<Value> {
        self.keys.insert(normalized(key), value)
    }
}

fn normalized(key: &str) -> String {
    key.trim().to_lowercase().replace('-', "_")
}

fn read(path: &Path) -> Result<Table, ConfigError> {
    let text =
        text::read(path, LARGEST_FILE).map_err(|cause| ConfigError::Read { path: path.to_owned(), cause })?;
    text.parse().map_err(|error: toml::de::Error| {
        let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start).min(text.len())];
        let line = before.iter().filter(|&&byte| byte == b'\n').count();
        ConfigError::Syntax {
            path: path.to_owned(),
            line: line + 1,
            text: excerpt(text.lines().nth(line).unwrap_or_default()),
            reason: excerpt(error.message()),
        }
    })
}

/// `value`, made a list of one where `like` is a list.
pub(super) fn listed(value: Value, like: &Value) -> Value {
    if like.is_array() && !value.is_array() { Value::Array(vec![value]) } else { value }
}

pub(super) fn lower_case(value: Value) -> Value {
    value.as_str().map(|word| word.to_lowercase().into()).unwrap_or(value)
}
