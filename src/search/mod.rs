//! Looking ahead, over any [`Evaluator`].
//!
//! A depth means the exact full-width search, so that networks compare like for like. A limit on nodes or
//! time means the engine, which deepens step by step and spends its effort on the lines that matter.

mod ending;
mod engine;
mod evaluator;
mod exact;
mod level;
mod limit;
mod noise;
mod request;
mod result;
mod score;
mod searcher;
#[cfg(test)]
mod tests;
pub(crate) mod traps;

use engine::Budget;
pub use evaluator::{Evaluator, Material, NetworkEvaluator};
pub(crate) use exact::{Exact, SearchStats};
pub(crate) use level::{Level, Levelled};
pub use limit::{Limit, Stop};
pub(crate) use noise::NoisyEvaluator;
pub(crate) use request::{Engine, Limited, SearchRequest};
pub use result::Analysis;
pub(crate) use result::{Line, SearchResult};
pub use score::Score;
pub use searcher::Searcher;
