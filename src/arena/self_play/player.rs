//! One game of a player against itself, and what each position in it turned out to be worth.
//!
//! Every move is scored by the exact search, and the values are backed up by minimax as the game goes on. If a recent
//! move then looks worse than another that was open, it is taken back, as in best-first minimax (Korf and Chickering).
//! So a shallow player's blunders teach it about the line that refutes them, and do not decide its games.

use std::ops::Range;

use rand::Rng;

use crate::arena::adjudicator::stalled_result;
use crate::checkers::{Checkers, Move, MoveList, Position};
use crate::game::{Game, Outcome, Score, SearchStats};
use crate::network::expected_results;
use crate::network::kernel::{Floats, LANES};
use crate::search::{Evaluator, Exact};
use crate::support::Stop;
use crate::support::seed::Stream;

/// A move is taken back once another is better by this much, where a win is 1 and a loss -1.
const REGRET: f32 = 0.08;

/// This share of the games is played to the end, or nothing would show how the resigned ones go on.
const NEVER_RESIGNED: f32 = 0.15;

/// A bonus that outweighs any value.
const OVERRIDING: f32 = 9.0;

/// No more is taken back in a game that has made this many moves.
const MOST_MOVES: usize = 2000;

/// How games are played and judged. The presets explain each field, under the same name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    pub depth: u32,
    pub exploration: f32,
    pub variety: f32,
    pub take_backs: usize,
    pub resignation: f32,
    pub stall_plies: usize,
    pub stall_credit: f32,
    pub result_weight: f32,
    pub discount: f32,
}

/// A position that has been played, or that a move from one would lead to. Values are for its side to move.
struct Node {
    position: Position,
    /// The move that leads to it.
    played: Option<Move>,
    /// Plies since a capture or a man's move.
    quiet_plies: usize,
    /// What the search gave it before it was played, and the result that this predicts.
    score: Score,
    predicted: f32,
    /// That prediction, corrected by what was played from here.
    value: f32,
    /// What makes the move to it more or less attractive than its value does.
    bonus: f32,
    is_over: bool,
    /// Empty until it is played.
    children: Range<usize>,
}

impl Node {
    fn new(position: Position, played: Option<Move>, quiet_plies: usize, score: Score) -> Node {
        let (predicted, value, bonus) = (0.0, 0.0, 0.0);
        Node { position, played, quiet_plies, score, predicted, value, bonus, is_over: false, children: 0..0 }
    }

    /// For the side that would move to it.
    fn appeal(&self) -> f32 {
        self.bonus - self.value
    }
}

/// A position of the game as it stands, with the best that its other moves offer.
#[derive(Clone, Copy)]
struct Ply {
    node: usize,
    others_value: f32,
    others_appeal: f32,
}

/// One move of a finished game. The figures are for its mover.
pub(crate) struct Turn {
    pub position: Position,
    /// The search's score of the best move, and that move's value in hindsight.
    pub score: Score,
    pub target: f32,
    pub played: Move,
}

pub(crate) struct SelfPlayer<E> {
    style: Style,
    search: Exact<E>,
    stop: Stop,
    nodes: Vec<Node>,
    /// The nodes that have been played, in that order, whether or not they were taken back.
    played: Vec<usize>,
    /// The game up to `current`.
    line: Vec<Ply>,
    current: usize,
}

impl<E: Evaluator> SelfPlayer<E> {
    pub fn new(evaluator: E, style: Style, stop: &Stop) -> SelfPlayer<E> {
        let search = Exact::new(evaluator).with_stop(stop.clone());
        SelfPlayer {
            style,
            search,
            stop: stop.clone(),
            nodes: Vec::new(),
            played: Vec::new(),
            line: Vec::new(),
            current: 0,
        }
    }

    pub fn stats(&self) -> SearchStats {
        self.search.stats
    }

    /// Plays a game from `start`, in place of the last one.
    pub fn play(&mut self, start: &Position, stream: &mut Stream) {
        self.nodes.clear();
        self.played.clear();
        self.line.clear();
        self.current = 0;
        self.nodes.push(Node::new(*start, None, 0, self.search.value(start, self.style.depth - 1)));
        self.predict(0..1);

        let may_resign = stream.random::<f32>() >= NEVER_RESIGNED;
        // The moves before this ply can no longer be taken back.
        let mut settled = 0;
        while !self.stop.is_raised() && !self.ends_here() {
            if self.nodes[self.current].children.is_empty() {
                self.expand(stream);
                let open = if self.played.len() < MOST_MOVES { self.style.take_backs } else { 0 };
                settled = settled.max(self.line.len().saturating_sub(open));
                self.back_up(settled);
            }
            if may_resign && self.nodes[self.current].value.abs() > self.style.resignation {
                break;
            }
            self.choose();
        }
        for index in (0..self.played.len()).rev() {
            self.revalue(self.played[index], self.best_value(self.played[index]));
        }
    }

