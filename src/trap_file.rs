//! The file of traps. A change takes a lock, reads the file afresh and replaces it whole, so that processes
//! can share it. Lines that are not traps are kept as they are.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Once;

use crate::search::traps::Trap;
use crate::{Warn, storage, text};

const TITLE: &str = "# crownhead traps, format ";
const VERSION: u32 = 1;
const MOST_TRAPS: usize = 10_000;
const LARGEST_FILE: u64 = 8 << 20;

/// After this many, bad lines are only counted.
const BAD_LINES_NAMED: usize = 3;

#[derive(Debug, thiserror::Error)]
pub(crate) enum TrapFileError {
    #[error("cannot use {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{} has format version {found}, and this release reads up to {VERSION}; upgrade Crownhead", path.display())]
    Newer { path: PathBuf, found: u32 },
    #[error("{} holds something other than traps; choose another file", .0.display())]
    Foreign(PathBuf),
    #[error("{} has reached the limit of {MOST_TRAPS} traps", .0.display())]
    Full(PathBuf),
    #[error("there is no trap {number}: {} holds {count}", path.display())]
    Unknown { path: PathBuf, number: usize, count: usize },
}

#[derive(Clone, Debug)]
pub(crate) struct TrapFile(pub PathBuf);

#[derive(Default)]
struct Contents {
    lines: Vec<String>,
    /// Each with the index of its line.
    traps: Vec<(usize, Trap)>,
    /// What is wrong with each bad line.
    faults: Vec<String>,
}

impl TrapFile {
    /// Every trap, oldest first. A file that is not there holds none.
    pub fn load(&self, warn: Warn) -> Result<Vec<Trap>, TrapFileError> {
        let Contents { traps, faults, .. } = self.read()?;
        faults.iter().take(BAD_LINES_NAMED).for_each(|fault| warn(format!("{}, {fault}", self.0.display())));
        if faults.len() > BAD_LINES_NAMED {
            warn(format!("{} more of its lines are skipped", faults.len() - BAD_LINES_NAMED));
        }
        Ok(traps.into_iter().map(|(_, trap)| trap).collect())
    }

    /// Adds those of `new` that are not known yet. Returns how many they were, and all traps.
    pub fn add(&self, new: &[Trap], warn: Warn) -> Result<(usize, Vec<Trap>), TrapFileError> {
        self.change(warn, |Contents { mut lines, traps, .. }| {
            let mut traps: Vec<Trap> = traps.into_iter().map(|(_, trap)| trap).collect();
            let before = traps.len();
            for trap in new {
                let images: Vec<_> = trap.patterns().collect();
                if !traps.iter().any(|known| images.contains(&known.pattern)) {
                    lines.push(trap.to_string());
                    traps.push(trap.clone());
                }
            }
            match traps.len() {
                ..=MOST_TRAPS => Ok((lines, (traps.len() - before, traps))),
                _ => Err(TrapFileError::Full(self.0.clone())),
            }
        })
    }

    /// Removes the traps with these numbers, from 1, or else all. Returns those that are gone.
    pub fn forget(&self, numbers: Option<&[usize]>, warn: Warn) -> Result<Vec<Trap>, TrapFileError> {
        self.change(warn, |Contents { mut lines, traps, .. }| {
            let unknown = numbers.into_iter().flatten().find(|number| !(1..=traps.len()).contains(number));
            if let Some(&number) = unknown {
                return Err(TrapFileError::Unknown { path: self.0.clone(), number, count: traps.len() });
            }
            let chosen =
                (1..).zip(traps).filter(|(number, _)| numbers.is_none_or(|numbers| numbers.contains(number)));
            let (places, gone): (Vec<usize>, Vec<Trap>) = chosen.map(|(_, trap)| trap).unzip();
            places.into_iter().rev().for_each(|place| drop(lines.remove(place)));
            Ok((lines, gone))
        })
    }

    fn change<T>(
        &self,
        warn: Warn,
        edit: impl FnOnce(Contents) -> Result<(Vec<String>, T), TrapFileError>,
    ) -> Result<T, TrapFileError> {
        // Through any link, so that all who share the file share the lock.
        let target = fs::canonicalize(&self.0).unwrap_or_else(|_| self.0.clone());
        let _lock = lock_beside(&target, warn).map_err(|cause| self.failure(cause))?;
        let mut contents = self.read()?;
        if contents.lines.is_empty() {
            contents.lines.push(format!("# Crownhead traps, format {VERSION}"));
        }
        let (lines, answer) = edit(contents)?;
        storage::save(&target, (lines.join("\n") + "\n").as_bytes()).map_err(|cause| self.failure(cause))?;
        Ok(answer)
    }

