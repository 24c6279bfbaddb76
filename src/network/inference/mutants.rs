//! Scoring mutants. The parent's forward pass does nearly all the work, and the noise of the rows that it read is
//! added afterwards.

use super::ForwardPass;
use super::layered::LayeredPass;
use super::linear::LinearPass;
use super::mutation::{FeatureDraws, Mutation};
use super::packed::vectors;
use crate::checkers::Position;
use crate::network::Network;
use crate::network::kernel::{Floats, Ints, Kernel, LANES, Simd, Work};
use crate::network::shape::patterns::REGIONS;

/// A network that mutants are made from. It must score in men, and have one hidden layer or none.
pub(crate) struct Parent {
    network: Network,
    /// For each unit, 1 if it raises the score and -1 if it lowers it.
    signs: Vec<Floats>,
    /// For each bucket, the units' links to the output.
    outputs: Vec<Vec<Floats>>,
    /// How many vectors of units read patterns.
    pattern_vectors: usize,
}

impl Parent {
    pub fn new(network: Network) -> Parent {
        let genome = network.genome();
        let layout = genome.architecture().layout();
        let outputs = |bucket| vectors(genome.bucket(bucket)[layout.output().matrix()].iter().copied());
        Parent {
            signs: vectors(genome.unit_signs().into_iter()),
            outputs: (0..layout.buckets).map(outputs).collect(),
            pattern_vectors: genome.patterns.width() / LANES,
            network,
        }
    }

    pub fn network(&self) -> &Network {
        &self.network
    }

    /// A bucket's links from the units to the output, padded with zeros to whole vectors.
    pub fn outputs(&self, bucket: usize) -> &[Floats] {
        &self.outputs[bucket]
    }
}

/// Scores a board for a mutant and its mirror image at once, without building either.
pub(crate) struct MutantPass<'a> {
    pass: ForwardPass,
    kernel: Kernel,
    noise: Noise<'a>,
}

struct Noise<'a> {
    parent: &'a Parent,
    mutation: Mutation,
    /// The change that a draw of 1 stands for.
    unit: f32,
    /// The same in the lane of each region, and 0 in the others.
    unit_by_region: Floats,
    features: FeatureDraws,
    bias: i32,
}

impl<'a> MutantPass<'a> {
    pub fn new(parent: &'a Parent, mutation: Mutation, kernel: Kernel) -> MutantPass<'a> {
        let unit = mutation.unit();
        let noise = Noise {
            parent,
            mutation,
            unit,
            unit_by_region: Floats(std::array::from_fn(|lane| if lane < REGIONS { unit } else { 0.0 })),
            features: FeatureDraws::new(mutation),
            bias: mutation.bias_draw(),
        };
        MutantPass { pass: parent.network.forward_pass(kernel), kernel, noise }
    }

    /// The scores of the mutant and of its mirror image, for the side to move.
    #[inline]
    pub fn scores(&mut self, position: &Position) -> [f32; 2] {
        let noise = &self.noise;
        match &mut self.pass {
            ForwardPass::Linear(pass) => self.kernel.run(LinearScores(pass, noise, position)),
            ForwardPass::Layered(pass) => self.kernel.run(LayeredScores(pass, noise, position)),
        }
    }
}

struct LinearScores<'a>(&'a mut LinearPass, &'a Noise<'a>, &'a Position);

impl Work for LinearScores<'_> {
    type Output = [f32; 2];

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> [f32; 2] {
        let LinearScores(pass, noise, position) = self;
        let (sum, entries) = pass.forward(simd, position);
        let mut draws = noise.features.sum(position) as f32;
        if let Some([first, second]) = entries {
            let both =
                simd.add_ints(noise.mutation.row_draws(simd, first), noise.mutation.row_draws(simd, second));
            draws += simd.sum(simd.to_floats(both));
        }
        let change = draws * noise.unit;
        [sum + change, sum - change]
    }
}

struct LayeredScores<'a>(&'a mut LayeredPass, &'a Noise<'a>, &'a Position);

