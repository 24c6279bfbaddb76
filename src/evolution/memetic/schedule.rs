//! What changes as a run ages. Age is counted in games, and no schedule knows when the run will end.
//!
//! The rates fall by a fixed rule, and are selected only at the start. One generation cannot judge them later: a
//! learner's own error favours ever lower rates, and what it adds to the average favours ever higher ones.

use std::ops::Range;

use super::settings::{Genes, Memetic};
use crate::evolution::{DEEPEST_TRAINING, lengthening};
use crate::network::{Architecture, Example, Lesson, PATTERN_LANES, Rates};

/// A generation grows to this many games. It grows further only to keep its share of a long run.
const SHORT_GENERATION: usize = 100_000;

/// A round is one in so many of the games so far, within these limits. Young networks change fast, and their
/// games soon go stale.
const ROUNDS_PER_RUN: u64 = 50;
const ROUND_GAMES: [u64; 2] = [320, 16_384];

/// The moving average covers about this share of the run's games.
const AVERAGED_SHARE: f32 = 0.05;

/// From about this age on, the rate falls and the batch grows with these powers of it.
const YOUTH: f32 = 20_000.0;
const RATE_POWER: f32 = -0.35;
const BATCH_POWER: f32 = 0.4;
const MOST_BATCH_GROWTH: f32 = 24.0;

/// After each of these numbers of games, the first layer gets more units, and 32 more of them read patterns.
/// That slows the search at once and pays only slowly, so it waits for a run of days.
pub(super) const WIDER_AFTER: [u64; 2] = [1_000_000_000, 10_000_000_000];
const UNITS_PER_STEP: usize = 64;

/// A careful game takes about as long as so many quick ones, and counts as that many in every schedule.
const GAMES_PER_CAREFUL_GAME: u64 = 16;

/// The games behind a network.
#[derive(Clone, Copy)]
pub(super) struct Age {
    pub all: u64,
    /// Those that AdaGrad's sums have seen. A founder brings no sums.
    pub summed: u64,
    /// How many games each of those in hand counts as.
    pub per_game: u64,
}

impl Age {
    pub fn after(self, games: u64) -> Age {
        let counted = games * self.per_game;
        Age { all: self.all.saturating_add(counted), summed: self.summed.saturating_add(counted), ..self }
    }

    pub fn games_in_round(self) -> usize {
        ((self.all / ROUNDS_PER_RUN).clamp(ROUND_GAMES[0], ROUND_GAMES[1]) / self.per_game) as usize
    }
}

impl Memetic {
    /// The settings for a generation that starts after `all` games, and its age.
    ///
    /// Quick games teach most in a second at first. But they show what wins against a shallow player, and the engine
    /// needs to know what wins against a deep one.
    pub(super) fn at_age(&self, all: u64, summed: u64) -> (Memetic, Age) {
        if !(1..=all).contains(&self.careful_after) {
            return (self.clone(), Age { all, summed, per_game: 1 });
        }
        let careful = Memetic {
            depth: self.depth + 2.min(DEEPEST_TRAINING - self.depth_in(u64::MAX)),
            take_backs: 3 * self.take_backs,
            variety: self.variety / 2.0,
            result_weight: 1.0 - (1.0 - self.result_weight) / 3.0,
            passes: 1.5 * self.passes,
            ..self.clone()
        };
        (careful, Age { all, summed, per_game: GAMES_PER_CAREFUL_GAME })
    }

    /// The games that a generation really plays at `age`.
    pub(super) fn games_played_in(&self, generation: u64, age: Age) -> usize {
        self.games_in(generation).div_ceil(age.per_game as usize)
    }

    /// Later generations play more, so that a long run writes little and a crash still loses little of it.
    pub(super) fn games_in(&self, generation: u64) -> usize {
        let mut games = self.games.min(self.max_games);
        let mut played = 0;
        for _ in 1..generation {
            if self.games_growth == 0 || games == self.max_games {
                break;
            }
            played += games as u64;
            let short = (games + self.games_growth).min(SHORT_GENERATION);
            games = games.max(short).max(lengthening::share_of(played) as usize).min(self.max_games);
        }
        games
    }

    /// How to learn `examples`, whose games are the last of `age`.
    pub(super) fn lesson<'a>(
        &self,
        examples: &'a [Vec<Example>],
        [dense, patterns]: Genes,
        age: Age,
    ) -> Lesson<'a> {
        let youths = age.all as f32 / YOUTH;
        let rates = Rates {
            dense: dense * libm::powf(1.0 + youths, RATE_POWER),
            // Missing sums would make the first steps far longer than the founder's last.
            patterns: patterns * (age.summed as f32 / age.all as f32).sqrt(),
            decay: self.weight_decay,
        };
        let growth = libm::powf(youths, BATCH_POWER).clamp(1.0, MOST_BATCH_GROWTH);
        Lesson { examples, batch: (growth * self.batch as f32) as usize, passes: self.passes, rates }
    }

    /// How far the average moves after a round of `games`, which are the last of `age`.
    pub(super) fn share_of_average(&self, games: usize, games_in_generation: usize, age: Age) -> f32 {
        let least = 1.0 - libm::powf(self.averaging, games as f32 / games_in_generation as f32);
        (games as f32 * age.per_game as f32 / (AVERAGED_SHARE * age.all as f32)).clamp(least, 1.0)
    }

    /// `shape`, made wider for each step that is due within `ages`.
    pub(super) fn shape_after(&self, ages: Range<u64>, shape: &Architecture) -> Architecture {
        let widen = |shape: Architecture, _| {
            let mut wider = shape.clone();
            wider.hidden[0] = (shape.hidden[0] + UNITS_PER_STEP).min(self.max_hidden);
            let units = wider.hidden[0].max(shape.hidden[0]).next_multiple_of(PATTERN_LANES);
            wider.patterns = (shape.patterns + PATTERN_LANES).min(self.max_patterns).min(units);
            Some(wider.union(&shape)).filter(|wider| wider.check().is_ok()).unwrap_or(shape)
        };
        WIDER_AFTER.into_iter().filter(|due| ages.contains(due)).fold(shape.clone(), widen)
    }
}
