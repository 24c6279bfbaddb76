//! A run's history as a TensorBoard event file.
//!
//! The file is only ever added to, so that a TensorBoard that is reading it goes on. It gets whatever the history has
//! past each curve's last point, and so catches up with generations that were trained without it.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use prost::Message;

use crate::run::Row;

const FILE_PREFIX: &str = "events.out.tfevents.crownhead.";

/// The parts of TensorFlow's `event.proto` and `summary.proto` that scalars need.
#[derive(Message)]
struct Event {
    #[prost(double, tag = "1")]
    wall_time: f64,
    #[prost(int64, tag = "2")]
    step: i64,
    #[prost(string, optional, tag = "3")]
    file_version: Option<String>,
    #[prost(message, optional, tag = "5")]
    summary: Option<Summary>,
}

#[derive(Message)]
struct Summary {
    #[prost(message, repeated, tag = "1")]
    values: Vec<Scalar>,
}

#[derive(Message)]
struct Scalar {
    #[prost(string, tag = "1")]
    tag: String,
    #[prost(float, optional, tag = "2")]
    simple_value: Option<f32>,
}

pub(in crate::run) struct EventFile {
    pub path: PathBuf,
    file: File,
    /// When the run would have begun, had it never stopped. Times are then those of `history.csv`.
    origin: f64,
    last_steps: HashMap<String, i64>,
}

impl EventFile {
    /// Opens the file of the run with this `name` and `id`, which has trained for `seconds`, in a folder of its own.
    pub fn open(parent: &Path, name: &str, id: u32, seconds: f64) -> io::Result<EventFile> {
        let file_name = format!("{FILE_PREFIX}{id:08x}");
        let mut folder = parent.join(name);
        let names = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
        let is_anothers = names
            .map(|own| own.to_string_lossy().into_owned())
            .any(|own| own.contains("tfevents") && own != file_name);
        if is_anothers && !folder.join(&file_name).exists() {
            folder = parent.join(format!("{name}-{id:08x}"));
        }
        fs::create_dir_all(&folder)?;
        let path = folder.join(file_name);
        let file = File::options().read(true).append(true).create(true).open(&path)?;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
        let mut opened = EventFile { path, file, origin: now - seconds, last_steps: HashMap::new() };
        opened.take_up()?;
        Ok(opened)
    }

    /// Notes what the file holds, drops a record that a crash has cut short, and begins a file that is new.
    fn take_up(&mut self) -> io::Result<()> {
        let mut bytes = Vec::new();
        self.file.read_to_end(&mut bytes)?;
        let mut rest = &bytes[..];
        while let Some(event) = next_event(&mut rest) {
            match event.summary {
                Some(summary) => {
                    self.last_steps.extend(summary.values.into_iter().map(|own| (own.tag, event.step)))
                }
                None => self.origin = event.wall_time,
            }
        }
        if !rest.is_empty() {
            File::options().write(true).open(&self.path)?.set_len((bytes.len() - rest.len()) as u64)?;
        }
        if rest.len() == bytes.len() {
            let file_version = Some("brain.Event:2".to_owned());
            self.file.write_all(&record_of(&Event {
                wall_time: self.origin,
                step: 0,
                file_version,
                summary: None,
            }))?;
        }
        Ok(())
    }

    /// Adds what it lacks of `rows`, which are in order.
    pub fn add(&mut self, rows: &[Row]) -> io::Result<()> {
        let mut bytes = Vec::new();
        for row in rows {
            let step = row.generation as i64;
            let is_new = |(tag, _): &(&str, f64)| self.last_steps.get(*tag).is_none_or(|&last| last < step);
            let scalar =
                |(tag, value): (&str, f64)| Scalar { tag: tag.to_owned(), simple_value: Some(value as f32) };
            let values: Vec<Scalar> = scalars_of(row).filter(is_new).map(scalar).collect();
            self.last_steps.extend(values.iter().map(|own| (own.tag.clone(), step)));
            if !values.is_empty() {
                let summary = Some(Summary { values });
                bytes.extend(record_of(&Event {
                    wall_time: self.origin + row.seconds,
                    step,
                    file_version: None,
                    summary,
                }));
            }
        }
        self.file.write_all(&bytes)
    }
}

/// Each figure that a row has, under its column's name in a group. Generation 0 has only ratings.
fn scalars_of(row: &Row) -> impl Iterator<Item = (&'static str, f64)> {
    let (rating, is_trained) = (row.rating(), row.generation > 0);
    let optional = [
        ("strength/elo", rating.map(|rating| rating.elo)),
        ("strength/elo_low", rating.map(|rating| rating.low)),
        ("strength/elo_high", rating.map(|rating| rating.high)),
        ("strength/material_elo", row.against_material().map(|rating| rating.elo)),
        ("training/loss", row.loss.map(f64::from)),
    ];
    let always = [
        ("training/draw_rate", row.draw_rate.into()),
        ("training/score_spread", row.score_spread.into()),
        ("training/step_size", row.step_size.into()),
        ("training/largest_weight", row.largest_weight.into()),
        ("work/seconds", row.seconds),
        ("work/cpu_seconds", row.cpu_seconds),
        ("work/games", row.games as f64),
        ("work/nodes", row.nodes as f64),
        ("work/boards", row.boards as f64),
    ];
    let optional = optional.into_iter().filter_map(|(tag, value)| Some((tag, value?)));
    optional.chain(always.into_iter().filter(move |_| is_trained))
}

/// A TFRecord: the length and the data, each followed by its masked CRC-32C.
fn record_of(event: &Event) -> Vec<u8> {
    let data = event.encode_to_vec();
    let length = (data.len() as u64).to_le_bytes();
    [&length[..], &checksum(&length), &data, &checksum(&data)].concat()
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    crc32c::crc32c(bytes).rotate_right(15).wrapping_add(0xA282_EAD8).to_le_bytes()
}

/// Takes a sound record off the front of `bytes`.
fn next_event(bytes: &mut &[u8]) -> Option<Event> {
    let (length, rest) = bytes.split_first_chunk::<8>()?;
    let (data, rest) = rest.get(4..)?.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
    let rest = rest.strip_prefix(&checksum(data))?;
    Event::decode(data).ok().inspect(|_| *bytes = rest)
}
