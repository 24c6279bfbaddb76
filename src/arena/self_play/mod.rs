//! A player's games against itself: for training, and as data for other programs.

mod file;
mod player;
mod table;

use std::ops::Range;

use rand::Rng;

use player::Turn;
pub(crate) use player::{SelfPlayer, Style};
pub use table::{Column, PositionTable};

use super::{Contestant, random_opening};
use crate::checkers::Rules;
use crate::executor::{Cancelled, Executor};
use crate::game::Outcome;
use crate::search::{Evaluator, Limit};
use crate::support::Stop;
use crate::support::seed::{Purpose, Seed};

/// So many games are held in memory at once for each thread, which is few enough to reuse the same pages. A model needs
/// more, to fill its batches.
const GAMES_PER_THREAD: usize = 256;
#[cfg(feature = "models")]
const GAMES_OF_A_MODEL: usize = 8192;
const GAMES_PER_JOB: usize = 8;

const OPENING_PLIES: Range<usize> = 2..14;

/// Why there is no data.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SelfPlayError {
    /// The player is more than an evaluation, or has none.
    #[error(
        "self-play needs a network, `material` or `count`, with no options of its own; its depth is set apart"
    )]
    Player,
    /// Its [`Stop`] was raised.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    /// The file cannot be written. The cause's kind is `AlreadyExists` if something is in the way.
    #[error(transparent)]
    Write(#[from] std::io::Error),
}

/// Games from random openings, on the threads of the current `rayon` pool. A seed gives the same on any number of them.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SelfPlay {
    /// How many there are.
    pub games: usize,
    /// Picks the openings and the random moves.
    pub seed: u64,
    /// The depth of the exact search.
    pub depth: u32,
    /// The chance that a move is random.
    pub exploration: f32,
}

impl SelfPlay {
    /// The depth, unless another is asked for.
    pub const DEFAULT_DEPTH: u32 = 1;

    /// The exploration, likewise.
    pub const DEFAULT_EXPLORATION: f32 = 0.1;

    /// The most games whose numbers a table can hold.
    pub const MOST_GAMES: usize = i32::MAX as usize;

    /// `games` with the default depth and exploration.
    pub fn new(games: usize, seed: u64) -> SelfPlay {
        SelfPlay { games, seed, depth: SelfPlay::DEFAULT_DEPTH, exploration: SelfPlay::DEFAULT_EXPLORATION }
    }

    /// Plays the games, and keeps all their positions in memory.
    pub fn play(&self, player: &dyn Contestant, stop: &Stop) -> Result<PositionTable, SelfPlayError> {
        let mut all = PositionTable::default();
        self.stream(player, stop, |part, _| {
            all.append(part);
            Ok(())
        })?;
        Ok(all)
    }

    /// Gives `take` the positions part by part, in order, each with the number of games that have been played.
    fn stream(
        &self,
        player: &dyn Contestant,
        stop: &Stop,
        mut take: impl FnMut(&PositionTable, usize) -> std::io::Result<()>,
    ) -> Result<(), SelfPlayError> {
        let executor = Executor::default().with_stop(stop.clone());
        let at_once = GAMES_PER_THREAD * rayon::current_num_threads();
        #[cfg(feature = "models")]
        let at_once = player.model().map_or(at_once, |_| GAMES_OF_A_MODEL);
        for first in (0..self.games).step_by(at_once) {
            let games = first..self.games.min(first + at_once);
            for part in self.parts(games.clone(), player, &executor)? {
                take(&part, games.end)?;
            }
        }
        Ok(())
    }

    fn parts(
        &self,
        games: Range<usize>,
        player: &dyn Contestant,
        executor: &Executor,
    ) -> Result<Vec<PositionTable>, SelfPlayError> {
        let rules = player.only_rules().unwrap_or_default();
        #[cfg(feature = "models")]
        if let Some(model) = player.model() {
            return Ok(super::models::in_step(games.len(), 1, executor, |index, seat| {
                let number = games.start + index;
                self.part(number..number + 1, rules, seat.evaluator(model), &executor.stop)
            })?);
        }
        let job = |job: usize| {
            let first = games.start + job * GAMES_PER_JOB;
            let numbers = first..games.end.min(first + GAMES_PER_JOB);
            Ok(self.part(numbers, rules, player.evaluator().ok_or(SelfPlayError::Player)?, &executor.stop))
        };
        executor.map_locally(games.len().div_ceil(GAMES_PER_JOB), job)?.into_iter().collect()
    }

    fn part(
        &self,
        numbers: Range<usize>,
        rules: Rules,
        evaluator: impl Evaluator,
        stop: &Stop,
    ) -> PositionTable {
        let mut table = PositionTable::default();
        self.each_turn(numbers, rules, evaluator, stop, |number, ply, turn, outcome| {
            table.add(number, ply, turn, outcome)
        });
        table
    }

    /// Plays the games with these `numbers`, and shows `visit` each move with its game's number, its ply and the result.
    pub(crate) fn each_turn(
        &self,
        numbers: Range<usize>,
        rules: Rules,
        evaluator: impl Evaluator,
        stop: &Stop,
        mut visit: impl FnMut(usize, usize, Turn, Outcome),
    ) {
        let mut player = SelfPlayer::new(evaluator, self.style(), stop);
        for number in numbers {
            let stream = &mut Seed(self.seed).stream(Purpose::Play, number);
            let opening = random_opening(rules, stream.random_range(OPENING_PLIES), stream);
            player.play(opening.position(), stream);
            for (ply, turn) in (opening.moves().len()..).zip(player.turns()) {
                visit(number, ply, turn, player.outcome());
            }
        }
    }

    /// Whole games, with nothing taken back, so that their results mean what people expect.
    pub(crate) fn style(&self) -> Style {
        Style {
            depth: self.depth.clamp(1, Limit::DEEPEST),
            exploration: self.exploration,
            variety: 0.0,
            take_backs: 0,
            resignation: 1.0,
            stall_plies: 30,
            stall_credit: 0.8,
            result_weight: 0.85,
            discount: 0.998,
        }
    }
}
