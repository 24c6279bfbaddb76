//! `eval`, `perft` and `config`.

use anyhow::{Result, bail};
use clap::{Args, value_parser};
use rayon::prelude::*;
use serde_json::json;

use super::options::{PLAYER_HELP, Threads, local_player};
use super::output;
use crate::checkers::{Counting, Position, perft};
use crate::notation::write_move;
use crate::players::DEFAULT_PLAYER;
use crate::run::{DEFAULT_PRESET, preset_meant_by, preset_names};

pub(super) const START_FEN: &str = "B:W21-32:B1-12";

#[derive(Args)]
#[command(after_help = PLAYER_HELP)]
pub(super) struct Eval {
    #[arg(default_value = DEFAULT_PLAYER)]
    player: String,
    /// The position; repeat it for several, and get a result for each
    #[arg(long, default_value = START_FEN)]
    fen: Vec<Position>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let player = local_player(&self.player)?;
        for position in &self.fen {
            let score = player.output(position)?;
            if self.json {
                say!("{}", json!({ "fen": position.to_string(), "score": score }))
            } else {
                say!("{score}")
            }?;
        }
        Ok(())
    }
}

#[derive(Args)]
pub(super) struct Perft {
    /// Plies to count to
    #[arg(value_parser = value_parser!(u32).range(..=20))]
    depth: u32,
    /// The position
    #[arg(long, default_value = START_FEN)]
    fen: Position,
    /// Count jump routes that lead to the same position once
    #[arg(long)]
    merged: bool,
    /// First list the count under each move
    #[arg(long)]
    divide: bool,
    #[command(flatten)]
    threads: Threads,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Perft {
    pub fn run(self) -> Result<()> {
        self.threads.start()?;
        let (position, counting) = (self.fen, if self.merged { Counting::Merged } else { Counting::Paths });
        let moves = if self.depth == 0 { Vec::new() } else { position.legal_moves() };
        let count = |played| {
            let routes = if self.merged { 1 } else { position.routes(played).len() as u64 };
            (write_move(&position, played), routes * perft(&position.after(played), self.depth - 1, counting))
        };
        let counts: Vec<(String, u64)> = moves.into_par_iter().map(count).collect();
        let leaves = if self.depth == 0 { 1 } else { counts.iter().map(|(_, count)| count).sum() };
        if self.json {
            let moves: serde_json::Map<_, _> =
                counts.into_iter().map(|(played, count)| (played, count.into())).collect();
            return output::json(
                &json!({ "fen": position.to_string(), "depth": self.depth, "leaves": leaves, "moves": moves }),
            );
        }
        counts.iter().filter(|_| self.divide).try_for_each(|(played, count)| say!("{played} {count}"))?;
        say!("{leaves}")
    }
}

#[derive(Args)]
pub(super) struct Preset {
    /// A preset, or a network for the config and seed that made it
    #[arg(value_name = "PRESET|PLAYER", default_value = DEFAULT_PRESET)]
    name: String,
}

impl Preset {
    pub fn run(self) -> Result<()> {
        if let Some(text) = preset_meant_by(&self.name) {
            return output::write(text);
        }
        let player = match local_player(&self.name) {
            Ok(player) => player,
            Err(error) => bail!("the presets are {}, and {error}", preset_names()),
        };
        let origin = player.network()?.origin();
        say!("# This network is generation {} of the run with this config.", origin.generation)?;
        origin.config.lines().try_for_each(|line| say!("{}", crate::text::printable(line)))
    }
}
