//! The event loop: the one thread of a rank that talks to the others, and notices missed heartbeats.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use super::Executor;
use super::dispatch::{Assignment, Dispatcher};
use super::endpoint::{Endpoint, LaneEvent, Notice};
use super::message::{Batch, Header, Message};

/// MPI can only be polled, and each poll interrupts a job. So the more work is in hand, the rarer they are.
const IDLE_POLL: Duration = Duration::from_micros(20);
const BUSY_POLL: Duration = Duration::from_millis(1);
const STOCKED_POLL: Duration = Duration::from_millis(8);

/// A rank is lost after this many of our own heartbeats, and not after a time, as a whole job may be suspended.
const MISSED_HEARTBEATS: u32 = 60;
pub(crate) const HEARTBEAT: Duration = Duration::from_millis(500);

/// Carries messages between ranks, each pair's in order. No call waits for another rank.
pub(crate) trait Transport {
    fn send(&mut self, rank: usize, message: Message);

    fn receive(&mut self) -> Option<(usize, Message)>;

    /// Moves messages along, and says whether any is still on its way in or out.
    fn is_busy(&mut self) -> bool;
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("rank {rank} has not been heard from for {} seconds", silence.as_secs())]
pub(crate) struct RankLost {
    pub rank: usize,
    pub silence: Duration,
}

/// A rank that this one talks to.
struct Peer {
    rank: usize,
    missed_heartbeats: u32,
}

pub(crate) struct EventLoop {
    endpoint: &'static Endpoint,
    threads: usize,
    events: Receiver<Notice>,
    lanes: Vec<Sender<LaneEvent>>,
    /// Idle on the other ranks.
    dispatcher: Dispatcher,
    /// Those that have not shut down, in order.
    peers: Vec<Peer>,
    ended: bool,
}

