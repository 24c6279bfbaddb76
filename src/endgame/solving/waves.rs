//! Going through a pair of classes wave by wave: the same material, with either side to move.

use std::ops::Range;

use rayon::prelude::*;

use super::plan::Job;
use super::slice::{self, Side, Slice};
use super::solved::{Held, Solved, reversed};
use super::successors::Successors;
use crate::checkers::Position;
use crate::endgame::EndgameError;
use crate::endgame::index::Layout;
use crate::endgame::table::Table;
use crate::search::Verdict;

/// A thread takes at least about so many entries at a time.
const ENTRIES_PER_TASK: usize = 1 << 14;

/// Finds the verdicts of each wave, and visits those of each class with the index of the first. `solved` then holds
/// every successor of the wave's positions.
pub(super) fn each_wave(
    job: &Job,
    solved: &mut Solved,
    mut visit: impl FnMut(&Solved, usize, u64, &[Verdict]) -> Result<(), EndgameError>,
) -> Result<(), EndgameError> {
    let sides = [job.classes[0], job.classes[0].reversed()].map(|class| Side::new(Layout::new(class)));
    let old_verdicts = job.old_tables.iter().map(Table::old_verdicts).collect::<Result<Vec<_>, _>>()?;
    let slice_len = sides[0].layout.slice_len();
    for &class in &job.classes {
        *solved.of(class) =
            Some(Held { layout: Layout::new(class), first_slice: 0, skipped: 0, entries: Vec::new() });
    }
    for wave in sides[0].layout.waves() {
        let found = match old_verdicts.is_empty() {
            true => solve(&sides, solved, wave.clone(), job.classes.len()),
            false => Vec::from_iter(
                sides.iter().zip(&old_verdicts).map(|(side, old)| look_up(&side.layout, wave.clone(), old)),
            ),
        };
        let lengths =
            Vec::from_iter(job.classes.iter().zip(found).map(|(&class, entries): (_, Vec<Verdict>)| {
                let held = solved.of(class).as_mut().expect("it was set above");
                let before = held.entries.len();
                held.entries.reserve_exact(entries.len());
                held.entries.extend(entries);
                before
            }));
        for (side, class) in job.classes.iter().enumerate() {
            let entries = &solved.held(class.slot()).entries[lengths[side]..];
            visit(solved, side, wave.start as u64 * slice_len as u64, entries)?;
        }
        for (&class, before) in job.classes.iter().zip(lengths) {
            let held = solved.of(class).as_mut().expect("it was set above");
            held.entries.drain(..before);
            held.first_slice = wave.start;
        }
    }
    Ok(())
}

/// The verdicts of a wave in each of so many `tables`: one if both sides have the same material, and else two.
fn solve(sides: &[Side; 2], solved: &Solved, wave: Range<usize>, tables: usize) -> Vec<Vec<Verdict>> {
    let [ours, theirs] = [&sides[0].layout, &sides[1].layout];
    let slice_len = ours.slice_len();
    let mut found = Vec::from_iter((0..tables).map(|_| bytemuck::zeroed_vec(wave.len() * slice_len)));
    let mut unclaimed = Vec::from_iter(found.iter_mut().flat_map(|entries| entries.chunks_mut(slice_len)));
    let mut tasks = Vec::new();
    for slice in wave.clone() {
        let men = ours.men_of(slice);
        // The other side has the same slices in another order.
        let places = [slice, theirs.slice_of(reversed(men)) + (tables - 1) * wave.len()];
        let entries = places.map(|place| std::mem::take(&mut unclaimed[place - wave.start]));
        if !entries[0].is_empty() && men[0] & men[1] == 0 {
            tasks.push((men, entries));
        }
    }
    let tasks = tasks.into_par_iter().with_min_len(ENTRIES_PER_TASK.div_ceil(slice_len));
    let room = || (Successors::new(solved), <[Slice; 2]>::default());
    tasks.for_each_init(room, |(successors, slices), (men, entries)| {
        slice::solve(sides, successors, men, slices, entries);
    });
    found
}

fn look_up(
    layout: &Layout,
    wave: Range<usize>,
    verdict: impl Fn(&Position) -> Verdict + Sync,
) -> Vec<Verdict> {
    let mut found = vec![Verdict::DRAW; wave.len() * layout.slice_len()];
    found.par_chunks_mut(ENTRIES_PER_TASK).enumerate().for_each(|(task, entries)| {
        let first = wave.start as u64 * layout.slice_len() as u64 + (task * ENTRIES_PER_TASK) as u64;
        let range = first..first + entries.len() as u64;
        let mut entries = entries.iter_mut();
        layout.each_position(range, |position| {
            *entries.next().expect("one for each") = position.as_ref().map_or(Verdict::DRAW, &verdict);
        });
    });
    found
}
