//! Neural networks that score a position for the side to move.
//!
//! A genome holds weights in the shape that evolves. Every first layer is linear in 128 piece-square
//! features, so each genome unfolds into one form, a feature table and small dense layers, which is then
//! packed for the vector kernels. A plain `ndarray` pass over the genome checks all of that.

mod architecture;
mod export;
mod features;
mod file;
mod form;
mod forward;
mod genome;
pub(crate) mod kernel;
mod learner;
mod packed;
mod reference;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

pub(crate) use architecture::{Architecture, Kind};
pub(crate) use features::{FEATURES, Features};
pub(crate) use file::Origin;
pub(crate) use forward::ForwardPass;
pub(crate) use genome::{Genome, Half, LARGEST_WEIGHT};
pub(crate) use learner::{Example, Learner, expected_result};

use crate::checkers::Position;
use kernel::Kernel;
use packed::Packed;

/// A network that is ready to play. Clones share their weights.
#[derive(Clone)]
pub struct Network {
    genome: Arc<Genome>,
    packed: Arc<Packed>,
    origin: Arc<Origin>,
}

impl Network {
    pub(crate) fn new(genome: Genome) -> Network {
        Network::with_origin(genome, Origin::default())
    }

    pub(crate) fn with_origin(genome: Genome, origin: Origin) -> Network {
        let packed = Arc::new(Packed::new(&genome));
        Network { genome: Arc::new(genome), packed, origin: Arc::new(origin) }
    }

    /// The network's bare output for the side to move, with no search.
    ///
    /// Piece-square networks answer in men. The papers' networks end in `tanh`, and answer from -1 to 1.
    pub fn output(&self, position: &Position) -> f32 {
        let sum = self.forward_pass(Kernel::active()).sum(position);
        if self.genome.architecture().kind.ends_in_tanh() { libm::tanhf(sum) } else { sum }
    }

    pub(crate) fn forward_pass(&self, kernel: Kernel) -> ForwardPass {
        ForwardPass::new(Arc::clone(&self.packed), kernel)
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
