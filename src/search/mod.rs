//! Looking ahead, over any [`Evaluator`].
//!
//! A depth means the exact full-width search, so that networks compare like for like. A limit on nodes or
//! time means the engine, which deepens step by step and remembers what it has seen.

mod engine;
mod evaluator;
mod exact;
mod limit;
mod score;
mod searcher;
mod table;
#[cfg(test)]
mod tests;
mod thinker;

pub use evaluator::{Evaluator, Material, NetworkEvaluator};
pub(crate) use exact::{Effort, Exact};
pub use limit::{Limit, Stop};
pub use score::Score;
pub use searcher::{Analysis, Searcher};
pub(crate) use thinker::{Limited, Terms, Thinker};
