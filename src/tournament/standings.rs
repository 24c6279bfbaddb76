//! A cross table, and the ratings that fit it.

use std::collections::HashMap;

use super::Pairing;
use crate::arena::{Elo, Tally, score_of};
use crate::game::{Outcome, Side};

/// Each entrant is taken to have drawn this many more games, spread over its opponents. Ratings then stay
/// finite when someone wins or loses everything.
const IMAGINED_DRAWS: f64 = 0.5;

const ELO_PER_LOG_ODDS: f64 = 400.0 / std::f64::consts::LN_10;

/// The fit ends when no rating moves by more than this.
const SETTLED: f64 = 1e-4;
const MOST_SWEEPS: usize = 10_000;

pub(crate) struct Standings {
    /// Each entrant's results against each other, over whole pairs.
    table: Vec<Vec<Tally>>,
    /// Games whose twin with the colours swapped is still to come.
    singles: HashMap<Pairing, Outcome>,
}

impl Standings {
    pub fn new(entrants: usize) -> Standings {
        Standings { table: vec![vec![Tally::default(); entrants]; entrants], singles: HashMap::new() }
    }

    pub fn add(&mut self, pairing: Pairing, outcome: Outcome) {
        let Pairing { round, black, white } = pairing;
        match self.singles.remove(&Pairing { round, black: white, white: black }) {
            None => drop(self.singles.insert(pairing, outcome)),
            Some(twin) => {
                self.table[black][white]
                    .add_pair([outcome.half_points(Side::First), twin.half_points(Side::Second)]);
                self.table[white][black] = self.table[black][white].reversed();
            }
        }
    }

    pub fn between(&self, entrant: usize, opponent: usize) -> Tally {
        self.table[entrant][opponent]
    }

    pub fn total(&self, entrant: usize) -> Tally {
        self.table[entrant].iter().copied().sum()
    }

    /// The ratings under which everyone's score is the expected one. Their mean is 0.
    pub fn ratings(&self) -> Vec<Elo> {
        let count = self.table.len();
        let mut ratings = vec![0.0; count];
        for _ in 0..MOST_SWEEPS {
            let mut largest_step = 0f64;
            for entrant in 0..count {
                let (surplus, slope) = self.misfit(entrant, &ratings);
                let step = (ELO_PER_LOG_ODDS * surplus / slope).clamp(-100.0, 100.0);
                ratings[entrant] += step;
                largest_step = largest_step.max(step.abs());
            }
            if largest_step < SETTLED {
                break;
            }
        }
        let mean = ratings.iter().sum::<f64>() / count as f64;
        let interval = |entrant: usize| {
            let opponents: Vec<f64> =
                (0..count).filter(|&other| other != entrant).map(|other| ratings[other]).collect();
            let [low, centre, high] =
                self.total(entrant).score_interval().map(|score| performance(score, &opponents));
            // A point won is also a point lost by someone else, which the mean takes back.
            let (elo, share) = (ratings[entrant] - mean, (count - 1) as f64 / count as f64);
            Elo { elo, low: elo + share * (low - centre), high: elo + share * (high - centre) }
        };
        (0..count).map(interval).collect()
    }

    /// An entrant's points beyond those expected, and how fast the expectation grows with its log-odds.
    fn misfit(&self, entrant: usize, ratings: &[f64]) -> (f64, f64) {
        let imagined = IMAGINED_DRAWS / (ratings.len() - 1) as f64;
        let opponents = (0..ratings.len()).filter(|&opponent| opponent != entrant);
        opponents.fold((0.0, 0.0), |(surplus, slope), opponent| {
            let (tally, expected) =
                (self.between(entrant, opponent), score_of(ratings[entrant] - ratings[opponent]));
            let games = tally.games() as f64 + imagined;
            (
                surplus + tally.points() + imagined / 2.0 - games * expected,
                slope + games * expected * (1.0 - expected),
            )
        })
    }
}

/// The rating that is expected to take `score` from these opponents.
fn performance(score: f64, opponents: &[f64]) -> f64 {
    let (mut low, mut high) = (-1e5, 1e5);
    while high - low > SETTLED {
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
    use crate::seed::{Purpose, Seed};

    fn tournament(entrants: usize, rounds: usize, mut black_wins: impl FnMut(Pairing) -> bool) -> Vec<Elo> {
        let mut standings = Standings::new(entrants);
        for pairing in Pairing::round_robin(entrants, rounds) {
            standings
                .add(pairing, Outcome::Win(if black_wins(pairing) { Side::First } else { Side::Second }));
        }
        assert_eq!(standings.total(0).games() as usize, 2 * rounds * (entrants - 1));
        standings.ratings()
    }

    #[test]
    fn intervals_cover_the_true_ratings() {
        let (truth, mut stream) = ([150.0, 50.0, -20.0, -180.0], Seed(1).stream(Purpose::Rate, 0));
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
    fn a_strict_pecking_order_gives_finite_ratings_in_that_order() {
        let ratings = tournament(40, 1, |game| game.black < game.white);
        assert!(ratings.is_sorted_by(|a, b| a.elo > b.elo));
        assert!(ratings.iter().all(|elo| elo.low.is_finite() && elo.low < elo.elo && elo.high.is_finite()));
    }
}
