//! The search for node and time limits: iterative deepening and principal-variation search, with a hash
//! table, history ordering and the draw rules.

use std::time::Instant;

use arrayvec::ArrayVec;

use super::exact::{DEEPEST, LONGEST_LINE};
use super::table::{Bound, Entry, Table};
use super::{Evaluator, Score, Stop};
use crate::checkers::{Checkers, Move, MoveList, Position, QUIET_PLY_LIMIT};

/// The clock and the stop flag are read once in this many nodes.
const NODES_PER_CHECK: u64 = 256;

/// What lasts from one move to the next.
pub(super) struct Engine {
    table: Table,
    /// How well each move has done, by side, starting square and ending square.
    history: Box<[[[i32; 32]; 32]; 2]>,
}

pub(super) struct Budget {
    pub nodes: u64,
    /// No new depth starts after this.
    pub last_start: Option<Instant>,
    pub deadline: Option<Instant>,
    pub stop: Option<Stop>,
}

pub(super) struct Found {
    pub best: Move,
    pub score: Score,
    pub depth: u32,
    pub nodes: u64,
}

struct Search<'a, E> {
    engine: &'a mut Engine,
    evaluator: &'a mut E,
    budget: &'a Budget,
    /// The game's positions that could recur, then the line that leads to the current node.
    line: Vec<Position>,
    nodes: u64,
    /// The best move of the deepest search that finished with at least one move.
    root: Option<(Move, Score)>,
}

/// The place of a node in the tree.
#[derive(Clone, Copy)]
struct Node {
    depth: u32,
    ply: usize,
    quiet_plies: usize,
}

impl Engine {
    pub fn new() -> Engine {
        Engine { table: Table::new(), history: Box::new([[[0; 32]; 32]; 2]) }
    }

    pub fn search(
        &mut self,
        evaluator: &mut impl Evaluator,
        game: &Checkers,
        budget: &Budget,
    ) -> Option<Found> {
        let moves = game.position().legal_moves();
        let mut found = Found { best: *moves.first()?, score: Score::DRAW, depth: 0, nodes: 0 };
        let mut line = game.recurrable().to_vec();
        line.pop();
        line.reserve(LONGEST_LINE);
        let mut search = Search { engine: self, evaluator, budget, line, nodes: 0, root: None };
        for depth in 1..=DEEPEST {
            let root = Node { depth, ply: 0, quiet_plies: game.quiet_plies() };
            if search.visit(game.position(), root, -Score::INFINITE, Score::INFINITE).is_none() {
                break;
            }
            found.depth = depth;
            let proved =
                search.root.and_then(|(_, score)| score.plies_to_end()).is_some_and(|plies| plies <= depth);
            let forced = moves.len() == 1 && budget.deadline.is_some();
            if proved || forced || budget.last_start.is_some_and(|last| Instant::now() >= last) {
                break;
            }
        }
        (found.best, found.score) = search.root.unwrap_or((found.best, found.score));
        Some(Found { nodes: search.nodes, ..found })
    }
}

