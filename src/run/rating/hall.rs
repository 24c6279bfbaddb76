//! The hall of fame, and the one rule for who is champion.
//!
//! The champion is the best of the run's founders, its earlier champions and its newest rated leader.

use serde::{Deserialize, Serialize};

use super::references::{REFERENCES, References};
use super::{Matches, Rating, RatingFilter, RatingSettings};
use crate::arena::Elo;
use crate::checkers::Rules;
use crate::executor::Cancelled;
use crate::network::{Genome, Network};

/// Standard deviations of the priors, wide enough to leave the ratings to the matches.
pub(super) const UNKNOWN_NETWORK: f64 = 400.0;
const UNKNOWN_SUCCESSOR: f64 = 200.0;

const MOST_PAIRS: u64 = 2000;
const FOUNDER_PAIRS: usize = 128;
const UNTRAINED_PAIRS: usize = 8;

/// A leader that is ahead of a founder, but not clearly, plays it again in matches that double up to this size.
const MOST_PLAYOFF_PAIRS: usize = 128;

/// A network that is or could become the run's champion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::run) struct Contender {
    pub generation: u64,
    pub genome: Genome,
    /// Whether the run was given it: as the network to start from, or as the champion of the run that it forked from.
    pub is_founder: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::run) struct HallOfFame {
    /// How many leaders have been rated.
    leaders_rated: u64,
    /// The champion, and the best of those before it.
    entries: Vec<Contender>,
    /// The champion's place among the entries.
    champion: usize,
    /// Of the references, and then of the entries.
    ratings: RatingFilter,
    /// What the run began with, until that is rated.
    waiting: Vec<Contender>,
}

/// The player of the [`RatingFilter`] that is at `place` in the hall.
fn player(place: usize) -> usize {
    REFERENCES + place
}

impl HallOfFame {
    pub fn new(rules: Rules, settings: &RatingSettings) -> HallOfFame {
        let ratings = References { rules, depth: settings.rating_depth }.prior();
        HallOfFame { leaders_rated: 0, entries: Vec::new(), champion: 0, ratings, waiting: Vec::new() }
    }

    /// This new hall with `entries` that are rated already.
    pub fn with_entries(
        mut self,
        entries: Vec<Contender>,
        ratings: RatingFilter,
        champion: usize,
        leaders_rated: u64,
    ) -> HallOfFame {
        self.ratings.append(ratings);
        HallOfFame { leaders_rated, entries, champion, ..self }
    }

    /// Forgets what it has learnt of the references, which are now other networks. Its entries keep their ratings.
    pub fn replace_references(&mut self, rules: Rules, settings: &RatingSettings) {
        let mut of_entries = std::mem::replace(&mut self.ratings, HallOfFame::new(rules, settings).ratings);
        (0..REFERENCES).for_each(|_| of_entries.remove(0));
        self.ratings.append(of_entries);
    }

    #[cfg(test)]
    pub fn references(&self) -> impl Iterator<Item = Elo> {
        (0..REFERENCES).map(|reference| self.ratings.of(reference))
    }

    pub fn is_sound(&self) -> bool {
        self.ratings.is_sound_for(player(self.entries.len())) && self.champion < self.entries.len().max(1)
    }

    pub fn champion(&self) -> Option<(&Contender, Elo)> {
        self.entries().nth(self.champion)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&Contender, Elo)> {
        self.entries.iter().enumerate().map(|(place, entry)| (entry, self.ratings.of(player(place))))
    }

    pub fn waiting(&self) -> &[Contender] {
        &self.waiting
    }

    /// Every network that it holds, rated or not.
    pub fn contenders(&self) -> impl Iterator<Item = &Contender> {
        self.entries.iter().chain(&self.waiting)
    }

    pub fn contenders_mut(&mut self) -> impl Iterator<Item = &mut Contender> {
        self.entries.iter_mut().chain(&mut self.waiting)
    }

    /// Leaves `contender` for [`HallOfFame::rate_waiting`].
    pub fn enter(&mut self, contender: Contender) {
        self.waiting.push(contender);
    }

