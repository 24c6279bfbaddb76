//! `export` to PDN: the sample of a generation's training games.

use anyhow::{Result, ensure};
use serde_json::json;

use super::Export;
use crate::cli::terminal::output::{self, shown};
use crate::run::Address;
use crate::support::text::printable;

pub(super) const PDN: &str = "pdn";

impl Export {
    pub(super) fn write_games(&self) -> Result<()> {
        let address = Address::new(&self.source);
        let source = printable(&self.source);
        ensure!(address.folder.is_run()?, "training games come from a run, and {source} is none");
        let checkpoint = address.checkpoint(&mut output::warn)?;
        let generation = checkpoint.generation();
        if let Some(rules) = self.rules.given() {
            checkpoint.config().rules().must_be(rules, &source)?;
        }
        let games: Vec<String> = checkpoint.training_games().map(|game| game.to_string()).collect();
        ensure!(generation > 0, "generation 0 is where a run starts, so no games were played for it");
        ensure!(
            !games.is_empty(),
            "generation {generation} of {source} has kept no games, as an earlier release or another program trained it"
        );
        let text = games.concat();
        self.force.save(&self.out, text.as_bytes(), |old| match old == text.as_bytes() {
            true => Ok(()),
            false => Err("it holds something other than these games".to_owned()),
        })?;
        if self.json {
            let file = self.out.to_string_lossy();
            return output::json(&json!({ "file": file, "generation": generation, "games": games.len() }));
        }
        say!(
            "Wrote {} from {source}: {} training games of generation {generation}",
            shown(&self.out),
            games.len()
        )
    }
}
