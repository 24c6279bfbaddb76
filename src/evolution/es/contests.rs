//! One game of the parent, with a contest between mutants at each close choice.

use rand::Rng;
use serde::{Deserialize, Serialize};

use super::Es;
use super::mutants::{Leaf, Mutants, Noise};
use crate::arena::random_opening;
use crate::checkers::{Checkers, Move, MoveList, Position};
use crate::game::{Game, Outcome};
use crate::network::{Network, expected_result};
use crate::search::{Exact, NetworkEvaluator, Score, SearchStats, Stop};
use crate::seed::Stream;

const OPENING_PLIES: std::ops::RangeInclusive<usize> = 2..=13;

/// A game is left after this many plies without progress.
const STALL_PLIES: usize = 20;

/// A contest in which the minority is smaller than this share is not worth playing out.
const LEAST_MINORITY: f32 = 0.03;

/// No mutant overturns a gap of this many times the mutation size, in men.
const WIDEST_GAP: f32 = 16.0;

/// The search gradient, as the contests of one game or of several estimate it.
#[derive(Serialize, Deserialize)]
pub(super) struct Estimate {
    /// The sum over contests of the mutations, weighted by fitness above the mutants' mean.
    pub blend: Vec<f32>,
    pub contests: Contests,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Contests {
    pub count: u64,
    /// The sum over contests of the standard deviation of fitness.
    pub fitness_spread: f32,
    pub drawn_games: u64,
    pub search: SearchStats,
}

struct Line {
    first: Move,
    score: Score,
}

impl Estimate {
    /// The sum of `games`, and their contests counted on from `earlier`.
    pub fn sum(earlier: Contests, games: Vec<Estimate>) -> Estimate {
        let mut all = Estimate { blend: vec![0.0; games[0].blend.len()], contests: earlier };
        for Estimate { blend, contests } in games {
            all.blend.iter_mut().zip(blend).for_each(|(sum, term)| *sum += term);
            all.contests.count += contests.count;
            all.contests.fitness_spread += contests.fitness_spread;
            all.contests.drawn_games += contests.drawn_games;
            all.contests.search += contests.search;
        }
        all
    }

    pub fn play(settings: &Es, parent: &Network, noise: &Noise, mut stream: Stream, stop: &Stop) -> Estimate {
        let (mut blend, mut contests) = (vec![0.0; parent.genome().weights.len()], Contests::default());
        let mut search = Exact::new(NetworkEvaluator::new(parent)).with_stop(stop.clone());
        let mut mutants = Mutants::new(parent.genome(), noise, settings.mutation_size);
        let mut game = random_opening(stream.random_range(OPENING_PLIES), &mut stream);
        let mut lines = Vec::new();

        while game.outcome().is_none() && game.quiet_plies() < STALL_PLIES && !stop.is_raised() {
            let replies = stream.random_range(0..settings.line_plies);
            rank_lines(&mut search, &game, replies, &mut lines);
            let best = &lines[0];
            let close =
                |line: &&Line| best.score.men() - line.score.men() < WIDEST_GAP * settings.mutation_size;
            let (mut main_leaf, mut main_line) = (None, None);
            for other in lines.iter().take(settings.lines).skip(1).filter(close) {
                let mut end_of = |line: &Line| leaf(&mut search, game.position(), line.first, replies);
                let ends = main_leaf.get_or_insert_with(|| end_of(best)).zip(end_of(other));
                let Some(leaves) = ends.map(<[Leaf; 2]>::from) else { continue };
                let share_for_first = mutants.choose(leaves, &mut stream);
                if !(LEAST_MINORITY..=1.0 - LEAST_MINORITY).contains(&share_for_first) {
                    continue;
                }
                let main = *main_line.get_or_insert_with(|| playout(settings, &mut search, leaves[0]));
                let advantage = main - playout(settings, &mut search, leaves[1]);
                mutants.blend(advantage, &mut blend);
                contests.count += 1;
                contests.fitness_spread +=
                    advantage.abs() * (share_for_first * (1.0 - share_for_first)).sqrt();
            }
            let fresh =
                lines.iter().find(|line| !game.recurrable().contains(&game.position().after(line.first)));
            game.play(fresh.unwrap_or(best).first);
        }
        let drawn_games = u64::from(!matches!(game.outcome(), Some(Outcome::Win(_))));
        Estimate { blend, contests: Contests { drawn_games, search: search.stats, ..contests } }
    }
}

/// Each move with its score after `replies` more plies, the best first.
fn rank_lines(search: &mut Exact<NetworkEvaluator>, game: &Checkers, replies: u32, lines: &mut Vec<Line>) {
    let mut moves = MoveList::new();
    game.position().generate(&mut moves);
    lines.clear();
    lines.extend(
        moves
            .iter()
            .map(|&first| Line { first, score: -search.value(&game.position().after(first), replies) }),
    );
    lines.sort_by_key(|line| -line.score);
}

/// The position that gives `first` its score, unless the game ends before it.
fn leaf(
    search: &mut Exact<NetworkEvaluator>,
    root: &Position,
    first: Move,
    mut replies: u32,
) -> Option<Leaf> {
    let mut position = root.after(first);
    while replies > 0 || position.must_capture() {
        let only = position.only_move();
        let chosen = only.or_else(|| Some(search.best(&position, replies, &[])?.0))?;
        replies = replies.saturating_sub(u32::from(!only.is_some_and(Move::is_capture)));
        position = position.after(chosen);
    }
    let sign = if position.turn() == root.turn() { 1.0 } else { -1.0 };
    (!position.steps().is_empty()).then_some(Leaf { position, sign })
}

/// How a line turns out for the side that chose it, when the parent plays both sides on and then judges.
fn playout(
    settings: &Es,
    search: &mut Exact<NetworkEvaluator>,
    Leaf { mut position, mut sign }: Leaf,
) -> f32 {
    // Both lines end with the same side to move, so that the value of the move cancels.
    for _ in 0..settings.playout_plies + usize::from(sign > 0.0) {
        let chosen = position.only_move().or_else(|| Some(search.best(&position, settings.depth, &[])?.0));
        let Some(chosen) = chosen else { return -sign };
        (position, sign) = (position.after(chosen), -sign);
    }
    sign * expected_result(search.value(&position, settings.depth).men())
}
