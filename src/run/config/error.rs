//! Why settings do not make a config.

use std::io;
use std::path::PathBuf;

use super::presets::preset_names;
use crate::evolution::SettingError;

/// Why settings do not make a [`Config`](super::Config).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum ConfigError {
    #[error("'{0}' is neither a file nor a preset; the presets are {names}", names = preset_names())]
    NoSuchSource(String),
    #[error("cannot read {}: {cause}", path.display())]
    #[non_exhaustive]
    Read { path: PathBuf, cause: io::Error },
    #[error("{}, line {line}: '{text}' is not a TOML `key = value` line ({reason})", path.display())]
    #[non_exhaustive]
    Syntax { path: PathBuf, line: usize, text: String, reason: String },
    #[error("{} sets no key", .0.display())]
    Empty(PathBuf),
    #[error("{} sets `{key}` twice", path.display())]
    #[non_exhaustive]
    Repeated { path: PathBuf, key: String },
    #[error("a setting is written KEY=VALUE, not '{0}'")]
    NotAnAssignment(String),
    #[error("unknown config key `{key}`; did you mean `{nearest}`?")]
    #[non_exhaustive]
    Misspelt { key: String, nearest: String },
    #[error("unknown config key `{key}`; the keys are {}", known.join(", "))]
    #[non_exhaustive]
    UnknownKey { key: String, known: Vec<String> },
    #[error("the {strategy} strategy has no key `{key}`; the preset {preset} has")]
    #[non_exhaustive]
    OtherStrategy { strategy: String, key: String, preset: &'static str },
    #[error(transparent)]
    Setting(#[from] SettingError),
    #[error("`{key}` has no effect with {switch} = {value}")]
    #[non_exhaustive]
    NoEffect { key: &'static str, switch: &'static str, value: String },
    #[error("the founders must have one shape, but one is {0} and another {1}")]
    UnlikeFounders(String, String),
    #[error("the run cannot train from these openings: {0}")]
    Openings(String),
    #[error("a fork cannot change `strategy`")]
    StrategyChanged,
    #[error("the settings do not fit the strategy's type: {0}")]
    Malformed(String),
}
