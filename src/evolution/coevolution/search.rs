//! The exact search for two mirrored mutants at once.
//!
//! Their trees are nearly the same, so one alpha-beta search with a window for each costs little more than one
//! mutant's. A node is left once both have a cutoff.

use crate::checkers::{Move, MoveList, Position, Steps};
use crate::network::MutantPass;
use crate::search::SearchStats;

/// The score of having no move at the root. A later loss is one better for each ply.
const LOST: f32 = -1e6;

/// More plies than the deepest search and its captures can reach.
const LONGEST_LINE: usize = 64;

/// A value for each mutant.
type Both<T> = [T; 2];

/// What each mutant makes of a position.
#[derive(Clone, Copy)]
struct Found {
    scores: Both<f32>,
    /// Where each score comes from. `None` is the end of the game.
    leaves: Both<Option<Position>>,
}

pub(super) struct Choices {
    pub moves: Both<Move>,
    /// For each of those moves, where the other mutant expects it to lead. After one reply, each mutant is
    /// sure to prefer the leaf of its own move to the other leaf, so these two show what they disagree about.
    pub leaves: Both<Option<Position>>,
}

pub(super) struct PairSearch<'a> {
    pass: MutantPass<'a>,
    killers: [[Steps; 2]; LONGEST_LINE],
    pub stats: SearchStats,
}

/// The moves of one position, as far as they have been searched.
struct Node {
    best: Found,
    alpha: Both<f32>,
    beta: Both<f32>,
}

impl Node {
    #[inline(always)]
    fn is_cut(&self, mutant: usize) -> bool {
        self.best.scores[mutant] >= self.beta[mutant]
    }
}

impl<'a> PairSearch<'a> {
    pub fn new(pass: MutantPass<'a>) -> PairSearch<'a> {
        PairSearch { pass, killers: [[Steps::default(); 2]; LONGEST_LINE], stats: SearchStats::default() }
    }

    /// Each mutant's best of `moves`, the first of equals. A move into `drawn` scores as a draw.
    pub fn choose(&mut self, root: &Position, moves: &[Move], depth: u32, drawn: &[Position]) -> Choices {
        let mut choices = Choices { moves: [moves[0]; 2], leaves: [None; 2] };
        let mut best = [f32::NEG_INFINITY; 2];
        for &candidate in moves {
            let next = root.after(candidate);
            let reply = match drawn.contains(&next) {
                true => Found { scores: [0.0; 2], leaves: [None; 2] },
                false => self.search(&next, depth - 1, 1, [f32::NEG_INFINITY; 2], [-best[0], -best[1]]),
            };
            for (mutant, best) in best.iter_mut().enumerate() {
                if -reply.scores[mutant] > *best {
                    *best = -reply.scores[mutant];
                    (choices.moves[mutant], choices.leaves[mutant]) = (candidate, reply.leaves[1 - mutant]);
                }
            }
        }
        choices
    }

    #[inline(always)]
    fn search(
        &mut self,
        position: &Position,
        depth: u32,
        ply: usize,
        alpha: Both<f32>,
        beta: Both<f32>,
    ) -> Found {
        self.stats.nodes += 1;
        let jumpers = position.jumpers();
        if jumpers == 0 && position.steps().is_empty() {
            Found { scores: [LOST + ply as f32; 2], leaves: [None; 2] }
        } else if jumpers == 0 && depth == 0 {
            self.stats.leaves += 1;
            Found { scores: self.pass.scores(position), leaves: [Some(*position); 2] }
        } else {
            let best = Found { scores: [f32::NEG_INFINITY; 2], leaves: [None; 2] };
            self.expand(position, jumpers, depth, ply, Node { best, alpha, beta })
        }
    }

    #[inline(never)]
    fn expand(&mut self, position: &Position, jumpers: u32, depth: u32, ply: usize, mut node: Node) -> Found {
        if jumpers != 0 {
            let mut captures = MoveList::new();
            position.captures(jumpers, &mut captures);
            let below = if captures.len() == 1 { depth } else { depth.saturating_sub(1) };
            for &capture in &captures {
                self.try_move(&mut node, &position.after(capture), below, ply);
                if node.is_cut(0) && node.is_cut(1) {
                    break;
                }
            }
            return node.best;
        }
        let (mut rest, killers) = (position.steps(), self.killers[ply]);
        while let Some((single, step)) = rest.pop_preferring(killers) {
            if self.try_move(&mut node, &position.after_step(step), depth - 1, ply) && single != killers[0] {
                self.killers[ply] = [single, killers[0]];
            }
            if node.is_cut(0) && node.is_cut(1) {
                break;
            }
        }
        node.best
    }

    /// Returns whether the move raised either alpha.
    #[inline(always)]
    fn try_move(&mut self, node: &mut Node, next: &Position, depth: u32, ply: usize) -> bool {
        // A mutant that has its cutoff gets a window in which every node is cut from the start.
        let beta = |mutant| if node.is_cut(mutant) { f32::NEG_INFINITY } else { -node.alpha[mutant] };
        let reply = self.search(next, depth, ply + 1, [-node.beta[0], -node.beta[1]], [beta(0), beta(1)]);
        let mut raised = false;
        for mutant in 0..2 {
            let score = -reply.scores[mutant];
            if !node.is_cut(mutant) && score > node.best.scores[mutant] {
                (node.best.scores[mutant], node.best.leaves[mutant]) = (score, reply.leaves[mutant]);
                if score > node.alpha[mutant] {
                    (node.alpha[mutant], raised) = (score, true);
                }
            }
        }
        raised
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checkers::reference::random_positions;
    use crate::network::kernel::Kernel;
    use crate::network::{Architecture, Genome, Kind, Mutation, Network};
    use crate::search::{Exact, NetworkEvaluator};

    #[test]
    fn each_mutant_chooses_as_well_as_it_would_in_a_search_of_its_own() {
        let parent = Genome::piece_counter(&Architecture::without_patterns(Kind::NTuple, &[], &[12]));
        let mutation = Mutation { key: 7, size: 0.05 };
        let mut pair = PairSearch::new(MutantPass::new(&parent, mutation, Kernel::active()));
        let mut alone = [mutation, mutation.mirrored()]
            .map(|mutation| Exact::new(NetworkEvaluator::new(&Network::new(mutation.applied_to(&parent)))));
        let mut disagreements = 0;
        for (position, depth) in random_positions(4).take(400).zip((1..=4).cycle()) {
            let moves = position.legal_moves();
            if moves.len() < 2 {
                continue;
            }
            let choices = pair.choose(&position, &moves, depth, &[]);
            disagreements += u32::from(choices.moves[0] != choices.moves[1]);
            for (search, chosen) in alone.iter_mut().zip(choices.moves) {
                let mut value = |played| -search.value(&position.after(played), depth - 1).bounded_men();
                let best = moves.iter().map(|&played| value(played)).fold(f32::MIN, f32::max);
                assert!(best - value(chosen) < 1e-3, "{position} at depth {depth}");
            }
        }
        assert!(disagreements > 50);
    }
}
