//! Evolution by whole games: mirrored mutants of one parent play each other, and the parent inherits from the winners.
//!
//! A mutation shows in a game where its mutant wants another move, or another side, than its opponent does. `games`
//! finds those disagreements, `credit` weighs each by how the game went, and `inheritance` makes the next parent.
//!
//! The population has three members: the leader, which is a moving average of the parents, the fittest mutant of
//! the last round, and the parent.

mod credit;
mod games;
mod growth;
mod inheritance;
mod rounds;
mod search;
mod settings;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub(crate) use settings::Coevolution;

use super::statistics::distance;
use super::{
    BuiltIn, Generation, GenerationStats, Member, Population, SettingError, Strategy, StrategyError, Unused,
    tuning,
};
use crate::network::{Architecture, Genome};
use games::Counts;
use inheritance::{Lineage, Squares};
use rounds::Progress;

/// The places of the members.
const LEADER: usize = 0;
const MUTANT: usize = 1;

/// The note of a network's depth. It is not `depth`, since a run that goes on from it gets that from its age.
const PLAYED_DEPTH: &str = "played_depth";

/// Tuning waits until it can play this many pairs of games, which keeps many cores busy.
const FEWEST_TUNING_PAIRS: usize = 256;

/// About how much memory the credits of one game take, and a pattern weight during a generation.
const BYTES_PER_GAME: usize = 20_000;
const BYTES_PER_PATTERN_WEIGHT: usize = 32;

/// What a checkpoint holds beside the members. A change to its fields needs a new format version.
#[derive(Default, Serialize, Deserialize)]
struct State {
    /// The games that `squares` has been summed over. A deeper game counts as the games that it takes the place of.
    games: u64,
    /// The ordinary generations that they took. The parent had its other ones before it came to this run.
    generations: u64,
    /// The nodes that tuning the engine is owed, or has overspent.
    tuning_credit: i64,
    squares: Squares,
}

impl Strategy for Coevolution {
    fn name(&self) -> &str {
        "coevolution"
    }

    fn check(&self) -> Result<(), SettingError> {
        self.check_ranges()
    }

    fn initialize(&self, generation: &Generation) -> Result<Population, StrategyError> {
        let genome = generation.founder(0).cloned().unwrap_or_else(|| self.untrained(generation));
        Ok(self.population_of([genome.clone(), genome], 0, self.mutation_size, self.depth))
    }

    fn advance(&self, population: &Population, generation: &Generation) -> Result<Population, StrategyError> {
        let last = population.members.len() - 1;
        let [leader, first_parent] = [LEADER, last].map(|member| &population.members[member].genome);
        let mut state: State =
            if population.state.is_empty() { State::default() } else { population.state()? };

        let earlier_games =
            self.games_up_to(self.age_after(generation.number - 1).saturating_sub(state.generations));
        let age = earlier_games + state.games as f64;
        let shape = first_parent.architecture().union(leader.architecture());
        let shape = self.shape_after(earlier_games..age, &shape);
        let mut progress = Progress {
            lineage: Lineage::new([leader, first_parent], state.squares, &shape, generation)?,
            depth: self.depth_after(age),
            mutation_size: first_parent.training.number("mutation_size").unwrap_or(self.mutation_size),
            games: state.games,
            earlier_games,
            counts: Counts::default(),
        };
        let started_from = progress.lineage.parent.clone();
        let mut fittest = None;
        let rounds = self.rounds_in(generation.number);
        for round in 0..rounds {
            fittest = self.play_round(&mut progress, round, generation)?;
        }

        let Progress { lineage, depth, mutation_size, games, counts, .. } = progress;
        let ([mut leader, parent], squares) = lineage.finish(generation)?;
        state = State {
            games,
            generations: state.generations.saturating_add((rounds / self.rounds) as u64),
            squares,
            ..state
        };
        let budget = tuning::Budget { share: self.tuning_share, fewest_pairs: FEWEST_TUNING_PAIRS };
        let mut search = counts.search;
        search += tuning::tune(&mut leader, budget, search.nodes, &mut state.tuning_credit, generation)?;

        generation.record(GenerationStats {
            games: counts.games,
            draws: counts.stalled_games,
            search,
            step_size: distance(&started_from, &parent),
            ..GenerationStats::default()
        });
        let roles = [("moving average", vec![LEADER, last]), ("mutant", vec![last]), ("parent", vec![last])];
        for (member, (role, parents)) in roles.into_iter().enumerate() {
            generation.record_role(member, role);
            generation.record_parents(member, parents);
        }
        let members = [leader, fittest.expect("there is a last round"), parent];
        Ok(self.population_of(members, generation.number, mutation_size, depth).with_state(&state)?)
    }
}

