//! Building the files, class by class. Each is saved whole, so an interrupted build loses only the pair in hand.
//!
//! What later classes need of a solved one waits in a folder of work files, which goes when the build is done. Every
//! build gives the same bytes. So one whose folder is moved or replaced meanwhile can harm nothing: it either fails to
//! find a file, or saves the very file that belongs there.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::plan::{self, Job};
use super::solved::{Held, Solved};
use super::waves::each_wave;
use crate::checkers::Rules;
use crate::endgame::table::{RESULTS, Table, TableWriter, folder_of};
use crate::endgame::{Class, Database, EndgameError};
use crate::storage::{self, DRAFT_PREFIX, FileError};

const WORK_FOLDER: &str = ".work";

/// The progress of a build or a verification.
pub(crate) enum BuildEvent<'a> {
    /// Another process is building in this folder.
    Waiting,
    /// The file system has no locks.
    Warning(String),
    /// A file is about to be built again.
    Damaged(&'a Path, &'a FileError),
    /// The class in hand, and the share of all the work that is done.
    Progress(Class, f64),
}

/// Builds each table of up to `pieces` that is missing or damaged, and returns how many there were. With `converts`,
/// those of an earlier release count too.
pub(crate) fn build(
    folder: &Path,
    rules: Rules,
    pieces: u32,
    converts: bool,
    watch: &mut dyn FnMut(BuildEvent),
) -> Result<usize, EndgameError> {
    let open = |class| Table::open(folder, class).and_then(|table| table.check().map(|()| table));
    let will_do = |table: &Table| !(converts && table.is_old());
    // Without the lock, so that nobody waits for a larger build that they do not need.
    if Class::up_to(rules, pieces)
        .into_iter()
        .rev()
        .all(|class| open(class).is_ok_and(|table| will_do(&table)))
    {
        return Ok(0);
    }
    let path = folder_of(folder, rules);
    let _lock =
        claim(&path, watch).map_err(|cause| EndgameError::Unwritable { path: path.clone(), cause })?;
    let mut jobs = Job::all(rules, pieces);
    let mut wanted = Vec::new();
    for job in &mut jobs {
        for &class in &job.classes {
            match open(class) {
                Ok(table) => {
                    wanted.extend((!will_do(&table)).then_some(class));
                    job.old_tables.extend(table.is_old().then_some(table));
                    continue;
                }
                Err(EndgameError::Missing { .. }) => {}
                Err(EndgameError::Damaged { path, cause, .. }) => watch(BuildEvent::Damaged(&path, &cause)),
                Err(error) => return Err(error),
            }
            wanted.push(class);
        }
        if job.old_tables.len() < job.classes.len() {
            job.old_tables.clear();
        }
    }

    let work = path.join(WORK_FOLDER);
    let build = Build {
        folder,
        work: &work,
        pieces: wanted.last().map_or(0, |class| class.pieces()),
        wanted: &wanted,
    };
    let jobs = build.needed(jobs);
    let work_files = fs::read_dir(&work).into_iter().flatten().flatten();
    let reusable: u64 = work_files.filter_map(|file| Some(file.metadata().ok()?.len())).sum();
    plan::check_build_fits(
        &jobs,
        &path,
        fs4::available_space(&path).map_or(u64::MAX, |free| free + reusable),
    )?;
    build.run(&jobs, watch)?;
    // The work files of a larger build that was interrupted are worth keeping.
    if Database::begun(folder, rules) <= Some(pieces) {
        let _ = fs::remove_dir_all(&work);
    }
    Ok(wanted.len())
}

/// Waits for the folder's lock, and sweeps up the drafts that an interrupted build left.
fn claim(folder: &Path, watch: &mut dyn FnMut(BuildEvent)) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let lock = storage::open_lock(&folder.join("lock"))?;
    if !storage::try_lock(&lock, &mut |warning| watch(BuildEvent::Warning(warning)))? {
        watch(BuildEvent::Waiting);
        lock.lock()?;
    }
    for entry in fs::read_dir(folder)?.flatten() {
        if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(lock)
}

struct Build<'a> {
    folder: &'a Path,
    work: &'a Path,
    /// The most that a wanted class has.
    pieces: u32,
    wanted: &'a [Class],
}

impl Build<'_> {
    fn unfilled(&self, class: Class) -> Held {
        Held::for_later_classes(class, self.pieces)
    }

    /// The jobs of the wanted classes, and of those that they need and that no work file has.
    fn needed(&self, all: Vec<Job>) -> Vec<Job> {
        let mut needed: Vec<Job> = Vec::new();
        for job in all.into_iter().rev() {
            let is_lacking = |class| {
                needed.iter().any(|later| later.needs(class)) && self.unfilled(class).load(self.work).is_err()
            };
            if job.classes.iter().any(|&class| self.wanted.contains(&class) || is_lacking(class)) {
                needed.insert(0, job);
            }
        }
        needed
    }

    fn run(&self, jobs: &[Job], watch: &mut dyn FnMut(BuildEvent)) -> Result<(), EndgameError> {
        let total: u64 = jobs.iter().map(Job::entries).sum();
        let mut done = 0;
        let mut solved = Solved::new();
        for (at, job) in jobs.iter().enumerate() {
            let is_needed_later = |class| jobs[at + 1..].iter().any(|later| later.needs(class));
            let classes = Class::up_to(job.classes[0].rules, self.pieces);
            solved.keep_only(|class| job.needs(class));
            for &class in classes.iter().filter(|&&class| job.needs(class)) {
                if solved.of(class).is_none() {
                    *solved.of(class) = Some(self.unfilled(class).load(self.work)?);
                }
            }
            self.run_job(job, &mut solved, is_needed_later, |entries| {
                done += entries as u64;
                watch(BuildEvent::Progress(job.classes[0], done as f64 / total as f64));
            })?;
            for class in classes.into_iter().filter(|&class| job.needs(class) && !is_needed_later(class)) {
                // A work file that stays does no harm.
                let _ = self.unfilled(class).remove(self.work);
            }
        }
        Ok(())
    }

    fn run_job(
        &self,
        job: &Job,
        solved: &mut Solved,
        is_needed_later: impl Fn(Class) -> bool,
        mut progress: impl FnMut(usize),
    ) -> Result<(), EndgameError> {
        let unwritable = |side: usize| {
            move |cause| EndgameError::Unwritable {
                path: RESULTS.path(self.folder, job.classes[side]),
                cause,
            }
        };
        let mut writers = Vec::new();
        let mut kept = Vec::new();
        for (side, &class) in job.classes.iter().enumerate() {
            let writer = self.wanted.contains(&class).then(|| TableWriter::create(self.folder, class));
            writers.push(writer.transpose().map_err(unwritable(side))?);
            kept.push(is_needed_later(class).then(|| self.unfilled(class)));
        }
        each_wave(job, solved, |_, side, _, entries| {
            kept[side].iter_mut().for_each(|held| held.append(entries));
            progress(entries.len());
            writers[side].iter_mut().try_for_each(|writer| writer.append(entries)).map_err(unwritable(side))
        })?;
        for (&class, held) in job.classes.iter().zip(kept) {
            held.iter().try_for_each(|held| held.save(self.work))?;
            *solved.of(class) = held;
        }
        let finish = |(side, writer): (usize, Option<TableWriter>)| {
            writer.map_or(Ok(()), TableWriter::finish).map_err(unwritable(side))
        };
        writers.into_iter().enumerate().try_for_each(finish)
    }
}
