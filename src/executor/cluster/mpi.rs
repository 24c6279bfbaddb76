//! Messages over MPI. Only the main thread may come here.

use std::collections::VecDeque;

use mpi::Threading;
use mpi::environment::Universe;
use mpi::request::{Request, StaticScope};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Equivalence, Source};

use super::event_loop::Transport;
use super::message::Message;

/// A transfer, and the bytes that MPI uses until it is complete.
struct Transfer<B> {
    request: Request<'static, [u8], StaticScope>,
    bytes: B,
}

/// Each rank's transfers, oldest first.
struct Transfers<B>(Vec<VecDeque<Transfer<B>>>);

impl<B> Transfers<B> {
    fn new(ranks: usize) -> Transfers<B> {
        Transfers((0..ranks).map(|_| VecDeque::new()).collect())
    }

    fn take_complete(&mut self) -> Option<(usize, B)> {
        self.0.iter_mut().enumerate().find_map(|(rank, queue)| {
            let Transfer { request, bytes } = queue.pop_front()?;
            let Err(request) = request.test() else { return Some((rank, bytes)) };
            queue.push_front(Transfer { request, bytes });
            None
        })
    }

    fn is_empty(&self) -> bool {
        self.0.iter().all(VecDeque::is_empty)
    }
}

/// Dropping it waits for all ranks, so on a fault call [`World::abort`].
pub(crate) struct World {
    outgoing: Transfers<Message>,
    incoming: Transfers<Vec<u8>>,
    ranks: SimpleCommunicator,
    _universe: Universe,
}

impl World {
    pub fn join() -> Result<World, &'static str> {
        let (universe, threading) =
            mpi::initialize_with_threading(Threading::Funneled).ok_or("MPI has been started already")?;
        if threading < Threading::Funneled {
            return Err("this MPI library was built without support for threads");
        }
        let ranks = universe.world();
        let size = ranks.size() as usize;
        Ok(World {
            outgoing: Transfers::new(size),
            incoming: Transfers::new(size),
            ranks,
            _universe: universe,
        })
    }

    pub fn rank(&self) -> usize {
        self.ranks.rank() as usize
    }

    pub fn host() -> String {
        mpi::environment::processor_name().unwrap_or_default()
    }

    /// Every rank's `own`. It waits for them all.
    pub fn gather(&self, own: u64) -> Vec<u64> {
        let mut all = vec![0; self.ranks.size() as usize];
        self.ranks.all_gather_into(&own, &mut all[..]);
        all
    }

    /// Ends every rank at once.
    pub fn abort(&self) -> ! {
        self.ranks.abort(1)
    }
}

impl Transport for World {
    fn send(&mut self, rank: usize, message: Message) {
        assert!(
            i32::try_from(message.size()).is_ok(),
            "a job needs more than MPI's limit of 2 GB; play fewer games"
        );
        // SAFETY: the transfer keeps the message, whose bytes never move or change, until its request is
        // complete. A request that is dropped before that panics, which ends the job.
        let bytes = unsafe { std::slice::from_raw_parts(message.0.as_ptr(), message.size()) };
        let request = self.ranks.process_at_rank(rank as i32).immediate_send(StaticScope, bytes);
        self.outgoing.0[rank].push_back(Transfer { request, bytes: message });
    }

    fn receive(&mut self) -> Option<(usize, Message)> {
        let probe = || self.ranks.any_process().immediate_matched_probe();
        // Open MPI takes in new messages only after a probe has found none.
        while let Some((message, status)) = probe().or_else(probe) {
            let mut bytes = vec![0; status.count(u8::equivalent_datatype()) as usize];
            // SAFETY: as in `send`, and nothing else touches the bytes until the request is complete.
            let buffer = unsafe { std::slice::from_raw_parts_mut(bytes.as_mut_ptr(), bytes.len()) };
            let request = message.immediate_matched_receive_into(StaticScope, buffer);
            self.incoming.0[status.source_rank() as usize].push_back(Transfer { request, bytes });
        }
        self.incoming.take_complete().map(|(rank, bytes)| (rank, Message(bytes.into())))
    }

    fn is_busy(&mut self) -> bool {
        while self.outgoing.take_complete().is_some() {}
        !(self.outgoing.is_empty() && self.incoming.is_empty())
    }
}
