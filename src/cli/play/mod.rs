//! `play`.

mod table;

use std::fs::File;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};

use super::inspect::START_FEN;
use super::options::{HubArgs, Knowledge, PLAYER_HELP, SearchLimit, any_player, fresh_seed};
use super::{endgame, output, signals};
use crate::checkers::{Checkers, Color, Position};
use crate::players::{DEFAULT_PLAYER, PlayerConfig, PlayerOptions, parse_threads};
use crate::search::Level;
use crate::search::Limit;
use crate::seed::Seed;
use crate::sync::locked;
use crate::tournament::append;
use table::{HELP, Table};

/// For a Hub engine, which has no levels.
const OTHERS_LIMIT: Limit = Limit::Depth(6);

#[derive(Args)]
#[command(after_help = PLAYER_HELP)]
pub(super) struct Play {
    /// Your opponent
    #[arg(default_value = DEFAULT_PLAYER)]
    player: String,
    /// Your colour; Black moves first
    #[arg(long = "as", value_enum, ignore_case = true, default_value = "black")]
    seat: Seat,
    /// The starting position
    #[arg(long, default_value = START_FEN)]
    fen: Position,
    /// From 1, which a child can beat, to 10, full strength [default: 10]
    #[arg(long, value_name = "L", conflicts_with = "limit")]
    level: Option<Level>,
    #[command(flatten)]
    limit: SearchLimit,
    /// Threads for each search [default: 1]
    #[arg(long, value_name = "N", value_parser = parse_threads)]
    threads: Option<usize>,
    #[command(flatten)]
    knowledge: Knowledge,
    /// Picks how a level varies its play [default: a new one each game]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Add the game to this PDN file, finished or not
    #[arg(long, value_name = "FILE")]
    pdn: Option<PathBuf>,
    #[command(flatten)]
    engines: HubArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Seat {
    #[value(alias = "red")]
    Black,
    White,
}

impl Play {
    pub fn run(self) -> Result<()> {
        let opponent = self.opponent()?;
        let unwritable = || format!("cannot write {}", self.pdn.clone().unwrap_or_default().display());
        let open = |path| File::options().create(true).read(true).append(true).open(path);
        let file = self.pdn.as_ref().map(open).transpose().with_context(unwritable)?;
        let mut player = opponent
            .player(self.limit.given().unwrap_or(OTHERS_LIMIT), Seed(self.seed.unwrap_or_else(fresh_seed)));
        let human = if self.seat == Seat::Black { Color::Black } else { Color::White };
        let mut table = Table { game: Checkers::new(self.fen), human, opponent, forfeit: None };
        let level = table.opponent.resources.options.level;
        let level = level.map(|level| format!(" at level {level} (--level takes 1 to {})", Level::TOP));
        say!("You are {human}, against {}{}.\n{HELP}", table.opponent.name, level.unwrap_or_default())?;

        // Play waits for input or thinks at length, so a signal is heeded elsewhere, from this copy.
        let record = Arc::new(Mutex::new((file, table.to_pdn())));
        let save = {
            let record = Arc::clone(&record);
            move || {
                let (file, game) = &mut *locked(&record);
                file.take().filter(|_| game.plies() > 0).map_or(Ok(()), |mut file| append(&mut file, game))
            }
        };
        let rescue = save.clone();
        signals::exit_after(move || {
            rescue().unwrap_or_else(|error| output::warn(format!("the game is not saved: {error}")))
        })?;
        let played = table.play(&mut *player, |table| locked(&record).1 = table.to_pdn());
        locked(&record).1 = table.to_pdn();
        save().with_context(|| {
            format!("{}. The moves were {}", unwritable(), table.to_pdn().movetext(&[]).replace('\n', " "))
        })?;
        played.and_then(|()| table.learn())
    }

    fn opponent(&self) -> Result<PlayerConfig> {
        let options = PlayerOptions { level: self.level, threads: self.threads, ..self.knowledge.options() };
        let mut opponent = any_player(&self.player, options, &self.engines.settings()?)?;
        if opponent.searches() {
            if opponent.limit.or(self.limit.given()).is_none() {
                opponent.resources.options.level = Some(Level::TOP);
            }
            opponent
                .resources
                .add_defaults(&mut endgame::watcher("Once only, solving endings of"), &mut output::warn);
        }
        Ok(opponent)
    }
}
