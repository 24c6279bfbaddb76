//! What a strategy hands from one generation to the next.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::network::{Genome, Network};
use crate::storage::{self, FileError};

/// One individual.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Member {
    pub genome: Genome,
    /// What it inherits besides weights. Each strategy gives these their meaning.
    pub genes: Vec<f32>,
}

/// The networks of one generation, and any state of the strategy's own.
///
/// The first network is the leader, which the run rates. With several islands, the last is the one that a
/// migrant replaces.
#[derive(Clone, Debug, PartialEq)]
pub struct Population {
    /// Never empty.
    pub(crate) members: Vec<Member>,
    /// In the encoding of a checkpoint's payload.
    pub(crate) state: Vec<u8>,
}

impl Population {
    /// A population of `leader` and any `others`. All must have the shape that the run's config gives.
    pub fn new(leader: Network, others: impl IntoIterator<Item = Network>) -> Population {
        let member = |network: Network| Member { genome: network.genome().clone(), genes: Vec::new() };
        Population::of([leader].into_iter().chain(others).map(member).collect())
    }

    pub(crate) fn of(members: Vec<Member>) -> Population {
        Population { members, state: Vec::new() }
    }

    /// Keeps `state` for the next generation, and in the checkpoint.
    ///
    /// Its fields are stored in order and without names, so it must be read back as the same type.
    pub fn with_state(self, state: &impl Serialize) -> Result<Population, FileError> {
        Ok(Population { state: storage::to_bytes(state)?, ..self })
    }

    /// What [`Population::with_state`] was given.
    pub fn state<T: DeserializeOwned>(&self) -> Result<T, FileError> {
        storage::from_bytes(&self.state)
    }

    /// The first network.
    pub fn leader(&self) -> Network {
        Network::new(self.members[0].genome.clone())
    }

    /// Every network, the leader first.
    pub fn networks(&self) -> impl ExactSizeIterator<Item = Network> {
        self.members.iter().map(|member| Network::new(member.genome.clone()))
    }
}
