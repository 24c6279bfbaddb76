//! The executor across ranks: messages, their transport, and which rank gets which job.

mod dispatch;
mod endpoint;
mod event_loop;
mod message;
#[cfg(feature = "mpi")]
#[allow(unsafe_code)]
mod mpi;
#[cfg(test)]
mod tests;

pub(crate) use dispatch::Workload;
pub(super) use endpoint::Endpoint;
pub(crate) use event_loop::{EventLoop, HEARTBEAT};
#[cfg(feature = "mpi")]
pub(crate) use mpi::World;

use super::{Cancelled, Executor, LANES, Wire};

impl Executor {
    /// On rank 0 of several, what has been done and sent so far.
    pub fn workload(&self) -> Option<Workload> {
        self.cluster.map(|(endpoint, _)| endpoint.workload())
    }

    /// Each task gets a thread of its own, as it waits for other ranks, which a thread of the pool must never do.
    pub(super) fn in_lanes<T: Send>(
        &self,
        endpoint: &'static Endpoint,
        count: usize,
        task: impl Fn(usize, &Executor) -> T + Sync,
    ) -> Vec<T> {
        let in_lane = |lane| task(lane, &Executor { cluster: Some((endpoint, lane)), ..self.clone() });
        std::thread::scope(|scope| {
            let lanes: Vec<_> = (0..count).map(|lane| scope.spawn(move || in_lane(lane))).collect();
            lanes.into_iter().map(|lane| lane.join().expect("a lane has panicked")).collect()
        })
    }
}
