//! `play`.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};

use super::inspect::START_FEN;
use super::options::{Engines, Knowledge, PLAYER_HELP, SearchLimit, fresh_seed, hosted, warn_of_faults};
use super::{board, endgame, output, signals, traps};
use crate::arena::{append, locked, to_pdn};
use crate::checkers::{Checkers, Color, Move, Position};
use crate::game::{Ending, Forfeit, Game, Outcome, Player};
use crate::notation::{PdnGame, matching_moves, parse_move, write_move};
use crate::players::{Contender, DEFAULT_PLAYER, Level, Wishes, parse_threads};
use crate::search::Limit;
use crate::search::traps::Lesson;
use crate::seed::Seed;
use crate::text::excerpt;

/// For a Hub engine, which has no levels.
const OTHERS_LIMIT: Limit = Limit::Depth(6);
const HINT_LIMIT: Limit = Limit::Nodes(500_000);
const LONGEST_LINE: u64 = 1024;
const HELP: &str = "Type a move such as 11-15 or 9x18, or: hint, undo, resign, board, fen, help, quit.";

#[derive(Args)]
#[command(after_help = PLAYER_HELP)]
pub(super) struct Play {
    /// Your opponent
    #[arg(default_value = DEFAULT_PLAYER)]
    player: String,
    /// Your colour; Black moves first
    #[arg(long = "as", value_enum, ignore_case = true, default_value = "black")]
    seat: Seat,
    /// The starting position
    #[arg(long, default_value = START_FEN)]
    fen: Position,
    /// From 1, which a child can beat, to 10, full strength [default: 10]
    #[arg(long, value_name = "L", conflicts_with = "limit")]
    level: Option<Level>,
    #[command(flatten)]
    limit: SearchLimit,
    /// Threads for each search [default: 1]
    #[arg(long, value_name = "N", value_parser = parse_threads)]
    threads: Option<usize>,
    #[command(flatten)]
    knowledge: Knowledge,
    /// Picks how a level varies its play [default: a new one each game]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Add the game to this PDN file, finished or not
    #[arg(long, value_name = "FILE")]
    pdn: Option<PathBuf>,
    #[command(flatten)]
    engines: Engines,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Seat {
    #[value(alias = "red")]
    Black,
    White,
}

/// What the person asks for on their turn.
enum Request {
    Move(Move),
    Undo,
    Resign,
    Quit,
}

struct Table {
    game: Checkers,
    human: Color,
    opponent: Contender,
    /// Who gave up, and how.
    forfeit: Option<(Color, Forfeit)>,
}

impl Play {
    pub fn run(self) -> Result<()> {
        let opponent = self.opponent()?;
        let unwritable = || format!("cannot write {}", self.pdn.clone().unwrap_or_default().display());
        let open = |path| File::options().create(true).read(true).append(true).open(path);
        let file = self.pdn.as_ref().map(open).transpose().with_context(unwritable)?;
        let mut player = opponent
            .player(self.limit.given().unwrap_or(OTHERS_LIMIT), Seed(self.seed.unwrap_or_else(fresh_seed)));
        let human = if self.seat == Seat::Black { Color::Black } else { Color::White };
        let mut table = Table { game: Checkers::new(self.fen), human, opponent, forfeit: None };
        let level = table.opponent.aids.wishes.level;
        let level = level.map(|level| format!(" at level {level} (--level takes 1 to {})", Level::TOP));
        say!("You are {human}, against {}{}.\n{HELP}", table.opponent.name, level.unwrap_or_default())?;

        // Play waits for input or thinks at length, so a signal is heeded elsewhere, from this copy.
        let record = Arc::new(Mutex::new((file, table.to_pdn())));
        let save = {
            let record = Arc::clone(&record);
            move || {
                let (file, game) = &mut *locked(&record);
                file.take().filter(|_| game.plies() > 0).map_or(Ok(()), |mut file| append(&mut file, game))
            }
        };
        let rescue = save.clone();
        signals::exit_after(move || {
            rescue().unwrap_or_else(|error| output::warn(format!("the game is not saved: {error}")))
        })?;
        let played = table.play(&mut *player, |table| locked(&record).1 = table.to_pdn());
        locked(&record).1 = table.to_pdn();
        save().with_context(|| {
            format!("{}. The moves were {}", unwritable(), table.to_pdn().movetext(&[]).replace('\n', " "))
        })?;
        played.and_then(|()| table.learn())
    }

