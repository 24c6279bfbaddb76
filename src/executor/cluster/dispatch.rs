//! Which rank gets which job, and when. It sends nothing and reads no clock itself.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::LANES;
use super::message::Batch;

/// The most jobs that wait behind each running one, to hide the time that messages take.
const MOST_AHEAD: usize = 4;

/// Speculative execution: an idle rank repeats a job that has been out this many times as long as its own longest took.
const PATIENCE: u32 = 3;

/// Below this, lateness is the system's scheduling and not a slow rank.
const LEAST_PATIENCE: Duration = Duration::from_millis(10);

/// Combined results are kept until they are read, so all wait for a rank that has this many bytes to catch up on.
pub(super) const LARGEST_BACKLOG: usize = 256 << 20;

/// Totals since the ranks started, as rank 0 sees them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Workload {
    pub ranks: usize,
    pub threads: usize,
    pub batches: u64,
    pub jobs: u64,
    /// Jobs that were assigned again because they were late.
    pub repeated_jobs: u64,
    pub job_time: Duration,
    /// The sum over batches of the longest job, which no number of cores shortens.
    pub longest_job_time: Duration,
    /// Time between batches, when only rank 0's own work counted.
    pub serial_time: Duration,
    /// The CPU time of the other ranks.
    pub others_cpu: Duration,
    /// Jobs and their results.
    pub job_bytes: u64,
    /// What each other rank is sent in combined results.
    pub combined_bytes: u64,
    /// The jobs that other ranks have done, and that `job_bytes` is for.
    pub remote_jobs: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Assignment {
    pub rank: usize,
    pub batch: Batch,
    pub index: usize,
}

struct Rank {
    threads: usize,
    assignments: Vec<(Batch, usize)>,
    /// How many batches it has left behind in each lane.
    passed: [u64; LANES],
    backlog: usize,
    cpu: Duration,
}

struct Progress {
    count: usize,
    /// The first job that has not been assigned.
    next: usize,
    /// When each unfinished job was last assigned.
    out: BTreeMap<usize, Instant>,
    /// The longest job of each rank.
    longest: Vec<Option<Duration>>,
}

pub(super) struct Dispatcher {
    ranks: Vec<Rank>,
    open: BTreeMap<Batch, Progress>,
    longest_ever: Duration,
    idle_since: Option<Instant>,
    pub workload: Workload,
}

impl Dispatcher {
    pub fn new(threads: &[usize]) -> Dispatcher {
        let rank = |&threads| Rank {
            threads,
            assignments: Vec::new(),
            passed: [0; LANES],
            backlog: 0,
            cpu: Duration::ZERO,
        };
        Dispatcher {
            ranks: threads.iter().map(rank).collect(),
            open: BTreeMap::new(),
            longest_ever: Duration::ZERO,
            idle_since: None,
            workload: Workload { ranks: threads.len(), threads: threads.iter().sum(), ..Workload::default() },
        }
    }

    pub fn open(&mut self, batch: Batch, count: usize, now: Instant) {
        if count > 0 {
            self.workload.serial_time += now - self.idle_since.take().unwrap_or(now);
            let longest = vec![None; self.ranks.len()];
            self.open.insert(batch, Progress { count, next: 0, out: BTreeMap::new(), longest });
        }
    }

    /// Whether this is the job's first result.
    pub fn done(
        &mut self,
        Assignment { rank, batch, index }: Assignment,
        took: Duration,
        now: Instant,
    ) -> bool {
        self.ranks[rank].assignments.retain(|&assignment| assignment != (batch, index));
        let Some(progress) = self.open.get_mut(&batch) else { return false };
        if progress.out.remove(&index).is_none() {
            return false;
        }
        progress.longest[rank] = progress.longest[rank].max(Some(took));
        self.longest_ever = self.longest_ever.max(took);
        self.workload.jobs += 1;
        self.workload.remote_jobs += u64::from(rank > 0);
        self.workload.job_time += took;
        if progress.next == progress.count && progress.out.is_empty() {
            self.workload.batches += 1;
            self.workload.longest_job_time += progress.longest.iter().flatten().copied().fold(took, Ord::max);
            self.open.remove(&batch);
            self.idle_since = self.open.is_empty().then_some(now);
        }
        true
    }

    pub fn combined_sent(&mut self, bytes: usize) {
        self.ranks[1..].iter_mut().for_each(|rank| rank.backlog += bytes);
        // The checkpoint that the ranks start from is no part of a generation.
        self.workload.combined_bytes += if self.workload.batches > 0 { bytes as u64 } else { 0 };
    }

    pub fn passed(&mut self, rank: usize, batch: Batch, bytes: usize, cpu: Duration) {
        let rank = &mut self.ranks[rank];
        rank.assignments.retain(|assignment| assignment.0 != batch);
        rank.passed[batch.lane] = batch.number + 1;
        rank.backlog -= bytes;
        self.workload.others_cpu += cpu.saturating_sub(rank.cpu);
        rank.cpu = rank.cpu.max(cpu);
    }

