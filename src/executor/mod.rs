//! Batches of indexed jobs, on the threads of one process or on the ranks of an MPI job. It knows no checkers.
//!
//! Every rank runs the same generation in step, and so can rebuild from seeds whatever is cheap to make. At a
//! batch, rank 0 assigns the jobs, combines their results in index order, and sends the combined result to all.

#[cfg(any(feature = "mpi", test))]
mod cluster;
mod meter;

use std::sync::Arc;
#[cfg(feature = "train")]
use std::time::Duration;

#[cfg(feature = "train")]
use cpu_time::ProcessTime;
use cpu_time::ThreadTime;
use rayon::prelude::*;
#[cfg(feature = "train")]
use serde::{Serialize, de::DeserializeOwned};

#[cfg(any(feature = "mpi", test))]
use cluster::Endpoint;
#[cfg(feature = "mpi")]
pub(crate) use cluster::{EventLoop, HEARTBEAT, World};
use meter::Meter;
pub(crate) use meter::WorkAndSpan;

use crate::support::Stop;

/// How many sequences of batches can run at once.
#[cfg(feature = "train")]
pub(crate) const LANES: usize = 64;

/// What can pass between ranks.
#[cfg(feature = "train")]
pub(crate) trait Wire: Serialize + DeserializeOwned + Send {}

#[cfg(feature = "train")]
impl<T: Serialize + DeserializeOwned + Send> Wire for T {}

/// The work was cancelled, so it has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the work was cancelled")]
#[non_exhaustive]
pub struct Cancelled;

impl Cancelled {
    /// A job that was stopped midway returns nonsense, so this is also asked once all have returned.
    pub(crate) fn check(stop: &Stop) -> Result<(), Cancelled> {
        if stop.is_raised() { Err(Cancelled) } else { Ok(()) }
    }
}

/// Runs jobs, by default on the threads of this process. All ranks must make the same calls on it, in the same order.
#[derive(Clone, Default)]
pub(crate) struct Executor {
    /// With the lane that this executor's batches go through.
    #[cfg(any(feature = "mpi", test))]
    cluster: Option<(&'static Endpoint, usize)>,
    /// Once it is raised, no job starts. Long jobs should watch it too.
    pub stop: Stop,
    meter: Arc<Meter>,
    #[cfg(feature = "train")]
    has_own_pool: bool,
}

/// The results of `count` jobs on this process's threads, which take one at a time so that none is left waiting.
fn on_threads<T: Send>(count: usize, job: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
    (0..count).into_par_iter().with_max_len(1).map(job).collect()
}

impl Executor {
    /// For use inside a `rayon` pool that does nothing else, while the process does other work too.
    #[cfg(feature = "cli")]
    pub fn with_own_pool() -> Executor {
        Executor { has_own_pool: true, ..Executor::default() }
    }

    /// The same workers, cancelled by another flag.
    pub fn with_stop(mut self, stop: Stop) -> Executor {
        self.stop = stop;
        self
    }

    /// The jobs that this executor and its clones have run on this process's threads.
    #[cfg(feature = "train")]
    pub fn usage(&self) -> WorkAndSpan {
        self.meter.usage()
    }

    /// The processor time so far of its own pool, or else of this process and the other ranks.
    #[cfg(feature = "train")]
    pub fn cpu_time(&self) -> Duration {
        match self.has_own_pool {
            true => rayon::broadcast(|_| ThreadTime::now().as_duration()).into_iter().sum(),
            false => ProcessTime::now().as_duration() + self.others_cpu_time(),
        }
    }

    #[cfg(feature = "train")]
    fn others_cpu_time(&self) -> Duration {
        #[cfg(any(feature = "mpi", test))]
        if let Some(workload) = self.workload() {
            return workload.others_cpu;
        }
        Duration::ZERO
    }

    /// Runs `count` jobs on this process's threads, whatever other ranks there are.
    pub fn map_locally<T: Send>(
        &self,
        count: usize,
        job: impl Fn(usize) -> T + Sync,
    ) -> Result<Vec<T>, Cancelled> {
        self.map_each(0..count, job)
    }

    /// [`Executor::map_locally`] with a job for each of `parts`, which may borrow mutably.
    ///
    /// A learner's jobs take microseconds, so each thread takes them from one queue, and reads its clock once for each.
    pub fn map_each<P: Send, T: Send>(
        &self,
        parts: impl Iterator<Item = P> + Send,
        job: impl Fn(P) -> T + Sync,
    ) -> Result<Vec<T>, Cancelled> {
        let takers = rayon::current_num_threads().min(parts.size_hint().1.unwrap_or(usize::MAX));
        let queue = parking_lot::Mutex::new(parts.enumerate());
        let take = || queue.lock().next().filter(|_| !self.stop.is_raised());
        let by_thread = on_threads(takers, |_| {
            let mut last = ThreadTime::now();
            let run = |(index, part)| {
                let result = job(part);
                let started = std::mem::replace(&mut last, ThreadTime::now());
                (index, result, last.duration_since(started))
            };
            Vec::from_iter(std::iter::from_fn(take).map(run))
        });
        let mut done = Vec::from_iter(by_thread.into_iter().flatten());
        self.meter.add_parallel(done.iter().map(|&(_, _, time)| WorkAndSpan::of_job(time)));
        Cancelled::check(&self.stop)?;
        done.sort_unstable_by_key(|&(index, ..)| index);
        Ok(done.into_iter().map(|(_, result, _)| result).collect())
    }

