//! A brood of mutants that choose between two positions, one mutant to a vector lane.
//!
//! Only weights that either position uses are mutated. The features fall into three groups: those of both
//! positions with the bias, and those of each alone. A mutant shifts all of a group's links to a hidden unit
//! by one draw, so its scores follow from the parent's sums without the mutant ever being built.

use bytemuck::cast_slice_mut;
use rand::Rng;

use crate::checkers::Position;
use crate::network::kernel::{Floats, Kernel, LANES, Simd, Work};
use crate::network::{FEATURES, Features, Genome};
use crate::seed::{Purpose, Seed, Stream, normal};

/// A mutant's draws for each hidden unit: the shared group, each position's own, and the link to the output.
const DRAWS_PER_UNIT: usize = 4;

/// How many different broods a generation's noise holds.
const BROODS: usize = 61;

/// The end of a line. `sign` turns the network's score into that of the side that chooses.
#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub position: Position,
    pub sign: f32,
}

/// Standard normal draws. A row holds one draw for each mutant, and a brood is a run of rows.
pub(super) struct Noise {
    vectors: usize,
    rows: Vec<Floats>,
}

impl Noise {
    pub fn new(units: usize, vectors: usize, seed: Seed) -> Noise {
        let mut rows = vec![Floats::default(); (DRAWS_PER_UNIT * units + 2 + BROODS) * vectors];
        let mut stream = seed.stream(Purpose::Breed, 0);
        cast_slice_mut(&mut rows).fill_with(|| normal(&mut stream));
        Noise { vectors, rows }
    }

    #[inline(always)]
    fn row(&self, index: usize) -> &[Floats] {
        &self.rows[index * self.vectors..][..self.vectors]
    }
}

/// The parent's view of one leaf.
#[derive(Default)]
struct View {
    sign: f32,
    /// Where its bucket starts in the genome.
    start: usize,
    own: Features,
    /// The direct links and the output's bias.
    direct: f32,
    sums: Vec<f32>,
}

pub(super) struct Brood<'a> {
    parent: &'a Genome,
    weights: &'a [f32],
    units: usize,
    noise: &'a Noise,
    size: f32,
    /// The current brood's first row of noise.
    first_row: usize,
    shared: Features,
    views: [View; 2],
    /// For each mutant, 1 if it chose the first leaf and 0 if not, less the brood's mean.
    choices: Vec<Floats>,
    /// For each row of noise, its mean weighted by `choices`.
    leanings: Vec<f32>,
}

impl<'a> Brood<'a> {
    pub fn new(parent: &'a Genome, noise: &'a Noise, size: f32) -> Brood<'a> {
        let units = parent.architecture().hidden[0];
        Brood {
            parent,
            weights: parent.weights.as_slice().expect("a genome is contiguous"),
            units,
            noise,
            size,
            first_row: 0,
            shared: Features::default(),
            views: Default::default(),
            choices: vec![Floats::default(); noise.vectors],
            leanings: vec![0.0; DRAWS_PER_UNIT * units + 2],
        }
    }

    /// Has a new brood choose, and returns the share that prefers the first leaf.
    pub fn choose(&mut self, leaves: [Leaf; 2], stream: &mut Stream) -> f32 {
        self.first_row = stream.random_range(0..BROODS);
        Kernel::active().run(Choose(self, leaves))
    }

    /// Adds the last brood's fitness-weighted mean mutation, where the first leaf was better by `advantage`.
    pub fn blend(&mut self, advantage: f32, blend: &mut [f32]) {
        Kernel::active().run(Blend(self, advantage, blend));
    }

    /// Where a feature's row starts in a bucket. The biases are row 128, and the output's links row 129.
    #[inline(always)]
    fn row(&self, feature: usize) -> usize {
        FEATURES + feature * self.units
    }
}

/// Each of a group's links moves by `size / root`, so that their sum moves as if each had its own draw.
#[inline(always)]
fn root(links: usize) -> f32 {
    (links as f32).sqrt()
}

struct Choose<'a, 'b>(&'a mut Brood<'b>, [Leaf; 2]);

