//! Batches of indexed jobs, on the threads of one process or of many.
//!
//! Every rank runs the same generation in step, and so can rebuild from seeds whatever is cheap to make. At a
//! batch, rank 0 lends out the jobs, combines their results in index order, and sends that verdict to all.

#![cfg_attr(not(feature = "mpi"), allow(dead_code))]

mod dispatch;
mod endpoint;
pub(crate) mod event_loop;
mod message;
#[cfg(feature = "mpi")]
#[allow(unsafe_code)]
pub(crate) mod mpi;
#[cfg(test)]
mod tests;

use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use dispatch::Workload;
use endpoint::Endpoint;
pub(crate) use endpoint::LANES;

/// What can pass between ranks.
pub(crate) trait Wire: Serialize + DeserializeOwned + Send {}

impl<T: Serialize + DeserializeOwned + Send> Wire for T {}

/// Whoever shares the work. All ranks must make the same calls on it, in the same order.
#[derive(Clone, Copy)]
pub(crate) struct Executor {
    endpoint: Option<&'static Endpoint>,
    lane: usize,
}

/// The results of `count` jobs on this process's threads, which take one at a time so that none is left waiting.
pub(crate) fn jobs<T: Send>(count: usize, job: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
    (0..count).into_par_iter().with_max_len(1).map(job).collect()
}

impl Executor {
    /// The threads of this process.
    pub const ALONE: Executor = Executor { endpoint: None, lane: 0 };

    /// Runs `count` jobs. Only rank 0 calls `combine`, and every rank gets what it returns.
    ///
    /// A job may run twice, or not on this rank, so it must do nothing but return its result.
    pub fn map_reduce<T: Wire, V: Wire>(
        self,
        count: usize,
        job: impl Fn(usize) -> T + Sync,
        combine: impl FnOnce(Vec<T>) -> V,
    ) -> V {
        self.map_reduce_with(count, |_| (), |index, ()| job(index), combine)
    }

    /// [`Executor::map_reduce`] for jobs that need something that only rank 0 has, which `brief` supplies there.
    pub fn map_reduce_with<B: Wire, T: Wire, V: Wire>(
        self,
        count: usize,
        brief: impl Fn(usize) -> B + Sync,
        job: impl Fn(usize, B) -> T + Sync,
        combine: impl FnOnce(Vec<T>) -> V,
    ) -> V {
        match self.endpoint {
            None => combine(jobs(count, |index| job(index, brief(index)))),
            Some(endpoint) if endpoint.rank == 0 => endpoint.lead(self.lane, count, brief, job, combine),
            Some(endpoint) => endpoint.follow(self.lane, job),
        }
    }

    /// Rank 0's `value`.
    pub fn announce<V: Wire>(self, value: impl FnOnce() -> V) -> V {
        self.map_reduce(0, |_| (), |_| value())
    }

    /// Runs up to [`LANES`] tasks at once, each with batches of its own. The tasks cannot nest further.
    pub fn in_parallel<T: Send>(
        self,
        count: usize,
        task: impl Fn(usize, Executor) -> T + Send + Sync,
    ) -> Vec<T> {
        if self.endpoint.is_none() {
            return jobs(count, |lane| task(lane, self));
        }
        if count == 1 {
            return vec![task(0, self)];
        }
        // These wait for other ranks, which a thread of the pool must never do.
        std::thread::scope(|scope| {
            let task = &task;
            let lanes: Vec<_> =
                (0..count).map(|lane| scope.spawn(move || task(lane, Executor { lane, ..self }))).collect();
            lanes.into_iter().map(|lane| lane.join().expect("a lane has panicked")).collect()
        })
    }

    /// On rank 0 of several, what has been done and sent so far.
    pub fn workload(self) -> Option<Workload> {
        self.endpoint.map(Endpoint::workload)
    }
}
