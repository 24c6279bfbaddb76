//! CheckerBoard's engine interface, in safe code. `docs/checkerboard.md` describes it.

use std::sync::Mutex;
use std::time::Duration;

use crate::checkers::{Board, BoardError, Checkers, Color, Piece, Position, QUIET_PLY_LIMIT, Square};
use crate::game::{Clock, Game};
use crate::network::Network;
use crate::notation::{parse_move, write_move};
use crate::search::{
    Analysis, Engine, Limit, NetworkEvaluator, Score, SearchRequest, SearchResult, Searcher, Stop,
};
use crate::sync::locked;

/// Indexed by column, then row.
pub(crate) type Cells = [[i32; 8]; 8];

const WHITE: i32 = 1;
const BLACK: i32 = 2;
const MAN: i32 = 4;
const KING: i32 = 8;

/// The bit of `info` that says that this move does not follow on from the last.
const RESET_MOVES: i32 = 1;
const CLOCK_UNITS_MS: [u64; 4] = [0, 1, 10, 100];

/// What a search has proved. CheckerBoard ends an engine match's game on anything but `Unknown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    Win = 1,
    Loss = 2,
    Unknown = 3,
}

/// The arguments of `getmove`, other than the board.
pub(crate) struct MoveRequest<'a> {
    pub color: i32,
    pub seconds: f64,
    pub info: i32,
    pub more_info: i32,
    pub stop: Stop,
    /// Shows a line in the status bar.
    pub status: &'a dyn Fn(&str),
}

#[derive(Debug, thiserror::Error)]
enum CellError {
    #[error("{0} is not a colour")]
    Color(i32),
    #[error("{0}, on square {1}, is not a piece")]
    Piece(i32, Square),
    #[error(transparent)]
    Board(#[from] BoardError),
}

/// CheckerBoard sends commands from its window's thread while another thread searches. So a command never takes
/// the lock that a search holds.
pub(crate) struct CheckerBoardEngine {
    network: Network,
    /// Where the network is from, in words.
    source: String,
    /// What `set gamehist` has sent for the next search.
    history: Mutex<Option<Checkers>>,
    state: Mutex<SearchState>,
}

/// What lasts from one search to the next.
struct SearchState {
    searcher: Searcher<NetworkEvaluator>,
    /// The game after our last move.
    game: Checkers,
}

impl CheckerBoardEngine {
    pub fn new(network: Network, source: String) -> CheckerBoardEngine {
        let state = Mutex::new(SearchState { searcher: searcher(&network), game: Checkers::default() });
        CheckerBoardEngine { network, source, history: Mutex::default(), state }
    }

    /// The reply to a command, if it is one that this engine knows. CheckerBoard greys out the options of the others.
    pub fn command(&self, command: &str) -> Option<String> {
        let command = command.to_ascii_lowercase();
        let name = concat!("Crownhead ", env!("CARGO_PKG_VERSION"));
        Some(match command.split_whitespace().collect::<Vec<_>>()[..] {
            ["name"] => name.to_owned(),
            ["about"] => {
                format!("{name}\nAn evolved neural network for English checkers.\nIt plays {}.", self.source)
            }
            ["get", "protocolversion"] => "2".to_owned(),
            ["get", "gametype"] => "21".to_owned(),
            ["set", "gamehist", fen, ref moves @ ..] => {
                let mut game = Checkers::new(fen.parse().ok()?);
                for text in moves {
                    game.play(parse_move(game.position(), text).ok()?);
                }
                *locked(&self.history) = Some(game);
                "The game history is set".to_owned()
            }
            _ => return None,
        })
    }

    /// Makes a move on `cells`.
    pub fn play(&self, cells: &mut Cells, request: MoveRequest) -> Claim {
        let position = match read_position(cells, request.color) {
            Ok(position) => position,
            Err(error) => {
                (request.status)(&format!("Cannot play this board: {error}"));
                return Claim::Unknown;
            }
        };
        let SearchState { searcher, game } = &mut *locked(&self.state);
        let followed = continuation(game, position).filter(|_| request.info & RESET_MOVES == 0);
        if followed.is_none() {
            *searcher = self::searcher(&self.network);
        }
        // Versions from before 2021 send no history.
        let sent = locked(&self.history).take().filter(|sent| *sent.position() == position);
        *game = sent.or(followed).unwrap_or_else(|| Checkers::new(position));

        let show = |result: &SearchResult| {
            let Analysis { best_move, score, depth, nodes } = result.analysis();
            let (played, source) = (write_move(&position, best_move), &self.source);
            (request.status)(&format!("{played}, {score}, depth {depth}, {nodes} nodes, by {source}"));
        };
        let search = SearchRequest { on_iteration: Some(&show), ..request.search() };
        let Ok((played, Some(found))) = searcher.think(game, &search) else {
            (request.status)("No move is left");
            return Claim::Loss;
        };
        // A proof counts only if the 40-move rule cannot come first.
        let in_time = |plies: &u32| *plies as usize + game.quiet_plies() < QUIET_PLY_LIMIT;
        let claim = match found.score.plies_to_end().filter(in_time) {
            Some(_) if found.score > Score::DRAW => Claim::Win,
            Some(_) => Claim::Loss,
            None => Claim::Unknown,
        };
        game.play(played);
        *cells = write_cells(game.position().board());
        claim
    }
}

impl MoveRequest<'_> {
    /// Bits 2 and 3 of `info` give a clock's unit, and the halves of `more_info` its time and its increment.
    fn search(&self) -> SearchRequest<'static> {
        let unit = CLOCK_UNITS_MS[(self.info >> 2 & 3) as usize];
        let time = |units: i32| Duration::from_millis(unit * u64::from(units as u16));
        let clock = (unit > 0).then(|| Clock::new(time(self.more_info >> 16), time(self.more_info)));
        let move_time = Duration::try_from_secs_f64(self.seconds.min(1e8)).unwrap_or_default();
        let limit = if clock.is_some() { Limit::Open } else { Limit::MoveTime(move_time) };
        SearchRequest::new(limit, clock, self.stop.clone())
    }
}

fn searcher(network: &Network) -> Searcher<NetworkEvaluator> {
    Searcher::new(NetworkEvaluator::new(network), Limit::Open)
}

/// `game` as it stands, or after one more move, if that gives `position`.
fn continuation(game: &Checkers, position: Position) -> Option<Checkers> {
    let mut game = game.clone();
    if *game.position() != position {
        game.play(game.legal_moves().into_iter().find(|&reply| game.position().after(reply) == position)?);
    }
    Some(game)
}

fn color_of(code: i32) -> Result<Color, CellError> {
    match code {
        WHITE => Ok(Color::White),
        BLACK => Ok(Color::Black),
        _ => Err(CellError::Color(code)),
    }
}

fn read_position(cells: &Cells, color: i32) -> Result<Position, CellError> {
    let mut pieces = Vec::new();
    for square in Square::all() {
        let (column, row) = square.coordinates();
        let cell = cells[usize::from(column)][usize::from(row)];
        match cell & !(WHITE | BLACK) {
            _ if cell == 0 => {}
            rank @ (MAN | KING) => {
                pieces.push((square, Piece { color: color_of(cell ^ rank)?, king: rank == KING }))
            }
            _ => return Err(CellError::Piece(cell, square)),
        }
    }
    Ok(Position::new(Board::new(pieces)?, color_of(color)?))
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
