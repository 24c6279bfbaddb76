//! Ranks as threads of one process, with channels as the transport.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use super::event_loop::{RankLost, Transport};
use super::message::Message;
use super::{Cancelled, EventLoop, Executor, HEARTBEAT};

struct Channels {
    rank: usize,
    all: Vec<Sender<(usize, Message)>>,
    own: Receiver<(usize, Message)>,
}

impl Transport for Channels {
    fn send(&mut self, rank: usize, message: Message) {
        let _ = self.all[rank].send((self.rank, message));
    }

    fn receive(&mut self) -> Option<(usize, Message)> {
        self.own.try_recv().ok()
    }

    fn is_busy(&mut self) -> bool {
        false
    }
}

fn transports(ranks: usize) -> Vec<Channels> {
    let (all, own): (Vec<_>, Vec<_>) = (0..ranks).map(|_| mpsc::channel()).unzip();
    own.into_iter().enumerate().map(|(rank, own)| Channels { rank, all: all.clone(), own }).collect()
}

/// What `work` returns on each rank, given its number.
fn on_ranks<T: Send>(threads: &[usize], work: impl Fn(usize, Executor) -> T + Sync) -> Vec<T> {
    thread::scope(|scope| {
        let start = |mut transport: Channels| {
            let (rank, event_loop, work) = (transport.rank, EventLoop::new(transport.rank, threads), &work);
            let (executor, shutdown_guard) =
                (event_loop.executor(), (rank == 0).then(|| event_loop.shutdown_guard()));
            scope.spawn(move || event_loop.run(&mut transport, &|| 0, &drop, HEARTBEAT).unwrap());
            scope.spawn(move || (work(rank, executor), drop(shutdown_guard)).0)
        };
        let ranks: Vec<_> = transports(threads.len()).into_iter().map(start).collect();
        ranks.into_iter().map(|rank| rank.join().unwrap()).collect()
    })
}

/// Lanes of batches, each of which depends on the order of the last one's results.
fn chain(rank: usize, executor: Executor) -> Vec<String> {
    let start = executor.broadcast(|| format!("from {rank}")).unwrap();
    executor.in_parallel(3, |lane, executor| {
        (0..20).fold(start.clone(), |last, count| {
            let job = |index| format!("{}{lane}{index}", &last[last.len() / 2..][..3]);
            let shared = |executor: &Executor| {
                executor.map_reduce(count, job, |all| format!("{start}{}", all.concat()))
            };
            let (local, shared) = executor.join_local(|executor| executor.map_locally(3, job), shared);
            local.unwrap().concat() + &shared.unwrap()
        })
    })
}

#[test]
fn every_rank_gets_what_one_process_gets() {
    for threads in [&[1][..], &[1, 1], &[2, 1, 3, 1]] {
        assert_eq!(on_ranks(threads, chain), vec![chain(0, Executor::default()); threads.len()]);
    }
}

#[test]
fn a_rank_that_starts_after_the_rest_have_finished_catches_up() {
    let finished = AtomicUsize::new(0);
    let results = on_ranks(&[1; 3], |rank, executor| {
        while rank == 1 && finished.load(Relaxed) < 2 {
            thread::sleep(Duration::from_millis(1));
        }
        (chain(rank, executor), finished.fetch_add(1, Relaxed)).0
    });
    assert_eq!(results, vec![chain(0, Executor::default()); 3]);
}

#[test]
fn silence_is_noticed_at_either_end() {
    for rank in [0, 1] {
        let heartbeat = Duration::from_millis(1);
        let ending =
            EventLoop::new(rank, &[1, 1]).run(&mut transports(2).remove(rank), &|| 0, &drop, heartbeat);
        assert_eq!(ending, Err(RankLost { rank: 1 - rank, silence: 60 * heartbeat }));
    }
}

#[test]
fn rank_0_stops_waiting_for_the_others_once_it_is_cancelled() {
    let event_loop = EventLoop::new(0, &[1, 1]);
    let executor = event_loop.executor();
    thread::scope(|scope| {
        scope.spawn(|| executor.stop.raise());
        assert_eq!(executor.map_reduce(5, |index| index, |all| all), Err(Cancelled));
    });
    assert_eq!(executor.workload().map(|all| (all.ranks, all.jobs)), Some((2, 0)));
}
