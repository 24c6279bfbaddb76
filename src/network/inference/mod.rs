//! Scoring boards. There is one forward pass for networks with hidden layers, and one for those without.

mod direct;
mod form;
mod layered;
mod linear;
#[cfg(feature = "train")]
mod mutants;
#[cfg(feature = "train")]
mod mutation;
mod packed;
#[cfg(feature = "train")]
mod reference;

use std::sync::Arc;

pub(super) use form::{Form, Layer};
#[cfg(feature = "train")]
pub(crate) use mutants::{MutantPass, Parent};
#[cfg(feature = "train")]
pub(crate) use mutation::Mutation;

use super::genome::Genome;
use super::kernel::Kernel;
use crate::checkers::Position;
use layered::LayeredPass;
use linear::{Linear, LinearPass};
use packed::Packed;

/// A network laid out for the kernels. Clones share it.
#[derive(Clone)]
pub(super) enum Prepared {
    Layered(Arc<Packed>),
    Linear(Arc<Genome>, Arc<Linear>),
}

impl Prepared {
    pub fn new(genome: &Arc<Genome>) -> Prepared {
        match genome.architecture().is_linear() {
            true => Prepared::Linear(Arc::clone(genome), Arc::new(Linear::new(genome))),
            false => Prepared::Layered(Arc::new(Packed::new(genome))),
        }
    }

    /// Whether the bucket's feature table has 16 bits, which is fast but coarse.
    pub fn is_narrow(&self, bucket: usize) -> bool {
        matches!(self, Prepared::Layered(packed) if packed.buckets[bucket].is_narrow())
    }
}

/// One thread's means of running a network. What it has scored before never changes an answer.
#[derive(Clone)]
pub(crate) enum ForwardPass {
    Layered(LayeredPass),
    Linear(LinearPass),
}

impl ForwardPass {
    pub(super) fn new(prepared: &Prepared, kernel: Kernel) -> ForwardPass {
        match prepared {
            Prepared::Layered(packed) => ForwardPass::Layered(LayeredPass::new(Arc::clone(packed), kernel)),
            Prepared::Linear(genome, linear) => {
                ForwardPass::Linear(LinearPass::new(Arc::clone(genome), Arc::clone(linear), kernel))
            }
        }
    }

    /// The output unit's sum, before the papers' final `tanh`.
    #[inline]
    pub fn sum(&mut self, position: &Position) -> f32 {
        match self {
            ForwardPass::Layered(pass) => pass.sum(position),
            ForwardPass::Linear(pass) => pass.sum(position),
        }
    }
}
