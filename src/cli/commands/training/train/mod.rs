//! `train`, and what it shares with `resume`.

mod options;
mod session;
mod summary;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::{Args, value_parser};

pub(super) use options::RunOptions;
pub(super) use session::Session;

use crate::checkers::{Position, Rules};
use crate::cli::cluster::{self, Workers};
use crate::cli::options::{RulesArg, read_book, starting_network};
use crate::cli::terminal::output::shown;
use crate::run::{Config, Overrides, Run, RunError, Start};

/// The keys that shape a strategy's own openings.
const RANDOM_OPENINGS: [&str; 2] = ["opening_plies", "thinned_openings"];

#[derive(Args)]
pub(crate) struct Train {
    /// A preset (memetic, coevolution, es, fogel1999, blondie24, cluster) or a TOML file [default: memetic]
    #[arg(long, value_name = "PRESET|FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    rules: RulesArg,
    /// The run's seed [default: a random one]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=i64::MAX as u64))]
    seed: Option<u64>,
    /// Start from this network, in its shape or a larger one: a .crown file or any other PLAYER that has one.
    /// With --rules, it may be that of another game. Repeat it for several founders of one shape
    #[arg(long, value_name = "FILE")]
    from: Vec<String>,
    /// Start the training games from these openings: PDN games, or a FEN or a sequence of moves on each line;
    /// or the book three-move or eleven-man
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Go on with the run in --out, if there is one
    #[arg(long = "continue", requires = "out")]
    go_on: bool,
    #[command(flatten)]
    options: RunOptions,
}

impl Train {
    pub fn run(self) -> Result<()> {
        cluster::lead(&self.options.threads, |workers| self.lead(workers))
    }

    fn lead(&self, workers: &Workers) -> Result<()> {
        let session = Session { options: &self.options, workers };
        let overrides = self.overrides()?;
        let founders = self.from.iter().map(|spec| starting_network(spec, overrides.rules()));
        let founders = founders.collect::<Result<Vec<_>>>()?;
        let overrides = overrides.with_founders(&founders);
        if let Some(path) = self.options.out.as_ref().filter(|_| self.go_on) {
            match Run::open_matching(path, overrides.clone()) {
                Err(RunError::NotARun(_)) => {}
                opened => return session.go_on(self.with_same_openings(opened?)?),
            }
        }
        let config = Config::new(overrides)?;
        let stem = Path::new("populations").join(config.recipe().split(' ').next().unwrap_or_default());
        let openings = self.openings(config.rules())?;
        let mut start = Start::from_networks(config, &founders)?;
        if let Some(openings) = openings {
            start = start.with_openings(&openings)?;
        }
        session.train(self.options.create(&stem, &self.options.with_goal(start))?)
    }

    /// The position at the end of each opening, if there are any.
    fn openings(&self, rules: Rules) -> Result<Option<Vec<Position>>> {
        let games = self.openings.as_deref().map(|path| read_book(path, Some(rules), None)).transpose()?;
        Ok(games.map(|games| games.iter().map(|game| *game.position()).collect()))
    }

    /// Refuses a run that has other openings than those given, so that one experiment cannot pass for another.
    fn with_same_openings(&self, run: Run) -> Result<Run> {
        let given = self.openings(run.checkpoint().config().rules())?;
        let is_alike = given.is_none_or(|given| given == run.checkpoint().openings());
        ensure!(is_alike, "{} holds a run with other openings", shown(run.path()));
        Ok(run)
    }

    fn overrides(&self) -> Result<Overrides> {
        let mut overrides = self.options.overrides(self.config.as_deref())?;
        if self.openings.is_some() {
            refuse_random_openings(&overrides)?;
        }
        if let Some(seed) = self.seed {
            overrides = overrides.with(&format!("seed={seed}"))?;
        }
        if let Some(rules) = self.rules.given() {
            overrides = overrides.with(&format!("rules={rules}"))?;
        }
        Ok(overrides)
    }
}

/// For a run that has the user's openings.
pub(super) fn refuse_random_openings(overrides: &Overrides) -> Result<()> {
    match RANDOM_OPENINGS.iter().find(|key| overrides.assigns(key)) {
        Some(key) => {
            bail!("`{key}` has no effect with --openings, as games start from those just as they are")
        }
        None => Ok(()),
    }
}
