//! The steps between placings of kings, listed once so that solving a slice needs no move generator.

use crate::checkers::{Color, Position, Rules, Square};
use crate::endgame::index::{Placings, rank};

#[derive(Clone, Copy)]
pub(super) struct KingStep {
    /// The squares that must be empty.
    pub path: u32,
    /// The place of the kings after it.
    pub place: u32,
}

pub(super) struct KingSteps {
    steps: Vec<KingStep>,
    /// Where the steps of each placing start.
    starts: Vec<u32>,
}

impl KingSteps {
    pub fn new(kings: &Placings, rules: Rules) -> KingSteps {
        let (mut steps, mut starts) = (Vec::new(), vec![0]);
        for &set in &kings.sets {
            let position = Position::of_sets(set, 0, set, Color::Black, rules);
            for played in position.steps().map(|step| position.move_of(step)) {
                let (_, place) = kings.find(rank(position.after(played).kings()).1);
                steps.push(KingStep { path: path(played.from(), played.to()), place: place as u32 });
            }
            starts.push(steps.len() as u32);
        }
        KingSteps { steps, starts }
    }

    /// The steps of each placing in turn.
    #[inline(always)]
    pub fn each(&self) -> impl Iterator<Item = &[KingStep]> {
        self.starts.windows(2).map(|ends| &self.steps[ends[0] as usize..ends[1] as usize])
    }

    #[inline(always)]
    pub fn of(&self, place: usize) -> &[KingStep] {
        &self.steps[self.starts[place] as usize..self.starts[place + 1] as usize]
    }
}

/// The squares of a diagonal after `from`, up to and with `to`.
fn path(from: Square, to: Square) -> u32 {
    let ((column, row), (to_column, to_row)) = (from.coordinates(), to.coordinates());
    let towards =
        |start: u8, end: u8, distance: u8| if end > start { start + distance } else { start - distance };
    let square = |distance| Square::at(towards(column, to_column, distance), towards(row, to_row, distance));
    (1..=row.abs_diff(to_row)).filter_map(square).map(Square::mask).sum()
}
