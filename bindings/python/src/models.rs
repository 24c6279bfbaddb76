//! Python functions that score batches of positions, and whatever else may be entered in a match.

use std::sync::Arc;

use crownhead::arena::{self, Batch, Contestant, Scorer};
use crownhead::checkers::{Checkers, Move, Position, Rules};
use crownhead::game::{self, Clock, Forfeit};
use crownhead::network::features_of;
use crownhead::search::{Evaluator, Limit};
use numpy::ndarray::Array2;
use numpy::{AllowTypeChange, PyArray2, PyArrayLikeDyn};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::errors::invalid;
use crate::games::{Game, legal};
use crate::players::Player;
use crate::worker::Caller;

/// A row of features for each position.
pub fn feature_rows(positions: &[Position]) -> Array2<f32> {
    let mut rows = vec![[0.0; 128]; positions.len()];
    for (row, position) in rows.iter_mut().zip(positions) {
        features_of(position).for_each(|feature| row[feature] = 1.0);
    }
    Array2::from(rows)
}

/// A player as Python hands it over.
#[derive(FromPyObject)]
pub enum Entrant {
    Native(Player),
    /// A function of features, its name, its rules and its `min_batch`.
    Model(Py<PyAny>, String, String, usize),
    /// A function that takes a game and returns the text of a move, and its rules.
    Function(Py<PyAny>, String),
}

/// An [`Entrant`] that is ready to play.
pub enum Entered {
    Native(Player),
    Model(arena::Model),
    Function(FunctionPlayer),
}

/// Makes `entrants` ready. All their models share one scorer, so that a step of the games waits for Python once.
pub fn enter(entrants: Vec<Entrant>, caller: &Caller) -> PyResult<Vec<Entered>> {
    let (mut functions, mut numbered) = (Vec::new(), std::collections::HashMap::new());
    let mut numbers = Vec::new();
    let mut others = Vec::new();
    for entrant in entrants {
        match entrant {
            Entrant::Model(function, name, rules, least_batch) => {
                let number = *numbered.entry(function.as_ptr().addr()).or_insert(functions.len());
                functions.extend((number == functions.len()).then_some((function, name)));
                numbers.push((others.len(), number, rules.parse().map_err(invalid)?, least_batch));
                others.push(None);
            }
            Entrant::Native(player) => others.push(Some(Entered::Native(player))),
            Entrant::Function(function, rules) => {
                let (function, rules) = (Arc::new(function), rules.parse().map_err(invalid)?);
                others.push(Some(Entered::Function(FunctionPlayer {
                    function,
                    rules,
                    caller: caller.clone(),
                })));
            }
        }
    }
    let scorer = Arc::new(Functions { functions: functions.into(), caller: caller.clone() });
    for (place, number, rules, least_batch) in numbers {
        others[place] = Some(Entered::Model(arena::Model::new(scorer.clone(), number, rules, least_batch)));
    }
    Ok(others.into_iter().flatten().collect())
}

impl Entrant {
    pub fn enter(self, caller: &Caller) -> PyResult<Entered> {
        Ok(enter(vec![self], caller)?.remove(0))
    }
}

impl Entered {
    fn contestant(&self) -> &dyn Contestant {
        match self {
            Entered::Native(player) => &player.0,
            Entered::Model(model) => model,
            Entered::Function(function) => function,
        }
    }
}

impl Contestant for Entered {
    fn player(&self, limit: Limit, seed: u64) -> Box<dyn game::Player<Checkers> + '_> {
        self.contestant().player(limit, seed)
    }

    fn only_rules(&self) -> Option<Rules> {
        self.contestant().only_rules()
    }

    fn evaluator(&self) -> Option<Box<dyn Evaluator + '_>> {
        self.contestant().evaluator()
    }

    fn model(&self) -> Option<&arena::Model> {
        self.contestant().model()
    }
}

/// The models' functions, each with its name. They are called on the thread that asked for the games.
struct Functions {
    functions: Arc<[(Py<PyAny>, String)]>,
    caller: Caller,
}

impl Scorer for Functions {
    /// An exception cancels the games.
    fn score(&self, batches: &mut [Batch]) {
        if self.caller.stop.is_raised() {
            return;
        }
        let asked: Vec<_> = batches.iter().map(|batch| (batch.model, batch.positions.clone())).collect();
        let functions = Arc::clone(&self.functions);
        let answers = self.caller.call(move |py| {
            let answer = |(model, positions): (usize, Vec<_>)| {
                scores_of(py, &functions[model].0, &functions[model].1, &positions)
            };
            asked.into_iter().map(answer).collect::<PyResult<Vec<_>>>()
        });
        batches
            .iter_mut()
            .zip(answers.into_iter().flatten())
            .for_each(|(batch, scores)| batch.scores = scores);
    }
}

fn scores_of(py: Python, function: &Py<PyAny>, name: &str, positions: &[Position]) -> PyResult<Vec<f32>> {
    // Made here, so that they are still in the cache when the function reads them.
    let (features, rows) = (feature_rows(positions), positions.len());
    let answer = function.bind(py).call1((PyArray2::from_owned_array(py, features),))?;
    let wanted = || {
        format!(
            "{name} must return {rows} scores for {rows} positions, with the shape ({rows},) or ({rows}, 1)"
        )
    };
    let scores: PyArrayLikeDyn<f32, AllowTypeChange> = answer.extract().map_err(|cause| {
        let error =
            PyTypeError::new_err(format!("{}, and NumPy cannot read what it gave as numbers", wanted()));
        error.set_cause(py, Some(cause));
        error
    })?;
    let scores = scores.as_array();
    if scores.shape() != [rows] && scores.shape() != [rows, 1] {
        let given =
            if answer.is_none() { "None".to_owned() } else { format!("the shape {:?}", scores.shape()) };
        return Err(invalid(format!("{}, not {given}", wanted())));
    }
    match scores.iter().position(|score| !score.is_finite()) {
        Some(row) => Err(invalid(format!("{name} gave row {row} a score that is NaN or infinite"))),
        None => Ok(scores.iter().copied().collect()),
    }
}

/// A Python function as a player. It is called on the thread that asked for the match.
#[derive(Clone)]
pub struct FunctionPlayer {
    function: Arc<Py<PyAny>>,
    rules: Rules,
    caller: Caller,
}

impl Contestant for FunctionPlayer {
    fn player(&self, _: Limit, _: u64) -> Box<dyn game::Player<Checkers> + '_> {
        Box::new(self.clone())
    }

    fn only_rules(&self) -> Option<Rules> {
        Some(self.rules)
    }
}

impl game::Player<Checkers> for FunctionPlayer {
    /// An exception cancels the match, so the forfeit is never counted.
    fn choose(&mut self, game: &Checkers, _: Option<Clock>) -> Result<Move, Forfeit> {
        let function = Arc::clone(&self.function);
        let game = game.clone();
        let chosen = self.caller.call(move |py| {
            let position = *game.position();
            let text: String = function.call1(py, (Game::from(game),))?.extract(py)?;
            legal(&position, &text)
        });
        chosen.ok_or(Forfeit::Resigned)
    }
}
