//! `self-play`.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use clap::{Args, value_parser};
use serde_json::json;

use crate::arena::{SelfPlay, SelfPlayError};
use crate::cli::force::Force;
use crate::cli::options::{RulesArg, Threads, local_player};
use crate::cli::terminal::output::{self, shown, span};
use crate::cli::terminal::progress::Progress;
use crate::cli::terminal::signals::Signals;
use crate::players::DEFAULT_PLAYER;
use crate::search::Limit;
use crate::support::Stop;

#[derive(Args)]
pub(crate) struct SelfPlayCommand {
    /// A shipped network, a network's file, a run, material or count
    #[arg(value_name = "PLAYER", default_value = DEFAULT_PLAYER)]
    player: String,
    /// The file for the positions, which take about 10 KB a game
    #[arg(short, long, value_name = "FILE.safetensors")]
    out: PathBuf,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=SelfPlay::MOST_GAMES as i64))]
    games: u32,
    /// Search every line exactly this many plies
    #[arg(long, value_name = "D", default_value_t = SelfPlay::DEFAULT_DEPTH, value_parser = value_parser!(u32).range(1..=i64::from(Limit::DEEPEST)))]
    depth: u32,
    /// The chance that a move is random, from 0 to 1
    #[arg(long, value_name = "CHANCE", default_value_t = SelfPlay::DEFAULT_EXPLORATION)]
    exploration: f32,
    /// Picks the openings and the random moves
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    rules: RulesArg,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    threads: Threads,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl SelfPlayCommand {
    pub fn run(self) -> Result<()> {
        let SelfPlayCommand { games, depth, exploration, seed, ref out, .. } = self;
        ensure!((0.0..=1.0).contains(&exploration), "--exploration must be from 0 to 1, not {exploration}");
        let is_named_well =
            out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("safetensors"));
        ensure!(
            is_named_well,
            "the positions are written as safetensors, so {} must end in .safetensors",
            shown(out)
        );
        self.threads.start()?;
        let player = local_player(&self.player, self.rules.given())?;

        let (signals, stop) = (Signals::catch()?, Stop::default());
        let on_signal = stop.clone();
        signals.when_received(move |_| on_signal.raise());
        let started = Instant::now();
        let mut progress = Progress::new(true);
        let watch =
            |played| progress.show(played as f64 / f64::from(games), || format!("{played}/{games} games"));
        let saved = SelfPlay { games: games as usize, seed, depth, exploration }.save(
            &player,
            out,
            self.force.is_given(),
            &stop,
            watch,
        );
        drop(progress);

        let positions = match (saved, signals.received()) {
            (Err(SelfPlayError::Cancelled(_)), Some(interrupted)) => {
                output::note("Stopped. Nothing is written.");
                return Err(interrupted.into());
            }
            (Err(SelfPlayError::Write(error)), _) if error.kind() == ErrorKind::AlreadyExists => {
                bail!("cannot write {}: {error}. {}", shown(out), Force::HINT)
            }
            (Err(SelfPlayError::Write(error)), _) => bail!("cannot write {}: {error}", shown(out)),
            (saved, _) => saved?,
        };
        let seconds = started.elapsed().as_secs_f64();
        match self.json {
            true => output::json(
                &json!({ "file": out.to_string_lossy(), "games": games, "positions": positions, "seconds": seconds }),
            ),
            false => {
                say!("Wrote {}: {positions} positions from {games} games, in {}.", shown(out), span(seconds))
            }
        }
    }
}
