//! `level`: limits and clocks in Hub's terms.
//!
//! Hub adds the increment before a move, and a [`Clock`] after it.

use std::time::Duration;

use super::Message;
use crate::game::Clock;
use crate::search::Limit;
use crate::text::excerpt;

/// Longer times count as this, which is as good as for ever.
const LONGEST_SECONDS: f64 = 1e8;

/// What the `level` lines before one search have said.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Level {
    pub limit: Option<Limit>,
    pub clock: Option<Clock>,
}

impl Level {
    pub fn update(&mut self, message: &Message) -> Result<(), String> {
        let number = |name: &str| {
            let parse = |text: &str| {
                let number = text.parse::<f64>().ok().filter(|number| !number.is_nan());
                number.ok_or_else(|| format!("level's {name} must be a number, not '{}'", excerpt(text)))
            };
            message.get(name).map(parse).transpose()
        };
        let seconds = |seconds: f64| Duration::from_secs_f64(seconds.clamp(0.0, LONGEST_SECONDS));
        let limits = [
            number("depth")?.map(|depth| Limit::Depth(depth as u32)),
            number("nodes")?.map(|nodes| Limit::Nodes(nodes as u64)),
            number("move-time")?.map(|time| Limit::MoveTime(seconds(time))),
            message.get("infinite").map(|_| Limit::Open),
        ];
        self.limit = limits.into_iter().flatten().next().or(self.limit);
        if let Some(time) = number("time")? {
            // With less left than the increment, pydraughts sends a time below zero.
            let increment = number("inc")?.unwrap_or(0.0).clamp(0.0, LONGEST_SECONDS);
            self.clock = Some(Clock::new(seconds(time + increment), seconds(increment)));
        }
        Ok(())
    }

    /// One line for the limit and one for the clock, as far as there are any.
    pub fn messages(self) -> impl Iterator<Item = Message> {
        let level = || Message::new("level");
        let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
        let limit = self.limit.and_then(|limit| match limit {
            Limit::Depth(depth) => Some(level().with("depth", depth)),
            Limit::Nodes(nodes) => Some(level().with("nodes", nodes)),
            Limit::MoveTime(time) => Some(level().with("move-time", seconds(time))),
            Limit::Open => self.clock.is_none().then(|| level().flag("infinite")),
        });
        let clock = self.clock.map(|Clock { remaining, increment }| {
            let increment = increment.min(remaining);
            level().with("time", seconds(remaining - increment)).with("inc", seconds(increment))
        });
        limit.into_iter().chain(clock)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Result<Level, String> {
        let mut level = Level::default();
        level.update(&Message::parse(line)).map(|()| level)
    }

    #[test]
    fn the_increment_is_counted_once() {
        let level = read("level time=9 inc=1").unwrap();
        assert_eq!(level.clock, Some(Clock::new(Duration::from_secs(10), Duration::from_secs(1))));
        assert_eq!(level.messages().map(|line| line.to_string()).collect::<Vec<_>>(), ["level time=9 inc=1"]);
        assert_eq!(
            read("level time=-0.5 inc=1").unwrap().clock.unwrap().remaining,
            Duration::from_millis(500)
        );
    }

    #[test]
    fn wild_numbers_are_clamped_or_refused() {
        for line in
            ["level time=inf inc=-inf", "level time=-inf inc=inf", "level move-time=1e99", "level depth=-3"]
        {
            assert!(read(line).is_ok(), "{line}");
        }
        assert_eq!(read("level time=NaN"), Err("level's time must be a number, not 'NaN'".to_owned()));
    }
}
