//! Looking ahead, over any [`Evaluator`].
//!
//! A depth means the exact full-width search, so that networks compare like for like. A limit on nodes or
//! time means the engine, which deepens step by step and spends its effort on the lines that matter.

mod ending;
mod engine;
mod evaluator;
mod exact;
mod findings;
mod limit;
mod score;
mod searcher;
#[cfg(test)]
mod tests;
mod thinker;
pub(crate) mod traps;

use engine::Budget;
pub use evaluator::{Evaluator, Material, NetworkEvaluator};
pub(crate) use exact::{Effort, Exact};
pub use findings::Analysis;
pub(crate) use findings::{Findings, Line};
pub use limit::{Limit, Stop};
pub use score::Score;
pub use searcher::Searcher;
pub(crate) use thinker::{Limited, Terms, Thinker};
