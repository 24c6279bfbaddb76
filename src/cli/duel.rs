//! `match`.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;

use anyhow::Result;
use clap::{Args, value_parser};
use serde_json::json;

use super::options::{PLAYER_HELP, SearchLimit, Threads, contender};
use super::output::{self, with_elo};
use super::progress::Progress;
use crate::arena::{Sprt, Tally, balanced_openings, in_order, seated};
use crate::game::{Referee, Side};
use crate::search::Limit;
use crate::seed::Seed;
use crate::text::printable;

const DEFAULT_GAMES: usize = 200;
const MOST_SPRT_GAMES: usize = 20_000;
const DEFAULT_LIMIT: Limit = Limit::Depth(4);

#[derive(Args)]
#[command(after_help = PLAYER_HELP)]
pub(super) struct Match {
    /// The player from whose side results are given
    a: String,
    /// Its opponent
    b: String,
    /// Games to play, rounded up to whole pairs [default: 200, or up to 20000 with --sprt]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    games: Option<u32>,
    #[command(flatten)]
    limit: SearchLimit,
    /// Picks the openings, and the moves of `random`
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Stop as soon as it is clear whether A leads by ELO0 or by ELO1
    #[arg(long, value_name = "ELO0,ELO1", num_args = 0..=1, require_equals = true, default_missing_value = "0,10", value_parser = parse_sprt)]
    sprt: Option<Sprt>,
    #[command(flatten)]
    threads: Threads,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn parse_sprt(text: &str) -> Result<Sprt, &'static str> {
    let bounds = text.split_once(',').and_then(|(low, high)| {
        Some(Sprt { low: low.trim().parse().ok()?, high: high.trim().parse().ok()? })
    });
    bounds
        .filter(|test| -1000.0 <= test.low && test.low < test.high && test.high <= 1000.0)
        .ok_or("give two rising leads within 1000 Elo, as in 0,10")
}

impl Match {
    pub fn run(self) -> Result<()> {
        self.threads.start()?;
        let players = [contender(&self.a)?, contender(&self.b)?];
        let limit = self.limit.given().unwrap_or(DEFAULT_LIMIT);
        let games = self
            .games
            .map_or(if self.sprt.is_some() { MOST_SPRT_GAMES } else { DEFAULT_GAMES }, |n| n as usize);
        let openings = balanced_openings(games.div_ceil(2), self.seed);
        let play = |pair: usize| {
            [Side::First, Side::Second].map(|side| {
                let seed = Seed(self.seed).part(pair as u64).part(side as u64);
                let (mut black, mut white) = seated(
                    side,
                    players[0].player(limit, seed.part(0)),
                    players[1].player(limit, seed.part(1)),
                );
                let record = Referee::new().play(openings[pair].clone(), &mut *black, &mut *white);
                (record.outcome.half_points(side), record.game)
            })
        };
        let (mut tally, mut distinct, hasher) = (Tally::default(), HashSet::new(), RandomState::new());
        let mut progress = Progress::new(true);
        let verdict = in_order(0..openings.len(), play, |pair, [first, second]| {
            tally.add_pair([first.0, second.0]);
            distinct.extend([hasher.hash_one(first.1), hasher.hash_one(second.1)]);
            progress.show(pair as f64 / openings.len() as f64, || {
                format!("{} games  Elo {}", tally.games(), tally.elo())
            });
            self.sprt
                .and_then(|test| test.verdict(&tally))
                .map_or(ControlFlow::Continue(()), ControlFlow::Break)
        });
        drop(progress);
        if (distinct.len() as u64) < tally.games() {
            output::warn(format!("only {} of the {} games differ", distinct.len(), tally.games()));
        }
        if self.json {
            let result = json!({ "wins": tally.wins(), "draws": tally.draws(), "losses": tally.losses(), "sprt": verdict });
            return output::json(&with_elo(result, Some(tally.elo())));
        }
        say!(
            "{} v {}: +{} ={} -{} Elo {}",
            printable(&self.a),
            printable(&self.b),
            tally.wins(),
            tally.draws(),
            tally.losses(),
            tally.elo()
        )
    }
}
