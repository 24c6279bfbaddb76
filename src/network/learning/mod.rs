//! Changing a network: gradient descent on its layers and its patterns, and growth.

mod adam;
mod dense;
mod example;
mod genomes;
mod gradient;
mod growth;
mod learner;
mod pattern_tables;
mod patterns;

pub(crate) use example::{Example, expected_result, expected_results};
pub(crate) use learner::{Learner, Lesson, Rates};
pub(crate) use pattern_tables::nearest;
