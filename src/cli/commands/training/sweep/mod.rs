//! `sweep`.

mod table;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};

use crate::cli::event::DEFAULT_LIMIT;
use crate::cli::force::Force;
use crate::cli::options::{
    HubArgs, PLAYER_HELP, RulesArg, SearchLimit, Threads, named_player, starting_network,
};
use crate::cli::plot;
use crate::cli::terminal::output::{self, shown};
use crate::cli::terminal::progress::Progress;
use crate::cli::terminal::signals::Signals;
use crate::players::{PlayerOptions, parse_duration};
use crate::sweep::{Axis, Budget, Finals, Grid, Opponent, Setting, Status, Sweep, SweepError, Variant};
use table::Table;

#[derive(Args)]
#[command(after_help = PLAYER_HELP)]
pub(crate) struct SweepCommand {
    /// A config key and its values, as in hidden=[32],[64]. The key `config` takes presets and files. Every
    /// combination is run
    #[arg(long, value_name = "KEY=A,B...")]
    vary: Vec<Axis>,
    /// Run the base, and each value of --vary on it alone
    #[arg(long)]
    one_at_a_time: bool,
    /// Also run the base with these settings changed together
    #[arg(long, value_name = "'KEY=VALUE KEY=VALUE...'")]
    variant: Vec<Variant>,
    /// The base: a preset or a TOML file [default: memetic]
    #[arg(long, value_name = "PRESET|FILE")]
    config: Option<String>,
    #[command(flatten)]
    rules: RulesArg,
    /// Change a key of the base
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Setting>,
    /// Start every run from this network: a .crown file or any other PLAYER that has one
    #[arg(long, value_name = "FILE")]
    from: Option<String>,
    /// Runs of each config
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u64).range(1..=10_000))]
    seeds: u64,
    /// The seeds count up from this
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(..=1 << 62))]
    first_seed: u64,
    /// Give each run this many generations [default: its config's, unless there is a --cpu-time]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    generations: Option<u64>,
    /// Give each run this much CPU time in all, as in 2m
    #[arg(long, alias = "time", value_name = "TIME", value_parser = parse_duration)]
    cpu_time: Option<Duration>,
    /// The folder for runs, games and results. The same command goes on from what it holds
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write each seed's results here [default: results.csv in the folder]
    #[arg(long, value_name = "FILE.csv")]
    csv: Option<PathBuf>,
    /// Draw the results here [default: results.svg in the folder]
    #[arg(long, value_name = "FILE.svg", value_parser = plot::svg_path)]
    plot: Option<PathBuf>,
    /// Also write the history for TensorBoard, in a folder for each run inside DIR
    #[arg(long, value_name = "DIR")]
    tensorboard: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    threads: Threads,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "Final matches, at depth 4 unless told otherwise")]
    finals: FinalsArgs,
}

#[derive(Args)]
struct FinalsArgs {
    /// An opponent for each run's last leader. `base` is the first row's run with the same seed
    #[arg(long, value_name = "PLAYER|base", default_value = "material")]
    against: Vec<String>,
    /// Games in each match, rounded up to whole pairs
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=1_000_000))]
    games: u32,
    /// Picks the openings, as --seed does for `match`
    #[arg(long, value_name = "N", default_value_t = 1)]
    match_seed: u64,
    #[command(flatten)]
    limit: SearchLimit,
    #[command(flatten)]
    hub: HubArgs,
}

