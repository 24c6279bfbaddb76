//! Everything that is written to a run's folder.
//!
//! A checkpoint is the only truth, and is saved before anything that mentions it. A process that dies at
//! any instant therefore leaves a folder that the next one can put right. Only the record of its members comes
//! first, as that cannot be rebuilt from it. A record without a checkpoint is dropped, and made again.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::claim::Claim;
use super::lineage::Lineage;
use crate::run::records::history::History;
use crate::run::records::{members_file, thinning};
use crate::run::{Checkpoint, Config, Folder, Goal, PopulationRecord, Row, RunError};
use crate::storage::{self, DRAFT_PREFIX, LARGEST_PAYLOAD};
use crate::support::{Warn, text};

/// What a new run's folder holds before it trains.
#[derive(Clone, Debug)]
pub(in crate::run) struct FirstContents {
    pub checkpoint: Checkpoint,
    pub history: Vec<Row>,
    pub records: Vec<PopulationRecord>,
    pub goal: Goal,
    /// Only a fork has one.
    pub lineage: Option<Lineage>,
}

pub(in crate::run) struct Writer {
    pub claim: Arc<Claim>,
    /// The size of each checkpoint on disk.
    sizes: BTreeMap<u64, u64>,
    /// `history.csv` as it was left, without its rows.
    history: History,
    /// Its length then. Any other length means an edit.
    history_length: u64,
    /// The length of `members.bin` as it was left.
    records_length: u64,
    /// How many runs share the disk budget.
    pub sharing_runs: u64,
}

impl Writer {
    /// Saves the first checkpoint in a new or empty folder.
    pub fn create(folder: Folder, first: &FirstContents, warn: Warn) -> Result<Writer, RunError> {
        fs::create_dir_all(folder.path()).map_err(RunError::writing(folder.path()))?;
        // Before the lock, so as to leave no file in a stranger's folder, and after it, against a race.
        ensure_unused(&folder)?;
        let mut writer = Writer::claim(folder.clone(), warn)?;
        ensure_unused(&folder)?;
        fs::create_dir_all(folder.checkpoints()).map_err(RunError::writing(&folder.checkpoints()))?;
        writer.save_goal(first.goal)?;
        let path = folder.lineage_file();
        match &first.lineage {
            Some(lineage) => {
                writer.save(&path, toml::to_string(lineage).expect("it is a table").as_bytes())?
            }
            None => writer.remove(&path)?,
        }
        writer.save_records(first.records.clone(), members_file::budget(&first.checkpoint.config))?;
        writer.save_checkpoint(&first.checkpoint)?;
        writer.save_history(History::of(first.history.clone()), warn)?;
        writer.tidy(&first.checkpoint, warn)?;
        Ok(writer)
    }

    pub fn claim(folder: Folder, warn: Warn) -> Result<Writer, RunError> {
        Ok(Writer {
            claim: Arc::new(Claim::take(folder, warn)?),
            sizes: BTreeMap::new(),
            history: History::default(),
            history_length: 0,
            records_length: 0,
            sharing_runs: 1,
        })
    }

    pub fn folder(&self) -> &Folder {
        &self.claim.folder
    }

    /// Brings the folder into line with its newest checkpoint, and returns the history.
    pub fn recover(&mut self, checkpoint: &Checkpoint, warn: Warn) -> Result<Vec<Row>, RunError> {
        let rows = self.rewrite_history(checkpoint, warn)?;
        self.rewrite_records(checkpoint.generation(), members_file::budget(&checkpoint.config), warn)?;
        self.tidy(checkpoint, warn).map(|()| rows)
    }

    /// Saves the newest checkpoint with a closing rating, and returns the history with that rating.
    pub fn save_closing_rating(&mut self, rated: &Checkpoint, warn: Warn) -> Result<Vec<Row>, RunError> {
        self.save(&self.folder().closing_file(), &rated.to_bytes())?;
        self.rewrite_history(rated, warn)
    }

    /// Takes that rating back, so that a run that goes on ends up as one that never stopped.
    pub fn remove_closing_rating(&mut self, saved: &Checkpoint, warn: Warn) -> Result<Vec<Row>, RunError> {
        self.remove(&self.folder().closing_file())?;
        self.rewrite_history(saved, warn)
    }

    pub fn save_goal(&self, goal: Goal) -> Result<(), RunError> {
        let limits = toml::to_string(&goal).expect("a goal is a table");
        let text = format!("# Where a bare `resume` stops. With no limit it goes on for ever.\n{limits}");
        self.save(&self.folder().goal_file(), text.as_bytes())
    }

