//! Time management: turns limits and a clock into what one search may spend.

use std::time::{Duration, Instant};

use super::{Limit, Stop};
use crate::game::Clock;

/// Kept on the clock for delays that the search cannot see, such as a busy machine.
const MOVE_OVERHEAD: Duration = Duration::from_millis(50);

/// How many more moves a clock is expected to last for, when it does not say.
const DEFAULT_MOVES_TO_GO: u32 = 25;

/// A rough speed, for sizing the transposition table.
const NODES_PER_MICROSECOND: u128 = 4;

/// A table that fits the search is cheap to set up, and stays in the cache. So it has from 16 KB to its cap.
const FEWEST_ENTRIES: u64 = 1 << 10;
pub(crate) const DEFAULT_HASH_MEGABYTES: u32 = 64;

/// The largest cap and the most threads that a user may ask for. A 32-bit process has room for much less.
#[cfg(any(feature = "cli", feature = "checkerboard"))]
pub(crate) const MOST_HASH_MEGABYTES: u32 = if usize::BITS > 32 { 65_536 } else { 512 };
#[cfg(any(feature = "cli", feature = "checkerboard"))]
pub(crate) const MOST_THREADS: u32 = 256;

const ENTRY_BYTES: u64 = 16;

/// A budget with no time limit never reads the system clock, which WebAssembly lacks.
#[derive(Clone)]
pub(super) struct Budget {
    pub nodes: u64,
    pub depth: u32,
    /// Whether the limits choose the exact search.
    pub exact: bool,
    pub table_entries: usize,
    /// The transposition table starts no further growth after this.
    pub growth_deadline: Option<Instant>,
    /// The soft limit: no new iteration starts after this much searching.
    soft_time: Option<Duration>,
    /// The hard limit: the search is abandoned.
    deadline: Option<Instant>,
    stop: Option<Stop>,
}

impl Budget {
    /// For a move whose time starts now. `table_bytes` replaces the usual cap on the transposition table.
    pub fn new(limit: Limit, clock: Option<Clock>, stop: Option<Stop>, table_bytes: Option<u64>) -> Budget {
        let nodes = limit.nodes().unwrap_or(u64::MAX);
        let depth = limit.depth().unwrap_or(Limit::DEEPEST).clamp(1, Limit::DEEPEST);
        let (target, maximum) = clock.map(allot).unzip();
        let usual_time = limit.move_time().into_iter().chain(target).min();
        let expected = expected_nodes(limit, clock).min(1 << 32);
        let hard_time = limit.move_time().into_iter().chain(maximum).min();
        let most_bytes = table_bytes.unwrap_or(u64::from(DEFAULT_HASH_MEGABYTES) << 20);
        let most_entries = 1 << (most_bytes / ENTRY_BYTES).max(FEWEST_ENTRIES).ilog2();
        Budget {
            nodes,
            depth,
            exact: matches!(limit, Limit::Depth(_)),
            table_entries: (2 * expected).clamp(FEWEST_ENTRIES, most_entries).next_power_of_two() as usize,
            growth_deadline: usual_time.and_then(|time| from_now(time / 16)),
            // The next iteration would take about as long as all the others together.
            soft_time: target.map(|target| target / 2),
            deadline: hard_time.and_then(from_now),
            stop,
        }
    }

    /// No limit but the stop flag.
    pub fn until(stop: Stop) -> Budget {
        Budget::new(Limit::Open, None, Some(stop), None)
    }

    pub fn is_timed(&self) -> bool {
        self.deadline.is_some()
    }

    /// The soft limit of a search whose first iteration starts now. Unlike the hard limit, it leaves out the
    /// time taken to allocate tables, which on a busy machine could use all of it.
    pub fn soft_deadline(&self) -> Option<Instant> {
        self.soft_time.and_then(from_now)
    }

    /// Whether the hard limit has passed or the stop flag is raised.
    pub fn is_up(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.stop.as_ref().is_some_and(Stop::is_raised)
    }
}

/// About how many positions a search visits.
pub(crate) fn expected_nodes(limit: Limit, clock: Option<Clock>) -> u64 {
    let times = limit.move_time().into_iter().chain(clock.map(|clock| allot(clock).0));
    let in_time =
        times.map(|time| u64::try_from(time.as_micros() * NODES_PER_MICROSECOND).unwrap_or(u64::MAX));
    let in_depth = limit.depth().map(|depth| 1 << depth.clamp(1, 32));
    in_time.chain(in_depth).chain(limit.nodes()).min().unwrap_or(u64::MAX)
}

fn from_now(time: Duration) -> Option<Instant> {
    Instant::now().checked_add(time)
}

/// The time that a move should take, and the most that it may.
fn allot(clock: Clock) -> (Duration, Duration) {
    let usable = clock.remaining.saturating_sub(MOVE_OVERHEAD);
    let moves = clock.moves_to_go.map_or(DEFAULT_MOVES_TO_GO, u32::from);
    let target = (usable / moves).saturating_add(clock.increment / 4 * 3);
    // The last two moves before a time control may take more than a third of what is left.
    let maximum = target.saturating_mul(3).min((usable / 3).max(usable / 5 * 4 / moves));
    (target.min(maximum), maximum)
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroU32;

    use super::*;

    #[test]
    fn a_clock_never_runs_out_even_if_every_move_takes_the_most_it_may() {
        for (start, increment) in [(60, 0), (1_000, 0), (100, 5_000), (300_000, 1_000)] {
            for control in [0, 1, 2, 40] {
                let mut clock = Clock::new(Duration::from_millis(start), Duration::from_millis(increment));
                for played in 0..500 {
                    clock.moves_to_go = NonZeroU32::new(u32::saturating_sub(control, played));
                    clock = clock.after(allot(clock).1).unwrap();
                    assert!(clock.remaining >= MOVE_OVERHEAD);
                }
            }
        }
    }

    #[test]
    fn the_time_is_shared_among_the_moves_to_go() {
        let clock = Clock::new(Duration::from_secs(10) + MOVE_OVERHEAD, Duration::ZERO);
        let target = |moves| allot(Clock { moves_to_go: NonZeroU32::new(moves), ..clock }).0.as_millis();
        assert_eq!([0, 1, 2, 10, 100].map(target), [400, 8_000, 4_000, 1_000, 100]);
    }

    #[test]
    fn a_long_search_fills_the_table_size_that_it_is_given_and_no_more() {
        let table = |megabytes: Option<u64>| {
            let bytes = megabytes.map(|size| size << 20);
            (Budget::new(Limit::Open, None, None, bytes).table_entries as u64 * ENTRY_BYTES) >> 20
        };
        assert_eq!([None, Some(8), Some(100), Some(512)].map(table), [64, 8, 64, 512]);
    }

    #[test]
    fn slow_preparation_does_not_use_up_the_soft_limit() {
        let clock = Clock::new(Duration::from_millis(100), Duration::ZERO);
        let budget = Budget::new(Limit::Open, Some(clock), None, None);
        std::thread::sleep(allot(clock).0);
        let prepared = Instant::now();
        assert!(budget.soft_deadline().unwrap() >= prepared + allot(clock).0 / 2);
    }
}
