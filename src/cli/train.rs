//! `train` and `resume`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use clap::{Args, value_parser};
use serde_json::json;

use super::cluster::{self, Seat};
use super::options::{Threads, fresh_seed, local_player};
use super::output::{self, short, shown, span};
use super::progress::Progress;
use crate::network::kernel::Kernel;
use crate::players::parse_duration;
use crate::report::with_elo;
use crate::run::{Address, Checkpoint, Config, Ended, Folder, Goal, Overrides, Row, RunError, Trainer};
use crate::text::shell_path;

/// Speed and time left are judged from this many generations.
const RECENT_ROWS: usize = 8;

#[derive(Args)]
pub(super) struct Train {
    /// A preset (memetic, es, fogel1999, blondie24, cluster) or a TOML file [default: memetic]
    #[arg(long, value_name = "PRESET|FILE")]
    config: Option<PathBuf>,
    /// The run's seed [default: a random one]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=i64::MAX as u64))]
    seed: Option<u64>,
    /// Start from this network, with its architecture: a .crown file or any other PLAYER that has one
    #[arg(long, value_name = "FILE")]
    from: Option<String>,
    /// Go on with the run in --out, if there is one
    #[arg(long = "continue", requires = "out")]
    go_on: bool,
    #[command(flatten)]
    session: Session,
}

#[derive(Args)]
pub(super) struct Resume {
    /// The run. From an earlier generation, or with --set or --out, it forks into a new folder
    #[arg(value_name = "DIR[@GEN]")]
    run: PathBuf,
    #[command(flatten)]
    session: Session,
}

#[derive(Args)]
struct Session {
    /// Change a config key; `crownhead config` lists them
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The new run's folder [default: a new one under populations/, or beside the run that is forked]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Stop at generation N in all
    #[arg(long, value_name = "N")]
    generations: Option<u64>,
    /// Stop after this much more time, as in 10m
    #[arg(long, value_parser = parse_duration)]
    time: Option<Duration>,
    /// Go on until stopped
    #[arg(long, conflicts_with_all = ["generations", "time"])]
    forever: bool,
    #[command(flatten)]
    threads: Threads,
    /// Print the closing summary as JSON
    #[arg(long)]
    json: bool,
}

impl Train {
    pub fn run(self) -> Result<()> {
        cluster::lead(&self.session.threads, |seat| self.lead(seat))
    }

    fn lead(&self, seat: &Seat) -> Result<()> {
        let mut overrides = self.session.overrides(self.config.as_deref())?;
        if let Some(seed) = self.seed {
            overrides.set(&format!("seed={seed}"))?;
        }
        let founder = self.from.as_deref().map(local_player).transpose()?;
        let founder =
            founder.as_ref().map(|founder| founder.network()).transpose()?.map(|network| network.genome());
        if let Some(founder) = founder {
            overrides.set_architecture(founder.architecture())?;
        }

        if let Some(folder) = self.session.out.as_ref().filter(|_| self.go_on).map(Folder::new)
            && folder.is_run()?
        {
            let trainer = Trainer::open(folder, &mut output::warn)?;
            ensure_same_run(&trainer, overrides, self.config.is_some())?;
            return self.session.go_on(trainer, seat);
        }
        let config = Config::new(overrides, fresh_seed())?;
        let goal =
            self.session.goal(0.0).unwrap_or(Goal { generations: Some(config.generations()), seconds: None });
        let stem = Path::new("populations").join(config.recipe().split(' ').next().unwrap_or_default());
        let trainer = self.session.create(&stem, Checkpoint::found(config, founder), &[], goal)?;
        self.session.train(trainer, seat)
    }
}

/// `--continue` must not pass off one experiment as another.
fn ensure_same_run(trainer: &Trainer, overrides: Overrides, whole: bool) -> Result<()> {
    let saved = &trainer.checkpoint.config;
    let asked = if whole { Config::new(overrides, saved.seed())? } else { saved.changed(overrides)? };
    let differences = saved.differences(&asked);
    if !differences.is_empty() {
        bail!(
            "{} holds a run with other settings ({}). Give the same ones, or choose another --out",
            shown(trainer.folder.path()),
            differences.join(", ")
        );
    }
    Ok(())
}

