//! Looking ahead, over any [`Evaluator`].
//!
//! A depth chooses the exact search, which is full-width alpha-beta, so that networks compare like for like.
//! A limit on nodes or time chooses the selective search, which adds a transposition table, pruning and reductions.

mod budget;
mod envelope;
mod evaluator;
pub(crate) mod exact;
mod level;
mod noise;
mod parameters;
mod root;
mod searcher;
mod selective;
pub(crate) mod tablebase;
#[cfg(test)]
mod tests;
mod traps;
mod verdict;

use budget::Budget;
#[cfg(any(feature = "cli", feature = "checkerboard"))]
pub(crate) use budget::{DEFAULT_HASH_MEGABYTES, MOST_HASH_MEGABYTES, MOST_THREADS, expected_nodes};
#[cfg(not(target_family = "wasm"))]
pub(crate) use evaluator::Count;
pub use evaluator::{Evaluator, Material, NetworkEvaluator};
use evaluator::{Profile, evaluate_for};
pub(crate) use exact::Exact;
#[cfg(feature = "cli")]
pub(crate) use level::Levelled;
pub use level::{Level, LevelError};
#[cfg(feature = "cli")]
pub(crate) use noise::{BuiltInEvaluator, NoisyEvaluator};
pub use parameters::SearchParameters;
pub use root::{Analysis, Line};
pub use searcher::Searcher;
pub(crate) use tablebase::Tablebase;
#[cfg(feature = "cli")]
pub(crate) use traps::Traps;
pub(crate) use verdict::{Verdict, Wdl};

pub(crate) use crate::game::SearchStats;
pub use crate::game::{Limit, Score};
pub use crate::support::Stop;