impl Work for Choose<'_, '_> {
    type Output = f32;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> f32 {
        let Choose(brood, leaves) = self;
        let (units, architecture) = (brood.units, brood.parent.architecture());
        let features = [Features::of(&leaves[0].position), Features::of(&leaves[1].position)];
        brood.shared = features[0].without(features[0].without(features[1]));
        for side in 0..2 {
            let start =
                architecture.bucket(leaves[side].position.piece_count()) * architecture.weights_per_bucket();
            let weights = &brood.weights[start..];
            let mut sums = std::mem::take(&mut brood.views[side].sums);
            sums.clear();
            sums.extend_from_slice(&weights[brood.row(FEATURES)..][..units]);
            let mut direct = weights[brood.row(FEATURES + 2)];
            for feature in features[side] {
                direct += weights[feature];
                add_scaled(&mut sums, 1.0, &weights[brood.row(feature)..]);
            }
            let own = features[side].without(brood.shared);
            brood.views[side] = View { sign: leaves[side].sign, start, own, direct, sums };
        }

        let noise = |row| brood.noise.row(brood.first_row + row);
        let size = simd.splat(brood.size);
        let shared_size = simd.splat(brood.size * root(brood.shared.count() + 1));
        // Each mutant's score for the first leaf, less that for the second.
        let margins = &mut brood.choices[..];
        margins.fill(simd.splat(0.0));
        for (side, view) in brood.views.iter().enumerate() {
            let sign = simd.splat(if side == 0 { view.sign } else { -view.sign });
            let own_size = simd.splat(brood.size * root(view.own.count()));
            for (margin, &draw) in margins.iter_mut().zip(noise(DRAWS_PER_UNIT * units + side)) {
                *margin = simd.mul_add(sign, simd.mul_add(own_size, draw, simd.splat(view.direct)), *margin);
            }
            let links = &brood.weights[view.start + FEATURES + (FEATURES + 1) * units..][..units];
            let signed_size = simd.mul(sign, size);
            for (unit, (&sum, &link)) in view.sums.iter().zip(links).enumerate() {
                let (sum, link) = (simd.splat(sum), simd.mul(sign, simd.splat(link)));
                let draws =
                    noise(unit).iter().zip(noise((1 + side) * units + unit)).zip(noise(3 * units + unit));
                for (margin, ((&shared, &own), &output)) in margins.iter_mut().zip(draws) {
                    let value = simd.square_clipped(simd.mul_add(
                        shared_size,
                        shared,
                        simd.mul_add(own_size, own, sum),
                    ));
                    *margin = simd.mul_add(value, simd.mul_add(signed_size, output, link), *margin);
                }
            }
        }

        let mut loyal = simd.splat(0.0);
        for margin in margins.iter_mut() {
            *margin = simd.where_less(simd.splat(0.0), *margin, simd.splat(1.0));
            loyal = simd.add(loyal, *margin);
        }
        let loyal = simd.sum(loyal) / (margins.len() * LANES) as f32;
        for choice in margins {
            *choice = simd.sub(*choice, simd.splat(loyal));
        }
        loyal
    }
}

struct Blend<'a, 'b>(&'a mut Brood<'b>, f32, &'a mut [f32]);

impl Work for Blend<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Blend(brood, advantage, blend) = self;
        for (row, leaning) in brood.leanings.iter_mut().enumerate() {
            *leaning = simd.dot(&brood.choices, brood.noise.row(brood.first_row + row));
        }
        let units = brood.units;
        let weight = advantage * brood.size / (brood.choices.len() * LANES) as f32;
        let leanings = |group: usize| &brood.leanings[group * units..];
        for (side, view) in brood.views.iter().enumerate() {
            let bucket = &mut blend[view.start..];
            let own_weight = weight / root(view.own.count());
            for feature in view.own {
                bucket[feature] += own_weight * leanings(DRAWS_PER_UNIT)[side];
                add_scaled(&mut bucket[brood.row(feature)..][..units], own_weight, leanings(1 + side));
            }
            // Leaves of one bucket share these links.
            if side == 0 || view.start != brood.views[0].start {
                let shared_weight = weight / root(brood.shared.count() + 1);
                for feature in brood.shared.chain([FEATURES]) {
                    add_scaled(&mut bucket[brood.row(feature)..][..units], shared_weight, leanings(0));
                }
                add_scaled(&mut bucket[brood.row(FEATURES + 1)..][..units], weight, leanings(3));
            }
        }
    }
}

#[inline(always)]
fn add_scaled(sums: &mut [f32], factor: f32, terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += factor * term;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checkers::twin::random_positions;
    use crate::network::{Architecture, Kind};

    /// Builds each mutant in full, by blending a brood in which it alone has any weight.
    #[test]
    fn the_blended_mutants_are_the_ones_that_chose() {
        let architecture = Architecture { kind: Kind::PieceSquare, hidden: vec![10], buckets: vec![12] };
        let mut stream = Seed(1).stream(Purpose::Found, 0);
        let parent = Genome::uniform(&architecture, 0.3, 1.0, &mut stream);
        let noise = Noise::new(10, 2, Seed(2));
        let mut brood = Brood::new(&parent, &noise, 0.2);
        let (positions, mut split): (Vec<Position>, u32) = (random_positions(3).take(60).collect(), 0);
        for (pair, sign) in positions.chunks(2).zip([1.0, -1.0].into_iter().cycle()) {
            let leaves = [Leaf { position: pair[0], sign: -1.0 }, Leaf { position: pair[1], sign }];
            let loyal = brood.choose(leaves, &mut stream);
            split += u32::from(0.0 < loyal && loyal < 1.0);
            let choices: Vec<f32> = bytemuck::cast_slice(&brood.choices).to_vec();
            for (lane, choice) in choices.into_iter().enumerate() {
                brood.choices.fill(Floats::default());
                cast_slice_mut(&mut brood.choices)[lane] = 32f32;
                let mut mutant = parent.clone();
                brood.blend(1.0, mutant.weights.as_slice_mut().unwrap());
                let [first, second] = leaves.map(|leaf| leaf.sign * mutant.reference_sum(&leaf.position));
                assert_eq!(choice + loyal > 0.5, first > second);
            }
        }
        assert!(split > 10);
    }
}
