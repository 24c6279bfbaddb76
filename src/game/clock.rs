//! One player's time for a whole game.

use std::num::NonZeroU32;
use std::time::Duration;

/// A Fischer clock: the increment is added after each move that was made in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The time left. The next move must not take longer.
    pub remaining: Duration,
    /// The time gained by each move.
    pub increment: Duration,
    /// The moves until more time is added, where another program keeps the clock and says so.
    pub(crate) moves_to_go: Option<NonZeroU32>,
}

impl Clock {
    /// A clock that shows `remaining`.
    pub fn new(remaining: Duration, increment: Duration) -> Clock {
        Clock { remaining, increment, moves_to_go: None }
    }

    /// The clock after a move that took `spent`, or `None` if its flag fell.
    pub(crate) fn after(self, spent: Duration) -> Option<Clock> {
        let remaining = self.remaining.checked_sub(spent)?.saturating_add(self.increment);
        Some(Clock { remaining, ..self })
    }
}
