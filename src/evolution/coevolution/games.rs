//! The games between a mutant and its mirror image.

use std::ops::RangeInclusive;

use rand::Rng;
use rand::seq::IteratorRandom;
use serde::{Deserialize, Serialize};

use super::credit::{Credit, Decision};
use super::search::PairSearch;
use super::settings::Coevolution;
use crate::arena::{random_opening, stalled_result};
use crate::checkers::{Checkers, Color, MoveList, Square};
use crate::evolution::Generation;
use crate::evolution::samples::outcome_of;
use crate::game::Game;
use crate::network::kernel::Kernel;
use crate::network::{MutantPass, Mutation, Parent};
use crate::notation::PdnGame;
use crate::search::SearchStats;
use crate::support::seed::Stream;

const OPENING_PLIES: RangeInclusive<usize> = 4..=10;

/// How many pieces each side loses from an opening that is thinned.
const THINNING: RangeInclusive<usize> = 1..=8;

/// An opening is drawn again, up to so many times, while the parent gives a side this lead in men. Only in a level
/// game can mutants want different sides.
const OPENING_TRIES: usize = 20;
const LOPSIDED: f32 = 0.4;

/// What is the same for all the games of a round.
pub(super) struct Round<'a> {
    pub settings: &'a Coevolution,
    pub generation: &'a Generation<'a>,
    pub parent: &'a Parent,
    pub depth: u32,
}

/// All the games of one pair of mutants.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct PairResult {
    /// The first mutant's mean result, from -1 to 1. The other's is its negative.
    pub fitness: f32,
    pub credits: Vec<Credit>,
    pub counts: Counts,
    /// Its first game as PDN, if that was asked for.
    pub sample: Option<String>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Counts {
    pub games: u64,
    pub stalled_games: u64,
    /// The turns with a choice of moves, and those of them in which the mutants wanted different ones.
    pub decisions: u64,
    pub disagreements: u64,
    pub search: SearchStats,
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Counts) {
        self.games += other.games;
        self.stalled_games += other.stalled_games;
        self.decisions += other.decisions;
        self.disagreements += other.disagreements;
        self.search += other.search;
    }
}

/// A game under way. The first mutant is 0, and its mirror image 1.
struct MutantGame {
    game: Checkers,
    /// The mutant that has Black now, and each ply at which that changed.
    black: usize,
    swaps: Vec<usize>,
    /// For each ply since the opening.
    decisions: Vec<Option<Decision>>,
}

impl Round<'_> {
    /// The games of the pair with this `number`. If it `is_sampled`, the first is written down.
    pub fn play_pair(
        &self,
        number: usize,
        mutation: Mutation,
        stream: &mut Stream,
        is_sampled: bool,
    ) -> PairResult {
        let mut search =
            PairSearch::new(MutantPass::new(self.parent, mutation, Kernel::active()), self.depth);
        let mut pair = PairResult::default();
        for index in 0..self.settings.openings {
            let game = self.opening(&mut search, stream);
            let mut game = MutantGame { game, black: index % 2, swaps: Vec::new(), decisions: Vec::new() };
            let result = self.play_out(&mut game, &mut search, &mut pair.counts);
            self.settings.add_credits(&game.decisions, result, &mut pair.credits);
            pair.fitness += [result, -result][game.mover()] / self.settings.openings as f32;
            if is_sampled && index == 0 {
                pair.sample = Some(self.generation.sample(game.into_pdn(number, result)));
            }
        }
        pair.counts.search = search.stats;
        pair
    }

    fn opening(&self, search: &mut PairSearch, stream: &mut Stream) -> Checkers {
        if let Some(given) = self.generation.given_opening(stream) {
            return given;
        }
        let is_thinned = stream.random::<f32>() < self.settings.thinned_openings;
        let mut tries = 0;
        loop {
            let game = random_opening(self.generation.rules(), stream.random_range(OPENING_PLIES), stream);
            let game = if is_thinned { thinned(&game, stream) } else { game };
            tries += 1;
            if tries == OPENING_TRIES || search.parents_score(game.position()).abs() < LOPSIDED {
                return game;
            }
        }
    }

    /// Returns the result for the side that is to move at the end.
    fn play_out(&self, game: &mut MutantGame, search: &mut PairSearch, counts: &mut Counts) -> f32 {
        loop {
            let mut moves = MoveList::new();
            game.game.position().generate(&mut moves);
            let result = if moves.is_empty() { Some(-1.0) } else { self.adjudicate(&game.game) };
            if let Some(result) = result.or(self.generation.stop().is_raised().then_some(0.0)) {
                counts.games += 1;
                counts.stalled_games += u64::from(game.game.quiet_plies() >= self.settings.stall_plies);
                return result;
            }
            if let [only] = moves[..] {
                game.decisions.push(None);
                game.game.play(only);
                continue;
            }
            let choices = search.choose(game.game.position(), &moves, game.game.recurrable());
            // The swap rule: if each mutant thinks that another side is ahead, each takes the side that it likes.
            let optimist = choices.lone_optimist().filter(|_| self.settings.side_weight > 0.0);
            if optimist.is_some_and(|optimist| optimist != game.mover()) {
                game.black = 1 - game.black;
                game.swaps.push(game.game.moves().len());
            }
            counts.decisions += 1;
            counts.disagreements += u64::from(choices.moves[0] != choices.moves[1]);
            game.decisions.push(Some(search.decision(&choices, game.mover(), optimist.is_some())));
            game.game.play(choices.moves[game.mover()]);
        }
    }

    /// The result for the side to move, if the game is won on pieces or has stalled.
    fn adjudicate(&self, game: &Checkers) -> Option<f32> {
        let position = game.position();
        let lead = position.piece_lead();
        if lead >= self.settings.winning_lead as i32 && !position.must_capture() {
            return Some(1.0);
        }
        (game.quiet_plies() >= self.settings.stall_plies).then(|| {
            // The lead counts for more as the board empties, which rewards trading when ahead.
            let share = lead as f32 / position.piece_count() as f32;
            (self.settings.stall_credit * stalled_result(position) as f32 + share).clamp(-1.0, 1.0)
        })
    }
}

impl MutantGame {
    /// The mutant whose turn it is.
    fn mover(&self) -> usize {
        if self.game.position().turn() == Color::Black { self.black } else { 1 - self.black }
    }

    /// The tags name the mutants by the sides that they began with.
    fn into_pdn(self, pair: usize, result: f32) -> PdnGame {
        let name = |mutant: usize| format!("mutant {}", 2 * pair + mutant % 2 + 1);
        let first_black = self.black + self.swaps.len();
        let outcome = outcome_of(result, &self.game);
        let mut pdn = PdnGame::new(self.game, Some(outcome));
        for (swaps, &ply) in (1..).zip(&self.swaps) {
            pdn.last_part_mut()
                .add_comment(ply, &format!("They change sides: {} has Black.", name(first_black + swaps)));
        }
        pdn.with_tag("Black", name(first_black)).with_tag("White", name(first_black + 1))
    }
}

/// The position of `game` with some pieces of each side taken away, so that endings get their share of games.
fn thinned(game: &Checkers, stream: &mut Stream) -> Checkers {
    let mut position = *game.position();
    for side in (0..stream.random_range(THINNING)).flat_map(|_| 0..2) {
        let pieces = position.sets()[side];
        let square = Square::all().filter(|square| pieces & square.mask() != 0).choose(stream);
        if let Some(square) = square.filter(|_| pieces.count_ones() > 2) {
            position = position.without(square);
        }
    }
    Checkers::new(position)
}
