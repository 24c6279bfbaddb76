//! A run's folder. A [`Folder`] only reads it and takes no lock, so it never disturbs a run in progress.

mod checkpoint_file;
mod claim;
mod lineage;
mod writer;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
#[cfg(feature = "cli")]
use std::time::SystemTime;

pub(super) use claim::{Claim, HEARTBEAT};
pub(super) use lineage::Lineage;
pub(super) use writer::{FirstContents, Writer};

use super::records::history::History;
use super::records::members_file::{self, Contents};
use super::{Checkpoint, Goal, PopulationRecord, Row, RunError};
use crate::storage::FileError;
use crate::support::{Warn, text};

fn checkpoint_name(generation: u64) -> String {
    format!("{generation:08}.ckpt")
}

#[derive(Clone, Debug)]
pub(crate) struct Folder(PathBuf);

impl Folder {
    pub fn new(path: impl Into<PathBuf>) -> Folder {
        Folder(path.into())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub(super) fn checkpoints(&self) -> PathBuf {
        self.0.join("checkpoints")
    }

    pub(super) fn checkpoint_file(&self, generation: u64) -> PathBuf {
        self.checkpoints().join(checkpoint_name(generation))
    }

    pub(super) fn closing_file(&self) -> PathBuf {
        self.0.join("rated.ckpt")
    }

    pub(super) fn config_file(&self) -> PathBuf {
        self.0.join("config.toml")
    }

    pub(super) fn goal_file(&self) -> PathBuf {
        self.0.join("goal.toml")
    }

    pub(super) fn history_file(&self) -> PathBuf {
        self.0.join("history.csv")
    }

    pub(super) fn lineage_file(&self) -> PathBuf {
        self.0.join("lineage.toml")
    }

    pub(super) fn records_file(&self) -> PathBuf {
        self.0.join("members.bin")
    }

    pub(super) fn lock_file(&self) -> PathBuf {
        self.0.join("lock")
    }

    /// The generations that have a checkpoint, sound or not.
    pub fn generations(&self) -> Result<BTreeSet<u64>, RunError> {
        let entries = match fs::read_dir(self.checkpoints()) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                return Ok(BTreeSet::new());
            }
            entries => entries.map_err(RunError::reading(&self.checkpoints()))?,
        };
        let generation = |name: &str| {
            let generation = name.split_once('.')?.0.parse().ok()?;
            (name == checkpoint_name(generation)).then_some(generation)
        };
        Ok(entries.filter_map(|entry| generation(entry.ok()?.file_name().to_str()?)).collect())
    }

    /// When a checkpoint last came or went, if this looks like a run. It lists nothing, so it is quick.
    #[cfg(feature = "cli")]
    pub fn last_change(&self) -> Option<SystemTime> {
        let checkpoints = fs::symlink_metadata(self.checkpoints()).ok().filter(fs::Metadata::is_dir)?;
        checkpoints.modified().ok().filter(|_| self.config_file().is_file() || self.history_file().is_file())
    }

    /// Whether some process is training the run.
    #[cfg(feature = "cli")]
    pub(crate) fn is_training(&self) -> bool {
        claim::is_alive(self)
    }

    pub fn is_run(&self) -> Result<bool, RunError> {
        Ok(!self.generations()?.is_empty())
    }

    /// The newest sound checkpoint. Damaged ones are passed over with a warning; one from a newer release
    /// is an error, since going on would overwrite it.
    pub fn newest(&self, warn: Warn) -> Result<Checkpoint, RunError> {
        self.newest_of(&self.generations()?, warn)
    }

    pub(super) fn newest_of(&self, generations: &BTreeSet<u64>, warn: Warn) -> Result<Checkpoint, RunError> {
        for &generation in generations.iter().rev() {
            match self.load(generation) {
                Err(RunError::Read {
                    path,
                    cause: cause @ (FileError::Damaged(_) | FileError::Foreign(_)),
                }) => {
                    warn(format!("passing over {}: {cause}", path.display()));
                }
                // A fast run on a small budget has thinned it out since the folder was listed.
                Err(_) if self.generations()? != *generations => return self.newest(warn),
                loaded => return loaded,
            }
        }
        Err(if generations.is_empty() { RunError::NotARun } else { RunError::AllDamaged }(self.0.clone()))
    }

    pub fn at(&self, generation: u64) -> Result<Checkpoint, RunError> {
        if self.checkpoint_file(generation).exists() {
            return self.load(generation);
        }
        let kept = self.generations()?;
        let path = self.0.clone();
        Err(match (kept.range(..=generation).next_back(), kept.range(generation..).next()) {
            (None, None) => RunError::NotARun(path),
            (Some(&found), _) if found == generation => return self.load(generation),
            (None, Some(&first)) => RunError::BeforeFork { path, first },
            (Some(&last), None) => RunError::NotReached { path, generation, last },
            (Some(&before), Some(&after)) => RunError::ThinnedOut { path, generation, before, after },
        })
    }

    pub(super) fn load(&self, generation: u64) -> Result<Checkpoint, RunError> {
        let path = self.checkpoint_file(generation);
        let checkpoint = self.read_checkpoint(&path, generation).map_err(RunError::reading(&path))?;
        match checkpoint.generation() {
            found if found == generation => Ok(checkpoint),
            found => {
                Err(RunError::reading(&path)(FileError::Damaged(format!("it holds generation {found}"))))
            }
        }
    }

    fn read_checkpoint(&self, path: &Path, generation: u64) -> Result<Checkpoint, FileError> {
        Checkpoint::read(File::open(path)?, || (generation > 0).then(|| self.load(0).ok())?)
    }

    /// `saved` with the rating that it was given when training stopped there, if it has one. That can always be
    /// made again, so a file that does not fit is passed over.
    pub(super) fn closing_rating(&self, saved: &Checkpoint) -> Option<Checkpoint> {
        let rated = self.read_checkpoint(&self.closing_file(), saved.generation()).ok()?;
        rated.closes(saved).then(|| Checkpoint { config: saved.config.clone(), ..rated })
    }

    /// The history up to `checkpoint`. Rows that a crash or an edit lost are rebuilt where their
    /// checkpoints are kept.
    pub fn history(&self, checkpoint: &Checkpoint, warn: Warn) -> Result<History, RunError> {
        let path = self.history_file();
        let mut history = History::read(&path).map_err(RunError::reading(&path))?;
        if let Some(loss) = history.loss().filter(|_| history.bad_line.is_some()) {
            warn(format!("{}, {loss}", path.display()));
        }
        let rows = &mut history.rows;
        rows.retain(|row| row.generation <= checkpoint.generation());
        self.rebuild_missing(rows, checkpoint)?;
        // Only the checkpoint says whether its row has a closing rating.
        if let Some(last) = rows.last_mut().filter(|last| last.generation == checkpoint.generation()) {
            *last = Row::new(checkpoint, last.seconds, last.cpu_seconds);
        }
        // Generation 0 has a row only for the rating of a network that the run was given.
        rows.retain(|row| row.generation > 0 || row.rating().is_some());
        Ok(history)
    }

    fn rebuild_missing(&self, rows: &mut Vec<Row>, newest: &Checkpoint) -> Result<(), RunError> {
        let first = rows.first().map_or(0, |row| u64::from(row.generation == 1));
        let generations = self.generations()?;
        for &generation in generations.range(first..).take_while(|&&kept| kept <= newest.generation()) {
            if let Err(place) = rows.binary_search_by_key(&generation, |row| row.generation)
                && let Ok(saved) = self.load(generation)
            {
                let before = rows[..place].last().copied().unwrap_or_default();
                rows.insert(place, Row::new(&saved, before.seconds, before.cpu_seconds));
            }
        }
        Ok(())
    }

    /// The records of the generations up to `last`.
    pub fn records(&self, last: u64, warn: Warn) -> Result<Vec<PopulationRecord>, RunError> {
        let path = self.records_file();
        let Contents { mut records, is_damaged } =
            members_file::read(&path).map_err(RunError::reading(&path))?;
        if is_damaged {
            warn(format!(
                "{} is damaged, so some generations have no record of their members",
                path.display()
            ));
        }
        records.retain(|record| record.generation <= last);
        Ok(records)
    }

    /// Where the run was last told to stop, or else its config's limit.
    pub fn goal(&self, checkpoint: &Checkpoint, warn: Warn) -> Goal {
        let configured = Goal::generations(checkpoint.config.generations());
        let Ok(text) = text::read(&self.goal_file(), 4096) else { return configured };
        toml::from_str(&text).unwrap_or_else(|error| {
            warn(format!("ignoring {}: {}", self.goal_file().display(), error.message()));
            configured
        })
    }
}
