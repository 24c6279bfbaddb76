//! Looking positions up, with the short searches that stand in for what the files leave out.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use quick_cache::Weighter;
use quick_cache::sync::Cache;

use super::index::{Digits, Kind};
#[cfg(feature = "cli")]
use super::table::TableStats;
use super::table::{DISTANCES, RESULTS, Table};
use super::{Class, EndgameError, MOST_PIECES};
use crate::checkers::{Position, Rules};
use crate::search::{Tablebase, Verdict, Wdl};

/// Results stay in memory as they are on disk. Distances are unpacked, and so many bytes of them are kept.
const CACHE_BYTES: usize = 256 << 20;

/// Every table of up to some number of pieces, for one game. Threads share it.
pub(crate) struct Database {
    rules: Rules,
    pieces: u32,
    /// By [`Class::slot`].
    tables: Vec<Option<Box<OpenTable>>>,
    /// Blocks of verdicts, by their table's slot and their number.
    verdicts: Cache<(usize, usize), Arc<[Verdict]>, ByLength>,
    /// Why searches have given tables up, until somebody is told.
    faults: Mutex<Vec<EndgameError>>,
}

struct OpenTable {
    table: Table,
    /// Whether searches have given it up.
    has_failed: AtomicBool,
}

#[derive(Clone)]
struct ByLength;

impl Weighter<(usize, usize), Arc<[Verdict]>> for ByLength {
    fn weight(&self, _: &(usize, usize), block: &Arc<[Verdict]>) -> u64 {
        block.len() as u64
    }
}

impl Database {
    /// Reads only the files' headers.
    pub fn open(folder: &Path, rules: Rules, pieces: u32) -> Result<Database, EndgameError> {
        let mut tables: Vec<_> = (0..Class::SLOTS).map(|_| None).collect();
        // From the largest, so that an error names the most pieces that need building.
        for class in Class::up_to(rules, pieces).into_iter().rev() {
            let table = Table::open(folder, class)?;
            tables[class.slot()] = Some(Box::new(OpenTable { table, has_failed: false.into() }));
        }
        let verdicts =
            Cache::with_weighter(CACHE_BYTES / DISTANCES.block_entries, CACHE_BYTES as u64, ByLength);
        Ok(Database { rules, pieces, tables, verdicts, faults: Mutex::default() })
    }

    /// The most pieces for which the folder has any file.
    pub fn begun(folder: &Path, rules: Rules) -> Option<u32> {
        let is_there = |class: &Class| RESULTS.path(folder, *class).exists();
        Class::up_to(rules, MOST_PIECES).into_iter().rfind(is_there).map(Class::pieces)
    }

    /// The size of the files of up to `pieces`: those of results, and those of distances.
    #[cfg(feature = "cli")]
    pub fn bytes(folder: &Path, rules: Rules, pieces: u32) -> [u64; 2] {
        [RESULTS, DISTANCES].map(|part| {
            let paths = Class::up_to(rules, pieces).into_iter().map(|class| part.path(folder, class));
            paths.filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum()
        })
    }

    #[cfg(feature = "cli")]
    pub fn rules(&self) -> Rules {
        self.rules
    }

    pub fn pieces(&self) -> u32 {
        self.pieces
    }

    #[cfg(feature = "cli")]
    pub fn table_stats(&self) -> impl Iterator<Item = (Class, TableStats)> {
        let stats = |class: Class| Some((class, self.tables[class.slot()].as_ref()?.table.stats()));
        Class::up_to(self.rules, self.pieces).into_iter().filter_map(stats)
    }

    /// Why a search gave a table up. Each fault is given once.
    pub fn take_fault(&self) -> Option<EndgameError> {
        self.faults.lock().pop()
    }

    /// The faults that nobody has taken, as warnings.
    pub fn new_faults(&self) -> impl Iterator<Item = String> {
        let faults = std::iter::from_fn(|| self.take_fault());
        faults.map(|fault| format!("{fault}; searches go on without it until it is built again"))
    }

