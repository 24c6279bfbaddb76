//! The generation loop.
//!
//! The caller's thread computes generations, and so uses the caller's `rayon` pool. Each is rated while the
//! next is played. A second thread then saves it, and a third keeps the stopwatch and the heartbeat going however long a save takes.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};
use std::{panic, thread};

use cpu_time::{ProcessTime, ThreadTime};

use super::folder::{Claim, HEARTBEAT};
use super::records::{history, symptoms};
use super::stopwatch::Stopwatch;
use super::{Checkpoint, Goal, PopulationRecord, Row, Run, RunError, TrendVerdict};
use crate::evolution::Parentage;
use crate::executor::Executor;
use crate::support::Stop;

/// How often the goal, the stop flag and the watcher are attended to while a generation is under way.
const TICK: Duration = Duration::from_millis(50);

/// What the computing thread hands to the saving one.
enum Computed {
    /// The newest checkpoint again, now that the networks that the run began with are rated.
    FoundersRated(Arc<Checkpoint>),
    Generation(Arc<Checkpoint>, Box<Row>, Parentage),
}

impl Run {
    /// Makes one more generation and saves it, whatever the goal is.
    ///
    /// If it is cancelled, it returns [`RunError::Cancelled`] once all its threads have ended.
    pub fn step(&mut self) -> Result<(), RunError> {
        self.train_until(Goal::generations(self.checkpoint.generation() + 1), |_| {})
    }

    /// Trains until the goal is reached. Another thread calls `watch` after each save, and 20 times a second.
    ///
    /// If it is cancelled, it drops the generation under way, and returns [`RunError::Cancelled`] once all its
    /// threads have ended. Every earlier generation is saved.
    pub fn train(&mut self, watch: impl FnMut(&mut Run) + Send) -> Result<(), RunError> {
        self.train_until(self.goal, watch)?;
        // The time of a dropped generation is in no row, so a time limit would not look reached.
        self.set_goal(Goal::generations(self.checkpoint.generation()))?;
        self.rate_last_generation()
    }

    /// Rates the newest generation if it has no rating, and saves that. [`Run::train`] ends with this.
    ///
    /// The rating is taken back if training goes on, so where a run has stopped never changes its results.
    pub fn rate_last_generation(&mut self) -> Result<(), RunError> {
        let executor = Executor::default().with_stop(self.stop.clone());
        if let Some(closed) = self.checkpoint().with_closing_rating(&executor)? {
            let rows =
                self.writer.save_closing_rating(&closed, &mut |warning| self.warnings.push(warning))?;
            self.set_rows(rows);
            self.closed = Some(closed);
            self.update_tensorboard();
            self.check_health();
        }
        Ok(())
    }

    fn train_until(&mut self, goal: Goal, watch: impl FnMut(&mut Run) + Send) -> Result<(), RunError> {
        let executor = self.executor.clone().with_stop(Stop::default());
        let first = Arc::clone(&self.checkpoint);
        let first_row = self.last_row();
        let claim = Arc::clone(&self.writer.claim);
        let stopwatch = Stopwatch::start();
        let (sender, receiver) = mpsc::sync_channel(1);
        let started = ProcessTime::now();
        let jobs_before = executor.usage();

        let (computed, (is_reached, saving_time)) = thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            scope.spawn(|| keep_time(&stopwatch, &claim, ended));
            let saver = scope.spawn(|| {
                let _running = running;
                let _cancel = RaiseOnDrop(&executor.stop);
                let is_reached = self.save_generations(receiver, goal, &stopwatch, watch);
                (is_reached, ThreadTime::now().as_duration())
            });
            let computed = compute_generations(first, first_row, goal, &executor, &stopwatch, sender);
            (computed, saver.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
        });

