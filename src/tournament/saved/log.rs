//! The PDN file of a match or tournament. Each game is added as it ends, so the file is also its saved state.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use super::pdn::{append, is_blank, separator, to_pdn};
use super::torn_write;
use crate::checkers::{Checkers, Rules};
use crate::game::{Ending, Game, Outcome, Record};
use crate::notation::{PdnGame, PdnReader};
use crate::support::Warn;
use crate::support::seed::mix;
use crate::support::text::excerpt;
use crate::tournament::error::LogError;

/// More than any one game takes.
const TAIL_BYTES: u64 = 1 << 18;

/// The longest events fill more than the PDN reader takes at once, so a file is read in batches of this size.
const BATCH_BYTES: u64 = 1 << 28;

/// Of the reader's warnings about a saved file, only this many are passed on.
const MOST_WARNINGS: usize = 10;

/// What the standings need of a finished game.
pub(in crate::tournament) struct LoggedGame {
    pub round: usize,
    /// Black's, then White's.
    pub names: [String; 2],
    pub outcome: Outcome,
    pub forfeited: bool,
    /// Equal for equal games.
    pub fingerprint: u64,
}

impl LoggedGame {
    pub fn new(round: usize, names: [&str; 2], record: &Record<Checkers>) -> LoggedGame {
        LoggedGame {
            round,
            names: names.map(str::to_owned),
            outcome: record.outcome,
            forfeited: matches!(record.ending, Ending::Forfeit(_)),
            fingerprint: fingerprint(&record.game),
        }
    }

    /// `None` if the game lacks a result or one of the tags that the log writes.
    pub fn from_pdn(game: &PdnGame) -> Option<LoggedGame> {
        Some(LoggedGame {
            round: game.tag("Round")?.parse::<usize>().ok()?.checked_sub(1)?,
            names: [game.tag("Black")?.to_owned(), game.tag("White")?.to_owned()],
            outcome: game.outcome()?,
            forfeited: game.tag("Termination")?.starts_with("forfeit"),
            fingerprint: fingerprint(game.game()),
        })
    }
}

/// A hash of a game's positions. Saved matches hold those of their openings, so it must never change.
pub(in crate::tournament) fn fingerprint(game: &Checkers) -> u64 {
    game.positions().iter().fold(0, |hash, position| mix(hash ^ position.key()))
}

pub(in crate::tournament) struct MatchLog {
    file: File,
    event: &'static str,
    conditions: String,
}

impl MatchLog {
    /// Opens or creates the file, and returns the games that it holds. They must all have been played under
    /// `conditions`, which is one line that names whatever could change a result.
    ///
    /// A last game that a crash cut short is removed, but only once the rest of the file has been accepted. With
    /// `force`, a file that would be refused for what it holds is emptied instead.
    pub fn open(
        path: &Path,
        event: &'static str,
        rules: Rules,
        conditions: String,
        force: bool,
        warn: Warn,
    ) -> Result<(MatchLog, Vec<LoggedGame>), LogError> {
        let mut log = MatchLog { file: open_exclusively(path, warn)?, event, conditions };
        if !log.file.metadata()?.is_file() {
            return Ok((log, Vec::new()));
        }
        let games = match log.resume(rules, warn) {
            Err(error) if force && error.is_about_contents() => {
                log.file.set_len(0)?;
                Vec::new()
            }
            resumed => resumed?,
        };
        log.file.seek(SeekFrom::End(0))?;
        Ok((log, games))
    }

    fn resume(&mut self, rules: Rules, warn: Warn) -> Result<Vec<LoggedGame>, LogError> {
        let intact = self.intact_length()?;
        let games = self.read_games(intact, rules, warn)?;
        if intact < self.file.metadata()?.len() {
            warn("its last game was only partly written, and will be played again".to_owned());
            self.file.set_len(intact)?;
        }
        separator(&mut self.file)?;
        Ok(games)
    }

