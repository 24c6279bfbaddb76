//! Retrograde analysis of one placing of the men, with either side to move.
//!
//! Only a king's step stays within these two slices. Every other move leads to a position that is solved already.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use super::king_steps::KingSteps;
use super::solved::{Rows, Solved};
use crate::checkers::{CROWNING_ROW, Color, Position};
use crate::endgame::MOST_PIECES;
use crate::endgame::index::{Kind, Layout, Placings, rank};
use crate::search::Verdict;

/// Added to the count of unresolved steps where a man's move avoids a loss, so that it never reaches 0.
const CANNOT_LOSE: u8 = 128;

/// Positions that are settled wait in a list until there are about so many, which spares a branch for each step.
const SETTLED_AT_ONCE: usize = 64;
const MOST_KING_STEPS: usize = 13 * MOST_PIECES as usize;

/// What is the same for all the slices with one side to move.
pub(super) struct Side {
    pub layout: Layout,
    steps: KingSteps,
}

impl Side {
    pub fn new(layout: Layout) -> Side {
        Side { steps: KingSteps::new(layout.kings[0], layout.class.rules), layout }
    }
}

#[derive(Clone, Copy)]
struct State {
    /// The best that its men's steps give, until it is settled.
    verdict: Verdict,
    /// The kings' steps that are not yet known to lose. 0 once the verdict is final.
    unresolved_steps: u8,
}

impl State {
    /// Takes note of a step with this verdict, if it `is_legal`. Returns whether that settles the position.
    #[inline(always)]
    fn learn(&mut self, step: Verdict, is_legal: bool) -> bool {
        let is_news = is_legal & (self.unresolved_steps != 0);
        self.unresolved_steps -= u8::from(is_news) * if step.is_win() { self.unresolved_steps } else { 1 };
        is_news & (self.unresolved_steps == 0)
    }
}

const UNUSED: State = State { verdict: Verdict::DRAW, unresolved_steps: 0 };

/// One slice while it is solved. Its memory serves slice after slice.
#[derive(Default)]
pub(super) struct Slice {
    /// The mover's, as Black's, and the other side's.
    men: [u32; 2],
    states: Vec<State>,
    frontier: Frontier,
    /// Room for the kinds of a row, and for some of its columns.
    kinds: Vec<Kind>,
    columns: Vec<usize>,
}

/// The positions whose predecessors are still to be told of them.
#[derive(Default)]
struct Frontier {
    /// For each number of plies, the offsets of those that end then.
    offsets: Vec<Vec<u32>>,
    /// One more than the most plies among them.
    horizon: usize,
}

impl Frontier {
    #[inline(always)]
    fn add(&mut self, offset: usize, verdict: Verdict) {
        let Some(plies) = verdict.plies() else { return };
        self.horizon = self.horizon.max(plies + 1);
        self.offsets[plies].push(offset as u32);
    }
}

/// A man's step, and the slice that it leads to.
struct ManStep<'a> {
    to: u32,
    /// The placings of the mover's kings with one more, if it crowns him.
    crowned: Option<&'static Placings>,
    next: Rows<'a>,
}

/// The same men, as the other side sees them.
pub(super) fn reversed(men: [u32; 2]) -> [u32; 2] {
    [men[1].reverse_bits(), men[0].reverse_bits()]
}

/// Solves the first side's slice with these `men`, and the second's with the same men reversed.
pub(super) fn solve(sides: &[Side; 2], solved: &Solved, men: [u32; 2], [ours, theirs]: &mut [Slice; 2]) {
    ours.start(&sides[0], solved, men);
    theirs.start(&sides[1], solved, reversed(men));
    let mut plies = 0;
    while plies < ours.frontier.horizon.max(theirs.frontier.horizon) {
        // The longest distances saturate, so they can lead to more of their own.
        let has_moved = ours.propagate(plies, &sides[1], theirs) | theirs.propagate(plies, &sides[0], ours);
        plies = if has_moved && plies == Verdict::MOST_PLIES { plies - 1 } else { plies + 1 };
    }
}

impl Slice {
    /// An unused entry is a draw.
    pub fn write_verdicts(&self, entries: &mut [Verdict]) {
        for (entry, state) in entries.iter_mut().zip(&self.states) {
            // A step that was never shown to lose holds the draw.
            let is_held = state.unresolved_steps != 0 && !state.verdict.is_win();
            *entry = if is_held { Verdict::DRAW } else { state.verdict };
        }
    }

    /// Gives each position the best of its captures and men's steps.
    fn start(&mut self, side: &Side, solved: &Solved, men: [u32; 2]) {
        let layout = &side.layout;
        self.men = men;
        self.frontier.horizon = 0;
        self.frontier.offsets.resize_with(Verdict::MOST_PLIES + 1, Vec::new);
        self.states.clear();
        self.states.resize(layout.slice_len(), UNUSED);
        let man_steps = man_steps(layout, solved, men);
        for (row, &theirs) in layout.kings[1].turned.iter().enumerate() {
            if theirs & (men[0] | men[1]) != 0 {
                continue;
            }
            self.start_row(side, solved, &man_steps, row);
        }
    }

