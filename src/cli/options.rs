//! Options that several commands share.

use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Args, value_parser};

use super::output;
use crate::players::{Contender, parse_duration};
use crate::search::Limit;

pub(super) const PLAYER_HELP: &str = "\
A PLAYER is a shipped network (champion, evolved, blondie24, generation-284), material, greedy, random, \
a .crown file, a run's champion (DIR) or one generation's top scorer (DIR@GEN). \
It may carry its own limit: champion,depth=6 or DIR,nodes=5000 or material,move-time=10ms.";

pub(super) fn contender(spec: &str) -> Result<Contender> {
    Ok(Contender::new(spec, &mut output::warn)?)
}

/// A seed for a run or game that was given none, short enough to type again.
pub(super) fn fresh_seed() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(()) % 1_000_000_000
}

#[derive(Args)]
pub(super) struct Threads {
    /// Threads to use; results do not depend on it [default: every core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
}

impl Threads {
    pub fn start(&self) -> Result<()> {
        let threads = self.threads.map_or(0, usize::from);
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build_global()
            .context("cannot start the threads; try fewer with --threads")
    }
}

#[derive(Args)]
#[group(id = "limit", multiple = false)]
pub(super) struct SearchLimit {
    /// Search every line exactly this many plies
    #[arg(long, value_name = "D", value_parser = value_parser!(u32).range(1..=i64::from(Limit::DEEPEST)))]
    depth: Option<u32>,
    /// Let the engine visit this many positions a move
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Let the engine think this long a move, as in 10ms
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    move_time: Option<Duration>,
}

impl SearchLimit {
    pub fn given(&self) -> Option<Limit> {
        self.depth.map(Limit::Depth).or(self.nodes.map(Limit::Nodes)).or(self.move_time.map(Limit::MoveTime))
    }
}
