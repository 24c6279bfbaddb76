//! What changes with a run's age, which is counted in games: the width of its network, and the depth of its games.

use std::ops::Range;

use rand::Rng;

use super::settings::Coevolution;
use crate::network::{Architecture, FEATURES, Genome, PATTERN_LANES};
use crate::support::seed::Stream;

/// A network of 32 units gets 32 more after each of these numbers of games.
const WIDER_AFTER: [f64; 7] = [1e6, 8e6, 32e6, 64e6, 128e6, 256e6, 512e6];
const UNITS_PER_STEP: usize = 32;

/// About one unit in this many reads patterns, which cost far more memory than other weights do.
const UNITS_PER_PATTERN: usize = 3;

/// The games are played at these depths, at least, after these numbers of games.
const DEEPER_AFTER: [(u32, f64); 3] = [(3, 32e6), (4, 256e6), (5, 2048e6)];

/// About how many times as long a game takes for each further ply of depth.
const COST_PER_PLY: usize = 3;

/// A new unit's link to the output, in size. It never changes.
const LINK: f32 = 0.25;

/// A new unit's bias, and the range of its other weights. It is then on for most boards.
const FIRST_BIAS: f32 = 0.2;
const FIRST_WEIGHTS: f32 = 0.06;

impl Coevolution {
    pub(super) fn depth_after(&self, games: f64) -> u32 {
        let due = DEEPER_AFTER.into_iter().filter(|&(_, after)| games >= after);
        due.map(|(depth, _)| depth.min(self.max_depth)).fold(self.depth, u32::max)
    }

    /// How many of the config's games one game at `depth` takes the place of.
    pub(super) fn cost_of(&self, depth: u32) -> usize {
        COST_PER_PLY.pow(depth - self.depth)
    }

    /// `shape`, made as wide as is due once the run has taken it through these ages.
    ///
    /// A founder keeps its width until the next step is due, and a network with no hidden layer gets none.
    pub(super) fn shape_after(&self, ages: Range<f64>, shape: &Architecture) -> Architecture {
        let [founders_steps, steps] =
            [ages.start, ages.end].map(|games| WIDER_AFTER.iter().filter(|&&after| games >= after).count());
        if steps == founders_steps || shape.is_linear() {
            return shape.clone();
        }
        let units = (UNITS_PER_STEP * (1 + steps)).min(self.max_hidden);
        let patterns = (units / UNITS_PER_PATTERN).next_multiple_of(PATTERN_LANES).min(self.max_patterns);
        let due = shape.union(&Architecture { hidden: vec![units], patterns, ..shape.clone() });
        if due.check().is_ok() { due } else { shape.clone() }
    }
}

/// Links each pair of units that has no link to the output yet. The network plays as before.
///
/// The two units of a pair get the same random weights and opposite links, so they cancel until evolution tells them apart.
pub(super) fn link_new_units(genome: &mut Genome, stream: &mut Stream) {
    let layout = genome.architecture().layout();
    let twins = genome.architecture().twins();
    let (hidden, output) = (layout.layers[0], layout.output());
    let starts: Vec<usize> = (0..layout.buckets).map(|bucket| layout.bucket(bucket).start).collect();
    for first in (1..output.inputs).step_by(2).map(|second| second - 1) {
        let links = starts.iter().flat_map(|start| [first, first + 1].map(|unit| start + output.at(unit, 0)));
        if links.clone().any(|link| genome.weights[link] != 0.0) {
            continue;
        }
        links.zip([LINK, -LINK].into_iter().cycle()).for_each(|(link, size)| genome.weights[link] = size);
        for input in 0..=FEATURES {
            let is_bias = input == FEATURES;
            let weight =
                if is_bias { FIRST_BIAS } else { FIRST_WEIGHTS * (2.0 * stream.random::<f32>() - 1.0) };
            for index in
                starts.iter().flat_map(|start| [first, first + 1].map(|unit| start + hidden.at(input, unit)))
            {
                genome.weights[index] = weight;
                genome.weights[twins[index].0] = weight;
            }
        }
    }
}
