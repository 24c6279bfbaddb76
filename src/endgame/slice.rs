//! Retrograde analysis of one placing of the men.
//!
//! Only a king's step stays within it. Every other move leads to a position that is solved already.

use super::tables::Tables;
use super::{Class, Verdict};
use crate::checkers::{Color, Position};

/// Added to a count of steps so that it never runs out.
const NEVER: u8 = 128;

#[derive(Clone, Copy)]
struct Cell {
    /// The best that the moves seen so far give.
    verdict: Verdict,
    /// The kings' steps that are not yet known to lose. 0 once the verdict is final.
    open_steps: u8,
}

/// The positions with one of the two sides to move, seen as Black.
struct Half {
    class: Class,
    men: [u32; 2],
    cells: Vec<Cell>,
    /// For each number of plies, the mover's and the other side's kings in positions that end then.
    due: Vec<Vec<[u32; 2]>>,
}

/// The same men, as the other side sees them.
pub(super) fn reversed(men: [u32; 2]) -> [u32; 2] {
    [men[1].reverse_bits(), men[0].reverse_bits()]
}

/// The verdicts of `class` with these men, and those of the reversed class with the men reversed.
pub(super) fn solve(tables: &Tables, class: Class, men: [u32; 2]) -> [Vec<Verdict>; 2] {
    let mut halves = [Half::new(tables, class, men), Half::new(tables, class.reversed(), reversed(men))];
    let mut plies = 0;
    while halves.iter().any(|half| plies < half.due.len()) {
        let [ours, theirs] = &mut halves;
        ours.pass_back(plies, theirs);
        theirs.pass_back(plies, ours);
        plies += 1;
    }
    // A step that was never shown to lose holds the draw.
    let last_word = |cell: &Cell| match cell.open_steps {
        0 => cell.verdict,
        _ => cell.verdict.or_better(Verdict::DRAW),
    };
    halves.map(|half| half.cells.iter().map(last_word).collect())
}

impl Half {
    fn new(tables: &Tables, class: Class, men: [u32; 2]) -> Half {
        let mut half = Half { class, men, cells: Vec::with_capacity(class.king_placings()), due: Vec::new() };
        class.each_position(men, |position| {
            let cell = first_look(tables, &position);
            half.cells.push(cell);
            if cell.open_steps == 0 || cell.verdict.is_win() {
                half.schedule(&position, cell.verdict);
            }
        });
        half
    }

    #[inline]
    fn schedule(&mut self, position: &Position, verdict: Verdict) {
        let Some(plies) = verdict.plies() else { return };
        if self.due.len() <= plies {
            self.due.resize_with(plies + 1, Vec::new);
        }
        self.due[plies].push(position.kings_of_each());
    }

    /// Tells the positions one step earlier about those that end in `plies`.
    fn pass_back(&mut self, plies: usize, earlier: &mut Half) {
        let (verdict, men) = (Verdict::ending_in(plies), self.men);
        let of_the_step = verdict.for_the_move();
        for kings in self.due.get_mut(plies).map(std::mem::take).unwrap_or_default() {
            let position =
                Position::of_sets(men[0] | kings[0], men[1] | kings[1], kings[0] | kings[1], Color::Black);
            // A king's step may have proved faster than the man's move for which this was scheduled.
            if self.cells[self.class.offset(&position)].verdict != verdict {
                continue;
            }
            // A king's step back is a step like any other.
            let stepper = position.passed().with_black_to_move();
            for step in stepper.steps().of(stepper.kings()) {
                let before = stepper.after(step).passed();
                let cell = &mut earlier.cells[earlier.class.offset(&before)];
                if cell.open_steps == 0 {
                    continue;
                }
                let known = cell.verdict;
                cell.verdict = known.or_better(of_the_step);
                cell.open_steps = if of_the_step.is_win() { 0 } else { cell.open_steps - 1 };
                if cell.open_steps == 0 && (cell.verdict != known || known.is_loss()) {
                    let verdict = cell.verdict;
                    earlier.schedule(&before, verdict);
                }
            }
        }
    }
}

#[inline]
fn first_look(tables: &Tables, position: &Position) -> Cell {
    if position.must_capture() {
        return Cell { verdict: Verdict::implied(position, |next| tables.verdict(next)), open_steps: 0 };
    }
    let steps = position.steps();
    let of_men = steps.of(!position.kings()).map(|step| tables.verdict(&position.after(step)).for_the_move());
    let verdict = of_men.fold(Verdict::LOST, Verdict::or_better);
    let open_steps = steps.of(position.kings()).count() as u8;
    Cell {
        verdict,
        open_steps: if open_steps > 0 && !verdict.is_loss() { NEVER + open_steps } else { open_steps },
    }
}
