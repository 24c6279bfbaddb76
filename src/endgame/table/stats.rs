//! The counts and the longest win of a table.

#[cfg(feature = "cli")]
use memchr::memchr;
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
        let (wins, losses) = (count(entries, Verdict::is_win), count(entries, Verdict::is_loss));
        let [longest_win, longest_loss] = longest(entries);
        let mut example = [0; 3];
        let longest = Verdict::ending_in(longest_win as usize);
        if let Some(at) = memchr(longest.0, bytemuck::cast_slice(entries)).filter(|_| longest.is_win()) {
            let at = first + at as u64;
            layout.each_position(at..at + 1, |position| {
                example = position.map_or(example, |found| found.sets())
            });
        }
        TableStats {
            wins,
            losses,
            draws: count(kinds, |kind| kind != Kind::Unused) - wins - losses,
            longest_win,
            longest_loss,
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

/// The plies of the longest win and of the longest loss, or 0 if there is none.
#[cfg(feature = "cli")]
fn longest(entries: &[Verdict]) -> [u32; 2] {
    let mut occurs = [false; 256];
    entries.iter().for_each(|entry| occurs[usize::from(entry.0)] = true);
    let found = (0..=u8::MAX).filter(|&code| occurs[usize::from(code)]).map(Verdict);
    [Verdict::is_win, Verdict::is_loss].map(|is_wanted| {
        found.clone().rfind(|&verdict| is_wanted(verdict)).and_then(Verdict::plies).unwrap_or(0) as u32
    })
}

/// It sums bytes, as the compiler then counts a vector at a time.
#[cfg(feature = "cli")]
fn count<T: Copy>(items: &[T], wanted: impl Fn(T) -> bool) -> u64 {
    let of_chunk = |chunk: &[T]| chunk.iter().map(|&item| u8::from(wanted(item))).sum::<u8>();
    items.chunks(128).map(|chunk| u64::from(of_chunk(chunk))).sum()
}
