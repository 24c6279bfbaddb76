//! The tree below the root: principal-variation search, and what may cut a node off before its moves are searched.
//!
//! Nothing is pruned against a proved bound, so a score that claims a win or a loss is true.

use super::endings::Endings;
use super::node::Node;
use super::pruning::{PROBCUT_DEPTH, PROBCUT_SHORTFALL, STATIC_PRUNING_DEPTH};
use super::tables::transposition::{Bound, TableEntry};
use super::thread::{Shared, ThreadData};
use crate::checkers::{Checkers, Move, Position};
use crate::search::root::LONGEST_LINE;
use crate::search::{Evaluator, Score, SearchParameters, SearchStats, evaluate_for};

/// The clock and the stop flag are read once in this many nodes.
const NODES_PER_CHECK: i32 = 256;

/// A probe may have to wait for the disk, so it brings the next check this many nodes nearer. One that may unpack
/// distances is followed by a check at once.
const NODES_PER_PROBE: i32 = 16;

/// Leaves room for the longest run of captures.
const DEEPEST_PLY: usize = LONGEST_LINE - 26;

/// One thread's search of one position. A score of `None` means that the budget is spent.
pub(super) struct Tree<'a, E> {
    evaluator: &'a mut E,
    pub parameters: SearchParameters,
    pub thread: &'a mut ThreadData,
    pub shared: &'a Shared<'a>,
    /// The keys of the game's positions that could recur, then of the line that leads to the current node.
    path: Vec<u64>,
    /// The root's place in `path`.
    root_index: usize,
    pub endings: Endings<'a>,
    /// The line of the known trap that is being tried, from the root on.
    pub trap_line: &'a [Move],
    /// For each ply, the principal variation from there on, last move first.
    pub pv: Vec<Vec<Move>>,
    pub stats: SearchStats,
    quiet_ply_limit: usize,
    most_nodes: u64,
    until_check: i32,
}

impl<'a, E: Evaluator> Tree<'a, E> {
    pub fn new(
        evaluator: &'a mut E,
        thread: &'a mut ThreadData,
        shared: &'a Shared,
        game: &Checkers,
        most_nodes: u64,
    ) -> Self {
        // A game that was resumed may have counted quiet plies whose positions it does not hold.
        let mut path = vec![0; game.countdown().quiet_plies().saturating_sub(game.quiet_plies())];
        path.extend(game.recurrable().iter().map(Position::table_key));
        let root_index = path.len() - 1;
        path.extend([0; LONGEST_LINE]);
        Tree {
            parameters: evaluator.search_parameters(),
            evaluator,
            thread,
            shared,
            path,
            root_index,
            endings: Endings::new(game, shared.endgame, shared.budget),
            trap_line: &[],
            pv: vec![Vec::new(); LONGEST_LINE + 1],
            stats: SearchStats::default(),
            quiet_ply_limit: game.rules().quiet_ply_limit(),
            most_nodes,
            until_check: NODES_PER_CHECK,
        }
    }

    /// The mover's score for going to `next`, by principal-variation search. A move after the `first` gets a null
    /// window and its `reduction`, and is searched again without them only if it beats `alpha`.
    #[inline(always)]
    pub fn pvs(
        &mut self,
        next: &Position,
        child: Node,
        reduction: i32,
        first: bool,
        alpha: Score,
        beta: Score,
    ) -> Option<Score> {
        if !first {
            let null_window = alpha.plus(1);
            let reduced = child.with_depth(child.depth() - reduction);
            let mut score = -self.search(next, reduced, -null_window, -alpha)?;
            if score > alpha && reduction > 0 {
                score = -self.search(next, child, -null_window, -alpha)?;
            }
            if score <= alpha || null_window == beta {
                return Some(score);
            }
        }
        Some(-self.search(next, child, -beta, -alpha)?)
    }

    pub fn search(&mut self, position: &Position, node: Node, alpha: Score, beta: Score) -> Option<Score> {
        let key = position.table_key();
        let ply = node.ply();
        self.prefetch(key, node.depth());
        self.count_node()?;
        self.pv[ply].clear();
        let jumpers = position.jumpers();
        if jumpers == 0 && position.steps().is_empty() {
            return Some(Score::loss_at(ply));
        }
        self.path[self.root_index + ply] = key;
        if self.is_drawn(key, node) {
            return Some(Score::DRAW);
        }
        if node.pieces() <= self.endings.most_pieces
            && let Some(score) = self.judge_ending(position, node, alpha, beta)
        {
            return Some(score);
        }
        if node.depth() <= 0 || ply >= DEEPEST_PLY {
            return match jumpers != 0 {
                true => self.quiescence(position, jumpers, node, alpha, beta),
                false if node.depth() == 0 && ply < DEEPEST_PLY => {
                    self.leaf(position, key, node, alpha, beta)
                }
                false => Some(self.evaluate(position, key)),
            };
        }
        // Mate-distance pruning: nothing here can beat a win that is already this fast.
        if alpha >= -Score::loss_at(ply + 1) {
            return Some(alpha);
        }
        self.expand(position, key, jumpers, node, alpha, beta)
    }

