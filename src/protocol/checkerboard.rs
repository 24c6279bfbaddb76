//! CheckerBoard's engine interface, in safe code. `docs/checkerboard.md` describes it.

use std::time::Duration;

use crate::checkers::{Board, Checkers, Color, Piece, Position, QUIET_PLY_LIMIT, Square};
use crate::game::{Clock, Game};
use crate::network::Network;
use crate::notation::{parse_move, write_move};
use crate::search::{Limit, NetworkEvaluator, Score, Searcher, Stop};

/// Indexed by column, then row.
pub(crate) type Cells = [[i32; 8]; 8];

const WHITE: i32 = 1;
const BLACK: i32 = 2;
const MAN: i32 = 4;
const KING: i32 = 8;

const NEW_GAME: i32 = 1;
const CLOCK_UNITS_MS: [u64; 4] = [0, 1, 10, 100];

/// What a search has proved. CheckerBoard ends an engine match on anything but `Unknown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    Win = 1,
    Loss = 2,
    Unknown = 3,
}

/// The arguments of `getmove`, other than the board.
pub(crate) struct Request {
    pub color: i32,
    pub seconds: f64,
    pub info: i32,
    pub more_info: i32,
    pub stop: Stop,
}

pub(crate) struct Session {
    network: Network,
    /// Where the network is from, in words.
    source: String,
    searcher: Searcher<NetworkEvaluator>,
    /// The game as far as it is known, for the draw rules.
    game: Checkers,
}

impl Session {
    pub fn new(network: Network, source: String) -> Session {
        let searcher = Searcher::new(NetworkEvaluator::new(&network), Limit::Open);
        Session { network, source, searcher, game: Checkers::default() }
    }

    /// The reply to a command, if it is one that this engine knows.
    pub fn command(&mut self, command: &str) -> Option<String> {
        let command = command.to_ascii_lowercase();
        let name = concat!("Crownhead ", env!("CARGO_PKG_VERSION"));
        Some(match command.split_whitespace().collect::<Vec<_>>()[..] {
            ["name"] => name.to_owned(),
            ["about"] => {
                format!("{name}\nAn evolved neural network for English checkers.\nIt plays {}.", self.source)
            }
            ["get", "protocolversion"] => "2".to_owned(),
            ["get", "gametype"] => "21".to_owned(),
            ["get", "book"] => "0".to_owned(),
            ["set", "gamehist", fen, ref moves @ ..] => {
                let mut game = Checkers::new(fen.parse().ok()?);
                // A long history is cut off at the buffer's end, and the game as we followed it is then better.
                for text in moves {
                    game.play(parse_move(game.position(), text).ok()?);
                }
                if !self.known_games().any(|known| known.recurrable().ends_with(game.positions())) {
                    self.game = game;
                }
                String::new()
            }
            _ => return None,
        })
    }

    /// Makes a move on `cells`, and returns the claim and a status line.
    pub fn play(&mut self, cells: &mut Cells, request: Request) -> (Claim, String) {
        let position = match read_position(cells, request.color) {
            Ok(position) => position,
            Err(reason) => return (Claim::Unknown, format!("Cannot play this board: {reason}")),
        };
        let known =
            self.known_games().find(|game| *game.position() == position && request.info & NEW_GAME == 0);
        if known.is_none() {
            self.searcher = Searcher::new(NetworkEvaluator::new(&self.network), Limit::Open);
        }
        self.game = known.unwrap_or_else(|| Checkers::new(position));

        let unit = CLOCK_UNITS_MS[(request.info >> 2 & 3) as usize];
        let time = |units: i32| Duration::from_millis(unit * u64::from(units as u16));
        let clock = (unit > 0).then(|| Clock::new(time(request.more_info >> 16), time(request.more_info)));
        let move_time = Duration::try_from_secs_f64(request.seconds.min(1e8)).unwrap_or_default();
        self.searcher.set_limit(if clock.is_some() { Limit::Open } else { Limit::MoveTime(move_time) });
        self.searcher.set_stop(request.stop);
        let Some(found) = self.searcher.analyze(&self.game, clock) else {
            return (Claim::Loss, "No move is left".to_owned());
        };

        // A proof counts only if the 40-move rule cannot come first.
        let in_time = |plies: &u32| *plies as usize + self.game.quiet_plies() < QUIET_PLY_LIMIT;
        let claim = match found.score.plies_to_end().filter(in_time) {
            Some(_) if found.score > Score::DRAW => Claim::Win,
            Some(_) => Claim::Loss,
            None => Claim::Unknown,
        };
        self.game.play(found.best_move);
        *cells = write_cells(self.game.position().board());
        let (played, source) = (write_move(&position, found.best_move), &self.source);
        (
            claim,
            format!("{played}, {}, depth {}, {} nodes, by {source}", found.score, found.depth, found.nodes),
        )
    }

    /// The game as it stands, and after each reply.
    fn known_games(&self) -> impl Iterator<Item = Checkers> {
        let after = |reply| {
            let mut game = self.game.clone();
            game.play(reply);
            game
        };
        [self.game.clone()].into_iter().chain(self.game.legal_moves().into_iter().map(after))
    }
}

fn color_of(code: i32) -> Result<Color, String> {
    match code {
        WHITE => Ok(Color::White),
        BLACK => Ok(Color::Black),
        _ => Err(format!("{code} is not a colour")),
    }
}

fn read_position(cells: &Cells, color: i32) -> Result<Position, String> {
    let mut pieces = Vec::new();
    for square in Square::all() {
        let (column, row) = square.coordinates();
        let cell = cells[usize::from(column)][usize::from(row)];
        match cell & !(WHITE | BLACK) {
            _ if cell == 0 => {}
            rank @ (MAN | KING) => {
                pieces.push((square, Piece { color: color_of(cell ^ rank)?, king: rank == KING }))
            }
            _ => return Err(format!("{cell}, on square {square}, is not a piece")),
        }
    }
    Ok(Position::new(Board::new(pieces).map_err(|error| error.to_string())?, color_of(color)?))
}

fn write_cells(board: Board) -> Cells {
    let mut cells = Cells::default();
    for (square, Piece { color, king }) in board.pieces() {
        let (column, row) = square.coordinates();
        let color = if color == Color::Black { BLACK } else { WHITE };
        cells[usize::from(column)][usize::from(row)] = color | if king { KING } else { MAN };
    }
    cells
}