    /// Runs `count` jobs. Only rank 0 calls `combine`, and every rank gets what it returns.
    ///
    /// A job may run twice, or not on this rank, so it must do nothing but return its result.
    #[cfg(feature = "train")]
    pub fn map_reduce<T: Wire, V: Wire>(
        &self,
        count: usize,
        job: impl Fn(usize) -> T + Sync,
        combine: impl FnOnce(Vec<T>) -> V,
    ) -> Result<V, Cancelled> {
        #[cfg(any(feature = "mpi", test))]
        if let Some((endpoint, lane)) = self.cluster {
            return match endpoint.rank {
                0 => endpoint.lead(lane, &self.stop, count, job, combine),
                _ => Ok(endpoint.follow(lane, job)),
            };
        }
        self.map_locally(count, job).map(combine)
    }

    /// Rank 0's `value`, which no other rank works out.
    #[cfg(feature = "train")]
    pub fn broadcast<V: Wire>(&self, value: impl FnOnce() -> V) -> Result<V, Cancelled> {
        self.map_reduce(0, |_| (), |_| value())
    }

    /// Whether this is rank 0, or the only process.
    #[cfg(feature = "train")]
    pub fn is_first_rank(&self) -> bool {
        #[cfg(any(feature = "mpi", test))]
        if let Some((endpoint, _)) = self.cluster {
            return endpoint.rank == 0;
        }
        true
    }

    /// Runs two tasks at once, so that the jobs of one fill the gaps of the other. One thread does `first` first.
    ///
    /// Ranks do them in turn, as each lane has one batch at a time.
    #[cfg(feature = "train")]
    pub fn join<A: Send, B: Send>(
        &self,
        first: impl FnOnce(&Executor) -> A + Send,
        second: impl FnOnce(&Executor) -> B + Send,
    ) -> (A, B) {
        #[cfg(any(feature = "mpi", test))]
        if self.cluster.is_some() {
            return (first(self), second(self));
        }
        let lanes = [self.metered_apart(), self.metered_apart()];
        let results = rayon::join(|| first(&lanes[0]), || second(&lanes[1]));
        self.meter.add_parallel(lanes.iter().map(Executor::usage));
        results
    }

    /// [`Executor::join`] where `local` runs only local jobs, so that ranks can overlap it with `shared` too.
    #[cfg(feature = "train")]
    pub fn join_local<A: Send, B: Send>(
        &self,
        local: impl FnOnce(&Executor) -> A + Send,
        shared: impl FnOnce(&Executor) -> B + Send,
    ) -> (A, B) {
        #[cfg(any(feature = "mpi", test))]
        if self.cluster.is_some() {
            let mut own = None;
            let others = rayon::in_place_scope(|scope| {
                scope.spawn(|_| own = Some(local(self)));
                shared(self)
            });
            return (own.expect("the scope has ended"), others);
        }
        self.join(local, shared)
    }

    #[cfg(feature = "train")]
    fn metered_apart(&self) -> Executor {
        Executor { meter: Arc::default(), ..self.clone() }
    }

    /// Runs up to [`LANES`] tasks at once, each with batches of its own. The tasks cannot nest further.
    #[cfg(feature = "train")]
    pub fn in_parallel<T: Send>(&self, count: usize, task: impl Fn(usize, &Executor) -> T + Sync) -> Vec<T> {
        if count == 1 {
            return vec![task(0, self)];
        }
        #[cfg(any(feature = "mpi", test))]
        if let Some((endpoint, _)) = self.cluster {
            return self.in_lanes(endpoint, count, task);
        }
        self.nested(count, task)
    }

    /// Runs tasks at once on this process's threads, each with local batches of its own.
    #[cfg(feature = "train")]
    pub fn nested<T: Send>(&self, count: usize, task: impl Fn(usize, &Executor) -> T + Sync) -> Vec<T> {
        let lanes: Vec<Executor> = (0..count).map(|_| self.metered_apart()).collect();
        let results = on_threads(count, |lane| task(lane, &lanes[lane]));
        self.meter.add_parallel(lanes.iter().map(Executor::usage));
        results
    }
}
