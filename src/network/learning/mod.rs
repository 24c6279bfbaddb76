//! Changing a network: gradient descent on its layers and its patterns, and growth.

mod adam;
mod dense;
mod example;
mod genomes;
mod growth;
mod pattern_tables;
mod patterns;

pub(crate) use dense::{Learner, Rates};
pub(crate) use example::{Example, expected_result};
pub(crate) use pattern_tables::nearest;
pub(crate) use patterns::PatternLearner;
