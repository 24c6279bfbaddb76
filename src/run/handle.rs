//! Creating and opening a run, and asking how it stands.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::checkpoint::strategy_of;
use super::folder::Writer;
use super::records::history;
use super::records::tensorboard::EventFile;
use super::{Checkpoint, Config, Folder, Goal, Overrides, Row, RunError, Start, Trend, memory};
use crate::evolution::Strategy;
use crate::executor::{Executor, WorkAndSpan};
use crate::support::Stop;

/// A run that this process may train. No other can open it until this is dropped.
pub struct Run {
    pub(super) writer: Writer,
    /// The newest saved state.
    pub(super) checkpoint: Arc<Checkpoint>,
    /// The same with a closing rating, while the run is stopped.
    pub(super) closed: Option<Checkpoint>,
    /// The rated rows of the history, and its last few. It is never empty: generation 0 may have a row of zeros.
    pub(super) rows: Vec<Row>,
    /// The training time so far, with the generation under way.
    pub(super) seconds: f64,
    pub(super) goal: Goal,
    pub(super) executor: Executor,
    pub(super) stop: Stop,
    /// The processor time of all training so far by this value, and its critical path.
    pub(super) usage: WorkAndSpan,
    pub(super) warnings: Vec<String>,
    /// The names of the symptoms that have been warned of.
    pub(super) warned_of: Vec<&'static str>,
    tensorboard: Option<EventFile>,
}

impl Run {
    /// Starts a run in a new or empty folder, and saves its first checkpoint.
    pub fn create(path: impl AsRef<Path>, start: &Start) -> Result<Run, RunError> {
        let first = &start.contents;
        memory::check(&first.checkpoint.config)?;
        first.goal.check(&first.checkpoint.config)?;
        let mut warnings = start.warnings.clone();
        let writer =
            Writer::create(Folder::new(path.as_ref()), first, &mut |warning| warnings.push(warning))?;
        Ok(Run::new(writer, first.checkpoint.clone(), first.history.clone(), first.goal, warnings))
    }

    /// Starts a run in the first free one of the folders `STEM-1`, `STEM-2` and so on.
    pub fn create_numbered(stem: impl AsRef<Path>, start: &Start) -> Result<Run, RunError> {
        let numbered = (1u64..).map(|number| {
            let mut path = stem.as_ref().as_os_str().to_owned();
            path.push(format!("-{number}"));
            PathBuf::from(path)
        });
        let mut attempts = numbered.filter(|path| !path.exists()).map(|path| Run::create(path, start));
        // Another process may have just taken the name.
        let is_taken = |error: &_| {
            matches!(error, RunError::Locked(_) | RunError::AlreadyARun(_) | RunError::NotEmpty(_))
        };
        attempts
            .find(|attempt| !attempt.as_ref().is_err_and(is_taken))
            .expect("there is always another number")
    }

    /// Opens a run at its newest sound checkpoint. It fails with [`RunError::NotARun`] if there is none.
    pub fn open(path: impl AsRef<Path>) -> Result<Run, RunError> {
        Run::open_as(path.as_ref(), |config| Ok(config.clone()))
    }

    /// [`Run::open`] for a run of your own strategy, which is rebuilt from the run's config.
    pub fn open_with<S>(path: impl AsRef<Path>) -> Result<Run, RunError>
    where
        S: Strategy + Serialize + DeserializeOwned + 'static,
    {
        Run::open_as(path.as_ref(), |config| Ok(config.typed_as::<S>()?))
    }

    /// [`Run::open`], unless the run has other settings than `expected`, so that one experiment cannot pass for another.
    pub fn open_matching(path: impl AsRef<Path>, expected: Overrides) -> Result<Run, RunError> {
        Run::open_as(path.as_ref(), |config| matching(path.as_ref(), config.clone(), expected))
    }

    /// [`Run::open_matching`] for a run of your own strategy.
    pub fn open_matching_with<S>(path: impl AsRef<Path>, expected: Overrides) -> Result<Run, RunError>
    where
        S: Strategy + Serialize + DeserializeOwned + 'static,
    {
        Run::open_as(path.as_ref(), |config| matching(path.as_ref(), config.typed_as::<S>()?, expected))
    }

    /// The run's folder.
    pub fn path(&self) -> &Path {
        self.writer.folder().path()
    }

    /// The newest saved generation, with the networks to play or export.
    pub fn checkpoint(&self) -> &Checkpoint {
        self.closed.as_ref().unwrap_or(&self.checkpoint)
    }

    /// The figures of the newest saved generation. For generation 0 they are all zero.
    pub fn last_row(&self) -> Row {
        self.rows[self.rows.len() - 1]
    }

    /// The run's whole training time so far, with the generation under way.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// An estimate of the time to the goal, once there is enough to judge from.
    pub fn seconds_left(&self) -> Option<f64> {
        self.goal.seconds_left(&self.checkpoint.config, history::recent(&self.rows), self.seconds)
    }

    /// The most that any number of cores could have sped up its training since it was opened.
    ///
    /// That is processor time over the critical path: the serial time, plus the longest job of each batch.
    pub fn parallelism(&self) -> Option<f64> {
        let WorkAndSpan { work, span, .. } = self.usage;
        (!span.is_zero()).then(|| work.as_secs_f64() / span.as_secs_f64())
    }

