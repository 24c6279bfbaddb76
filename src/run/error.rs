//! Why a run cannot be read or go on.

use std::io;
use std::path::{Path, PathBuf};

use crate::storage::FileError;
use crate::text::shell_path;

#[derive(Debug, thiserror::Error)]
pub(crate) enum RunError {
    #[error("{0}")]
    Config(String),
    #[error("cannot write {}: {cause}. Everything saved so far is intact; fix that and try again", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: FileError },
    #[error("{} is not a run: it has no checkpoints. `crownhead train --out {}` starts one", .0.display(), shell_path(.0))]
    NotARun(PathBuf),
    #[error("every checkpoint in {} is damaged; restore one from a copy of the run", .0.display())]
    AllDamaged(PathBuf),
    #[error("{} already holds a run. Go on with `crownhead resume {}`, or choose another --out", .0.display(), shell_path(.0))]
    AlreadyARun(PathBuf),
    #[error("{} is not empty, and a run needs a folder of its own; choose another --out", .0.display())]
    NotEmpty(PathBuf),
    #[error("another process is training {}; stop it or wait for it to finish", .0.display())]
    Locked(PathBuf),
    #[error("{0}")]
    NoSuchGeneration(String),
}

impl RunError {
    pub(super) fn writing(path: &Path) -> impl FnOnce(io::Error) -> RunError {
        move |cause| RunError::Write { path: path.to_owned(), cause }
    }

    pub(super) fn reading<E: Into<FileError>>(path: &Path) -> impl FnOnce(E) -> RunError {
        move |cause| RunError::Read { path: path.to_owned(), cause: cause.into() }
    }
}
