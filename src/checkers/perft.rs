//! Counting the leaves of the move tree, to check and time the move generator.

use super::generator::Generator;
use super::rules::Specialised;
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
    if depth == 0 { 1 } else { position.rules().specialise(Perft(position, depth, counting)) }
}

struct Perft<'a>(&'a Position, u32, Counting);

impl Specialised for Perft<'_> {
    type Output = u64;

    fn run<const R: usize>(self) -> u64 {
        leaves::<R>(self.0, self.1, self.2)
    }
}

fn leaves<const R: usize>(position: &Position, depth: u32, counting: Counting) -> u64 {
    let (generator, rules) = (Generator::<R>(position), Generator::<R>::RULES);
    let below =
        |played| if depth == 1 { 1 } else { leaves::<R>(&position.after(played), depth - 1, counting) };
    let mut captures = MoveList::new();
    match (generator.jumpers(), counting) {
        (0, _) if depth == 1 => return generator.steps().count() as u64,
        (0, _) => return generator.steps().map(|step| below(position.move_of(step))).sum(),
        (jumpers, Counting::Paths) if rules.precedence.is_empty() => {
            let mut total = 0;
            generator.each_chain(jumpers, (), |capture, ()| total += below(capture));
            return total;
        }
        (jumpers, Counting::Paths) => generator.collect::<false>(jumpers, &mut captures),
        (jumpers, Counting::Merged) => generator.collect::<true>(jumpers, &mut captures),
    }
    match counting {
        _ if !captures.is_full() => captures.iter().copied().map(below).sum(),
        Counting::Paths => position.capture_of_each_route().into_iter().map(below).sum(),
        Counting::Merged => position.legal_moves().into_iter().map(below).sum(),
    }
}
