//! `.crown` files: one network, and the recipe that made it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use half::f16;

use super::{Architecture, Genome, Kind, Network};
use crate::storage::{self, FileError, Format, v1};

pub(super) const FORMAT: Format = Format { name: "network (.crown)", magic: *b"CROWNNET", version: 1 };

/// Where a network came from. It holds no time or path, so that equal runs export equal bytes.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Origin {
    /// The run's config as TOML, with its seed.
    pub config: String,
    pub generation: u64,
}

impl Network {
    /// Opens a `.crown` file.
    pub fn load(path: impl AsRef<Path>) -> Result<Network, FileError> {
        Network::read(File::open(path)?)
    }

    /// Reads the bytes of a `.crown` file.
    pub fn read(source: impl Read) -> Result<Network, FileError> {
        let v1::Network { config, generation, genome } = FORMAT.read(source)?.decode()?;
        Ok(Network::with_origin(genome.try_into()?, Origin { config, generation }))
    }

    /// Writes a `.crown` file, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        storage::save(path.as_ref(), &self.to_bytes())
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let Origin { config, generation } = self.origin().clone();
        FORMAT.encode(&v1::Network { config, generation, genome: self.genome().into() })
    }
}

/// Weights are stored in 16 bits when that loses nothing.
impl From<&Genome> for v1::Genome {
    fn from(genome: &Genome) -> v1::Genome {
        let Architecture { kind, hidden, buckets } = genome.architecture().clone();
        let kind = match kind {
            Kind::Plain => v1::Kind::Plain,
            Kind::Spatial => v1::Kind::Spatial,
            Kind::PieceSquare => v1::Kind::PieceSquare,
        };
        let halve = |&weight: &f32| Some(f16::from_f32(weight)).filter(|half| half.to_f32() == weight);
        let halves: Option<_> = genome.weights.iter().map(|weight| halve(weight).map(f16::to_bits)).collect();
        let weights = halves.map_or_else(|| v1::Weights::Single(genome.weights.to_vec()), v1::Weights::Half);
        v1::Genome { kind, hidden, buckets, king: genome.king, weights }
    }
}

impl TryFrom<v1::Genome> for Genome {
    type Error = FileError;

    fn try_from(
        v1::Genome { kind, hidden, buckets, king, weights }: v1::Genome,
    ) -> Result<Genome, FileError> {
        let kind = match kind {
            v1::Kind::Plain => Kind::Plain,
            v1::Kind::Spatial => Kind::Spatial,
            v1::Kind::PieceSquare => Kind::PieceSquare,
        };
        let weights = match weights {
            v1::Weights::Single(weights) => weights,
            v1::Weights::Half(bits) => bits.into_iter().map(|bits| f16::from_bits(bits).to_f32()).collect(),
        };
        let architecture = Architecture { kind, hidden, buckets };
        architecture.check().map_err(|error| FileError::damaged(format!("`{}` {error}", error.key())))?;
        Genome::new(architecture, king, weights).map_err(FileError::damaged)
    }
}