    pub fn add(&mut self, round: usize, names: [&str; 2], record: Record<Checkers>) -> io::Result<()> {
        let game = to_pdn(self.event, names, record.game, Some((record.outcome, &record.ending)))
            .with_thoughts(&record.thoughts)
            .with_tag("Round", (round + 1).to_string())
            .with_tag("Conditions", &self.conditions);
        append(&mut self.file, &game)
    }

    /// The file's length without any torn write at its end.
    fn intact_length(&mut self) -> io::Result<u64> {
        let length = self.file.metadata()?.len();
        let mut tail = Vec::new();
        let start = self.file.seek(SeekFrom::Start(length.saturating_sub(TAIL_BYTES)))?;
        self.file.read_to_end(&mut tail)?;
        let torn = torn_write::find(&tail, self.event, &self.conditions);
        Ok(torn.map_or(length, |at| start + at as u64))
    }

    /// The games in the first `length` bytes.
    fn read_games(&mut self, length: u64, rules: Rules, warn: Warn) -> Result<Vec<LoggedGame>, LogError> {
        self.file.rewind()?;
        let mut source = BufReader::new((&self.file).take(length));
        let mut games = Vec::new();
        let mut warnings = 0;
        while let Some(batch) = next_batch(&mut source, BATCH_BYTES)? {
            for game in PdnReader::new(&batch[..]) {
                let game = game?;
                games.push(self.accept(&game, rules, games.len() + 1)?);
                for warning in game.warnings().iter().take(MOST_WARNINGS - warnings) {
                    warnings += 1;
                    warn(warning.to_string());
                }
            }
            if games.is_empty() && !is_blank(&batch) {
                return Err(LogError::NotGames);
            }
        }
        Ok(games)
    }

    /// Refuses the file's game of this `number`, unless it is a finished game of this event.
    fn accept(&self, game: &PdnGame, rules: Rules, number: usize) -> Result<LoggedGame, LogError> {
        game.rules().must_be(rules, "it")?;
        let conditions = game.tag("Conditions").ok_or(LogError::OtherGames)?;
        let logged = LoggedGame::from_pdn(game).ok_or(LogError::OtherGames)?;
        if conditions != self.conditions {
            let differs = |part: &&str| self.conditions.split("; ").all(|ours| ours != *part);
            let differing: Vec<String> = conditions.split("; ").filter(differs).map(excerpt).collect();
            return Err(LogError::OtherConditions(differing.join("; ")));
        }
        if !logged.forfeited && game.game().outcome().is_none() {
            return Err(LogError::Incomplete(number));
        }
        Ok(logged)
    }
}

/// At least `least` bytes, and then up to the start of a game. `None` at the end.
fn next_batch(source: &mut impl BufRead, least: u64) -> io::Result<Option<Vec<u8>>> {
    let mut batch = Vec::new();
    source.take(least).read_to_end(&mut batch)?;
    // The limit is for a file that holds something else, and so has no such start.
    let mut rest = source.take(TAIL_BYTES);
    while rest.read_until(b'\n', &mut batch)? > 0 && !rest.fill_buf()?.starts_with(b"[Event ") {}
    Ok(Some(batch).filter(|batch| !batch.is_empty()))
}

/// Opens the file so that others can read it, but no other log can write to it.
#[cfg(not(windows))]
fn open_exclusively(path: &Path, warn: Warn) -> Result<File, LogError> {
    let file = File::options().create(true).read(true).append(true).open(path)?;
    if file.metadata()?.is_file() && !crate::storage::try_lock(&file, warn)? {
        return Err(LogError::InUse);
    }
    Ok(file)
}

