//! Inheritance: from a round's credits to the next parent, and to the leader that follows the parents.
//!
//! Most of a mutation has no bearing on a game, and would only be noise in the next parent. So the parent inherits
//! it just in the rows that a credited board read, and there in each unit by how far it moved that unit's output.

mod blend;
mod patterns;
mod weights;

use serde::{Deserialize, Serialize};

use super::credit::Credit;
use super::growth::link_new_units;
use crate::evolution::{Cancelled, Generation};
use crate::network::{Architecture, Genome, Parent};
use crate::support::seed::Purpose;
use blend::Blend;
use patterns::PatternSteps;
use weights::SharedSteps;

/// A group's sum of squares starts from this, so that its first few games move it only a little.
const FIRST_SQUARES: f32 = 2.0;

/// For each group of weights, the sum of the squares of all changes that were proposed for it. Its steps shrink with
/// the root of that, as in AdaGrad. A list that does not fit the network starts afresh.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Squares {
    weights: Vec<f32>,
    patterns: Vec<f32>,
}

/// How far one round moves the parent, and what share of the way to it the leader goes.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub step: f32,
    pub leaders_share: f32,
}

/// The parent and the leader during one generation.
pub(super) struct Lineage {
    pub parent: Genome,
    leader: Genome,
    weights: SharedSteps,
    patterns: PatternSteps,
}

impl Lineage {
    /// Both networks, which must be relatives, grow to `shape`. Each plays as before.
    pub fn new(
        [leader, parent]: [&Genome; 2],
        squares: Squares,
        shape: &Architecture,
        generation: &Generation,
    ) -> Result<Lineage, Cancelled> {
        let weights = SharedSteps::new(parent.architecture(), squares.weights).grown(shape);
        let untrained = Genome::piece_counter(shape);
        let [leader, parent] = [leader, parent].map(|genome| {
            let mut grown = genome.grown(&untrained);
            link_new_units(&mut grown, &mut generation.seed.stream(Purpose::Grow, 0));
            grown
        });
        let patterns =
            PatternSteps::new([&leader.patterns, &parent.patterns], squares.patterns, generation.executor)?;
        Ok(Lineage { parent, leader, weights, patterns })
    }

    /// Replaces the parent. `credits` are from the games of its mutants, with a list for each pair.
    pub fn inherit(
        &mut self,
        parent: &Parent,
        credits: &[&[Credit]],
        pace: Pace,
        generation: &Generation,
    ) -> Result<(), Cancelled> {
        let blend = Blend::of(parent, credits, generation.executor)?;
        self.weights.apply(&mut self.parent.weights, &blend.weights, pace.step);
        let follow = |leader: &mut f32, parent: &f32| *leader += pace.leaders_share * (parent - *leader);
        self.leader.weights.zip_mut_with(&self.parent.weights, follow);
        self.parent.patterns = self.patterns.apply(&blend.patterns, pace, generation.executor)?;
        Ok(())
    }

    /// The leader and the parent, and what the next generation needs to go on with them.
    pub fn finish(mut self, generation: &Generation) -> Result<([Genome; 2], Squares), Cancelled> {
        self.leader.patterns = self.patterns.leaders(generation.executor)?;
        let squares =
            Squares { weights: self.weights.into_squares(), patterns: self.patterns.into_squares() };
        Ok(([self.leader, self.parent], squares))
    }
}
