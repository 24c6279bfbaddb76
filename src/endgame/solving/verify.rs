//! Checking every position against its successors, and the files against the positions.
//!
//! The files leave much to a search, so the whole tables are solved again first. The check then uses the game's own
//! moves, and nothing of the solver. Distances fall by one with each ply, so tables that pass are the only ones that could.

use std::path::Path;

use rayon::prelude::*;

use super::build::BuildEvent;
use super::plan::{self, Job};
use super::solved::{Held, Solved};
use super::successors::Successors;
use super::waves::each_wave;
use crate::checkers::Rules;
use crate::endgame::EndgameError;
use crate::endgame::index::Kind;
use crate::endgame::table::{DISTANCES, RESULTS, Table};
use crate::search::Verdict;

/// Returns how many positions there are of up to `pieces`, if all are right.
pub(crate) fn verify(
    folder: &Path,
    rules: Rules,
    pieces: u32,
    watch: &mut dyn FnMut(BuildEvent),
) -> Result<u64, EndgameError> {
    let open = |job: &Job| {
        job.classes.iter().map(|&class| Table::open(folder, class)).collect::<Result<Vec<_>, _>>()
    };
    let mut jobs = Job::all(rules, pieces);
    for job in &mut jobs {
        let tables = open(job)?;
        tables.iter().try_for_each(Table::check)?;
        if tables.iter().all(Table::is_old) {
            job.old_tables = tables;
        }
    }
    plan::check_verification_fits(&jobs)?;

    let total: u64 = jobs.iter().map(Job::entries).sum();
    let (mut done, mut positions) = (0, 0);
    let mut solved = Solved::new();
    for (at, job) in jobs.iter().enumerate() {
        solved.keep_only(|class| jobs[at..].iter().any(|later| later.leads_to(class)));
        let tables = open(job)?;
        let mut kept =
            Vec::from_iter(job.classes.iter().map(|&class| Held::for_later_classes(class, pieces)));
        each_wave(job, &mut solved, |solved, side, first, entries| {
            kept[side].append(entries);
            positions += check(folder, &tables[side], solved, first, entries)?;
            done += entries.len() as u64;
            watch(BuildEvent::Progress(job.classes[0], done as f64 / total as f64));
            Ok(())
        })?;
        job.classes.iter().zip(kept).for_each(|(&class, held)| *solved.of(class) = Some(held));
    }
    Ok(positions)
}

/// Checks the `entries` of `table` from `first` on, and counts their positions.
fn check(
    folder: &Path,
    table: &Table,
    solved: &Solved,
    first: u64,
    entries: &[Verdict],
) -> Result<u64, EndgameError> {
    let class = table.layout.class;
    let end = first + entries.len() as u64;
    let check_block = |block: usize| {
        let range = DISTANCES.range(class, block);
        let page = (range.start / RESULTS.block_entries as u64) as usize;
        let stored = (!table.is_old()).then(|| Ok((table.read_results(page)?, table.read_verdicts(block)?)));
        let stored = stored.transpose()?;
        let (mut at, mut positions, mut wrong) = (range.start.max(first), 0, None);
        let mut successors = Successors::new(solved);
        table.layout.each_position(at..range.end.min(end), |position| {
            let (index, entry) = (at, entries[(at - first) as usize]);
            at += 1;
            let Some(position) = position else { return };
            positions += 1;
            let kind = Kind::of(&position);
            let is_stored = kind != Kind::Capture && !table.layout.omits_distance(&position);
            let loss = if entry.is_loss() && is_stored { entry } else { Verdict::DRAW };
            let faulty = match &stored {
                _ if entry != successors.implied(&position) => &RESULTS,
                Some((results, _))
                    if kind == Kind::Quiet
                        && results.get((index % RESULTS.block_entries as u64) as usize) != entry.wdl() =>
                {
                    &RESULTS
                }
                Some((_, losses)) if losses[(index - range.start) as usize] != loss => &DISTANCES,
                _ => return,
            };
            wrong.get_or_insert_with(|| EndgameError::Wrong {
                path: faulty.path(folder, class),
                fen: position.fen(),
                class,
            });
        });
        wrong.map_or(Ok(positions), Err)
    };
    let length = DISTANCES.block_entries as u64;
    let blocks = (first / length) as usize..end.div_ceil(length) as usize;
    Vec::from_par_iter(blocks.into_par_iter().map(check_block)).into_iter().sum()
}
