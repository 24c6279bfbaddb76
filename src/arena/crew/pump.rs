//! The one thread of a rank that talks to the others, and notices when one falls silent.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use super::dispatch::{Dispatcher, Loan};
use super::letter::{Batch, Letter, Subject};
use super::link::{Event, Link, Mail};
use super::{Crew, LANES};
use crate::arena::locked;

/// MPI can only be polled, and each poll interrupts a job. So the more work is in hand, the rarer they are.
const IDLE_POLL: Duration = Duration::from_micros(20);
const BUSY_POLL: Duration = Duration::from_millis(1);
const STOCKED_POLL: Duration = Duration::from_millis(8);

/// A rank is lost after this many of our own pulses, and not after a time, as a whole job may be suspended.
const MISSED_PULSES: u32 = 60;
pub(crate) const PULSE: Duration = Duration::from_millis(500);

/// Carries letters between ranks, each pair's in order. No call waits for another rank.
pub(crate) trait Post {
    fn send(&mut self, rank: usize, letter: Letter);

    fn receive(&mut self) -> Option<(usize, Letter)>;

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

pub(crate) struct Pump {
    link: &'static Link,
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
pub(crate) struct Shift(&'static Link);

impl Drop for Shift {
    fn drop(&mut self) {
        self.0.tell(Event::Ended);
    }
}

impl Pump {
    /// `threads` has an entry for each rank.
    pub fn new(rank: usize, threads: &[usize]) -> Pump {
        let dispatcher = Dispatcher::new(threads);
        let (link, events, lanes) = Link::new(rank, dispatcher.workload);
        let peers = if rank == 0 { 1..threads.len() } else { 0..1 };
        let peers = peers.map(|rank| Peer { rank, missed_pulses: 0 }).collect();
        let link = Box::leak(Box::new(link));
        Pump {
            link,
            threads: threads[rank],
            events,
            lanes,
            briefed: [false; LANES],
            dispatcher,
            peers,
            ended: false,
        }
    }

    pub fn crew(&self) -> Crew {
        Crew { link: Some(self.link), lane: 0 }
    }

    pub fn shift(&self) -> Shift {
        Shift(self.link)
    }

    /// Runs until rank 0's shift is over. A `signal` on any rank is passed to rank 0's.
    pub fn run(mut self, post: &mut impl Post, signal: &AtomicUsize, pulse: Duration) -> Result<(), Lost> {
        let (mut last_news, mut last_pulse) = (Instant::now(), Instant::now());
        loop {
            while let Some((rank, letter)) = post.receive() {
                if self.read(post, rank, letter, signal) {
                    last_news = Instant::now();
                }
            }
            self.lend(post);
            *locked(&self.link.workload) = self.dispatcher.workload;
            if last_pulse.elapsed() >= pulse {
                last_pulse = Instant::now();
                self.pulse(post, signal.load(Relaxed), pulse)?;
            }
            let sending = post.is_busy();
            if self.ended && self.peers.is_empty() && !sending {
                return Ok(());
            }

            let pause = match self.link.jobs_in_hand.load(Relaxed) / self.threads {
                0 => (last_news.elapsed() / 16).clamp(IDLE_POLL, BUSY_POLL),
                3.. if !sending => STOCKED_POLL,
                _ => BUSY_POLL,
            };
            let mut event = self.events.recv_timeout(pause).ok();
            while let Some(next) = event {
                self.handle(post, next);
                (event, last_news) = (self.events.try_recv().ok(), Instant::now());
            }
        }
    }

    /// Other ranks come first, as this thread must compete for a core once its own rank's jobs have started.
    fn lend(&mut self, post: &mut impl Post) {
        let mut loans = self.dispatcher.lend(Instant::now());
        loans.sort_by_key(|loan| loan.rank == 0);
        for loan @ Loan { rank, batch: Batch { lane, .. }, index } in loans {
            if rank == 0 || self.briefed[lane] {
                self.deliver(lane, Mail::Lend(loan));
            } else {
                self.handle(
                    post,
                    Event::Send { rank, letter: Letter::new(Subject::Job { lane, index }, &()) },
                );
            }
        }
    }

    fn handle(&mut self, post: &mut impl Post, event: Event) {
        match event {
            _ if self.ended => {}
            Event::Opened { batch, count, briefed } => {
                self.briefed[batch.lane] = briefed;
                self.dispatcher.open(batch, count, Instant::now());
            }
            Event::Done { loan, took } => self.done(loan, took, None),
            Event::Passed(batch) => self.dispatcher.passed(0, batch, 0, Duration::ZERO),
            Event::Send { rank, letter } => {
                self.dispatcher.workload.job_bytes += letter.size() as u64;
                post.send(rank, letter);
            }
            Event::Verdict(letter) => {
                self.dispatcher.verdict_sent(letter.size());
                self.send_to_all(post, letter);
            }
            Event::Ended => {
                self.send_to_all(post, Letter::new(Subject::Farewell, &()));
                self.ended = true;
            }
        }
    }

    /// Returns whether the letter was more than a pulse.
    fn read(&mut self, post: &mut impl Post, rank: usize, letter: Letter, stop: &AtomicUsize) -> bool {
        let peer =
            self.peers.binary_search_by_key(&rank, |peer| peer.rank).expect("no letter follows a farewell");
        self.peers[peer].missed_pulses = 0;
        match letter.subject() {
            Subject::Job { lane, index } => self.deliver(lane, Mail::Job(index, letter)),
            Subject::Verdict { lane } => self.deliver(lane, Mail::Verdict(letter)),
            Subject::Done { batch, index, took } => {
                self.dispatcher.workload.job_bytes += letter.size() as u64;
                self.done(Loan { rank, batch, index }, took, Some(letter));
            }
            Subject::Passed { batch, bytes, cpu } => self.dispatcher.passed(rank, batch, bytes, cpu),
            Subject::Pulse { signal } => {
                let _ = stop.compare_exchange(0, signal, Relaxed, Relaxed);
                return false;
            }
            Subject::Farewell => {
                self.handle(post, Event::Ended);
                self.peers.remove(peer);
            }
        }
        true
    }

    fn done(&mut self, loan: Loan, took: Duration, letter: Option<Letter>) {
        if self.dispatcher.done(loan, took, Instant::now()) {
            self.deliver(loan.batch.lane, Mail::Result(loan.index, letter));
        }
    }

    fn pulse(&mut self, post: &mut impl Post, signal: usize, interval: Duration) -> Result<(), Lost> {
        if !self.ended {
            self.send_to_all(post, Letter::new(Subject::Pulse { signal }, &()));
        }
        for peer in &mut self.peers {
            peer.missed_pulses += 1;
            if peer.missed_pulses > MISSED_PULSES {
                return Err(Lost { rank: peer.rank, silence: MISSED_PULSES * interval });
            }
        }
        Ok(())
    }

    fn send_to_all(&self, post: &mut impl Post, letter: Letter) {
        self.peers.iter().for_each(|peer| post.send(peer.rank, letter.clone()));
    }

    fn deliver(&self, lane: usize, mail: Mail) {
        self.lanes[lane].send(mail).expect("the link is never dropped");
    }
}
