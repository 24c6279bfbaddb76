//! A model as an evaluator, which remembers its scores and can guess those that it lacks.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::in_step::Line;
use super::{Batch, Model};
use crate::checkers::Position;
use crate::search::{Evaluator, Material, Score};

/// Guessed positions are scored once there are so many, which bounds a batch.
const MOST_GUESSED: usize = 8192;

/// It always has room to remember so many scores.
pub(super) const LEAST_ROOM: usize = 256;

/// Guesses tell apart leads of up to so many pieces.
const LARGEST_LEAD: i32 = 3;

enum Source<'a> {
    Alone(&'a Model),
    InStep(Line<'a>),
}

pub(super) struct ModelEvaluator<'a> {
    source: Source<'a>,
    /// By [`Position::table_key`]. Most leaves recur in the next search. Those in `guessed` have their guesses.
    known: HashMap<u64, Score, BuildHasherDefault<KeyHasher>>,
    /// Unless it is guessing, it forgets all once it knows this many.
    pub room: usize,
    pub is_guessing: bool,
    /// How many guesses it has made, and the positions of those that are not scored yet.
    pub guesses: usize,
    guessed: Vec<Position>,
    /// For each lead in pieces, the last score that had it.
    typical: [Option<Score>; 2 * LARGEST_LEAD as usize + 1],
}

impl<'a> ModelEvaluator<'a> {
    pub fn alone(model: &'a Model) -> ModelEvaluator<'a> {
        ModelEvaluator::of(Source::Alone(model))
    }

    pub fn on(line: Line<'a>) -> ModelEvaluator<'a> {
        ModelEvaluator::of(Source::InStep(line))
    }

    fn of(source: Source<'a>) -> ModelEvaluator<'a> {
        let (known, guessed, typical) = Default::default();
        ModelEvaluator { source, known, room: LEAST_ROOM, is_guessing: false, guesses: 0, guessed, typical }
    }

    /// Whether other games fill its batches.
    pub fn has_company(&self) -> bool {
        matches!(&self.source, Source::InStep(line) if line.is_busy())
    }

    pub fn known(&self) -> usize {
        self.known.len()
    }

    pub fn make_room(&mut self) {
        if self.known.len() >= self.room {
            self.known.clear();
        }
    }

    /// Replaces its guesses with the model's scores.
    pub fn correct_guesses(&mut self) {
        let mut guessed = std::mem::take(&mut self.guessed);
        if !guessed.is_empty() {
            self.learn(&guessed);
        }
        guessed.clear();
        self.guessed = guessed;
    }

    /// Asks the model, and returns the last score.
    fn learn(&mut self, positions: &[Position]) -> Score {
        let mut score = Score::DRAW;
        let keep = |(index, men): (usize, f32)| {
            score = Score::from_men(men);
            self.known.insert(positions[index].table_key(), score);
            self.typical[lead_of(&positions[index])] = Some(score);
        };
        match &self.source {
            Source::InStep(line) => line.ask(positions, keep),
            Source::Alone(model) => {
                let mut batch =
                    [Batch { model: model.number, positions: positions.to_vec(), scores: Vec::new() }];
                model.scorer.score(&mut batch);
                batch[0].scores.iter().copied().take(positions.len()).enumerate().for_each(keep);
            }
        }
        score
    }

    fn guess(&mut self, position: &Position) -> Score {
        let guess = self.typical[lead_of(position)].unwrap_or_else(|| Material::balance(position));
        self.known.insert(position.table_key(), guess);
        self.guessed.push(*position);
        self.guesses += 1;
        if self.guessed.len() == MOST_GUESSED {
            self.correct_guesses();
        }
        guess
    }
}

impl Evaluator for ModelEvaluator<'_> {
    #[inline]
    fn evaluate(&mut self, position: &Position) -> Score {
        match self.known.get(&position.table_key()) {
            Some(&score) => score,
            None if self.is_guessing => self.guess(position),
            None => {
                self.make_room();
                self.learn(&[*position])
            }
        }
    }
}

fn lead_of(position: &Position) -> usize {
    (position.piece_lead().clamp(-LARGEST_LEAD, LARGEST_LEAD) + LARGEST_LEAD) as usize
}

/// A position's key is a hash already.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, _: &[u8]) {
        unreachable!("keys are whole numbers");
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