    /// It has no table for other rules, too many pieces, a man on his crowning row, or a side with nothing left.
    #[inline]
    fn locate(&self, position: &Position) -> Option<(&OpenTable, Digits)> {
        let is_held = position.piece_count() <= self.pieces
            && position.rules() == self.rules
            && !position.has_uncrowned_man()
            && position.we_have_pieces()
            && position.they_have_pieces();
        let digits = is_held.then(|| Digits::of(position))?;
        let open = self.tables[digits.slot()].as_deref()?;
        (!open.has_failed.load(Relaxed)).then_some((open, digits))
    }

    /// A table that fails is left out from then on. [`Database::new_faults`] tells of it.
    #[inline]
    fn unless_failed<T>(&self, open: &OpenTable, read: Result<T, EndgameError>) -> Option<T> {
        let give_up = |fault| {
            if !open.has_failed.swap(true, Relaxed) {
                self.faults.lock().push(fault);
            }
        };
        read.map_err(give_up).ok()
    }

    /// For a position with no capture, a verdict that is right if either it or the truth is a loss.
    fn verdict_if_lost(&self, position: &Position) -> Option<Verdict> {
        let (open, digits) = self.locate(position)?;
        if open.table.layout.omits_distance(position) {
            return self.loss_two_plies_on(position);
        }
        self.stored(open, position, digits)
    }

    /// The same from the mover's next turn, whose distances are stored.
    fn loss_two_plies_on(&self, position: &Position) -> Option<Verdict> {
        let mut longest = Verdict::LOST;
        for step in position.steps() {
            longest = longest.or_better(self.verdict_unless_lost(&position.after_step(step))?.for_the_move());
            if !longest.is_loss() {
                break;
            }
        }
        Some(longest)
    }

    /// A verdict that is right if it is a win, or if the truth is no loss. Moves that lose then need no distance.
    fn verdict_unless_lost(&self, position: &Position) -> Option<Verdict> {
        Verdict::implied(position, |next| self.loss(next).map(Option::unwrap_or_default).ok_or(())).ok()
    }

    fn stored(&self, open: &OpenTable, position: &Position, digits: Digits) -> Option<Verdict> {
        let (block, offset) = open.table.locate_verdict(position, digits);
        let read = || open.table.read_verdicts(block).map(Arc::from);
        Some(
            self.unless_failed(open, self.verdicts.get_or_insert_with(&(digits.slot(), block), read))?
                [offset],
        )
    }
}

impl Tablebase for Database {
    fn pieces(&self) -> u32 {
        self.pieces
    }

    fn quiet_result(&self, position: &Position) -> Option<Wdl> {
        if Kind::of(position) != Kind::Quiet {
            return None;
        }
        let (open, digits) = self.locate(position)?;
        self.unless_failed(open, open.table.result(digits))?
            .or_else(|| self.stored(open, position, digits).map(Verdict::wdl))
    }

    fn loss(&self, position: &Position) -> Option<Option<Verdict>> {
        let verdict = match self.quiet_result(position) {
            Some(Wdl::Win | Wdl::Draw) => return Some(None),
            _ if position.must_capture() || !position.we_have_pieces() => self.probe(position)?,
            _ => self.verdict_if_lost(position)?,
        };
        Some(verdict.is_loss().then_some(verdict))
    }

    fn probe(&self, position: &Position) -> Option<Verdict> {
        if !position.we_have_pieces() {
            return Some(Verdict::LOST);
        }
        self.locate(position)?;
        if position.must_capture() {
            return Verdict::implied(position, |next| self.probe(next).ok_or(())).ok();
        }
        match self.quiet_result(position) {
            Some(Wdl::Draw) => return Some(Verdict::DRAW),
            Some(Wdl::Win) => {}
            _ => {
                if let Some(loss) = Some(self.verdict_if_lost(position)?).filter(|stored| stored.is_loss()) {
                    return Some(loss);
                }
            }
        }
        self.verdict_unless_lost(position)
    }
}
