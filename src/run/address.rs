//! A run, or one of its generations, as people name it.

use std::path::Path;

use super::{Checkpoint, Folder, RunError};
use crate::Warn;
use crate::network::Network;

/// `DIR` or `DIR@GENERATION`. Reading through it takes no lock, so it never disturbs a run in progress.
#[derive(Clone, Debug)]
pub struct Address {
    pub(crate) folder: Folder,
    pub(crate) generation: Option<u64>,
}

impl Address {
    /// A folder whose own name ends in `@` and digits is taken as that folder.
    pub fn new(path: impl AsRef<Path>) -> Address {
        let path = path.as_ref();
        let split = path.to_str().and_then(|text| text.rsplit_once('@')).filter(|_| !path.is_dir());
        match split.and_then(|(folder, generation)| Some((folder, generation.parse().ok()?))) {
            Some((folder, generation)) => {
                Address { folder: Folder::new(folder), generation: Some(generation) }
            }
            None => Address { folder: Folder::new(path), generation: None },
        }
    }

    /// The run's folder.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Whether it names no generation, or the run's newest.
    pub fn is_newest(&self) -> Result<bool, RunError> {
        Ok(self.generation.is_none() || self.generation == self.folder.generations()?.last().copied())
    }

    /// The checkpoint named, or else the newest sound one. `warn` hears of each damaged one that is passed over.
    pub fn checkpoint(&self, warn: Warn) -> Result<Checkpoint, RunError> {
        self.saved_checkpoint(warn).map(|saved| self.folder.closing_rating(&saved).unwrap_or(saved))
    }

    /// The same without a closing rating, as training goes on from it.
    pub(super) fn saved_checkpoint(&self, warn: Warn) -> Result<Checkpoint, RunError> {
        self.generation.map_or_else(|| self.folder.newest(warn), |generation| self.folder.at(generation))
    }

    /// The leader of the generation named, or else the run's champion.
    pub fn network(&self, warn: Warn) -> Result<Network, RunError> {
        let checkpoint = self.checkpoint(warn)?;
        Ok(if self.generation.is_some() { checkpoint.leader() } else { checkpoint.champion() })
    }
}
