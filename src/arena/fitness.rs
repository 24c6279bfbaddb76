//! The fitness of a population, from a tournament of paired games.

use std::sync::OnceLock;

use rand::Rng;
use rand::seq::SliceRandom;

use super::{Contestant, MatchResult, MatchRunner, Pair, PairResult, Tally, selection_opening};
use crate::checkers::{Checkers, Color, Rules};
use crate::executor::Cancelled;
use crate::game::Record;
use crate::support::seed::{Purpose, Seed};

/// Finding a balanced opening costs as much as a shallow game, so each of these is found once in a process.
static OPENINGS: [OnceLock<Vec<OnceLock<Checkers>>>; Rules::COUNT] =
    [const { OnceLock::new() }; Rules::COUNT];
const OPENING_COUNT: usize = 8192;

/// Whom the members of a population play.
#[derive(Clone)]
#[non_exhaustive]
pub enum Opponents<'a> {
    /// Each other, one opponent a round, in a random order. No two meet again until all have met.
    Peers,
    /// In each round, the two members at each of these pairs of places.
    Pairs(Vec<[usize; 2]>),
    /// In each round, each of these. All members get the same openings.
    Fixed(Vec<&'a dyn Contestant>),
}

/// A tournament that measures fitness. Each meeting is one balanced opening, played from both sides.
///
/// Its openings are never those of [`balanced_openings`](super::balanced_openings), so those can measure what it
/// selects.
#[derive(Clone)]
#[non_exhaustive]
pub struct FitnessTournament<'a> {
    /// Whom the members play.
    pub opponents: Opponents<'a>,
    /// How many rounds there are.
    pub rounds: usize,
    /// Picks the opponents and the openings.
    pub seed: u64,
}

/// What a [`FitnessTournament`] found, and the work that it took.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Fitness {
    /// Each member's share of the points in its games, from 0 to 1. It is a half for one that played none.
    pub scores: Vec<f64>,
    /// What each member did in those games.
    pub members: Vec<Conduct>,
    /// Games played.
    pub games: u64,
    /// Games drawn.
    pub draws: u64,
    /// Positions searched.
    pub nodes: u64,
    /// Positions scored.
    pub boards: u64,
}

/// What a member of a population did, as totals over its games. The openings' moves do not count.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Conduct {
    /// Its results.
    pub tally: Tally,
    /// The plies of both sides.
    pub plies: u64,
    /// The pieces that it took.
    pub captures: u64,
    /// The men that it crowned.
    pub kings: u64,
}

#[derive(Clone, Copy)]
enum Opponent<'a> {
    Member(usize),
    /// A member for whom these games do not count. It gives the odd one out someone to play.
    StandIn(usize),
    Fixed(&'a dyn Contestant),
}

struct Meeting<'a> {
    member: usize,
    opponent: Opponent<'a>,
    /// Picks the opening, and an opponent's random moves.
    seed: Seed,
}

impl<'a> FitnessTournament<'a> {
    /// `rounds` against `opponents`.
    pub fn new(opponents: Opponents<'a>, rounds: usize, seed: u64) -> FitnessTournament<'a> {
        FitnessTournament { opponents, rounds, seed }
    }

    /// Has `runner` play the games.
    ///
    /// # Panics
    /// If [`Opponents::Pairs`] names a place that `members` lacks, or if the players have different rules.
    pub fn play(&self, members: &[impl Contestant], runner: &MatchRunner) -> Result<Fitness, Cancelled> {
        let mut meetings = self.meetings(members.len());
        // A member's games then lie together, and a model's are played in step.
        meetings.sort_by_key(|meeting| meeting.member);
        let contestants = |index: usize| meetings[index].contestants(members);
        let played = runner.play_locally(
            meetings.len(),
            contestants,
            |index| meetings[index].pair(members),
            conduct_in,
        )?;
        let MatchResult { tally, stats } =
            MatchResult::of(&Vec::from_iter(played.iter().map(|&(result, _)| result)));
        let members = conduct_of_members(members.len(), &meetings, &played);
        Ok(Fitness {
            scores: members.iter().map(|member| member.tally.score()).collect(),
            members,
            games: tally.games(),
            draws: tally.draws(),
            nodes: stats.nodes,
            boards: stats.leaves,
        })
    }

    fn meetings(&self, members: usize) -> Vec<Meeting<'a>> {
        let mut order: Vec<usize> = (0..members).collect();
        order.shuffle(&mut Seed(self.seed).stream(Purpose::Select, 0));
        let mut meetings = Vec::new();
        for round in 0..self.rounds {
            let mut add = |opening: usize, member, opponent| {
                let seed = Seed(self.seed).part(round as u64).part(opening as u64);
                meetings.push(Meeting { member, opponent, seed });
            };
            match &self.opponents {
                Opponents::Peers => {
                    for (opening, (member, opponent)) in circle_round(&order, round).into_iter().enumerate() {
                        add(opening, member, opponent);
                    }
                }
                Opponents::Pairs(pairs) => {
                    for (opening, &[member, other]) in pairs.iter().enumerate() {
                        add(opening, member, Opponent::Member(other));
                    }
                }
                Opponents::Fixed(contestants) => {
                    for (opening, &contestant) in contestants.iter().enumerate() {
                        (0..members).for_each(|member| add(opening, member, Opponent::Fixed(contestant)));
                    }
                }
            }
        }
        meetings
    }
}

impl<'a> Meeting<'a> {
    fn contestants(&self, members: &'a [impl Contestant]) -> [&'a dyn Contestant; 2] {
        match self.opponent {
            Opponent::Member(other) | Opponent::StandIn(other) => [&members[self.member], &members[other]],
            Opponent::Fixed(contestant) => [&members[self.member], contestant],
        }
    }