impl Resume {
    pub fn run(self) -> Result<()> {
        cluster::lead(&self.session.threads, |seat| self.lead(seat))
    }

    fn lead(&self, seat: &Seat) -> Result<()> {
        let (address, overrides) = (Address::new(&self.run), self.session.overrides(None)?);
        let folder = &address.folder;
        let at_newest =
            address.generation.is_none() || address.generation == folder.generations()?.last().copied();
        if at_newest && overrides.is_empty() && self.session.out.is_none() {
            return self.session.go_on(Trainer::open(address.folder, &mut output::warn)?, seat);
        }

        let source = address.checkpoint(&mut output::warn)?;
        let (config, generation) = (source.config.changed(overrides)?, source.generation());
        let rows = folder.history(&source, &mut output::warn)?;
        let seconds = rows.last().map_or(0.0, |row| row.seconds);
        let goal = self.session.goal(seconds).unwrap_or_else(|| match config.generations() {
            limit if limit != source.config.generations() => Goal { generations: Some(limit), seconds: None },
            _ => folder.goal(&source, &mut output::warn),
        });
        if goal.is_reached(generation, seconds) && self.session.generations != Some(generation) {
            bail!(
                "the fork starts at generation {generation} and would have nothing to do; give it a later --generations, a --time or --forever"
            );
        }
        let mut stem = folder
            .path()
            .file_name()
            .map_or("fork".into(), |_| folder.path().components().as_path().as_os_str().to_owned());
        stem.push("-fork");
        let trainer = self.session.create(stem.as_ref(), source.forked(config), &rows, goal)?;
        output::note(&format!("Forked {} at generation {generation}.", shown(folder.path())));
        self.session.train(trainer, seat)
    }
}

impl Session {
    fn overrides(&self, source: Option<&Path>) -> Result<Overrides> {
        let mut overrides = source.map(Overrides::from_source).transpose()?.unwrap_or_default();
        self.set.iter().try_for_each(|assignment| overrides.set(assignment))?;
        Ok(overrides)
    }

    /// The goal that the options give a run that has trained for `seconds`, if they give one.
    fn goal(&self, seconds: f64) -> Option<Goal> {
        let goal = Goal {
            generations: self.generations,
            seconds: self.time.map(|time| seconds + time.as_secs_f64()),
        };
        (self.forever || goal != Goal::default()).then_some(goal)
    }

    /// Starts a run in `--out`, or else in the first free one of `stem-1`, `stem-2` and so on.
    fn create(&self, stem: &Path, checkpoint: Checkpoint, rows: &[Row], goal: Goal) -> Result<Trainer> {
        if let Some(out) = &self.out {
            return Ok(Trainer::create(Folder::new(out), checkpoint, rows, goal)?);
        }
        let numbered = (1u64..).map(|number| PathBuf::from(format!("{}-{number}", stem.display())));
        for path in numbered.filter(|path| !path.exists()) {
            match Trainer::create(Folder::new(path), checkpoint.clone(), rows, goal) {
                // Another process has just taken the name.
                Err(RunError::Locked(_) | RunError::AlreadyARun(_) | RunError::NotEmpty(_)) => {}
                created => return Ok(created?),
            }
        }
        unreachable!("there is always another number")
    }

    fn go_on(&self, mut trainer: Trainer, seat: &Seat) -> Result<()> {
        let (generation, seconds) = (trainer.checkpoint.generation(), trainer.row.seconds);
        let goal = self.goal(seconds).unwrap_or(trainer.goal);
        if goal.is_reached(generation, seconds) {
            return self.summarize(&trainer, seat, "Already finished", &extension(&trainer));
        }
        trainer.set_goal(goal)?;
        self.train(trainer, seat)
    }

