//! The exact search for two mirrored mutants at once.
//!
//! Their trees are nearly the same, so one alpha-beta search with a window for each costs little more than one
//! mutant's. A node is left once both have a cutoff.

use super::credit::{Decision, Leaf};
use crate::checkers::{Color, Move, Position};
use crate::game::SearchStats;
use crate::network::{MutantPass, expected_result};
use crate::search::exact::{AlphaBeta, FreeCaptures, Horizon, Killers, Value, Window};

/// The score of having no move at the root. A later loss is one better for each ply.
const LOST: f32 = -1e6;

/// A move and one reply.
const SHORT_DEPTH: u32 = 2;

/// A value for each mutant.
type Both<T> = [T; 2];

/// What each mutant makes of a position.
#[derive(Clone, Copy)]
struct Found {
    scores: Both<f32>,
    /// Where each score comes from. `None` is the end of the game.
    leaves: Both<Option<Position>>,
}

impl Found {
    #[inline(always)]
    fn is_cut(&self, mutant: usize, window: Window<Both<f32>>) -> bool {
        self.scores[mutant] >= window.beta[mutant]
    }
}

impl Value for Found {
    type Window = Window<Both<f32>>;

    const WORST: Found = Found { scores: [f32::NEG_INFINITY; 2], leaves: [None; 2] };

    #[inline(always)]
    fn loss_at(ply: usize) -> Found {
        Found { scores: [LOST + ply as f32; 2], leaves: [None; 2] }
    }

    /// A mutant that has its cutoff gets a window in which every node is cut from the start.
    #[inline(always)]
    fn reply_window(&self, window: Self::Window) -> Self::Window {
        let beta = |mutant: usize| match self.scores[mutant] {
            _ if self.is_cut(mutant, window) => f32::NEG_INFINITY,
            score if score > window.alpha[mutant] => -score,
            _ => -window.alpha[mutant],
        };
        Window { alpha: [-window.beta[0], -window.beta[1]], beta: [beta(0), beta(1)] }
    }

    #[inline(always)]
    fn improve(&mut self, reply: Found, window: Self::Window) -> bool {
        let mut raised = false;
        for mutant in 0..2 {
            let score = -reply.scores[mutant];
            if !self.is_cut(mutant, window) && score > self.scores[mutant] {
                self.scores[mutant] = score;
                self.leaves[mutant] = reply.leaves[mutant];
                raised |= score > window.alpha[mutant];
            }
        }
        raised
    }

    #[inline(always)]
    fn is_cutoff(&self, window: Self::Window) -> bool {
        self.is_cut(0, window) && self.is_cut(1, window)
    }
}

/// What the two mutants would do in a position.
pub(super) struct Choices {
    turn: Color,
    pub moves: Both<Move>,
    /// Each one's score of its own move.
    scores: Both<f32>,
    /// For each of those moves, where each mutant expects it to lead.
    leaves: Both<Both<Option<Position>>>,
}

impl Choices {
    /// The mutant that thinks that the mover is ahead, if the other thinks that it is behind.
    pub fn lone_optimist(&self) -> Option<usize> {
        (0..2).find(|&mutant| self.scores[mutant] > 0.0 && self.scores[1 - mutant] < 0.0)
    }
}

/// A leaf, and what the parent and its mutants make of it, for the side that chose it.
#[derive(Clone, Copy)]
struct Scored {
    leaf: Leaf,
    scores: Both<f32>,
}

impl Scored {
    /// The mutations are opposite, so they all but cancel in the mean.
    fn parents_score(&self) -> f32 {
        (self.scores[0] + self.scores[1]) / 2.0
    }

    /// How much better one mutant likes it than the other does.
    fn appeal_to(&self, mutant: usize) -> f32 {
        self.scores[mutant] - self.scores[1 - mutant]
    }
}

pub(super) struct PairSearch<'a> {
    pass: MutantPass<'a>,
    depth: u32,
    killers: Killers,
    pub stats: SearchStats,
}

