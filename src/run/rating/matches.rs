//! The games that rate one network.

use super::RatingFilter;
use super::references::{MEASURED_DEPTH, REFERENCES, References, share_out};
use crate::arena::{Contestant, Elo, MatchRunner, Tally, WithLimit};
use crate::checkers::Rules;
use crate::executor::{Cancelled, Executor};
use crate::search::{Limit, SearchStats};
use crate::support::seed::Seed;

/// A step between references is played no more once its 95% interval is narrower than this.
const NARROW_STEP: f64 = 15.0;

const FEWEST_PAIRS: usize = 8;

/// Plays rating matches, each on openings of its own, and counts the work that they take.
pub(in crate::run) struct Matches {
    references: References,
    runner: MatchRunner,
    seed: Seed,
    played: u64,
    pub stats: SearchStats,
}

impl Matches {
    pub fn new(rules: Rules, depth: u32, seed: Seed, executor: &Executor) -> Matches {
        let runner = MatchRunner::new(Limit::Depth(depth)).on(executor);
        Matches {
            references: References { rules, depth },
            runner,
            seed,
            played: 0,
            stats: SearchStats::default(),
        }
    }

    /// `pairs`, halved for each ply beyond the usual depth. It is for games that someone is waiting for.
    pub fn affordable(&self, pairs: usize) -> usize {
        (pairs >> self.references.depth.saturating_sub(MEASURED_DEPTH)).max(FEWEST_PAIRS)
    }

    /// The results of `a`.
    pub(super) fn play(
        &mut self,
        a: &dyn Contestant,
        b: &dyn Contestant,
        pairs: usize,
    ) -> Result<Tally, Cancelled> {
        self.played += 1;
        let result =
            self.runner.selection_match(self.references.rules, [a, b], pairs, self.seed.part(self.played))?;
        self.stats += result.stats;
        Ok(result.tally)
    }

    /// Rates `network`, which is `player` in `ratings`, against the references. Returns its lead over `material` alone.
    pub(super) fn play_references(
        &mut self,
        network: &dyn Contestant,
        player: usize,
        pairs: usize,
        ratings: &mut RatingFilter,
    ) -> Result<Elo, Cancelled> {
        let tallies = self.place(network, player, pairs, ratings)?;
        let strongest = tallies.iter().rposition(|tally| tally.games() > 0).unwrap_or(0);
        self.measure_a_step(strongest, pairs, ratings)?;

        let mut against_material = tallies[0];
        let missing = (pairs / 8).saturating_sub(against_material.games() as usize / 2);
        against_material += self.play(network, &self.reference(0), missing)?;
        Ok(against_material.elo())
    }

    /// Two short rounds find which references are nearest, and the rest of the games go to those. Returns the results
    /// against each.
    pub(super) fn place(
        &mut self,
        network: &dyn Contestant,
        player: usize,
        pairs: usize,
        ratings: &mut RatingFilter,
    ) -> Result<[Tally; REFERENCES], Cancelled> {
        let before = ratings.clone();
        let mut tallies = [Tally::default(); REFERENCES];
        for round in [pairs / 8, pairs / 8, pairs - 2 * (pairs / 8)] {
            for (reference, share) in share_out(round, ratings.of(player).elo, ratings) {
                tallies[reference] += self.play(network, &self.reference(reference), share)?;
            }
            // The Elo of a short match is biased, so all the games against one reference count as one match.
            *ratings = before.clone();
            for (reference, tally) in tallies.iter().enumerate().filter(|(_, tally)| tally.games() > 0) {
                ratings.observe(player, reference, tally.elo());
            }
        }
        Ok(tallies)
    }

    /// Plays the least certain of the steps up to the reference `highest`. At the usual depth all are certain.
    fn measure_a_step(
        &mut self,
        highest: usize,
        pairs: usize,
        ratings: &mut RatingFilter,
    ) -> Result<(), Cancelled> {
        let width = |upper: usize| {
            let step = ratings.lead(upper, upper - 1);
            step.high - step.low
        };
        let widest = (1..=highest).max_by(|&a, &b| width(a).total_cmp(&width(b)));
        if let Some(upper) = widest.filter(|&upper| width(upper) > NARROW_STEP) {
            let tally = self.play(&self.reference(upper), &self.reference(upper - 1), pairs)?;
            ratings.observe(upper, upper - 1, tally.elo());
        }
        Ok(())
    }

    fn reference(&self, reference: usize) -> WithLimit<'static> {
        WithLimit(self.references.contestant(reference), Limit::Depth(self.references.depth_of(reference)))
    }
}
