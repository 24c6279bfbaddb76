//! Who plays whom in a generation, and the games under the papers' rules.

use rand::Rng;

use super::Candidate;
use super::settings::{Classic, Pairing};
use crate::arena::random_opening;
use crate::checkers::{Checkers, Move, Position};
use crate::evolution::samples::SAMPLED_GAMES;
use crate::evolution::{Cancelled, Generation, GenerationStats};
use crate::game::{Game, Outcome, Side};
use crate::network::Network;
use crate::notation::PdnGame;
use crate::search::{Evaluator, Exact, NetworkEvaluator, SearchStats};
use crate::support::Stop;
use crate::support::seed::{Purpose, Seed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ScheduledGame {
    /// Black and White. Places past the population's are those of the opponents from the hall of fame.
    pub players: [usize; 2],
    /// Games with the same number have the same opening.
    pub opening: usize,
}

impl Classic {
    pub(super) fn games_among_members(&self) -> usize {
        match self.pairing {
            Pairing::Random => self.population * self.opponents,
            Pairing::RoundRobin => self.population * (self.population - 1),
        }
    }

    /// Game number `index`. Those against the hall of fame come last. `has_openings` says whether games can start differently.
    pub(super) fn scheduled(&self, index: usize, seed: Seed, has_openings: bool) -> ScheduledGame {
        let size = self.population;
        match (index.checked_sub(self.games_among_members()), self.pairing) {
            // Every member meets a veteran with the same colour and opening, so that their scores compare.
            (Some(index), _) => {
                let (member, veteran) = (index % size, index / size);
                let mut players = [member, size + veteran];
                players.rotate_left(
                    (veteran + usize::from(seed.stream(Purpose::Select, 4).random::<bool>())) % 2,
                );
                ScheduledGame { players, opening: self.games_among_members().max(size * size) + veteran }
            }
            (None, Pairing::Random) => {
                let (black, offset) =
                    (index / self.opponents, seed.stream(Purpose::Play, index).random_range(1..size));
                let opening = if has_openings { index } else { 0 };
                ScheduledGame { players: [black, (black + offset) % size], opening }
            }
            (None, Pairing::RoundRobin) => {
                let (black, white) = (index % size, (index % size + 1 + index / size) % size);
                ScheduledGame { players: [black, white], opening: black.min(white) * size + black.max(white) }
            }
        }
    }

    /// Each member's score.
    pub(super) fn play_games(
        &self,
        candidates: &[Candidate],
        members: &[Network],
        veterans: &[Network],
        generation: &Generation,
    ) -> Result<(Vec<f32>, GenerationStats), Cancelled> {
        let (seed, networks) = (generation.seed, Vec::from_iter(members.iter().chain(veterans)));
        let count = self.games_among_members() + members.len() * veterans.len();
        let has_openings = self.opening_plies > 0 || !generation.openings.is_empty();
        let schedule = Vec::from_iter((0..count).map(|index| self.scheduled(index, seed, has_openings)));
        // The same players play the same game from the same opening, so it is played once and counted each time.
        let mut distinct = schedule.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let game = |index: usize| {
            let ScheduledGame { players, opening } = distinct[index];
            let stream = &mut seed.stream(Purpose::Openings, opening);
            let given = generation.given_opening(stream);
            let mut game =
                given.unwrap_or_else(|| random_opening(generation.rules(), self.opening_plies, stream));
            let evaluators = players.map(|player| NetworkEvaluator::new(networks[player]));
            let (outcome, search) =
                play(&mut game, evaluators, self.depth, self.max_plies, generation.stop());
            let sample = index.is_multiple_of(distinct.len().div_ceil(SAMPLED_GAMES)).then(|| {
                let [black, white] = players.map(|player| Classic::name_of(player, candidates));
                generation.sample(
                    PdnGame::new(game, Some(outcome)).with_tag("Black", black).with_tag("White", white),
                )
            });
            (outcome.half_points(Side::First), search, sample)
        };
        generation.executor.map_reduce(distinct.len(), game, |results| {
            let mut scores = vec![0.0; networks.len()];
            let search = results.iter().map(|&(_, search, _)| search).sum();
            let mut stats = GenerationStats { games: count as u64, search, ..GenerationStats::default() };
            for game in &schedule {
                let (half_points, ..) = results[distinct.partition_point(|other| other < game)];
                scores[game.players[0]] += self.points[2 - half_points];
                scores[game.players[1]] += self.points[half_points];
                stats.draws += u64::from(half_points == 1);
            }
            scores.truncate(members.len());
            generation.record_samples(results.into_iter().filter_map(|(_, _, sample)| sample));
            (scores, stats)
        })
    }

    /// A player, by its place in the last generation.
    fn name_of(player: usize, candidates: &[Candidate]) -> String {
        match candidates.get(player).map(|candidate| candidate.parents[0]) {
            Some(place) if place == player => format!("member {}", place + 1),
            Some(parent) => format!("offspring {} of member {}", player + 1, parent + 1),
            None => format!("past leader {}", player - candidates.len() + 1),
        }
    }
}

/// Plays on from an opening under the papers' rules, in which the only draw is by length, so the referee cannot.
pub(super) fn play<E: Evaluator>(
    game: &mut Checkers,
    players: [E; 2],
    depth: u32,
    max_plies: usize,
    stop: &Stop,
) -> (Outcome, SearchStats) {
    let mut players = players.map(|evaluator| Exact::new(evaluator).with_stop(stop.clone()));
    let opening_plies = game.moves().len();
    let outcome = loop {
        let (position, plies): (Position, _) = (*game.position(), game.moves().len());
        // These players have no memory, so one repetition after the opening would go on to the last ply.
        let mut earlier = game.recurrable().iter().rev().skip(1).take(plies - opening_plies);
        if earlier.any(|seen| *seen == position) {
            break Outcome::Draw;
        }
        match choose(&mut players[position.turn() as usize], &position, depth) {
            None => break Outcome::Win(!game.turn()),
            Some(_) if plies == max_plies => break Outcome::Draw,
            Some(chosen) => game.play(chosen),
        }
    };
    (outcome, players.iter().map(|player| player.stats).sum())
}

fn choose<E: Evaluator>(player: &mut Exact<E>, position: &Position, depth: u32) -> Option<Move> {
    position.only_move().or_else(|| player.best(position, depth, &[]).map(|(best, _)| best))
}
