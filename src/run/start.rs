//! What a new run begins with: a first population, or another run's state and history.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::checkpoint::{new_units, strategy_of};
use super::lineage::Lineage;
use super::{Address, Checkpoint, Config, ConfigError, Goal, Overrides, PopulationRecord, Row, RunError};
use crate::evolution::Strategy;
use crate::network::Network;

/// The beginning of a run that has no folder yet. [`Run::create`](super::Run::create) gives it one.
#[derive(Clone, Debug)]
pub struct Start {
    pub(super) checkpoint: Checkpoint,
    pub(super) history: Vec<Row>,
    pub(super) records: Vec<PopulationRecord>,
    pub(super) goal: Goal,
    /// Only a fork has one.
    pub(super) lineage: Option<Lineage>,
    pub(super) warnings: Vec<String>,
}

impl Start {
    /// Generation 0, from untrained networks.
    pub fn new(config: Config) -> Result<Start, RunError> {
        Checkpoint::initialize(config, None).map(Start::at)
    }

    /// Generation 0, from copies of `network`. [`Overrides::with_shape_of`] gives a config its shape.
    ///
    /// If the config has wider layers or more buckets, the network grows to fit, and starts out playing as before.
    /// If it has other rules, the network goes on to learn those.
    pub fn from_network(config: Config, network: &Network) -> Result<Start, RunError> {
        let network = network.with_rules(config.rules());
        config.check_growth_from(network.genome().architecture()).map_err(ConfigError::from)?;
        let grown =
            new_units(&config, network.genome(), 0).map(|untrained| network.genome().grown(&untrained));
        Checkpoint::initialize(config, Some(grown.as_ref().unwrap_or(network.genome()))).map(Start::at)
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
    pub fn with_goal(self, goal: Goal) -> Start {
        Start { goal, ..self }
    }

    /// Where the run is to stop. Unless it was set, that is the config's `generations` or the source's goal.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// The first checkpoint.
    pub fn checkpoint(&self) -> &Checkpoint {
        &self.checkpoint
    }

    /// The figures of the first checkpoint's generation. For generation 0 they are all zero.
    pub fn last_row(&self) -> Row {
        self.history.last().copied().unwrap_or_default()
    }

    fn at(checkpoint: Checkpoint) -> Start {
        let goal = Goal::generations(checkpoint.config.generations());
        let records = vec![PopulationRecord::measured(&checkpoint)];
        Start { checkpoint, history: Vec::new(), records, goal, lineage: None, warnings: Vec::new() }
    }

    fn fork_as(
        source: &Path,
        change: impl FnOnce(&Config) -> Result<Config, ConfigError>,
    ) -> Result<Start, RunError> {
        let (address, mut warnings) = (Address::new(source), Vec::new());
        let (folder, warn) = (&address.folder, &mut |warning| warnings.push(warning));
        let source = address.saved_checkpoint(warn)?;
        let config = change(&source.config)?;
        strategy_of(&config)?;
        source.notice_of_new_method().into_iter().for_each(&mut *warn);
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
        Ok(Start { checkpoint: source.forked(config), history, records, goal, lineage, warnings })
    }
}
