//! The tree below the root: principal-variation search, with its reductions, pruning and extensions.
//!
//! No guess prunes a defence away, so a score that claims a proof is one.

use arrayvec::ArrayVec;

use super::order::Label;
use super::selectivity::{self, LateMove, PROBCUT_DEPTH, STATIC_PRUNING_DEPTH};
use super::table::{Bound, TableEntry};
use super::{Shared, Worker};
use crate::checkers::{Checkers, Move, MoveList, Position, QUIET_PLY_LIMIT};
use crate::search::exact::LONGEST_LINE;
use crate::search::{Evaluator, Score, SearchStats};

/// The clock and the stop flag are read once in this many nodes.
const NODES_PER_CHECK: i32 = 256;

/// A probe may have to wait for the disk, so it brings the next check this many nodes nearer.
const NODES_PER_PROBE: i32 = 16;

/// Leaves room for the longest run of captures.
const DEEPEST_PLY: usize = LONGEST_LINE - 26;

/// From here on the 40-move rule may decide a line, and the table does not know the count.
const LATE_QUIET_PLIES: usize = QUIET_PLY_LIMIT - 20;

/// The place of a node in the tree.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub depth: i32,
    pub ply: usize,
    pub quiet_plies: usize,
    pub last: Label,
    /// The rest of a known trap's line. Its moves come first, cost no depth and are never pruned.
    pub script: &'a [Move],
}

impl<'a> Node<'a> {
    /// The node that `played` leads to. `forced` if it is the only move.
    #[inline]
    pub fn below(self, position: &Position, played: Move, forced: bool) -> Node<'a> {
        let rest = self.script.strip_prefix(&[played]);
        Node {
            depth: self.depth - i32::from(!(rest.is_some() || forced && played.is_capture())),
            ply: self.ply + 1,
            quiet_plies: if position.is_reversible(played) { self.quiet_plies + 1 } else { 0 },
            last: Label::of(position, played),
            script: rest.unwrap_or_default(),
        }
    }
}

/// One thread's search of one position. A score of `None` means that the budget is spent.
pub(super) struct Tree<'a, E> {
    evaluator: &'a mut E,
    worker: &'a mut Worker,
    pub shared: &'a Shared<'a>,
    /// The game's positions that could recur, then the line that leads to the current node.
    path: Vec<Position>,
    /// For each ply, the best line from there on, last move first.
    pub lines: Vec<Vec<Move>>,
    pub stats: SearchStats,
    most_nodes: u64,
    until_check: i32,
}

impl<'a, E: Evaluator> Tree<'a, E> {
    pub fn new(
        evaluator: &'a mut E,
        worker: &'a mut Worker,
        shared: &'a Shared,
        game: &Checkers,
        most_nodes: u64,
    ) -> Self {
        let (path, lines) = (game.recurrable().to_vec(), vec![Vec::new(); LONGEST_LINE + 1]);
        Tree {
            evaluator,
            worker,
            shared,
            path,
            lines,
            stats: SearchStats::default(),
            most_nodes,
            until_check: NODES_PER_CHECK,
        }
    }

    /// The mover's score for going to `next`. Only the `first` move gets the whole window at once.
    #[inline]
    pub fn try_move(
        &mut self,
        next: &Position,
        below: Node<'a>,
        reduction: i32,
        first: bool,
        alpha: Score,
        beta: Score,
    ) -> Option<Score> {
        if !first {
            let (narrow, reduced) = (alpha.plus(1), Node { depth: below.depth - reduction, ..below });
            let mut score = -self.visit(next, reduced, -narrow, -alpha)?;
            if score > alpha && reduction > 0 {
                score = -self.visit(next, below, -narrow, -alpha)?;
            }
            if score <= alpha || narrow == beta {
                return Some(score);
            }
        }
        Some(-self.visit(next, below, -beta, -alpha)?)
    }

    fn visit(&mut self, position: &Position, node: Node<'a>, alpha: Score, beta: Score) -> Option<Score> {
        self.count_node()?;
        self.lines[node.ply].clear();
        let capturing = position.must_capture();
        if !capturing && position.steps().is_empty() {
            return Some(Score::loss_at(node.ply));
        }
        if self.is_drawn(position, node.quiet_plies) {
            return Some(Score::DRAW);
        }
        if let Some(database) =
            self.shared.endgame.filter(|database| position.piece_count() <= database.pieces())
        {
            self.until_check -= NODES_PER_PROBE;
            if let Some(verdict) = database.consult(position) {
                return Some(Score::of_verdict(verdict, node.ply));
            }
        }
        if node.depth <= 0 || node.ply >= DEEPEST_PLY {
            return match capturing {
                true => self.quiescence(position, node, alpha, beta),
                false => Some(self.evaluate(position, position.key())),
            };
        }
        // Nothing here can beat a win that is already this fast.
        if alpha >= -Score::loss_at(node.ply + 1) {
            return Some(alpha);
        }
        self.path.push(*position);
        let score = self.expand(position, node, alpha, beta);
        self.path.pop();
        score
    }

    /// Plays out the captures at the end of a line.
    fn quiescence(
        &mut self,
        position: &Position,
        node: Node<'a>,
        alpha: Score,
        beta: Score,
    ) -> Option<Score> {
        let (mut captures, mut best) = (MoveList::new(), -Score::INFINITE);
        position.generate(&mut captures);
        let below = Node { depth: 0, ply: node.ply + 1, quiet_plies: 0, script: &[], ..node };
        for &capture in &captures {
            let score = -self.visit(&position.after(capture), below, -beta, -alpha.max(best))?;
            if score > best {
                best = score;
                if score >= beta {
                    break;
                }
                self.note_line(node.ply, capture, score > alpha);
            }
        }
        Some(best)
    }

