//! The engine's options: its hash size, its threads, its book and its endgame database.
//!
//! CheckerBoard sends an option only when the user changes it, and leaves remembering it to the engine. So each `set`
//! is saved, as a line of its name and value.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use crate::book::{self, Book};
use crate::checkers::Rules;
use crate::endgame::{Database, MOST_PIECES};
use crate::search::{DEFAULT_HASH_MEGABYTES, MOST_HASH_MEGABYTES, MOST_THREADS};
use crate::storage;
use crate::support::text;

/// CheckerBoard's levels of a book go from none to only the best moves, which are all that ours plays.
const BEST_BOOK_MOVES: u32 = 3;
/// What CheckerBoard shows as "No limit".
const ALL_PIECES: u32 = 24;
const LARGEST_FILE: u64 = 1 << 16;

pub(super) struct Options {
    rules: Rules,
    hash_megabytes: u32,
    pub threads: u32,
    book_level: u32,
    /// Where the library is, and the name or path of the book from there. The default need not exist.
    library: PathBuf,
    book_file: PathBuf,
    book: Result<Option<Arc<Book>>, String>,
    database_folder: PathBuf,
    uses_database: bool,
    most_pieces: u32,
    database: Option<Arc<Database>>,
    /// The options that have been set, and the file that keeps them.
    changed: BTreeMap<String, String>,
    file: Option<PathBuf>,
}

impl Options {
    /// The defaults, and over them whatever `file` has saved.
    pub fn new(rules: Rules, library: &Path, database_folder: PathBuf, file: Option<PathBuf>) -> Options {
        let saved = file.as_ref().and_then(|file| text::read(file, LARGEST_FILE).ok()).unwrap_or_default();
        let mut options = Options {
            rules,
            hash_megabytes: DEFAULT_HASH_MEGABYTES,
            threads: 1,
            book_level: BEST_BOOK_MOVES,
            library: library.to_owned(),
            book_file: library.with_extension("book").file_name().unwrap_or_default().into(),
            book: Ok(None),
            database_folder,
            uses_database: true,
            most_pieces: ALL_PIECES,
            database: None,
            changed: BTreeMap::new(),
            file,
        };
        for (name, value) in saved.lines().filter_map(|line| line.split_once(' ')) {
            options.change(name, value.trim());
        }
        options.database = options.open_database();
        options.book = options.open_book();
        options
    }

    pub fn table_bytes(&self) -> u64 {
        u64::from(self.hash_megabytes) << 20
    }

    pub fn database(&self) -> Option<Arc<Database>> {
        self.database.clone()
    }

    pub fn book(&self) -> Option<Arc<Book>> {
        self.book.clone().ok().flatten()
    }

    /// A line on the book in use, and one on the database.
    pub fn knowledge_text(&self) -> String {
        format!("{}\n{}", self.book_text(), self.database_text())
    }

    fn book_text(&self) -> String {
        match &self.book {
            Ok(Some(book)) => format!("It uses a book of {} positions.", book.positions()),
            Ok(None) => "It uses no book.".to_owned(),
            Err(reason) => format!("It uses no book, as {reason}."),
        }
    }

    fn database_text(&self) -> String {
        let folder = self.database_folder.display();
        match &self.database {
            Some(database) => {
                format!("It uses the {}-piece endgame database in {folder}.", database.pieces())
            }
            None if self.pieces_allowed().is_empty() => "The endgame database is turned off.".to_owned(),
            None => format!("There is no endgame database in {folder}."),
        }
    }

    pub fn get(&self, name: &str) -> Option<String> {
        Some(match name {
            "hashsize" => self.hash_megabytes.to_string(),
            "searchthreads" => self.threads.to_string(),
            "cpus" => std::thread::available_parallelism().map_or(1, usize::from).to_string(),
            "book" => self.book_level.to_string(),
            "bookfile" => self.book_file.display().to_string(),
            "dbpath" => self.database_folder.display().to_string(),
            "enable_wld" => u8::from(self.uses_database).to_string(),
            "max_dbpieces" => self.most_pieces.to_string(),
            _ => return None,
        })
    }

    /// The reply, or `None` if there is no such option or it cannot have this value.
    pub fn set(&mut self, name: &str, value: &str) -> Option<String> {
        self.change(name, value)?;
        let reply = match name {
            "hashsize" => format!("The hash table may take {} MiB.", self.hash_megabytes),
            "searchthreads" => format!("The number of threads is {}.", self.threads),
            "book" | "bookfile" => {
                self.book = self.open_book();
                self.book_text()
            }
            _ => {
                self.database = self.open_database();
                self.database_text()
            }
        };
        Some(match self.file.as_deref().map(|file| self.save(file)) {
            Some(Err(error)) => format!("{reply} The option is not saved for next time: {error}"),
            _ => reply,
        })
    }

    fn change(&mut self, name: &str, value: &str) -> Option<()> {
        match (name, value.parse::<u32>()) {
            ("hashsize", Ok(megabytes @ 1..)) => self.hash_megabytes = megabytes.min(MOST_HASH_MEGABYTES),
            ("searchthreads", Ok(threads @ 1..)) => self.threads = threads.min(MOST_THREADS),
            ("book", Ok(level @ 0..=BEST_BOOK_MOVES)) => self.book_level = level,
            ("bookfile", _) if !value.contains(char::is_control) => {
                self.book_file = value.trim_matches('"').into()
            }
            ("enable_wld", Ok(flag @ 0..=1)) => self.uses_database = flag == 1,
            ("max_dbpieces", Ok(pieces)) => self.most_pieces = pieces,
            ("dbpath", _) if !value.contains(char::is_control) => {
                self.database_folder = std::path::absolute(value.trim_matches('"')).ok()?
            }
            _ => return None,
        }
        self.changed.insert(name.to_owned(), self.get(name)?);
        Some(())
    }

    fn save(&self, file: &Path) -> io::Result<()> {
        let lines: String = self.changed.iter().map(|(name, value)| format!("{name} {value}\n")).collect();
        fs::create_dir_all(file.with_file_name(""))?;
        storage::save(file, lines.as_bytes())
    }

    fn pieces_allowed(&self) -> RangeInclusive<u32> {
        2..=if self.uses_database { self.most_pieces.min(MOST_PIECES) } else { 0 }
    }

    fn open_book(&self) -> Result<Option<Arc<Book>>, String> {
        let path = self.library.with_file_name("").join(&self.book_file);
        if self.book_level == 0 {
            return Ok(None);
        }
        if self.book_file.as_os_str().is_empty()
            || path == self.library.with_extension("book") && !path.exists()
        {
            return Ok(book::shipped(self.rules));
        }
        let name = self.book_file.display();
        let book = Book::load(&path).map_err(|error| format!("{name} cannot be read: {error}"))?;
        book.recipe.rules.must_be(self.rules, name).map_err(|error| error.to_string())?;
        Ok(Some(Arc::new(book)))
    }

    /// The largest database that is whole.
    fn open_database(&self) -> Option<Arc<Database>> {
        let open = |pieces| Database::open(&self.database_folder, self.rules, pieces).ok();
        self.pieces_allowed().rev().find_map(open).map(Arc::new)
    }
}
