//! A generation's games, and what each is for.

use super::self_play::GameBatch;
use super::settings::Memetic;
use super::trials::{PLIES_PER_STEP, Trial};
use crate::evolution::samples::SAMPLED_GAMES;
use crate::evolution::{Cancelled, Generation, GenerationStats};
use crate::network::{Genome, Network};
use crate::support::seed::Purpose;

/// A batch is one job.
const GAMES_PER_BATCH: usize = 32;

/// One batch in this many is held out, up to a number that tells learners apart well enough.
const HELD_OUT_EVERY: usize = 24;
const MOST_HELD_OUT: usize = 32;

/// About how many times as much a game costs in a trial of depth.
const COST_OF_DEEPER: usize = 3usize.pow(PLIES_PER_STEP);

/// They stay on rank 0, and other ranks have none.
#[derive(Default)]
pub(super) struct Games {
    pub training: Vec<GameBatch>,
    pub held_out: Vec<GameBatch>,
    /// The same two, for a trial of depth.
    pub deeper: Vec<GameBatch>,
    pub deeper_held_out: Vec<GameBatch>,
}

/// How many batches of each kind a generation plays. The deeper jobs come first, so that no thread is left with one
/// at the end.
#[derive(Default)]
struct Plan {
    deeper_held_out: usize,
    deeper: usize,
    held_out: usize,
    training: usize,
}

impl Plan {
    fn deeper_jobs(&self) -> usize {
        self.deeper_held_out + self.deeper
    }

    fn jobs(&self) -> usize {
        self.deeper_jobs() + self.held_out + self.training
    }

    fn sort(&self, played: Vec<GameBatch>) -> Games {
        let mut played = played.into_iter();
        let mut next = |count: usize| played.by_ref().take(count).collect();
        Games {
            deeper_held_out: next(self.deeper_held_out),
            deeper: next(self.deeper),
            held_out: next(self.held_out),
            training: next(self.training),
        }
    }
}

impl Memetic {
    /// Later generations play more, as there is less left to learn from each game.
    pub(super) fn games_in(&self, generation: u64) -> usize {
        let grown = self.games_growth.saturating_mul(generation as usize - 1).saturating_add(self.games);
        grown.min(self.max_games).next_multiple_of(GAMES_PER_BATCH).max(2 * GAMES_PER_BATCH)
    }

    /// The leader plays itself.
    pub(super) fn play_games(
        &self,
        leader: &Genome,
        depth: u32,
        trial: Option<&Trial>,
        generation: &Generation,
    ) -> Result<(Games, GenerationStats), Cancelled> {
        let plan = self.plan(generation.number, trial);
        let leader = Network::new(leader.clone());
        let play_batch = |job: usize| {
            let depth = if job < plan.deeper_jobs() { depth + PLIES_PER_STEP } else { depth };
            let stream = &mut generation.seed.stream(Purpose::Play, job);
            self.self_play.play(
                &leader,
                depth,
                GAMES_PER_BATCH,
                job + SAMPLED_GAMES >= plan.jobs(),
                stream,
                generation,
            )
        };
        let mut games = Games::default();
        let stats = generation.executor.map_reduce(plan.jobs(), play_batch, |played| {
            let stats = stats_of(&played);
            generation.record_samples(played.iter().filter_map(|batch| batch.sample.clone()));
            games = plan.sort(played);
            stats
        })?;
        Ok((games, stats))
    }

    fn plan(&self, generation: u64, trial: Option<&Trial>) -> Plan {
        let batches = self.games_in(generation) / GAMES_PER_BATCH;
        let held_out = (batches / HELD_OUT_EVERY).clamp(1, MOST_HELD_OUT);
        let mut plan = Plan { held_out, training: batches - held_out, ..Plan::default() };
        if trial == Some(&Trial::Depth) {
            let seen_by_one_learner = (self.passes.min(1.0) * batches as f32) as usize;
            plan.deeper = seen_by_one_learner.div_ceil(COST_OF_DEEPER).max(1);
            plan.deeper_held_out = held_out;
        }
        plan
    }
}

fn stats_of(played: &[GameBatch]) -> GenerationStats {
    GenerationStats {
        games: (played.len() * GAMES_PER_BATCH) as u64,
        draws: played.iter().map(|batch| batch.draws).sum(),
        search: played.iter().map(|batch| batch.search).sum(),
        ..GenerationStats::default()
    }
}
