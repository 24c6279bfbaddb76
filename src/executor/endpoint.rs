//! A batch as the thread that wants its verdict lives it, on rank 0 and on the others.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use super::dispatch::Assignment;
use super::message::{Batch, Message, Subject};
use super::{Wire, Workload};
use crate::sync::locked;

/// How many sequences of batches can run at once.
pub(crate) const LANES: usize = 64;

/// From this rank's threads to its pump.
pub(super) enum Event {
    Opened {
        batch: Batch,
        count: usize,
        briefed: bool,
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
    Verdict(Message),
    Ended,
}

/// From the pump to a lane. All of one batch's mail comes before any of the next's.
pub(super) enum Mail {
    Lend(Assignment),
    /// The first result of a job. Rank 0's own come without a letter.
    Result(usize, Option<Message>),
    Job(usize, Message),
    Verdict(Message),
}

struct Lane {
    mail: Receiver<Mail>,
    batches: u64,
}

pub(super) struct Endpoint {
    pub rank: usize,
    /// Jobs that this rank's threads have been given and not finished.
    pub jobs_in_hand: AtomicUsize,
    pub workload: Mutex<Workload>,
    events: Sender<Event>,
    lanes: Vec<Mutex<Lane>>,
}

impl Endpoint {
    pub fn new(rank: usize, workload: Workload) -> (Endpoint, Receiver<Event>, Vec<Sender<Mail>>) {
        let (events, inbox) = mpsc::channel();
        let (senders, receivers): (Vec<_>, Vec<_>) = (0..LANES).map(|_| mpsc::channel()).unzip();
        let lanes = receivers.into_iter().map(|mail| Mutex::new(Lane { mail, batches: 0 })).collect();
        let (jobs_in_hand, workload) = (AtomicUsize::new(0), Mutex::new(workload));
        (Endpoint { rank, jobs_in_hand, workload, events, lanes }, inbox, senders)
    }

    pub fn workload(&self) -> Workload {
        *locked(&self.workload)
    }

    /// The pump is gone only when the process is about to end.
    pub fn tell(&self, event: Event) {
        let _ = self.events.send(event);
    }

    pub fn lead<B: Wire, T: Wire, V: Wire>(
        &self,
        lane: usize,
        count: usize,
        brief: impl Fn(usize) -> B + Sync,
        job: impl Fn(usize, B) -> T + Sync,
        combine: impl FnOnce(Vec<T>) -> V,
    ) -> V {
        let mut inbox = locked(&self.lanes[lane]);
        let batch = inbox.next_batch(lane);
        let results: Vec<Mutex<Option<T>>> = (0..count).map(|_| Mutex::new(None)).collect();
        let closed = AtomicBool::new(false);
        let run = |assignment: Assignment| {
            let started = Instant::now();
            let result = job(assignment.index, brief(assignment.index));
            *locked(&results[assignment.index]) = Some(result);
            Event::Done { assignment, took: started.elapsed() }
        };
        self.tell(Event::Opened { batch, count, briefed: size_of::<B>() > 0 });
        let verdict = rayon::in_place_scope(|scope| {
            let mut missing = count;
            while missing > 0 {
                match inbox.wait() {
                    Mail::Lend(assignment @ Assignment { rank: 0, .. }) => {
                        self.start(scope, &closed, move || run(assignment))
                    }
                    Mail::Lend(Assignment { rank, index, .. }) => {
                        let message = Message::new(Subject::Job { lane, index }, &brief(index));
                        self.tell(Event::Send { rank, message });
                    }
                    Mail::Result(index, message) => {
                        message.inspect(|message| *locked(&results[index]) = Some(message.body()));
                        missing -= 1;
                    }
                    Mail::Job(..) | Mail::Verdict(_) => unreachable!("rank 0 takes no orders"),
                }
            }
            closed.store(true, Relaxed);
            let verdict =
                combine(results.iter().map(|result| locked(result).take().expect("it is done")).collect());
            self.tell(Event::Verdict(Message::new(Subject::Verdict { lane }, &verdict)));
            verdict
        });
        self.tell(Event::Passed(batch));
        verdict
    }

    pub fn follow<B: Wire, T: Wire, V: Wire>(&self, lane: usize, job: impl Fn(usize, B) -> T + Sync) -> V {
        let mut inbox = locked(&self.lanes[lane]);
        let batch = inbox.next_batch(lane);
        let closed = AtomicBool::new(false);
        let run = |index: usize, message: Message| {
            let started = Instant::now();
            let result = job(index, message.body());
            let message = Message::new(Subject::Done { batch, index, took: started.elapsed() }, &result);
            Event::Send { rank: 0, message }
        };
        let verdict = rayon::in_place_scope(|scope| {
            let mut unstarted = Vec::new();
            loop {
                // A rank that is catching up finds the verdict behind its jobs, and so starts none of them.
                let mail = inbox.mail.try_recv().unwrap_or_else(|_| {
                    for (index, message) in unstarted.drain(..) {
                        self.start(scope, &closed, move || run(index, message));
                    }
                    inbox.wait()
                });
                match mail {
                    Mail::Job(index, message) => unstarted.push((index, message)),
                    Mail::Verdict(message) => {
                        closed.store(true, Relaxed);
                        return message;
                    }
                    Mail::Lend(_) | Mail::Result(..) => unreachable!("only rank 0 lends"),
                }
            }
        });
        let passed = Subject::Passed { batch, bytes: verdict.size(), cpu: ProcessTime::now().as_duration() };
        self.tell(Event::Send { rank: 0, message: Message::new(passed, &()) });
        verdict.body()
    }

    /// Runs a job on the pool, unless its batch has closed by then.
    fn start<'a>(
        &'a self,
        scope: &rayon::Scope<'a>,
        closed: &'a AtomicBool,
        job: impl FnOnce() -> Event + Send + 'a,
    ) {
        self.jobs_in_hand.fetch_add(1, Relaxed);
        scope.spawn(move |_| {
            let report = (!closed.load(Relaxed)).then(job);
            self.jobs_in_hand.fetch_sub(1, Relaxed);
            report.into_iter().for_each(|report| self.tell(report));
        });
    }
}

impl Lane {
    fn next_batch(&mut self, lane: usize) -> Batch {
        self.batches += 1;
        Batch { number: self.batches - 1, lane }
    }

    /// Once the pump has ended, the batch is never finished: the process exits around it.
    fn wait(&self) -> Mail {
        self.mail.recv().unwrap_or_else(|_| {
            loop {
                std::thread::park();
            }
        })
    }
}
