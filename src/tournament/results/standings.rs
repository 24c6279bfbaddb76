//! A cross table, and the ratings that fit it.

use std::collections::HashMap;

use crate::arena::{Elo, Tally, score_of};
use crate::game::{Outcome, Side};
use crate::tournament::pairing::Pairing;

/// A prior: each entrant counts as having drawn this many more games, spread over its opponents. It keeps the
/// ratings finite when someone wins or loses everything.
const PRIOR_DRAWS: f64 = 0.5;

const ELO_PER_LOG_ODDS: f64 = 400.0 / std::f64::consts::LN_10;

/// The fit ends when no rating moves by more than this.
const TOLERANCE: f64 = 1e-4;
const MOST_ITERATIONS: usize = 10_000;

pub(crate) struct Standings {
    /// Each entrant's results against each other, over whole pairs.
    tallies: Vec<Vec<Tally>>,
    /// Games whose pair, with the colours reversed, is still to come.
    unpaired: HashMap<Pairing, Outcome>,
    forfeits: Vec<u64>,
}

impl Standings {
    pub fn new(entrants: usize) -> Standings {
        Standings {
            tallies: vec![vec![Tally::default(); entrants]; entrants],
            unpaired: HashMap::new(),
            forfeits: vec![0; entrants],
        }
    }

    pub fn add(&mut self, pairing: Pairing, outcome: Outcome, forfeited: bool) {
        if let Some(loser) = pairing.loser(outcome).filter(|_| forfeited) {
            self.forfeits[loser] += 1;
        }
        let Pairing { round, black, white } = pairing;
        match self.unpaired.remove(&Pairing { round, black: white, white: black }) {
            None => drop(self.unpaired.insert(pairing, outcome)),
            Some(reverse) => {
                self.tallies[black][white]
                    .add_pair([outcome.half_points(Side::First), reverse.half_points(Side::Second)]);
                self.tallies[white][black] = self.tallies[black][white].reversed();
            }
        }
    }

    pub fn between(&self, entrant: usize, opponent: usize) -> Tally {
        self.tallies[entrant][opponent]
    }

    pub fn total(&self, entrant: usize) -> Tally {
        self.tallies[entrant].iter().copied().sum()
    }

    /// The games that an entrant has lost by forfeit, whether or not their pair is whole.
    pub fn forfeits(&self, entrant: usize) -> u64 {
        self.forfeits[entrant]
    }

    /// The entrants with their ratings, the best share of the points first. It needs at least two entrants.
    pub fn ranking(&self) -> Vec<(usize, Elo)> {
        let mut ranking: Vec<(usize, Elo)> = self.ratings().into_iter().enumerate().collect();
        let share = |entrant| self.total(entrant).points() / self.total(entrant).games().max(1) as f64;
        ranking.sort_by(|&(a, _), &(b, _)| share(b).total_cmp(&share(a)));
        ranking
    }

    /// The maximum-likelihood (Bradley-Terry) ratings, by Newton's method on each in turn. Their mean is 0.
    pub fn ratings(&self) -> Vec<Elo> {
        let count = self.tallies.len();
        let mut ratings = vec![0.0; count];
        for _ in 0..MOST_ITERATIONS {
            let mut largest_step = 0f64;
            for entrant in 0..count {
                let (surplus, slope) = self.residual(entrant, &ratings);
                let step = (ELO_PER_LOG_ODDS * surplus / slope).clamp(-100.0, 100.0);
                ratings[entrant] += step;
                largest_step = largest_step.max(step.abs());
            }
            if largest_step < TOLERANCE {
                break;
            }
        }
        let mean = ratings.iter().sum::<f64>() / count as f64;
        let interval = |entrant: usize| {
            let opponents: Vec<f64> =
                self.opponents(entrant).into_iter().map(|other| ratings[other]).collect();
            let [low, centre, high] =
                self.total(entrant).score_interval().map(|score| performance(score, &opponents));
            // Ratings are relative to their mean, which moves by 1 / count of any one rating's change.
            let share = (count - 1) as f64 / count as f64;
            let elo = ratings[entrant] - mean;
            Elo { elo, low: elo + share * (low - centre), high: elo + share * (high - centre) }
        };
        (0..count).map(interval).collect()
    }

    /// Those that it has met, as in a gauntlet it meets few. Before its first pair of games, all the others.
    fn opponents(&self, entrant: usize) -> Vec<usize> {
        let has_played = self.total(entrant).games() > 0;
        let counts =
            |&other: &usize| other != entrant && (!has_played || self.between(entrant, other).games() > 0);
        (0..self.tallies.len()).filter(counts).collect()
    }

    /// An entrant's points less those expected, and the derivative of the expected points by its log-odds.
    fn residual(&self, entrant: usize, ratings: &[f64]) -> (f64, f64) {
        let prior = PRIOR_DRAWS / (ratings.len() - 1) as f64;
        let mut surplus = 0.0;
        let mut slope = 0.0;
        for opponent in (0..ratings.len()).filter(|&opponent| opponent != entrant) {
            let tally = self.between(entrant, opponent);
            let games = tally.games() as f64 + prior;
            let expected = score_of(ratings[entrant] - ratings[opponent]);
            surplus += tally.points() + prior / 2.0 - games * expected;
            slope += games * expected * (1.0 - expected);
        }
        (surplus, slope)
    }
}

/// The performance rating: that which is expected to take `score` from these opponents. Found by bisection.
fn performance(score: f64, opponents: &[f64]) -> f64 {
    let (mut low, mut high) = (-1e5, 1e5);
    while high - low > TOLERANCE {
        let middle = (low + high) / 2.0;
        let expected = opponents.iter().map(|opponent| score_of(middle - opponent)).sum::<f64>()
            / opponents.len() as f64;
        *if expected < score { &mut low } else { &mut high } = middle;
    }
    low
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::support::seed::{Purpose, Seed};
    use crate::tournament::Format;

    fn tournament(entrants: usize, rounds: usize, mut black_wins: impl FnMut(Pairing) -> bool) -> Vec<Elo> {
        let mut standings = Standings::new(entrants);
        for pairing in (0..rounds).flat_map(|round| Format::RoundRobin.pairings(entrants, round)) {
            standings.add(
                pairing,
                Outcome::Win(if black_wins(pairing) { Side::First } else { Side::Second }),
                false,
            );
        }
        assert_eq!(standings.total(0).games() as usize, 2 * rounds * (entrants - 1));
        standings.ratings()
    }

    #[test]
    fn intervals_cover_the_true_ratings() {
        let truth = [150.0, 50.0, -20.0, -180.0];
        let mut stream = Seed(1).stream(Purpose::Rate, 0);
        let mut covered = 0;
        for _ in 0..250 {
            let ratings =
                tournament(4, 30, |game| stream.random_bool(score_of(truth[game.black] - truth[game.white])));
            covered +=
                ratings.iter().zip(truth).filter(|(elo, truth)| (elo.low..elo.high).contains(truth)).count();
        }
        assert!((930..985).contains(&covered), "{covered}");
    }

    #[test]
    fn a_strict_order_of_strength_gives_finite_ratings_in_that_order() {
        let ratings = tournament(40, 1, |game| game.black < game.white);
        assert!(ratings.is_sorted_by(|a, b| a.elo > b.elo));
        assert!(ratings.iter().all(|elo| elo.low.is_finite() && elo.low < elo.elo && elo.high.is_finite()));
    }
}