    fn read(&self) -> Result<Contents, TrapFileError> {
        let text = match text::read(&self.0, LARGEST_FILE) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            read => read.map_err(|cause| self.failure(cause))?,
        };
        let (mut contents, mut titled) = (Contents::default(), false);
        for (index, line) in text.replace("\r\n", "\n").split_terminator(['\n', '\r']).enumerate() {
            if let Some(version) =
                line.trim().to_lowercase().strip_prefix(TITLE).and_then(|rest| rest.parse().ok())
            {
                titled = true;
                if version > VERSION {
                    return Err(TrapFileError::Newer { path: self.0.clone(), found: version });
                }
            }
            match line.split('#').next().unwrap_or_default().trim() {
                "" => {}
                written => match written.parse::<Trap>() {
                    Ok(_) if contents.traps.len() == MOST_TRAPS => {
                        return Err(TrapFileError::Full(self.0.clone()));
                    }
                    Ok(trap) => contents.traps.push((index, trap)),
                    Err(reason) => contents.faults.push(format!("line {} is skipped: {reason}", index + 1)),
                },
            }
            contents.lines.push(line.to_owned());
        }
        if !titled && contents.traps.is_empty() && !contents.faults.is_empty() {
            return Err(TrapFileError::Foreign(self.0.clone()));
        }
        Ok(contents)
    }

    fn failure(&self, cause: io::Error) -> TrapFileError {
        TrapFileError::Io { path: self.0.clone(), cause }
    }
}

/// The file itself is replaced by each change, so it cannot carry the lock.
fn lock_beside(path: &Path, warn: Warn) -> io::Result<File> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let mut name = path.as_os_str().to_owned();
    name.push(".lock");
    let lock = storage::open_lock(name.as_ref())?;
    // A match takes the lock after every lost game, and one warning is enough.
    static WARNED: Once = Once::new();
    if !storage::try_lock(&lock, &mut |warning| WARNED.call_once(|| warn(warning)))? {
        lock.lock()?;
    }
    Ok(lock)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::checkers::Square;
    use crate::search::traps::properties::{any_trap, damaged_trap};
    use crate::testing::proptest_config;

    const SHOT: &str = "W:W13,14,30:B1,5,6; empty 9,10,17,25; move 30-25; then 6-9 13x6 1x17";

    #[test]
    fn writers_that_share_a_file_lose_nothing_and_keep_its_other_lines() {
        let folder = tempfile::tempdir().unwrap();
        let file = TrapFile(folder.path().join("traps.txt"));
        std::fs::write(&file.0, format!("\u{feff}My traps\r\n\r{SHOT} # from Tuesday\r\n")).unwrap();
        let trap = |number| {
            let empty = Square::from_number(number).unwrap();
            format!("B:W32:B1; empty {empty}; move 1-6").parse::<Trap>().unwrap()
        };
        std::thread::scope(|scope| {
            for numbers in [2..12, 12..22, 17..32] {
                scope
                    .spawn(|| numbers.for_each(|number| drop(file.add(&[trap(number)], &mut drop).unwrap())));
            }
        });
        let mut warnings = Vec::new();
        assert_eq!(
            (file.load(&mut |warning| warnings.push(warning)).unwrap().len(), warnings.len()),
            (31, 1)
        );
        assert_eq!(file.forget(Some(&(2..=31).collect::<Vec<_>>()), &mut drop).unwrap().len(), 30);
        assert_eq!(std::fs::read_to_string(&file.0).unwrap(), format!("My traps\n\n{SHOT} # from Tuesday\n"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: proptest_config().cases / 4, ..proptest_config() })]

        #[test]
        fn any_file_is_left_alone_or_keeps_its_traps_and_gains_the_new_one(
            lines in vec(prop_oneof![damaged_trap(), "# Crownhead traps, format [0-2]", "\\PC{0,9}"], 0..5),
            tail in vec(any::<u8>(), 0..3),
            new in any_trap(),
        ) {
            let folder = tempfile::tempdir()?;
            let file = TrapFile(folder.path().join("traps.txt"));
            let bytes = [lines.join("\r\n").into_bytes(), tail].concat();
            fs::write(&file.0, &bytes)?;
            let before = file.load(&mut drop);
            match file.add(std::slice::from_ref(&new), &mut drop) {
                Err(_) => prop_assert!(before.is_err() && fs::read(&file.0)? == bytes),
                Ok((added, all)) => {
                    prop_assert_eq!(&all, &before?.into_iter().chain((added == 1).then_some(new)).collect::<Vec<_>>());
                    prop_assert_eq!(file.load(&mut drop)?, all);
                }
            }
        }
    }
}
