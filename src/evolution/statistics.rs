//! Means and spreads, summed in a fixed order so that they have the same bits everywhere.

use ndarray::Array1;

pub(super) fn mean(values: &[f32]) -> f32 {
    (values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len().max(1) as f64) as f32
}

pub(super) fn standard_deviation(values: &[f32]) -> f32 {
    let centre = mean(values);
    mean(&values.iter().map(|value| (value - centre) * (value - centre)).collect::<Vec<_>>()).sqrt()
}

/// The root-mean-square difference between two sets of weights.
pub(super) fn distance(a: &Array1<f32>, b: &Array1<f32>) -> f32 {
    mean(&a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).collect::<Vec<_>>()).sqrt()
}