    /// Saves a new generation with its row and its record, and thins out older records and checkpoints.
    pub fn save_generation(
        &mut self,
        checkpoint: &Checkpoint,
        row: Row,
        record: PopulationRecord,
        warn: Warn,
    ) -> Result<(), RunError> {
        self.append_record(&record, warn)?;
        self.save_checkpoint(checkpoint)?;
        self.append_row(row, checkpoint, warn)?;
        self.thin_out(checkpoint, warn)
    }

    /// Replaces the newest checkpoint with one of the same generation, and returns the history.
    pub fn save_again(&mut self, checkpoint: &Checkpoint, warn: Warn) -> Result<Vec<Row>, RunError> {
        self.save_checkpoint(checkpoint)?;
        self.rewrite_history(checkpoint, warn)
    }

    /// If the file has been edited meanwhile, it is read and written whole.
    fn append_row(&mut self, row: Row, checkpoint: &Checkpoint, warn: Warn) -> Result<(), RunError> {
        let path = self.folder().history_file();
        if let Ok(mut file) = File::options().append(true).open(&path)
            && file.metadata().is_ok_and(|found| found.len() == self.history_length)
        {
            self.claim.check()?;
            let line = self.history.lines(&[row]);
            self.history_length += line.len() as u64;
            return file.write_all(&line).map_err(RunError::writing(&path));
        }
        let mut history = self.folder().history(checkpoint, &mut drop)?;
        history.rows.retain(|earlier| earlier.generation < row.generation);
        history.rows.push(row);
        self.save_history(history, warn)
    }

    /// Keeps the records, and then the checkpoints, within the disk budget.
    fn thin_out(&mut self, newest: &Checkpoint, warn: Warn) -> Result<(), RunError> {
        let records_budget = members_file::budget(&newest.config) / self.sharing_runs;
        if self.records_length > records_budget {
            self.rewrite_records(newest.generation(), records_budget, warn)?;
        }
        let left = (newest.config.disk_budget() / self.sharing_runs).saturating_sub(self.records_length);
        for generation in thinning::surplus(&self.sizes, left) {
            self.remove(&self.folder().checkpoint_file(generation))?;
            self.sizes.remove(&generation);
        }
        Ok(())
    }

    fn save_checkpoint(&mut self, checkpoint: &Checkpoint) -> Result<(), RunError> {
        let bytes = checkpoint.to_bytes();
        if bytes.len() > LARGEST_PAYLOAD {
            return Err(RunError::Strategy(
                "its networks and state pass a checkpoint's limit of 1 GiB".into(),
            ));
        }
        self.save(&self.folder().checkpoint_file(checkpoint.generation()), &bytes)?;
        self.sizes.insert(checkpoint.generation(), bytes.len() as u64);
        Ok(())
    }

    fn append_record(&mut self, record: &PopulationRecord, warn: Warn) -> Result<(), RunError> {
        let (path, bytes) = (self.folder().records_file(), members_file::encode(record));
        if !fs::metadata(&path).is_ok_and(|found| found.len() == self.records_length) {
            self.rewrite_records(record.generation - 1, u64::MAX, warn)?;
        }
        let opened = File::options().append(true).open(&path);
        self.claim.check()?;
        let appended = opened.and_then(|mut file| file.write_all(&bytes).and_then(|()| file.sync_data()));
        self.records_length += bytes.len() as u64;
        appended.map_err(RunError::writing(&path))
    }

    /// Keeps the sound records up to generation `last`. A file that holds anything else is copied first.
    fn rewrite_records(&mut self, last: u64, budget: u64, warn: Warn) -> Result<(), RunError> {
        let path = self.folder().records_file();
        let mut contents = members_file::read(&path).map_err(RunError::reading(&path))?;
        if contents.is_damaged {
            self.set_aside(&path, "which is damaged, loses the records that cannot be read", warn)?;
        }
        contents.records.retain(|record| record.generation <= last);
        self.save_records(contents.records, budget)
    }

    fn save_records(&mut self, all: Vec<PopulationRecord>, budget: u64) -> Result<(), RunError> {
        let bytes = members_file::encode_within(all, budget);
        self.save(&self.folder().records_file(), &bytes)?;
        self.records_length = bytes.len() as u64;
        Ok(())
    }

    fn rewrite_history(&mut self, checkpoint: &Checkpoint, warn: Warn) -> Result<Vec<Row>, RunError> {
        let history = self.folder().history(checkpoint, &mut drop)?;
        let rows = history.rows.clone();
        self.save_history(history, warn).map(|()| rows)
    }

