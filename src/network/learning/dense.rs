//! A bucket's weights while they are learnt: where each lies, padded to whole vectors, and their moving average.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::adam::Adam;
use crate::network::kernel::{Floats, LANES};
use crate::network::shape::{Architecture, FEATURES};

/// With no weight of the first layer beyond this, its sums fit the fast 16-bit table.
const LARGEST_TABLE_WEIGHT: f32 = 1.9;
const LARGEST_OTHER_WEIGHT: f32 = 15.0;

/// The most vectors that one job updates.
const VECTORS_PER_JOB: usize = 264;

/// A layer after the first: a row of `input_vectors` for each unit, then its biases.
pub(super) struct Layer {
    start: usize,
    pub input_vectors: usize,
    pub units: usize,
}

impl Layer {
    #[inline(always)]
    pub fn row(&self, unit: usize) -> Range<usize> {
        self.start + unit * self.input_vectors..self.start + (unit + 1) * self.input_vectors
    }

    /// The place of a unit's bias, counted in floats and not in vectors.
    #[inline(always)]
    pub fn bias(&self, unit: usize) -> usize {
        self.row(self.units).start * LANES + unit
    }
}

/// The order of any bucket's weights, and of their gradient.
pub(super) struct Arrangement {
    /// Vectors in a row of the table, which comes first and ends with its biases.
    pub width: usize,
    /// Where the direct links start, in floats.
    pub direct: usize,
    pub layers: Vec<Layer>,
    pub vectors: usize,
    /// The place of each of the genome's weights, in floats.
    places: Vec<usize>,
}

impl Arrangement {
    pub fn of(architecture: &Architecture) -> Arrangement {
        let layout = architecture.layout();
        let table = layout.layers[0];
        let width = table.units.div_ceil(LANES);
        let direct = (FEATURES + 1) * width * LANES;
        let mut places = vec![0; layout.weights_per_bucket()];
        let mut place = |weights: Range<usize>, place_of: &dyn Fn(usize) -> usize| {
            weights.enumerate().for_each(|(index, weight)| places[weight] = place_of(index));
        };
        place(layout.head(), &|feature| direct + feature);
        (0..=FEATURES).for_each(|row| place(table.row(row), &|unit| row * width * LANES + unit));

        let mut layers = Vec::new();
        let mut end = (direct + FEATURES) / LANES;
        for dense in &layout.layers[1..] {
            let layer = Layer { start: end, input_vectors: dense.inputs.div_ceil(LANES), units: dense.units };
            for input in 0..dense.inputs {
                place(dense.row(input), &|unit| layer.row(unit).start * LANES + input);
            }
            place(dense.biases(), &|unit| layer.bias(unit));
            end = layer.bias(dense.units).div_ceil(LANES);
            layers.push(layer);
        }
        Arrangement { width, direct, layers, vectors: end, places }
    }

    fn arranged(&self, weights: &[f32]) -> Vec<Floats> {
        let mut vectors = vec![Floats::default(); self.vectors];
        for (&place, &weight) in self.places.iter().zip(weights) {
            cast_slice_mut(&mut vectors)[place] = weight;
        }
        vectors
    }

    pub fn in_genome_order(&self, vectors: &[Floats]) -> impl Iterator<Item = f32> {
        self.places.iter().map(move |&place| cast_slice(vectors)[place])
    }
}

pub(super) struct Bucket {
    pub weights: Vec<Floats>,
    pub average: Vec<Floats>,
    /// They cover the weights in order.
    optimizers: Vec<Adam>,
}

impl Bucket {
    /// The weights and their average are in the genome's order.
    pub fn new(arrangement: &Arrangement, weights: &[f32], average: &[f32]) -> Bucket {
        let table_end = arrangement.direct / LANES;
        let direct_end = arrangement.layers[0].start;
        let groups = [
            (0..table_end, true, LARGEST_TABLE_WEIGHT),
            (table_end..direct_end, false, LARGEST_OTHER_WEIGHT),
            (direct_end..arrangement.vectors, true, LARGEST_OTHER_WEIGHT),
        ];
        let mut optimizers = Vec::new();
        for (vectors, is_decayed, largest) in groups {
            for start in vectors.clone().step_by(VECTORS_PER_JOB) {
                optimizers.push(Adam::new(
                    start..vectors.end.min(start + VECTORS_PER_JOB),
                    is_decayed,
                    largest,
                ));
            }
        }
        Bucket { weights: arrangement.arranged(weights), average: arrangement.arranged(average), optimizers }
    }

    /// Each optimizer, with the weights that it updates.
    pub fn parts(&mut self) -> impl Iterator<Item = (&mut Adam, &mut [Floats])> {
        let mut rest = &mut self.weights[..];
        self.optimizers.iter_mut().map(move |adam| {
            let own = rest.split_off_mut(..adam.vectors.len()).expect("the optimizers cover the weights");
            (adam, own)
        })
    }
}
