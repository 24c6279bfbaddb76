//! Frozen reference players, which rise in steps from `material` to a strong network.
//!
//! English checkers has four networks of its own. Any other game has its shipped champion, at four depths. Their
//! ratings at depth 4 were measured once, and define the scale. At another depth, a run measures the steps itself.

use std::sync::{LazyLock, OnceLock};

use super::RatingFilter;
use crate::arena::Contestant;
use crate::arena::shipped::champion;
use crate::checkers::Rules;
use crate::network::Network;
use crate::search::Material;

/// `material` and four more. They are the first players of every [`RatingFilter`], in this order.
pub(super) const REFERENCES: usize = 5;

pub(super) const MEASURED_DEPTH: u32 = 4;

/// What a step from one reference to the next is taken to be until it is measured, and its standard deviation.
const UNKNOWN_STEP: (f64, f64) = (150.0, 300.0);

/// Each reference's lead over the one before, from `crownhead match` at depth 4 with `--seed 77`.
///
/// A change to one of these figures, or to a network behind it, changes the scale of that game's ratings.
const MEASURED_STEPS: [(Rules, [f64; REFERENCES - 1]); 7] = [
    (Rules::English, [169.0, 144.0, 204.0, 214.0]),
    (Rules::Russian, [160.0, 199.0, 145.0, 107.0]),
    (Rules::Brazilian, [146.0, 208.0, 153.0, 111.0]),
    (Rules::Pool, [157.0, 201.0, 153.0, 110.0]),
    (Rules::Italian, [305.0, 206.0, 155.0, 108.0]),
    (Rules::Spanish, [188.0, 202.0, 151.0, 105.0]),
    (Rules::Czech, [168.0, 213.0, 143.0, 106.0]),
];

static ENGLISH: [LazyLock<Network>; REFERENCES - 1] = [
    LazyLock::new(|| read(include_bytes!("../../../populations/references/reference-1.crown"))),
    LazyLock::new(|| read(include_bytes!("../../../populations/references/reference-2.crown"))),
    LazyLock::new(|| read(include_bytes!("../../../populations/references/reference-3.crown"))),
    LazyLock::new(|| read(include_bytes!("../../../populations/references/reference-4.crown"))),
];

static CHAMPIONS: [OnceLock<Network>; Rules::COUNT] = [const { OnceLock::new() }; Rules::COUNT];

fn read(bytes: &[u8]) -> Network {
    Network::read(bytes).expect("reference networks are sound")
}

/// The references of one game, for networks that are rated at `depth`.
#[derive(Clone, Copy)]
pub(super) struct References {
    pub rules: Rules,
    pub depth: u32,
}

impl References {
    /// What is known of their ratings before a run has played a game.
    pub fn prior(self) -> RatingFilter {
        let measured =
            MEASURED_STEPS.iter().find(|(rules, _)| (*rules, MEASURED_DEPTH) == (self.rules, self.depth));
        let mut ratings = RatingFilter::anchored();
        for below in 0..REFERENCES - 1 {
            let is_same_player = self.rules != Rules::English && below > 0 && self.depth_of(below + 1) == 1;
            let (step, deviation) = match measured {
                Some((_, steps)) => (steps[below], 0.0),
                None if is_same_player => (0.0, 0.0),
                None => UNKNOWN_STEP,
            };
            ratings.add(below, step, deviation);
        }
        ratings
    }

    pub fn contestant(self, reference: usize) -> &'static dyn Contestant {
        match (reference, self.rules) {
            (0, _) => &Material,
            (_, Rules::English) => &*ENGLISH[reference - 1],
            (_, rules) => CHAMPIONS[rules as usize].get_or_init(|| champion(rules)),
        }
    }

    /// How deep a reference searches.
    pub fn depth_of(self, reference: usize) -> u32 {
        if reference == 0 || self.rules == Rules::English {
            return self.depth;
        }
        let handicap = (REFERENCES - 1 - reference) as u32;
        self.depth.saturating_sub(handicap).max(1)
    }
}

/// Shares `pairs` between the references on either side of `rating`, the nearer getting more. Elo is not quite
/// transitive, so a sudden change of opponent would put a step in a run's curve.
pub(super) fn share_out(pairs: usize, rating: f64, ratings: &RatingFilter) -> Vec<(usize, usize)> {
    let of = |reference: usize| ratings.of(reference).elo;
    let by_rating = |a: &usize, b: &usize| of(*a).total_cmp(&of(*b));
    let lower = (0..REFERENCES).filter(|&reference| of(reference) <= rating).max_by(by_rating);
    let upper = (0..REFERENCES).filter(|&reference| of(reference) > rating).min_by(by_rating);
    let (Some(lower), Some(upper)) = (lower, upper) else {
        return lower.or(upper).map(|nearest| (nearest, pairs)).into_iter().collect();
    };
    let above = (pairs as f64 * (rating - of(lower)) / (of(upper) - of(lower))).round() as usize;
    [(lower, pairs - above), (upper, above)].into_iter().filter(|&(_, pairs)| pairs > 0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// If a shipped champion is replaced, measure its game's steps again. Checkpoints hold them, and need a new version.
    #[test]
    fn the_references_are_frozen() {
        let english = ENGLISH.each_ref().map(|network| network.genome().checksum());
        assert_eq!(english, [738754493, 1015273456, 2352321516, 350141674]);
        let others: Vec<u32> =
            MEASURED_STEPS[1..].iter().map(|&(rules, _)| champion(rules).genome().checksum()).collect();
        assert_eq!(others, [2659261384, 3373440844, 2986082535, 2762921224, 3699918785, 3196132715]);
    }

    #[test]
    fn games_go_to_the_neighbours_of_a_rating() {
        let ratings = References { rules: Rules::English, depth: 4 }.prior();
        assert_eq!(share_out(100, -500.0, &ratings), [(0, 100)]);
        assert_eq!(share_out(100, 0.75 * 169.0 + 0.25 * 313.0, &ratings), [(1, 75), (2, 25)]);
        assert_eq!(share_out(100, 5000.0, &ratings), [(4, 100)]);
    }
}