impl<'a> PairSearch<'a> {
    pub fn new(pass: MutantPass<'a>, depth: u32) -> PairSearch<'a> {
        PairSearch { pass, depth, killers: Killers::default(), stats: SearchStats::default() }
    }

    /// Each mutant's best of `moves`, the first of equals. A move into `drawn` scores as a draw.
    pub fn choose(&mut self, root: &Position, moves: &[Move], drawn: &[Position]) -> Choices {
        let mut choices = Choices {
            turn: root.turn(),
            moves: [moves[0]; 2],
            scores: Found::WORST.scores,
            leaves: [[None; 2]; 2],
        };
        for &candidate in moves {
            let next = root.after(candidate);
            let reply = match drawn.contains(&next) {
                true => Found { scores: [0.0; 2], leaves: [None; 2] },
                false => self.value(&next, self.depth - 1, choices.scores.map(|best| -best)),
            };
            for mutant in 0..2 {
                if -reply.scores[mutant] > choices.scores[mutant] {
                    choices.scores[mutant] = -reply.scores[mutant];
                    choices.moves[mutant] = candidate;
                    choices.leaves[mutant] = reply.leaves;
                }
            }
        }
        choices
    }

    /// What the parent makes of a position after a short search.
    pub fn parents_score(&mut self, position: &Position) -> f32 {
        let [first, second] = self.value(position, SHORT_DEPTH, [f32::INFINITY; 2]).scores;
        (first + second) / 2.0
    }

    /// The part that the mutation of `mover` had in its choices. It counts only where it favoured what was chosen.
    pub fn decision(&mut self, choices: &Choices, mover: usize, has_chosen_side: bool) -> Decision {
        let (expected, own) = self.prospect(choices, mover);
        let side = own.filter(|own| has_chosen_side && own.appeal_to(mover) > 0.0).map(|own| own.leaf);
        if choices.moves[0] == choices.moves[1] {
            return Decision { expected, regret: 0.0, moves: None, side };
        }
        let (rival, other) = self.prospect(choices, 1 - mover);
        let leaves = own.zip(other).filter(|(own, other)| own.appeal_to(mover) > other.appeal_to(mover));
        let moves = leaves.map(|(own, other)| [own.leaf, other.leaf]);
        Decision { expected, regret: (rival - expected).max(0.0), moves, side }
    }

    /// The result that the parent expects of a mutant's move, and the leaf that it leads to unless the game ends first.
    fn prospect(&mut self, choices: &Choices, mutant: usize) -> (f32, Option<Scored>) {
        let leaves = choices.leaves[mutant];
        let Some(own) = leaves[mutant].map(|leaf| self.scored(leaf, choices.turn)) else {
            return (choices.scores[mutant].clamp(-1.0, 1.0), None);
        };
        // The other mutant may have found a better reply. In a deeper search its line is only a bound.
        let other = leaves[1 - mutant].filter(|&leaf| self.depth <= SHORT_DEPTH && leaf != own.leaf.position);
        let other = other.map(|leaf| self.scored(leaf, choices.turn));
        let worse = other.filter(|other| other.parents_score() < own.parents_score()).unwrap_or(own);
        (expected_result(worse.parents_score()), Some(worse))
    }

    fn scored(&mut self, position: Position, chooser: Color) -> Scored {
        let sign = if position.turn() == chooser { 1.0 } else { -1.0 };
        Scored {
            leaf: Leaf { position, sign },
            scores: self.pass.scores(&position).map(|score| sign * score),
        }
    }

    #[inline]
    fn value(&mut self, position: &Position, depth: u32, beta: Both<f32>) -> Found {
        let PairSearch { pass, killers, stats, .. } = self;
        let mut search = AlphaBeta::new(
            killers,
            #[inline(always)]
            |leaf: &Position| Found { scores: pass.scores(leaf), leaves: [Some(*leaf); 2] },
        );
        let window = Window { alpha: Found::WORST.scores, beta };
        let found = search.value(position, FreeCaptures::at_root(depth), 1, window);
        *stats += search.stats;
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checkers::reference::random_positions;
    use crate::network::kernel::Kernel;
    use crate::network::{Architecture, Genome, Kind, Mutation, Network, Parent};
    use crate::search::{Exact, NetworkEvaluator};

    #[test]
    fn each_mutant_chooses_as_well_as_it_would_in_a_search_of_its_own() {
        let parent = Genome::piece_counter(&Architecture::without_patterns(Kind::NTuple, &[], &[12]));
        let mutation = Mutation { key: 7, size: 0.05 };
        let prepared = Parent::new(Network::new(parent.clone()));
        let mut alone = [mutation, mutation.mirrored()]
            .map(|mutation| Exact::new(NetworkEvaluator::new(&Network::new(mutation.applied_to(&parent)))));
        let mut disagreements = 0;
        for (position, depth) in random_positions(4).take(400).zip((1..=4).cycle()) {
            let moves = position.legal_moves();
            if moves.len() < 2 {
                continue;
            }
            let pass = MutantPass::new(&prepared, mutation, Kernel::active());
            let choices = PairSearch::new(pass, depth).choose(&position, &moves, &[]);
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
