//! A network with hidden layers, laid out for the kernels.
//!
//! The feature table is held in integers, so that updating a sum piece by piece gives exactly what
//! starting afresh would. Layers are padded to whole vectors with units that output 0.

use bytemuck::{Pod, cast_slice_mut};
use ndarray::{Array1, ArrayView1, Axis};

use super::direct::{DirectLinks, reach, round, wide_scale};
use super::form::{Form, Layer};
use crate::network::genome::Genome;
use crate::network::kernel::{Floats, Ints, LANES, SHORT_ONE, SQUARED_SHORT_ONE, Shorts};
use crate::network::shape::{Kind, Patterns};

/// Beyond this, the output unit's weights would magnify the rounding of a 16-bit table too much.
const LARGEST_NARROW_WEIGHT: f32 = 16.0;

/// How many partial sums a dense layer keeps, to hide the latency of adding.
pub(super) const CHAINS: usize = 4;

pub(crate) struct Packed {
    pub tanh: bool,
    pub bucket_by_pieces: [u8; 33],
    pub(super) buckets: Vec<Bucket>,
    pub patterns: Patterns,
}

pub(super) struct Bucket {
    pub direct: DirectLinks,
    pub layers: Layers,
    pub output_bias: f32,
}

/// A feature table has a row for each feature, then a row of zeros, then the biases.
pub(super) enum Layers {
    /// One hidden layer with small weights, as training makes: a 16-bit table that feeds the output unit in integers.
    Narrow { table: Vec<Shorts>, output: Vec<Shorts>, unit: f32 },
    /// Any other network: a 32-bit table in which each unit has a scale of its own, and then layers of floats.
    Wide { table: Vec<Ints>, units: Vec<Floats>, hidden: Vec<Dense>, output: Vec<Floats> },
}

/// For each vector of units, the weights of each input.
pub(super) struct Dense {
    pub inputs: usize,
    pub weights: Vec<Floats>,
    pub biases: Vec<Floats>,
}

impl Packed {
    pub fn new(genome: &Genome) -> Packed {
        let architecture = genome.architecture();
        let may_be_narrow = architecture.kind == Kind::PieceSquare
            && architecture.hidden.len() == 1
            && genome.largest_weight() <= LARGEST_NARROW_WEIGHT;
        let bucket = |index| Bucket::new(&Form::of(genome, index), may_be_narrow);
        Packed {
            tanh: architecture.kind.ends_in_tanh(),
            bucket_by_pieces: architecture.bucket_by_pieces(),
            buckets: (0..architecture.bucket_count()).map(bucket).collect(),
            patterns: genome.patterns.clone(),
        }
    }
}

impl Bucket {
    fn new(form: &Form, may_be_narrow: bool) -> Bucket {
        let [first, hidden @ .., output] = &form.layers[..] else { unreachable!("there is a hidden layer") };
        let units = first.weights.columns().into_iter().zip(&first.biases);
        let reaches: Vec<f32> = units.map(|(weights, bias)| reach(weights) + bias.abs()).collect();
        // The limit leaves room for each of a sum's 25 terms to round up by a half.
        let fits_16_bits = reaches.iter().all(|reach| reach * f32::from(SHORT_ONE) < 32750.0);
        let layers = if may_be_narrow && fits_16_bits {
            Layers::narrow(first, output.weights.column(0))
        } else {
            Layers::wide(first, &reaches, hidden, output.weights.column(0))
        };
        Bucket { direct: DirectLinks::new(form.direct.view()), layers, output_bias: output.biases[0] }
    }

    pub fn is_narrow(&self) -> bool {
        matches!(self.layers, Layers::Narrow { .. })
    }
}

impl Layers {
    fn narrow(first: &Layer, output: ArrayView1<f32>) -> Layers {
        let scale = short_scale(output);
        Layers::Narrow {
            table: table(first, |_, weight| round(weight * f32::from(SHORT_ONE)) as i16),
            output: vectors(output.iter().map(|weight| round(weight * scale) as i16)),
            unit: (scale * SQUARED_SHORT_ONE).recip(),
        }
    }

    fn wide(first: &Layer, reaches: &[f32], hidden: &[Layer], output: ArrayView1<f32>) -> Layers {
        let scales: Vec<f32> = reaches.iter().map(|&reach| wide_scale(reach)).collect();
        Layers::Wide {
            table: table(first, |unit, weight| round(weight * scales[unit])),
            units: vectors(scales.iter().map(|scale| scale.recip())),
            hidden: hidden.iter().map(Dense::new).collect(),
            output: vectors(output.iter().copied()),
        }
    }
}

impl Dense {
    fn new(layer: &Layer) -> Dense {
        let inputs = layer.weights.nrows().next_multiple_of(CHAINS);
        let mut weights = vec![Floats::default(); layer.biases.len().div_ceil(LANES) * inputs];
        for ((input, unit), &weight) in layer.weights.indexed_iter() {
            weights[unit / LANES * inputs + input].0[unit % LANES] = weight;
        }
        Dense { inputs, weights, biases: vectors(layer.biases.iter().copied()) }
    }
}

/// The largest scale at which each weight fits 16 bits, and a unit's whole sum 32.
fn short_scale(weights: ArrayView1<f32>) -> f32 {
    let largest = weights.iter().fold(1e-3f32, |largest, weight| largest.max(weight.abs()));
    let total = weights.iter().fold(1e-3, |total, weight| total + weight.abs());
    (32000.0 / largest).min(2e9 / SQUARED_SHORT_ONE / total)
}

fn table<V: Pod, T: Pod>(layer: &Layer, convert: impl Fn(usize, f32) -> T) -> Vec<V> {
    let zeros = Array1::zeros(layer.biases.len());
    let rows = layer.weights.axis_iter(Axis(0)).chain([zeros.view(), layer.biases.view()]);
    rows.flat_map(|row| vectors(row.iter().enumerate().map(|(unit, &weight)| convert(unit, weight))))
        .collect()
}

/// `values` padded with zeros to whole vectors.
pub(super) fn vectors<V: Pod, T: Pod>(values: impl ExactSizeIterator<Item = T>) -> Vec<V> {
    let mut vectors = vec![V::zeroed(); (values.len() * size_of::<T>()).div_ceil(size_of::<V>())];
    cast_slice_mut(&mut vectors).iter_mut().zip(values).for_each(|(lane, value)| *lane = value);
    vectors
}
