//! Players' options, times and clocks as people type them.

use std::time::Duration;

use super::PlayerOptions;
use crate::game::Clock;
use crate::protocol::hub::Preferences;
use crate::search::Limit;
use crate::text::excerpt;

/// Longer than any run, and short enough to add to the time of day.
const LONGEST: Duration = Duration::from_secs(10 * 366 * 24 * 3600);

/// A PLAYER, cut into its name and what follows it.
#[derive(Clone, Default)]
pub(super) struct Spec<'a> {
    pub name: &'a str,
    pub limit: Option<Limit>,
    pub alias: Option<&'a str>,
    pub preferences: Preferences,
    pub wishes: PlayerOptions,
}

/// Splits off each final `,key=value` that has a known key. Any other comma is part of the name.
///
/// Only our own players are `aided`: in another engine's command, such keys are that engine's business.
pub(super) fn split(text: &str, aided: bool) -> Result<Spec<'_>, String> {
    let mut spec = Spec { name: text, ..Spec::default() };
    while let Some((name, option)) = spec.name.rsplit_once(',')
        && let Some((key, value)) = option.split_once('=')
    {
        let key = key.trim().to_ascii_lowercase();
        if let Some(limit) = parse_limit(&key, value)? {
            if spec.limit.replace(limit).is_some() {
                return Err(format!("'{}' has two limits; a player takes one", excerpt(text)));
            }
        } else if key == "name" {
            spec.alias = Some(value.trim()).filter(|alias| !alias.is_empty());
        } else if !(spec.preferences.set(&key, value)? || aided && spec.wishes.set(&key, value)?) {
            break;
        }
        spec.name = name;
    }
    Ok(spec)
}

fn parse_limit(key: &str, value: &str) -> Result<Option<Limit>, String> {
    let whole = |most: u64| {
        let number = value.trim().parse().ok().filter(|number| (1..=most).contains(number));
        number.ok_or_else(|| {
            format!("a player's {key} must be a whole number from 1 to {most}, not '{}'", excerpt(value))
        })
    };
    Ok(match key {
        "depth" => Some(Limit::Depth(whole(Limit::DEEPEST.into())? as u32)),
        "nodes" => Some(Limit::Nodes(whole(1 << 60)?)),
        "move-time" | "move_time" => Some(Limit::MoveTime(parse_duration(value)?)),
        _ => None,
    })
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
