//! The counts and the longest win of a table.

use serde::{Deserialize, Serialize};

#[cfg(feature = "cli")]
use crate::checkers::{Color, Position, Rules};
use crate::endgame::Class;
#[cfg(feature = "cli")]
use crate::endgame::index::{Kind, Layout};
#[cfg(feature = "cli")]
use crate::search::Verdict;
use crate::storage::FileError;

/// Results are for the side to move. Frozen: this is how the fields lie on disk, in every version.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TableStats {
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    /// In plies, or 0 if there is none.
    pub longest_win: u32,
    pub longest_loss: u32,
    /// Black's pieces, White's and the kings in one longest win.
    pub(in crate::endgame) example: [u32; 3],
}

impl TableStats {
    /// Refuses what no table of `class` could have.
    pub(super) fn checked(self, class: Class) -> Result<TableStats, FileError> {
        let [black, white, kings] = self.example;
        let is_board = black & white == 0 && kings & !(black | white) == 0;
        let positions = self.wins.saturating_add(self.losses).saturating_add(self.draws);
        match is_board && positions <= class.entries() {
            true => Ok(self),
            false => Err(FileError::damaged("its header is impossible")),
        }
    }
}

#[cfg(feature = "cli")]
impl TableStats {
    /// For the `entries` from `first` on. An unused entry is a draw.
    pub(super) fn count(layout: &Layout, first: u64, entries: &[Verdict], kinds: &[Kind]) -> TableStats {
        let (wins, longest_win) = count_and_longest(entries, Verdict::is_win);
        let (losses, longest_loss) = count_and_longest(entries, Verdict::is_loss);
        let mut example = [0; 3];
        if let Some(at) = entries.iter().position(|&entry| longest_win > 0 && entry.0 == longest_win + 1) {
            let at = first + at as u64;
            layout.each_position(at..at + 1, |position| {
                example = position.map_or(example, |found| found.sets())
            });
        }
        TableStats {
            wins,
            losses,
            draws: count(kinds, |kind| kind != Kind::Unused) - wins - losses,
            longest_win: longest_win.into(),
            longest_loss: longest_loss.into(),
            example,
        }
    }

    pub fn positions(&self) -> u64 {
        self.wins + self.losses + self.draws
    }

    pub fn longest_win_position(&self, rules: Rules) -> Position {
        let [black, white, kings] = self.example;
        Position::of_sets(black, white, kings, Color::Black, rules)
    }

    pub fn merged(self, other: TableStats) -> TableStats {
        TableStats {
            wins: self.wins + other.wins,
            losses: self.losses + other.losses,
            draws: self.draws + other.draws,
            longest_loss: self.longest_loss.max(other.longest_loss),
            ..if other.longest_win > self.longest_win { other } else { self }
        }
    }
}

#[cfg(feature = "cli")]
fn count_and_longest(entries: &[Verdict], wanted: impl Fn(Verdict) -> bool) -> (u64, u8) {
    let longest = entries.iter().map(|&entry| if wanted(entry) { entry.0 } else { 0 }).fold(1, u8::max) - 1;
    (count(entries, wanted), longest)
}

/// It sums bytes, as the compiler then counts a vector at a time.
#[cfg(feature = "cli")]
fn count<T: Copy>(items: &[T], wanted: impl Fn(T) -> bool) -> u64 {
    let of_chunk = |chunk: &[T]| chunk.iter().map(|&item| u8::from(wanted(item))).sum::<u8>();
    items.chunks(128).map(|chunk| u64::from(of_chunk(chunk))).sum()
}