    /// Whether the game is over at the current position, whose value is then its result.
    fn ends_here(&mut self) -> bool {
        let node = &mut self.nodes[self.current];
        // With a capture due, the count of pieces is about to change.
        if node.quiet_plies >= self.style.stall_plies && !node.position.must_capture() {
            node.value = self.style.stall_credit * stalled_result(&node.position) as f32;
            node.is_over = true;
        }
        if !node.position.has_move() {
            (node.value, node.is_over) = (-1.0, true);
        }
        node.is_over
    }

    /// Scores each move of the current position.
    fn expand(&mut self, stream: &mut Stream) {
        let Node { position, quiet_plies, score, .. } = self.nodes[self.current];
        let mut moves = MoveList::new();
        position.generate(&mut moves);
        let children = self.nodes.len()..self.nodes.len() + moves.len();
        for &played in &moves {
            let next = position.after(played);
            let quiet_plies = if position.is_reversible(played) { quiet_plies + 1 } else { 0 };
            let mut earlier = self.line.iter().rev().take(quiet_plies.saturating_sub(1)).step_by(2);
            let is_repetition = quiet_plies >= 4 && earlier.any(|ply| self.nodes[ply.node].position == next);
            let score = match () {
                _ if is_repetition => Score::DRAW,
                // The search that scored this position has made a forced capture at no cost in depth.
                _ if moves.len() == 1 && played.is_capture() => score.after_the_move(),
                _ => self.search.value(&next, self.style.depth - 1),
            };
            // A high power leaves most moves as they are, and gives a few a real chance.
            let bonus = self.style.variety * (0..4).fold(stream.random::<f32>(), |power, _| power * power);
            self.nodes.push(Node {
                bonus,
                is_over: is_repetition,
                ..Node::new(next, Some(played), quiet_plies, score)
            });
        }
        self.predict(children.clone());
        if stream.random::<f32>() < self.style.exploration {
            self.nodes[stream.random_range(children.clone())].bonus = OVERRIDING;
        }
        self.nodes[self.current].children = children;
        self.played.push(self.current);
    }

    fn predict(&mut self, nodes: Range<usize>) {
        for nodes in self.nodes[nodes].chunks_mut(LANES) {
            let mut men = Floats::default();
            men.0.iter_mut().zip(&*nodes).for_each(|(men, node)| *men = node.score.men());
            for (node, predicted) in nodes.iter_mut().zip(expected_results(men).0) {
                (node.predicted, node.value) = (predicted, predicted);
            }
        }
    }

    /// Carries the current value back as far as the ply `settled`, and takes back the first move that is regretted.
    fn back_up(&mut self, settled: usize) {
        self.revalue(self.current, self.best_value(self.current));
        let mut next = self.current;
        let mut regretted = None;
        for index in (settled..self.line.len()).rev() {
            let Ply { node, others_value, others_appeal } = self.line[index];
            if others_appeal > self.nodes[next].appeal() + REGRET {
                regretted = Some(index);
            }
            self.revalue(node, self.style.discount * others_value.max(-self.nodes[next].value));
            next = node;
        }
        if let Some(index) = regretted {
            self.current = self.line[index].node;
            self.line.truncate(index);
        }
    }

    fn best_value(&self, node: usize) -> f32 {
        let children = &self.nodes[self.nodes[node].children.clone()];
        self.style.discount * children.iter().map(|child| -child.value).fold(-1.0, f32::max)
    }

    /// One step of TD(λ). Where there was no choice, or a capture, the prediction adds nothing to the moves' values.
    fn revalue(&mut self, node: usize, best_value: f32) {
        let is_capture = self.nodes[self.nodes[node].children.start].played.is_some_and(Move::is_capture);
        let node = &mut self.nodes[node];
        let share = if is_capture || node.children.len() == 1 { 1.0 } else { self.style.result_weight };
        node.value = node.predicted + share * (best_value - node.predicted);
    }

