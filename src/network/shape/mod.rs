//! What a network is made of: its inputs, its layers and tables, and where each weight lies.

mod architecture;
#[cfg(feature = "train")]
pub(super) mod feature_set;
pub(super) mod features;
mod layout;
pub(super) mod patterns;
pub(super) mod tuples;
pub(super) mod windows;

mod symmetry;

pub(super) use architecture::DEFAULT_TUPLE_STATES;
pub(crate) use architecture::{Architecture, Kind, PieceDifference};
#[cfg(feature = "train")]
pub(crate) use feature_set::Features;
pub(crate) use features::FEATURES;
pub(super) use features::FeatureChanges;
pub(crate) use layout::Layout;
pub(crate) use patterns::Patterns;
#[cfg(feature = "train")]
pub(crate) use patterns::{PATTERN_LANES, PATTERN_ONE, PATTERN_ROWS, PATTERNS_PER_REGION, REGIONS};
#[cfg(feature = "train")]
pub(crate) use symmetry::twin_pattern;
pub(crate) use tuples::{TupleSet, Tuples};
