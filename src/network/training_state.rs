//! What a network carries so that training can go on from it.

use std::collections::BTreeMap;
use std::sync::Arc;

/// Named lists of numbers, such as the learning rate that a network had reached. They do not affect its play.
///
/// Each strategy chooses its own names, and takes a missing one as a default, so a new name needs no new file format.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TrainingState(Arc<BTreeMap<String, Vec<f32>>>);

impl TrainingState {
    /// The first number of a list.
    #[cfg(feature = "train")]
    pub fn number(&self, name: &str) -> Option<f32> {
        self.0.get(name)?.first().copied()
    }

    /// The values must be finite, or the network's file will be refused.
    #[cfg(feature = "train")]
    pub fn set(&mut self, name: &str, values: Vec<f32>) {
        Arc::make_mut(&mut self.0).insert(name.to_owned(), values);
    }

    /// In the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[f32])> {
        self.0.iter().map(|(name, values)| (name.as_str(), values.as_slice()))
    }
}

impl FromIterator<(String, Vec<f32>)> for TrainingState {
    fn from_iter<I: IntoIterator<Item = (String, Vec<f32>)>>(lists: I) -> TrainingState {
        TrainingState(Arc::new(lists.into_iter().collect()))
    }
}
