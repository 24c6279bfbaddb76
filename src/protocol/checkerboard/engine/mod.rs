//! Our engine as CheckerBoard sees it, in safe code.

mod boards;
mod clicks;
#[allow(unsafe_code)]
mod dll;
mod options;

use std::cell::Cell;
use std::sync::Arc;

use parking_lot::Mutex;

use super::cells::{Cells, HostMove, write_cells};
use super::squares::HostNumbers;
use super::timing::{RESET_MOVES, Timing};
use crate::checkers::{Checkers, Position};
use crate::endgame::Database;
use crate::game::{Game, Player};
use crate::network::Network;
use crate::notation::{write_line, write_move};
use crate::search::{Analysis, Limit, NetworkEvaluator, Score, Searcher, expected_nodes};
use crate::support::Stop;
use crate::support::seed::Seed;
use boards::read_position;
use options::Options;

/// How much of the best line the status bar shows.
const PLIES_SHOWN: usize = 16;
/// CheckerBoard reads the value of an option into a buffer of 256 bytes.
const LONGEST_VALUE: usize = 255;

/// What a search has proved. CheckerBoard ends an engine match's game on anything but `Unknown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Claim {
    Win = 1,
    Loss = 2,
    Unknown = 3,
}

/// The arguments of `getmove`, other than the board.
struct MoveRequest<'a> {
    pub color: i32,
    pub timing: Timing,
    pub stop: Stop,
    /// Shows a line in the status bar.
    pub status: &'a dyn Fn(&str),
}

/// CheckerBoard sends commands from its window's thread while another thread searches. So a command never takes
/// the lock that a search holds.
struct CheckerBoardEngine {
    network: Network,
    /// Where the network is from, in words.
    source: String,
    options: Mutex<Options>,
    /// What `set gamehist` has sent for the next search.
    history: Mutex<Option<Checkers>>,
    state: Mutex<SearchState>,
}

/// What lasts from one search to the next.
struct SearchState {
    searcher: Searcher<NetworkEvaluator>,
    threads: u32,
    /// The game after our last move.
    game: Checkers,
}

impl CheckerBoardEngine {
    pub fn new(network: Network, source: String, options: Options) -> CheckerBoardEngine {
        let state = Mutex::new(SearchState {
            searcher: searcher(&network),
            threads: 1,
            game: Checkers::new(network.rules().start()),
        });
        CheckerBoardEngine { network, source, options: Mutex::new(options), history: Mutex::default(), state }
    }

    /// The reply to a command, if it is one that this engine knows. CheckerBoard greys out the options of the others.
    ///
    /// `get movelist` is left unanswered on purpose. CheckerBoard copies the list into room for 28 moves without a
    /// check, three flying kings can have more, and a shortened list would make the rest illegal. An engine that has
    /// no list is asked about each move with `islegal`.
    pub fn command(&self, command: &str) -> Option<String> {
        let lower_case = command.to_ascii_lowercase();
        let name = concat!("Crownhead ", env!("CARGO_PKG_VERSION"));
        let rules = self.network.rules();
        Some(match lower_case.split_whitespace().collect::<Vec<_>>()[..] {
            ["name"] => name.to_owned(),
            ["about"] => {
                let (source, knowledge) = (&self.source, self.options.lock().knowledge_text());
                format!(
                    "{name}\nAn evolved neural network for {}.\nIt plays {source}.\n{knowledge}",
                    rules.title()
                )
            }
            ["get", "protocolversion"] => "2".to_owned(),
            ["get", "gametype"] => rules.game_type().to_string(),
            ["set", "gamehist", fen, ref moves @ ..] => {
                *self.history.lock() = Some(HostNumbers(rules).game(fen, moves)?);
                "The game history is set".to_owned()
            }
            ["get", option] => self.options.lock().get(option)?.chars().take(LONGEST_VALUE).collect(),
            ["set", option, ..] => {
                // A path keeps its letter case and its spaces.
                let value = command.trim()["set".len()..].trim_start()[option.len()..].trim_start();
                self.options.lock().set(option, value)?
            }
            _ => return None,
        })
    }

