//! Counting the leaves of the move tree, to check and time the move generator.

use super::generator::Generator;
use super::rules::Specialised;
use super::{Merging, Move, MoveList, Position};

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
    let merging = match counting {
        Counting::Paths => Merging::Nothing,
        Counting::Merged => Merging::SameResult,
    };
    count_leaves(position, depth, merging)
}

pub(crate) fn count_leaves(position: &Position, depth: u32, merging: Merging) -> u64 {
    if depth == 0 { 1 } else { position.rules().specialise(Perft(position, depth, merging)) }
}

struct Perft<'a>(&'a Position, u32, Merging);

impl Specialised for Perft<'_> {
    type Output = u64;

    fn run<const R: usize>(self) -> u64 {
        leaves::<R>(self.0, self.1, self.2)
    }
}

fn leaves<const R: usize>(position: &Position, depth: u32, merging: Merging) -> u64 {
    let (generator, rules) = (Generator::<R>(position), Generator::<R>::RULES);
    let below =
        |played| if depth == 1 { 1 } else { leaves::<R>(&position.after(played), depth - 1, merging) };
    match (generator.jumpers(), merging) {
        (0, _) if depth == 1 => generator.steps().count() as u64,
        (0, _) => {
            let mut total = 0;
            generator.steps().each(|step| total += below(position.move_of(step)));
            total
        }
        (jumpers, Merging::Nothing) if rules.precedence.is_empty() => {
            let mut total = 0;
            generator.each_chain(jumpers, (), |capture, ()| total += below(capture));
            total
        }
        (jumpers, _) => listed_captures(generator, jumpers, merging, below),
    }
}

/// Apart, so that the other nodes need no room for a list.
#[inline(never)]
fn listed_captures<const R: usize>(
    generator: Generator<R>,
    jumpers: u32,
    merging: Merging,
    below: impl Fn(Move) -> u64,
) -> u64 {
    let (position, mut captures) = (generator.0, MoveList::new());
    match merging {
        Merging::SameResult => generator.collect::<true>(jumpers, &mut captures),
        _ => generator.collect::<false>(jumpers, &mut captures),
    }
    let has_repeats = || (1..captures.len()).any(|index| captures[..index].contains(&captures[index]));
    match captures.is_full() || merging == Merging::SameOrder && has_repeats() {
        true => position.captures_by(merging).into_iter().map(below).sum(),
        false => captures.iter().copied().map(below).sum(),
    }
}
