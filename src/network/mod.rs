//! Neural networks that score a position for the side to move.
//!
//! Every network's first layer is linear in 128 piece-square features. So, as in NNUE, each is run as a
//! quantised feature table with incrementally updated sums, followed by small dense layers. Trained networks
//! also have patterns, which add to those sums. Networks with no hidden layer, such as n-tuple networks, have a
//! simpler pass of their own.

// Each group uses only those above it.
pub(crate) mod kernel;

mod shape;

mod genome;
mod origin;
mod training_state;

mod inference;
#[cfg(feature = "train")]
mod learning;
mod stored;

pub(crate) mod legacy;

mod file;

mod export;

#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

pub use export::ExportError;
#[cfg(feature = "cli")]
pub(crate) use export::{PatternCounts, Stamp};
pub(crate) use genome::Genome;
pub use genome::{LARGEST_WEIGHT, WeightsError};
pub(crate) use inference::ForwardPass;
#[cfg(feature = "train")]
pub(crate) use inference::{MutantPass, Mutation, Parent};
#[cfg(feature = "train")]
pub(crate) use learning::{Example, Learner, Lesson, Rates, expected_result, expected_results, nearest};
#[cfg(feature = "train")]
pub(crate) use origin::run_id;
#[cfg(feature = "train")]
pub(crate) use shape::{
    Architecture, FEATURES, Features, Kind, PATTERN_LANES, PATTERN_ONE, PATTERN_ROWS, PATTERNS_PER_REGION,
    Patterns, REGIONS, twin_pattern,
};
#[cfg(test)]
pub(crate) use shape::{PieceDifference, TupleSet};
#[cfg(feature = "train")]
pub(crate) use training_state::TrainingState;

use crate::checkers::{Position, Rules};
use inference::Prepared;
use kernel::Kernel;
use origin::Origin;

/// Which of a network's 128 inputs are 1 for `position`. The others are 0. `docs/exports.md` has their order.
#[cfg(feature = "train")]
#[inline]
pub fn features_of(position: &Position) -> impl Iterator<Item = usize> + use<> {
    Features::of(position)
}

/// A network that is ready to play. Clones share their weights.
#[derive(Clone)]
pub struct Network {
    genome: Arc<Genome>,
    prepared: Prepared,
    origin: Arc<Origin>,
}

impl Network {
    /// A network that comes from no run.
    pub(crate) fn new(genome: Genome) -> Network {
        Network::of(genome, Origin::default())
    }

    /// A network of this `generation`, taken from a run that has `reached` that or a later one.
    #[cfg(feature = "train")]
    pub(crate) fn from_run(
        genome: Genome,
        run: u32,
        config: String,
        generation: u64,
        reached: u64,
    ) -> Network {
        Network::of(genome, Origin { run, config, generation, shrunk: None, reached: Some(reached) })
    }

    fn of(genome: Genome, origin: Origin) -> Network {
        let genome = Arc::new(genome);
        Network { prepared: Prepared::new(&genome), genome, origin: Arc::new(origin) }
    }

    /// The network's bare output for the side to move, with no search.
    ///
    /// Piece-square and n-tuple networks answer in men. The papers' networks end in `tanh`, and answer from -1 to 1.
    pub fn output(&self, position: &Position) -> f32 {
        let sum = self.forward_pass(Kernel::active()).sum(position);
        if self.genome.architecture().kind.ends_in_tanh() { libm::tanhf(sum) } else { sum }
    }

    /// Every weight and bias but those of its patterns, in the order that `docs/formats.md` gives.
    pub fn weights(&self) -> &[f32] {
        self.genome.as_slice()
    }

    /// A network of the same shape with other weights, and the same patterns.
    pub fn with_weights(&self, weights: Vec<f32>) -> Result<Network, WeightsError> {
        self.genome.with_weights(weights).map(Network::new)
    }

    /// For each of its [weights](Network::weights), the index of the one that plays its part when the sides are
    /// swapped, and the sign between them.
    ///
    /// A network in which every weight is its twin times the sign scores a board oppositely for the two sides, and
    /// has half as much to learn. The papers' networks, and those with patterns or several hidden layers, give `None`.
    pub fn mirror(&self) -> Option<Vec<(usize, f32)>> {
        let architecture = self.genome.architecture();
        let has_twins = architecture.kind.counts_men() && architecture.hidden.len() <= 1;
        (has_twins && architecture.patterns == 0).then(|| architecture.twins())
    }

    /// The game that it was trained for. It can score any game's boards, but knows only this one's.
    pub fn rules(&self) -> Rules {
        self.genome.architecture().rules
    }

    /// The same weights as a network for another game.
    #[must_use]
    pub fn with_rules(&self, rules: Rules) -> Network {
        if rules == self.rules() {
            return self.clone();
        }
        Network { genome: Arc::new(self.genome.with_rules(rules)), ..self.clone() }
    }

    /// The generation of its run that it comes from, or 0 if it comes from none.
    pub fn generation(&self) -> u64 {
        self.origin.generation
    }

    /// The same network, from a run that is known to have reached at least this generation.
    #[cfg(feature = "cli")]
    pub(crate) fn having_reached(&self, generation: Option<u64>) -> Network {
        let reached = self.origin.reached.max(generation);
        Network { origin: Arc::new(Origin { reached, ..self.origin().clone() }), ..self.clone() }
    }

    pub(crate) fn forward_pass(&self, kernel: Kernel) -> ForwardPass {
        ForwardPass::new(&self.prepared, kernel)
    }

    pub(crate) fn genome(&self) -> &Genome {
        &self.genome
    }

    pub(crate) fn origin(&self) -> &Origin {
        &self.origin
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Network({})", self.genome.architecture())
    }
}
