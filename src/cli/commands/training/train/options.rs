//! The options that `train` and `resume` share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::{Args, value_parser};

use crate::cli::options::Threads;
use crate::players::parse_duration;
use crate::run::{Goal, Overrides, Run, RunError, Start};

#[derive(Args)]
pub(crate) struct RunOptions {
    /// Change a config key; `crownhead config` lists them
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The new run's folder [default: a new one under populations/, or beside the run that is forked]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Stop at generation N in all
    #[arg(long, value_name = "N")]
    pub generations: Option<u64>,
    /// Stop after this much more time, as in 10m
    #[arg(long, value_parser = parse_duration)]
    time: Option<Duration>,
    /// Stop once the champion's whole 95% interval is at or above this rating
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = value_parser!(i32).range(-5000..=5000))]
    until_elo: Option<i32>,
    /// Stop once the run has stalled or is declining
    #[arg(long)]
    until_stalled: bool,
    /// Go on until stopped
    #[arg(long, conflicts_with_all = ["generations", "time"])]
    forever: bool,
    /// Also write the history for TensorBoard, in a folder for each run inside DIR
    #[arg(long, value_name = "DIR")]
    pub tensorboard: Option<PathBuf>,
    #[command(flatten)]
    pub threads: Threads,
    /// Print the closing summary as JSON
    #[arg(long)]
    pub json: bool,
}

impl RunOptions {
    pub fn overrides(&self, source: Option<&Path>) -> Result<Overrides> {
        let overrides = source.map(Overrides::from_source).transpose()?.unwrap_or_default();
        Ok(self.set.iter().try_fold(overrides, |overrides, assignment| overrides.with(assignment))?)
    }

    /// The goal that the options give a run that has trained for `seconds`, if they give one.
    pub fn goal(&self, seconds: f64) -> Option<Goal> {
        let goal = Goal {
            generations: self.generations,
            seconds: self.time.map(|time| seconds + time.as_secs_f64()),
            until_elo: self.until_elo.map(f64::from),
            until_stalled: self.until_stalled,
        };
        (self.forever || !goal.is_open_ended()).then_some(goal)
    }

    pub fn with_goal(&self, start: Start) -> Start {
        let goal = self.goal(start.last_row().seconds).unwrap_or(start.goal());
        start.with_goal(goal)
    }

    pub fn create(&self, stem: &Path, start: &Start) -> Result<Run, RunError> {
        self.out.as_ref().map_or_else(|| Run::create_numbered(stem, start), |out| Run::create(out, start))
    }
}
