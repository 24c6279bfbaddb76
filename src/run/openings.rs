//! The positions that a user gives a run to start its training games from.

use super::Config;
use crate::checkers::{Position, Rules};
use crate::notation::{FenError, parse_fen};

/// Every checkpoint holds them all.
const MOST_OPENINGS: usize = 20_000;

/// Says what is wrong with `positions`, if a run with `config` cannot train from them.
pub(super) fn check(positions: &[Position], config: &Config) -> Result<(), String> {
    if config.built_in().is_none() {
        return Err("only a built-in strategy can use them".to_owned());
    }
    if !(1..=MOST_OPENINGS).contains(&positions.len()) {
        return Err(format!("there must be 1 to {MOST_OPENINGS}, not {}", positions.len()));
    }
    for (position, number) in positions.iter().zip(1..) {
        position
            .rules()
            .must_be(config.rules(), format!("opening {number}"))
            .map_err(|error| error.to_string())?;
        if position.legal_moves().is_empty() {
            return Err(format!("opening {number} has no legal move"));
        }
    }
    Ok(())
}

/// A FEN on each line.
pub(super) fn to_text(positions: &[Position]) -> String {
    positions.iter().map(|position| position.fen() + "\n").collect()
}

pub(super) fn from_text(text: &str, rules: Rules) -> Result<Vec<Position>, FenError> {
    text.lines().map(|fen| parse_fen(rules, fen)).collect()
}