    /// Plays the move with the most appeal. The first wins a tie.
    fn choose(&mut self) {
        let children = self.nodes[self.current].children.clone();
        let mut chosen = children.start;
        for child in children.clone() {
            let is_better = self.nodes[child].appeal() > self.nodes[chosen].appeal();
            chosen = std::hint::select_unpredictable(is_better, child, chosen);
        }
        let mut ply = Ply { node: self.current, others_value: f32::MIN, others_appeal: f32::MIN };
        for child in children {
            let handicap = if child == chosen { f32::MAX } else { 0.0 };
            ply.others_value = ply.others_value.max(-self.nodes[child].value - handicap);
            ply.others_appeal = ply.others_appeal.max(self.nodes[child].appeal() - handicap);
        }
        self.line.push(ply);
        self.current = chosen;
    }
}

/// The last game.
impl<E: Evaluator> SelfPlayer<E> {
    /// Each position that was played, even if it was taken back, with the value of its best move in hindsight.
    pub fn lessons(&self) -> impl Iterator<Item = (&Position, f32)> {
        self.played.iter().map(|&node| (&self.nodes[node].position, self.best_value(node)))
    }

    /// Part of a win counts as a win, and so does a resignation.
    pub fn outcome(&self) -> Outcome {
        let Node { position, value, .. } = self.nodes[self.current];
        match value {
            0.0 => Outcome::Draw,
            ..0.0 => Outcome::Win((!position.turn()).into()),
            _ => Outcome::Win(position.turn().into()),
        }
    }

    /// Each move that was not taken back.
    pub fn turns(&self) -> impl Iterator<Item = Turn> {
        let nexts = self.line.iter().skip(1).map(|ply| ply.node).chain([self.current]);
        self.line.iter().zip(nexts).map(|(&Ply { node, .. }, next)| {
            let Node { position, ref children, .. } = self.nodes[node];
            let scores = self.nodes[children.clone()].iter().map(|child| child.score.for_the_move());
            let played = self.nodes[next].played.expect("a move leads to it");
            Turn {
                position,
                score: scores.max().expect("it has a move"),
                target: self.best_value(node),
                played,
            }
        })
    }

    /// `opening`, which led to the start, with the moves that were not taken back.
    pub fn game(&self, mut opening: Checkers) -> Checkers {
        self.turns().for_each(|turn| opening.play(turn.played));
        opening
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::SelfPlay;
    use crate::network::expected_result;
    use crate::search::Count;
    use crate::support::seed::{Purpose, Seed};

    fn played(fen: &str, style: Style) -> SelfPlayer<Count> {
        let mut player = SelfPlayer::new(Count, style, &Stop::default());
        player.play(&fen.parse().unwrap(), &mut Seed(1).stream(Purpose::Play, 0));
        player
    }

    fn greedy() -> Style {
        Style { exploration: 0.0, discount: 1.0, ..SelfPlay::new(1, 1).style() }
    }

    #[test]
    fn a_win_is_backed_up_and_blended_with_each_prediction() {
        let player = played("B:W18:B14", greedy());
        assert_eq!(
            (player.outcome(), Vec::from_iter(player.lessons().map(|(_, target)| target))),
            (Outcome::Win(crate::game::Side::First), vec![1.0])
        );

        let stalling = Style { stall_plies: 2, stall_credit: 0.25, result_weight: 0.5, ..greedy() };
        let player = played("B:WK32:BK1,K4", stalling);
        let [(_, first), (_, second)] = Vec::from_iter(player.lessons())[..] else {
            panic!("two plies stall")
        };
        // White's move ends the game as a quarter of a loss, and Black falls back on a move that it has not tried.
        assert_eq!((first, second), (expected_result(1.3), -0.25));
    }

    #[test]
    fn regretted_moves_are_taken_back_and_still_teach() {
        let start = "B:W21-32:B1-12";
        let [plain, careful] =
            [0, 4].map(|take_backs| played(start, Style { take_backs, variety: 0.4, ..greedy() }));
        assert_eq!(plain.lessons().count(), plain.turns().count());
        assert!(careful.lessons().count() > careful.turns().count());
        let game = careful.game(Checkers::default());
        assert!(
            game.positions()
                .iter()
                .zip(game.moves())
                .all(|(position, played)| position.legal_moves().contains(played))
        );
    }
}