impl SweepCommand {
    pub fn run(self) -> Result<()> {
        self.threads.start()?;
        let cpu_seconds = self.cpu_time.map(|time| time.as_secs_f64());
        let seeds = self.first_seed..self.first_seed + self.seeds;
        let budget = Budget { generations: self.generations, cpu_seconds };
        let sweep = Sweep::new(self.out.clone(), &self.grid()?, seeds, budget)?;
        let sweep = Sweep { tensorboard: self.tensorboard.clone(), ..sweep };
        let finals = self.finals.prepare(&sweep)?;
        let signals = Signals::catch()?;
        output::note(&format!(
            "Sweeping in {}, where the {} runs share {:.0} MB for their checkpoints.",
            shown(&self.out),
            sweep.run_count(),
            sweep.disk_budget() as f64 / 1e6
        ));
        output::note("Ctrl-C stops, and the same command goes on from there.");
        let measured = sweep.train(&mut watch(&signals, "runs")).and_then(|runs| {
            let results = sweep.measure(&runs, &finals, &mut watch(&signals, "matches"))?;
            Ok(Table { sweep: &sweep, finals: &finals, runs, results })
        });
        let table = match (measured, signals.received()) {
            (Err(SweepError::Interrupted), Some(interrupted)) => {
                output::note("Stopped. Every generation and game is saved.");
                return Err(interrupted.into());
            }
            (measured, _) => measured?,
        };
        // Neither a closed pipe nor a file that cannot be written may cost the other outputs.
        let shown = if self.json { output::json(&table.json()) } else { table.print() };
        self.save(&table).and(shown)
    }

    fn grid(&self) -> Result<Grid> {
        let rules =
            self.rules.given().map(|rules| format!("rules={rules}").parse::<Setting>()).transpose()?;
        let source = self.config.as_deref().map(Setting::source);
        Ok(Grid {
            base: source.into_iter().chain(rules).chain(self.set.clone()).collect(),
            axes: self.vary.clone(),
            one_at_a_time: self.one_at_a_time,
            variants: self.variant.clone(),
            from: self.from.as_deref().map(|spec| starting_network(spec, self.rules.given())).transpose()?,
        })
    }

    /// A file that the user has not named replaces nothing: it takes the first number that is free or has its bytes.
    fn save(&self, table: &Table) -> Result<()> {
        let (csv, svg) = (table.csv()?, table.plot()?);
        let numbered = (2u64..).map(|number| format!("results-{number}"));
        let mut stems = ["results".to_owned()].into_iter().chain(numbered).map(|name| self.out.join(name));
        let is_free = |path: PathBuf, bytes: &[u8]| {
            path.symlink_metadata().is_err()
                || path.is_file() && std::fs::read(path).is_ok_and(|found| found == bytes)
        };
        let stem = stems.find(|stem| {
            (self.csv.is_some() || is_free(stem.with_extension("csv"), &csv))
                && (self.plot.is_some() || is_free(stem.with_extension("svg"), svg.as_bytes()))
        });
        let [csv_path, plot_path] = [(&self.csv, "csv"), (&self.plot, "svg")].map(|(named, extension)| {
            named.clone().or(stem.as_ref().map(|stem| stem.with_extension(extension))).unwrap_or_default()
        });
        self.force.save_table(&csv_path, &csv)?;
        self.force.save_plot(&plot_path, &svg)?;
        output::note(&format!("Wrote {} and {}.", shown(&csv_path), shown(&plot_path)));
        Ok(())
    }
}

impl FinalsArgs {
    fn prepare(&self, sweep: &Sweep) -> Result<Finals> {
        let (hub, rules) = (self.hub.settings()?, sweep.cells[0].config.rules());
        sweep.cells.iter().try_for_each(|cell| cell.config.rules().must_be(rules, &cell.label))?;
        let opponent = |name: &String| {
            if !name.eq_ignore_ascii_case("base") {
                let named = named_player(name, PlayerOptions::default(), Some(&hub))?;
                return Ok(Opponent::Player(named.open(Some(rules), &mut output::warn)?.into()));
            }
            ensure!(sweep.cells.len() > 1, "--against base needs a second config, from --vary or --variant");
            Ok(Opponent::Base)
        };
        Ok(Finals {
            opponents: self.against.iter().map(opponent).collect::<Result<_>>()?,
            limit: self.limit.given().unwrap_or(DEFAULT_LIMIT),
            rounds: self.games.div_ceil(2) as usize,
            seed: self.match_seed,
        })
    }
}

/// Shows the progress of the runs or the matches, and breaks on a signal.
fn watch(signals: &Signals, things: &str) -> impl FnMut(Status) -> ControlFlow<()> {
    let mut progress = Progress::new(true);
    move |Status { done, planned, share, warnings }| {
        warnings.into_iter().for_each(|warning| progress.warn(warning));
        progress.show(share, || format!("{:.0}%  {done}/{planned} {things} finished", 100.0 * share));
        if signals.received().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