    /// Makes the champion a founder, as it is for a fork.
    pub fn found_on_champion(&mut self) {
        if let Some(champion) = self.entries.get_mut(self.champion) {
            champion.is_founder = true;
        }
    }

    /// Rates what is waiting, and returns the generation and rating of each founder among that.
    pub fn rate_waiting(
        &mut self,
        size: usize,
        matches: &mut Matches,
    ) -> Result<Vec<(u64, Rating)>, Cancelled> {
        let mut founders = Vec::new();
        for contender in std::mem::take(&mut self.waiting) {
            let Contender { generation, is_founder, .. } = contender;
            let pairs = if is_founder { matches.affordable(FOUNDER_PAIRS) } else { UNTRAINED_PAIRS };
            let rating = self.rate(contender, pairs, size, matches)?;
            founders.extend(is_founder.then_some((generation, rating)));
        }
        Ok(founders)
    }

    /// Rates a leader. Each rating is larger than the last, up to `most_pairs`, since later leaders differ by less.
    pub fn rate_leader(
        &mut self,
        leader: Contender,
        most_pairs: usize,
        size: usize,
        matches: &mut Matches,
    ) -> Result<Rating, Cancelled> {
        let pairs = match self.leaders_rated {
            early @ ..4 => 8 << early,
            later => later.saturating_mul(32).min(MOST_PAIRS),
        };
        self.leaders_rated = self.leaders_rated.saturating_add(1);
        self.rate(leader, most_pairs.min(pairs as usize), size, matches)
    }

    /// Rates `newcomer`, decides who is champion now, and keeps the hall within `size`.
    fn rate(
        &mut self,
        newcomer: Contender,
        pairs: usize,
        size: usize,
        matches: &mut Matches,
    ) -> Result<Rating, Cancelled> {
        let network = Network::new(newcomer.genome.clone());
        let new = player(self.entries.len());
        if self.entries.is_empty() {
            self.ratings.add(0, 0.0, UNKNOWN_NETWORK);
        } else {
            self.ratings.add(player(self.champion), 0.0, UNKNOWN_SUCCESSOR);
            self.challenge(&network, self.champion, pairs / 2, matches)?;
        }
        let material = matches.play_references(&network, new, pairs, &mut self.ratings)?;
        self.play_off(&network, pairs, matches)?;
        let rating = Rating { overall: self.ratings.of(new), material };
        self.admit(newcomer, size);
        Ok(rating)
    }

    /// Plays the newcomer against the entry at `place`.
    fn challenge(
        &mut self,
        newcomer: &Network,
        place: usize,
        pairs: usize,
        matches: &mut Matches,
    ) -> Result<(), Cancelled> {
        let tally = matches.play(newcomer, &Network::new(self.entries[place].genome.clone()), pairs)?;
        self.ratings.observe(player(self.entries.len()), player(place), tally.elo());
        Ok(())
    }

    /// Gives a newcomer that is ahead of a founder, but not clearly, more games in which to show it.
    fn play_off(
        &mut self,
        newcomer: &Network,
        mut pairs: usize,
        matches: &mut Matches,
    ) -> Result<(), Cancelled> {
        while let Some(best) = self.best()
            && self.entries[best].is_founder
            && pairs <= matches.affordable(MOST_PLAYOFF_PAIRS)
        {
            let lead = self.newcomers_lead(best);
            if lead.elo <= 0.0 || lead.low > 0.0 {
                break;
            }
            self.challenge(newcomer, best, pairs, matches)?;
            pairs *= 2;
        }
        Ok(())
    }

    fn admit(&mut self, newcomer: Contender, size: usize) {
        match self.best() {
            Some(best) if !self.newcomer_displaces(best, size) => {
                self.champion = best;
                self.ratings.remove(player(self.entries.len()));
            }
            _ => {
                self.champion = self.entries.len();
                self.entries.push(newcomer);
            }
        }
        while self.entries.len() > size {
            let others = (0..self.entries.len()).filter(|&place| place != self.champion);
            let weakest = others.min_by(|&a, &b| self.compare(a, b)).expect("the hall has room for one");
            self.entries.remove(weakest);
            self.ratings.remove(player(weakest));
            self.champion -= usize::from(weakest < self.champion);
        }
    }

