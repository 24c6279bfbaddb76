//! Options that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Args, value_parser};

use super::output;
use crate::players::{Contender, Hosting, parse_duration};
use crate::protocol::hub::Log;
use crate::search::Limit;

pub(super) const PLAYER_HELP: &str = "\
A PLAYER is a shipped network (champion, evolved, blondie24, generation-284), material, greedy, random, \
a .crown file, a run's champion (DIR), one generation's top scorer (DIR@GEN) or a Hub engine (hub:COMMAND). \
It may carry its own limit and name: champion,depth=6 or DIR,nodes=5000 or material,move-time=10ms,name=Count.";

/// A player that starts no process.
pub(super) fn contender(spec: &str) -> Result<Contender> {
    Ok(Contender::new(spec, None, &mut output::warn)?)
}

/// `host:port` as it is. A bare port, or `:port`, is on loopback.
pub(super) fn socket_address(text: &str) -> Result<String, String> {
    let (host, port) = text.trim().rsplit_once(':').unwrap_or(("", text.trim()));
    let port: u16 = port.parse().map_err(|_| "give a port or HOST:PORT, as in 127.0.0.1:4100".to_owned())?;
    Ok(format!("{}:{port}", if host.is_empty() { "127.0.0.1" } else { host }))
}

/// Hub could not carry any other.
pub(super) fn parse_token(text: &str) -> Result<String, &'static str> {
    let fits =
        (1..=200).contains(&text.len()) && !text.contains(|c: char| c.is_control() || "\"=".contains(c));
    if fits { Ok(text.to_owned()) } else { Err("a token is 1 to 200 characters, with no \" or =") }
}

#[derive(Args)]
pub(super) struct Engines {
    /// How long to wait for a Hub engine to start, to rejoin, or to make a move that has no time limit
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_duration)]
    timeout: Duration,
    /// Add all traffic with Hub engines to this file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
}

impl Engines {
    pub fn hosting(&self) -> Result<Hosting> {
        let open =
            |path: &PathBuf| Log::append_to(path).with_context(|| format!("cannot write {}", path.display()));
        Ok(Hosting {
            patience: self.timeout,
            log: self.log.as_ref().map(open).transpose()?.unwrap_or_default(),
        })
    }
}

/// Any player, a Hub engine included.
pub(super) fn hosted(spec: &str, hosting: &Hosting) -> Result<Contender> {
    Ok(Contender::new(spec, Some(hosting), &mut output::warn)?)
}

pub(super) fn warn_if_cut_short(log: &Log) {
    if let Some(reason) = log.failure() {
        output::warn(format!("the log ends early: {reason}"));
    }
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
