//! `--force`, and which of the files that a command is told to write it may replace without that.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Result, anyhow};
use clap::Args;

use crate::storage;

#[derive(Args, Clone, Copy)]
pub(crate) struct Force {
    /// Replace an output file, whatever it holds
    #[arg(long)]
    force: bool,
}

impl Force {
    /// Follows a refusal to replace a file.
    pub const HINT: &str = "Choose another name, or give --force to replace it";

    pub fn is_given(self) -> bool {
        self.force
    }

    /// Writes an output. `check` is given the bytes of a file that is in the way, and says what would be lost.
    pub fn save(
        self,
        path: &Path,
        bytes: &[u8],
        check: impl FnOnce(&[u8]) -> Result<(), String>,
    ) -> Result<()> {
        storage::replace_output(path, bytes, self.is_given(), check).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => anyhow!("cannot write {}: {error}. {}", path.display(), Force::HINT),
            _ => anyhow!("cannot write {}: {error}", path.display()),
        })
    }

    /// Writes a CSV table, which may replace an earlier one whose lines are all in the new one.
    pub fn save_table(self, path: &Path, table: &[u8]) -> Result<()> {
        self.save(path, table, |old| {
            let lines: HashSet<&[u8]> = lines_of(table).collect();
            if lines_of(old).next() != lines_of(table).next() {
                Err("it is a file of another kind".to_owned())
            } else if lines_of(old).all(|line| lines.contains(line)) {
                Ok(())
            } else {
                Err("it has rows that the new table lacks".to_owned())
            }
        })
    }

    /// Writes a plot, which may replace an earlier one that is still as we wrote it.
    pub fn save_plot(self, path: &Path, svg: &str) -> Result<()> {
        self.save(path, svg.as_bytes(), |old| match String::from_utf8_lossy(old).rsplit_once(SEAL) {
            Some((drawing, _)) if sealed(drawing).as_bytes() == old => Ok(()),
            Some(_) => Err("it has been changed since it was drawn".to_owned()),
            None => Err("it is a file of another kind".to_owned()),
        })
    }
}

const SEAL: &str = "<!-- Drawn by Crownhead. Checksum: ";

/// A drawing with a comment at its end that proves who drew it, and that nobody has changed it.
pub(crate) fn sealed(drawing: &str) -> String {
    format!("{drawing}{SEAL}{:08x} -->\n", crc32fast::hash(drawing.as_bytes()))
}

fn lines_of(table: &[u8]) -> impl Iterator<Item = &[u8]> {
    table.split_inclusive(|&byte| byte == b'\n')
}