    /// Rewrites the file, after copying it if that would lose anything that the user put there.
    fn save_history(&mut self, history: History, warn: Warn) -> Result<(), RunError> {
        let path = self.folder().history_file();
        if let Some(loss) = history.loss() {
            self.set_aside(&path, &loss, warn)?;
        }
        let bytes = history.to_csv();
        self.save(&path, &bytes)?;
        self.history = history.without_rows();
        self.history_length = bytes.len() as u64;
        Ok(())
    }

    /// Copies a file to `NAME.old`, or `NAME.old2` and so on, and warns of the `loss` that made that necessary.
    fn set_aside(&self, path: &Path, loss: &str, warn: Warn) -> Result<(), RunError> {
        let old = format!("{}.old", path.extension().unwrap_or_default().display());
        let numbered = (2u64..).map(|number| format!("{old}{number}"));
        let mut names = [old.clone()].into_iter().chain(numbered).map(|end| path.with_extension(end));
        let copy = names.find(|copy| !copy.exists()).expect("there is always another number");
        self.save(&copy, &fs::read(path).map_err(RunError::reading(path))?)?;
        warn(format!("{}, {loss}. The file as it was is now {}", path.display(), copy.display()));
        Ok(())
    }

    /// Sweeps up drafts, sees to `config.toml`, and measures the checkpoints.
    fn tidy(&mut self, checkpoint: &Checkpoint, warn: Warn) -> Result<(), RunError> {
        let folder = self.folder().clone();
        let files = [entries(folder.path())?, entries(&folder.checkpoints())?].concat();
        files.iter().filter(|path| is_draft(path)).try_for_each(|draft| self.remove(draft))?;
        self.check_config_file(&checkpoint.config, warn)?;
        let size =
            |generation| Some((generation, fs::metadata(folder.checkpoint_file(generation)).ok()?.len()));
        self.sizes =
            folder.generations()?.range(..=checkpoint.generation()).copied().filter_map(size).collect();
        Ok(())
    }

    /// Writes `config.toml` if it is missing, and warns if it has been edited.
    fn check_config_file(&self, config: &Config, warn: Warn) -> Result<(), RunError> {
        let path = self.folder().config_file();
        if !path.exists() {
            return self.save(&path, config.to_toml().as_bytes());
        }
        let is_same =
            |found: Config| found.to_toml() == config.to_toml() || found.differences(config).is_empty();
        let is_unchanged =
            |text: &str| Config::upgrade(text, 0, &mut []).is_ok_and(|(found, _)| is_same(found));
        if text::read(&path, 1 << 20).is_ok_and(|text| !is_unchanged(&text)) {
            warn(format!("edits to {} have no effect; fork the run to change its settings", path.display()));
        }
        Ok(())
    }

    /// The claim is checked between writing the draft and renaming it. If the folder is moved after that, the
    /// draft goes with it and the rename fails, so no other folder can ever be written to.
    fn save(&self, path: &Path, bytes: &[u8]) -> Result<(), RunError> {
        let saved = storage::save_with(path, |draft| {
            draft.write_all(bytes)?;
            self.claim.check().map_err(io::Error::other)
        });
        saved.or_else(|cause| self.claim.check().and(Err(RunError::writing(path)(cause))))
    }

    fn remove(&self, path: &Path) -> Result<(), RunError> {
        self.claim.check()?;
        if path.exists() { fs::remove_file(path).map_err(RunError::writing(path)) } else { Ok(()) }
    }
}

/// A folder is free if it is empty, or holds only what a start that died before its first save has left.
fn ensure_unused(folder: &Folder) -> Result<(), RunError> {
    if folder.is_run()? {
        return Err(RunError::AlreadyARun(folder.path().to_owned()));
    }
    let leftovers = [
        folder.lock_file(),
        folder.goal_file(),
        folder.lineage_file(),
        folder.records_file(),
        folder.checkpoints(),
    ];
    let is_leftover =
        |path: &PathBuf| folder.lock_file().exists() && (leftovers.contains(path) || is_draft(path));
    match entries(folder.path())?.iter().all(is_leftover) {
        true => Ok(()),
        false => Err(RunError::NotEmpty(folder.path().to_owned())),
    }
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>, RunError> {
    let paths = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    paths.map_err(RunError::reading(folder))
}

fn is_draft(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(DRAFT_PREFIX))
}
