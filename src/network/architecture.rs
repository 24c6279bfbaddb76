//! The shapes that a network can have.

use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::FEATURES;
use crate::checkers::Square;

const MOST_LAYERS: usize = 4;
const WIDEST_LAYER: usize = 2048;
const MOST_BUCKETS: usize = 8;
const MOST_WEIGHTS: usize = 4_000_000;

pub(super) const WINDOWS: usize = 91;
pub(super) const WINDOW_LINKS: usize = 854;

/// How a network reads the board. Files store the variant's index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    /// One input a square, and `tanh` units: the 1999 paper.
    Plain,
    /// The same inputs through one unit for each sub-board: the 2001 paper.
    Spatial,
    /// One input for each piece on each square, and squared clipped linear units.
    PieceSquare,
}

impl Kind {
    pub fn ends_in_tanh(self) -> bool {
        self != Kind::PieceSquare
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Architecture {
    #[serde(rename = "architecture")]
    pub kind: Kind,
    /// The widths of the dense hidden layers.
    pub hidden: Vec<usize>,
    /// Rising piece counts. Each is the last that one set of weights serves; a final set takes the rest.
    pub buckets: Vec<u32>,
}

impl Architecture {
    pub fn check(&self) -> Result<(), String> {
        if !(1..=MOST_LAYERS).contains(&self.hidden.len()) {
            return Err(format!("`hidden` must list 1 to {MOST_LAYERS} layers, not {}", self.hidden.len()));
        }
        if let Some(width) = self.hidden.iter().find(|width| !(1..=WIDEST_LAYER).contains(width)) {
            return Err(format!("each layer in `hidden` must have 1 to {WIDEST_LAYER} units, not {width}"));
        }
        if self.kind != Kind::PieceSquare && !self.buckets.is_empty() {
            return Err("`buckets` needs architecture = \"piece-square\"".to_owned());
        }
        let rising = self.buckets.is_sorted_by(|a, b| a < b);
        if !rising || self.bucket_count() > MOST_BUCKETS || self.buckets.iter().any(|n| !(2..=23).contains(n))
        {
            return Err(format!(
                "`buckets` must be up to {} rising piece counts from 2 to 23",
                MOST_BUCKETS - 1
            ));
        }
        match self.weight_count() {
            ..=MOST_WEIGHTS => Ok(()),
            count => Err(format!("`hidden` and `buckets` give {count} weights; the limit is {MOST_WEIGHTS}")),
        }
    }

    pub fn bucket_count(&self) -> usize {
        self.buckets.len() + 1
    }

    /// The set of weights that scores a board with this many pieces.
    #[inline]
    pub fn bucket(&self, pieces: u32) -> usize {
        self.buckets.iter().filter(|&&last| pieces > last).count()
    }

    pub fn weight_count(&self) -> usize {
        self.bucket_count() * self.weights_per_bucket()
    }

    pub fn weights_per_bucket(&self) -> usize {
        self.head_weights() + self.dense_shapes().map(|(inputs, units)| (inputs + 1) * units).sum::<usize>()
    }

    /// The weights that come before the dense layers: the windows, or the direct feature links.
    pub fn head_weights(&self) -> usize {
        match self.kind {
            Kind::Plain => 0,
            Kind::Spatial => WINDOW_LINKS + WINDOWS,
            Kind::PieceSquare => FEATURES,
        }
    }

    /// The inputs and units of each dense layer, ending with the output unit.
    pub fn dense_shapes(&self) -> impl Iterator<Item = (usize, usize)> {
        let inputs = match self.kind {
            Kind::Plain => 32,
            Kind::Spatial => WINDOWS,
            Kind::PieceSquare => FEATURES,
        };
        let widths = || self.hidden.iter().copied();
        [inputs].into_iter().chain(widths()).zip(widths().chain([1]))
    }
}

impl fmt::Display for Architecture {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.dense_shapes().try_for_each(|(inputs, _)| write!(f, "{inputs}-"))?;
        match self.bucket_count() {
            1 => write!(f, "1"),
            count => write!(f, "1 in {count} buckets"),
        }
    }
}

/// The inputs of each 3x3 to 8x8 sub-board: by size, then row, then column, squares in number order.
pub(super) static WINDOW_INPUTS: LazyLock<Vec<Vec<usize>>> = LazyLock::new(|| {
    let corners = (3..=8u8).flat_map(|size| {
        (0..=8 - size).flat_map(move |row| (0..=8 - size).map(move |column| (size, column, row)))
    });
    let inputs = corners.map(|(size, left, near)| {
        let inside = |square: &Square| {
            let (column, row) = square.coordinates();
            (left..left + size).contains(&column) && (near..near + size).contains(&row)
        };
        Square::all().filter(inside).map(|square| usize::from(square.number()) - 1).collect()
    });
    inputs.collect()
});