    /// How often on that critical path the threads had to wait for each other.
    pub fn barriers(&self) -> u64 {
        self.usage.barriers
    }

    /// Whether the run is still gaining, once it has ratings enough.
    pub fn trend(&self) -> Option<Trend> {
        Trend::of(&self.rows)
    }

    /// Where [`Run::train`] stops.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// Changes the goal, and saves it with the run.
    pub fn set_goal(&mut self, goal: Goal) -> Result<(), RunError> {
        goal.check(&self.checkpoint.config)?;
        self.goal = goal;
        self.writer.save_goal(goal)
    }

    /// Cancels training while `stop` is raised, which any thread may do.
    pub fn set_stop(&mut self, stop: Stop) {
        self.stop = stop;
    }

    /// Trains with this value of your own strategy, in place of the one that was rebuilt from the config.
    ///
    /// That lets it hold what no config can, such as a connection to another program. The config stays as it is.
    pub fn set_strategy(&mut self, strategy: impl Strategy + 'static) -> Result<(), RunError> {
        Ok(Arc::make_mut(&mut self.checkpoint).config.set_strategy(Arc::new(strategy))?)
    }

    /// Writes the history, so far and from now on, as TensorBoard's events in `folder/NAME`, after the run's own folder.
    pub fn log_to_tensorboard(&mut self, folder: impl AsRef<Path>) -> Result<(), RunError> {
        let rows = self.writer.folder().history(self.checkpoint(), &mut drop)?.rows;
        let path = self.path().canonicalize().map_err(RunError::reading(self.path()))?;
        let name = path.file_name().map_or("run".into(), |name| name.to_string_lossy());
        let opened = EventFile::open(folder.as_ref(), &name, self.checkpoint.run_id, self.seconds);
        let mut events = opened.map_err(RunError::writing(folder.as_ref()))?;
        events.add(&rows).map_err(RunError::writing(&events.path))?;
        self.tensorboard = Some(events);
        Ok(())
    }

    /// Lets it keep only one in so many parts of its disk budget, which it shares with other runs.
    #[cfg(feature = "cli")]
    pub(crate) fn share_disk_budget(&mut self, runs: u64) {
        self.writer.sharing_runs = runs;
    }

    /// What the user should hear of since the last call, such as a damaged checkpoint that was passed over,
    /// or a leader that has collapsed.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Shares the work among the ranks of an MPI job.
    #[cfg(feature = "cli")]
    pub(crate) fn set_executor(&mut self, executor: Executor) {
        self.executor = executor;
    }

    fn open_as(
        path: &Path,
        config: impl FnOnce(&Config) -> Result<Config, RunError>,
    ) -> Result<Run, RunError> {
        let folder = Folder::new(path);
        let mut warnings = Vec::new();
        let warn = &mut |warning| warnings.push(warning);
        if !folder.is_run()? {
            return Err(RunError::NotARun(path.to_owned()));
        }
        let mut writer = Writer::claim(folder.clone(), warn)?;
        let mut checkpoint = folder.newest(warn)?;
        checkpoint.config = config(&checkpoint.config)?;
        strategy_of(&checkpoint.config)?;
        memory::check(&checkpoint.config)?;
        checkpoint.notice.take().into_iter().for_each(&mut *warn);
        let goal = folder.goal(&checkpoint, warn);
        let closed = folder.closing_rating(&checkpoint);
        let rows = writer.recover(closed.as_ref().unwrap_or(&checkpoint), warn)?;
        Ok(Run { closed, ..Run::new(writer, checkpoint, rows, goal, warnings) })
    }

    fn new(writer: Writer, checkpoint: Checkpoint, rows: Vec<Row>, goal: Goal, warnings: Vec<String>) -> Run {
        let mut run = Run {
            writer,
            checkpoint: Arc::new(checkpoint),
            closed: None,
            rows: Vec::new(),
            seconds: rows.last().map_or(0.0, |row| row.seconds),
            goal,
            executor: Executor::default(),
            stop: Stop::default(),
            usage: Default::default(),
            warnings,
            warned_of: Vec::new(),
            tensorboard: None,
        };
        run.set_rows(rows);
        run
    }

    pub(super) fn set_rows(&mut self, history: Vec<Row>) {
        self.rows = history;
        self.rows.insert(0, Row::default());
        history::keep_rated_and_recent(&mut self.rows);
    }

    /// A run does not stop for the sake of its curves. They catch up when it is next given their folder.
    pub(super) fn update_tensorboard(&mut self) {
        if let Some(events) = &mut self.tensorboard
            && let Err(error) = events.add(history::recent(&self.rows))
        {
            self.warnings
                .push(format!("cannot write {}, so its curves end here: {error}", events.path.display()));
            self.tensorboard = None;
        }
    }
}

fn matching(path: &Path, config: Config, expected: Overrides) -> Result<Config, RunError> {
    match config.differences(&config.as_described_by(expected)?) {
        differences if differences.is_empty() => Ok(config),
        differences => Err(RunError::OtherSettings { path: path.to_owned(), differences }),
    }
}

impl std::fmt::Debug for Run {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Run({}@{})", self.path().display(), self.checkpoint.generation())
    }
}
