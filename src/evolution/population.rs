//! What a strategy hands from one generation to the next.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::network::{Genome, Network, TrainingState};
use crate::storage::{self, FileError};

/// One individual.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Member {
    pub genome: Genome,
    /// What it inherits besides weights. Each strategy gives these their meaning.
    pub genes: Vec<f32>,
}

impl Member {
    pub(super) fn without_genes(genome: Genome) -> Member {
        Member { genome, genes: Vec::new() }
    }

    /// Notes in its network the values that some config keys have reached. A run that starts from it goes on with those.
    pub(super) fn note_reached(&mut self, settings: &[(&str, f32)]) {
        self.genome.training = TrainingState::default();
        for &(key, value) in settings {
            self.genome.training.set(key, vec![value]);
        }
    }
}

/// The networks of one generation, and any state of the strategy's own.
///
/// The first network is the leader, which the run rates. With several islands, a migrant replaces the last
/// network, or under `memetic` and `coevolution` all of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Population {
    /// Never empty.
    pub(crate) members: Vec<Member>,
    /// In the encoding of a checkpoint's payload.
    #[serde(with = "serde_bytes")]
    pub(crate) state: Vec<u8>,
}

impl Population {
    /// A population of `leader` and any `others`. All must have the shape that the run's config gives.
    pub fn new(leader: Network, others: impl IntoIterator<Item = Network>) -> Population {
        let member = |network: Network| Member::without_genes(network.genome().clone());
        Population::of([leader].into_iter().chain(others).map(member).collect())
    }

    pub(crate) fn of(members: Vec<Member>) -> Population {
        Population { members, state: Vec::new() }
    }

    /// [`Member::note_reached`] for every member.
    pub(super) fn with_reached(mut self, settings: &[(&str, f32)]) -> Population {
        self.members.iter_mut().for_each(|member| member.note_reached(settings));
        self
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
