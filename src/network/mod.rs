//! Neural networks that score a position for the side to move.
//!
//! Every network's first layer is linear in 128 piece-square features. So, as in NNUE, each is run as a
//! quantised feature table with incrementally updated sums, followed by small dense layers. Trained networks
//! also have patterns, which add to those sums. Networks with no hidden layer, such as n-tuple networks, have a
//! simpler pass of their own.

mod architecture;
mod bit_packing;
mod export;
mod features;
mod file;
mod form;
mod forward;
mod genome;
mod growth;
pub(crate) mod kernel;
mod layered;
mod layout;
mod learner;
mod linear;
mod mutant_pass;
mod packed;
mod pattern_learner;
mod patterns;
mod reference;
mod shrinking;
#[cfg(test)]
mod tests;
mod tuples;
mod twins;

use std::fmt;
use std::sync::Arc;

pub(crate) use architecture::{Architecture, Kind, PieceDifference};
pub use export::ExportError;
pub(crate) use features::{FEATURES, Features};
pub(crate) use file::{Origin, StoredGenome};
pub(crate) use forward::ForwardPass;
pub use genome::WeightsError;
pub(crate) use genome::{Genome, LARGEST_WEIGHT};
pub(crate) use layout::Layout;
pub(crate) use learner::{Example, Learner, Rates, expected_result};
pub(crate) use mutant_pass::{MutantPass, Mutation};
pub(crate) use pattern_learner::PatternLearner;
pub(crate) use patterns::{PATTERN_LANES, PATTERN_ROWS, Patterns};
pub(crate) use shrinking::Usage;
pub(crate) use tuples::{TupleSet, Tuples};

use crate::checkers::{Position, Rules};
use forward::Prepared;
use kernel::Kernel;

/// A network that is ready to play. Clones share their weights.
#[derive(Clone)]
pub struct Network {
    genome: Arc<Genome>,
    prepared: Prepared,
    origin: Arc<Origin>,
}

impl Network {
    pub(crate) fn new(genome: Genome) -> Network {
        Network::with_origin(genome, Origin::default())
    }

    pub(crate) fn with_origin(genome: Genome, origin: Origin) -> Network {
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

    /// The game that it was trained for. It can score any game's boards, but knows only this one's.
    pub fn rules(&self) -> Rules {
        self.genome.architecture().rules
    }

    /// The same weights as a network for another game.
    #[must_use]
    pub fn with_rules(&self, rules: Rules) -> Network {
        Network { genome: Arc::new(self.genome.with_rules(rules)), ..self.clone() }
    }

    /// The generation of its run that it comes from, or 0 if it comes from none.
    pub fn generation(&self) -> u64 {
        self.origin.generation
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
