//! The selective search, for node and time limits.
//!
//! Threads use lazy SMP: all search the same position, and help through the transposition table. Each puts off the
//! moves that another is busy with.

mod endings;
mod moves;
mod node;
mod pruning;
mod quiescence;
mod root;
mod tables;
#[cfg(test)]
mod tests;
mod thread;
mod tree;

use super::root::Root;
use super::traps::Traps;
use super::{Analysis, Budget, Evaluator, Stop, Tablebase};
use crate::checkers::{Color, Rules};
use tables::busy::Busy;
use tables::eval_cache::EvalCache;
use tables::transposition::TranspositionTable;
use thread::{Shared, ThreadData};
use tree::Tree;

/// What lasts from one move to the next.
pub(super) struct SelectiveSearch<E> {
    table: TranspositionTable,
    /// The rules under which the tables were filled, and from whose view, for an evaluator with a root view.
    filled_for: (Rules, Option<Color>),
    main: ThreadData,
    helpers: Vec<(E, ThreadData)>,
    /// [`lazy_smp`], if there are helpers. It is held as a pointer because only `set_helpers` knows that `E` is `Send`.
    parallel: Option<ParallelSearch<E>>,
}

type ParallelSearch<E> = fn(&mut [(E, ThreadData)], Tree<E>, Root, u64) -> Analysis;

impl<E: Evaluator> SelectiveSearch<E> {
    pub fn new() -> SelectiveSearch<E> {
        SelectiveSearch {
            table: TranspositionTable::default(),
            filled_for: Default::default(),
            main: ThreadData::new(),
            helpers: Vec::new(),
            parallel: None,
        }
    }

    /// Gives each of `evaluators` a thread beside the caller's.
    pub fn set_helpers(&mut self, evaluators: impl Iterator<Item = E>)
    where
        E: Send,
    {
        self.helpers = evaluators.map(|evaluator| (evaluator, ThreadData::new())).collect();
        self.parallel = (!self.helpers.is_empty()).then_some(lazy_smp);
    }

    /// `root` has at least one move.
    pub fn search(
        &mut self,
        evaluator: &mut E,
        root: Root,
        budget: &Budget,
        endgame: Option<&dyn Tablebase>,
        traps: Option<&dyn Traps>,
    ) -> Analysis {
        let viewer = evaluator.profile().viewer(root.game.position());
        let wanted = (root.game.rules(), viewer);
        if std::mem::replace(&mut self.filled_for, wanted) != wanted {
            self.table = TranspositionTable::default();
            let threads = self.helpers.iter_mut().map(|(_, thread)| thread).chain([&mut self.main]);
            threads.for_each(|thread| thread.eval_cache = EvalCache::default());
        }
        self.table.prepare(budget.table_entries, budget.growth_deadline);
        self.main.eval_cache.prepare(budget.table_entries);
        let busy = self.parallel.map(|_| Busy::new());
        let shared =
            Shared { table: &self.table, busy, budget, viewer, endgame, traps, finished: Stop::default() };
        let nodes_each = budget.nodes / (1 + self.helpers.len() as u64);
        let tree = Tree::new(evaluator, &mut self.main, &shared, root.game, nodes_each);
        match self.parallel {
            Some(search) => search(&mut self.helpers, tree, root, nodes_each),
            None => tree.iterative_deepening(root),
        }
    }
}

fn lazy_smp<E: Evaluator + Send>(
    helpers: &mut [(E, ThreadData)],
    main: Tree<E>,
    root: Root,
    nodes_each: u64,
) -> Analysis {
    let shared = main.shared;
    let Root { game, moves, .. } = root;
    std::thread::scope(|scope| {
        // The search goes on without a thread that the system refuses, or that there is no time left to start.
        let start =
            helpers.iter_mut().take_while(|_| !shared.budget.is_up()).filter_map(|(evaluator, data)| {
                let help = move || {
                    data.eval_cache.prepare(shared.budget.table_entries);
                    let root = Root { game, moves, multi_pv: 1, on_iteration: None };
                    Tree::new(evaluator, data, shared, game, nodes_each).iterative_deepening(root).stats()
                };
                std::thread::Builder::new().spawn_scoped(scope, help).ok()
            });
        let running: Vec<_> = start.collect();
        let result = main.iterative_deepening(root);
        shared.finished.raise();
        let helped = running.into_iter().map(|helper| helper.join().expect("a helper has panicked"));
        let stats = helped.chain([result.stats()]).sum();
        Analysis::new(result.lines, result.depth, stats)
    })
}
