//! One game between a person at the terminal and a player.

use std::io::{self, BufRead, Read};

use anyhow::{Result, ensure};

use crate::checkers::{Checkers, Color, Move, Position};
use crate::cli::options::warn_of_faults;
use crate::cli::{board, output, traps};
use crate::game::{Ending, Forfeit, Game, Outcome, Player};
use crate::notation::{PdnGame, matching_moves, parse_move, write_move};
use crate::players::PlayerConfig;
use crate::search::traps::Lesson;
use crate::search::{Limit, Stop};
use crate::text::excerpt;
use crate::tournament::to_pdn;

const HINT_LIMIT: Limit = Limit::Nodes(500_000);
const LONGEST_LINE: u64 = 1024;
pub(super) const HELP: &str =
    "Type a move such as 11-15 or 9x18, or: hint, undo, resign, board, fen, help, quit.";

/// What the person asks for on their turn.
enum Request {
    Move(Move),
    Undo,
    Resign,
    Quit,
}

pub(super) struct Session {
    pub game: Checkers,
    pub human: Color,
    pub opponent: PlayerConfig,
    /// Who gave up, and how.
    pub forfeit: Option<(Color, Forfeit)>,
}

impl Session {
    pub fn to_pdn(&self) -> PdnGame {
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

    pub fn play(&mut self, opponent: &mut dyn Player<Checkers>, changed: impl Fn(&Session)) -> Result<()> {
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

    /// Lets the opponent learn from a game that it has lost on the board, and shows the trap.
    pub fn learn(&self) -> Result<()> {
        let lost = self.game.outcome() == Some(Outcome::Win(self.human.into()));
        let lesson = lost.then(|| self.opponent.learn(&self.game, !self.human, Stop::default())).flatten();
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
