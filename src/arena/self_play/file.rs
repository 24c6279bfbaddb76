//! Streaming positions to a safetensors file.
//!
//! Each tensor lies in one piece, and their length is not known until the end. So the largest goes straight into the
//! file, the others wait in nameless files beside it, and the header is written last, into room that was left for it.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Seek, SeekFrom, Write};
use std::path::Path;

use super::table::COLUMNS;
use super::{SelfPlay, SelfPlayError};
use crate::arena::Contestant;
use crate::checkers::Rules;
use crate::storage;
use crate::support::Stop;

/// The header's length takes eight bytes, and its JSON is padded with spaces, as the format allows.
const HEADER_BYTES: usize = 2048;

impl SelfPlay {
    /// Plays the games into a safetensors file in bounded memory, and returns the number of positions.
    ///
    /// The file appears only once it is whole, and replaces another only if `force` is set. `watch` hears how many
    /// games have been played.
    pub fn save(
        &self,
        player: &dyn Contestant,
        path: &Path,
        force: bool,
        stop: &Stop,
        mut watch: impl FnMut(usize),
    ) -> Result<usize, SelfPlayError> {
        let path = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => std::path::absolute(path)?,
            Ok(found) if !found.is_file() => {
                Err(io::Error::new(ErrorKind::InvalidInput, "it is not a plain file"))?
            }
            Ok(found) if found.len() > 0 && !force => {
                Err(io::Error::new(ErrorKind::AlreadyExists, "it exists already"))?
            }
            _ => fs::canonicalize(path)?,
        };
        let mut rows = 0;
        let saved = storage::save_with(&path, |file| {
            file.seek(SeekFrom::Start(HEADER_BYTES as u64))?;
            let mut columns = vec![BufWriter::new(file.try_clone()?)];
            for _ in 1..COLUMNS.len() {
                columns.push(BufWriter::new(tempfile::tempfile_in(path.parent().unwrap_or(&path))?));
            }
            let played = self.stream(player, stop, |part, games| {
                rows += part.rows;
                watch(games);
                columns.iter_mut().zip(&part.bytes).try_for_each(|(column, bytes)| column.write_all(bytes))
            });
            played.map_err(io::Error::other)?;
            let ends = join(columns, file)?;
            file.rewind()?;
            file.write_all(&self.header(rows, &ends, player.only_rules().unwrap_or_default()))
        });
        saved.map(|()| rows).map_err(|error| error.downcast().unwrap_or_else(SelfPlayError::Write))
    }

    /// `ends` says where each tensor ends, counted from the header's end.
    fn header(&self, rows: usize, ends: &[u64], rules: Rules) -> Vec<u8> {
        let SelfPlay { games, seed, depth, exploration } = self;
        let mut json = format!(
            r#"{{"__metadata__":{{"rules":"{rules}","games":"{games}","seed":"{seed}","depth":"{depth}","exploration":"{exploration}"}}"#
        );
        for (column, (start, end)) in COLUMNS.iter().zip([0].iter().chain(ends).zip(ends)) {
            let (name, kind, shape) = (column.name, column.kind, [&[rows], column.shape].concat());
            json += &format!(
                r#","{name}":{{"dtype":"{kind}","shape":{shape:?},"data_offsets":[{start},{end}]}}"#
            );
        }
        let length = HEADER_BYTES - size_of::<u64>();
        [&(length as u64).to_le_bytes(), format!("{:length$}", json + "}").as_bytes()].concat()
    }
}

/// Appends the other columns to the first, which is in `file`, and returns where each ends.
fn join(columns: Vec<BufWriter<File>>, file: &mut File) -> io::Result<Vec<u64>> {
    let mut ends = Vec::new();
    for column in columns {
        let mut column = column.into_inner()?;
        if !ends.is_empty() {
            column.rewind()?;
            io::copy(&mut column, file)?;
        }
        ends.push(file.stream_position()? - HEADER_BYTES as u64);
    }
    Ok(ends)
}
