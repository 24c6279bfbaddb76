//! Counting the leaves of the move tree, to check and time the move generator.

use super::{MoveList, Position};

/// What [`perft`] does with jump routes that lead to the same position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counting {
    /// Each route counts.
    Paths,
    /// They count once.
    Merged,
}

/// The number of ways to play exactly `depth` plies, ignoring the draw rules.
pub fn perft(position: &Position, depth: u32, counting: Counting) -> u64 {
    if depth == 0 {
        return 1;
    }
    let below = |played| if depth == 1 { 1 } else { perft(&position.after(played), depth - 1, counting) };
    match (position.jumpers(), counting) {
        (0, _) if depth == 1 => position.steps().count() as u64,
        (0, _) => position.steps().map(below).sum(),
        (jumpers, Counting::Paths) => {
            let mut leaves = 0;
            position.each_jump_route(jumpers, |capture| leaves += below(capture));
            leaves
        }
        (jumpers, Counting::Merged) => {
            let mut captures = MoveList::new();
            position.captures(jumpers, &mut captures);
            captures.iter().copied().map(below).sum()
        }
    }
}
