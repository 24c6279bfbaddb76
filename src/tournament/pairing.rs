//! Who meets whom in a round robin or a gauntlet.

use crate::checkers::Color;
use crate::game::Outcome;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Format {
    #[default]
    RoundRobin,
    /// The first entrant meets each of the others, who do not meet each other.
    Gauntlet,
}

impl Format {
    /// Every game of one round, with the two games of a pair side by side.
    pub fn pairings(self, entrants: usize, round: usize) -> impl Iterator<Item = Pairing> {
        let pairs = (1..entrants).flat_map(move |gap| (gap..entrants).map(move |b| (b - gap, b)));
        let pairs = pairs.filter(move |&(a, _)| self == Format::RoundRobin || a == 0);
        pairs.flat_map(move |(a, b)| [(a, b), (b, a)].map(|(black, white)| Pairing { round, black, white }))
    }
}

/// One game to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pairing {
    /// Picks the opening. Each two entrants play it twice, once with each colour.
    pub round: usize,
    pub black: usize,
    pub white: usize,
}

impl Pairing {
    pub fn loser(self, outcome: Outcome) -> Option<usize> {
        let Outcome::Win(winner) = outcome else { return None };
        Some(if Color::from(winner) == Color::Black { self.white } else { self.black })
    }

    pub fn entrants(self) -> [usize; 2] {
        [self.black, self.white]
    }
}
