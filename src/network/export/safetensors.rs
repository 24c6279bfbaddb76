//! A network as named tensors.

use std::collections::HashMap;

use ndarray::{Array, Dimension, arr1};
use safetensors::Dtype;
use safetensors::tensor::TensorView;

use super::stamp::Stamp;
use super::tensors::{Lookup, Tensors, float_bytes, integer_bytes};
use crate::network::Network;

/// The values of the metadata `activation`.
pub(super) const TANH: &str = "tanh";
pub(super) const SQUARED_CLIPPED: &str = "squared-clipped-relu";

pub(super) fn encode(network: &Network, stamp: Stamp) -> Vec<u8> {
    let architecture = network.genome.architecture();
    let Tensors { bucket_by_pieces, forms, patterns, tuples } = Tensors::of(network);
    let mut file = File::default();
    file.add_integers("bucket_by_pieces", &bucket_by_pieces);
    file.add_integers("game_type", &arr1(&[network.rules().game_type().into()]));
    if architecture.lead_buckets {
        file.add_integers("lead_buckets", &arr1(&[1]));
    }
    if architecture.root_view {
        file.add_integers("root_view", &arr1(&[1]));
    }
    if let Some(patterns) = patterns {
        file.add_lookup("patterns", "first_rows", &patterns);
    }
    if let Some(tuples) = tuples {
        file.add_lookup("tuples", "first_entries", &tuples);
    }
    if let factors @ [_, ..] = &network.genome.search_factors[..] {
        file.0.push(("search_factors".to_owned(), Dtype::F32, vec![factors.len()], float_bytes(factors)));
    }
    file.add_stack("direct", forms.iter().map(|form| &form.direct).collect());
    for index in 0..forms[0].layers.len() {
        let layers = forms.iter().map(|form| &form.layers[index]);
        file.add_stack(
            &format!("layers.{index}.weight"),
            layers.clone().map(|layer| &layer.weights).collect(),
        );
        file.add_stack(&format!("layers.{index}.bias"), layers.map(|layer| &layer.biases).collect());
    }
    let activation = if architecture.kind.ends_in_tanh() { TANH } else { SQUARED_CLIPPED };
    file.encode([("activation", activation), ("stamp", &stamp.to_string())])
}

/// Each tensor's name, type, shape and bytes.
#[derive(Default)]
struct File(Vec<(String, Dtype, Vec<usize>, Vec<u8>)>);

impl File {
    fn add_integers<D: Dimension>(&mut self, name: &str, array: &Array<i64, D>) {
        self.0.push((name.to_owned(), Dtype::I64, array.shape().to_vec(), integer_bytes(array)));
    }

    fn add_lookup(&mut self, name: &str, firsts_name: &str, lookup: &Lookup) {
        self.add_integers(&format!("{name}.{firsts_name}"), &lookup.firsts);
        self.add_integers(&format!("{name}.steps"), &lookup.steps);
        let weights = &lookup.weights;
        self.0.push((format!("{name}.weight"), Dtype::F32, weights.shape().to_vec(), float_bytes(weights)));
    }

    /// One array for each bucket, stacked along a new first axis.
    fn add_stack<D: Dimension>(&mut self, name: &str, arrays: Vec<&Array<f32, D>>) {
        let shape = [&[arrays.len()], arrays[0].shape()].concat();
        self.0.push((name.to_owned(), Dtype::F32, shape, float_bytes(arrays.into_iter().flatten())));
    }

    /// The metadata must need no escaping in JSON.
    fn encode(&self, metadata: [(&str, &str); 2]) -> Vec<u8> {
        let views = self.0.iter().map(|(name, kind, shape, bytes)| {
            (name, TensorView::new(*kind, shape.clone(), bytes).expect("the bytes fit the shape"))
        });
        let unordered = HashMap::from(metadata.map(|(key, value)| (key.to_owned(), value.to_owned())));
        let mut bytes = safetensors::serialize(views, Some(unordered)).expect("sound tensors always encode");
        // The library writes metadata in a random order, and equal networks must give equal bytes. It comes first
        // in the header, which follows its own length in eight bytes.
        let entries = metadata.map(|(key, value)| format!(r#""{key}":"{value}""#)).join(",");
        let ordered = format!(r#"{{"__metadata__":{{{entries}}}"#);
        bytes[8..8 + ordered.len()].copy_from_slice(ordered.as_bytes());
        bytes
    }
}
