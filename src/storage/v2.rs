//! The payloads of format version 2, frozen like those of [`v1`]. Only checkpoints have this version.

use serde::{Deserialize, Serialize};

use super::v1;

/// A `.ckpt` file whose strategy may be another program's, and may have state of its own.
#[derive(Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    pub base: v1::Checkpoint,
    /// One for each population.
    pub states: Vec<Vec<u8>>,
}

impl From<v1::Checkpoint> for Checkpoint {
    fn from(base: v1::Checkpoint) -> Checkpoint {
        Checkpoint { states: vec![Vec::new(); base.populations.len()], base }
    }
}
