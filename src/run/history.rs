//! `history.csv`: one row for each generation.
//!
//! Times are the only thing here that the checkpoints lack, so a lost row can be rebuilt from its checkpoint.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Checkpoint;
use crate::arena::Elo;
use crate::text;

/// The columns are documented in `docs/runs.md`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Row {
    pub generation: u64,
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub games: u64,
    pub nodes: u64,
    pub boards: u64,
    pub draw_rate: f32,
    pub score_spread: f32,
    pub step_size: f32,
    pub largest_weight: f32,
    elo: Option<f64>,
    elo_low: Option<f64>,
    elo_high: Option<f64>,
    material_elo: Option<f64>,
    material_elo_low: Option<f64>,
    material_elo_high: Option<f64>,
}

impl Row {
    pub(super) fn new(checkpoint: &Checkpoint, seconds: f64, cpu_seconds: f64) -> Row {
        let report = &checkpoint.report;
        let tenths =
            |elo: Elo| [elo.elo, elo.low, elo.high].map(|figure| Some((figure * 10.0).round() / 10.0));
        let ([elo, elo_low, elo_high], [material_elo, material_elo_low, material_elo_high]) =
            report.rating.map(|rating| (tenths(rating.ladder), tenths(rating.material))).unwrap_or_default();
        Row {
            generation: report.generation,
            seconds: (seconds * 1000.0).round() / 1000.0,
            cpu_seconds: (cpu_seconds * 1000.0).round() / 1000.0,
            games: report.games,
            nodes: report.nodes,
            boards: report.boards,
            draw_rate: report.draw_rate,
            score_spread: report.score_spread,
            step_size: report.step_size,
            largest_weight: report.largest_weight,
            elo,
            elo_low,
            elo_high,
            material_elo,
            material_elo_low,
            material_elo_high,
        }
    }

    #[cfg(test)]
    pub(super) fn rated(generation: u64, elo: f64) -> Row {
        Row { generation, elo: Some(elo), elo_low: Some(elo), elo_high: Some(elo), ..Row::default() }
    }

    /// The leader's place on the ladder, if it was rated.
    pub fn rating(&self) -> Option<Elo> {
        Some(Elo { elo: self.elo?, low: self.elo_low?, high: self.elo_high? })
    }

    pub fn against_material(&self) -> Option<Elo> {
        Some(Elo { elo: self.material_elo?, low: self.material_elo_low?, high: self.material_elo_high? })
    }

    fn is_plausible(&self) -> bool {
        let rating = self.rating().unwrap_or_default();
        [self.seconds, self.cpu_seconds].iter().all(|time| (0.0..1e12).contains(time))
            && [rating.elo, rating.low, rating.high].iter().all(|elo| elo.abs() < 1e9)
    }
}

/// What a history file holds.
#[derive(Default)]
pub(super) struct History {
    /// In rising order of generation, each once.
    pub rows: Vec<Row>,
    /// The first line that is not a row. A last row that a crash cut short does not count.
    pub bad_line: Option<u64>,
}

/// A missing file is an empty history.
pub(super) fn read(path: &Path) -> io::Result<History> {
    match text::read(path, u64::MAX) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(History::default()),
        text => parse(&text?),
    }
}

pub(super) fn parse(text: &str) -> io::Result<History> {
    let text = text.to_ascii_lowercase();
    let mut reader =
        csv::ReaderBuilder::new().flexible(true).trim(csv::Trim::All).from_reader(text.as_bytes());
    let columns = reader.headers()?.clone();
    let (mut history, mut record) = (History::default(), csv::StringRecord::new());
    while reader.read_record(&mut record)? {
        // A row that was cut inside its last number would still parse. That number has one decimal, if any.
        let unended = reader.position().byte() == text.len() as u64 && !text.ends_with(['\n', '\r']);
        let looks_whole = text.ends_with(",,") || matches!(text.as_bytes(), [.., b'.', b'0'..=b'9']);
        match record.deserialize::<Row>(Some(&columns)) {
            _ if unended && (record.len() < columns.len() || !looks_whole) => {}
            Ok(row) if row.is_plausible() => history.rows.push(row),
            _ if record.iter().all(str::is_empty) => {}
            _ => history.bad_line = history.bad_line.or(record.position().map(csv::Position::line)),
        }
    }
    history.rows.sort_by_key(|row| row.generation);
    history.rows.dedup_by_key(|row| row.generation);
    Ok(history)
}

/// A whole file.
pub(super) fn to_csv(rows: &[Row]) -> Vec<u8> {
    let sample = encode(&[Row::default()], true);
    let header = sample.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    [header, &to_lines(rows)].concat()
}

/// Rows to append.
pub(super) fn to_lines(rows: &[Row]) -> Vec<u8> {
    encode(rows, false)
}

fn encode(rows: &[Row], header: bool) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().has_headers(header).from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.serialize(row)).expect("numbers always encode into memory");
    writer.into_inner().expect("memory needs no flushing")
}