impl Coevolution {
    /// The population of generation `number`, whose networks note what the run has reached.
    fn population_of(
        &self,
        genomes: impl IntoIterator<Item = Genome>,
        number: u64,
        mutation_size: f32,
        depth: u32,
    ) -> Population {
        let reached = [
            ("age", self.age_after(number) as f32),
            ("mutation_size", mutation_size),
            (PLAYED_DEPTH, depth as f32),
        ];
        Population::of(genomes.into_iter().map(Member::without_genes).collect()).with_reached(&reached)
    }
}

impl BuiltIn for Coevolution {
    fn check_architecture(&self, architecture: &Architecture) -> Result<(), SettingError> {
        let reason = if !architecture.kind.counts_men() || architecture.hidden.len() > 1 {
            "needs architecture = \"piece-square\" with one layer in `hidden` or none, or \"n-tuple\""
        } else if architecture.root_view {
            "cannot train a network with `root_view`"
        } else {
            return Ok(());
        };
        Err(SettingError::new("strategy", format!("is coevolution, which {reason}")))
    }

    fn unused_settings(&self, architecture: &Architecture) -> Vec<Unused> {
        vec![
            Unused::when(self.step == 0.0, &["discount", "result_weight"], "step"),
            Unused::when(architecture.is_linear(), &["max_hidden", "max_patterns"], "hidden"),
            Unused::when(self.max_hidden == 0 && self.max_patterns > 0, &["max_patterns"], "max_hidden"),
            Unused::when(self.population_growth == 0, &["max_population"], "population_growth"),
            Unused::when(
                self.population >= self.max_population && self.population_growth > 0,
                &["population_growth"],
                "max_population",
            ),
        ]
    }

    fn restart(&self, key: &str, population: &mut Population, _: u64) -> Result<(), SettingError> {
        match key {
            "mutation_size" => {
                for member in &mut population.members {
                    member.genome.training.set(key, vec![self.mutation_size]);
                }
            }
            // The sums of squares do not fit a larger network, so it goes on as a founder of its age would.
            "hidden" | "patterns" | "buckets" | "lead_buckets" => population.state.clear(),
            _ => {}
        }
        Ok(())
    }

    /// The members of two generations, and as much again for the shared steps.
    fn size(&self) -> usize {
        12
    }

    fn games(&self, generation: u64) -> usize {
        self.rounds_in(generation) * self.pairs_in(generation) * self.openings
    }

    fn working_memory(&self, architecture: &Architecture) -> Option<(&'static str, u64)> {
        let credits = self.largest_population().div_ceil(2) * self.openings * BYTES_PER_GAME;
        let patterns =
            self.shape_after(0.0..f64::MAX, architecture).pattern_weight_count() * BYTES_PER_PATTERN_WEIGHT;
        let key = if self.largest_population() > self.population { "max_population" } else { "population" };
        Some((key, (credits + patterns) as u64))
    }

    /// Its units get their weights and links when they first play.
    fn untrained(&self, generation: &Generation) -> Genome {
        Genome::piece_counter(generation.architecture)
    }

    fn has_genes(&self, member: &Member) -> bool {
        member.genes.is_empty()
    }

    fn grows_by_itself(&self) -> bool {
        true
    }

    fn averages_its_members(&self) -> bool {
        true
    }

    #[cfg(feature = "cli")]
    fn evolved_settings(&self, Member { genome, .. }: &Member) -> Vec<(&'static str, f32)> {
        let names = [("mutation_size", "mutation_size"), ("depth", PLAYED_DEPTH)];
        let own = names.into_iter().filter_map(|(name, note)| Some((name, genome.training.number(note)?)));
        own.chain(tuning::factors_by_name(genome)).collect()
    }
}
