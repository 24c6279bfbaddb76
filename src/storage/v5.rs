//! The payloads that name a rule set, frozen like those of [`v1`](super::v1): checkpoints of version 5, networks of
//! version 4 and endgame tables of version 2. Every earlier version is English.

use serde::{Deserialize, Serialize};

/// The payload of the version before, and the name of its rules.
#[derive(Serialize, Deserialize)]
pub(crate) struct WithRules<T> {
    pub base: T,
    pub rules: String,
}

impl<T> WithRules<T> {
    pub fn english(base: T) -> WithRules<T> {
        WithRules { base, rules: "english".to_owned() }
    }
}
