//! The genomes that training starts from.

use half::f16;
use ndarray::Array1;
use rand::Rng;

use crate::network::genome::Genome;
use crate::network::shape::{Architecture, Patterns};
use crate::support::seed::Stream;

/// What the direct links of a new piece-square network start from, by plane.
const PIECE_VALUES: [f32; 4] = [1.0, 1.3, -1.0, -1.3];

/// The range of the noise that tells untrained networks apart when they have no hidden units.
const LINEAR_NOISE: f32 = 0.01;

impl Genome {
    /// Weights drawn evenly from `-range` to `range`, as the papers start.
    pub fn uniform(architecture: &Architecture, range: f32, king: f32, stream: &mut Stream) -> Genome {
        let draw = || range * (2.0 * stream.random::<f32>() - 1.0);
        let weights = Array1::from_shape_simple_fn(architecture.weight_count(), draw);
        Genome::of(architecture.clone(), king, weights, Patterns::zeros(architecture.patterns))
    }

    /// A piece-square or n-tuple network that only counts pieces.
    pub fn piece_counter(architecture: &Architecture) -> Genome {
        let layout = architecture.layout();
        let mut weights = vec![0.0; architecture.weight_count()];
        for bucket in weights.chunks_mut(layout.weights_per_bucket()) {
            bucket[layout.head()].copy_from_slice(PIECE_VALUES.map(|value| [value; 32]).as_flattened());
        }
        Genome::of(
            architecture.clone(),
            PIECE_VALUES[1],
            weights.into(),
            Patterns::zeros(architecture.patterns),
        )
    }

    /// A piece-square or n-tuple network that counts pieces, with random weights that add little so far.
    ///
    /// All buckets start alike, so that scores are comparable across a capture.
    pub fn untrained(architecture: &Architecture, stream: &mut Stream) -> Genome {
        debug_assert!(architecture.kind.counts_men());
        let layout = architecture.layout();
        let counter = Genome::piece_counter(architecture);
        let mut bucket = counter.bucket(0).to_vec();
        if architecture.is_linear() {
            for weight in &mut bucket[..layout.tables().end] {
                *weight += LINEAR_NOISE * (2.0 * stream.random::<f32>() - 1.0);
            }
        }
        for (index, layer) in layout.layers.iter().enumerate() {
            let (range, bias) = match index {
                0 => (0.12, 0.2),
                _ if index == architecture.hidden.len() => (0.5 / (layer.inputs as f32).sqrt(), 0.0),
                _ => (2.0 / (layer.inputs as f32).sqrt(), 0.4),
            };
            bucket[layer.matrix()].fill_with(|| range * (2.0 * stream.random::<f32>() - 1.0));
            bucket[layer.biases()].fill(bias);
        }
        Genome { weights: bucket.repeat(layout.buckets).into(), ..counter }
    }

    pub fn checksum(&self) -> u32 {
        let weights = self.weights.iter().flat_map(|weight| weight.to_le_bytes());
        let patterns = self.patterns.weights().iter().flat_map(|weight| weight.to_le_bytes());
        crc32fast::hash(&weights.chain(patterns).collect::<Vec<_>>())
    }

    /// Rounds every weight to 16 bits, which halves the genome's size on disk.
    pub fn round_to_half(&mut self) {
        let largest = f16::MAX.to_f32();
        self.weights.mapv_inplace(|weight| f16::from_f32(weight.clamp(-largest, largest)).to_f32());
    }
}
