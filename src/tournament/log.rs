//! The PDN file of a match or tournament. Each game is added as it ends, so the file is also its saved state.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::SystemTime;

use crate::checkers::{Checkers, Color};
use crate::game::{Ending, Outcome, Record, Side};
use crate::notation::{PdnError, PdnGame, PdnReader};
use crate::text::excerpt;

const EVENT_START: &str = "[Event \"Crownhead";

const IN_USE: &str = "another process is writing games to it";

/// More than any one game takes.
const TAIL_BYTES: u64 = 1 << 18;

/// A game under the usual tags. `Termination` says how it ended, with any forfeit's reason.
pub(crate) fn to_pdn(
    event: &str,
    [black, white]: [&str; 2],
    game: Checkers,
    end: Option<(Outcome, &Ending)>,
) -> PdnGame {
    let termination = termination(&game, end);
    let date = humantime::format_rfc3339(SystemTime::now()).to_string()[..10].replace('-', ".");
    PdnGame::new(game, end.map(|(outcome, _)| outcome))
        .with_tag("Event", format!("Crownhead {event}"))
        .with_tag("Date", date)
        .with_tag("Black", black)
        .with_tag("White", white)
        .with_tag("Termination", termination)
}

pub(crate) fn termination(game: &Checkers, end: Option<(Outcome, &Ending)>) -> String {
    let loser = |winner: Side| Color::from(!winner);
    match end {
        Some((Outcome::Win(winner), Ending::Forfeit(forfeit))) => {
            format!("forfeit: {} {forfeit}", loser(winner))
        }
        Some((Outcome::Win(winner), _)) => format!("{} has no move", loser(winner)),
        Some((Outcome::Draw, _)) => {
            game.draw_rule().map_or("by agreement".to_owned(), |rule| rule.to_string())
        }
        None => "unfinished".to_owned(),
    }
}

/// What the standings need of a finished game.
pub(crate) struct LoggedGame {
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
        let (names, forfeited) = (names.map(str::to_owned), record.ending != Ending::Rules);
        LoggedGame {
            round,
            names,
            outcome: record.outcome,
            forfeited,
            fingerprint: fingerprint(&record.game),
        }
    }

    pub(super) fn of(game: &PdnGame) -> Option<LoggedGame> {
        Some(LoggedGame {
            round: game.tag("Round")?.parse::<usize>().ok()?.checked_sub(1)?,
            names: [game.tag("Black")?.to_owned(), game.tag("White")?.to_owned()],
            outcome: game.outcome()?,
            forfeited: game.tag("Termination")?.starts_with("forfeit"),
            fingerprint: fingerprint(game.game()),
        })
    }
}

pub(crate) fn fingerprint(game: &Checkers) -> u64 {
    game.positions().iter().fold(0, |hash, position| crate::seed::mix(hash ^ position.key()))
}

pub(crate) struct MatchLog {
    file: File,
    event: &'static str,
    conditions: String,
}

impl MatchLog {
    /// Opens or creates the file, and returns the games that it holds. They must all have been played under
    /// `conditions`, which is one line that names whatever could change a result.
    pub fn open(
        path: &Path,
        event: &'static str,
        conditions: String,
    ) -> io::Result<(MatchLog, Vec<LoggedGame>)> {
        let mut file = open_alone(path)?;
        let mut entries = Vec::new();
        if file.metadata()?.is_file() {
            let (length, whole) = (file.metadata()?.len(), whole_length(&mut file)?);
            file.rewind()?;
            entries = read_entries((&file).take(whole), &conditions)?;
            if entries.is_empty() && whole > 0 {
                return Err(io::Error::other("it holds something other than games; choose another file"));
            }
            if whole < length {
                file.set_len(whole)?;
                file.seek(SeekFrom::End(0))?;
            }
        }
        Ok((MatchLog { file, event, conditions }, entries))
    }

    pub fn add(&mut self, round: usize, names: [&str; 2], record: Record<Checkers>) -> io::Result<()> {
        let game = to_pdn(self.event, names, record.game, Some((record.outcome, &record.ending)));
        append(
            &mut self.file,
            &game.with_tag("Round", (round + 1).to_string()).with_tag("Conditions", &self.conditions),
        )
    }
}

/// Opens the file so that others can read it, and no other ledger can have it.
#[cfg(not(windows))]
fn open_alone(path: &Path) -> io::Result<File> {
    let file = File::options().create(true).read(true).append(true).open(path)?;
    match file.metadata()?.is_file().then(|| file.try_lock()) {
        Some(Err(std::fs::TryLockError::WouldBlock)) => Err(io::Error::other(IN_USE)),
        Some(Err(error)) => Err(error.into()),
        _ => Ok(file),
    }
}

/// Here a lock would keep readers out too, and a file that is open for appending cannot be cut.
#[cfg(windows)]
fn open_alone(path: &Path) -> io::Result<File> {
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
        Some(ERROR_SHARING_VIOLATION) => io::Error::other(IN_USE),
        _ => error,
    })
}

/// Adds a game in one write, on a line of its own. A write that fails is taken back.
pub(crate) fn append(file: &mut File, game: &PdnGame) -> io::Result<()> {
    let (length, mut last) = (file.metadata()?.len(), [b'\n']);
    if length > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    if last == [0] {
        return Err(io::Error::other("it is UTF-16 or not text, and games are written in UTF-8"));
    }
    let text = format!("{}{game}", if last == [b'\n'] { "" } else { "\n\n" });
    file.write_all(text.as_bytes()).inspect_err(|_| drop(file.set_len(length)))
}

fn read_entries(source: impl Read, conditions: &str) -> io::Result<Vec<LoggedGame>> {
    let entry = |game: Result<PdnGame, PdnError>| {
        let game = game.map_err(io::Error::other)?;
        match (game.tag("Conditions"), LoggedGame::of(&game)) {
            (Some(found), Some(entry)) if found == conditions => Ok(entry),
            (Some(found), Some(_)) => Err(io::Error::other(format!(
                "its games were played under other conditions ({}); give the same ones, or choose another file",
                found
                    .split("; ")
                    .filter(|part| !conditions.contains(part))
                    .map(excerpt)
                    .collect::<Vec<_>>()
                    .join("; ")
            ))),
            _ => Err(io::Error::other("it holds other games; choose another file")),
        }
    };
    PdnReader::new(source).map(entry).collect()
}

/// The file's length, less a last game of ours that a crash cut short.
fn whole_length(file: &mut File) -> io::Result<u64> {
    let (length, mut tail) = (file.metadata()?.len(), Vec::new());
    let start = file.seek(SeekFrom::Start(length.saturating_sub(TAIL_BYTES)))?;
    file.read_to_end(&mut tail)?;
    let (mut whole, mut at) = (0, 0);
    for line in tail.split_inclusive(|&byte| byte == b'\n') {
        at += line.len();
        if ends_a_game(line) || line.trim_ascii().is_empty() && whole + line.len() == at {
            whole = at;
        }
    }
    let is_ours = tail[whole..].iter().zip(EVENT_START.as_bytes()).all(|(found, expected)| found == expected);
    Ok(if is_ours { start + whole as u64 } else { length })
}

/// Whether the line's last word is a result.
pub(super) fn ends_a_game(line: &[u8]) -> bool {
    let last_word = line.trim_ascii().rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
    [&b"1-0"[..], b"0-1", b"1/2-1/2", b"*"].contains(&last_word)
}
