//! A book's file, and the book that is built in. `docs/formats.md` has the bytes.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::{Book, Recipe};
use crate::checkers::{Board, Color, Piece, Position, Rules, Square};
use crate::search::Score;
use crate::storage::{FileError, Format};

const FORMAT: Format = Format { name: "opening book", magic: *b"CROWNBOK", version: 1 };

/// Scores are kept in thousandths of a man, up to 30 men. A proof counts as that much.
const SCORE_STEP: i32 = Score::PER_MAN / 1000;
const MOST_STEPS: i32 = 30_000;
pub(super) const LOST: Score = Score(-MOST_STEPS * SCORE_STEP);

/// Field by field as it lies on disk. Any change needs a new version of [`FORMAT`].
#[derive(Serialize, Deserialize)]
struct Stored {
    rules: String,
    network: u32,
    nodes: u64,
    roots: Vec<StoredPosition>,
    positions: Vec<StoredPosition>,
    /// For each position, its exit's place among its moves and its score. A place past the last means none.
    exits: Vec<(u8, i16)>,
}

/// The mover's pieces, the other side's and the kings, and whether White is to move.
#[derive(Serialize, Deserialize)]
struct StoredPosition([u32; 3], bool);

impl StoredPosition {
    #[cfg(feature = "cli")]
    fn of(position: &Position) -> StoredPosition {
        StoredPosition(position.sets(), position.turn() == Color::White)
    }

    fn read(&self, rules: Rules) -> Result<Position, FileError> {
        let &StoredPosition([us, them, kings], is_whites_turn) = self;
        let turn = if is_whites_turn { Color::White } else { Color::Black };
        let side =
            |set, color| Square::each(set).map(move |at| (at, Piece { color, king: kings & at.mask() != 0 }));
        let board = Board::new(side(us, turn).chain(side(them, !turn))).map_err(FileError::damaged)?;
        Ok(Position::new(rules, board, turn))
    }
}

/// In an order that does not depend on the move generator.
fn sorted_moves(position: &Position) -> Vec<crate::checkers::Move> {
    let mut moves = position.legal_moves();
    moves.sort_by_key(|&played| (position.after(played).sets(), played.from().number()));
    moves
}

/// The nearest score that a file can hold, so that a book that is resumed grows as one that never stopped.
#[cfg(feature = "cli")]
pub(super) fn storable(score: Score) -> Score {
    Score((score.0 / SCORE_STEP).clamp(-MOST_STEPS, MOST_STEPS) * SCORE_STEP)
}

impl Book {
    pub fn load(path: &Path) -> Result<Book, FileError> {
        Book::read(BufReader::new(File::open(path)?))
    }

    pub(super) fn read(source: impl Read) -> Result<Book, FileError> {
        let Stored { rules, network, nodes, roots, positions, exits } = FORMAT.read(source)?.decode()?;
        let rules = rules.parse()?;
        let roots = roots.iter().map(|root| root.read(rules)).collect::<Result<_, _>>()?;
        let mut book = Book::new(Recipe { rules, network, nodes, roots });
        for (position, (place, steps)) in positions.iter().zip(exits) {
            let position = position.read(rules)?;
            let score = Score(i32::from(steps) * SCORE_STEP);
            book.set(
                position,
                sorted_moves(&position).get(usize::from(place)).map(|&played| (played, score)),
            );
        }
        book.back_up();
        Ok(book)
    }

    #[cfg(feature = "cli")]
    pub fn to_bytes(&self) -> Vec<u8> {
        let exit_of = |entry: &super::Entry| {
            let (played, score) = entry.exit?;
            let place = sorted_moves(&entry.position).iter().position(|&legal| legal == played)?;
            Some((u8::try_from(place).ok()?, (score.0 / SCORE_STEP) as i16))
        };
        FORMAT.encode(&Stored {
            rules: self.recipe.rules.name().to_owned(),
            network: self.recipe.network,
            nodes: self.recipe.nodes,
            roots: self.recipe.roots.iter().map(StoredPosition::of).collect(),
            positions: self.entries.iter().map(|entry| StoredPosition::of(&entry.position)).collect(),
            exits: self.entries.iter().map(|entry| exit_of(entry).unwrap_or((u8::MAX, 0))).collect(),
        })
    }
}

/// The built-in book. Only English checkers has one.
pub(crate) fn shipped(rules: Rules) -> Option<Arc<Book>> {
    static ENGLISH: LazyLock<Arc<Book>> = LazyLock::new(|| {
        let bytes: &[u8] = include_bytes!("../../populations/champions/champion.book");
        Arc::new(Book::read(bytes).expect("the shipped book is sound"))
    });
    (rules == Rules::English).then(|| Arc::clone(&ENGLISH))
}
