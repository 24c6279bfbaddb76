//! `history.csv`: one row for each generation.
//!
//! Times are the only thing here that the checkpoints lack, so a lost row can be rebuilt from its checkpoint.
//! People open the file in spreadsheets, so its columns may be in any order, and those that they add are kept.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::LazyLock;

use csv::StringRecord;

use crate::run::Row;
use crate::support::text;

/// The time left and the draw rate are judged from this many generations.
const RECENT_ROWS: usize = 12;

/// The names of [`Row`]'s fields.
static OWN_COLUMNS: LazyLock<StringRecord> =
    LazyLock::new(|| cells(&[Row::default()]).next().expect("a row has a header"));

/// What a history file holds.
#[derive(Default)]
pub(crate) struct History {
    /// In rising order of generation, each once.
    pub rows: Vec<Row>,
    /// The header as it was written.
    columns: Vec<String>,
    /// The whole line of each generation that has something in a column of the user's.
    annotated: BTreeMap<u64, StringRecord>,
    /// The first line that is not a row. A last row that a crash cut short does not count.
    pub(in crate::run) bad_line: Option<u64>,
}

impl History {
    pub(in crate::run) fn of(rows: Vec<Row>) -> History {
        History { rows, ..History::default() }
    }

    /// A missing file is an empty history.
    pub(in crate::run) fn read(path: &Path) -> io::Result<History> {
        match text::read(path, u64::MAX) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(History::default()),
            text => History::parse(&text?),
        }
    }

    pub(in crate::run) fn parse(text: &str) -> io::Result<History> {
        let mut reader =
            csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text.as_bytes());
        let mut history = History::default();
        let mut own = OwnColumns::default();
        let mut rows = BTreeMap::new();
        let mut line = StringRecord::new();
        while reader.read_record(&mut line)? {
            let cells: StringRecord = line.iter().map(|cell| cell.trim().to_ascii_lowercase()).collect();
            if history.columns.is_empty() && cells.len() > 1 && cells.iter().any(|name| name == "generation")
            {
                own = OwnColumns::among(&cells);
                history.columns = line.iter().map(str::to_owned).collect();
                continue;
            }
            let is_annotated = own.has_other(&cells);
            let is_last = reader.position().byte() == text.len() as u64;
            let is_cut = is_last && !is_annotated && ends_in_mid_row(text, &line, &history.columns);
            if is_cut || cells.iter().all(str::is_empty) {
                continue;
            }
            match own.row(&cells) {
                Some(row) if !(is_annotated && rows.contains_key(&row.generation)) => {
                    rows.entry(row.generation).or_insert(row);
                    history.annotated.extend(is_annotated.then(|| (row.generation, line.clone())));
                }
                _ => history.bad_line = history.bad_line.or(line.position().map(csv::Position::line)),
            }
        }
        // Notes may stand in columns that have no heading.
        let widest =
            history.annotated.values().map(StringRecord::len).fold(history.columns.len(), usize::max);
        history.columns.resize(widest, String::new());
        Ok(History { rows: rows.into_values().collect(), ..history })
    }

    /// What of the user's would be gone once the file is written again, if anything.
    pub(in crate::run) fn loss(&self) -> Option<String> {
        if let Some(line) = self.bad_line {
            return Some(format!(
                "line {line}: not a row of comma-separated figures under the original header; \
                 such rows are rebuilt from the checkpoints, without their times"
            ));
        }
        let last = self.rows.last().map_or(0, |row| row.generation);
        let (generation, _) =
            self.annotated.last_key_value().filter(|&(&generation, _)| generation > last)?;
        Some(format!("generation {generation}: it will be played again, so its row is removed"))
    }

    /// All that [`History::lines`] needs.
    pub(in crate::run) fn without_rows(self) -> History {
        History { columns: self.columns, ..History::default() }
    }

    /// A whole file.
    pub(in crate::run) fn to_csv(&self) -> Vec<u8> {
        [encode([self.header()]), self.lines(&self.rows)].concat()
    }

    /// Rows to append.
    pub(in crate::run) fn lines(&self, rows: &[Row]) -> Vec<u8> {
        let places: Vec<_> = self.header().iter().map(|name| own_place(name)).collect();
        encode(rows.iter().zip(cells(rows).skip(1)).map(|(row, figures)| {
            let users = |at| self.annotated.get(&row.generation).and_then(|line| line.get(at));
            let cell =
                |(at, place): (usize, &Option<usize>)| place.map_or(users(at), |place| figures.get(place));
            places.iter().enumerate().map(|column| cell(column).unwrap_or_default().to_owned()).collect()
        }))
    }

    /// The columns as the user has them, then any of ours that they lack.
    fn header(&self) -> Vec<String> {
        let missing =
            OWN_COLUMNS.iter().filter(|known| !self.columns.iter().any(|name| is_named(name, known)));
        self.columns.iter().cloned().chain(missing.map(str::to_owned)).collect()
    }
}

