//! Following a match or tournament from outside, by the games that it adds to its PDN file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use super::log::{LoggedGame, ends_a_game};
use super::{MOST_ENGINES, Pairing, Standings};
use crate::game::Outcome;
use crate::notation::PdnReader;
use crate::tail::Tail;

const LARGEST_FILE: u64 = 256 << 20;

/// As many local players again as may join.
const MOST_ENTRANTS: usize = 2 * MOST_ENGINES;

/// The first game's `Event` tag is looked for this far into a file.
const HEAD_BYTES: u64 = 1024;

pub(crate) struct Played {
    pub pairing: Pairing,
    pub outcome: Outcome,
    pub forfeited: bool,
    bytes: Range<u64>,
}

#[derive(Default)]
pub(crate) struct Scoreboard {
    tail: Tail,
    pub names: Vec<String>,
    pub games: Vec<Played>,
    /// Games that are illegal, or lack the tags of a match.
    pub skipped: usize,
}

impl Scoreboard {
    /// Whether the file starts as `match` and `tournament` start theirs.
    pub fn suits(path: &Path) -> bool {
        let mut head = Vec::new();
        let read = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
        let head = String::from_utf8_lossy(&head).to_lowercase();
        read.is_ok()
            && ["tournament", "match"].iter().any(|kind| head.contains(&format!("\"crownhead {kind}\"")))
    }

    /// Takes in the whole games that are new, and returns whether anything has changed.
    pub fn update(&mut self, path: &Path) -> io::Result<bool> {
        let (start, bytes) = self.tail.unread(path, LARGEST_FILE)?;
        if start == 0 {
            *self = Scoreboard::default();
        }
        let (mut whole, mut at) = (0, 0);
        for line in bytes.split_inclusive(|byte| b"\r\n".contains(byte)) {
            at += line.len();
            if ends_a_game(line) {
                self.add(&bytes[whole..at], start + whole as u64)?;
                self.tail.consume(&bytes[whole..at]);
                whole = at;
            }
        }
        Ok(start == 0 || whole > 0)
    }

    fn add(&mut self, text: &[u8], start: u64) -> io::Result<()> {
        let entry = PdnReader::new(text).next().and_then(|game| LoggedGame::of(&game.ok()?));
        let Some(entry) = entry.filter(|entry| entry.names[0] != entry.names[1]) else {
            self.skipped += 1;
            return Ok(());
        };
        let (black, white) = (self.place(&entry.names[0])?, self.place(&entry.names[1])?);
        self.games.push(Played {
            pairing: Pairing { round: entry.round, black, white },
            outcome: entry.outcome,
            forfeited: entry.forfeited,
            bytes: start..start + text.len() as u64,
        });
        Ok(())
    }

    fn place(&mut self, name: &str) -> io::Result<usize> {
        if let Some(place) = self.names.iter().position(|known| known == name) {
            return Ok(place);
        }
        if self.names.len() == MOST_ENTRANTS {
            return Err(io::Error::other(format!("it has more players than the limit of {MOST_ENTRANTS}")));
        }
        self.names.push(name.to_owned());
        Ok(self.names.len() - 1)
    }

    pub fn standings(&self) -> Standings {
        let mut standings = Standings::new(self.names.len());
        self.games.iter().for_each(|game| standings.add(game.pairing, game.outcome));
        standings
    }
}

impl Played {
    /// The game's PDN, from the file that it was found in.
    pub fn text(&self, path: &Path) -> io::Result<impl Read> {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(self.bytes.start))?;
        Ok(file.take(self.bytes.end - self.bytes.start))
    }
}
