//! Pool checkers, by the rules of the American Pool Checker Association.

use super::{RuleSet, ShortEnding, english};

pub(super) const RULES: RuleSet = RuleSet {
    name: "pool",
    title: "American pool checkers",
    game_type: "23,B,8,8,N1,0",
    flying_kings: true,
    men_capture_backwards: true,
    quiet_moves: 30,
    short_endings: &[ShortEnding { moves: 13, is_between: |a, b| a.is_kings(3) && b.is_kings(1) }],
    king_worth: 25,
    ..english::RULES
};
