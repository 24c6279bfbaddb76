//! The one process that may write to a run, and its generation loop.
//!
//! A checkpoint is the only truth, and is saved before anything that mentions it. A process that dies at
//! any instant therefore leaves a folder that the next one can put right.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use super::{Checkpoint, Config, Folder, Goal, Row, RunError, Warn, history, thinning};
use crate::executor::Executor;
use crate::storage::{self, DRAFT_PREFIX};
use crate::text;

/// How often the watcher hears from a run while a generation is under way.
const TICK: Duration = Duration::from_millis(50);

/// Why [`Trainer::train`] returned.
pub(crate) enum Ended<B> {
    Finished,
    Stopped(B),
}

pub(crate) struct Trainer {
    pub folder: Folder,
    /// The newest saved state.
    pub checkpoint: Arc<Checkpoint>,
    /// Its row, which for generation 0 is all zeros.
    pub row: Row,
    pub goal: Goal,
    /// The size of each checkpoint on disk.
    sizes: BTreeMap<u64, u64>,
    /// The system releases it however the process ends.
    _lock: File,
}

impl Trainer {
    /// Starts a run in a new or empty folder. A fork brings the history that led to its checkpoint.
    pub fn create(
        folder: Folder,
        checkpoint: Checkpoint,
        rows: &[Row],
        goal: Goal,
    ) -> Result<Trainer, RunError> {
        fs::create_dir_all(folder.path()).map_err(RunError::writing(folder.path()))?;
        // Before the lock, so as to leave no file in a stranger's folder, and after it, against a race.
        ensure_unused(&folder)?;
        let lock = lock(&folder)?;
        ensure_unused(&folder)?;
        fs::create_dir_all(folder.checkpoints()).map_err(RunError::writing(&folder.checkpoints()))?;
        save_goal(&folder, goal)?;
        save(&folder.checkpoint_file(checkpoint.generation()), &checkpoint.to_bytes())?;
        Trainer::settle(folder, checkpoint, rows, goal, lock)
    }

    /// Takes over a run at its newest sound checkpoint.
    pub fn open(folder: Folder, warn: Warn) -> Result<Trainer, RunError> {
        if !folder.is_run()? {
            return Err(RunError::NotARun(folder.path().to_owned()));
        }
        let lock = lock(&folder)?;
        let checkpoint = folder.newest(warn)?;
        let goal = folder.goal(&checkpoint, warn);

        let mut unreadable = None;
        let rows = folder.history(&checkpoint, &mut |warning| unreadable = Some(warning))?;
        if let Some(warning) = unreadable {
            let copy = folder.history_file().with_extension("csv.old");
            fs::copy(folder.history_file(), &copy).map_err(RunError::writing(&copy))?;
            warn(format!("{warning}. The file as it was is now {}", copy.display()));
        }
        if let Ok(text) = text::read(&folder.config_file(), 1 << 20)
            && !Config::from_toml(&text).is_ok_and(|edited| edited.differences(&checkpoint.config).is_empty())
        {
            let path = folder.config_file();
            warn(format!(
                "edits to {} have no effect; `resume --set KEY=VALUE` forks the run with changes",
                path.display()
            ));
        }
        Trainer::settle(folder, checkpoint, &rows, goal, lock)
    }

    /// Brings the folder into line with its checkpoint.
    fn settle(
        folder: Folder,
        checkpoint: Checkpoint,
        rows: &[Row],
        goal: Goal,
        lock: File,
    ) -> Result<Trainer, RunError> {
        for draft in [entries(folder.path())?, entries(&folder.checkpoints())?]
            .concat()
            .iter()
            .filter(|path| is_draft(path))
        {
            fs::remove_file(draft).map_err(RunError::writing(draft))?;
        }
        if !folder.config_file().exists() {
            save(&folder.config_file(), checkpoint.config.to_toml().as_bytes())?;
        }
        save(&folder.history_file(), &history::to_csv(rows))?;
        let size =
            |generation| Some((generation, fs::metadata(folder.checkpoint_file(generation)).ok()?.len()));
        let sizes =
            folder.generations()?.range(..=checkpoint.generation()).copied().filter_map(size).collect();
        let row = rows.last().copied().unwrap_or_default();
        Ok(Trainer { folder, checkpoint: Arc::new(checkpoint), row, goal, sizes, _lock: lock })
    }

    pub fn set_goal(&mut self, goal: Goal) -> Result<(), RunError> {
        self.goal = goal;
        save_goal(&self.folder, goal)
    }

