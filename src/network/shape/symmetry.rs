//! The symmetry between the two sides, as a pairing of weights.

use super::architecture::Architecture;
use super::features::FEATURES;

impl Architecture {
    /// [`Network::mirror`](crate::network::Network::mirror) for a shape that scores in men, with at most one hidden layer.
    /// Units pair off, each even one with the next.
    pub fn twins(&self) -> Vec<(usize, f32)> {
        assert!(self.kind.counts_men() && self.hidden.len() <= 1, "{self} has no twins");
        let layout = self.layout();
        let hidden = layout.layers[0];
        let output = layout.output();
        let tables = layout.tables();
        let other_side = |feature: usize| (feature + FEATURES / 2) % FEATURES / 32 * 32 + 31 - feature % 32;
        // The output's bias is its own opposite, and every other weight is set below.
        let mut twins = vec![(output.biases().start, -1.0); layout.weights_per_bucket()];
        layout.head().for_each(|feature| twins[feature] = (other_side(feature), -1.0));
        for (entry, twin) in tables.clone().zip(self.tuple_tables().iter().flat_map(|tuples| tuples.twins()))
        {
            twins[entry] = (tables.start + twin, -1.0);
        }
        for unit in 0..output.inputs {
            let partner = (unit ^ 1).min(hidden.units - 1);
            for feature in 0..FEATURES {
                twins[hidden.at(feature, unit)] = (hidden.at(other_side(feature), partner), 1.0);
            }
            twins[hidden.biases().start + unit] = (hidden.biases().start + partner, 1.0);
            twins[output.at(unit, 0)] = (output.at(partner, 0), -1.0);
        }
        // One side is ahead when the other is behind.
        let per_range = self.buckets_per_range();
        let other_lead = |bucket: usize| bucket + per_range - 1 - 2 * (bucket % per_range);
        let starts = (0..layout.buckets).map(|bucket| layout.bucket(other_lead(bucket)).start);
        starts.flat_map(|start| twins.iter().map(move |&(twin, sign)| (start + twin, sign))).collect()
    }
}

/// The pattern that the other side sees where the mover sees this one. Its region is as far from the last as the
/// mover's is from the first.
#[cfg(feature = "train")]
pub(crate) fn twin_pattern(pattern: usize) -> usize {
    let digits = std::iter::successors(Some(pattern), |rest| Some(rest / 3)).take(8);
    digits.fold(0, |twin, rest| 3 * twin + [0, 2, 1][rest % 3])
}
