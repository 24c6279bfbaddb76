//! Search limits and clocks as people type them.

use std::time::Duration;

use crate::game::Clock;
use crate::search::Limit;
use crate::text::excerpt;

/// Longer than any run, and short enough to add to the time of day.
const LONGEST: Duration = Duration::from_secs(10 * 366 * 24 * 3600);

/// Splits `,depth=6`, `,nodes=5000` or `,move-time=10ms` off a PLAYER. Any other comma is part of the name.
pub(super) fn split(spec: &str) -> Result<(&str, Option<Limit>), String> {
    let option = spec.rsplit_once(',').and_then(|(name, option)| Some((name, option.split_once('=')?)));
    let Some((name, (key, value))) = option else { return Ok((spec, None)) };
    let whole = |most: u64| {
        let number = value.trim().parse().ok().filter(|number| (1..=most).contains(number));
        number.ok_or_else(|| {
            format!("a player's {key} must be a whole number from 1 to {most}, not '{}'", excerpt(value))
        })
    };
    let limit = match key.trim().to_ascii_lowercase().as_str() {
        "depth" => Limit::Depth(whole(Limit::DEEPEST.into())? as u32),
        "nodes" => Limit::Nodes(whole(1 << 60)?),
        "move-time" | "move_time" => Limit::MoveTime(parse_duration(value)?),
        _ => return Ok((spec, None)),
    };
    match split(name)? {
        (_, Some(_)) => Err(format!("'{}' has two limits; a player takes one", excerpt(spec))),
        _ => Ok((name, Some(limit))),
    }
}

/// A length of time above zero, such as `10ms`, `90s` or `1h30m`.
pub(crate) fn parse_duration(text: &str) -> Result<Duration, String> {
    Some(duration(text)?)
        .filter(|time| !time.is_zero())
        .ok_or_else(|| "the time must be above zero".to_owned())
}

/// `5m` or `5m+1s`.
pub(crate) fn parse_clock(text: &str) -> Result<Clock, String> {
    let (start, increment) = text.split_once('+').unwrap_or((text, "0s"));
    Ok(Clock::new(parse_duration(start)?, duration(increment)?))
}

fn duration(text: &str) -> Result<Duration, String> {
    // In lower case, or `10M` would be ten months.
    match humantime::parse_duration(&text.trim().to_ascii_lowercase()) {
        Ok(time) if time <= LONGEST => Ok(time),
        Ok(_) => Err("the time must be at most ten years".to_owned()),
        Err(_) => {
            Err(format!("'{}' is not a time with a unit, such as 10ms, 90s, 10m or 1h30m", excerpt(text)))
        }
    }
}
