//! Openings from a file: PDN, or one FEN a line.

use std::io;
use std::path::Path;

use crate::checkers::{Checkers, Position};
use crate::game::Game;
use crate::notation::{PdnError, PdnReader};
use crate::text::{self, excerpt};

const LARGEST_FILE: u64 = 64 << 20;

/// The file's openings, cut to `plies`. `warn` hears of each game that is bad or already over.
pub(crate) fn read_openings(
    path: &Path,
    plies: Option<usize>,
    warn: &mut dyn FnMut(String),
) -> io::Result<Vec<Checkers>> {
    let text = text::read(path, LARGEST_FILE)?;
    let lines =
        || text.split_inclusive('\n').flat_map(|line| line.trim_end().split('\r')).map(str::trim).zip(1u64..);
    let is_list =
        lines().any(|(line, _)| fen_in(line).is_some()) && !lines().any(|(line, _)| line.starts_with('['));
    let candidates = if is_list { from_list(lines())? } else { from_pdn(&text, warn)? };

    let (mut openings, mut over) = (Vec::new(), Vec::new());
    for (place, mut game) in candidates {
        while plies.is_some_and(|plies| game.moves().len() > plies) {
            game.undo();
        }
        if game.outcome().is_some() { over.push(place) } else { openings.push(game) }
    }
    if let Some(first) = over.first() {
        warn(format!(
            "leaving out {} that are already over, from {first} on; --opening-plies cuts games short",
            over.len()
        ));
    }
    if openings.is_empty() {
        return Err(io::Error::other("it holds no playable opening; give PDN games, or one FEN a line"));
    }
    Ok(openings)
}

/// A line's FEN, which may be one column of a table and may have a remark after it.
fn fen_in(line: &str) -> Option<&str> {
    let looks_right = |field: &&str| {
        let letters: String = field.chars().filter(|c| !c.is_whitespace()).take(3).collect();
        matches!(letters.to_ascii_uppercase().as_bytes(), [b'B' | b'W' | b'?', b':', b'B' | b'W' | b':'])
    };
    line.split('#').next()?.split(['\t', '"', ';']).find(looks_right)
}

fn from_list<'a>(lines: impl Iterator<Item = (&'a str, u64)>) -> io::Result<Vec<(String, Checkers)>> {
    let mut openings = Vec::new();
    for (line, number) in lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#')) {
        // What stands above the first FEN is a title or a table's heading.
        if let Some(fen) =
            fen_in(line).or(Some(line).filter(|line| !openings.is_empty() || line.contains(":W")))
        {
            let refusal = |error| io::Error::other(format!("line {number}, '{}': {error}", excerpt(fen)));
            openings
                .push((format!("line {number}"), Checkers::new(fen.parse::<Position>().map_err(refusal)?)));
        }
    }
    Ok(openings)
}

fn from_pdn(text: &str, warn: &mut dyn FnMut(String)) -> io::Result<Vec<(String, Checkers)>> {
    let mut openings = Vec::new();
    for (game, number) in PdnReader::new(text.as_bytes()).zip(1u64..) {
        match game {
            Ok(game) => openings.push((format!("game {number}"), game.game().clone())),
            Err(PdnError::Game(bad)) if bad.foreign && openings.is_empty() => {
                return Err(io::Error::other(bad));
            }
            Err(PdnError::Game(bad)) => warn(format!("leaving out {bad}")),
            Err(PdnError::Io(error)) => return Err(error),
        }
    }
    Ok(openings)
}
