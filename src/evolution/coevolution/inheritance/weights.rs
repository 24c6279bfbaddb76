//! Inheritance in all weights but the patterns.
//!
//! Each weight belongs to several groups, from fine to coarse, and moves by the sum of their steps. So a table entry
//! that is seldom met still moves with its like.

use std::collections::HashMap;

use ndarray::Array1;

use super::FIRST_SQUARES;
use crate::checkers::Square;
use crate::network::{Architecture, FEATURES, Features};

/// One way to group weights. A group always holds the twins that see the board from the other side.
struct Grouping {
    across_buckets: bool,
    /// Whether the same pieces count alike anywhere on the board. For direct links that is a piece's value.
    across_squares: bool,
    /// The relative step sizes of direct links, of table entries, and of the hidden units' weights.
    rates: [f32; 3],
}

const GROUPINGS: [Grouping; 4] = [
    Grouping { across_buckets: false, across_squares: false, rates: [1.0, 0.3, 0.7] },
    Grouping { across_buckets: true, across_squares: false, rates: [1.0, 0.5, 0.7] },
    Grouping { across_buckets: false, across_squares: true, rates: [3.0, 0.7, 0.0] },
    Grouping { across_buckets: true, across_squares: true, rates: [0.0, 1.0, 0.0] },
];

pub(super) struct SharedSteps {
    shape: Architecture,
    /// For each weight and grouping, twice its group's number, plus 1 if it moves against the group.
    slots: Vec<[u32; GROUPINGS.len()]>,
    /// For each group. Group 0 is that of the weights that stay as they are.
    rates: Vec<f32>,
    squares: Vec<f32>,
}

impl SharedSteps {
    pub fn new(shape: &Architecture, squares: Vec<f32>) -> SharedSteps {
        let (twins, shapes, layout) = (shape.twins(), shapes(shape), shape.layout());
        let width = layout.weights_per_bucket();
        let (mut slots, mut rates) = (vec![[0; GROUPINGS.len()]; twins.len()], vec![0.0]);
        for (column, grouping) in GROUPINGS.iter().enumerate() {
            let class = |index: usize| {
                let (bucket, place) = (index as u32 / width as u32, index as u32 % width as u32);
                let start = if grouping.across_buckets { 0 } else { bucket as usize * width };
                start + if grouping.across_squares { shapes[place as usize] } else { place as usize }
            };
            let parts = [layout.head(), layout.tables(), layout.tables().end..layout.output().matrix().start];
            let mut groups = vec![0; twins.len()];
            for (places, rate) in parts.into_iter().zip(grouping.rates).filter(|&(_, rate)| rate > 0.0) {
                let starts = (0..twins.len()).step_by(width);
                for index in starts.flat_map(|start| start + places.start..start + places.end) {
                    let (twin, sign) = twins[index];
                    let (own, twin, is_opposed) = (class(index), class(twin), sign < 0.0);
                    if own == twin && is_opposed {
                        continue;
                    }
                    let group = &mut groups[own.min(twin)];
                    if *group == 0 {
                        *group = rates.len() as u32;
                        rates.push(rate);
                    }
                    slots[index][column] = 2 * *group + u32::from(own > twin && is_opposed);
                }
            }
        }
        let squares = if squares.len() == rates.len() { squares } else { vec![FIRST_SQUARES; rates.len()] };
        SharedSteps { shape: shape.clone(), slots, rates, squares }
    }

    /// The same steps for a larger network, whose new weights start afresh.
    pub fn grown(self, larger: &Architecture) -> SharedSteps {
        if *larger == self.shape {
            return self;
        }
        let mut grown = SharedSteps::new(larger, Vec::new());
        for column in 0..GROUPINGS.len() {
            let own: Vec<f32> =
                self.slots.iter().map(|slots| self.squares[slots[column] as usize / 2]).collect();
            let mut moved = vec![FIRST_SQUARES; grown.slots.len()];
            self.shape.transplant(&own, larger, &mut moved, FIRST_SQUARES);
            for (slots, squares) in grown.slots.iter().zip(moved) {
                grown.squares[slots[column] as usize / 2] = squares;
            }
        }
        grown
    }

    /// Moves `weights` along `blend`. No group moves further than `step` times its rate.
    pub fn apply(&mut self, weights: &mut Array1<f32>, blend: &[f32], step: f32) {
        let mut moves = vec![[0.0; 2]; self.rates.len()];
        for (slots, &amount) in self.slots.iter().zip(blend).filter(|&(_, &amount)| amount != 0.0) {
            for &slot in slots.iter().filter(|&&slot| slot != 0) {
                moves.as_flattened_mut()[slot as usize] += amount;
            }
        }
        for ((both, squares), rate) in moves.iter_mut().zip(&mut self.squares).zip(&self.rates) {
            let sum = both[0] - both[1];
            *squares += sum * sum;
            let change = step * rate * sum / squares.sqrt();
            *both = [change, -change];
        }
        let moves = moves.as_flattened();
        for (weight, slots) in weights.iter_mut().zip(&self.slots) {
            *weight += slots.iter().map(|&slot| moves[slot as usize]).sum::<f32>();
        }
    }

