//! Running one batch across ranks: rank 0 leads it, and the others follow.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use parking_lot::Mutex;

use super::dispatch::Assignment;
use super::message::{Batch, Header, Message};
use super::{Cancelled, LANES, Wire, Workload};
use crate::support::Stop;

/// How often rank 0 looks at its stop flag while it waits for results.
const STOP_POLL: Duration = Duration::from_millis(50);

/// From this rank's threads to its event loop.
pub(super) enum Notice {
    Opened {
        batch: Batch,
        count: usize,
    },
    /// A job of rank 0's own, whose result is in its place already.
    Done {
        assignment: Assignment,
        took: Duration,
    },
    /// Rank 0 has no job of this batch left running.
    Passed(Batch),
    Send {
        rank: usize,
        message: Message,
    },
    Combined(Message),
    Ended,
}

/// From the event loop to a lane. All of one batch's events come before any of the next's.
pub(super) enum LaneEvent {
    /// A job for rank 0 itself.
    Assign(Assignment),
    /// The first result of a job. Rank 0's own come without a message.
    Result(usize, Option<Message>),
    Job(usize),
    Combined(Message),
}

struct Lane {
    events: Receiver<LaneEvent>,
    batches: u64,
}

pub(crate) struct Endpoint {
    pub rank: usize,
    /// Jobs that this rank's threads have been given and not finished.
    pub jobs_running: AtomicUsize,
    pub workload: Mutex<Workload>,
    events: Sender<Notice>,
    lanes: Vec<Mutex<Lane>>,
}

impl Endpoint {
    pub(super) fn new(
        rank: usize,
        workload: Workload,
    ) -> (Endpoint, Receiver<Notice>, Vec<Sender<LaneEvent>>) {
        let (events, inbox) = mpsc::channel();
        let (senders, receivers): (Vec<_>, Vec<_>) = (0..LANES).map(|_| mpsc::channel()).unzip();
        let lanes = receivers.into_iter().map(|events| Mutex::new(Lane { events, batches: 0 })).collect();
        let (jobs_running, workload) = (AtomicUsize::new(0), Mutex::new(workload));
        (Endpoint { rank, jobs_running, workload, events, lanes }, inbox, senders)
    }

    pub fn workload(&self) -> Workload {
        *self.workload.lock()
    }

    /// The event loop is gone only when the process is about to end.
    pub(super) fn notify(&self, event: Notice) {
        let _ = self.events.send(event);
    }

    pub fn lead<T: Wire, V: Wire>(
        &self,
        lane: usize,
        stop: &Stop,
        count: usize,
        job: impl Fn(usize) -> T + Sync,
        combine: impl FnOnce(Vec<T>) -> V,
    ) -> Result<V, Cancelled> {
        let mut inbox = self.lanes[lane].lock();
        let batch = inbox.next_batch(lane);
        let results: Vec<Mutex<Option<T>>> = (0..count).map(|_| Mutex::new(None)).collect();
        let closed = AtomicBool::new(false);
        let run = |assignment: Assignment| {
            let started = Instant::now();
            let result = job(assignment.index);
            *results[assignment.index].lock() = Some(result);
            Notice::Done { assignment, took: started.elapsed() }
        };
        self.notify(Notice::Opened { batch, count });
        let combined = rayon::in_place_scope(|scope| {
            let mut missing = count;
            while missing > 0 && !stop.is_raised() {
                let Ok(event) = inbox.events.recv_timeout(STOP_POLL) else { continue };
                match event {
                    LaneEvent::Assign(assignment) => self.start(scope, &closed, move || run(assignment)),
                    LaneEvent::Result(index, message) => {
                        message.inspect(|message| *results[index].lock() = Some(message.body()));
                        missing -= 1;
                    }
                    LaneEvent::Job(..) | LaneEvent::Combined(_) => unreachable!("rank 0 takes no orders"),
                }
            }
            closed.store(true, Relaxed);
            Cancelled::check(stop)?;
            let combined =
                combine(results.iter().map(|result| result.lock().take().expect("it is done")).collect());
            self.notify(Notice::Combined(Message::new(Header::Combined { lane }, &combined)));
            Ok(combined)
        })?;
        self.notify(Notice::Passed(batch));
        Ok(combined)
    }

    pub fn follow<T: Wire, V: Wire>(&self, lane: usize, job: impl Fn(usize) -> T + Sync) -> V {
        let mut inbox = self.lanes[lane].lock();
        let batch = inbox.next_batch(lane);
        let closed = AtomicBool::new(false);
        let run = |index: usize| {
            let started = Instant::now();
            let result = job(index);
            let message = Message::new(Header::Done { batch, index, took: started.elapsed() }, &result);
            Notice::Send { rank: 0, message }
        };
        let combined = rayon::in_place_scope(|scope| {
            let mut unstarted = Vec::new();
            loop {
                // A rank that is catching up finds the combined result behind its jobs, and so starts none of them.
                let event = inbox.events.try_recv().unwrap_or_else(|_| {
                    for index in unstarted.drain(..) {
                        self.start(scope, &closed, move || run(index));
                    }
                    inbox.wait()
                });
                match event {
                    LaneEvent::Job(index) => unstarted.push(index),
                    LaneEvent::Combined(message) => {
                        closed.store(true, Relaxed);
                        return message;
                    }
                    LaneEvent::Assign(_) | LaneEvent::Result(..) => unreachable!("only rank 0 assigns jobs"),
                }
            }
        });
        let passed = Header::Passed { batch, bytes: combined.size(), cpu: ProcessTime::now().as_duration() };
        self.notify(Notice::Send { rank: 0, message: Message::new(passed, &()) });
        combined.body()
    }

    /// Runs a job on the pool, unless its batch has closed by then.
    fn start<'a>(
        &'a self,
        scope: &rayon::Scope<'a>,
        closed: &'a AtomicBool,
        job: impl FnOnce() -> Notice + Send + 'a,
    ) {
        self.jobs_running.fetch_add(1, Relaxed);
        scope.spawn(move |_| {
            let report = (!closed.load(Relaxed)).then(job);
            self.jobs_running.fetch_sub(1, Relaxed);
            report.into_iter().for_each(|report| self.notify(report));
        });
    }
}

impl Lane {
    fn next_batch(&mut self, lane: usize) -> Batch {
        self.batches += 1;
        Batch { number: self.batches - 1, lane }
    }

    /// Once the event loop has ended, the batch is never finished: the process exits around it.
    fn wait(&self) -> LaneEvent {
        self.events.recv().unwrap_or_else(|_| {
            loop {
                std::thread::park();
            }
        })
    }
}