    /// Searches a node's moves, unless the table, a guess or a trial search makes that needless.
    fn expand(
        &mut self,
        position: &Position,
        mut node: Node<'a>,
        alpha: Score,
        beta: Score,
    ) -> Option<Score> {
        let (key, prunable) = (position.key(), beta == alpha.plus(1) && node.script.is_empty());
        let known = self.shared.table.get(key, node.ply);
        let known_to = |depth: i32| known.filter(|entry| i32::from(entry.depth) >= depth);
        let hashed = known.map(|entry| usize::from(entry.best));
        if let Some(entry) = known_to(node.depth)
            && prunable
            && entry.settles(beta)
            && node.quiet_plies < LATE_QUIET_PLIES
        {
            return Some(entry.score);
        }
        if prunable && !beta.is_proof() && node.depth <= STATIC_PRUNING_DEPTH && !position.must_capture() {
            let static_eval = self.evaluate(position, key);
            if selectivity::is_far_ahead(static_eval, beta, node.depth) {
                return Some(Score(beta.0.midpoint(static_eval.0)));
            }
            node.depth -= i32::from(selectivity::is_far_behind(static_eval, alpha, node.depth));
            if node.depth == 0 {
                return Some(static_eval);
            }
        }
        if prunable && !beta.is_proof() && node.depth >= PROBCUT_DEPTH {
            let (depth, margin) = selectivity::probcut(node.depth);
            let bar = beta.plus(margin);
            if known_to(depth).is_none_or(|entry| entry.bound == Bound::Lower || entry.score >= bar) {
                let (score, _) =
                    self.search_moves(position, Node { depth, ..node }, hashed, bar.plus(-1), bar)?;
                if score >= bar {
                    return Some(if score.is_proof() { score } else { score.plus(-margin) });
                }
            }
        }

        let (score, best) = self.search_moves(position, node, hashed, alpha, beta)?;
        let (bound, best) = match score {
            _ if score >= beta => (Bound::Lower, best),
            _ if score > alpha => (Bound::Exact, best),
            _ => (Bound::Upper, hashed.unwrap_or(best)),
        };
        self.shared.table.put(
            key,
            node.ply,
            TableEntry { score, bound, depth: node.depth as u8, best: best as u8 },
        );
        Some(score)
    }

    /// The best score and the index of its move.
    fn search_moves(
        &mut self,
        position: &Position,
        node: Node<'a>,
        hashed: Option<usize>,
        alpha: Score,
        beta: Score,
    ) -> Option<(Score, usize)> {
        let mut moves = MoveList::new();
        position.generate(&mut moves);
        let scripted = node.script.first().and_then(|next| moves.iter().position(|legal| legal == next));
        let queue = self.worker.order.queue(position, &moves, scripted.or(hashed), node.last);
        let (mut best, mut tried) = ((-Score::INFINITE, 0), ArrayVec::<Label, 160>::new());
        for (rank, index) in queue.enumerate() {
            let (played, next) = (moves[index], position.after(moves[index]));
            let below = node.below(position, played, moves.len() == 1);
            let mut reduction = 0;
            if rank > 0 && node.depth > 1 && !played.is_capture() && below.depth < node.depth {
                let promise = self.worker.order.promise(below.last, node.last);
                let (in_principal_node, offers_capture) = (beta > alpha.plus(1), next.must_capture());
                reduction =
                    LateMove { rank, promise, in_principal_node, offers_capture }.reduction(node.depth);
            }
            let score = self.try_move(&next, below, reduction, rank == 0, alpha.max(best.0), beta)?;
            tried.push(below.last);
            if score > best.0 {
                best = (score, index);
                if score >= beta {
                    if !played.is_capture() {
                        self.worker.order.credit(&tried, node.last, node.depth);
                    }
                    break;
                }
                self.note_line(node.ply, played, score > alpha);
            }
        }
        Some(best)
    }

    #[inline]
    fn note_line(&mut self, ply: usize, played: Move, exact: bool) {
        if exact {
            self.lines.swap(ply, ply + 1);
            self.lines[ply].push(played);
        }
    }

    #[inline]
    fn evaluate(&mut self, position: &Position, key: u64) -> Score {
        let slots = self.worker.eval_cache.len();
        let (check, slot) = ((key >> 32) as u32 | 1, &mut self.worker.eval_cache[key as usize & (slots - 1)]);
        if slot.0 != check {
            self.stats.leaves += 1;
            *slot = (check, self.evaluator.evaluate(position));
        }
        slot.1
    }

    /// One repetition counts: a side that could improve on it would have done so the first time.
    #[inline]
    fn is_drawn(&self, position: &Position, quiet_plies: usize) -> bool {
        quiet_plies >= QUIET_PLY_LIMIT
            || quiet_plies >= 4
                && self.path.iter().rev().take(quiet_plies).skip(3).step_by(2).any(|seen| seen == position)
    }

    #[inline]
    fn count_node(&mut self) -> Option<()> {
        self.until_check -= 1;
        if self.until_check <= 0 {
            if self.shared.finished.is_raised() || self.shared.budget.is_up() {
                return None;
            }
            self.until_check = NODES_PER_CHECK;
        }
        (self.stats.nodes < self.most_nodes).then(|| self.stats.nodes += 1)
    }
}
