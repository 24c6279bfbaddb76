//! `export --size`: the games that decide what a network can do without, and the match that measures the loss.

use std::collections::HashSet;
use std::fmt;

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::arena::{BalancedOpenings, Elo, Match, MatchRunner, SelfPlay};
use crate::checkers::{Checkers, Position};
use crate::executor::Executor;
use crate::network::{Network, PatternCounts};
use crate::search::{Limit, NetworkEvaluator};
use crate::support::Stop;

const JOBS: usize = 40;
const GAMES_PER_JOB: usize = 250;
const SELF_PLAY_DEPTH: u32 = 2;

/// Enough for an interval of about 15 Elo either way.
const MEASURED_PAIRS: usize = 500;

/// What shrinking cost one network.
#[derive(Serialize)]
pub(super) struct Cost {
    generation: u64,
    whole_bytes: usize,
    bytes: usize,
    /// The whole network's lead over the shrunk one.
    elo: Elo,
    games: u64,
    depth: u32,
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Cost { generation, elo, games, depth, .. } = self;
        let [whole, shrunk] = [self.whole_bytes, self.bytes].map(|bytes| bytes.div_ceil(1000));
        let [elo, low, high] = [elo.elo, elo.low, elo.high].map(|figure| figure.round() as i64);
        writeln!(f, "Shrinking generation {generation} from {whole} KB to {shrunk} KB cost {elo} Elo")?;
        write!(
            f,
            "(95% interval {low} to {high}, in {games} games against the whole network at depth {depth})"
        )
    }
}

/// `whole`, or if its file has more than `bytes`, the nearest network that has not and what that costs.
///
/// Both are the same on every machine.
pub(super) fn shrink(whole: &Network, bytes: usize) -> Result<(Network, Option<Cost>)> {
    let whole_bytes = whole.to_bytes().len();
    if whole_bytes <= bytes {
        return Ok((whole.clone(), None));
    }
    let least = whole.least_bytes().min(whole_bytes);
    ensure!(least <= bytes, "this network cannot be made smaller than {} KB", least.div_ceil(1000));

    let mut counts = PatternCounts::default();
    let mut played = HashSet::new();
    for (more_counts, positions) in Executor::default().map_locally(JOBS, |job| self_play(whole, job))? {
        counts.add_all(&more_counts);
        played.extend(positions);
    }
    let shrunk = whole.shrunk(bytes, &counts);

    // The shrunk network is at its best in the games that it was fitted to, so it is measured in others.
    let is_new = |opening: &Checkers| !played.contains(opening.position());
    let openings: Vec<Checkers> =
        BalancedOpenings::new(whole.rules(), 1).filter(is_new).take(MEASURED_PAIRS).collect();
    let depth = Match::DEFAULT_DEPTH;
    let tally = MatchRunner::new(Limit::Depth(depth)).play_match(whole, &shrunk, &openings, 1)?.tally;
    let cost = Cost {
        generation: whole.generation(),
        whole_bytes,
        bytes: shrunk.to_bytes().len(),
        elo: tally.elo(),
        games: tally.games(),
        depth,
    };
    Ok((shrunk, Some(cost)))
}

/// The patterns that one job's games meet, and the positions that they pass through.
///
/// It counts the patterns after every legal move, since a search meets those too.
fn self_play(network: &Network, job: usize) -> (PatternCounts, Vec<Position>) {
    let mut counts = PatternCounts::default();
    let mut positions = Vec::new();
    let games = SelfPlay { depth: SELF_PLAY_DEPTH, ..SelfPlay::new(JOBS * GAMES_PER_JOB, 0) };
    let numbers = job * GAMES_PER_JOB..(job + 1) * GAMES_PER_JOB;
    games.each_turn(
        numbers,
        network.rules(),
        NetworkEvaluator::new(network),
        &Stop::default(),
        |_, _, turn, _| {
            positions.push(turn.position);
            let successors = turn.position.legal_moves().into_iter().map(|legal| turn.position.after(legal));
            successors.filter(|next| !next.must_capture()).for_each(|next| counts.add(&next));
        },
    );
    (counts, positions)
}