/// On Windows a lock would keep readers out too, and a file that is open for appending cannot be truncated.
#[cfg(windows)]
fn open_exclusively(path: &Path, _: Warn) -> Result<File, LogError> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let file = File::options()
        .create(true)
        .read(true)
        .write(true)
        .truncate(false)
        .share_mode(FILE_SHARE_READ)
        .open(path);
    file.map_err(|error| match error.raw_os_error() {
        Some(ERROR_SHARING_VIOLATION) => LogError::InUse,
        _ => error.into(),
    })
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::game::{Forfeit, Side, Thought};

    const CONDITIONS: &str = "match; depth 4; seed 1";

    fn open(path: &Path) -> Result<(MatchLog, Vec<LoggedGame>), LogError> {
        MatchLog::open(path, "match", Rules::English, CONDITIONS.to_owned(), false, &mut drop)
    }

    /// A forfeit from the start, then a draw of several lines from a set-up position.
    fn two_games(path: &Path) -> String {
        let (mut log, _) = open(path).unwrap();
        let outcome = Outcome::Win(Side::First);
        let ending = Ending::Forfeit(Forfeit::OutOfTime);
        let mut game = Checkers::default();
        game.play(game.legal_moves()[0]);
        log.add(0, ["Zoë \"Z\"", "C:\\"], Record { game, outcome, ending, thoughts: Vec::new() }).unwrap();
        let mut game = Checkers::new("B:W30,31,K32:B2,3,K1".parse().unwrap());
        while game.outcome().is_none() {
            let is_quiet = |&step: &_| !game.position().after(step).must_capture();
            game.play(game.legal_moves().into_iter().find(is_quiet).unwrap());
        }
        assert_eq!(game.outcome(), Some(Outcome::Draw));
        let comments = ["+0.12/17 0.010s", "-M8/book 1.250s", "0.001s"].into_iter().cycle();
        let thoughts = (1..=20).zip(comments).filter_map(|(ply, text)| Thought::read(ply, text)).collect();
        log.add(1, ["a", "b"], Record { game, outcome: Outcome::Draw, ending: Ending::Rules, thoughts })
            .unwrap();
        fs::read_to_string(path).unwrap()
    }

    #[test]
    fn a_cut_at_any_byte_loses_only_the_game_that_it_falls_in() {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let whole = two_games(&path);
        let second = whole.rfind("[Event").unwrap();
        let first_end = whole[..second].trim_end().len();
        let second_end = whole.trim_end().len();
        for length in 0..=whole.len() {
            fs::write(&path, &whole.as_bytes()[..length]).unwrap();
            let expected = match length {
                _ if length >= second_end => (2, length),
                _ if length >= first_end => (1, length.min(second)),
                _ => (0, 0),
            };
            let games = open(&path).unwrap().1.len();
            assert_eq!((games, fs::read(&path).unwrap().len()), expected, "{length}");
        }
    }

    #[test]
    fn a_batch_ends_where_a_game_starts() {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let whole = two_games(&path);
        let (first, second) = whole.split_at(whole.rfind("[Event").unwrap());
        let mut source = whole.as_bytes();
        let batches = [(); 3].map(|()| next_batch(&mut source, 10).unwrap());
        assert_eq!(batches, [Some(first.into()), Some(second.into()), None]);
    }

    #[test]
    fn an_edited_file_is_never_cut() {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let whole = two_games(&path);
        let torn = &whole[..whole.len() - 40];
        let edits = [
            (whole.replace("\n\n[", " {seen}\n\n[").trim_end().to_owned() + " {seen}", Some(2)),
            (format!("My match\n\n{whole}To do: look at move 12\n"), Some(2)),
            (whole.replace(" 1/2-1/2\n", "\n").replace("\n1/2-1/2\n", "\n"), Some(2)),
            ("\u{feff} \r\n".to_owned(), Some(0)),
            (format!("{torn} {{what now?}}"), None),
            (torn.replace("[Round \"2\"]", "[Round \"2\"] {mine}"), None),
            (torn.replace("depth 4", "depth 5"), None),
            (format!("{whole}[Event \"Crownhead match\"]\n[Annotator \"Ada\"]\n"), None),
            ("[Event \"Crownhead game\"]\n\n1. 11-15".to_owned(), None),
        ];
        for (text, games) in edits {
            fs::write(&path, &text).unwrap();
            assert_eq!(open(&path).ok().map(|(_, games)| games.len()), games, "{text}");
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
        }
    }
}
