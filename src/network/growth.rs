//! Making a network larger without changing how it plays, as in Net2Net.
//!
//! A new unit has no weight on any old one, and a bucket that is split starts as copies of itself.

use super::{Architecture, Genome};

impl Architecture {
    /// The config key that keeps this shape from growing into `larger`, if one does.
    pub fn obstacle_to_growth(&self, larger: &Architecture) -> Option<&'static str> {
        let is_wider = self.hidden.len() == larger.hidden.len()
            && self.hidden.iter().zip(&larger.hidden).all(|(old, new)| old <= new);
        let is_split = self.buckets.iter().all(|last| larger.buckets.contains(last));
        let checks =
            [("architecture", self.kind == larger.kind), ("hidden", is_wider), ("buckets", is_split)];
        checks.into_iter().find(|&(_, holds)| !holds).map(|(key, _)| key)
    }

    /// Copies `values`, one for each weight of this shape, to their places in `grown`, which has the shape
    /// `larger`. Links from new units to old ones become `unlinked`, and links to new units stay as they are.
    pub fn transplant(&self, values: &[f32], larger: &Architecture, grown: &mut [f32], unlinked: f32) {
        let (from, to) = (self.layout(), larger.layout());
        for bucket in 0..to.buckets {
            let most_pieces = larger.buckets.get(bucket).copied().unwrap_or(u32::MAX);
            let (source, target) =
                (&values[from.bucket(self.bucket(most_pieces))], &mut grown[to.bucket(bucket)]);
            target[to.head()].copy_from_slice(&source[from.head()]);
            for (old, new) in from.layers.iter().zip(&to.layers) {
                for input in 0..new.inputs {
                    let row = &mut target[new.row(input)][..old.units];
                    if input < old.inputs {
                        row.copy_from_slice(&source[old.row(input)])
                    } else {
                        row.fill(unlinked)
                    }
                }
                target[new.biases()][..old.units].copy_from_slice(&source[old.biases()]);
            }
        }
    }
}

impl Genome {
    /// This network in the shape of `untrained`, from which its new units come.
    pub fn grown(&self, untrained: &Genome) -> Genome {
        let mut grown = untrained.clone();
        let weights = grown.weights.as_slice_mut().expect("a genome is contiguous");
        self.architecture().transplant(self.as_slice(), untrained.architecture(), weights, 0.0);
        grown.king = self.king;
        grown
    }
}
