//! A trap file as the games of one process share it.

use std::sync::{Arc, Mutex};

use crate::Warn;
use crate::search::traps::{Trap, TrapBook, TrapFile, TrapFileError};
use crate::sync::locked;

pub(crate) struct Memory {
    pub file: TrapFile,
    book: Mutex<Arc<TrapBook>>,
    /// Why a trap could not be stored, until that has been told.
    fault: Mutex<Option<String>>,
}

impl Memory {
    pub fn open(file: TrapFile, warn: Warn) -> Result<Memory, TrapFileError> {
        let book = Arc::new(TrapBook::new(&file.load(warn)?));
        Ok(Memory { file, book: Mutex::new(book), fault: Mutex::default() })
    }

    pub(super) fn book(&self) -> Arc<TrapBook> {
        Arc::clone(&locked(&self.book))
    }

    /// Stores `trap` for later games, and takes in what other processes have stored. `false` if that failed.
    pub(super) fn remember(&self, trap: &Trap) -> bool {
        let mut book = locked(&self.book);
        let added = self.file.add(std::slice::from_ref(trap));
        let stored = added.map(|(_, traps)| *book = Arc::new(TrapBook::new(&traps)));
        stored.map_err(|error| *locked(&self.fault) = Some(format!("a trap is not stored: {error}"))).is_ok()
    }

    pub(super) fn new_fault(&self) -> Option<String> {
        locked(&self.fault).take()
    }
}