    fn train(&self, mut trainer: Trainer, seat: &Seat) -> Result<()> {
        let config = &trainer.checkpoint.config;
        output::note(&format!(
            "Training {}: {}, seed {}",
            shown(trainer.folder.path()),
            config.recipe(),
            config.seed()
        ));
        output::note(&format!(
            "Network {}, {}, {} kernel. Ctrl-C stops; every generation is saved.",
            config.architecture,
            seat.hands(),
            Kernel::active().name()
        ));
        let mut display = Display::new(&trainer);
        let ended = trainer.train(seat.executor, |trainer, seconds| {
            display.update(trainer, seconds);
            seat.signals.received().map_or(ControlFlow::Continue(()), ControlFlow::Break)
        });
        drop(display);
        match ended? {
            Ended::Finished => self.summarize(&trainer, seat, "Finished", &extension(&trainer)),
            Ended::Stopped(interrupted) => {
                // The terminal may be gone, and the exit code must still tell of the signal.
                let _ = self.summarize(&trainer, seat, "Stopped", "");
                Err(interrupted.into())
            }
        }
    }

    fn summarize(&self, trainer: &Trainer, seat: &Seat, how: &str, extension: &str) -> Result<()> {
        let (path, row, title) = (shell_path(trainer.folder.path()), trainer.row, trainer.checkpoint.title());
        let resume = format!("crownhead resume {path}{extension}");
        if self.json {
            let summary = json!({
                "run": trainer.folder.path().to_string_lossy(),
                "generation": row.generation,
                "games": row.games,
                "seconds": row.seconds,
                "finished": !extension.is_empty(),
                "resume": resume,
                "rated_generation": title.map(|(generation, _)| generation),
            });
            return output::json(&seat.with_workload(with_elo(summary, title.map(|(_, elo)| elo))));
        }
        say!("{how} at generation {}: {} games in {}.", row.generation, row.games, span(row.seconds))?;
        if let Some((generation, elo)) = title {
            say!("The best rating so far is generation {generation}'s: {elo}, where `material` is 0.")?;
        }
        say!("  Go on:      {resume}")?;
        say!("  Export it:  crownhead export {path} -o champion.crown")?;
        say!("  Play it:    crownhead play {path}")
    }
}

/// The options that take a finished run further.
fn extension(trainer: &Trainer) -> String {
    format!(" --generations {}   # or --time 10m, or --forever", (2 * trainer.checkpoint.generation()).max(1))
}

/// The live view of a run.
struct Display {
    progress: Progress,
    recent: Vec<Row>,
    started_at: f64,
    rating: String,
}

impl Display {
    fn new(trainer: &Trainer) -> Display {
        let rating = trainer.checkpoint.title().map_or("-".to_owned(), |(_, elo)| format!("{:+.0}", elo.elo));
        let progress = Progress::new(trainer.goal != Goal::default());
        Display { progress, recent: vec![trainer.row], started_at: trainer.row.seconds, rating }
    }

    fn update(&mut self, trainer: &Trainer, seconds: f64) {
        let row = trainer.row;
        if self.recent.last() != Some(&row) {
            self.recent.drain(..self.recent.len().saturating_sub(RECENT_ROWS));
            self.recent.push(row);
            if let Some(rating) = row.rating() {
                self.rating = format!("{:+.0}", rating.elo);
                self.progress.milestone(&format!(
                    "generation {:>5}  {:>10}  Elo {rating}",
                    row.generation,
                    span(row.seconds)
                ));
            }
        }
        let (left, spent) = (
            trainer.goal.seconds_left(&*trainer.checkpoint.config.strategy, &self.recent, seconds),
            seconds - self.started_at,
        );
        let speed = row.boards.saturating_sub(self.recent[0].boards) as f64
            / (row.seconds - self.recent[0].seconds).max(1e-3);
        self.progress.show(left.map_or(0.0, |left| spent / (spent + left)), || {
            let last = trainer.goal.generations.map(|last| format!("/{last}")).unwrap_or_default();
            let eta = left.map(|left| format!("  ETA {}", span(left))).unwrap_or_default();
            format!(
                "generation {}{last}{eta}  {} boards/s  Elo {}",
                row.generation,
                short(speed),
                self.rating
            )
        });
    }
}