    fn opponent(&self) -> Result<Contender> {
        let wishes = Wishes { level: self.level, threads: self.threads, ..self.knowledge.wishes() };
        let mut opponent = hosted(&self.player, wishes, &self.engines.hosting()?)?;
        if opponent.searches() {
            if opponent.limit.or(self.limit.given()).is_none() {
                opponent.aids.wishes.level = Some(Level::TOP);
            }
            opponent
                .aids
                .add_usual(&mut endgame::watcher("Once only, solving endings of"), &mut output::warn);
        }
        Ok(opponent)
    }
}

impl Table {
    fn to_pdn(&self) -> PdnGame {
        let end = match &self.forfeit {
            Some((loser, forfeit)) => {
                Some((Outcome::Win((!*loser).into()), Ending::Forfeit(forfeit.clone())))
            }
            None => self.game.outcome().map(|outcome| (outcome, Ending::Rules)),
        };
        let names = [Color::Black, Color::White]
            .map(|color| if color == self.human { "Human" } else { &self.opponent.name });
        to_pdn("game", names, self.game.clone(), end.as_ref().map(|(outcome, ending)| (*outcome, ending)))
    }

    fn play(&mut self, opponent: &mut dyn Player<Checkers>, changed: impl Fn(&Table)) -> Result<()> {
        loop {
            changed(self);
            if let Some(outcome) = self.game.outcome() {
                self.show()?;
                return self.announce(outcome);
            }
            let position = *self.game.position();
            if position.turn() != self.human {
                match opponent.choose(&self.game, None) {
                    Ok(reply) => {
                        self.game.play(reply);
                        warn_of_faults(&self.opponent);
                        say!("{} plays {}.", self.opponent.name, write_move(&position, reply))?;
                    }
                    Err(forfeit) => {
                        self.forfeit = Some((!self.human, forfeit.clone()));
                        return say!("{} {forfeit}. You win.", self.opponent.name);
                    }
                }
                continue;
            }
            self.show()?;
            match self.ask()? {
                Request::Move(chosen) => self.game.play(chosen),
                Request::Undo => {
                    self.game.undo();
                    self.game.undo();
                    say!("Your last move is taken back.")?;
                }
                Request::Resign => {
                    self.forfeit = Some((self.human, Forfeit::Resigned));
                    return say!("You resign. {} wins.", !self.human);
                }
                Request::Quit => return say!("Left unfinished at {position}"),
            }
        }
    }

    /// Lets the opponent learn from a game that it has lost on the board, and shows what it has.
    fn learn(&self) -> Result<()> {
        let lost = self.game.outcome() == Some(Outcome::Win(self.human.into()));
        let lesson = lost.then(|| self.opponent.learn(&self.game, !self.human)).flatten();
        warn_of_faults(&self.opponent);
        let Some(Lesson { ply, better, trap }) = lesson else { return Ok(()) };
        let (name, position) = (&self.opponent.name, &self.game.positions()[ply]);
        let [fatal, better] = [self.game.moves()[ply], better].map(|played| write_move(position, played));
        say!(
            "\n{name} went wrong on its move {}, with {fatal} instead of {better}. It has learnt this trap:",
            ply / 2 + 1
        )?;
        traps::show(&trap, self.human)
    }

    fn show(&self) -> Result<()> {
        say!("\n{}\n", board::draw(self.game.position(), self.human, self.game.moves().last().copied()))
    }

