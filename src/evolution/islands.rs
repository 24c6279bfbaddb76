//! Several populations that evolve apart and meet now and then.

use serde::Deserialize;

use super::{Census, Population, Strategy, mean, within};
use crate::arena::contest;
use crate::executor::Executor;
use crate::executor::LANES;
use crate::network::{Architecture, Genome, Network};
use crate::search::{Limit, NetworkEvaluator, SearchStats, Searcher};
use crate::seed::{Purpose, Seed};

/// The keys are documented in the presets.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Islands {
    #[serde(rename = "islands")]
    pub count: usize,
    #[serde(rename = "island_interval")]
    interval: u64,
    #[serde(rename = "island_games")]
    games: usize,
    #[serde(rename = "rating_depth")]
    depth: u32,
}

impl Islands {
    pub fn check(&self) -> Result<(), String> {
        within("islands", self.count, 1..=LANES)?;
        within("island_interval", self.interval, 1..=1_000_000)?;
        within("island_games", self.games, 2..=100_000)
    }

    pub fn found(
        &self,
        strategy: &dyn Strategy,
        architecture: &Architecture,
        founder: Option<&Genome>,
        seed: Seed,
    ) -> Vec<Population> {
        // Relatives can be blended and strangers cannot, so all islands start from the same networks.
        vec![strategy.found(architecture, founder, seed); self.count]
    }

    /// Advances every population. The first is the one whose leader won the last meeting.
    pub fn advance(
        &self,
        strategy: &dyn Strategy,
        populations: &[Population],
        generation: u64,
        seed: Seed,
        executor: Executor,
    ) -> (Vec<Population>, Census) {
        // A fork may have changed the number of islands.
        let advance = |island: usize, executor| {
            strategy.advance(
                &populations[island % populations.len()],
                generation,
                seed.part(island as u64),
                executor,
            )
        };
        let (mut populations, censuses): (Vec<Population>, Vec<Census>) =
            executor.in_parallel(self.count, advance).into_iter().unzip();
        let average = |figure: fn(&Census) -> f32| mean(&censuses.iter().map(figure).collect::<Vec<_>>());
        let mut census = Census {
            games: censuses.iter().map(|census| census.games).sum(),
            draws: censuses.iter().map(|census| census.draws).sum(),
            stats: censuses.iter().map(|census| census.stats).sum(),
            score_spread: average(|census| census.score_spread),
            step_size: average(|census| census.step_size),
        };
        if self.count > 1 && generation.is_multiple_of(self.interval) {
            census.stats +=
                self.meet(&mut populations, seed.part(u64::MAX).part(Purpose::Meet as u64), executor);
        }
        (populations, census)
    }

    /// The leaders play a round robin. Each island of the lower half takes in a leader from the upper.
    fn meet(&self, populations: &mut Vec<Population>, seed: Seed, executor: Executor) -> SearchStats {
        let leaders: Vec<Network> =
            populations.iter().map(|members| Network::new(members[0].genome.clone())).collect();
        let player =
            |island: usize| Searcher::new(NetworkEvaluator::new(&leaders[island]), Limit::Depth(self.depth));
        let (mut scores, mut stats) = (vec![0.0; self.count], SearchStats::default());
        for (a, b) in (0..self.count).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let result = contest(executor, self.games.div_ceil(2), seed, || player(a), || player(b));
            scores[a] += result.tally.score();
            scores[b] += 1.0 - result.tally.score();
            stats += result.stats;
        }
        let mut ranked: Vec<(f64, Population)> = scores.into_iter().zip(populations.drain(..)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        populations.extend(ranked.into_iter().map(|(_, population)| population));
        for winner in 0..self.count / 2 {
            let migrant = populations[winner][0].clone();
            *populations[self.count - 1 - winner].last_mut().expect("a population is never empty") = migrant;
        }
        stats
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evolution::Member;
    use crate::network::Kind;

    #[test]
    fn the_losing_island_takes_in_the_winners_best() {
        let architecture = Architecture { kind: Kind::PieceSquare, hidden: vec![1], buckets: Vec::new() };
        let sound = Member { genome: Genome::piece_counter(&architecture), genes: Vec::new() };
        let mut generous = sound.clone();
        generous.genome.weights *= -1.0;
        let mut populations = vec![vec![generous.clone(); 2], vec![sound.clone(), generous.clone()]];
        Islands { count: 2, interval: 1, games: 10, depth: 2 }.meet(
            &mut populations,
            Seed(1),
            Executor::ALONE,
        );
        assert_eq!(populations, [[sound.clone(), generous.clone()], [generous, sound]]);
    }
}
