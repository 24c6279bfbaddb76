//! The draw rules, which depend on a game's history.

use std::fmt;

use super::rules::{Force, ShortEnding};
use super::{Checkers, Color, Position, Square};

const LONG_DIAGONAL: u32 = {
    let (mut squares, mut index) = (0, 0);
    while let Some(square) = Square::at(index, index) {
        (squares, index) = (squares | square.mask(), index + 1);
    }
    squares
};

/// The rule that makes a game a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DrawRule {
    /// One position has occurred three times with the same side to move.
    Repetition,
    /// Each side has made 40 moves with no capture and no move of a man.
    FortyMoves,
    /// One position has occurred four times, in a game that allows three.
    FourfoldRepetition,
    /// The same as [`DrawRule::FortyMoves`], in a game that allows another number.
    QuietMoves,
    /// An ending with few pieces has lasted for as long as the rules allow it.
    ShortEnding,
}

impl fmt::Display for DrawRule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            DrawRule::Repetition => "the same position for the third time",
            DrawRule::FortyMoves => "40 moves each with no capture and no man moved",
            DrawRule::FourfoldRepetition => "the same position for the fourth time",
            DrawRule::QuietMoves => "too many moves with no capture and no man moved",
            DrawRule::ShortEnding => "too many moves in this ending",
        })
    }
}

impl Checkers {
    /// The rule under which a draw can be claimed now.
    pub fn draw_rule(&self) -> Option<DrawRule> {
        let rules = self.rules().set();
        let occurrences = self.recurrable().iter().filter(|&seen| seen == self.position()).count();
        if occurrences >= rules.repetitions {
            Some(if rules.repetitions == 4 { DrawRule::FourfoldRepetition } else { DrawRule::Repetition })
        } else if self.quiet_plies() >= 2 * rules.quiet_moves {
            Some(if rules.quiet_moves == 40 { DrawRule::FortyMoves } else { DrawRule::QuietMoves })
        } else {
            self.overlong_ending().map(|_| DrawRule::ShortEnding)
        }
    }

    /// [`Checkers::draw_rule`] in words, with this game's number of moves.
    pub(crate) fn draw_reason(&self) -> Option<String> {
        Some(match self.draw_rule()? {
            DrawRule::QuietMoves => {
                format!("{} moves each with no capture and no man moved", self.rules().set().quiet_moves)
            }
            DrawRule::ShortEnding => {
                format!("{} moves each without winning this ending", self.overlong_ending()?.moves)
            }
            rule => rule.to_string(),
        })
    }

    /// The plies that can be played with no capture and no move of a man, before a count of moves makes a draw.
    pub(crate) fn plies_before_draw(&self) -> usize {
        let endings = self.rules().set().short_endings.iter().filter_map(|ending| {
            let lasted =
                self.positions().iter().rev().take_while(|earlier| self.was_in(ending, earlier)).count();
            Some((2 * ending.moves).saturating_sub(lasted.checked_sub(1)?))
        });
        endings.fold(self.rules().quiet_ply_limit().saturating_sub(self.quiet_plies()), usize::min)
    }

    fn overlong_ending(&self) -> Option<&'static ShortEnding> {
        self.rules().set().short_endings.iter().find(|ending| {
            let first = self.moves().len().checked_sub(2 * ending.moves);
            first.is_some_and(|first| {
                self.positions()[first..].iter().all(|earlier| self.was_in(ending, earlier))
            })
        })
    }

    /// Whether `earlier` is `ending`, with the pieces that the game still has.
    fn was_in(&self, ending: &ShortEnding, earlier: &Position) -> bool {
        let now = self.position();
        if earlier.piece_count() != now.piece_count() || earlier.kings.count_ones() != now.kings.count_ones()
        {
            return false;
        }
        let [black, white] = [Color::Black, Color::White].map(|color| {
            let pieces = earlier.board().of(color);
            let (kings, men) =
                ((pieces & earlier.kings).count_ones(), (pieces & !earlier.kings).count_ones());
            Force { kings, men, is_on_long_diagonal: pieces & LONG_DIAGONAL != 0 }
        });
        (ending.is_between)(black, white) || (ending.is_between)(white, black)
    }
}