    fn pair(&self, members: &'a [impl Contestant]) -> Pair<'a> {
        let contestants = self.contestants(members);
        let [own, others] = contestants.map(Contestant::only_rules);
        let rules = own.or(others).unwrap_or_default();
        assert!(others.is_none_or(|other| other == rules), "the players' rules differ");
        let number = self.seed.stream(Purpose::Openings, 0).random_range(0..OPENING_COUNT);
        Pair { opening: numbered_opening(rules, number), contestants, seed: self.seed }
    }
}

fn numbered_opening(rules: Rules, number: usize) -> Checkers {
    let openings = OPENINGS[rules as usize].get_or_init(|| vec![OnceLock::new(); OPENING_COUNT]);
    openings[number]
        .get_or_init(|| selection_opening(rules, &mut Seed(0).stream(Purpose::Select, number)))
        .clone()
}

/// The plies of a game, and the captures and kings of Black and of White.
type Counts = (u16, [[u8; 2]; 2]);

fn conduct_in(pair: &Pair, Record { game, .. }: Record<Checkers>) -> Counts {
    let start = pair.opening.moves().len();
    let mut sides = [[0; 2]; 2];
    for (positions, played) in game.positions().windows(2).zip(game.moves()).skip(start) {
        let [captures, kings] = &mut sides[usize::from(positions[0].turn() == Color::White)];
        *captures += played.captured().count() as u8;
        *kings += u8::from(positions[1].kings_of_each()[1] > positions[0].kings_of_each()[0]);
    }
    ((game.moves().len() - start) as u16, sides)
}

/// Each member's totals over the games that count for it.
fn conduct_of_members(
    members: usize,
    meetings: &[Meeting],
    played: &[(PairResult, [Counts; 2])],
) -> Vec<Conduct> {
    let mut all = vec![Conduct::default(); members];
    for (meeting, (result, games)) in meetings.iter().zip(played) {
        let mut add = |member: usize, tally: Tally, first_side: usize| {
            let conduct = &mut all[member];
            conduct.tally += tally;
            for (game, &(plies, sides)) in games.iter().enumerate() {
                let [captures, kings] = sides[first_side ^ game];
                conduct.plies += u64::from(plies);
                conduct.captures += u64::from(captures);
                conduct.kings += u64::from(kings);
            }
        };
        add(meeting.member, result.tally(), 0);
        if let Opponent::Member(other) = meeting.opponent {
            add(other, result.tally().reversed(), 1);
        }
    }
    all
}

/// One round of a round robin by the circle method: all seats but the last turn, and opposite seats meet.
fn circle_round<'a>(order: &[usize], round: usize) -> Vec<(usize, Opponent<'a>)> {
    if order.len() < 2 {
        return Vec::new();
    }
    let turning = (order.len() - 1) | 1;
    let seat = |place: usize| order[(round + place) % turning];
    let last = order.get(turning).map_or_else(|| Opponent::StandIn(seat(1)), |&last| Opponent::Member(last));
    let opposite = (1..=turning / 2).map(|place| (seat(place), Opponent::Member(seat(turning - place))));
    opposite.chain([(seat(0), last)]).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::arena::Adjudicator;
    use crate::network::{Architecture, Genome, Kind, Network};
    use crate::search::Limit;
    use crate::support::Stop;

    #[test]
    fn each_round_scores_every_member_once_and_no_pair_meets_twice() {
        for count in 2..=9 {
            let order = Vec::from_iter(0..count);
            let mut met = HashSet::new();
            for round in 0..(count - 1) | 1 {
                let mut scored = Vec::new();
                for (member, opponent) in circle_round(&order, round) {
                    scored.push(member);
                    if let Opponent::Member(other) = opponent {
                        scored.push(other);
                        assert!(met.insert([member.min(other), member.max(other)]));
                    }
                    assert!(!matches!(opponent, Opponent::StandIn(other) if other == member));
                }
                scored.sort_unstable();
                assert_eq!(scored, order);
            }
            assert_eq!(met.len(), count * (count - 1) / 2);
        }
    }

    #[test]
    fn a_member_that_gives_its_pieces_away_is_the_least_fit() {
        let counter = Genome::piece_counter(&Architecture::without_patterns(Kind::PieceSquare, &[1], &[]));
        let mut generous = counter.clone();
        generous.weights *= -1.0;
        let members = [counter.clone(), generous, counter].map(Network::new);
        let mut tournament = FitnessTournament::new(Opponents::Peers, 3, 1);
        let stop = Stop::default();
        let adjudicator = Adjudicator::with_stall_plies(20);
        let runner = MatchRunner::new(Limit::Depth(2)).with_adjudicator(adjudicator).with_stop(stop.clone());
        let fitness = tournament.play(&members, &runner).unwrap();
        assert_eq!((fitness.scores[1], fitness.games), (0.0, 12));
        let [sound, generous] = [fitness.members[0], fitness.members[1]];
        assert_eq!((generous.tally.losses(), generous.tally.games()), (6, 6));
        assert!(
            sound.captures > 2 * generous.captures && sound.kings > generous.kings && generous.plies > 60
        );
        tournament.opponents = Opponents::Pairs(vec![[1, 2]]);
        assert_eq!(tournament.play(&members, &runner).unwrap().scores, [0.5, 0.0, 1.0]);
        stop.raise();
        assert!(tournament.play(&members, &runner).is_err());
    }
}
