//! A genome as files hold it, and as it passes between ranks. `docs/formats.md` has the bytes.

mod entropy_coding;

use half::f16;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::genome::Genome;
use super::legacy::bit_planes;
use super::shape::{Architecture, Kind, Patterns, PieceDifference, TupleSet};
use crate::storage::FileError;

/// Networks and checkpoints both embed this, so a change to it needs a new version of each.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredGenome {
    pub rules: String,
    pub kind: Kind,
    pub hidden: Vec<usize>,
    pub buckets: Vec<u32>,
    pub lead_buckets: bool,
    pub pattern_width: u32,
    pub tuples: TupleSet,
    pub tuple_states: u32,
    pub piece_difference: PieceDifference,
    pub root_view: bool,
    pub king: f32,
    pub weights: Weights,
    /// Entropy-coded, and empty at width 0.
    #[serde(with = "serde_bytes")]
    pub patterns: Vec<u8>,
    pub search_factors: Vec<f32>,
    pub training: Vec<(String, Vec<f32>)>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Weights {
    Single(Vec<f32>),
    Half(Vec<u16>),
}

impl Weights {
    /// In 16 bits, if that loses nothing.
    fn of(weights: &[f32]) -> Weights {
        let halve = |&weight: &f32| {
            let half = f16::from_f32(weight);
            (half.to_f32() == weight).then(|| half.to_bits())
        };
        match weights.iter().map(halve).collect() {
            Some(halves) => Weights::Half(halves),
            None => Weights::Single(weights.to_vec()),
        }
    }

    fn into_floats(self) -> Vec<f32> {
        match self {
            Weights::Single(weights) => weights,
            Weights::Half(halves) => halves.into_iter().map(|bits| f16::from_bits(bits).to_f32()).collect(),
        }
    }
}

impl StoredGenome {
    pub fn of(genome: &Genome) -> StoredGenome {
        let shape = genome.architecture();
        StoredGenome {
            rules: shape.rules.name().to_owned(),
            kind: shape.kind,
            hidden: shape.hidden.clone(),
            buckets: shape.buckets.clone(),
            lead_buckets: shape.lead_buckets,
            pattern_width: shape.patterns as u32,
            tuples: shape.tuples,
            tuple_states: shape.tuple_states as u32,
            piece_difference: shape.piece_difference,
            root_view: shape.root_view,
            king: genome.king,
            weights: Weights::of(genome.as_slice()),
            patterns: if shape.patterns > 0 { entropy_coding::encode(&genome.patterns) } else { Vec::new() },
            search_factors: genome.search_factors.clone(),
            training: genome
                .training
                .iter()
                .map(|(name, values)| (name.to_owned(), values.to_vec()))
                .collect(),
        }
    }

    /// Checks every field, so that whatever opens can also play.
    pub fn into_genome(self) -> Result<Genome, FileError> {
        let architecture = Architecture {
            kind: self.kind,
            hidden: self.hidden,
            buckets: self.buckets,
            lead_buckets: self.lead_buckets,
            patterns: self.pattern_width as usize,
            tuples: self.tuples,
            tuple_states: self.tuple_states as usize,
            piece_difference: self.piece_difference,
            root_view: self.root_view,
            rules: self.rules.parse()?,
        };
        architecture.check().map_err(|error| FileError::damaged(format!("`{}` {error}", error.key())))?;
        let patterns = match (architecture.patterns, &self.patterns[..]) {
            (0, []) => Patterns::default(),
            (width, [entropy_coding::MARK, bytes @ ..]) => entropy_coding::decode(width, bytes)?,
            (width, bytes) => bit_planes::unpack(width, bytes)?,
        };
        if !self.search_factors.iter().all(|&factor| factor.is_finite() && factor > 0.0) {
            return Err(FileError::damaged("a search factor is not a positive number"));
        }
        if !self.training.iter().flat_map(|(_, values)| values).all(|value| value.is_finite()) {
            return Err(FileError::damaged("a value of its training state is not a number"));
        }
        let weights = self.weights.into_floats();
        let mut genome =
            Genome::new(architecture, self.king, weights, patterns).map_err(FileError::damaged)?;
        genome.search_factors = self.search_factors;
        genome.training = self.training.into_iter().collect();
        Ok(genome)
    }
}

impl Serialize for Genome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredGenome::of(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Genome {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Genome, D::Error> {
        StoredGenome::deserialize(deserializer)?.into_genome().map_err(|error| match error {
            FileError::Damaged(reason) => de::Error::custom(reason),
            other => de::Error::custom(other),
        })
    }
}
