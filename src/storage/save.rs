//! Atomic saves: a file is written under another name, and then renamed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Unfinished saves start with this, so that those left by a crash can be swept up.
pub(crate) const DRAFT_PREFIX: &str = ".draft-";

/// Replaces `path` with `bytes` durably. Whatever happens, it holds either the old bytes or the new.
pub(crate) fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    save_with(path, |file| file.write_all(bytes))
}

/// [`save`] for what is written piece by piece.
pub(crate) fn save_with(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let mut draft = Draft::create(path)?;
    write(draft.file())?;
    draft.finish()
}

/// A save that is under way. One that is dropped unfinished leaves nothing.
pub(crate) struct Draft {
    path: PathBuf,
    file: NamedTempFile,
}

impl Draft {
    pub fn create(path: &Path) -> io::Result<Draft> {
        // Opened by hand, as `tempfile` would make the file private to its owner.
        let file = tempfile::Builder::new()
            .prefix(DRAFT_PREFIX)
            .make_in(folder(path), |path| File::create_new(path))?;
        Ok(Draft { path: path.to_owned(), file })
    }

    pub fn file(&mut self) -> &mut File {
        self.file.as_file_mut()
    }

    pub fn finish(self) -> io::Result<()> {
        self.file.as_file().sync_all()?;
        // On Windows `rename` can replace a file that is being read, and `persist` cannot.
        let mut draft = self.file.into_temp_path();
        fs::rename(&draft, &self.path)?;
        draft.disable_cleanup(true);
        // The new name is durable only once its folder is. Windows cannot open a folder, and need not.
        if cfg!(unix) {
            File::open(folder(&self.path))?.sync_all()?;
        }
        Ok(())
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