    /// Gives each rank one job in turn, until none has room or there are no more.
    pub fn assign(&mut self, now: Instant) -> Vec<Assignment> {
        let mut assignments = Vec::new();
        if self.ranks.iter().any(|rank| rank.backlog > LARGEST_BACKLOG) {
            return assignments;
        }
        loop {
            let before = assignments.len();
            assignments.extend((0..self.ranks.len()).filter_map(|rank| self.assign_to(rank, now)));
            if assignments.len() == before {
                return assignments;
            }
        }
    }

    fn assign_to(&mut self, rank: usize, now: Instant) -> Option<Assignment> {
        let Rank { threads, assignments, passed, .. } = &mut self.ranks[rank];
        let waiting: usize = self.open.values().map(|progress| progress.count - progress.next).sum();
        // Queues shorten to nothing towards the end, so that all ranks finish together. Rank 0's does so first,
        // as it waits for no messages.
        let ahead = (waiting / self.workload.threads / if rank == 0 { 2 } else { 1 }).min(MOST_AHEAD);
        if assignments.len() >= *threads * (1 + ahead) {
            return None;
        }
        let mut within_reach =
            self.open.iter_mut().filter(|(batch, _)| passed[batch.lane] + 1 >= batch.number);
        let (batch, index) = within_reach.find_map(|(&batch, progress)| {
            let index = if progress.next < progress.count {
                progress.next += 1;
                progress.next - 1
            } else {
                let patience =
                    (PATIENCE * progress.longest[rank].unwrap_or(self.longest_ever)).max(LEAST_PATIENCE);
                let late = |&(&index, &lent): &(&usize, &Instant)| {
                    now - lent > patience && !assignments.contains(&(batch, index))
                };
                let measured = waiting == 0 && !self.longest_ever.is_zero();
                let (&index, _) = progress.out.iter().filter(|_| measured).rfind(late)?;
                self.workload.repeated_jobs += 1;
                index
            };
            progress.out.insert(index, now);
            Some((batch, index))
        })?;
        assignments.push((batch, index));
        Some(Assignment { rank, batch, index })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    fn batch(number: u64) -> Batch {
        Batch { number, lane: 0 }
    }

    /// How long one-thread ranks with these times for a job take over `count` jobs, in milliseconds.
    fn simulate(job_times: &[u32], count: usize) -> u32 {
        let (mut dispatcher, start) = (Dispatcher::new(&vec![1; job_times.len()]), Instant::now());
        dispatcher.open(batch(0), count, start);
        let mut queues = vec![Vec::new(); job_times.len()];
        let mut spent = vec![0; job_times.len()];
        for time in 0.. {
            let now = start + time * MS;
            for (rank, queue) in queues.iter_mut().enumerate().filter(|(_, queue)| !queue.is_empty()) {
                spent[rank] = (spent[rank] + 1) % job_times[rank];
                if spent[rank] == 0 {
                    dispatcher.done(queue.remove(0), job_times[rank] * MS, now);
                }
            }
            if dispatcher.workload.batches == 1 {
                assert_eq!(dispatcher.workload.jobs, count as u64);
                return time;
            }
            dispatcher
                .assign(now)
                .into_iter()
                .for_each(|assignment| queues[assignment.rank].push(assignment));
        }
        unreachable!()
    }

    #[test]
    fn a_slow_or_frozen_rank_does_not_hold_up_the_others() {
        assert_eq!(simulate(&[10; 4], 120), 300);
        assert_eq!(simulate(&[10; 3], 120), 400);
        assert!((360..400).contains(&simulate(&[10, 10, 30, 10], 120)));
        assert_eq!(simulate(&[10, 10, u32::MAX, 10], 120), 400);
        assert_eq!(simulate(&[10, u32::MAX], 2), 41);
    }

    #[test]
    fn a_rank_that_lags_gets_no_jobs_and_its_backlog_is_bounded() {
        let (mut dispatcher, now) = (Dispatcher::new(&[1, 1]), Instant::now());
        let ranks = |assignments: Vec<Assignment>| {
            assignments.iter().map(|assignment| assignment.rank).collect::<Vec<_>>()
        };
        dispatcher.passed(0, batch(1), 0, Duration::ZERO);
        dispatcher.combined_sent(LARGEST_BACKLOG + 1);
        dispatcher.open(batch(3), 2, now);
        assert_eq!(dispatcher.assign(now), []);
        dispatcher.passed(1, batch(0), 1, Duration::ZERO);
        assert_eq!(ranks(dispatcher.assign(now)), [0]);
        dispatcher.passed(1, batch(1), LARGEST_BACKLOG, Duration::ZERO);
        assert_eq!(ranks(dispatcher.assign(now)), [1]);
    }
}
