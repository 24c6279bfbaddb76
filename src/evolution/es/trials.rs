//! One game of the parent, with a contest between mutants at each close choice.

use ndarray::Array1;
use rand::Rng;

use super::Es;
use super::brood::{Brood, Leaf, Noise};
use crate::arena::random_opening;
use crate::checkers::{Checkers, Move, MoveList, Position};
use crate::game::{Game, Outcome};
use crate::network::{Network, expected_result};
use crate::search::{Effort, Exact, NetworkEvaluator, Score};
use crate::seed::Stream;

const OPENING_PLIES: std::ops::RangeInclusive<usize> = 2..=13;

/// A game is left after this many plies without progress.
const STALL_PLIES: usize = 20;

/// A contest in which fewer mutants than this dissent is not worth playing out.
const LEAST_DISSENT: f32 = 0.03;

/// No mutant overturns a gap of this many times the mutation size, in men.
const WIDEST_GAP: f32 = 16.0;

/// What one game's contests came to.
pub(super) struct Trials {
    /// The sum over contests of the mutations, weighted by fitness above the brood's mean.
    pub blend: Array1<f32>,
    pub contests: u64,
    /// The sum over contests of the standard deviation of fitness.
    pub fitness_spread: f32,
    pub drawn: bool,
    pub effort: Effort,
}

struct Line {
    first: Move,
    score: Score,
}

impl Trials {
    pub fn play(settings: &Es, parent: &Network, noise: &Noise, mut stream: Stream) -> Trials {
        let blend = Array1::zeros(parent.genome().weights.len());
        let mut trials =
            Trials { blend, contests: 0, fitness_spread: 0.0, drawn: false, effort: Effort::default() };
        let mut search = Exact::new(NetworkEvaluator::new(parent));
        let mut brood = Brood::new(parent.genome(), noise, settings.mutation_size);
        let mut game = random_opening(stream.random_range(OPENING_PLIES), &mut stream);
        let mut lines = Vec::new();

        while game.outcome().is_none() && game.quiet_plies() < STALL_PLIES {
            rank_lines(&mut search, &game, &mut lines);
            let best = &lines[0];
            let close =
                |line: &&Line| best.score.men() - line.score.men() < WIDEST_GAP * settings.mutation_size;
            let mut main_line = None;
            for other in lines.iter().take(settings.lines).skip(1).filter(close) {
                let Some(leaves) = [best, other]
                    .map(|line| leaf(&mut search, game.position(), line.first))
                    .into_iter()
                    .collect::<Option<Vec<_>>>()
                else {
                    continue;
                };
                let loyal = brood.choose([leaves[0], leaves[1]], &mut stream);
                if !(LEAST_DISSENT..=1.0 - LEAST_DISSENT).contains(&loyal) {
                    continue;
                }
                let main = *main_line.get_or_insert_with(|| play_on(settings, &mut search, leaves[0]));
                let advantage = main - play_on(settings, &mut search, leaves[1]);
                brood.blend(advantage, trials.blend.as_slice_mut().expect("the blend is contiguous"));
                trials.contests += 1;
                trials.fitness_spread += advantage.abs() * (loyal * (1.0 - loyal)).sqrt();
            }
            let fresh =
                lines.iter().find(|line| !game.recurrable().contains(&game.position().after(line.first)));
            game.play(fresh.unwrap_or(best).first);
        }
        Trials { drawn: !matches!(game.outcome(), Some(Outcome::Win(_))), effort: search.effort, ..trials }
    }
}

/// Each move with the score of its captures played out, the best first.
fn rank_lines(search: &mut Exact<NetworkEvaluator>, game: &Checkers, lines: &mut Vec<Line>) {
    let mut moves = MoveList::new();
    game.position().generate(&mut moves);
    lines.clear();
    lines.extend(
        moves.iter().map(|&first| Line { first, score: -search.value(&game.position().after(first), 0) }),
    );
    lines.sort_by_key(|line| -line.score);
}

/// Where the captures after `first` end, unless the game ends first.
fn leaf(search: &mut Exact<NetworkEvaluator>, root: &Position, first: Move) -> Option<Leaf> {
    let mut position = root.after(first);
    while position.must_capture() {
        position = position.after(position.only_move().or_else(|| Some(search.best(&position, 0, &[])?.0))?);
    }
    let sign = if position.turn() == root.turn() { 1.0 } else { -1.0 };
    (!position.steps().is_empty()).then_some(Leaf { position, sign })
}

/// How a line turns out for the side that chose it, when the parent plays both sides on and then judges.
fn play_on(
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
