//! Which classes a build or a check goes through, what each needs of the others, and what that takes.

use std::path::Path;

use super::solved::Held;
use crate::checkers::Rules;
use crate::endgame::index::Layout;
use crate::endgame::table::Table;
use crate::endgame::{Class, EndgameError};
use crate::support::memory;

/// The bytes that an entry of a slice takes while it is solved.
const BYTES_PER_STATE: u64 = 4;

/// The bytes for each slice of a wave, beside its entries.
const BYTES_PER_SLICE: u64 = 112;

/// For the entries that wait to be compressed, and the lists of placings and steps.
const OTHER_BYTES: u64 = 400_000_000;

/// The finished files hold more entries than this in a byte, which leaves some room.
const ENTRIES_PER_BYTE: u64 = 10;

/// One material, with either side to move.
pub(super) struct Job {
    /// One if both sides have the same.
    pub classes: Vec<Class>,
    /// The tables of an earlier release, if there is one for each class. They spare the solving.
    pub old_tables: Vec<Table>,
}

impl Job {
    /// Every job of up to `pieces`, each after those that it needs.
    pub fn all(rules: Rules, pieces: u32) -> Vec<Job> {
        let firsts =
            Class::up_to(rules, pieces).into_iter().filter(|class| class.slot() <= class.reversed().slot());
        let job = |class: Class| {
            let mut classes = vec![class, class.reversed()];
            classes.dedup();
            Job { classes, old_tables: Vec::new() }
        };
        firsts.map(job).collect()
    }

    pub fn leads_to(&self, next: Class) -> bool {
        !self.classes.contains(&next) && self.classes.iter().any(|class| class.may_lead_to(next))
    }

    /// Whether it cannot be built without the verdicts of `next`.
    pub fn needs(&self, next: Class) -> bool {
        self.old_tables.is_empty() && self.leads_to(next)
    }

    pub fn entries(&self) -> u64 {
        self.classes.iter().map(|class| class.entries()).sum()
    }

    /// The memory for its own waves and slices.
    fn working_memory(&self) -> u64 {
        let layout = Layout::new(self.classes[0]);
        let widest = layout.waves().iter().map(|wave| wave.len() as u64).max().unwrap_or(0);
        let at_once = widest.min(rayon::current_num_threads() as u64);
        // Each side has the last wave, and this one twice.
        (6 * widest + 2 * at_once * BYTES_PER_STATE) * layout.slice_len() as u64
            + widest * BYTES_PER_SLICE
            + OTHER_BYTES
    }
}

/// The bytes of plain verdicts that `jobs` keep of the classes that `is_kept` at each of them.
fn kept_bytes(jobs: &[Job], is_kept: impl Fn(usize, Class) -> bool) -> Vec<u64> {
    let Some(last) = jobs.last().map(|job| job.classes[0]) else { return Vec::new() };
    let size = |class| (class, Held::for_later_classes(class, last.pieces()).whole_len() as u64);
    let sizes = Vec::from_iter(Class::up_to(last.rules, last.pieces()).into_iter().map(size));
    let at = |job| sizes.iter().filter(|(class, _)| is_kept(job, *class)).map(|(_, size)| size).sum();
    (0..jobs.len()).map(at).collect()
}

/// The bytes of all that has been solved at each job, and is still to be needed.
fn live_bytes(jobs: &[Job]) -> Vec<u64> {
    let mut spans = vec![(0, 0); Class::SLOTS];
    for (at, job) in jobs.iter().enumerate() {
        job.classes.iter().for_each(|class| spans[class.slot()] = (at, at));
        let needed = Class::up_to(job.classes[0].rules, job.classes[0].pieces());
        needed.iter().filter(|&&class| job.leads_to(class)).for_each(|class| spans[class.slot()].1 = at + 1);
    }
    kept_bytes(jobs, |at, class| (spans[class.slot()].0..spans[class.slot()].1).contains(&at))
}

fn check_memory(jobs: &[Job], kept: Vec<u64>) -> Result<(), EndgameError> {
    let needed = jobs.iter().zip(kept).map(|(job, kept)| job.working_memory() + kept).max().unwrap_or(0);
    match memory::limit() {
        // The estimate is too rough for small builds, which fit anywhere.
        Some(limit) if needed > limit.max(2 * OTHER_BYTES) => Err(EndgameError::NoMemory { needed, limit }),
        _ => Ok(()),
    }
}

/// Refuses a build that cannot fit in memory, or in the bytes that are `free` in `folder`.
pub(super) fn check_build_fits(jobs: &[Job], folder: &Path, free: u64) -> Result<(), EndgameError> {
    let mut written = 0;
    let mut needed = 0;
    for (job, live) in jobs.iter().zip(live_bytes(jobs)) {
        written += job.entries() / ENTRIES_PER_BYTE;
        needed = needed.max(written + live);
    }
    if needed > free {
        return Err(EndgameError::NoSpace { path: folder.to_owned(), needed, free });
    }
    check_memory(
        jobs,
        kept_bytes(jobs, |at, class| jobs[at].leads_to(class) || jobs[at].classes.contains(&class)),
    )
}

/// A check writes nothing, and so keeps all in memory.
pub(super) fn check_verification_fits(jobs: &[Job]) -> Result<(), EndgameError> {
    check_memory(jobs, live_bytes(jobs))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_that_cannot_fit_on_the_disk_is_refused() {
        let jobs = Job::all(Rules::English, 5);
        let Err(EndgameError::NoSpace { needed, .. }) = check_build_fits(&jobs, Path::new("full"), 0) else {
            panic!("nothing fits on a full disk")
        };
        // Its files have 18 MB, and its work files more.
        assert!((20_000_000..60_000_000).contains(&needed), "{needed}");
        assert!(check_build_fits(&jobs, Path::new("full"), needed).is_ok());
    }
}
