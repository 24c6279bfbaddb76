//! `resume`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use super::train::{RunOptions, Session, refuse_random_openings};
use crate::cli::cluster::{self, Workers};
use crate::cli::terminal::output::{self, shown};
use crate::run::{Address, Overrides, Run, Start};

#[derive(Args)]
pub(crate) struct Resume {
    /// The run. From an earlier generation, or with --set or --out, it forks into a new folder
    #[arg(value_name = "DIR[@GEN]")]
    run: PathBuf,
    #[command(flatten)]
    options: RunOptions,
}

impl Resume {
    pub fn run(self) -> Result<()> {
        cluster::lead(&self.options.threads, |workers| self.lead(workers))
    }

    fn lead(&self, workers: &Workers) -> Result<()> {
        let session = Session { options: &self.options, workers };
        let overrides = self.options.overrides(None)?;
        let address = Address::new(&self.run);
        if overrides.is_empty() && self.options.out.is_none() && address.is_newest()? {
            session.go_on(Run::open(address.path())?)
        } else {
            session.train(self.fork(address.path(), overrides)?)
        }
    }

    fn fork(&self, source: &Path, overrides: Overrides) -> Result<Run> {
        let start = self.options.with_goal(Start::fork(&self.run, overrides.clone())?);
        if !start.checkpoint().openings().is_empty() {
            refuse_random_openings(&overrides)?;
        }
        let generation = start.checkpoint().generation();
        let is_only_a_copy = self.options.generations == Some(generation);
        ensure!(
            is_only_a_copy || !start.goal().is_reached(generation, start.last_row().seconds),
            "the fork starts at generation {generation} and would have nothing to do; \
             give it a later --generations, a --time or --forever"
        );
        let mut stem = source
            .file_name()
            .map_or("fork".into(), |_| source.components().as_path().as_os_str().to_owned());
        stem.push("-fork");
        let run = self.options.create(stem.as_ref(), &start)?;
        output::note(&format!("Forked {} at generation {generation}.", shown(source)));
        Ok(run)
    }
}
