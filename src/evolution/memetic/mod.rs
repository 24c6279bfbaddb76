//! A memetic algorithm: gradients train the weights, and evolution sets what gradients cannot.
//!
//! One learner learns from the games that its moving average plays against itself. Evolution finds its learning rates
//! at the start, and the engine's margins all along.

mod games;
mod rounds;
mod schedule;
mod settings;
#[cfg(test)]
mod tests;
mod trials;

use serde::{Deserialize, Serialize};

pub(crate) use settings::Memetic;

use super::statistics::distance;
use super::{
    BuiltIn, Generation, GenerationStats, Member, Population, SettingError, Strategy, StrategyError, Unused,
    tuning,
};
use crate::network::{Architecture, Example, Genome, Kind};
use crate::support::seed::Purpose;
use rounds::Lineage;
use settings::{GENES, Genes};

/// The places of the members.
const LEADER: usize = 0;
const AVERAGE: usize = 1;
const LEARNER: usize = 2;

/// The key and the note that count the games behind a network.
const AGE: &str = "age_in_games";

const TRIAL_KEYS: [&str; 3] = ["population", "gene_mutation", "selection"];

/// Tuning waits until it can play this many pairs of games, which keeps many cores busy.
const FEWEST_TUNING_PAIRS: usize = 64;

/// A new network learns faster with links to its output that are this many times their usual size.
const FIRST_LINKS: f32 = 3.0;

/// The most examples that are in memory at once, and the bytes that a pattern weight takes in one learner.
const MOST_EXAMPLES: usize = 4_000_000;
const BYTES_PER_PATTERN_WEIGHT: usize = 16;

/// What a checkpoint holds beside the members. A change to its fields needs a new format version.
#[derive(Default, Serialize, Deserialize)]
struct State {
    /// The run's own games, and those of them that `squares` has been summed over.
    games: u64,
    summed_games: u64,
    /// The nodes that tuning the engine is owed, or has overspent.
    tuning_credit: i64,
    squares: Vec<f32>,
}

impl Strategy for Memetic {
    fn name(&self) -> &str {
        "memetic"
    }

    fn check(&self) -> Result<(), SettingError> {
        self.check_ranges()
    }

    fn initialize(&self, generation: &Generation) -> Result<Population, StrategyError> {
        let founder = generation.founder(0).cloned().unwrap_or_else(|| self.untrained(generation));
        let genomes = [founder.clone(), founder.clone(), founder];
        self.population_of(genomes, self.first_genes(), &State::default(), 0)
    }

    fn advance(&self, population: &Population, generation: &Generation) -> Result<Population, StrategyError> {
        let [leader, average, learner, ..] = &population.members[..] else {
            return Err("the population has no learner".into());
        };
        let mut state: State = population.state()?;
        let (settings, age) = self.at_age(self.age_in_games.saturating_add(state.games), state.summed_games);
        let (genes, trials) = match self.genes_of(learner) {
            genes if age.all == 0 && self.has_trials() => {
                self.evolve_genes(&learner.genome, genes, generation)?
            }
            genes => (genes, GenerationStats::default()),
        };

        let games = self.games_played_in(generation.number, age) as u64;
        let shape = leader.genome.architecture().union(average.genome.architecture());
        let shape =
            self.shape_after(age.all..age.after(games).all, &shape.union(learner.genome.architecture()));
        let [leader, average, learner] =
            [leader, average, learner].map(|member| grown(member, &shape, generation));
        let start = Lineage { leader, average, learner, squares: state.squares };
        let (Lineage { mut leader, average, learner, squares }, mut stats) =
            settings.play_rounds(&start, genes, age, generation)?;

        state.games = state.games.saturating_add(games * age.per_game);
        state = State { summed_games: age.after(games).summed, squares, ..state };
        leader.search_factors = start.leader.search_factors;
        let budget = tuning::Budget { share: self.tuning_share, fewest_pairs: FEWEST_TUNING_PAIRS };
        stats.search +=
            tuning::tune(&mut leader, budget, stats.search.nodes, &mut state.tuning_credit, generation)?;
        stats.search += trials.search;

        generation.record(GenerationStats { step_size: distance(&start.learner, &learner), ..stats });
        record_members(stats.loss, generation);
        self.population_of([leader, average, learner], genes, &state, generation.number)
    }
}

impl Memetic {
    /// The population of generation `number`, whose networks note the settings that the next one will have.
    fn population_of(
        &self,
        genomes: [Genome; 3],
        genes: Genes,
        state: &State,
        number: u64,
    ) -> Result<Population, StrategyError> {
        let mut reached: Vec<_> = GENES.iter().map(|&(key, _)| key).zip(genes).collect();
        reached.push((AGE, self.age_in_games.saturating_add(state.games) as f32));
        reached.push(("depth", self.depth_in(number + 1) as f32));
        Ok(Population::of(genomes.map(Member::without_genes).into())
            .with_reached(&reached)
            .with_state(state)?)
    }

    /// A member's genes are among its notes, so that an exported network has them too.
    fn genes_of(&self, member: &Member) -> Genes {
        std::array::from_fn(|gene| {
            let (key, largest) = GENES[gene];
            member
                .genome
                .training
                .number(key)
                .map_or(self.first_genes()[gene], |value| value.clamp(0.0, largest))
        })
    }
}

