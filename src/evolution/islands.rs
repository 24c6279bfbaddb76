//! The island model: several populations that evolve apart, with migration now and then.

use serde::{Deserialize, Serialize};

use super::statistics::mean;
use super::{
    Cancelled, Generation, GenerationStats, MemberRecord, Parentage, Population, SettingError, Strategy,
    StrategyError, Unused, within,
};
use crate::arena::MatchRunner;
use crate::executor::{Executor, LANES};
use crate::network::Network;
use crate::search::{Limit, SearchStats};
use crate::support::seed::{Purpose, Seed};

/// The keys are documented in the presets.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Islands {
    #[serde(rename = "islands")]
    pub count: usize,
    #[serde(rename = "island_interval")]
    interval: u64,
    #[serde(rename = "island_games")]
    games: usize,
}

/// One island after a generation.
struct Island {
    population: Population,
    records: Vec<MemberRecord>,
    candidates: Vec<f32>,
    samples: Vec<String>,
    stats: GenerationStats,
}

/// All islands after a generation, the leading one first.
pub(crate) struct Advanced {
    pub populations: Vec<Population>,
    pub parentage: Parentage,
    /// Some games of the leading island, as PDN.
    pub samples: Vec<String>,
    pub stats: GenerationStats,
}

impl Islands {
    pub fn check(&self) -> Result<(), SettingError> {
        within("islands", self.count, 1..=LANES)?;
        within("island_interval", self.interval, 1..=1_000_000)?;
        within("island_games", self.games, 2..=100_000)
    }

    pub fn unused_settings(&self) -> Unused {
        Unused::when(self.count == 1, &["island_interval", "island_games"], "islands")
    }

    /// All islands start alike, unless there are several founders and the strategy `averages` its members. That
    /// works only among relatives, so each island then has one founder.
    pub fn initialize(
        &self,
        strategy: &dyn Strategy,
        averages: bool,
        generation: Generation,
    ) -> Result<Vec<Population>, StrategyError> {
        let Generation { number, seed, executor, architecture, founders, .. } = generation;
        if !averages || founders.len() < 2 {
            return Ok(vec![strategy.initialize(&generation)?; self.count]);
        }
        let island = |founder| {
            strategy.initialize(&Generation::new(number, seed, executor, architecture).with_founders(founder))
        };
        founders.chunks(1).cycle().take(self.count).map(island).collect()
    }

    /// Advances every population. The first is the one whose leader won the last round robin, played at `depth`.
    pub fn advance(
        &self,
        strategy: &dyn Strategy,
        averages: bool,
        populations: &[Population],
        generation: &Generation,
        depth: u32,
    ) -> Result<Advanced, StrategyError> {
        let Generation { number, seed, executor, architecture, openings, .. } = *generation;
        let advanced = executor.in_parallel(self.count, |island, executor| {
            let own = Generation::new(number, seed.part(island as u64), executor, architecture)
                .with_openings(openings);
            // A fork may have changed the number of islands.
            Island::after(populations, island % populations.len(), strategy, own)
        });
        let mut islands = advanced.into_iter().collect::<Result<Vec<Island>, _>>()?;
        let mut stats = total_stats(&islands);
        if self.count > 1 && number.is_multiple_of(self.interval) {
            let seed = seed.part(u64::MAX).part(Purpose::Migrate as u64);
            let (scores, search) = self.round_robin(&islands, depth, seed, executor)?;
            islands = migrate(islands, scores, averages);
            stats.search += search;
        }
        let candidates = islands.iter().flat_map(|island| &island.candidates).copied().collect();
        let samples = std::mem::take(&mut islands[0].samples);
        let (populations, records) =
            islands.into_iter().map(|island| (island.population, island.records)).unzip();
        Ok(Advanced { populations, parentage: Parentage { islands: records, candidates }, samples, stats })
    }

