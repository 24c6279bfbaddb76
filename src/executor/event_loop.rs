//! The one thread of a rank that talks to the others, and notices when one falls silent.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use super::dispatch::{Assignment, Dispatcher};
use super::endpoint::{Endpoint, Event, Mail};
use super::message::{Batch, Message, Subject};
use super::{Executor, LANES};
use crate::sync::locked;

/// MPI can only be polled, and each poll interrupts a job. So the more work is in hand, the rarer they are.
const IDLE_POLL: Duration = Duration::from_micros(20);
const BUSY_POLL: Duration = Duration::from_millis(1);
const STOCKED_POLL: Duration = Duration::from_millis(8);

/// A rank is lost after this many of our own pulses, and not after a time, as a whole job may be suspended.
const MISSED_PULSES: u32 = 60;
pub(crate) const HEARTBEAT: Duration = Duration::from_millis(500);

/// Carries letters between ranks, each pair's in order. No call waits for another rank.
pub(crate) trait Transport {
    fn send(&mut self, rank: usize, message: Message);

    fn receive(&mut self) -> Option<(usize, Message)>;

    /// Moves letters along, and says whether any is still on its way in or out.
    fn is_busy(&mut self) -> bool;
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("rank {rank} has not been heard from for {} seconds", silence.as_secs())]
pub(crate) struct Lost {
    pub rank: usize,
    pub silence: Duration,
}

/// A rank that this one talks to.
struct Peer {
    rank: usize,
    missed_pulses: u32,
}

pub(crate) struct EventLoop {
    endpoint: &'static Endpoint,
    threads: usize,
    events: Receiver<Event>,
    lanes: Vec<Sender<Mail>>,
    /// Whether the jobs of each lane's batch have briefs, which only the lane can write.
    briefed: [bool; LANES],
    /// Idle on the other ranks.
    dispatcher: Dispatcher,
    /// Those that have not said farewell, in order.
    peers: Vec<Peer>,
    ended: bool,
}

