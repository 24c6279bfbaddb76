//! The steps between placings of kings, listed once so that solving a slice needs no move generator.

use crate::checkers::{Color, Move, Position, Rules};
use crate::endgame::index::Placings;

#[derive(Clone, Copy)]
pub(super) struct KingStep {
    /// The place of the kings after it.
    pub place: u32,
    /// Whether it is a flying king's, and passes over the square on which the step before it in the list ends.
    pub goes_further: bool,
}

/// The steps of a band: so many neighbouring placings.
pub(super) struct Band {
    steps: Vec<KingStep>,
    /// Where the steps of each placing start.
    starts: Vec<usize>,
    /// The bands that the steps lead to.
    pub neighbours: Vec<usize>,
}

impl Band {
    /// Every placing of `kings`, in bands of this `height`. The last is filled up with placings that have no step.
    pub fn all(kings: &Placings, rules: Rules, height: usize) -> Vec<Band> {
        let band = |sets: &[u32]| {
            let (mut steps, mut starts) = (Vec::new(), vec![0]);
            for &set in sets {
                steps.extend(steps_of(set, kings, rules));
                starts.push(steps.len());
            }
            starts.resize(height + 1, steps.len());
            let mut neighbours = Vec::from_iter(steps.iter().map(|step| step.place as usize / height));
            neighbours.sort_unstable();
            neighbours.dedup();
            Band { steps, starts, neighbours }
        };
        kings.sets.chunks(height).map(band).collect()
    }

    #[inline(always)]
    pub fn steps(&self, row: usize) -> &[KingStep] {
        &self.steps[self.starts[row]..self.starts[row + 1]]
    }
}

fn steps_of(set: u32, kings: &Placings, rules: Rules) -> impl Iterator<Item = KingStep> {
    let position = Position::of_sets(set, 0, set, Color::Black, rules);
    let mut moves = position.legal_moves();
    moves.sort_by_key(|&played| (played.from().number(), heading(played), length(played)));
    moves.into_iter().map(move |played| KingStep {
        place: kings.place(position.after(played).kings()) as u32,
        goes_further: length(played) > 1,
    })
}

fn heading(played: Move) -> (bool, bool) {
    let (from, to) = (played.from().coordinates(), played.to().coordinates());
    (from.0 < to.0, from.1 < to.1)
}

fn length(played: Move) -> u8 {
    played.from().coordinates().1.abs_diff(played.to().coordinates().1)
}