impl Work for LayeredScores<'_> {
    type Output = [f32; 2];

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> [f32; 2] {
        let LayeredScores(pass, noise, position) = self;
        let Parent { signs, outputs, pattern_vectors, .. } = noise.parent;
        let layer = pass.first_layer(simd, position);
        let features = noise.features.sum(position);
        let without_patterns = (features + noise.bias) as f32 * noise.unit;
        let patterns = simd.to_floats(noise.mutation.row_draws(simd, layer.rows));
        let with_patterns = without_patterns + simd.sum(simd.mul(patterns, noise.unit_by_region));

        let (mut raised, mut lowered) = (simd.splat(0.0), simd.splat(0.0));
        for (at, ((&sum, &sign), &link)) in
            layer.sums.iter().zip(signs).zip(&outputs[layer.bucket]).enumerate()
        {
            let change = if at < *pattern_vectors { with_patterns } else { without_patterns };
            let change = simd.mul(sign, simd.splat(change));
            raised = simd.mul_add(simd.square_clipped(simd.add(sum, change)), link, raised);
            lowered = simd.mul_add(simd.square_clipped(simd.sub(sum, change)), link, lowered);
        }
        let change = features as f32 * noise.unit;
        [layer.direct + change + simd.sum(raised), layer.direct - change + simd.sum(lowered)]
    }
}

/// The parts of a network that a board brings into play.
pub(crate) struct Reading<'a> {
    /// The row of each region's pattern, if the network has patterns.
    pub rows: Ints,
    /// The hidden units' sums, padded with zeros.
    pub sums: &'a [Floats],
}

impl ForwardPass {
    #[inline(always)]
    pub fn read<S: Simd>(&mut self, simd: S, position: &Position) -> Reading<'_> {
        match self {
            ForwardPass::Linear(_) => Reading { rows: Ints::default(), sums: &[] },
            ForwardPass::Layered(pass) => {
                let layer = pass.first_layer(simd, position);
                Reading { rows: layer.rows, sums: layer.sums }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checkers::reference::random_positions;
    use crate::network::{Architecture, Genome, Kind, Patterns};
    use crate::support::seed::{Purpose, Seed};

    #[test]
    fn the_pass_scores_as_the_mutants_do_once_built() {
        let mutation = Mutation { key: 0xC0FFEE, size: 0.03 };
        let linear =
            |kind| Architecture { lead_buckets: true, ..Architecture::without_patterns(kind, &[], &[12]) };
        let units = |units, patterns| Architecture {
            patterns,
            ..Architecture::without_patterns(Kind::PieceSquare, &[units], &[12])
        };
        // A large last weight makes the feature table 32 bits wide.
        for (shape, last_weight, tolerance) in [
            (linear(Kind::PieceSquare), 0.1, 1e-4),
            (linear(Kind::NTuple), 0.1, 1e-4),
            (units(5, 0), 0.1, 0.01),
            (units(8, 32), 0.1, 0.01),
            (units(70, 32), 0.1, 0.02),
            (units(70, 64), 20.0, 0.003),
        ] {
            let mut genome = Genome::uniform(&shape, 0.2, 1.0, &mut Seed(1).stream(Purpose::Initialize, 0));
            genome.weights[shape.weight_count() - 1] = last_weight;
            let fill = |table: &mut [i16]| table.iter_mut().zip((-90..=80).cycle()).for_each(|(a, b)| *a = b);
            genome.patterns = Patterns::filled(shape.patterns, fill);
            let mutants = [mutation, mutation.mirrored()].map(|mutation| mutation.applied_to(&genome));
            let parent = Parent::new(Network::new(genome));
            let pass = |kernel| MutantPass::new(&parent, mutation, kernel);
            let mut passes: Vec<_> = Kernel::available().into_iter().map(pass).collect();
            let mut apart = 0.0;
            for position in random_positions(2).take(300) {
                let scores: Vec<_> = passes.iter_mut().map(|pass| pass.scores(&position)).collect();
                assert!(scores.iter().all(|&other| other == scores[0]));
                for (score, mutant) in scores[0].into_iter().zip(&mutants) {
                    assert!(
                        (score - mutant.reference_sum(&position)).abs() < tolerance,
                        "{shape}: {position}"
                    );
                }
                apart += (scores[0][0] - scores[0][1]).abs() / 300.0;
            }
            assert!(apart > 0.1, "{shape}: {apart}");
        }
    }
}
