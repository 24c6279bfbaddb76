//! Training a sweep's runs side by side. Each has a thread pool of its own, so that its CPU time can be told apart.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use rayon::ThreadPoolBuilder;

use super::folders::RunFolders;
use super::{Cell, Status, Sweep, SweepError, Watch};
use crate::executor::Executor;
use crate::run::{Folder, Goal, Row, Run, RunError};
use crate::support::Stop;

const TICK: Duration = Duration::from_millis(50);

/// What each run may use. With neither limit, that is its config's `generations`.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub generations: Option<u64>,
    pub cpu_seconds: Option<f64>,
}

/// A run that has used its budget.
pub(crate) struct Trained {
    pub seed: u64,
    pub path: PathBuf,
    /// The last generation that ended within the budget.
    pub row: Row,
}

/// What a run tells the thread that watches.
enum Message {
    Share(f64),
    Warning(String),
    Ended(Result<Trained, RunError>),
}

impl Budget {
    fn for_cell(self, cell: &Cell) -> Budget {
        let is_configured = self.cpu_seconds.is_none() || cell.varied_value("generations").is_some();
        Budget { generations: self.generations.or(is_configured.then(|| cell.config.generations())), ..self }
    }

    /// The share that a run has used by the end of a generation. It is above 1 once that is over the budget.
    pub fn share(self, row: &Row) -> f64 {
        let generations = self.generations.map(|last| row.generation as f64 / last as f64);
        generations.into_iter().chain(self.cpu_seconds.map(|most| row.cpu_seconds / most)).fold(0.0, f64::max)
    }
}

impl Sweep {
    /// Trains every run to its budget, on as many threads as `rayon` has. Returns each cell's runs.
    pub fn train(&self, watch: Watch) -> Result<Vec<Vec<Trained>>, SweepError> {
        // Seed by seed, so that a machine that slows down over time favours no cell.
        let jobs: Vec<(usize, u64)> =
            self.seeds.clone().flat_map(|seed| (0..self.cells.len()).map(move |cell| (cell, seed))).collect();
        let pools = self.threads_of_each_pool(rayon::current_num_threads(), jobs.len());
        let pools = pools.map(|threads| ThreadPoolBuilder::new().num_threads(threads).build());
        let pools =
            pools.collect::<Result<Vec<_>, _>>().map_err(|error| SweepError::Threads(error.to_string()))?;
        let next = &AtomicUsize::new(0);
        let stop = &Stop::default();
        let (sender, messages) = mpsc::channel();
        let jobs = &jobs;
        let folders = &RunFolders::new(self);
        thread::scope(|scope| {
            for pool in &pools {
                let sender = sender.clone();
                scope.spawn(move || {
                    while let index = next.fetch_add(1, Ordering::Relaxed)
                        && let Some(&(cell, seed)) = jobs.get(index).filter(|_| !stop.is_raised())
                    {
                        let tell = |message| drop(sender.send((index, message)));
                        tell(Message::Ended(
                            pool.install(|| self.train_one(cell, seed, folders, stop, &tell)),
                        ));
                    }
                });
            }
            drop(sender);
            let trained = self.collect(jobs, messages, watch);
            stop.raise();
            trained
        })
    }

    /// More threads cost a little more CPU time, so under a budget of that all pools are the same size.
    fn threads_of_each_pool(&self, threads: usize, runs: usize) -> impl Iterator<Item = usize> {
        let pools = threads.min(runs);
        let spare = if self.budget.cpu_seconds.is_some() { 0 } else { threads % pools };
        (0..pools).map(move |pool| threads / pools + usize::from(pool < spare))
    }

