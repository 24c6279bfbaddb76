//! One game between a person at the terminal and a player.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::input::{Typed, ask_move, listed_moves, precedence_remark};
use crate::analysis::{MOVES_TO_HOLD, is_draw_held, last_slip};
use crate::checkers::{Checkers, Color, Move};
use crate::cli::commands::tools::traps;
use crate::cli::options::warn_of_faults;
use crate::cli::terminal::board;
use crate::endgame::Database;
use crate::game::{Ending, Forfeit, Game, Outcome, Player, Thought};
use crate::notation::{PdnGame, write_move};
use crate::players::PlayerConfig;
use crate::search::Limit;
use crate::support::Stop;
use crate::tournament::to_pdn;
use crate::traps::Lesson;

const HINT_LIMIT: Limit = Limit::Nodes(500_000);
pub(super) const COMMANDS: &str = "hint, undo, resign, board, fen, help, quit";

/// What the person asks for on their turn.
enum Request {
    Move(Move),
    Undo,
    Resign,
    Quit,
}

pub(super) struct Session {
    pub game: Checkers,
    /// The plies that were given, and cannot be taken back.
    pub ballot_plies: usize,
    /// It watches the moves of an ending that is being practised.
    pub coach: Option<Arc<Database>>,
    pub human: Color,
    pub opponent: PlayerConfig,
    /// Who gave up, and how.
    pub forfeit: Option<(Color, Forfeit)>,
    /// For the opponent's moves.
    pub thoughts: Vec<Thought>,
}

impl Session {
    pub fn to_pdn(&self) -> PdnGame {
        let end = match &self.forfeit {
            Some((loser, forfeit)) => {
                Some((Outcome::Win((!*loser).into()), Ending::Forfeit(forfeit.clone())))
            }
            None => self
                .game
                .outcome()
                .or(self.is_draw_held().then_some(Outcome::Draw))
                .map(|outcome| (outcome, Ending::Rules)),
        };
        let names = [Color::Black, Color::White]
            .map(|color| if color == self.human { "Human" } else { &self.opponent.name });
        to_pdn("game", names, self.game.clone(), end.as_ref().map(|(outcome, ending)| (*outcome, ending)))
            .with_thoughts(&self.thoughts)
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
                let asked = Instant::now();
                match opponent.choose(&self.game, None) {
                    Ok(reply) => {
                        self.thoughts.extend(Thought::of(
                            opponent,
                            &self.game,
                            self.game.moves().len() + 1,
                            asked,
                        ));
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
            if self.is_draw_held() {
                return say!("You have held the draw for {MOVES_TO_HOLD} moves.");
            }
            match self.ask()? {
                Request::Move(chosen) => {
                    self.game.play(chosen);
                    self.tell_of_slip()?;
                }
                Request::Undo => {
                    self.game.undo();
                    self.game.undo();
                    self.thoughts.retain(|thought| thought.ply <= self.game.moves().len());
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
        let name = &self.opponent.name;
        let position = &self.game.positions()[ply];
        let [fatal, better] = [self.game.moves()[ply], better].map(|played| write_move(position, played));
        say!(
            "\n{name} went wrong on its move {}, with {fatal} instead of {better}. It has learnt this trap:",
            ply / 2 + 1
        )?;
        traps::show(&trap, self.human)
    }

    fn is_draw_held(&self) -> bool {
        self.coach.as_deref().is_some_and(|database| is_draw_held(database, &self.game))
    }

    fn tell_of_slip(&self) -> Result<()> {
        let slip = self.coach.as_deref().and_then(|database| last_slip(database, &self.game));
        let advice = if self.game.outcome().is_none() { " Type undo to try again." } else { "" };
        slip.map_or(Ok(()), |slip| say!("{slip}{advice}"))
    }

    fn show(&self) -> Result<()> {
        say!("\n{}\n", board::draw(self.game.position(), self.human, self.game.moves().last().copied()))
    }

    fn announce(&self, outcome: Outcome) -> Result<()> {
        let loser = self.game.position().turn();
        match (outcome, self.game.draw_reason()) {
            (Outcome::Draw, Some(rule)) => say!("A draw: {rule}."),
            _ if loser == self.human => say!("You have no move. {} wins.", !loser),
            _ => say!("{loser} has no move. You win."),
        }
    }

    fn ask(&self) -> Result<Request> {
        let position = self.game.position();
        say!(
            "{}{}: {}",
            if position.must_capture() { "You must capture" } else { "Your moves" },
            precedence_remark(position),
            listed_moves(position)
        )?;
        loop {
            match ask_move(position, &["resign", "undo", "u", "hint", "h", "board", "moves"], COMMANDS)? {
                Typed::Move(chosen) => return Ok(Request::Move(chosen)),
                Typed::Quit => return Ok(Request::Quit),
                Typed::Command("resign") => return Ok(Request::Resign),
                Typed::Command("undo" | "u") if self.game.moves().len() >= self.ballot_plies + 2 => {
                    return Ok(Request::Undo);
                }
                Typed::Command("undo" | "u") => say!("There is no move of yours to take back.")?,
                Typed::Command("hint" | "h") => self.hint()?,
                Typed::Command(_) => return self.show().and_then(|()| self.ask()),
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