/// Where our own columns stand in a file's header, and their names.
#[derive(Default)]
struct OwnColumns {
    places: Vec<usize>,
    names: StringRecord,
}

impl OwnColumns {
    fn among(header: &StringRecord) -> OwnColumns {
        let places: Vec<usize> = (0..header.len()).filter(|&at| own_place(&header[at]).is_some()).collect();
        OwnColumns { names: places.iter().map(|&at| &header[at]).collect(), places }
    }

    /// Whether a line has something in a column of the user's.
    fn has_other(&self, cells: &StringRecord) -> bool {
        cells.iter().enumerate().any(|(at, cell)| !self.places.contains(&at) && !cell.is_empty())
    }

    fn row(&self, cells: &StringRecord) -> Option<Row> {
        let own: StringRecord = self.places.iter().map_while(|&at| cells.get(at)).collect();
        own.deserialize(Some(&self.names)).ok().filter(Row::is_plausible)
    }
}

/// Whether a crash cut the last row short. One that was cut inside its last number would still parse, but a
/// rating has one decimal when it is whole, and a loss would only be less exact.
fn ends_in_mid_row(text: &str, line: &StringRecord, columns: &[String]) -> bool {
    let lacks_cells = line.len() < columns.len();
    let ends_in_loss = columns.last().is_some_and(|last| is_named(last, "loss"));
    let looks_whole =
        ends_in_loss || text.ends_with(",,") || matches!(text.as_bytes(), [.., b'.', b'0'..=b'9']);
    !text.ends_with(['\n', '\r']) && (lacks_cells || !looks_whole)
}

/// Drops the rows that no trend, warning or estimate needs, so that a long run's history stays small in memory.
pub(in crate::run) fn keep_rated_and_recent(rows: &mut Vec<Row>) {
    let first = recent(rows).first().map_or(0, |row| row.generation);
    rows.retain(|row| row.generation >= first || row.rating().is_some());
}

pub(in crate::run) fn recent(rows: &[Row]) -> &[Row] {
    &rows[rows.len().saturating_sub(RECENT_ROWS)..]
}

fn own_place(heading: &str) -> Option<usize> {
    OWN_COLUMNS.iter().position(|column| is_named(heading, column))
}

fn is_named(heading: &str, column: &str) -> bool {
    heading.trim().eq_ignore_ascii_case(column)
}

/// The names of our own columns, then each row's cells in that order.
fn cells(rows: &[Row]) -> impl Iterator<Item = StringRecord> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.serialize(row)).expect("numbers always encode into memory");
    let bytes = writer.into_inner().expect("memory needs no flushing");
    csv::ReaderBuilder::new().has_headers(false).from_reader(io::Cursor::new(bytes)).into_records().flatten()
}

fn encode(lines: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    lines
        .into_iter()
        .try_for_each(|line| writer.write_record(line))
        .expect("equal lines always encode into memory");
    writer.into_inner().expect("memory needs no flushing")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::arena::Elo;
    use crate::support::testing::proptest_config;

    fn sample() -> String {
        String::from_utf8(
            History::of([1, 2].map(|at| Row::rated(at, at, Elo::around(10.5, 0.0))).into()).to_csv(),
        )
        .unwrap()
    }

    proptest! {
        #![proptest_config(proptest_config())]

        #[test]
        fn a_column_of_any_text_is_kept_wherever_it_stands(place in 0..=17usize, notes in ["x\\PC{0,8}", "(?s).{0,8}x", "x"]) {
            let annotate = |(line, note): (&str, &String)| {
                let mut cells: Vec<String> = line.split(',').map(str::to_owned).collect();
                cells.insert(place, note.clone());
                cells
            };
            let edited = String::from_utf8(encode(sample().lines().zip(&notes).map(annotate))).unwrap();
            let history = History::parse(&edited).unwrap();
            prop_assert_eq!(&history.rows, &History::parse(&sample()).unwrap().rows);
            prop_assert_eq!((history.loss(), history.to_csv()), (None, edited.into_bytes()));
        }

        #[test]
        fn whatever_is_read_is_written_without_further_loss(at in 0..sample().len(), junk in "[,\"\r\n0-9a-z.]{0,6}") {
            let mut text = sample();
            text.insert_str(at, &junk);
            let history = History::parse(&text).unwrap();
            let again = History::parse(std::str::from_utf8(&history.to_csv()).unwrap()).unwrap();
            prop_assert_eq!((again.rows.len(), again.bad_line), (history.rows.len(), None));
        }
    }
}
