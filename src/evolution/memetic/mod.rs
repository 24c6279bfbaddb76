//! A memetic algorithm: gradients train the weights, and evolution decides what gradients cannot.
//!
//! The leader plays itself. Learners with mutated genes each learn from a shard of those games, and are judged on
//! others that were held out. Their mean, the crossbreed, usually survives, and the leader is a moving average of the
//! best survivors. Now and then a learner's twin tries a larger network or a deeper search.

mod average;
mod games;
mod genes;
mod held_out;
mod learners;
mod learning;
mod parents;
mod selection;
mod self_play;
mod settings;
#[cfg(test)]
mod tests;
mod trials;

pub(crate) use settings::Memetic;

use super::statistics::standard_deviation;
use super::{
    BuiltIn, Generation, GenerationStats, Member, Population, SettingError, Strategy, StrategyError, Unused,
    tuning,
};
use crate::network::{Architecture, Example, Genome, Kind};
use genes::{GENES, Genes};
use learners::Learners;
use parents::Parents;
use selection::Selected;

/// About how many quiet positions a training game has.
const EXAMPLES_PER_GAME: usize = 60;

const FEWEST_TUNING_PAIRS: usize = 8;

impl Strategy for Memetic {
    fn name(&self) -> &str {
        "memetic"
    }

    fn check(&self) -> Result<(), SettingError> {
        self.check_ranges()
    }

    /// All learners come from one network, since averaging weights works only among relatives.
    fn initialize(&self, generation: &Generation) -> Result<Population, StrategyError> {
        let founder = generation.founder(0).cloned().unwrap_or_else(|| self.untrained(generation));
        self.population_of(Parents::from_founder(founder, self.first_schedule()), 0)
    }

    fn advance(&self, population: &Population, generation: &Generation) -> Result<Population, StrategyError> {
        let parents = Parents::of(population, generation)?;
        let depth = self.depth_in(generation.number, parents.genes);
        let trial = self.due_trial(&parents.state.schedule, parents.shape(), depth);
        let (games, mut stats) = self.play_games(&parents.leader, depth, trial.as_ref(), generation)?;

        let learners = Learners::new(self, &parents, trial.as_ref(), generation);
        let selected = learners.train(&games, |trained| selection::select(&learners, trained, &games))?;
        selected.record(&learners);

        let Selected { mut next, is_trial_passed, step_size, scores, .. } = selected;
        next.state.schedule.count_games(stats.games);
        let budget = tuning::Budget { share: self.tuning_share, fewest_pairs: FEWEST_TUNING_PAIRS };
        let credit = &mut next.state.tuning_credit;
        stats.search += tuning::tune(&mut next.leader, budget, stats.search.nodes, credit, generation)?;
        if let Some(trial) = &trial {
            next.conclude_trial(trial, is_trial_passed, generation);
        }
        generation.record(GenerationStats { score_spread: standard_deviation(&scores), step_size, ..stats });
        self.population_of(next, generation.number)
    }
}

impl Memetic {
    /// The population of generation `number`, whose networks note the settings that the next one will have.
    fn population_of(&self, parents: Parents, number: u64) -> Result<Population, StrategyError> {
        let mut reached = self.gene_values(parents.genes).to_vec();
        reached.extend([
            ("age", (self.age + number) as f32),
            ("depth", self.depth_in(number + 1, parents.genes) as f32),
            ("games", self.games_in(number + 1) as f32),
        ]);
        Ok(parents.into_population()?.with_reached(&reached))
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
        let learners = self.learner_count();
        let has_patterns = architecture.patterns.max(self.max_patterns) > 0;
        let learning = [
            "learning_rate",
            "pattern_rate",
            "weight_decay",
            "batch",
            "max_hidden",
            "max_patterns",
            "max_depth",
        ];
        vec![
            Unused::when(self.games > self.max_games, &["games"], "max_games"),
            Unused::when(
                self.games >= self.max_games && self.games_growth > 0,
                &["games_growth"],
                "max_games",
            ),
            Unused::when(self.passes == 0.0, &learning, "passes"),
            Unused::when(self.learning_rate == 0.0, &["pattern_rate", "weight_decay"], "learning_rate"),
            Unused::when(!has_patterns, &["pattern_rate"], "max_patterns"),
            Unused::when(!self.crossbreed, &["head_start"], "crossbreed"),
            Unused::when(self.population == 1, &["head_start", "selection"], "population"),
            Unused::when(learners < 2 && self.gene_mutation > 0.0, &["gene_mutation"], "population"),
            Unused::when(self.survivors > learners, &["survivors"], "population"),
            Unused::when(
                self.survivors >= learners && self.mutation_size > 0.0,
                &["mutation_size"],
                "survivors",
            ),
        ]
    }

    fn restart(&self, key: &str, population: &mut Population, generation: u64) -> Result<(), SettingError> {
        let has_most_games = self.games_in(generation + 1) >= self.max_games;
        if key == "games" && has_most_games && self.games < self.max_games {
            let reason =
                "has no effect, as `games_growth` has taken the run to `max_games`; set one of those";
            return Err(SettingError::new(key, reason));
        }
        for member in &mut population.members {
            member.genes = Genes::of(member).restarted(key).to_vec();
        }
        Ok(())
    }

    fn size(&self) -> usize {
        self.population
    }

    fn games(&self, generation: u64) -> usize {
        self.games_in(generation)
    }

    /// A job's patterns take six bytes each while it learns, and two afterwards.
    fn working_memory(&self, architecture: &Architecture) -> Option<(&'static str, u64)> {
        let games = if self.games_growth == 0 { self.games.min(self.max_games) } else { self.max_games };
        let examples = (games * EXAMPLES_PER_GAME * size_of::<Example>()) as u64;
        let largest =
            Architecture { patterns: architecture.patterns.max(self.max_patterns), ..architecture.clone() };
        let jobs = self.population * (1 + architecture.bucket_count());
        let at_once = jobs.min(rayon::current_num_threads());
        let learners = largest.pattern_weight_count() as u64 * (2 * jobs + 4 * at_once) as u64;
        let games_key = if games == self.games { "games" } else { "max_games" };
        Some((if learners > examples { "population" } else { games_key }, examples + learners))
    }

    /// A bucket with fewer examples than one step takes learns nothing.
    fn obstacle(&self, architecture: &Architecture, generation: u64) -> Option<SettingError> {
        let games = self.games_in(generation.max(1));
        let examples =
            (self.passes * (games * EXAMPLES_PER_GAME / architecture.bucket_count()) as f32) as usize;
        let reason = format!("is above the {examples} or so positions that a generation gives each bucket");
        (self.passes > 0.0 && examples < self.batch).then(|| SettingError::new("batch", reason))
    }

    fn untrained(&self, generation: &Generation) -> Genome {
        let mut genome = generation.new_network(0).genome().clone();
        genome.round_to_half();
        genome
    }

    fn has_genes(&self, member: &Member) -> bool {
        member.genes.len() == GENES
    }

    fn averages_its_members(&self) -> bool {
        true
    }

    fn grows_by_itself(&self) -> bool {
        true
    }

    #[cfg(feature = "cli")]
    fn evolved_settings(&self, member: &Member) -> Vec<(&'static str, f32)> {
        let genes = Genes::of(member);
        let mut settings = self.gene_values(genes).to_vec();
        settings.push(("extra_depth", genes.extra_depth as f32));
        settings.extend(tuning::factors_by_name(&member.genome));
        settings
    }
}