    /// A founder gives way only to a network that is clearly stronger.
    ///
    /// Otherwise the newcomer gets the benefit of the doubt, since runs improve more often than not. That needs room
    /// to keep the best entry too, or a row of small losses could add up unseen.
    fn newcomer_displaces(&self, best: usize, size: usize) -> bool {
        let lead = self.newcomers_lead(best);
        let doubt = if size > 1 { lead.variance().sqrt() } else { 0.0 };
        if self.entries[best].is_founder { lead.low > 0.0 } else { lead.elo + doubt >= 0.0 }
    }

    fn newcomers_lead(&self, place: usize) -> Elo {
        self.ratings.lead(player(self.entries.len()), player(place))
    }

    /// The place of the entry with the highest rating.
    fn best(&self) -> Option<usize> {
        (0..self.entries.len()).max_by(|&a, &b| self.compare(a, b))
    }

    fn compare(&self, a: usize, b: usize) -> std::cmp::Ordering {
        self.ratings.of(player(a)).elo.total_cmp(&self.ratings.of(player(b)).elo)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::executor::Executor;
    use crate::network::{Architecture, Kind};
    use crate::support::seed::{Purpose, Seed};

    const SETTINGS: RatingSettings = RatingSettings { rating_share: 0.1, rating_depth: 2, hall_of_fame: 2 };

    fn untrained(generation: u64) -> Contender {
        let architecture = Architecture::without_patterns(Kind::PieceSquare, &[8], &[]);
        let genome = Genome::untrained(&architecture, &mut Seed(generation).stream(Purpose::Initialize, 0));
        Contender { generation, genome, is_founder: false }
    }

    /// The champion after each of some networks, whose ratings are measured with a standard deviation of 10.
    fn champions(ratings: &[f64], size: usize, has_founder: bool) -> Vec<u64> {
        let mut hall = HallOfFame::new(Rules::English, &SETTINGS);
        let admit = |(generation, &elo)| {
            hall.ratings.add(0, elo, 10.0);
            hall.admit(
                Contender { is_founder: has_founder && generation == 0, ..untrained(generation) },
                size,
            );
            assert!(hall.is_sound() && hall.entries.len() <= size);
            hall.champion().unwrap().0.generation
        };
        (0..).zip(ratings).map(admit).collect()
    }

    #[test]
    fn a_founder_gives_way_only_to_a_clearly_stronger_network() {
        assert_eq!(champions(&[700.0, 695.0, 720.0, 740.0], 4, true), [0, 0, 0, 3]);
        assert_eq!(champions(&[700.0, 695.0, 720.0, 740.0], 4, false), [0, 1, 2, 3]);
    }

    #[test]
    fn small_losses_cannot_add_up() {
        let falling = [100.0, 95.0, 90.0, 85.0, 80.0];
        assert_eq!(champions(&falling, 2, false), [0, 1, 2, 0, 0]);
        assert_eq!(champions(&falling, 1, false), [0; 5]);
    }

    #[test]
    fn the_champion_is_the_strongest_and_not_the_latest() {
        let mut hall = HallOfFame::new(Rules::English, &SETTINGS);
        let mut champions = Vec::new();
        for (generation, sign) in [(1, -1.0), (2, 1.0), (3, -1.0), (4, -1.0)] {
            let mut leader = untrained(generation);
            leader.genome.weights *= sign;
            let matches = &mut Matches::new(
                Rules::English,
                SETTINGS.rating_depth,
                Seed(generation),
                &Executor::default(),
            );
            let rating = hall.rate_leader(leader, 16, SETTINGS.hall_of_fame, matches).unwrap();
            assert_eq!(rating.material.elo < -300.0, sign < 0.0);
            champions.push(hall.champion().unwrap().0.generation);
        }
        assert_eq!(champions, [1, 2, 2, 2]);
    }
}