    fn announce(&self, outcome: Outcome) -> Result<()> {
        let loser = self.game.position().turn();
        match (outcome, self.game.draw_rule()) {
            (Outcome::Draw, Some(rule)) => say!("A draw: {rule}."),
            _ if loser == self.human => say!("You have no move. {} wins.", !loser),
            _ => say!("{loser} has no move. You win."),
        }
    }

    fn ask(&self) -> Result<Request> {
        let position = self.game.position();
        let mut moves = position.legal_moves();
        moves.sort_by_key(|legal| (legal.from().number(), legal.to().number()));
        let listed: Vec<String> = moves.iter().map(|&legal| write_move(position, legal)).collect();
        say!(
            "{}: {}",
            if position.must_capture() { "You must capture" } else { "Your moves" },
            listed.join("  ")
        )?;
        loop {
            let Some(line) = prompt(&format!("{}> ", self.human))? else { return Ok(Request::Quit) };
            match line.as_str() {
                "" => {}
                "quit" | "q" | "exit" => return Ok(Request::Quit),
                "resign" => return Ok(Request::Resign),
                "undo" | "u" if self.game.moves().len() >= 2 => return Ok(Request::Undo),
                "undo" | "u" => say!("There is no move of yours to take back.")?,
                "hint" | "h" => self.hint()?,
                "board" | "moves" => return self.show().and_then(|()| self.ask()),
                "fen" => say!("{position}")?,
                "help" | "?" => say!("{HELP}")?,
                _ => match (matching_moves(position, &line), parse_move(position, &line)) {
                    (_, Ok(chosen)) => return Ok(Request::Move(chosen)),
                    (Ok(routes), _) if routes.len() > 1 => {
                        if let Some(chosen) = ask_route(position, &routes)? {
                            return Ok(Request::Move(chosen));
                        }
                    }
                    (Ok(_), _) if position.must_capture() => {
                        say!("Capturing is compulsory, to the end: {}", listed.join("  "))?
                    }
                    (Ok(_), _) => say!("{} is not legal. Your moves: {}", excerpt(&line), listed.join("  "))?,
                    (Err(_), _) => say!("'{}' is not a move or a command. {HELP}", excerpt(&line))?,
                },
            }
        }
    }

    fn hint(&self) -> Result<()> {
        match self.opponent.analyst(HINT_LIMIT).analyze(&self.game, None) {
            Some(best) => say!("Hint: {} ({})", write_move(self.game.position(), best.best_move), best.score),
            None => Ok(()),
        }
    }
}

/// `None` if the answer is none of the routes.
fn ask_route(position: &Position, routes: &[Move]) -> Result<Option<Move>> {
    say!("That jump can go more than one way:")?;
    for (number, &route) in (1..).zip(routes) {
        let taken: Vec<String> = route.captured().map(|square| square.to_string()).collect();
        say!("  {number}) {}, taking {}", write_move(position, route), taken.join(", "))?;
    }
    let answer = prompt("Which route? ")?.unwrap_or_default();
    let numbered =
        answer.parse::<usize>().ok().and_then(|number| routes.get(number.checked_sub(1)?).copied());
    let chosen = numbered.or_else(|| parse_move(position, &answer).ok());
    if chosen.is_none() {
        say!("That is none of them. Type your move again.")?;
    }
    Ok(chosen)
}

/// A trimmed line in lower case, or `None` at the end of input.
fn prompt(text: &str) -> Result<Option<String>> {
    output::write(text)?;
    let mut line = Vec::new();
    let length = io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut line)? as u64;
    ensure!(length < LONGEST_LINE, "a line of input must be under {LONGEST_LINE} bytes");
    if length == 0 {
        say!("")?;
        return Ok(None);
    }
    Ok(Some(encoding_rs::UTF_8.decode(&line).0.trim().to_lowercase()))
}