impl<E: Evaluator> Search<'_, E> {
    /// `None` once the budget is spent.
    fn visit(&mut self, position: &Position, node: Node, alpha: Score, beta: Score) -> Option<Score> {
        if self.spent() {
            return None;
        }
        self.nodes += 1;
        let capturing = position.must_capture();
        if !capturing && position.steps().is_empty() {
            return Some(Score::loss_at(node.ply));
        }
        if node.ply > 0 && self.is_drawn(position, node.quiet_plies) {
            return Some(Score::DRAW);
        }
        if node.depth == 0 && !capturing {
            return Some(self.evaluator.evaluate(position));
        }
        self.line.push(*position);
        let score = self.expand(position, node, alpha, beta);
        self.line.pop();
        score
    }

    fn expand(&mut self, position: &Position, node: Node, alpha: Score, beta: Score) -> Option<Score> {
        let key = position.key();
        let known = if node.depth > 0 { self.engine.table.get(key, node.ply) } else { None };
        if let Some(Entry { score, bound, depth, .. }) = known
            && beta == alpha.plus(1)
            && u32::from(depth) >= node.depth
            && (bound == Bound::Exact || (bound == Bound::Lower) == (score >= beta))
        {
            return Some(score);
        }

        let mut moves = MoveList::new();
        position.generate(&mut moves);
        let order = self.order(position, &moves, known.map(|entry| entry.best), node.ply);
        let depth =
            if moves.len() == 1 && moves[0].is_capture() { node.depth } else { node.depth.saturating_sub(1) };
        let mut best = (-Score::INFINITE, order[0].1);
        for (rank, &(_, index)) in order.iter().enumerate() {
            let candidate = moves[usize::from(index)];
            let quiet_plies = if position.is_reversible(candidate) { node.quiet_plies + 1 } else { 0 };
            let (next, below) = (position.after(candidate), Node { depth, ply: node.ply + 1, quiet_plies });
            let to_beat = alpha.max(best.0);
            let ceiling = if rank == 0 { beta } else { to_beat.plus(1) };
            let mut score = -self.visit(&next, below, -ceiling, -to_beat)?;
            if score >= ceiling && score < beta {
                score = -self.visit(&next, below, -beta, -to_beat)?;
            }
            if score > best.0 {
                best = (score, index);
                if node.ply == 0 {
                    self.root = Some((candidate, score));
                }
            }
            if score >= beta {
                for &(_, tried) in &order[..=rank] {
                    self.credit(position, moves[usize::from(tried)], node.depth, tried == index);
                }
                break;
            }
        }

        let bound = match best.0 {
            score if score >= beta => Bound::Lower,
            score if score > alpha => Bound::Exact,
            _ => Bound::Upper,
        };
        if node.depth > 0 {
            self.engine.table.put(
                key,
                node.ply,
                Entry { score: best.0, bound, depth: node.depth as u8, best: best.1 },
            );
        }
        Some(best.0)
    }

    /// The indices of `moves` with their sort keys, the most promising first.
    fn order(
        &self,
        position: &Position,
        moves: &MoveList,
        hashed: Option<u8>,
        ply: usize,
    ) -> ArrayVec<(i32, u8), 160> {
        // At the root the last depth's move must come first, or a search cut short could drop it.
        let previous = self.root.filter(|_| ply == 0).map(|(best, _)| best);
        let history = &self.engine.history[position.turn() as usize];
        let keyed = moves.iter().zip(0..).map(|(&candidate, index)| match candidate {
            _ if previous == Some(candidate) => (i32::MIN, index),
            _ if hashed == Some(index) => (i32::MIN + 1, index),
            _ => (-history[candidate.from().bit()][candidate.to().bit()], index),
        });
        let mut order: ArrayVec<_, 160> = keyed.collect();
        order.sort_unstable();
        order
    }

    fn credit(&mut self, position: &Position, tried: Move, depth: u32, refuted: bool) {
        const LARGEST: i32 = 1 << 14;
        let size = (16 * depth * depth).min(2048) as i32;
        let entry = &mut self.engine.history[position.turn() as usize][tried.from().bit()][tried.to().bit()];
        *entry += if refuted { size } else { -size } - *entry * size / LARGEST;
    }

    /// One repetition counts: a side that could improve on it would have done so the first time.
    fn is_drawn(&self, position: &Position, quiet_plies: usize) -> bool {
        quiet_plies >= QUIET_PLY_LIMIT
            || self.line.iter().rev().take(quiet_plies).skip(3).step_by(2).any(|seen| seen == position)
    }

    fn spent(&self) -> bool {
        self.nodes >= self.budget.nodes
            || self.nodes % NODES_PER_CHECK == NODES_PER_CHECK - 1
                && (self.budget.deadline.is_some_and(|deadline| Instant::now() >= deadline)
                    || self.budget.stop.as_ref().is_some_and(Stop::is_raised))
    }
}
