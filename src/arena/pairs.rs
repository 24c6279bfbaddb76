//! Each opening played from both sides, under the referee.

use rayon::prelude::*;

use super::{Tally, selection_opening};
use crate::checkers::Checkers;
use crate::executor::Executor;
use crate::game::Player;
use crate::game::{Referee, Side};
use crate::search::{Evaluator, SearchStats, Searcher};
use crate::seed::{Purpose, Seed};

/// Plays each opening twice on all threads, and returns `a`'s results. Each game gets new players.
pub fn play_match<A: Player<Checkers>, B: Player<Checkers>>(
    openings: &[Checkers],
    a: impl Fn() -> A + Sync,
    b: impl Fn() -> B + Sync,
) -> Tally {
    tally(openings.par_iter().map(|opening| play_pair(opening, &a, &b, |_, _| {})).collect())
}

fn tally(pairs: Vec<[u8; 2]>) -> Tally {
    let mut tally = Tally::default();
    pairs.into_iter().for_each(|pair| tally.add_pair(pair.map(usize::from)));
    tally
}

/// `a` and `b` in the order Black, White, when `a` takes `side`.
fn seated<T>(side: Side, a: T, b: T) -> (T, T) {
    if side == Side::First { (a, b) } else { (b, a) }
}

/// The half-points that `a` takes from each side.
fn play_pair<A: Player<Checkers>, B: Player<Checkers>>(
    opening: &Checkers,
    a: impl Fn() -> A,
    b: impl Fn() -> B,
    mut finished: impl FnMut(A, B),
) -> [u8; 2] {
    [Side::First, Side::Second].map(|side| {
        let (mut a, mut b) = (a(), b());
        let (black, white) = seated::<&mut dyn Player<Checkers>>(side, &mut a, &mut b);
        let outcome = Referee::new().play(opening.clone(), black, white).outcome;
        finished(a, b);
        outcome.half_points(side) as u8
    })
}

/// A match inside a run.
pub(crate) struct Contest {
    pub tally: Tally,
    pub stats: SearchStats,
}

/// Plays `pairs` selection openings, and counts the work as well as `a`'s results.
pub(crate) fn contest<A: Evaluator, B: Evaluator>(
    executor: Executor,
    pairs: usize,
    seed: Seed,
    a: impl Fn() -> Searcher<A> + Sync,
    b: impl Fn() -> Searcher<B> + Sync,
) -> Contest {
    let job = |index| {
        let opening = selection_opening(&mut seed.stream(Purpose::Openings, index));
        let mut stats = SearchStats::default();
        let pair = play_pair(&opening, &a, &b, |a, b| stats += [a.stats(), b.stats()].into_iter().sum());
        (pair, stats)
    };
    let (pairs, stats) = executor.map_reduce(pairs, job, |played| {
        (played.iter().map(|&(pair, _)| pair).collect(), played.iter().map(|&(_, stats)| stats).sum())
    });
    Contest { tally: tally(pairs), stats }
}