    /// It goes along the row once for each job, so that few branches depend on a position.
    #[inline(always)]
    fn start_row(&mut self, side: &Side, solved: &Solved, man_steps: &[ManStep], row: usize) {
        let Slice { men, kinds, states, frontier, columns } = self;
        let layout = &side.layout;
        let (theirs, placings) = (layout.kings[1].turned[row], &layout.kings[0].sets[..]);
        let taken = men[0] | men[1] | theirs;
        let states = &mut states[row * placings.len()..][..placings.len()];
        kinds.clear();
        layout.add_kinds(*men, theirs, placings, kinds);

        for (state, steps) in states.iter_mut().zip(side.steps.each()) {
            let unresolved_steps = steps.iter().map(|step| u8::from(step.path & taken == 0)).sum();
            *state = State { verdict: Verdict::LOST, unresolved_steps };
        }
        for step in man_steps.iter().filter(|step| step.to & theirs == 0) {
            for (column, (state, &ours)) in states.iter_mut().zip(placings).enumerate() {
                if ours & step.to == 0 {
                    // Our columns are their rows.
                    let next_row = step.crowned.map_or(column, |kings| kings.find(rank(ours | step.to).1).1);
                    let next = step.next.get(next_row * layout.kings[1].len() + row);
                    state.verdict = state.verdict.or_better(next.for_the_move());
                }
            }
        }
        for (state, &kind) in states.iter_mut().zip(&*kinds) {
            let is_safe = (state.unresolved_steps > 0) & !state.verdict.is_loss();
            state.unresolved_steps += CANNOT_LOSE * u8::from(is_safe);
            *state = select_unpredictable(kind == Kind::Unused, UNUSED, *state);
        }
        for &column in select(columns, kinds.iter().map(|&kind| kind == Kind::Capture)) {
            let position = layout.position(*men, [placings[column], theirs]).expect("it is used");
            states[column] = State { verdict: solved.implied(&position), unresolved_steps: 0 };
        }
        let is_known =
            |state: &State| (state.unresolved_steps == 0) & state.verdict.is_loss() | state.verdict.is_win();
        for &column in select(columns, states.iter().map(is_known)) {
            frontier.add(row * placings.len() + column, states[column].verdict);
        }
    }

    /// Takes a step of the `other` side's back from each position that ends in `plies`, and updates the predecessors
    /// that this gives. Returns whether there were any such positions.
    fn propagate(&mut self, plies: usize, other: &Side, predecessors: &mut Slice) -> bool {
        let verdict = Verdict::ending_in(plies);
        let of_the_step = verdict.for_the_move();
        // Their rows are our columns.
        let our_kings = &other.layout.kings[1].turned;
        let men = predecessors.men[0] | predecessors.men[1];
        let offsets = &mut self.frontier.offsets[plies];
        if offsets.is_empty() {
            return false;
        }
        let mut settled = [0; SETTLED_AT_ONCE + MOST_KING_STEPS];
        let mut count = 0;
        for (index, &offset) in offsets.iter().enumerate() {
            // A king's step may have proved faster than the man's move for which this was added.
            if self.states[offset as usize].verdict == verdict {
                let (row, column) =
                    (offset / our_kings.len() as u32, (offset % our_kings.len() as u32) as usize);
                let obstacles = men | our_kings[column];
                // Kings move both ways, so the steps back are ordinary steps.
                for step in other.steps.of(row as usize) {
                    let before = column * other.layout.row_len() + step.place as usize;
                    settled[count] = before as u32;
                    count += usize::from(
                        predecessors.states[before].learn(of_the_step, step.path & obstacles == 0),
                    );
                }
            }
            if count >= SETTLED_AT_ONCE || index + 1 == offsets.len() {
                for &before in &settled[..std::mem::take(&mut count)] {
                    let state = &mut predecessors.states[before as usize];
                    let known = state.verdict;
                    state.verdict = known.or_better(of_the_step);
                    if state.verdict != known || known.is_loss() {
                        predecessors.frontier.add(before as usize, state.verdict);
                    }
                }
            }
        }
        offsets.clear();
        true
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

/// The indices of the `flags` that are set, found without a branch.
#[inline(always)]
fn select(room: &mut Vec<usize>, flags: impl ExactSizeIterator<Item = bool>) -> &[usize] {
    room.resize(flags.len(), 0);
    let mut count = 0;
    for (index, flag) in flags.enumerate() {
        room[count] = index;
        count += usize::from(flag);
    }
    &room[..count]
}
