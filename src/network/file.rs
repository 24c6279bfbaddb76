//! `.crown` files: one network, and the recipe that made it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use half::f16;
use serde::{Deserialize, Serialize};

use super::{Architecture, Genome, Kind, Network, Patterns, PieceDifference, TupleSet};
use crate::checkers::Rules;
use crate::storage::v5::WithRules;
use crate::storage::{self, FileError, Format, v1, v2, v4};

pub(super) const FORMAT: Format = Format { name: "network (.crown)", magic: *b"CROWNNET", version: 4 };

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
        let frame = FORMAT.read(source)?;
        let WithRules { base: v4::Network { base: v2::Network { base, extras }, options }, rules } =
            match frame.version {
                1 => WithRules::english(v2::Network::from(frame.decode::<v1::Network>()?).into()),
                2 => WithRules::english(frame.decode::<v2::Network>()?.into()),
                3 => WithRules::english(frame.decode()?),
                _ => frame.decode()?,
            };
        let v1::Network { config, generation, genome } = base;
        let genome = StoredGenome(genome, extras, options, rules.parse()?).try_into()?;
        Ok(Network::with_origin(genome, Origin { config, generation }))
    }

    /// Writes a `.crown` file, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        storage::save(path.as_ref(), &self.to_bytes())
    }

    /// The bytes of a `.crown` file, for [`Network::read`].
    ///
    /// The oldest version that will do is written, so that earlier releases can read the file too.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Origin { config, generation } = self.origin().clone();
        let StoredGenome(genome, extras, options, rules) = self.genome().into();
        let base = v1::Network { config, generation, genome };
        if let Some(rules) = rules.unless_default() {
            let base = v4::Network { base: v2::Network { base, extras }, options };
            FORMAT.encode(&WithRules { base, rules: rules.into() })
        } else if self.genome().architecture().stored_options().is_some() {
            Format { version: 3, ..FORMAT }
                .encode(&v4::Network { base: v2::Network { base, extras }, options })
        } else if extras == v2::Extras::default() {
            Format { version: 1, ..FORMAT }.encode(&base)
        } else {
            Format { version: 2, ..FORMAT }.encode(&v2::Network { base, extras })
        }
    }
}

impl Architecture {
    /// `None` for a shape that the formats without options can hold. Their readers all expect a hidden layer.
    pub fn stored_options(&self) -> Option<v4::Options> {
        let set = match self.tuples {
            TupleSet::Neighbours => v4::TupleSet::Neighbours,
            TupleSet::Diamonds => v4::TupleSet::Diamonds,
            TupleSet::Walks => v4::TupleSet::Walks,
        };
        let piece_difference = match self.piece_difference {
            PieceDifference::Fixed => v4::PieceDifference::Fixed,
            PieceDifference::Evolved => v4::PieceDifference::Evolved,
            PieceDifference::Absent => v4::PieceDifference::Absent,
        };
        let tuples =
            (self.kind == Kind::NTuple).then_some(v4::Tuples { set, states: self.tuple_states as u32 });
        let options = v4::Options {
            tuples,
            piece_difference,
            root_view: self.root_view,
            lead_buckets: self.lead_buckets,
        };
        (options != v4::Options::default() || self.hidden.is_empty()).then_some(options)
    }

    fn with_options(mut self, options: v4::Options) -> Result<Architecture, FileError> {
        if let Some(v4::Tuples { set, states }) = options.tuples {
            if self.kind != Kind::PieceSquare {
                return Err(FileError::damaged("it has n-tuples in one of the papers' networks"));
            }
            (self.kind, self.tuple_states) = (Kind::NTuple, states as usize);
            self.tuples = match set {
                v4::TupleSet::Neighbours => TupleSet::Neighbours,
                v4::TupleSet::Diamonds => TupleSet::Diamonds,
                v4::TupleSet::Walks => TupleSet::Walks,
            };
        }
        let piece_difference = match options.piece_difference {
            v4::PieceDifference::Fixed => PieceDifference::Fixed,
            v4::PieceDifference::Evolved => PieceDifference::Evolved,
            v4::PieceDifference::Absent => PieceDifference::Absent,
        };
        Ok(Architecture {
            piece_difference,
            root_view: options.root_view,
            lead_buckets: options.lead_buckets,
            ..self
        })
    }
}

/// A genome as files hold it, and as it passes between ranks.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredGenome(pub v1::Genome, pub v2::Extras, pub v4::Options, pub Rules);

impl From<Genome> for StoredGenome {
    fn from(genome: Genome) -> StoredGenome {
        StoredGenome::from(&genome)
    }
}

/// Weights are stored in 16 bits when that loses nothing.
impl From<&Genome> for StoredGenome {
    fn from(genome: &Genome) -> StoredGenome {
        let Architecture { kind, hidden, buckets, patterns, rules, .. } = genome.architecture().clone();
        let kind = match kind {
            Kind::Plain => v1::Kind::Plain,
            Kind::Spatial => v1::Kind::Spatial,
            Kind::PieceSquare | Kind::NTuple => v1::Kind::PieceSquare,
        };
        let halve = |&weight: &f32| Some(f16::from_f32(weight)).filter(|half| half.to_f32() == weight);
        let halves: Option<_> = genome.weights.iter().map(|weight| halve(weight).map(f16::to_bits)).collect();
        let weights = halves.map_or_else(|| v1::Weights::Single(genome.weights.to_vec()), v1::Weights::Half);
        let extras = v2::Extras {
            pattern_width: patterns as u32,
            patterns: if patterns > 0 { genome.patterns.to_bytes() } else { Vec::new() },
            search_factors: genome.search_factors.clone(),
        };
        let options = genome.architecture().stored_options().unwrap_or_default();
        StoredGenome(v1::Genome { kind, hidden, buckets, king: genome.king, weights }, extras, options, rules)
    }
}

impl TryFrom<StoredGenome> for Genome {
    type Error = FileError;

    fn try_from(StoredGenome(base, extras, options, rules): StoredGenome) -> Result<Genome, FileError> {
        let v1::Genome { kind, hidden, buckets, king, weights } = base;
        let kind = match kind {
            v1::Kind::Plain => Kind::Plain,
            v1::Kind::Spatial => Kind::Spatial,
            v1::Kind::PieceSquare => Kind::PieceSquare,
        };
        let weights = match weights {
            v1::Weights::Single(weights) => weights,
            v1::Weights::Half(bits) => bits.into_iter().map(|bits| f16::from_bits(bits).to_f32()).collect(),
        };
        let shape = Architecture::without_patterns(kind, &hidden, &buckets);
        let architecture =
            Architecture { patterns: extras.pattern_width as usize, rules, ..shape }.with_options(options)?;
        architecture.check().map_err(|error| FileError::damaged(format!("`{}` {error}", error.key())))?;
        let patterns = match (architecture.patterns, &extras.patterns[..]) {
            (0, []) => Patterns::default(),
            (width, bytes) => Patterns::from_bytes(width, bytes)?,
        };
        if !extras.search_factors.iter().all(|&factor| factor.is_finite() && factor > 0.0) {
            return Err(FileError::damaged("a search factor is not a positive number"));
        }
        let mut genome = Genome::new(architecture, king, weights, patterns).map_err(FileError::damaged)?;
        genome.search_factors = extras.search_factors;
        Ok(genome)
    }
}
