//! What a new run begins with: a first population, or another run's state and history.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::checkpoint::strategy_of;
use super::folder::{FirstContents, Lineage};
use super::rating::{Contender, HallOfFame};
use super::{
    Address, Checkpoint, Config, ConfigError, Goal, Overrides, PopulationRecord, Row, RunError, openings,
};
use crate::checkers::Position;
use crate::evolution::{Generation, Strategy};
use crate::executor::Executor;
use crate::network::{self, Genome, Network};
use crate::support::seed::{Purpose, Seed};

/// The beginning of a run that has no folder yet. [`Run::create`](super::Run::create) gives it one.
#[derive(Clone, Debug)]
pub struct Start {
    pub(super) contents: FirstContents,
    pub(super) warnings: Vec<String>,
}

impl Start {
    /// Generation 0, from untrained networks.
    pub fn new(config: Config) -> Result<Start, RunError> {
        Checkpoint::initialize(config, &[]).map(Start::at)
    }

    /// Generation 0, from copies of `network`. [`Overrides::with_shape_of`] gives a config its shape.
    ///
    /// If the config has wider layers or more buckets, the network grows to fit, and starts out playing as before.
    /// If it has other rules, the network goes on to learn those.
    pub fn from_network(config: Config, network: &Network) -> Result<Start, RunError> {
        Start::from_networks(config, std::slice::from_ref(network))
    }

    /// [`Start::from_network`] with several founders of one shape. [`Overrides::with_founders`] fits a config to them.
    pub fn from_networks(config: Config, networks: &[Network]) -> Result<Start, RunError> {
        let mut founders: Vec<Genome> =
            networks.iter().map(|one| one.genome().with_rules(config.rules())).collect();
        config.check_founders(&founders)?;
        for founder in &mut founders {
            if let Some(untrained) = new_units(&config, founder, 0) {
                *founder = founder.grown(&untrained);
            }
        }
        Checkpoint::initialize(config, &founders).map(Start::at)
    }

    /// Starts each training game from one of `positions`, in place of the strategy's random openings.
    pub fn with_openings(mut self, positions: &[Position]) -> Result<Start, RunError> {
        let checkpoint = &mut self.contents.checkpoint;
        openings::check(positions, &checkpoint.config).map_err(ConfigError::Openings)?;
        checkpoint.openings = positions.into();
        let origin = [&checkpoint.run_id.to_le_bytes(), openings::to_text(positions).as_bytes()].concat();
        checkpoint.run_id = network::run_id(&checkpoint.config.to_toml(), &origin);
        Ok(self)
    }

    /// A fork of the run at `source`, which is `DIR` or `DIR@GENERATION`, with `overrides` on its config.
    ///
    /// The fork has the source's history and records so far, and its goal. The source is left as it is. With wider layers
    /// or more buckets the networks grow, and start out playing as before.
    pub fn fork(source: impl AsRef<Path>, overrides: Overrides) -> Result<Start, RunError> {
        Start::fork_as(source.as_ref(), |config| config.changed(overrides))
    }

    /// [`Start::fork`] for a run of your own strategy.
    pub fn fork_with<S>(source: impl AsRef<Path>, overrides: Overrides) -> Result<Start, RunError>
    where
        S: Strategy + Serialize + DeserializeOwned + 'static,
    {
        Start::fork_as(source.as_ref(), |config| config.typed_as::<S>()?.changed(overrides))
    }

    /// Makes the run stop at `goal`.
    pub fn with_goal(mut self, goal: Goal) -> Start {
        self.contents.goal = goal;
        self
    }

    /// Where the run is to stop. Unless it was set, that is the config's `generations` or the source's goal.
    pub fn goal(&self) -> Goal {
        self.contents.goal
    }

    /// The first checkpoint.
    pub fn checkpoint(&self) -> &Checkpoint {
        &self.contents.checkpoint
    }

    /// The figures of the first checkpoint's generation. For generation 0 they are all zero.
    pub fn last_row(&self) -> Row {
        self.contents.history.last().copied().unwrap_or_default()
    }

    fn at(checkpoint: Checkpoint) -> Start {
        let goal = Goal::generations(checkpoint.config.generations());
        let records = vec![PopulationRecord::measured(&checkpoint)];
        let contents = FirstContents { checkpoint, history: Vec::new(), records, goal, lineage: None };
        Start { contents, warnings: Vec::new() }
    }

