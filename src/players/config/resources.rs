//! The endgame database, the book and the trap memory that a player's options ask for, opened once for all its games.

use std::path::PathBuf;
use std::sync::Arc;

use super::PlayerError;
use super::memory::TrapMemory;
use crate::book::{self, Book};
use crate::checkers::Rules;
use crate::endgame::{self, BuildEvent, Database};
use crate::players::syntax::{EndgameOption, FileOption, PlayerOptions};
use crate::support::data_folder::{self, data_folder};
use crate::support::{Warn, memory};
use crate::traps::TrapFile;

/// This database takes about a second to build, so a game against a person builds it without being asked.
pub(crate) const QUICK_PIECES: u32 = 4;

#[derive(Clone)]
pub(crate) struct Resources {
    pub rules: Rules,
    pub options: PlayerOptions,
    pub endgame: Option<Arc<Database>>,
    pub book: Option<Arc<Book>>,
    pub memory: Option<Arc<TrapMemory>>,
}

impl Resources {
    pub fn none(rules: Rules) -> Resources {
        Resources { rules, options: PlayerOptions::default(), endgame: None, book: None, memory: None }
    }

    pub fn open(rules: Rules, options: PlayerOptions, warn: Warn) -> Result<Resources, PlayerError> {
        let endgame = match options.endgame {
            Some(EndgameOption::Pieces(pieces)) => {
                Some(Arc::new(Database::open(&endgame_folder()?, rules, pieces)?))
            }
            _ => None,
        };
        let file = match &options.traps {
            Some(FileOption::Default) => Some(trap_file(rules)?),
            Some(FileOption::File(path)) => Some(TrapFile { path: path.clone(), rules }),
            _ => None,
        };
        let memory = file.map(|file| TrapMemory::open(file, warn)).transpose()?.map(Arc::new);
        let book = options.book.as_ref().map(|option| open_book(option, rules)).transpose()?.flatten();
        if let Some((megabytes, limit)) =
            options.hash.zip(memory::limit()).filter(|&(hash, limit)| u64::from(hash) << 20 > limit)
        {
            return Err(PlayerError::HashTooLarge { megabytes, limit: limit >> 20 });
        }
        Ok(Resources { rules, options, endgame, book, memory })
    }

    /// Adds the largest database, the built-in book and the default trap memory, unless the options say otherwise.
    ///
    /// A game can do without them, so a failure is only a warning.
    pub fn add_defaults(&mut self, watch: &mut dyn FnMut(BuildEvent), warn: Warn) {
        if self.options.endgame.is_none() {
            let database = largest_database(self.rules, watch, warn);
            self.endgame =
                database.map_err(|error| warn(format!("playing without a database: {error}"))).ok();
        }
        if self.options.book.is_none() {
            self.book = book::shipped(self.rules);
        }
        if self.options.traps.is_none() {
            let memory = trap_file(self.rules).and_then(|file| Ok(Arc::new(TrapMemory::open(file, warn)?)));
            self.memory = memory.map_err(|error| warn(format!("playing without trap memory: {error}"))).ok();
        }
    }

    /// The trap memory, unless learning is off.
    pub(super) fn writable_memory(&self) -> Option<&TrapMemory> {
        self.memory.as_deref().filter(|_| self.options.learn != Some(false))
    }

    /// What has gone wrong with their files since the last call.
    pub fn new_faults(&self) -> impl Iterator<Item = String> {
        let of_tables = self.endgame.iter().flat_map(|database| database.new_faults());
        of_tables.chain(self.memory.iter().filter_map(|memory| memory.new_fault()))
    }

    /// The options in force, as text. Saved matches hold a hash of it, so its spelling must never change.
    pub fn summary(&self) -> String {
        let parts = [
            self.endgame.as_ref().map(|database| format!(",endgame={}", database.pieces())),
            self.memory.as_ref().map(|_| ",traps".to_owned()),
            self.options.threads.map(|threads| format!(",threads={threads}")),
            self.options.level.map(|level| format!(",level={level}")),
            self.options.hash.map(|megabytes| format!(",hash={megabytes}")),
            self.book.as_ref().map(|book| format!(",book={:08x}", crc32fast::hash(&book.to_bytes()))),
        ];
        parts.into_iter().flatten().collect()
    }
}

pub(crate) fn endgame_folder() -> Result<PathBuf, PlayerError> {
    data_folder::endgame_folder().ok_or(PlayerError::NoDataFolder)
}

pub(crate) fn open_book(option: &FileOption, rules: Rules) -> Result<Option<Arc<Book>>, PlayerError> {
    Ok(Some(match option {
        FileOption::Off => return Ok(None),
        FileOption::Default => book::shipped(rules).ok_or(PlayerError::NoBook(rules))?,
        FileOption::File(path) => {
            let book = Book::load(path).map_err(|cause| PlayerError::File { path: path.clone(), cause })?;
            book.recipe.rules.must_be(rules, path.display())?;
            Arc::new(book)
        }
    }))
}

/// The trap memory in the data folder.
pub(crate) fn trap_file(rules: Rules) -> Result<TrapFile, PlayerError> {
    let name = rules.unless_default().map_or("traps.txt".to_owned(), |rules| format!("traps-{rules}.txt"));
    Ok(TrapFile { path: data_folder().ok_or(PlayerError::NoDataFolder)?.join(name), rules })
}

fn largest_database(
    rules: Rules,
    watch: &mut dyn FnMut(BuildEvent),
    warn: Warn,
) -> Result<Arc<Database>, PlayerError> {
    let folder = endgame_folder()?;
    endgame::build(&folder, rules, QUICK_PIECES, false, watch)?;
    let mut pieces = Database::begun(&folder, rules).unwrap_or(QUICK_PIECES);
    loop {
        match Database::open(&folder, rules, pieces) {
            Err(error) if pieces > QUICK_PIECES => {
                warn(format!("playing without the {pieces}-piece endings: {error}"))
            }
            opened => return Ok(Arc::new(opened?)),
        }
        pieces -= 1;
    }
}