    pub fn into_squares(self) -> Vec<f32> {
        self.squares
    }
}

/// For each direct link and table entry of a bucket, the first that has the same pieces in the same arrangement,
/// anywhere on the board and flipped left to right or not.
fn shapes(architecture: &Architecture) -> Vec<usize> {
    let mut shapes: Vec<usize> = (0..FEATURES).map(|feature| feature / 32 * 32).collect();
    let Some(tuples) = architecture.tuple_tables() else { return shapes };
    let (states, mut firsts) = (architecture.tuple_states, HashMap::new());
    for tuple in 0..tuples.entries(Features::default()).len() {
        let coordinates = |number| Square::from_number(number).expect("it is 1 to 32").coordinates();
        let squares: Vec<(u8, u8)> =
            architecture.tuples.squares(tuple).into_iter().map(coordinates).collect();
        let flipped: Vec<(u8, u8)> = squares.iter().map(|&(column, row)| (7 - column, row)).collect();
        let views = [cells(&squares), cells(&flipped)];
        for entry in 0..states.pow(squares.len() as u32) {
            let picture = |cells: &[u8]| {
                let (mut picture, mut digits) = (0u128, entry);
                for cell in cells {
                    picture |= ((digits % states + 1) as u128) << (3 * cell);
                    digits /= states;
                }
                picture
            };
            let place = shapes.len();
            shapes.push(*firsts.entry(picture(&views[0]).min(picture(&views[1]))).or_insert(place));
        }
    }
    shapes
}

/// The cell of each square in a grid six wide, once they are pushed into its corner.
fn cells(squares: &[(u8, u8)]) -> Vec<u8> {
    let (left, near) = squares.iter().fold((7, 7), |(left, near), &(x, y)| (x.min(left), y.min(near)));
    squares.iter().map(|&(column, row)| 6 * (row - near) + column - left).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::{Genome, Kind, TupleSet};

    #[test]
    fn a_change_spreads_to_other_squares_and_buckets_and_keeps_the_sides_alike() {
        for tuples in [TupleSet::Neighbours, TupleSet::Diamonds, TupleSet::Walks] {
            let plain = Architecture::without_patterns(Kind::NTuple, &[], &[12]);
            let shape = Architecture { tuples, lead_buckets: true, ..plain };
            let (width, mut steps) =
                (shape.layout().weights_per_bucket(), SharedSteps::new(&shape, Vec::new()));
            let mut weights = Genome::piece_counter(&shape).weights;
            let blend: Vec<f32> = (0..width).map(|index| f32::from(index % 7 == 0)).collect();
            steps.apply(&mut weights, &blend, 0.01);
            for (index, (twin, sign)) in shape.twins().into_iter().enumerate() {
                assert_eq!(weights[index], sign * weights[twin]);
            }
        }

        let shape = Architecture::without_patterns(Kind::PieceSquare, &[], &[12]);
        let (width, mut steps) = (shape.layout().weights_per_bucket(), SharedSteps::new(&shape, Vec::new()));
        let (mut weights, blend) = (Array1::zeros(2 * width), [&[0.0; 9][..], &[1e4]].concat());
        steps.apply(&mut weights, &blend, 1.0);
        let moved = [9, 10, width + 9, width + 10, 41].map(|index| weights[index].round());
        assert_eq!(moved, [5.0, 3.0, 1.0, 0.0, 0.0]);
        steps.apply(&mut weights, &blend, 1.0);
        assert!((weights[width + 9] - 1.0 - 0.5f32.sqrt()).abs() < 1e-4, "the second step is shorter");
    }

    #[test]
    fn old_units_keep_their_short_steps_when_the_network_grows() {
        let [small, large] =
            [2, 4].map(|units| Architecture::without_patterns(Kind::PieceSquare, &[units], &[]));
        let mut steps = SharedSteps::new(&small, Vec::new());
        for _ in 0..99 {
            steps.apply(&mut Array1::zeros(small.weight_count()), &vec![1e4; small.weight_count()], 1.0);
        }
        let mut weights = Array1::zeros(large.weight_count());
        steps.grown(&large).apply(&mut weights, &vec![1e4; large.weight_count()], 1.0);
        let [old, new] = [0, 2].map(|unit| weights[large.layout().layers[0].at(9, unit)]);
        assert!((new / old - 10.0).abs() < 1e-3, "{old} and {new}");
    }

    #[test]
    fn the_inner_squares_share_their_shapes() {
        let shape = Architecture::without_patterns(Kind::NTuple, &[], &[]);
        let shapes = shapes(&shape);
        let starts = shape.tuple_tables().unwrap().entries(Features::default());
        let empty = |square: usize| shapes[FEATURES + starts[square - 1]];
        assert_eq!([empty(10), empty(23), empty(12)], [empty(6), empty(6), empty(5)]);
        assert_ne!(empty(5), empty(6));
    }
}
