//! How a run stands when training ends, and what to type next.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use crate::arena::Elo;
use crate::cli::cluster::Workers;
use crate::cli::terminal::output::span;
use crate::network::Network;
use crate::run::{Run, TrendVerdict};
use crate::support::text::shell_path;
use crate::web::api::report::{self, with_elo};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Finished,
    AlreadyFinished,
    Stopped,
}

pub(super) struct Summary<'a> {
    pub run: &'a Run,
    pub ending: Ending,
}

impl Summary<'_> {
    pub fn json(&self, workers: &Workers) -> Value {
        let row = self.run.last_row();
        let champion = self.champion();
        let summary = json!({
            "run": self.run.path().to_string_lossy(),
            "generation": row.generation,
            "games": row.games,
            "seconds": row.seconds,
            "finished": self.ending != Ending::Stopped,
            "resume": self.resume_command(),
            "rated_generation": champion.map(|(generation, _)| generation),
        });
        let mut summary = with_elo(summary, champion.map(|(_, elo)| elo));
        summary["trend"] = report::trend(self.run.trend());
        match workers.workload() {
            Some(workload) => summary["cluster"] = workload,
            None => {
                summary["parallelism"] =
                    self.run.parallelism().map(|figure| (figure * 10.0).round() / 10.0).into();
                summary["barriers"] = self.run.barriers().into();
            }
        }
        summary
    }

    pub fn print(&self) -> Result<()> {
        let row = self.run.last_row();
        let ending = match self.ending {
            Ending::Finished => "Finished",
            Ending::AlreadyFinished => "Already finished",
            Ending::Stopped => "Stopped",
        };
        say!("{ending} at generation {}: {} games in {}.", row.generation, row.games, span(row.seconds))?;
        match self.champion() {
            Some((0, elo)) => say!("The champion is still the network that it started from, at Elo {elo}.")?,
            Some((generation, elo)) => {
                say!("Its best network, the champion, is from generation {generation}: Elo {elo}.")?
            }
            None if self.run.checkpoint().needs_closing_rating() => say!(
                "Generation {} will be rated when the run's best network is next needed.",
                row.generation
            )?,
            None => {}
        }
        if let Some(trend) = self.run.trend().filter(|trend| trend.verdict != TrendVerdict::Unknown) {
            let verdict = trend.verdict;
            say!("It is {verdict}: the second half of its training added {}.", trend.gain)?;
        }
        let path = shell_path(self.run.path());
        say!("  Go on:      {}", self.resume_command())?;
        say!("  Export it:  crownhead export {path} -o {}", shell_path(&self.export_file()))?;
        say!("  Play it:    crownhead play {path}")
    }

    /// `None` while the newest generation could still turn out to be the champion.
    fn champion(&self) -> Option<(u64, Elo)> {
        let checkpoint = self.run.checkpoint();
        checkpoint.champion_so_far().filter(|_| !checkpoint.needs_closing_rating())
    }

    fn resume_command(&self) -> String {
        let command = format!("crownhead resume {}", shell_path(self.run.path()));
        let twice_as_far = (2 * self.run.last_row().generation).max(1);
        match self.ending {
            Ending::Stopped => command,
            _ => format!("{command} --generations {twice_as_far}   # or --time 10m"),
        }
    }

    /// A file beside the run's folder and named after it, which is free or holds an earlier export of this run.
    fn export_file(&self) -> PathBuf {
        let folder = self.run.path();
        let stem = if folder.file_name().is_some() {
            folder.components().as_path()
        } else {
            &folder.join("champion")
        };
        let is_usable = |file: &Path| {
            !file.exists()
                || Network::load(file).is_ok_and(|found| self.run.checkpoint().is_source_of(&found))
        };
        let name = |number: u64| {
            let mut name = stem.as_os_str().to_owned();
            name.push(if number == 1 { ".crown".to_owned() } else { format!(".{number}.crown") });
            PathBuf::from(name)
        };
        (1..).map(name).find(|file| is_usable(file)).expect("there is always another number")
    }
}
