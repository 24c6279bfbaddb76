//! The arguments of `getmove` that say how long the engine may think.

#[cfg(any(feature = "checkerboard", test))]
use std::time::Duration;

use crate::game::{Clock, Limit};

/// The bit of `info` that says that this move does not follow on from the last.
pub(super) const RESET_MOVES: i32 = 1;

/// By bits 2 and 3 of `info`. With 0 there is no clock.
const CLOCK_UNITS_MS: [u64; 4] = [0, 1, 10, 100];

/// With a clock, the halves of `more_info` give its time and its increment.
#[derive(Clone, Copy, Debug)]
pub(super) struct Timing {
    pub seconds: f64,
    pub info: i32,
    pub more_info: i32,
}

impl Timing {
    /// A time for each move outranks a clock. With neither, a move takes a second.
    ///
    /// It is given as an average. An engine that is told to keep to it exactly uses far less than ours would.
    #[cfg(feature = "cli")]
    pub fn new(limit: Limit, clock: Option<Clock>) -> Timing {
        let Some(clock) = clock.filter(|_| limit.move_time().is_none()) else {
            let seconds = limit.move_time().map_or(1.0, |time| time.as_secs_f64());
            return Timing { seconds, info: 0, more_info: 0 };
        };
        let times = [clock.remaining, clock.increment].map(|time| time.as_millis() as u64);
        let fits = |&unit: &usize| times.iter().all(|time| time / CLOCK_UNITS_MS[unit] <= u16::MAX.into());
        let unit = (1..CLOCK_UNITS_MS.len()).find(fits).unwrap_or(CLOCK_UNITS_MS.len() - 1);
        let [remaining, increment] =
            times.map(|time| (time / CLOCK_UNITS_MS[unit]).min(u16::MAX.into()) as i32);
        // An engine that knows no clock goes by this.
        let seconds = (clock.remaining / 30 + clock.increment / 2).min(clock.remaining / 4).as_secs_f64();
        Timing { seconds, info: (unit as i32) << 2, more_info: remaining << 16 | increment }
    }

    #[cfg(any(feature = "checkerboard", test))]
    pub fn limit_and_clock(self) -> (Limit, Option<Clock>) {
        let unit = CLOCK_UNITS_MS[(self.info >> 2 & 3) as usize];
        let time = |units: i32| Duration::from_millis(unit * u64::from(units as u16));
        let clock = (unit > 0).then(|| Clock::new(time(self.more_info >> 16), time(self.more_info)));
        let move_time = Duration::try_from_secs_f64(self.seconds.min(1e8)).unwrap_or_default();
        let limit = if clock.is_some() { Limit::Open } else { Limit::MoveTime(move_time) };
        (limit, clock)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_takes_the_finest_unit_that_holds_it() {
        let clock =
            |ms, increment| Some(Clock::new(Duration::from_millis(ms), Duration::from_millis(increment)));
        for (sent, read) in
            [(65_535, 65_535), (65_536, 65_530), (3_600_050, 3_600_000), (9_000_000, 6_553_500)]
        {
            assert_eq!(
                Timing::new(Limit::Open, clock(sent, 500)).limit_and_clock(),
                (Limit::Open, clock(read, 500))
            );
        }
        let limit = Limit::MoveTime(Duration::from_millis(250));
        assert_eq!(Timing::new(limit, None).limit_and_clock(), (limit, None));
    }
}
