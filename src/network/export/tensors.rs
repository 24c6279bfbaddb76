//! A network as plain arrays, which both ONNX and safetensors are written from.

use ndarray::{Array1, Array2};

use crate::network::Network;
use crate::network::inference::Form;
use crate::network::shape::FEATURES;
use crate::network::shape::patterns::{FIRST_ROWS, PATTERN_ONE, PATTERN_ROWS, REGIONS, ROW_STEPS};
use crate::network::shape::tuples::{TUPLES, Tuples, lanes};

pub(super) struct Tensors {
    /// For 0 to 32 pieces, the bucket that scores them if neither side leads.
    pub bucket_by_pieces: Array1<i64>,
    /// Each bucket's layers, with the weights that the kernels really use.
    pub forms: Vec<Form>,
    /// Its weights have a row for each pattern.
    pub patterns: Option<Lookup>,
    /// Its weights have a row for each bucket, and a column for each entry.
    pub tuples: Option<Lookup>,
}

/// A board's places in `weights` are `firsts` plus its features times `steps`.
pub(super) struct Lookup {
    pub firsts: Array1<i64>,
    pub steps: Array2<i64>,
    pub weights: Array2<f32>,
}

impl Tensors {
    pub fn of(network: &Network) -> Tensors {
        let architecture = network.genome.architecture();
        Tensors {
            bucket_by_pieces: architecture.bucket_by_pieces().into_iter().map(i64::from).collect(),
            forms: (0..architecture.bucket_count()).map(|bucket| form(network, bucket)).collect(),
            patterns: patterns(network),
            tuples: tuples(network),
        }
    }
}

fn form(network: &Network, bucket: usize) -> Form {
    let mut form = Form::of(&network.genome, bucket);
    if network.prepared.is_narrow(bucket) {
        form.narrow();
    }
    form
}

fn patterns(network: &Network) -> Option<Lookup> {
    let patterns = &network.genome.patterns;
    let weights = patterns.weights().iter().map(|&weight| f32::from(weight) / PATTERN_ONE);
    (patterns.width() > 0).then(|| Lookup {
        firsts: Array1::from_shape_fn(REGIONS, |region| FIRST_ROWS.0[region].into()),
        steps: Array2::from_shape_fn((FEATURES, REGIONS), |(feature, region)| {
            ROW_STEPS[feature].0[region].into()
        }),
        weights: rows(PATTERN_ROWS, weights.collect()),
    })
}

fn tuples(network: &Network) -> Option<Lookup> {
    let architecture = network.genome.architecture();
    let tuples = architecture.tuple_tables()?;
    let buckets = architecture.bucket_count();
    let weights = (0..buckets).flat_map(|bucket| network.genome.parts(bucket).tables).copied();
    Some(Lookup {
        firsts: lanes(tuples.first_entries).into_iter().map(i64::from).collect(),
        steps: steps_of(tuples),
        weights: rows(buckets, weights.collect()),
    })
}

pub(super) fn steps_of(tuples: &Tuples) -> Array2<i64> {
    Array2::from_shape_fn((FEATURES, TUPLES), |(feature, tuple)| lanes(tuples.steps[feature])[tuple].into())
}

fn rows(count: usize, values: Vec<f32>) -> Array2<f32> {
    Array2::from_shape_vec((count, values.len() / count), values).expect("the rows are equally long")
}

pub(super) fn float_bytes<'a>(values: impl IntoIterator<Item = &'a f32>) -> Vec<u8> {
    values.into_iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub(super) fn integer_bytes<'a>(values: impl IntoIterator<Item = &'a i64>) -> Vec<u8> {
    values.into_iter().flat_map(|value| value.to_le_bytes()).collect()
}
