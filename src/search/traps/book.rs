//! Traps as the search consults them: by their fatal moves.

use std::collections::HashMap;

use super::{Pattern, Trap};
use crate::checkers::{Color, Move, Position};

pub(crate) struct TrapBook(HashMap<(Color, Move), Vec<Pattern>>);

impl TrapBook {
    pub fn new(traps: &[Trap]) -> TrapBook {
        let mut book = HashMap::<_, Vec<Pattern>>::new();
        for pattern in traps.iter().flat_map(Trap::patterns) {
            book.entry((pattern.position.turn(), pattern.line[0])).or_default().push(pattern);
        }
        TrapBook(book)
    }

    /// The line of a trap that `played` may walk into, from that move on. Of several, the one with most pieces.
    pub fn line(&self, position: &Position, played: Move) -> Option<&[Move]> {
        let fits = |pattern: &&Pattern| {
            position.differences(&pattern.position) & (pattern.position.occupied() | pattern.empty) == 0
                && Pattern::new(*position, &pattern.line).is_some()
        };
        let matches = self.0.get(&(position.turn(), played))?.iter().filter(fits);
        matches.max_by_key(|pattern| pattern.position.piece_count()).map(|pattern| &pattern.line[..])
    }
}