    /// The legal move that a person means by clicking two squares, which have CheckerBoard's numbers.
    pub fn legal_move(&self, cells: &Cells, color: i32, clicks: [i32; 2]) -> Option<HostMove> {
        let position = read_position(self.network.rules(), cells, color).ok()?;
        let meant = HostNumbers(position.rules()).clicked_move(&position, clicks)?;
        Some(HostMove::new(&position, meant))
    }

    /// Makes a move on `cells`, and describes it in `record`.
    pub fn play(&self, cells: &mut Cells, record: &mut HostMove, request: MoveRequest) -> Claim {
        let position = match read_position(self.network.rules(), cells, request.color) {
            Ok(position) => position,
            Err(error) => {
                (request.status)(&format!("Cannot play this board: {error}"));
                return Claim::Unknown;
            }
        };
        let mut state = self.state.lock();
        let database = self.prepare(&mut state, position, request.timing.info & RESET_MOVES != 0);
        let SearchState { searcher, game, .. } = &mut *state;
        let (limit, clock) = request.timing.limit_and_clock();
        searcher.set_limit(limit);
        searcher.set_stop(request.stop.clone());
        let score = Cell::new(Score::DRAW);
        let show = |analysis: &Analysis| {
            score.set(analysis.score);
            let work = match analysis.nodes {
                0 => "from the endgame database".to_owned(),
                nodes => format!("depth {}, {nodes} nodes", analysis.depth),
            };
            (request.status)(&self.status_line(&position, analysis, &work));
        };
        let book = self.options.lock().book();
        let from_book =
            book.and_then(|book| book.choose(&position, expected_nodes(limit, clock), Seed::fresh()));
        let from_book =
            from_book.inspect(|found| (request.status)(&self.status_line(&position, found, "from the book")));
        let chosen = from_book
            .map_or_else(|| searcher.choose_reporting(game, clock, &show), |found| Ok(found.best_move));
        let Ok(played) = chosen else {
            (request.status)("No move is left");
            return Claim::Loss;
        };
        if let Some(fault) = database.and_then(|database| database.new_faults().last()) {
            (request.status)(&format!("{}, but {fault}", write_move(&position, played)));
        }
        // A proof counts only if a draw by the count of moves cannot come first.
        let in_time = |plies: &u32| (*plies as usize) < game.plies_before_draw();
        let claim = match score.get().plies_to_end().filter(in_time) {
            Some(_) if score.get() > Score::DRAW => Claim::Win,
            Some(_) => Claim::Loss,
            None => Claim::Unknown,
        };
        game.play(played);
        *record = HostMove::new(&position, played);
        *cells = write_cells(game.position().board());
        claim
    }

    /// Brings the game up to `position`, and the searcher up to the options. Returns the database that it now uses.
    fn prepare(&self, state: &mut SearchState, position: Position, is_reset: bool) -> Option<Arc<Database>> {
        let options = self.options.lock();
        let (database, table_bytes) = (options.database(), Some(options.table_bytes()));
        let threads = options.threads;
        drop(options);
        let followed = continuation(&state.game, position).filter(|_| !is_reset);
        // A searcher's table never shrinks, so another size takes another searcher.
        if state.searcher.table_bytes != table_bytes || state.threads != threads || followed.is_none() {
            state.searcher = searcher(&self.network);
            state.searcher.table_bytes = table_bytes;
            state.searcher.set_threads(threads as usize);
            state.threads = threads;
        }
        state.searcher.set_endgame(database.clone());
        // Versions from before 2021 send no history.
        let sent = self.history.lock().take().filter(|sent| *sent.position() == position);
        state.game = sent.or(followed).unwrap_or_else(|| Checkers::new(position));
        database
    }

    fn status_line(&self, position: &Position, analysis: &Analysis, work: &str) -> String {
        let Analysis { score, lines, .. } = analysis;
        let moves = &lines[0].moves;
        let line = write_line(position, &moves[..moves.len().min(PLIES_SHOWN)]);
        format!("{}, {score}, {work}, line {}, by {}", line[0], line.join(" "), self.source)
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
