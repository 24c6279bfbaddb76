//! How much a search may do.

use std::time::{Duration, Instant};

use crate::game::Clock;
use crate::search::{Limit, Stop};

/// Kept on the clock for delays that the search cannot see, such as a busy machine.
const CLOCK_RESERVE: Duration = Duration::from_millis(50);

/// How many more moves a clock is expected to last for.
const MOVES_TO_PLAN_FOR: u32 = 25;

/// A rough speed, for sizing the table.
const NODES_PER_MICROSECOND: u128 = 4;

/// From 16 KB to 64 MB. A table that fits the search is cheap to set up, and stays in the cache.
const TABLE_ENTRIES: [u64; 2] = [1 << 10, 1 << 22];

#[derive(Clone)]
pub(crate) struct Budget {
    pub nodes: u64,
    pub depth: u32,
    pub(super) table_entries: usize,
    /// No new depth starts after this.
    last_start: Option<Instant>,
    deadline: Option<Instant>,
    stop: Option<Stop>,
}

impl Budget {
    /// For a search that starts now. A depth here only caps the deepening.
    pub fn new(limit: Limit, clock: Option<Clock>, stop: Option<Stop>) -> Budget {
        let (nodes, move_time, depth) = match limit {
            Limit::Depth(depth) => (u64::MAX, None, depth),
            Limit::Nodes(nodes) => (nodes, None, Limit::DEEPEST),
            Limit::MoveTime(time) => (u64::MAX, Some(time), Limit::DEEPEST),
            Limit::Open => (u64::MAX, None, Limit::DEEPEST),
        };
        let (start, (usual, longest)) = (Instant::now(), clock.map(share_of).unzip());
        let in_time = move_time.into_iter().chain(usual).map(|time| time.as_micros() * NODES_PER_MICROSECOND);
        let expected = in_time.fold(u128::from(nodes.min(1 << depth.min(32))), u128::min) as u64;
        Budget {
            nodes,
            depth,
            table_entries: (2 * expected).clamp(TABLE_ENTRIES[0], TABLE_ENTRIES[1]).next_power_of_two()
                as usize,
            // The next depth would take about as long as all the others together.
            last_start: usual.and_then(|usual| start.checked_add(usual / 2)),
            deadline: move_time.into_iter().chain(longest).min().and_then(|time| start.checked_add(time)),
            stop,
        }
    }

    pub fn is_timed(&self) -> bool {
        self.deadline.is_some()
    }

    pub(super) fn allows_another_depth(&self) -> bool {
        self.last_start.is_none_or(|last| Instant::now() < last)
    }

    pub fn is_up(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.stop.as_ref().is_some_and(Stop::is_raised)
    }
}

/// The time that a move should take, and the most that it may.
fn share_of(clock: Clock) -> (Duration, Duration) {
    let usable = clock.remaining.saturating_sub(CLOCK_RESERVE);
    let usual = (usable / MOVES_TO_PLAN_FOR).saturating_add(clock.increment / 4 * 3);
    let longest = usual.saturating_mul(3).min(usable / 3);
    (usual.min(longest), longest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_never_runs_out_even_if_every_move_takes_the_most_it_may() {
        for (start, increment) in [(60, 0), (1_000, 0), (100, 5_000), (300_000, 1_000)] {
            let mut clock = Clock::new(Duration::from_millis(start), Duration::from_millis(increment));
            for _ in 0..500 {
                clock = clock.after(share_of(clock).1).unwrap();
                assert!(clock.remaining >= CLOCK_RESERVE);
            }
        }
    }
}
