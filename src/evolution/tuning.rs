//! Evolving the engine's margins and reductions, by simultaneous perturbation (SPSA).
//!
//! Two mirrored mutants of the factors play an opening from both sides, and the factors move towards the winner.

use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::arena::{MatchRunner, Pair, selection_opening};
use crate::evolution::{Cancelled, Generation};
use crate::network::{Genome, Network};
use crate::search::{Limit, NetworkEvaluator, SearchParameters, SearchStats};
use crate::support::seed::Purpose;

const NODES_PER_MOVE: u64 = 3000;

/// About what one pair of games takes.
const NODES_PER_PAIR: i64 = 150 * NODES_PER_MOVE as i64;

/// How many pairs are played at once, at most.
const MOST_PAIRS: usize = 512;

/// How far a mutant is from the factors, and how far a game of lead moves them, in natural logarithms.
const PERTURBATION: f32 = 0.4;
const STEP: f32 = 0.004;

/// A number for each of the engine's settings.
type Factors = [f32; SearchParameters::COUNT];

/// What some pairs of games say of the factors.
#[derive(Serialize, Deserialize)]
struct Evidence {
    /// For each factor, by how many games the mutants that had it raised were ahead.
    leads: Factors,
    stats: SearchStats,
}

#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// The nodes for tuning, as a share of those of the training games.
    pub share: f32,
    /// They are saved up until they pay for this many pairs of games.
    pub fewest_pairs: usize,
}

/// Each factor of a network that has been tuned, with its name.
#[cfg(feature = "cli")]
pub(super) fn factors_by_name(genome: &Genome) -> impl Iterator<Item = (&'static str, f32)> {
    SearchParameters::NAMES.into_iter().zip(genome.search_factors.iter().copied())
}

/// Adds a share of a generation's `nodes` to `credit`, and spends that on `leader`'s factors once there is enough.
pub(super) fn tune(
    leader: &mut Genome,
    budget: Budget,
    nodes: u64,
    credit: &mut i64,
    generation: &Generation,
) -> Result<SearchStats, Cancelled> {
    *credit = credit.saturating_add((f64::from(budget.share) * nodes as f64) as i64);
    let pairs = ((*credit / NODES_PER_PAIR).max(0) as usize).min(MOST_PAIRS);
    if pairs < budget.fewest_pairs {
        return Ok(SearchStats::default());
    }
    let network = Network::new(leader.clone());
    let factors = SearchParameters::factors(&leader.search_factors);
    let play = |index| play_pair(&network, factors, index, generation);
    let Evidence { leads, stats } = generation.executor.map_reduce(pairs, play, total)?;
    leader.search_factors = SearchParameters::factors(&moved(factors, leads, STEP)).to_vec();
    *credit -= stats.nodes as i64;
    Ok(stats)
}

fn play_pair(network: &Network, factors: Factors, index: usize, generation: &Generation) -> Evidence {
    let stream = &mut generation.seed.stream(Purpose::Tune, index);
    let signs = factors.map(|_| if stream.random() { 1.0 } else { -1.0 });
    let [mutant, mirrored] = [PERTURBATION, -PERTURBATION].map(|size| {
        let mut evaluator = NetworkEvaluator::new(network);
        evaluator.parameters = SearchParameters::from_factors(&moved(factors, signs, size));
        evaluator
    });
    let opening = selection_opening(generation.rules(), stream);
    let runner = MatchRunner::new(Limit::Nodes(NODES_PER_MOVE)).on(generation.executor);
    let result =
        runner.play_pair(&Pair { opening, contestants: [&mutant, &mirrored], seed: generation.seed });
    let lead: f32 = result.half_points.iter().map(|&taken| f32::from(taken) - 1.0).sum();
    Evidence { leads: signs.map(|sign| sign * lead), stats: result.stats }
}

fn total(pairs: Vec<Evidence>) -> Evidence {
    Evidence {
        leads: std::array::from_fn(|factor| pairs.iter().map(|pair| pair.leads[factor]).sum()),
        stats: pairs.iter().map(|pair| pair.stats).sum(),
    }
}

/// `factors`, moved by `scale` times `direction` in natural logarithms.
fn moved(factors: Factors, direction: Factors, scale: f32) -> Factors {
    std::array::from_fn(|index| factors[index] * libm::expf(scale * direction[index]))
}
