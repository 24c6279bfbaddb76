//! The weights of one network, in the shape that evolves.

use half::f16;
use ndarray::{Array1, ArrayView1, ArrayView2, s};
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::{Architecture, Kind};
use crate::seed::Stream;

/// Mutation clamps to this, which keeps every sum in a network finite.
pub(crate) const LARGEST_WEIGHT: f32 = 1e6;

/// What the direct links of a new piece-square network start from, by plane.
const PIECE_VALUES: [f32; 4] = [1.0, 1.3, -1.0, -1.3];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub(crate) struct Genome {
    architecture: Architecture,
    /// A king's input where a man's is 1. Piece-square networks have no use for it.
    pub king: f32,
    /// For each bucket: its head weights, then each dense layer's matrix (a row an input) and biases.
    pub weights: Array1<f32>,
}

/// One bucket's weights, cut into their parts.
pub(crate) struct Parts<'a> {
    pub head: ArrayView1<'a, f32>,
    pub dense: Vec<(ArrayView2<'a, f32>, ArrayView1<'a, f32>)>,
}

impl Genome {
    /// Weights drawn evenly from `-range` to `range`, as the papers start.
    pub fn uniform(architecture: &Architecture, range: f32, king: f32, stream: &mut Stream) -> Genome {
        let draw = || range * (2.0 * stream.random::<f32>() - 1.0);
        let weights = Array1::from_shape_simple_fn(architecture.weight_count(), draw);
        Genome { architecture: architecture.clone(), king, weights }
    }

    /// A piece-square network that only counts pieces.
    pub fn piece_counter(architecture: &Architecture) -> Genome {
        let size = architecture.weights_per_bucket();
        let value = |index: usize| PIECE_VALUES.get(index % size / 32).copied().unwrap_or(0.0);
        let weights = Array1::from_shape_fn(architecture.weight_count(), value);
        Genome { architecture: architecture.clone(), king: PIECE_VALUES[1], weights }
    }

    /// A piece-square network that counts pieces, with random hidden units that add little so far.
    ///
    /// All buckets start alike, so that scores are comparable across a capture.
    pub fn novice(architecture: &Architecture, stream: &mut Stream) -> Genome {
        debug_assert_eq!(architecture.kind, Kind::PieceSquare);
        let mut bucket: Vec<f32> = PIECE_VALUES.iter().flat_map(|&value| [value; 32]).collect();
        for (layer, (inputs, units)) in architecture.dense_shapes().enumerate() {
            let (range, bias) = match layer {
                0 => (0.12, 0.2),
                _ if layer == architecture.hidden.len() => (0.5 / (inputs as f32).sqrt(), 0.0),
                _ => (2.0 / (inputs as f32).sqrt(), 0.4),
            };
            bucket.extend((0..inputs * units).map(|_| range * (2.0 * stream.random::<f32>() - 1.0)));
            bucket.extend(vec![bias; units]);
        }
        let weights = bucket.repeat(architecture.bucket_count()).into();
        Genome { architecture: architecture.clone(), king: PIECE_VALUES[1], weights }
    }

    pub fn architecture(&self) -> &Architecture {
        &self.architecture
    }

    pub fn bucket(&self, bucket: usize) -> ArrayView1<'_, f32> {
        let size = self.architecture.weights_per_bucket();
        self.weights.slice(s![bucket * size..(bucket + 1) * size])
    }

    pub fn parts(&self, bucket: usize) -> Parts<'_> {
        let mut rest = self.bucket(bucket);
        let mut take = |count| {
            let (taken, left) = rest.split_at(ndarray::Axis(0), count);
            rest = left;
            taken
        };
        let head = take(self.architecture.head_weights());
        let dense = self.architecture.dense_shapes().map(|(inputs, units)| {
            let matrix = take(inputs * units).into_shape_with_order((inputs, units));
            (matrix.expect("the slice has the matrix's size"), take(units))
        });
        Parts { head, dense: dense.collect() }
    }

    pub fn checksum(&self) -> u32 {
        crc32fast::hash(&self.weights.iter().flat_map(|weight| weight.to_le_bytes()).collect::<Vec<_>>())
    }

    pub fn largest_weight(&self) -> f32 {
        self.weights.fold(0.0, |largest, weight| weight.abs().max(largest))
    }

    /// Rounds every weight to 16 bits, which halves the genome's size on disk.
    pub fn round_to_half(&mut self) {
        self.weights.mapv_inplace(|weight| Half::from(weight).into());
    }
}

/// A weight rounded to 16 bits.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Half(u16);

impl From<f32> for Half {
    fn from(weight: f32) -> Half {
        let largest = f16::MAX.to_f32();
        Half(f16::from_f32(weight.clamp(-largest, largest)).to_bits())
    }
}

impl From<Half> for f32 {
    fn from(weight: Half) -> f32 {
        f16::from_bits(weight.0).to_f32()
    }
}

/// A genome as files hold it.
#[derive(Serialize, Deserialize)]
struct Stored {
    architecture: Architecture,
    king: f32,
    weights: StoredWeights,
}

#[derive(Serialize, Deserialize)]
enum StoredWeights {
    Single(Vec<f32>),
    /// Used only when it loses nothing.
    Half(Vec<u16>),
}

impl From<Genome> for Stored {
    fn from(Genome { architecture, king, weights }: Genome) -> Stored {
        let halve = |&weight: &f32| Some(f16::from_f32(weight)).filter(|half| half.to_f32() == weight);
        let halves: Option<Vec<u16>> = weights.iter().map(|weight| halve(weight).map(f16::to_bits)).collect();
        let weights = halves.map_or_else(|| StoredWeights::Single(weights.to_vec()), StoredWeights::Half);
        Stored { architecture, king, weights }
    }
}

impl TryFrom<Stored> for Genome {
    type Error = String;

    fn try_from(Stored { architecture, king, weights }: Stored) -> Result<Genome, String> {
        architecture.check()?;
        let weights: Array1<f32> = match weights {
            StoredWeights::Single(weights) => weights.into(),
            StoredWeights::Half(bits) => bits.into_iter().map(|bits| f16::from_bits(bits).to_f32()).collect(),
        };
        if weights.len() != architecture.weight_count() {
            return Err(format!("{} weights do not fit a {architecture} network", weights.len()));
        }
        if !weights.iter().chain([&king]).all(|weight| weight.abs() <= LARGEST_WEIGHT) {
            return Err(format!("a weight is not a number between -{LARGEST_WEIGHT} and {LARGEST_WEIGHT}"));
        }
        Ok(Genome { architecture, king, weights })
    }
}
