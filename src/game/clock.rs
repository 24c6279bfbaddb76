//! One player's time for a whole game.

use std::time::Duration;

/// A Fischer clock: the increment is added after each move that was made in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The time left. The next move must not take longer.
    pub remaining: Duration,
    /// The time gained by each move.
    pub increment: Duration,
}

impl Clock {
    /// A clock that shows `remaining`.
    pub fn new(remaining: Duration, increment: Duration) -> Clock {
        Clock { remaining, increment }
    }

    /// The clock after a move that took `spent`, or `None` if its flag fell.
    pub(crate) fn after(self, spent: Duration) -> Option<Clock> {
        let remaining = self.remaining.checked_sub(spent)?.saturating_add(self.increment);
        Some(Clock { remaining, ..self })
    }
}