/// All that grow in one generation get the same new units, and so can still be averaged.
fn grown(Member { genome, .. }: &Member, shape: &Architecture, generation: &Generation) -> Genome {
    match genome.architecture() == shape {
        true => genome.clone(),
        false => genome.grown(&Genome::untrained(shape, &mut generation.seed.stream(Purpose::Grow, 0))),
    }
}

fn record_members(loss: Option<f32>, generation: &Generation) {
    for (member, role) in [(LEADER, "leader"), (AVERAGE, "moving average")] {
        generation.record_role(member, role);
        generation.record_parents(member, [AVERAGE, LEARNER]);
    }
    generation.record_role(LEARNER, "learner");
    generation.record_parents(LEARNER, [LEARNER]);
    if let Some(loss) = loss {
        generation.record_fitness(LEARNER, -loss);
        generation.record_candidates([-loss]);
    }
}

impl BuiltIn for Memetic {
    fn check_architecture(&self, architecture: &Architecture) -> Result<(), SettingError> {
        let reason = match architecture.kind {
            Kind::NTuple => "cannot train architecture = \"n-tuple\"; the strategies without gradients can",
            Kind::Plain | Kind::Spatial => "needs architecture = \"piece-square\"",
            Kind::PieceSquare if architecture.hidden.is_empty() => "needs a layer in `hidden`",
            Kind::PieceSquare if architecture.root_view => "cannot train a network with `root_view`",
            Kind::PieceSquare => return Ok(()),
        };
        Err(SettingError::new("strategy", format!("is memetic, which {reason}")))
    }

    fn unused_settings(&self, architecture: &Architecture) -> Vec<Unused> {
        let has_patterns = architecture.patterns.max(self.max_patterns) > 0;
        let learning =
            ["learning_rate", "pattern_rate", "weight_decay", "batch", "population", "gene_mutation"];
        vec![
            Unused::when(self.games > self.max_games, &["games"], "max_games"),
            Unused::when(
                self.games >= self.max_games && self.games_growth > 0,
                &["games_growth"],
                "max_games",
            ),
            Unused::when(self.passes == 0.0, &learning, "passes"),
            Unused::when(self.learning_rate == 0.0, &["weight_decay"], "learning_rate"),
            Unused::when(!has_patterns, &["pattern_rate"], "max_patterns"),
            Unused::when(self.population == 1 && self.gene_mutation > 0.0, &TRIAL_KEYS[1..], "population"),
            Unused::when(self.gene_mutation == 0.0, &["selection"], "gene_mutation"),
            Unused::when(self.age_in_games > 0 && self.has_trials(), &TRIAL_KEYS, AGE),
        ]
    }

    fn restart(&self, key: &str, population: &mut Population, generation: u64) -> Result<(), SettingError> {
        let has_most_games = self.games_in(generation + 1) >= self.max_games;
        if key == "games" && has_most_games && self.games < self.max_games {
            let reason =
                "has no effect, as `games_growth` has taken the run to `max_games`; set one of those";
            return Err(SettingError::new(key, reason));
        }
        if generation > 0 && TRIAL_KEYS.contains(&key) {
            return Err(SettingError::new(key, "has no effect on a fork, as only a new run has trials"));
        }
        if let Some(gene) = GENES.iter().position(|&(own, _)| own == key) {
            for member in &mut population.members {
                member.genome.training.set(key, vec![self.first_genes()[gene]]);
            }
        }
        Ok(())
    }

    fn size(&self) -> usize {
        2 * (LEARNER + 1)
    }

    fn games(&self, generation: u64) -> usize {
        self.games_in(generation)
    }

    fn working_memory(&self, architecture: &Architecture) -> Option<(&'static str, u64)> {
        let in_trials =
            self.population.min(rayon::current_num_threads()) * architecture.pattern_weight_count();
        let weights = in_trials.max(self.shape_after(0..u64::MAX, architecture).pattern_weight_count());
        Some(("patterns", (MOST_EXAMPLES * size_of::<Example>() + weights * BYTES_PER_PATTERN_WEIGHT) as u64))
    }

    fn untrained(&self, generation: &Generation) -> Genome {
        let mut genome = generation.new_network(0).genome().clone();
        let layout = genome.architecture().layout();
        for start in (0..layout.buckets).map(|bucket| layout.bucket(bucket).start) {
            layout.output().matrix().for_each(|link| genome.weights[start + link] *= FIRST_LINKS);
        }
        genome.round_to_half();
        genome
    }

    fn has_genes(&self, member: &Member) -> bool {
        member.genes.is_empty()
    }

    fn averages_its_members(&self) -> bool {
        true
    }

    fn grows_by_itself(&self) -> bool {
        true
    }

    #[cfg(feature = "cli")]
    fn evolved_settings(&self, member: &Member) -> Vec<(&'static str, f32)> {
        let genes = GENES.iter().map(|&(key, _)| key).zip(self.genes_of(member));
        genes.chain(tuning::factors_by_name(&member.genome)).collect()
    }
}