/// Dismisses the other ranks when it is dropped on rank 0.
pub(crate) struct Shift(&'static Endpoint);

impl Drop for Shift {
    fn drop(&mut self) {
        self.0.tell(Event::Ended);
    }
}

impl EventLoop {
    /// `threads` has an entry for each rank.
    pub fn new(rank: usize, threads: &[usize]) -> EventLoop {
        let dispatcher = Dispatcher::new(threads);
        let (endpoint, events, lanes) = Endpoint::new(rank, dispatcher.workload);
        let peers = if rank == 0 { 1..threads.len() } else { 0..1 };
        let peers = peers.map(|rank| Peer { rank, missed_pulses: 0 }).collect();
        let endpoint = Box::leak(Box::new(endpoint));
        EventLoop {
            endpoint,
            threads: threads[rank],
            events,
            lanes,
            briefed: [false; LANES],
            dispatcher,
            peers,
            ended: false,
        }
    }

    pub fn executor(&self) -> Executor {
        Executor { endpoint: Some(self.endpoint), lane: 0 }
    }

    pub fn shift(&self) -> Shift {
        Shift(self.endpoint)
    }

    /// Runs until rank 0's shift is over. A `signal` on any rank is passed to rank 0's.
    pub fn run(
        mut self,
        transport: &mut impl Transport,
        signal: &AtomicUsize,
        heartbeat: Duration,
    ) -> Result<(), Lost> {
        let (mut last_news, mut last_pulse) = (Instant::now(), Instant::now());
        loop {
            while let Some((rank, message)) = transport.receive() {
                if self.read(transport, rank, message, signal) {
                    last_news = Instant::now();
                }
            }
            self.lend(transport);
            *locked(&self.endpoint.workload) = self.dispatcher.workload;
            if last_pulse.elapsed() >= heartbeat {
                last_pulse = Instant::now();
                self.heartbeat(transport, signal.load(Relaxed), heartbeat)?;
            }
            let sending = transport.is_busy();
            if self.ended && self.peers.is_empty() && !sending {
                return Ok(());
            }

            let pause = match self.endpoint.jobs_in_hand.load(Relaxed) / self.threads {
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
    fn lend(&mut self, transport: &mut impl Transport) {
        let mut assignments = self.dispatcher.lend(Instant::now());
        assignments.sort_by_key(|assignment| assignment.rank == 0);
        for assignment @ Assignment { rank, batch: Batch { lane, .. }, index } in assignments {
            if rank == 0 || self.briefed[lane] {
                self.deliver(lane, Mail::Lend(assignment));
            } else {
                self.handle(
                    transport,
                    Event::Send { rank, message: Message::new(Subject::Job { lane, index }, &()) },
                );
            }
        }
    }

    fn handle(&mut self, transport: &mut impl Transport, event: Event) {
        match event {
            _ if self.ended => {}
            Event::Opened { batch, count, briefed } => {
                self.briefed[batch.lane] = briefed;
                self.dispatcher.open(batch, count, Instant::now());
            }
            Event::Done { assignment, took } => self.done(assignment, took, None),
            Event::Passed(batch) => self.dispatcher.passed(0, batch, 0, Duration::ZERO),
            Event::Send { rank, message } => {
                self.dispatcher.workload.job_bytes += message.size() as u64;
                transport.send(rank, message);
            }
            Event::Verdict(message) => {
                self.dispatcher.verdict_sent(message.size());
                self.send_to_all(transport, message);
            }
            Event::Ended => {
                self.send_to_all(transport, Message::new(Subject::Farewell, &()));
                self.ended = true;
            }
        }
    }

    /// Returns whether the letter was more than a pulse.
    fn read(
        &mut self,
        transport: &mut impl Transport,
        rank: usize,
        message: Message,
        stop: &AtomicUsize,
    ) -> bool {
        let peer =
            self.peers.binary_search_by_key(&rank, |peer| peer.rank).expect("no letter follows a farewell");
        self.peers[peer].missed_pulses = 0;
        match message.subject() {
            Subject::Job { lane, index } => self.deliver(lane, Mail::Job(index, message)),
            Subject::Verdict { lane } => self.deliver(lane, Mail::Verdict(message)),
            Subject::Done { batch, index, took } => {
                self.dispatcher.workload.job_bytes += message.size() as u64;
                self.done(Assignment { rank, batch, index }, took, Some(message));
            }
            Subject::Passed { batch, bytes, cpu } => self.dispatcher.passed(rank, batch, bytes, cpu),
            Subject::Heartbeat { signal } => {
                let _ = stop.compare_exchange(0, signal, Relaxed, Relaxed);
                return false;
            }
            Subject::Farewell => {
                self.handle(transport, Event::Ended);
                self.peers.remove(peer);
            }
        }
        true
    }

    fn done(&mut self, assignment: Assignment, took: Duration, message: Option<Message>) {
        if self.dispatcher.done(assignment, took, Instant::now()) {
            self.deliver(assignment.batch.lane, Mail::Result(assignment.index, message));
        }
    }

    fn heartbeat(
        &mut self,
        transport: &mut impl Transport,
        signal: usize,
        interval: Duration,
    ) -> Result<(), Lost> {
        if !self.ended {
            self.send_to_all(transport, Message::new(Subject::Heartbeat { signal }, &()));
        }
        for peer in &mut self.peers {
            peer.missed_pulses += 1;
            if peer.missed_pulses > MISSED_PULSES {
                return Err(Lost { rank: peer.rank, silence: MISSED_PULSES * interval });
            }
        }
        Ok(())
    }

    fn send_to_all(&self, transport: &mut impl Transport, message: Message) {
        self.peers.iter().for_each(|peer| transport.send(peer.rank, message.clone()));
    }

    fn deliver(&self, lane: usize, mail: Mail) {
        self.lanes[lane].send(mail).expect("the link is never dropped");
    }
}