    /// Trains until the goal is reached or `watch` breaks. It is called after each save and on each tick,
    /// with the run's training time so far.
    ///
    /// The generation under way at the end is dropped, not waited for.
    pub fn train<B>(
        &mut self,
        executor: Executor,
        mut watch: impl FnMut(&Trainer, f64) -> ControlFlow<B>,
    ) -> Result<Ended<B>, RunError> {
        let (started, before) = (Instant::now(), self.row.seconds);
        let generations = self.spawn_generations(executor);
        loop {
            let seconds = before + started.elapsed().as_secs_f64();
            if let ControlFlow::Break(reason) = watch(self, seconds) {
                return Ok(Ended::Stopped(reason));
            }
            if self.goal.is_reached(self.checkpoint.generation(), seconds) {
                // The time of a dropped generation is in no row, so a time limit would not look reached.
                self.set_goal(Goal { generations: Some(self.checkpoint.generation()), seconds: None })?;
                return Ok(Ended::Finished);
            }
            match generations.recv_timeout(TICK) {
                Ok((checkpoint, row)) => self.commit(checkpoint, row)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    unreachable!("generations come until the goal is reached")
                }
            }
        }
    }

    /// Computes generations on another thread, so that saving one overlaps with playing the next.
    fn spawn_generations(&self, executor: Executor) -> Receiver<(Arc<Checkpoint>, Row)> {
        let (sender, receiver) = mpsc::sync_channel(1);
        let (mut current, before, last) = (Arc::clone(&self.checkpoint), self.row, self.goal.generations);
        let (started, cpu_started) = (Instant::now(), ProcessTime::now());
        std::thread::spawn(move || {
            if executor.workload().is_some() {
                executor.announce(|| current.to_bytes());
            }
            while last.is_none_or(|last| current.generation() < last) {
                current = Arc::new(current.advance(executor));
                let seconds = before.seconds + started.elapsed().as_secs_f64();
                let cpu = cpu_started.elapsed() + executor.workload().unwrap_or_default().others_cpu;
                let row = Row::new(&current, seconds, before.cpu_seconds + cpu.as_secs_f64());
                if sender.send((Arc::clone(&current), row)).is_err() {
                    break;
                }
            }
        });
        receiver
    }

    fn commit(&mut self, checkpoint: Arc<Checkpoint>, row: Row) -> Result<(), RunError> {
        let bytes = checkpoint.to_bytes();
        save(&self.folder.checkpoint_file(checkpoint.generation()), &bytes)?;
        self.sizes.insert(checkpoint.generation(), bytes.len() as u64);
        (self.checkpoint, self.row) = (checkpoint, row);

        let path = self.folder.history_file();
        let history = File::options().append(true).open(&path);
        history
            .and_then(|mut file| file.write_all(&history::to_lines(&[row])))
            .map_err(RunError::writing(&path))?;

        for generation in thinning::surplus(&self.sizes, self.checkpoint.config.disk_budget()) {
            let path = self.folder.checkpoint_file(generation);
            if path.exists() {
                fs::remove_file(&path).map_err(RunError::writing(&path))?;
            }
            self.sizes.remove(&generation);
        }
        Ok(())
    }
}

/// What every rank but 0 does while that one trains, until the process ends.
#[cfg(feature = "mpi")]
pub(crate) fn assist(executor: Executor) {
    let start: Vec<u8> = executor.announce(Vec::new);
    let mut current = Checkpoint::read(&start[..]).expect("rank 0 is the same build");
    loop {
        current = current.advance(executor);
    }
}

fn save(path: &Path, bytes: &[u8]) -> Result<(), RunError> {
    storage::save(path, bytes).map_err(RunError::writing(path))
}

fn save_goal(folder: &Folder, goal: Goal) -> Result<(), RunError> {
    let limits = toml::to_string(&goal).expect("a goal is a table");
    save(
        &folder.goal_file(),
        format!("# Where a bare `resume` stops. With no limit it goes on for ever.\n{limits}").as_bytes(),
    )
}

fn lock(folder: &Folder) -> Result<File, RunError> {
    let path = folder.lock_file();
    let file = storage::open_lock(&path).map_err(RunError::writing(&path))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(RunError::Locked(folder.path().to_owned())),
        Err(TryLockError::Error(cause)) => Err(RunError::Write { path, cause }),
    }
}

/// A folder is free if it is empty, or holds only what a start that died before its first save has left.
fn ensure_unused(folder: &Folder) -> Result<(), RunError> {
    if folder.is_run()? {
        return Err(RunError::AlreadyARun(folder.path().to_owned()));
    }
    let leftovers = [folder.lock_file(), folder.goal_file(), folder.checkpoints()];
    let is_leftover =
        |path: &PathBuf| folder.lock_file().exists() && (leftovers.contains(path) || is_draft(path));
    if entries(folder.path())?.iter().all(is_leftover) {
        Ok(())
    } else {
        Err(RunError::NotEmpty(folder.path().to_owned()))
    }
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>, RunError> {
    let paths = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    paths.map_err(RunError::reading(folder))
}

fn is_draft(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(DRAFT_PREFIX))
}