    /// Searches a node's moves, unless the transposition table, static pruning or ProbCut gives a cutoff.
    #[inline(always)]
    fn expand(
        &mut self,
        position: &Position,
        key: u64,
        jumpers: u32,
        node: Node,
        alpha: Score,
        beta: Score,
    ) -> Option<Score> {
        let table = self.shared.table;
        let depth = node.depth();
        let tt_entry = table.get(key, node.ply());
        let tt_entry_at = |depth: i32| tt_entry.filter(|entry| i32::from(entry.depth) >= depth);
        let tt_move = tt_entry.map(|entry| entry.best);
        let store = |score, bound, depth: i32, best| {
            table.put(key, node.ply(), TableEntry { score, bound, depth: depth as u8, best });
        };
        let null_window = beta == alpha.plus(1) && !node.on_trap_line;
        if let Some(entry) = tt_entry_at(depth)
            && null_window
            && entry.allows_cutoff(beta)
            && self.counts_allow(entry.score, node)
        {
            return Some(entry.score);
        }

        let prunable = null_window && !beta.is_proof();
        let static_eval = (jumpers == 0).then(|| self.evaluate(position, key));
        if let Some(static_eval) = static_eval
            && prunable
            && depth <= STATIC_PRUNING_DEPTH
            && self.parameters.reverse_futility(position, static_eval, beta, depth)
        {
            return Some(Score(beta.0.midpoint(static_eval.0)));
        }
        let search_moves = |tree: &mut Self, node, alpha, beta| match static_eval {
            Some(static_eval) => tree.search_steps(position, node, tt_move, static_eval, alpha, beta),
            None => tree.search_captures(position, jumpers, node, tt_move, alpha, beta),
        };
        if prunable
            && depth >= PROBCUT_DEPTH
            && static_eval.is_none_or(|static_eval| static_eval > beta.plus(-PROBCUT_SHORTFALL))
        {
            let (shallow, margin) = self.parameters.probcut(depth, jumpers != 0);
            let raised = beta.plus(margin);
            if tt_entry_at(shallow).is_none_or(|entry| entry.bound == Bound::Lower || entry.score >= raised) {
                let (score, best) = search_moves(self, node.with_depth(shallow), raised.plus(-1), raised)?;
                if score >= raised {
                    if tt_entry_at(shallow + 1).is_none() {
                        store(score, Bound::Lower, shallow, best);
                    }
                    return Some(if score.is_proof() { score } else { score.plus(-margin) });
                }
            }
        }

        let (score, best) = search_moves(self, node, alpha, beta)?;
        let (bound, best) = match score {
            _ if score >= beta => (Bound::Lower, best),
            _ if score > alpha => (Bound::Exact, best),
            _ => (Bound::Upper, tt_move.unwrap_or(best)),
        };
        store(score, bound, depth, best);
        Some(score)
    }

    #[inline]
    pub fn update_pv(&mut self, ply: usize, played: Move, exact: bool) {
        if exact {
            self.pv.swap(ply, ply + 1);
            self.pv[ply].push(played);
        }
    }

    /// Asks early for what a node of this `depth` will look up, as waiting for memory is the search's largest cost.
    #[inline(always)]
    pub fn prefetch(&self, key: u64, depth: i32) {
        self.thread.eval_cache.prefetch(key);
        if depth > 0 {
            self.shared.table.prefetch(key);
        }
    }

    #[inline(always)]
    pub fn evaluate(&mut self, position: &Position, key: u64) -> Score {
        self.thread.eval_cache.static_eval(key, || {
            self.stats.leaves += 1;
            evaluate_for(self.shared.viewer, self.evaluator, position)
        })
    }

    /// The first repetition counts as a draw: a side that could improve on it would have done so the first time.
    #[inline(always)]
    fn is_drawn(&self, key: u64, node: Node) -> bool {
        let here = self.root_index + node.ply();
        let quiet_plies = node.quiet_plies();
        quiet_plies >= self.quiet_ply_limit
            || (2..quiet_plies / 2 + 1).any(|moves| self.path[here - 2 * moves] == key)
    }

    /// The score of a position with few pieces, if a count of moves or the database decides it.
    #[inline(never)]
    fn judge_ending(&mut self, position: &Position, node: Node, alpha: Score, beta: Score) -> Option<Score> {
        let parent_key = self.path[self.root_index + node.ply() - 1];
        if self.endings.enter(position, node.ply(), parent_key) {
            return Some(Score::DRAW);
        }
        if !self.endings.may_probe(node) {
            return None;
        }
        self.until_check -= if self.endings.is_decided { NODES_PER_CHECK } else { NODES_PER_PROBE };
        self.endings.probe(node, alpha, beta)
    }

    /// Whether a `score` from the transposition table holds here, although the table knows no count of moves.
    #[inline(always)]
    fn counts_allow(&self, score: Score, node: Node) -> bool {
        let (plies_left, have_just_started) = match node.pieces() <= self.endings.most_pieces {
            true => self.endings.counts_at(node),
            false => (self.quiet_ply_limit - node.quiet_plies(), node.quiet_plies() == 0),
        };
        match score.plies_to_end() {
            Some(plies) => have_just_started || plies as usize <= node.ply() + plies_left,
            None => 4 * plies_left > self.quiet_ply_limit || plies_left as i32 > node.depth(),
        }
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
