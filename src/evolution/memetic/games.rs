//! A round's games, and the examples that they give.

use rand::Rng;
use serde::{Deserialize, Serialize};

use super::settings::Memetic;
use crate::arena::{SelfPlayer, random_opening};
use crate::checkers::Color;
use crate::evolution::samples::SAMPLED_GAMES;
use crate::evolution::{Cancelled, Generation, GenerationStats};
use crate::executor::Executor;
use crate::game::Outcome;
use crate::network::{Example, Features, Network};
use crate::notation::PdnGame;
use crate::search::{NetworkEvaluator, SearchStats};
use crate::support::seed::{Purpose, Stream};

/// A job plays so many games at depth 1, which take about a millisecond. It plays fewer deeper ones.
const GAMES_PER_JOB: usize = 16;

/// The games of one job, or of a round.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Games {
    pub count: usize,
    draws: u64,
    search: SearchStats,
    /// For each bucket.
    pub examples: Vec<Vec<Example>>,
    samples: Vec<String>,
}

/// Some games of one network against itself.
pub(super) struct Round<'a> {
    pub settings: &'a Memetic,
    pub generation: &'a Generation<'a>,
    /// Its number in the generation, for its seed.
    pub index: u64,
    pub player: &'a Network,
    pub games: usize,
    /// Whether some games are kept for people to look at.
    pub is_sampled: bool,
}

impl Round<'_> {
    /// The games of each job. Only rank 0 gets them.
    pub fn play(&self, executor: &Executor) -> Result<Vec<Games>, Cancelled> {
        let size = GAMES_PER_JOB.div_ceil(self.settings.depth_in(self.generation.number).pow(2) as usize);
        let job = |job: usize| {
            let stream = &mut self.generation.seed.part(self.index).stream(Purpose::Play, job);
            self.play_games(job * size..self.games.min((job + 1) * size), stream)
        };
        let mut all = Vec::new();
        executor.map_reduce(self.games.div_ceil(size), job, |played| all = played)?;
        Ok(all)
    }

    fn play_games(&self, numbers: std::ops::Range<usize>, stream: &mut Stream) -> Games {
        let Round { settings, generation, .. } = *self;
        let shape = self.player.genome().architecture();
        let style = settings.style_in(generation.number);
        let mut player = SelfPlayer::new(NetworkEvaluator::new(self.player), style, generation.stop());
        let mut games = Games { examples: vec![Vec::new(); shape.bucket_count()], ..Games::default() };
        for number in numbers {
            let opening = generation.given_opening(stream).unwrap_or_else(|| {
                let [fewest, most] = settings.opening_plies;
                random_opening(shape.rules, stream.random_range(fewest..=most), stream)
            });
            player.play(opening.position(), stream);
            games.count += 1;
            games.draws += u64::from(player.outcome() == Outcome::Draw);

            let mut of_white = Vec::new();
            for (position, target) in player.lessons().filter(|(position, _)| !position.must_capture()) {
                let example = Example { features: Features::of(position), target };
                match (position.turn(), shape.bucket(position.piece_count())) {
                    (Color::Black, bucket) => games.examples[bucket].push(example),
                    (Color::White, bucket) => of_white.push((bucket, example)),
                }
            }
            of_white.into_iter().for_each(|(bucket, example)| games.examples[bucket].push(example));

            if self.is_sampled && number < SAMPLED_GAMES {
                let game = PdnGame::new(player.game(opening), Some(player.outcome()));
                games
                    .samples
                    .push(generation.sample(game.with_tag("Black", "leader").with_tag("White", "leader")));
            }
        }
        Games { search: player.stats(), ..games }
    }
}

impl Games {
    /// Replaces these games with those of several jobs, in order, in the same memory.
    pub fn gather(&mut self, jobs: &[Games], executor: &Executor) -> Result<(), Cancelled> {
        self.count = jobs.iter().map(|job| job.count).sum();
        self.draws = jobs.iter().map(|job| job.draws).sum();
        self.search = jobs.iter().map(|job| job.search).sum();
        self.samples = jobs.iter().flat_map(|job| &job.samples).cloned().collect();
        self.examples.resize_with(jobs[0].examples.len(), Vec::new);
        let gather_bucket = |(bucket, all): (usize, &mut Vec<Example>)| {
            all.clear();
            jobs.iter().for_each(|job| all.extend_from_slice(&job.examples[bucket]));
        };
        executor.map_each(self.examples.iter_mut().enumerate(), gather_bucket).map(drop)
    }

    pub fn add_to(&self, stats: &mut GenerationStats, generation: &Generation) {
        stats.games += self.count as u64;
        stats.draws += self.draws;
        stats.search += self.search;
        generation.record_samples(self.samples.iter().cloned());
    }
}
