//! Many games in step. Each is a coroutine, which waits when it needs a score, so the search knows nothing of this.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use corosensei::stack::DefaultStack;
use corosensei::{ScopedCoroutine, ScopedCoroutineRef, Yielder};
use parking_lot::Mutex;

use super::evaluator::ModelEvaluator;
use super::player::ModelPlayer;
use super::{Batch, Model};
use crate::checkers::{Checkers, Position};
use crate::executor::{Cancelled, Executor};
use crate::game::Player;
use crate::search::{Evaluator, Limit};

/// The most games that one thread plays in step, and the most threads that do so. A system limits a process's stacks.
const LARGEST_GROUP: usize = 1024;
const MOST_GROUPS: usize = 16;

/// With so many games for each model there are two groups at least, so that one searches while the other is scored.
const GAMES_FOR_TWO_GROUPS: usize = 16;

/// Only what a search reaches of it is ever touched.
const STACK_BYTES: usize = 1 << 20;

type Task<'a> = ScopedCoroutine<'a, (), (), ()>;
type RunningTask<'a> = ScopedCoroutineRef<'a, (), (), (), DefaultStack>;

/// Where a group's games leave positions for one model, and find their scores a step later.
pub(super) struct Desk {
    model: Model,
    asked: RefCell<Vec<Position>>,
    answers: RefCell<Vec<f32>>,
}

type Desks = RefCell<BTreeMap<(usize, usize), Rc<Desk>>>;

/// One game's place in its group.
#[derive(Clone, Copy)]
pub(in crate::arena) struct Seat<'a> {
    desks: &'a Desks,
    yielder: &'a Yielder<(), ()>,
}

/// One player's line to its model's desk.
pub(super) struct Line<'a> {
    desk: Rc<Desk>,
    yielder: &'a Yielder<(), ()>,
}

impl<'a> Seat<'a> {
    pub fn player(self, model: &Model, limit: Limit) -> Box<dyn Player<Checkers> + 'a> {
        Box::new(ModelPlayer::new(ModelEvaluator::on(self.line_to(model)), limit))
    }

    pub fn evaluator(self, model: &Model) -> Box<dyn Evaluator + 'a> {
        Box::new(ModelEvaluator::on(self.line_to(model)))
    }

    fn line_to(self, model: &Model) -> Line<'a> {
        let new =
            || Rc::new(Desk { model: model.clone(), asked: RefCell::default(), answers: RefCell::default() });
        let desk = Rc::clone(self.desks.borrow_mut().entry(model.identity()).or_insert_with(new));
        Line { desk, yielder: self.yielder }
    }
}

impl Line<'_> {
    /// Waits for the scores of `positions`, and gives `take` each with its index.
    #[inline]
    pub fn ask(&self, positions: &[Position], take: impl FnMut((usize, f32))) {
        let start = self.desk.asked.borrow().len();
        self.desk.asked.borrow_mut().extend_from_slice(positions);
        self.yielder.suspend(());
        self.desk.answers.borrow()[start..][..positions.len()].iter().copied().enumerate().for_each(take);
    }

    /// Whether the model has enough players for large batches. Each holds its desk, and so does the group.
    pub fn is_busy(&self) -> bool {
        Rc::strong_count(&self.desk) > self.desk.model.least_batch
    }
}

/// The results of `count` games among so many `models`. The groups do not depend on the threads.
pub(in crate::arena) fn in_step<T: Send>(
    count: usize,
    models: usize,
    executor: &Executor,
    game: impl Fn(usize, Seat) -> T + Sync,
) -> Result<Vec<T>, Cancelled> {
    let fewest_groups = if 2 * count >= GAMES_FOR_TWO_GROUPS * models { 2 } else { 1 };
    let groups = count.div_ceil(LARGEST_GROUP).max(fewest_groups);
    let results: Vec<Mutex<Option<T>>> = (0..count).map(|_| Mutex::new(None)).collect();
    executor.map_locally(groups.min(MOST_GROUPS), |first| {
        for group in (first..groups).step_by(MOST_GROUPS).take_while(|_| !executor.stop.is_raised()) {
            let games = count * group / groups..count * (group + 1) / groups;
            play_group(games, &|index, seat| *results[index].lock() = Some(game(index, seat)));
        }
    })?;
    Ok(results.into_iter().map(|result| result.into_inner().expect("every game has ended")).collect())
}

fn play_group(games: std::ops::Range<usize>, game: &dyn Fn(usize, Seat)) {
    let desks = &Desks::default();
    let task = |index| {
        let stack = DefaultStack::new(STACK_BYTES).expect("there is memory for a game's stack");
        Task::with_stack(stack, move |yielder, ()| game(index, Seat { desks, yielder }))
    };
    start_all(&mut games.map(task), Vec::new(), desks);
}

/// A task that borrows can run only inside its own scope, so each scope opens the next.
fn start_all(waiting: &mut dyn Iterator<Item = Task>, started: Vec<RunningTask>, desks: &Desks) {
    let Some(task) = waiting.next() else { return run(started, desks) };
    task.scope(|task| {
        let mut started = started;
        started.push(task);
        start_all(waiting, started, desks);
    });
}

#[inline(never)]
fn run(mut tasks: Vec<RunningTask>, desks: &Desks) {
    while !tasks.is_empty() {
        tasks.retain_mut(|task| task.resume(()).as_yield().is_some());
        let desks = desks.borrow();
        let asked: Vec<&Desk> =
            desks.values().map(|desk| &**desk).filter(|desk| !desk.asked.borrow().is_empty()).collect();
        asked.chunk_by(|a, b| a.model.identity().0 == b.model.identity().0).for_each(answer);
    }
}

/// `desks` have one scorer.
fn answer(desks: &[&Desk]) {
    let batch =
        |desk: &&Desk| Batch { model: desk.model.number, positions: desk.asked.take(), scores: Vec::new() };
    let mut batches: Vec<Batch> = desks.iter().map(batch).collect();
    desks[0].model.scorer.score(&mut batches);
    for (desk, Batch { mut positions, mut scores, .. }) in desks.iter().zip(batches) {
        scores.resize(positions.len(), 0.0);
        positions.clear();
        desk.answers.replace(scores);
        desk.asked.replace(positions);
    }
}