        // Saving overlaps with the rest, so it counts only if it is the longer of the two.
        let total = started.elapsed();
        let jobs = executor.usage();
        let serial = total.saturating_sub(jobs.work - jobs_before.work + saving_time);
        self.usage.work += total;
        self.usage.span += (serial + (jobs.span - jobs_before.span)).max(saving_time);
        self.usage.barriers += jobs.barriers - jobs_before.barriers;
        // If the generations ended early, the reason is theirs to give.
        if is_reached? { Ok(()) } else { computed }
    }

    /// Returns whether the goal was reached.
    fn save_generations(
        &mut self,
        receiver: Receiver<Computed>,
        goal: Goal,
        stopwatch: &Stopwatch,
        mut watch: impl FnMut(&mut Run),
    ) -> Result<bool, RunError> {
        let earlier_seconds = self.last_row().seconds;
        let mut has_stalled = false;
        loop {
            self.seconds = earlier_seconds + stopwatch.seconds();
            watch(self);
            if self.has_reached(goal) || goal.until_stalled && has_stalled {
                return Ok(true);
            }
            if self.stop.is_raised() {
                return Err(RunError::Cancelled);
            }
            match receiver.recv_timeout(TICK) {
                Ok(Computed::FoundersRated(checkpoint)) => self.save_again(checkpoint)?,
                Ok(Computed::Generation(checkpoint, row, parentage)) => {
                    self.save_generation(checkpoint, *row, parentage)?;
                    has_stalled = row.rating().is_some() && self.is_stalled();
                }
                Err(RecvTimeoutError::Timeout) => self.writer.claim.check()?,
                Err(RecvTimeoutError::Disconnected) => return Ok(false),
            }
        }
    }

    fn has_reached(&self, goal: Goal) -> bool {
        let champion = self.checkpoint().champion_so_far();
        let is_strong_enough =
            goal.until_elo.zip(champion).is_some_and(|(wanted, (_, rating))| rating.low >= wanted);
        is_strong_enough || goal.is_reached(self.checkpoint.generation(), self.seconds)
    }

    fn is_stalled(&self) -> bool {
        self.trend()
            .is_some_and(|trend| matches!(trend.verdict, TrendVerdict::Stalled | TrendVerdict::Declining))
    }

    fn save_generation(
        &mut self,
        checkpoint: Arc<Checkpoint>,
        row: Row,
        parentage: Parentage,
    ) -> Result<(), RunError> {
        self.take_back_closing_rating()?;
        let record = PopulationRecord::new(&checkpoint, parentage);
        self.writer.save_generation(&checkpoint, row, record, &mut |warning| self.warnings.push(warning))?;
        self.checkpoint = checkpoint;
        self.rows.push(row);
        history::keep_rated_and_recent(&mut self.rows);
        self.update_tensorboard();
        if row.rating().is_some() || row.generation.is_power_of_two() {
            self.check_health();
        }
        Ok(())
    }

    /// Replaces the newest checkpoint with one of the same generation.
    fn save_again(&mut self, checkpoint: Arc<Checkpoint>) -> Result<(), RunError> {
        self.take_back_closing_rating()?;
        let rows = self.writer.save_again(&checkpoint, &mut |warning| self.warnings.push(warning))?;
        self.set_rows(rows);
        self.checkpoint = checkpoint;
        self.update_tensorboard();
        Ok(())
    }

    fn take_back_closing_rating(&mut self) -> Result<(), RunError> {
        if self.closed.take().is_some() {
            let warn = &mut |warning| self.warnings.push(warning);
            let rows = self.writer.remove_closing_rating(&self.checkpoint, warn)?;
            self.set_rows(rows);
        }
        Ok(())
    }

    /// Warns once of each kind of symptom.
    fn check_health(&mut self) {
        for symptom in symptoms(&self.checkpoint.config, &self.rows) {
            if !self.warned_of.contains(&symptom.name) {
                self.warned_of.push(symptom.name);
                self.warnings.push(symptom.to_string());
            }
        }
    }
}

/// Sends each generation after `current`, up to the goal's last or until nobody listens.
fn compute_generations(
    mut current: Arc<Checkpoint>,
    first_row: Row,
    goal: Goal,
    executor: &Executor,
    stopwatch: &Stopwatch,
    sender: SyncSender<Computed>,
) -> Result<(), RunError> {
    let send = |computed| sender.send(computed).map_err(|_| RunError::Cancelled);
    let cpu_before = executor.cpu_time();
    #[cfg(feature = "mpi")]
    if executor.workload().is_some() {
        executor.broadcast(|| current.to_bytes())?;
    }
    if let Some(rated) = current.with_founders_rated(executor)? {
        current = Arc::new(rated);
        send(Computed::FoundersRated(Arc::clone(&current)))?;
    }
    let is_wanted = |generation: u64| goal.generations.is_none_or(|last| generation <= last);
    let mut unrated = is_wanted(current.generation() + 1).then(|| current.next_populations(executor));
    while let Some(advanced) = unrated.transpose()? {
        let (number, populations) = (current.generation() + 1, advanced.populations.clone());
        let rate = |own: &Executor| {
            let (next, parentage) = current.followed_by(advanced, own)?;
            let seconds = first_row.seconds + stopwatch.seconds();
            let cpu_seconds = first_row.cpu_seconds + (executor.cpu_time() - cpu_before).as_secs_f64();
            let (row, next) = (Row::new(&next, seconds, cpu_seconds), Arc::new(next));
            send(Computed::Generation(Arc::clone(&next), Box::new(row), parentage)).map(|()| next)
        };
        // Without a checkpoint to follow, the next generation is of no use.
        let rate = |own: &Executor| rate(own).inspect_err(|_| executor.stop.raise());
        let go_on = |own: &Executor| {
            is_wanted(number + 1).then(|| current.populations_after(&populations, number, own))
        };
        let rated;
        (rated, unrated) = executor.join(rate, go_on);
        current = rated?;
    }
    Ok(())
}

fn keep_time(stopwatch: &Stopwatch, claim: &Claim, ended: Receiver<()>) {
    let mut next_beat = Instant::now();
    loop {
        stopwatch.seconds();
        if Instant::now() >= next_beat {
            claim.set_alive(true);
            next_beat = Instant::now() + HEARTBEAT;
        }
        if ended.recv_timeout(TICK) != Err(RecvTimeoutError::Timeout) {
            return;
        }
    }
}

/// Cancels the generation under way however the saving thread ends, by a panic too.
struct RaiseOnDrop<'a>(&'a Stop);

impl Drop for RaiseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.raise();
    }
}

/// What every rank but 0 does while that one trains, until the process ends.
#[cfg(feature = "mpi")]
pub(crate) fn assist(executor: &Executor) -> Result<(), RunError> {
    let start: Vec<u8> = executor.broadcast(Vec::new)?;
    let mut current = Checkpoint::read(&start[..], || None).expect("rank 0 is the same build");
    current = current.with_founders_rated(executor)?.unwrap_or(current);
    loop {
        current = current.advance(executor)?;
    }
}
