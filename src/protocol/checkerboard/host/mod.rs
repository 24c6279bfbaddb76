//! Another program's CheckerBoard engine as a player. It runs in this process, which should have no other job.

#[allow(unsafe_code)]
mod library;

use std::path::Path;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::{Duration, Instant};

use super::cells::{Cells, color_code, write_cells};
use super::squares::HostNumbers;
use super::timing::{RESET_MOVES, Timing};
use super::while_polling;
use crate::checkers::{Checkers, Color, Move, Position, Rules};
use crate::game::{Clock, Forfeit, Game, Limit, Player};
use crate::support::Stop;
use crate::support::text::{excerpt, printable};
use library::{COMMAND_BYTES, Library};

/// An engine is told to move after twice its time and this much more, which is shortly before it would forfeit.
const GRACE: Duration = Duration::from_millis(500);

#[derive(Debug, thiserror::Error)]
pub(crate) enum GuestError {
    #[error("it is no CheckerBoard engine for this system")]
    Load(#[from] libloading::Error),
    #[error(transparent)]
    File(#[from] std::io::Error),
    #[error("it plays game type {0}, which Crownhead does not know")]
    UnknownGame(String),
    #[error("it does not take `set {0} {1}`")]
    Refused(String, String),
}

/// An engine that has been loaded.
pub(crate) struct Guest {
    library: Library,
    pub name: String,
    pub rules: Rules,
}

impl Guest {
    pub fn load(path: &Path) -> Result<Guest, GuestError> {
        // A bare name would be looked for among the system's libraries.
        let path = std::path::absolute(path)?;
        path.metadata()?;
        // CheckerBoard runs engines in the folder that holds them, and they look for their books there.
        std::env::set_current_dir(path.parent().unwrap_or(&path))?;
        let library = Library::load(&path)?;
        let rules = match library.command("get gametype") {
            Some(number) => *Rules::ALL
                .iter()
                .find(|rules| rules.game_type().to_string() == number)
                .ok_or_else(|| GuestError::UnknownGame(excerpt(&number)))?,
            None => Rules::English,
        };
        Ok(Guest { name: printable(&library.command("name").unwrap_or_default()), library, rules })
    }

    /// Some engines answer a `set` that has worked as if they did not know it, so the option is read back.
    pub fn set(&self, option: &str, value: &str) -> Result<(), GuestError> {
        let has_value = || self.library.command(&format!("get {option}")).is_some_and(|own| own == value);
        if !has_value() {
            self.library.command(&format!("set {option} {value}"));
        }
        if has_value() { Ok(()) } else { Err(GuestError::Refused(option.to_owned(), value.to_owned())) }
    }
}

/// A [`Guest`] for one game.
pub(crate) struct GuestPlayer {
    guest: &'static Guest,
    /// Is given the status line after each move.
    on_status: fn(&str),
    limit: Limit,
    stop: Stop,
    has_moved: bool,
}

impl GuestPlayer {
    pub fn new(guest: &'static Guest, on_status: fn(&str)) -> GuestPlayer {
        GuestPlayer { guest, on_status, limit: Limit::Open, stop: Stop::default(), has_moved: false }
    }
}

impl Player<Checkers> for GuestPlayer {
    fn choose(&mut self, game: &Checkers, clock: Option<Clock>) -> Result<Move, Forfeit> {
        let (library, position) = (&self.guest.library, game.position());
        library.command(&history_command(game));
        let mut timing = Timing::new(self.limit, clock);
        if !std::mem::replace(&mut self.has_moved, true) {
            timing.info |= RESET_MOVES;
        }
        let (mut cells, play_now) = (write_cells(position.board()), AtomicI32::new(0));
        let stop = &self.stop;
        let (asked, patience) =
            (Instant::now(), self.limit.move_time().map_or(Duration::MAX, |time| 2 * time + GRACE));
        let relay =
            || play_now.store((stop.is_raised() || asked.elapsed() > patience).into(), Ordering::Relaxed);
        let status = while_polling(relay, || {
            library.get_move(&mut cells, color_code(position.turn()), timing, &play_now)
        });
        (self.on_status)(&printable(&status));
        // What it claims is not asked, as the referee decides when a game is over.
        let is_played = |&legal: &Move| is_board(&cells, &write_cells(position.after(legal).board()));
        let failure = || Forfeit::Failed("left a board that no legal move gives".to_owned());
        game.legal_moves().into_iter().find(is_played).ok_or_else(failure)
    }

    fn set_limit(&mut self, limit: Limit) {
        self.limit = limit;
    }

    fn set_stop(&mut self, stop: Stop) {
        self.stop = stop;
    }
}

/// Tells of the kings' steps since the last other move, or of as many of the latest as a command has room for.
fn history_command(game: &Checkers) -> String {
    let numbers = HostNumbers(game.rules());
    let from = |ply: usize| {
        let step = |step: &Move| format!(" {}-{}", numbers.number(step.from()), numbers.number(step.to()));
        let steps: String = game.moves()[ply..].iter().map(step).collect();
        format!("set gamehist {}{steps}", numbers.fen(&game.positions()[ply]))
    };
    let plies = game.moves().len();
    let mut commands = (plies - game.quiet_plies().min(plies)..=plies).map(from);
    commands.find(|command| command.len() < COMMAND_BYTES).unwrap_or_default()
}

impl HostNumbers {
    /// As CheckerBoard writes it: with numbers in every game, and no ranges.
    fn fen(self, position: &Position) -> String {
        let side = |color| {
            let own = position.board().pieces().filter(|(_, piece)| piece.color == color);
            let mut pieces = Vec::from_iter(own.map(|(square, piece)| (self.number(square), piece.king)));
            pieces.sort();
            Vec::from_iter(
                pieces.iter().map(|&(number, king)| format!("{}{number}", if king { "K" } else { "" })),
            )
            .join(",")
        };
        let turn = if position.turn() == Color::Black { 'B' } else { 'W' };
        format!("{turn}:W{}:B{}", side(Color::White), side(Color::Black))
    }
}

/// Some engines mark an empty square with a bit above those of the pieces.
fn is_board(cells: &Cells, expected: &Cells) -> bool {
    cells.as_flattened().iter().map(|cell| cell & 15).eq(expected.as_flattened().iter().copied())
}
