//! Where each weight lies in a genome. Nothing else works out an offset.
//!
//! The buckets lie one after another. Each starts with its head, which is the direct links or the spatial
//! windows. Then each dense layer has a row of weights for each input, and a last row of biases.

use std::ops::Range;

use super::architecture::{WINDOW_LINKS, WINDOWS};
use super::{Architecture, FEATURES, Kind};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layout {
    /// The hidden layers, then the output unit.
    pub layers: Vec<DenseLayout>,
    pub buckets: usize,
}

/// One dense layer. Its offsets count from the start of a bucket.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct DenseLayout {
    start: usize,
    pub inputs: usize,
    pub units: usize,
}

impl Layout {
    pub fn new(architecture: &Architecture) -> Layout {
        let (mut start, mut inputs) = match architecture.kind {
            Kind::Plain => (0, 32),
            Kind::Spatial => (WINDOW_LINKS + WINDOWS, WINDOWS),
            Kind::PieceSquare => (FEATURES, FEATURES),
        };
        let layers = architecture.hidden.iter().chain(&[1]).map(|&units| {
            let layer = DenseLayout { start, inputs, units };
            (start, inputs) = (layer.biases().end, units);
            layer
        });
        Layout { layers: layers.collect(), buckets: architecture.bucket_count() }
    }

    pub fn weight_count(&self) -> usize {
        self.buckets * self.weights_per_bucket()
    }

    #[inline]
    pub fn weights_per_bucket(&self) -> usize {
        self.output().biases().end
    }

    #[inline]
    pub fn bucket(&self, bucket: usize) -> Range<usize> {
        bucket * self.weights_per_bucket()..(bucket + 1) * self.weights_per_bucket()
    }

    /// In a piece-square network, the direct link of each feature to the output.
    pub fn head(&self) -> Range<usize> {
        0..self.layers[0].start
    }

    #[inline]
    pub fn output(&self) -> DenseLayout {
        self.layers[self.layers.len() - 1]
    }
}

impl DenseLayout {
    /// The weights from one input to each unit. The biases count as the row after the last input's.
    #[inline(always)]
    pub fn row(self, input: usize) -> Range<usize> {
        self.start + input * self.units..self.start + (input + 1) * self.units
    }

    #[inline(always)]
    pub fn matrix(self) -> Range<usize> {
        self.start..self.biases().start
    }

    #[inline(always)]
    pub fn biases(self) -> Range<usize> {
        self.row(self.inputs)
    }

    /// The place of one weight, or of a bias.
    pub fn at(self, input: usize, unit: usize) -> usize {
        self.row(input).start + unit
    }
}
