//! The selective engine, for node and time limits. `docs/engine.md` says what each technique gains.
//!
//! Further threads search the same position, and help only by what they leave in the hash table.

mod budget;
mod order;
mod root;
mod selectivity;
mod table;
mod tree;

use std::thread;

pub(crate) use budget::Budget;

use super::traps::TrapBook;
use super::{Evaluator, Score, SearchResult, Stop};
use crate::checkers::{Checkers, Move};
use crate::endgame::Database;
use order::Order;
use table::TranspositionTable;
use tree::Tree;

/// 1 MB, which leaves room in the second-level cache.
const MOST_CACHED_EVALS: usize = 1 << 17;

/// One question to the engine.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub game: &'a Checkers,
    /// The moves to choose from. Never empty.
    pub moves: &'a [Move],
    /// How many lines to find.
    pub count: usize,
    pub budget: &'a Budget,
    pub endgame: Option<&'a Database>,
    pub traps: Option<&'a TrapBook>,
}

/// What lasts from one move to the next.
pub(super) struct SelectiveSearch<E> {
    table: TranspositionTable,
    worker: Worker,
    helpers: Vec<(E, Worker)>,
    /// [`with_helpers`], which can be named only where `E` is known to be `Send`.
    team: Option<Team<E>>,
}

type Team<E> = fn(&mut [(E, Worker)], Tree<E>, Task, u64) -> SearchResult;

/// What one thread keeps to itself.
struct Worker {
    order: Order,
    /// The evaluator's answers, each with part of its position's key. A power of two of them.
    eval_cache: Vec<(u32, Score)>,
}

/// What the threads of one search share.
struct Shared<'a> {
    table: &'a TranspositionTable,
    budget: &'a Budget,
    endgame: Option<&'a Database>,
    traps: Option<&'a TrapBook>,
    /// Raised when the first thread has its answer.
    finished: Stop,
}

impl Worker {
    fn new() -> Worker {
        Worker { order: Order::new(), eval_cache: Vec::new() }
    }

    fn prepare(&mut self, table_entries: usize) {
        let slots = table_entries.min(MOST_CACHED_EVALS).max(self.eval_cache.len());
        self.eval_cache.resize(slots, (0, Score::DRAW));
    }
}

impl<E: Evaluator> SelectiveSearch<E> {
    pub fn new() -> SelectiveSearch<E> {
        SelectiveSearch {
            table: TranspositionTable::default(),
            worker: Worker::new(),
            helpers: Vec::new(),
            team: None,
        }
    }

    /// Gives each of `evaluators` a thread beside the caller's.
    pub fn set_helpers(&mut self, evaluators: impl Iterator<Item = E>)
    where
        E: Send,
    {
        self.helpers = evaluators.map(|evaluator| (evaluator, Worker::new())).collect();
        self.team = (!self.helpers.is_empty()).then_some(with_helpers);
    }

    pub fn search(&mut self, evaluator: &mut E, task: Task) -> SearchResult {
        let Task { budget, endgame, traps, .. } = task;
        self.table.prepare(budget.table_entries);
        self.worker.prepare(budget.table_entries);
        let shared = Shared { table: &self.table, budget, endgame, traps, finished: Stop::default() };
        let nodes_each = budget.nodes / (1 + self.helpers.len() as u64);
        let tree = Tree::new(evaluator, &mut self.worker, &shared, task.game, nodes_each);
        match self.team {
            Some(team) => team(&mut self.helpers, tree, task, nodes_each),
            None => tree.deepen(task.game, task.moves, task.count),
        }
    }
}

fn with_helpers<E: Evaluator + Send>(
    helpers: &mut [(E, Worker)],
    first: Tree<E>,
    task: Task,
    nodes_each: u64,
) -> SearchResult {
    let shared = first.shared;
    thread::scope(|scope| {
        // A thread that the system refuses, or that there is no time left for, is only some help lost.
        let start =
            helpers.iter_mut().take_while(|_| !shared.budget.is_up()).filter_map(|(evaluator, worker)| {
                let help = move || {
                    worker.prepare(shared.budget.table_entries);
                    Tree::new(evaluator, worker, shared, task.game, nodes_each)
                        .deepen(task.game, task.moves, 1)
                        .stats
                };
                thread::Builder::new().spawn_scoped(scope, help).ok()
            });
        let running: Vec<_> = start.collect();
        let mut result = first.deepen(task.game, task.moves, task.count);
        shared.finished.raise();
        result.stats += running.into_iter().map(|helper| helper.join().expect("a helper has panicked")).sum();
        result
    })
}