    /// Listens to the runs until all have ended, one has failed, or `watch` breaks.
    fn collect(
        &self,
        jobs: &[(usize, u64)],
        messages: mpsc::Receiver<(usize, Message)>,
        watch: Watch,
    ) -> Result<Vec<Vec<Trained>>, SweepError> {
        let mut cells: Vec<Vec<Trained>> = self.cells.iter().map(|_| Vec::new()).collect();
        let (mut shares, mut done, planned) = (vec![0.0; jobs.len()], 0, jobs.len());
        while done < planned {
            let mut warnings = Vec::new();
            match messages.recv_timeout(TICK) {
                Ok((job, message)) => {
                    let (cell, seed) = jobs[job];
                    let label = || format!("{}, seed {seed}", self.cells[cell].label);
                    match message {
                        Message::Share(share) => shares[job] = share.min(1.0),
                        Message::Warning(warning) => warnings.push(format!("{}: {warning}", label())),
                        Message::Ended(ended) => {
                            cells[cell]
                                .push(ended.map_err(|source| SweepError::Cell { label: label(), source })?);
                            (shares[job], done) = (1.0, done + 1);
                        }
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(SweepError::Interrupted),
            }
            let share = shares.iter().sum::<f64>() / planned as f64;
            if watch(Status { done, planned, share, warnings }) == ControlFlow::Break(()) {
                return Err(SweepError::Interrupted);
            }
        }
        cells.iter_mut().for_each(|runs| runs.sort_by_key(|run| run.seed));
        Ok(cells)
    }

    fn train_one(
        &self,
        cell: usize,
        seed: u64,
        folders: &RunFolders,
        stop: &Stop,
        tell: &(impl Fn(Message) + Sync),
    ) -> Result<Trained, RunError> {
        let cell = &self.cells[cell];
        let path = folders.path_of(cell, seed)?;
        let budget = self.budget.for_cell(cell);
        let goal = Goal { generations: budget.generations, ..Goal::default() };
        let mut run = match Run::open_matching(&path, cell.overrides(seed)?) {
            Err(RunError::NotARun(_)) => Run::create(&path, &cell.start(seed)?.with_goal(goal))?,
            opened => opened?,
        };
        run.set_executor(Executor::with_own_pool());
        run.share_disk_budget(self.run_count());
        self.tensorboard.iter().try_for_each(|folder| run.log_to_tensorboard(folder))?;
        let mut warn = |warning| tell(Message::Warning(warning));
        if budget.share(&run.last_row()) < 1.0 {
            // A goal has no limit on CPU time, so the run is cancelled once its budget is spent.
            let spent = Stop::default();
            spent.raise();
            run.set_goal(goal)?;
            run.set_stop(stop.clone());
            let ended = run.train(|run| {
                let share = budget.share(&run.last_row());
                run.take_warnings().into_iter().for_each(warn);
                tell(Message::Share(share));
                if share >= 1.0 {
                    run.set_stop(spent.clone());
                }
            });
            match ended {
                Ok(()) | Err(RunError::Cancelled) if !stop.is_raised() => {}
                _ => return Err(ended.err().unwrap_or(RunError::Cancelled)),
            }
            run.set_goal(Goal::generations(run.checkpoint().generation()))?;
        }
        run.set_stop(stop.clone());
        run.rate_last_generation()?;
        run.take_warnings().into_iter().for_each(warn);
        let row = last_row_within(budget, &run, &path, &mut warn)?;
        Ok(Trained { seed, path, row })
    }
}

/// The run may have gone further, under an earlier and larger budget, and its checkpoints may have thinned out.
fn last_row_within(
    budget: Budget,
    run: &Run,
    path: &Path,
    warn: crate::support::Warn,
) -> Result<Row, RunError> {
    let folder = Folder::new(path);
    let (mut rows, kept) = (folder.history(run.checkpoint(), warn)?.rows, folder.generations()?);
    rows.retain(|row| budget.share(row) <= 1.0);
    let row = rows.iter().rfind(|row| kept.contains(&row.generation)).copied().unwrap_or_default();
    match rows.last().map(|last| last.generation) {
        None => warn("no generation ended within the budget, so the untrained network plays".to_owned()),
        Some(last) if last != row.generation => warn(format!(
            "generation {last} was thinned out to fit the disk budget, so {} plays",
            row.generation
        )),
        Some(_) => {}
    }
    Ok(row)
}
