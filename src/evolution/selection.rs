//! Truncation selection, and its random control.

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::support::seed::{Purpose, Seed};

/// Who survives a tournament.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Selection {
    Best,
    /// The control that shows what selection does.
    Random,
}

impl Selection {
    /// The indices of `scores`, survivors first. Chance breaks ties.
    pub fn rank(self, scores: &[f32], seed: Seed) -> Vec<usize> {
        let mut order: Vec<usize> = (0..scores.len()).collect();
        order.shuffle(&mut seed.stream(Purpose::Select, 0));
        if self == Selection::Best {
            order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        }
        order
    }
}