/// Shuts the other ranks down when it is dropped on rank 0.
pub(crate) struct ShutdownGuard(&'static Endpoint);

impl Drop for ShutdownGuard {
    fn drop(&mut self) {
        self.0.notify(Notice::Ended);
    }
}

impl EventLoop {
    /// `threads` has an entry for each rank.
    pub fn new(rank: usize, threads: &[usize]) -> EventLoop {
        let dispatcher = Dispatcher::new(threads);
        let (endpoint, events, lanes) = Endpoint::new(rank, dispatcher.workload);
        let peers = if rank == 0 { 1..threads.len() } else { 0..1 };
        let peers = peers.map(|rank| Peer { rank, missed_heartbeats: 0 }).collect();
        let endpoint = Box::leak(Box::new(endpoint));
        EventLoop { endpoint, threads: threads[rank], events, lanes, dispatcher, peers, ended: false }
    }

    pub fn executor(&self) -> Executor {
        Executor { cluster: Some((self.endpoint, 0)), ..Executor::default() }
    }

    pub fn shutdown_guard(&self) -> ShutdownGuard {
        ShutdownGuard(self.endpoint)
    }

    /// Runs until rank 0's guard is dropped.
    ///
    /// `own_signal` is the number of one that this rank has had, or 0. It is passed to the other ranks' `on_signal`.
    pub fn run(
        mut self,
        transport: &mut impl Transport,
        own_signal: &dyn Fn() -> usize,
        on_signal: &dyn Fn(usize),
        heartbeat: Duration,
    ) -> Result<(), RankLost> {
        let (mut last_news, mut last_heartbeat) = (Instant::now(), Instant::now());
        loop {
            while let Some((rank, message)) = transport.receive() {
                if self.read(transport, rank, message, on_signal) {
                    last_news = Instant::now();
                }
            }
            self.assign(transport);
            *self.endpoint.workload.lock() = self.dispatcher.workload;
            if last_heartbeat.elapsed() >= heartbeat {
                last_heartbeat = Instant::now();
                self.heartbeat(transport, own_signal(), heartbeat)?;
            }
            let sending = transport.is_busy();
            if self.ended && self.peers.is_empty() && !sending {
                return Ok(());
            }

            let pause = match self.endpoint.jobs_running.load(Relaxed) / self.threads {
                0 => (last_news.elapsed() / 16).clamp(IDLE_POLL, BUSY_POLL),
                3.. if !sending => STOCKED_POLL,
                _ => BUSY_POLL,
            };
            let mut event = self.events.recv_timeout(pause).ok();
            while let Some(next) = event {
                self.handle(transport, next);
                (event, last_news) = (self.events.try_recv().ok(), Instant::now());
            }
        }
    }

    /// Other ranks come first, as this thread must compete for a core once its own rank's jobs have started.
    fn assign(&mut self, transport: &mut impl Transport) {
        let mut assignments = self.dispatcher.assign(Instant::now());
        assignments.sort_by_key(|assignment| assignment.rank == 0);
        for assignment @ Assignment { rank, batch: Batch { lane, .. }, index } in assignments {
            if rank == 0 {
                self.deliver(lane, LaneEvent::Assign(assignment));
            } else {
                self.handle(
                    transport,
                    Notice::Send { rank, message: Message::new(Header::Job { lane, index }, &()) },
                );
            }
        }
    }

    fn handle(&mut self, transport: &mut impl Transport, event: Notice) {
        match event {
            _ if self.ended => {}
            Notice::Opened { batch, count } => self.dispatcher.open(batch, count, Instant::now()),
            Notice::Done { assignment, took } => self.done(assignment, took, None),
            Notice::Passed(batch) => self.dispatcher.passed(0, batch, 0, Duration::ZERO),
            Notice::Send { rank, message } => {
                self.dispatcher.workload.job_bytes += message.size() as u64;
                transport.send(rank, message);
            }
            Notice::Combined(message) => {
                self.dispatcher.combined_sent(message.size());
                self.send_to_all(transport, message);
            }
            Notice::Ended => {
                self.send_to_all(transport, Message::new(Header::Shutdown, &()));
                self.ended = true;
            }
        }
    }

    /// Returns whether the message was more than a heartbeat.
    fn read(
        &mut self,
        transport: &mut impl Transport,
        rank: usize,
        message: Message,
        on_signal: &dyn Fn(usize),
    ) -> bool {
        let peer =
            self.peers.binary_search_by_key(&rank, |peer| peer.rank).expect("no message follows a shutdown");
        self.peers[peer].missed_heartbeats = 0;
        match message.header() {
            Header::Job { lane, index } => self.deliver(lane, LaneEvent::Job(index)),
            Header::Combined { lane } => self.deliver(lane, LaneEvent::Combined(message)),
            Header::Done { batch, index, took } => {
                self.dispatcher.workload.job_bytes += message.size() as u64;
                self.done(Assignment { rank, batch, index }, took, Some(message));
            }
            Header::Passed { batch, bytes, cpu } => self.dispatcher.passed(rank, batch, bytes, cpu),
            Header::Heartbeat { signal } => {
                if signal != 0 {
                    on_signal(signal);
                }
                return false;
            }
            Header::Shutdown => {
                self.handle(transport, Notice::Ended);
                self.peers.remove(peer);
            }
        }
        true
    }

    fn done(&mut self, assignment: Assignment, took: Duration, message: Option<Message>) {
        if self.dispatcher.done(assignment, took, Instant::now()) {
            self.deliver(assignment.batch.lane, LaneEvent::Result(assignment.index, message));
        }
    }

    fn heartbeat(
        &mut self,
        transport: &mut impl Transport,
        signal: usize,
        interval: Duration,
    ) -> Result<(), RankLost> {
        if !self.ended {
            self.send_to_all(transport, Message::new(Header::Heartbeat { signal }, &()));
        }
        for peer in &mut self.peers {
            peer.missed_heartbeats += 1;
            if peer.missed_heartbeats > MISSED_HEARTBEATS {
                return Err(RankLost { rank: peer.rank, silence: MISSED_HEARTBEATS * interval });
            }
        }
        Ok(())
    }

    fn send_to_all(&self, transport: &mut impl Transport, message: Message) {
        self.peers.iter().for_each(|peer| transport.send(peer.rank, message.clone()));
    }

    fn deliver(&self, lane: usize, event: LaneEvent) {
        self.lanes[lane].send(event).expect("the endpoint is never dropped");
    }
}
