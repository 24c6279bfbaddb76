//! Frozen reference players, whose ratings were measured once with many games.
//!
//! A rating against them has only the error of its own games. One against a run's past champions also has the
//! errors of all those champions, down to `material`. `docs/ratings.md` says how they were measured.

use std::sync::LazyLock;

use crate::checkers::Rules;
use crate::network::Network;

/// The search depth, for both sides, at which these ratings hold.
const REFERENCE_DEPTH: u32 = 4;

/// In rising order, above `material` at 0. Neither a file nor a figure may ever change, or the scale would.
const REFERENCES: [(f64, &[u8]); 4] = [
    (169.0, include_bytes!("../../populations/references/reference-1.crown")),
    (313.0, include_bytes!("../../populations/references/reference-2.crown")),
    (517.0, include_bytes!("../../populations/references/reference-3.crown")),
    (731.0, include_bytes!("../../populations/references/reference-4.crown")),
];

static NETWORKS: LazyLock<[Network; 4]> = LazyLock::new(|| {
    REFERENCES.map(|(_, bytes)| Network::read(bytes).expect("reference networks are sound"))
});

/// `material` is the first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Reference(pub usize);

impl Reference {
    pub const MATERIAL: Reference = Reference(0);

    pub fn are_rated_for(rules: Rules, depth: u32) -> bool {
        depth == REFERENCE_DEPTH && NETWORKS[0].rules() == rules
    }

    pub fn rating(self) -> f64 {
        self.0.checked_sub(1).map_or(0.0, |index| REFERENCES[index].0)
    }

    pub fn network(self) -> Option<&'static Network> {
        self.0.checked_sub(1).map(|index| &NETWORKS[index])
    }

    /// Shares `pairs` between the references on either side of `rating`, the nearer getting more. Elo is not quite
    /// transitive, so a sudden change of opponent would put a step in a run's curve.
    pub fn around(rating: f64, pairs: usize) -> impl Iterator<Item = (Reference, usize)> {
        let passed = REFERENCES[..REFERENCES.len() - 1].iter().filter(|&&(known, _)| known <= rating).count();
        let (lower, upper) = (Reference(passed), Reference(passed + 1));
        let share = ((rating - lower.rating()) / (upper.rating() - lower.rating())).clamp(0.0, 1.0);
        let above = (share * pairs as f64).round() as usize;
        [(lower, pairs - above), (upper, above)].into_iter().filter(|&(_, pairs)| pairs > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_references_are_frozen() {
        assert_eq!(
            NETWORKS.each_ref().map(|network| network.genome().checksum()),
            [738754493, 1015273456, 2352321516, 350141674]
        );
    }

    #[test]
    fn games_go_to_the_neighbours_of_a_rating() {
        let around = |rating| {
            Reference::around(rating, 100).map(|(Reference(at), pairs)| (at, pairs)).collect::<Vec<_>>()
        };
        assert_eq!(around(-500.0), [(0, 100)]);
        assert_eq!(around(0.75 * Reference(1).rating() + 0.25 * Reference(2).rating()), [(1, 75), (2, 25)]);
        assert_eq!(around(5000.0), [(4, 100)]);
    }
}
