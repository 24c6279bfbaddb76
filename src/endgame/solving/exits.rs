//! The moves that leave a slice: captures, and the steps of men. They lead to positions that are solved already.

use arrayvec::ArrayVec;

use super::solved::{Rows, Solved, reversed};
use super::successors::Successors;
use super::worth::Worth;
use crate::checkers::{CROWNING_ROW, Color, Position};
use crate::endgame::MOST_PIECES;
use crate::endgame::index::{Kind, Layout, Placings};

/// A row has one placing of the mover's kings, with every placing of the other side's.
#[derive(Default)]
pub(super) struct Exits {
    pub kinds: Vec<Kind>,
    /// The best of each position's exits.
    pub best: Vec<Worth>,
    /// Room for the columns of a row's captures.
    captures: Vec<u32>,
}

/// A man's step, and the slice that it leads to.
struct ManStep<'a> {
    to: u32,
    /// The placings of the mover's kings with one more, if it crowns him.
    crowned: Option<&'static Placings>,
    next: Rows<'a>,
}

impl Exits {
    /// For the slice with these `men`, filled up with unused entries to this `height` and `width`.
    #[inline(always)]
    pub fn find(
        &mut self,
        layout: &Layout,
        [height, width]: [usize; 2],
        successors: &mut Successors,
        men: [u32; 2],
    ) {
        self.kinds.clear();
        self.kinds.resize(height * width, Kind::Unused);
        self.best.clear();
        self.best.resize(height * width, Worth::NONE);

        let man_steps = man_steps(layout, successors.solved, men);
        let columns = &layout.kings[1].turned[..];
        for (row, &ours) in layout.kings[0].sets.iter().enumerate() {
            if ours & (men[0] | men[1]) != 0 {
                continue;
            }
            let kinds = &mut self.kinds[row * width..][..columns.len()];
            let exits = &mut self.best[row * width..][..columns.len()];
            layout.find_kinds(men, columns, |theirs| [ours, theirs], kinds);
            for step in man_steps.iter().filter(|step| step.to & ours == 0) {
                let next_row = step.crowned.map_or(row, |kings| kings.place(ours | step.to));
                let next = step.next.row(next_row, columns.len());
                for ((exit, &theirs), &next) in exits.iter_mut().zip(columns).zip(next) {
                    *exit = exit.or_better(Worth::of(next).for_the_move().only_if(step.to & theirs == 0));
                }
            }
            for &column in Kind::select(kinds, |kind| kind == Kind::Capture, &mut self.captures) {
                let position = layout.position(men, [ours, columns[column as usize]]).expect("it is used");
                exits[column as usize] = Worth::of(successors.implied(&position));
            }
        }
    }
}

/// The steps that the mover's men have if no king is in the way.
fn man_steps<'a>(
    layout: &Layout,
    solved: &'a Solved,
    men: [u32; 2],
) -> ArrayVec<ManStep<'a>, { 2 * MOST_PIECES as usize }> {
    let position = Position::of_sets(men[0], men[1], 0, Color::Black, layout.class.rules);
    let step = |step| {
        let played = position.move_of(step);
        let to = played.to().mask();
        let is_crowning = to & CROWNING_ROW[0] != 0;
        let class = if is_crowning { layout.class.crowned() } else { layout.class };
        let ours = (men[0] ^ played.from().mask() ^ to) & !CROWNING_ROW[0];
        let crowned = is_crowning.then(|| Placings::of_kings(class.kings[0]));
        ManStep { to, crowned, next: solved.rows(class.reversed(), reversed([ours, men[1]])) }
    };
    position.steps().map(step).collect()
}