    /// The score of each island's leader against all the others.
    fn round_robin(
        &self,
        islands: &[Island],
        depth: u32,
        seed: Seed,
        executor: &Executor,
    ) -> Result<(Vec<f64>, SearchStats), Cancelled> {
        let leaders: Vec<Network> = islands.iter().map(|island| island.population.leader()).collect();
        let runner = MatchRunner::new(Limit::Depth(depth)).on(executor);
        let rules = leaders[0].rules();
        let pairs = self.games.div_ceil(2);
        let mut scores = vec![0.0; self.count];
        let mut stats = SearchStats::default();
        for a in 0..self.count {
            for b in 0..a {
                let result = runner.selection_match(rules, [&leaders[a], &leaders[b]], pairs, seed)?;
                scores[a] += result.tally.score();
                scores[b] += 1.0 - result.tally.score();
                stats += result.stats;
            }
        }
        Ok((scores, stats))
    }
}

impl Island {
    /// The generation after `populations[source]`.
    fn after(
        populations: &[Population],
        source: usize,
        strategy: &dyn Strategy,
        generation: Generation,
    ) -> Result<Island, StrategyError> {
        let population = strategy.advance(&populations[source], &generation)?;
        let (recorded, stats) = generation.finish();
        let first_number = 1 + populations[..source].iter().map(|one| one.members.len()).sum::<usize>();
        let records = recorded.complete(&populations[source], first_number, &population)?;
        Ok(Island { population, records, candidates: recorded.candidates, samples: recorded.samples, stats })
    }
}

/// Ranks the islands by score. Each of the lower half takes in a leader from the upper, in place of its last member.
///
/// A strategy that `averages` its members could not mix a stranger with them, so there the whole population moves.
fn migrate(islands: Vec<Island>, scores: Vec<f64>, averages: bool) -> Vec<Island> {
    let mut ranked: Vec<(f64, Island)> = scores.into_iter().zip(islands).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut islands: Vec<Island> = ranked.into_iter().map(|(_, island)| island).collect();
    let half = islands.len() / 2;
    let (upper, lower) = islands.split_at_mut(half);
    for (winner, host) in upper.iter().zip(lower.iter_mut().rev()) {
        let migrant = |record: &MemberRecord| MemberRecord { role: Some("migrant".into()), ..record.clone() };
        if averages {
            host.population = winner.population.clone();
            host.records = winner.records.iter().map(migrant).collect();
        } else {
            let last = host.records.len() - 1;
            host.population.members[last] = winner.population.members[0].clone();
            host.records[last] = migrant(&winner.records[0]);
        }
    }
    islands
}

fn total_stats(islands: &[Island]) -> GenerationStats {
    let all = || islands.iter().map(|island| island.stats);
    GenerationStats {
        games: all().map(|stats| stats.games).sum(),
        draws: all().map(|stats| stats.draws).sum(),
        search: all().map(|stats| stats.search).sum(),
        score_spread: mean(&Vec::from_iter(all().map(|stats| stats.score_spread))),
        step_size: mean(&Vec::from_iter(all().map(|stats| stats.step_size))),
        loss: all().map(|stats| stats.loss).collect::<Option<Vec<_>>>().as_deref().map(mean),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evolution::Member;
    use crate::network::{Architecture, Genome, Kind};

    #[test]
    fn the_losing_island_takes_in_the_winners_best() {
        let architecture = Architecture::without_patterns(Kind::PieceSquare, &[1], &[]);
        let sound = Member { genome: Genome::piece_counter(&architecture), genes: Vec::new() };
        let mut generous = sound.clone();
        generous.genome.weights *= -1.0;
        let of = |members: [&Member; 2]| Population::of(members.map(Member::clone).into());
        let island = |members, parents: [usize; 2]| Island {
            population: of(members),
            records: parents
                .map(|parent| MemberRecord { parents: vec![parent], ..Default::default() })
                .into(),
            candidates: Vec::new(),
            samples: Vec::new(),
            stats: GenerationStats::default(),
        };
        let islands = vec![island([&generous, &generous], [1, 2]), island([&sound, &generous], [3, 4])];
        let settings = Islands { count: 2, interval: 1, games: 10 };
        let (scores, _) = settings.round_robin(&islands, 2, Seed(1), &Executor::default()).unwrap();
        let islands = migrate(islands, scores, false);
        let records = islands.iter().flat_map(|island| &island.records);
        assert_eq!(records.map(|record| record.parents[0]).collect::<Vec<_>>(), [3, 4, 1, 3]);
        assert_eq!(islands[0].population, of([&sound, &generous]));
        assert_eq!(islands[1].population, of([&generous, &sound]));
    }
}