    fn fork_as(
        source: &Path,
        change: impl FnOnce(&Config) -> Result<Config, ConfigError>,
    ) -> Result<Start, RunError> {
        let address = Address::new(source);
        let folder = &address.folder;
        let mut warnings = Vec::new();
        let warn = &mut |warning| warnings.push(warning);

        let mut source = address.saved_checkpoint(warn)?;
        source.notice.take().into_iter().for_each(&mut *warn);
        let config = change(&source.config)?;
        strategy_of(&config)?;
        // A fork that trains alike must give the source's own later generations, so it takes no closing rating along.
        if !trains_alike(&source.config, &config) {
            source = folder.closing_rating(&source).unwrap_or(source);
            source = source.closed().unwrap_or(source);
        }

        let mut history = folder.history(&source, warn)?.rows;
        if config.rating_depth() != source.config.rating_depth() {
            history.iter_mut().for_each(Row::forget_ratings);
        }
        let goal = match config.generations() {
            limit if limit != source.config.generations() => Goal::generations(limit),
            _ => folder.goal(&source, warn),
        };
        let lineage = Some(Lineage::of(folder).forked(&source, &config));
        let records = folder.records(source.generation(), warn)?;
        let contents = FirstContents { checkpoint: forked(source, config)?, history, records, goal, lineage };
        Ok(Start { contents, warnings })
    }
}

fn trains_alike(a: &Config, b: &Config) -> bool {
    a.recipe() == b.recipe() && a.seed() == b.seed()
}

/// The state of `source` under another config.
fn forked(mut source: Checkpoint, config: Config) -> Result<Checkpoint, ConfigError> {
    let generation = source.generation();
    if !trains_alike(&source.config, &config) {
        inherit_champion(&mut source, &config);
        let origin = [u64::from(source.run_id), generation].map(u64::to_le_bytes);
        source.run_id = network::run_id(&config.to_toml(), origin.as_flattened());
    }
    config.apply_to(&mut source.populations, generation)?;
    let mut fork = Checkpoint { config, ..source };
    grow(&mut fork);
    Ok(fork)
}

/// Makes the champion of `source` the founder of its fork.
///
/// Ratings at one depth say nothing about another. So if `config` changes that, the champion is rated afresh.
fn inherit_champion(source: &mut Checkpoint, config: &Config) {
    source.hall.found_on_champion();
    let founder = match source.hall.champion() {
        Some(_) if config.rating_depth() == source.config.rating_depth() => return,
        Some((champion, _)) => Some(champion.clone()),
        None => (config.rating_settings().rating_share > 0.0).then(|| {
            let generation = source.generation();
            Contender {
                generation,
                genome: source.leading_member().genome.clone(),
                is_founder: generation > 0,
            }
        }),
    };
    source.figures.rating = None;
    source.hall = HallOfFame::new(config.rules(), config.rating_settings());
    founder.into_iter().for_each(|founder| source.hall.enter(founder));
}

/// Grows every network that is smaller than the config's shape. Each then plays as before.
fn grow(fork: &mut Checkpoint) {
    let Some(strategy) = fork.config.built_in() else { return };
    let generation = fork.generation();
    for member in fork.populations.iter_mut().flat_map(|population| &mut population.members) {
        if let Some(untrained) = new_units(&fork.config, &member.genome, generation) {
            *member = strategy.grown(member, &untrained);
        }
    }
    for Contender { genome, .. } in fork.hall.contenders_mut() {
        if let Some(untrained) = new_units(&fork.config, genome, generation) {
            *genome = genome.grown(&untrained);
        }
    }
}

/// The untrained network that `genome` takes its new units from, if `config` has a larger shape.
fn new_units(config: &Config, genome: &Genome, generation: u64) -> Option<Genome> {
    let shape = config.architecture().union(genome.architecture());
    let strategy = config.built_in().filter(|_| shape != *genome.architecture())?;
    let seed = Seed(config.seed()).part(generation).part(Purpose::Grow as u64);
    Some(strategy.untrained(&Generation::new(generation, seed, &Executor::default(), &shape)))
}
