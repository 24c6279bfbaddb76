//! Runs a game between two players and trusts neither.

use std::time::Instant;

use super::{Clock, Forfeit, Game, Outcome, Player, Side, Thought};

/// How a refereed game ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The rules of the game ended it.
    Rules,
    /// A judge ended it before the rules did, or overruled their draw.
    Adjudicated,
    /// The loser forfeited.
    Forfeit(Forfeit),
}

/// A finished game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Record<G> {
    /// The game after its last legal move.
    pub game: G,
    /// Who won.
    pub outcome: Outcome,
    /// Why it ended.
    pub ending: Ending,
    /// For each move that a player thought about, if the referee notes them. Plies count from where it took over.
    #[cfg_attr(target_family = "wasm", expect(dead_code))]
    pub(crate) thoughts: Vec<Thought>,
}

/// Asks the players for moves in turn and checks each one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Referee {
    clock: Option<Clock>,
    notes_thoughts: bool,
}

impl Referee {
    /// A referee of untimed games.
    pub fn new() -> Referee {
        Referee::default()
    }

    /// Starts both players on `clock`.
    pub fn with_clock(self, clock: Clock) -> Referee {
        Referee { clock: Some(clock), ..self }
    }

    /// Makes it time every move, and ask each player what it found.
    #[cfg(feature = "cli")]
    pub(crate) fn noting_thoughts(self) -> Referee {
        Referee { notes_thoughts: true, ..self }
    }

    /// Plays `game` to its end. `first` has the pieces of [`Side::First`], whoever is to move.
    pub fn play<G: Game>(&self, game: G, first: &mut dyn Player<G>, second: &mut dyn Player<G>) -> Record<G> {
        self.play_judged(game, first, second, G::outcome)
    }

    /// Plays until `judge` gives a result, which it must do once the rules have one.
    pub fn play_judged<G: Game>(
        &self,
        mut game: G,
        first: &mut dyn Player<G>,
        second: &mut dyn Player<G>,
        judge: impl Fn(&G) -> Option<Outcome>,
    ) -> Record<G> {
        let mut clocks = [self.clock; 2];
        let mut thoughts = Vec::new();
        let mut ply = 0;
        loop {
            if let Some(outcome) = judge(&game) {
                let ending =
                    if game.outcome() == Some(outcome) { Ending::Rules } else { Ending::Adjudicated };
                return Record { game, outcome, ending, thoughts };
            }
            let side = game.turn();
            let (player, clock): (&mut dyn Player<G>, _) = match side {
                Side::First => (&mut *first, &mut clocks[0]),
                Side::Second => (&mut *second, &mut clocks[1]),
            };
            let asked = self.notes_thoughts.then(Instant::now);
            let answer = ask(player, &game, clock);
            ply += 1;
            thoughts.extend(
                asked.filter(|_| answer.is_ok()).and_then(|asked| Thought::of(player, &game, ply, asked)),
            );
            match answer {
                Ok(chosen) => game.play(chosen),
                Err(forfeit) => {
                    return Record {
                        game,
                        outcome: Outcome::Win(!side),
                        ending: Ending::Forfeit(forfeit),
                        thoughts,
                    };
                }
            }
        }
    }
}

fn ask<G: Game>(player: &mut dyn Player<G>, game: &G, clock: &mut Option<Clock>) -> Result<G::Move, Forfeit> {
    // An untimed game never reads the system clock, which WebAssembly lacks.
    let asked = clock.map(|_| Instant::now());
    let chosen = player.choose(game, *clock)?;
    if let Some((clock, asked)) = clock.as_mut().zip(asked) {
        *clock = clock.after(asked.elapsed()).ok_or(Forfeit::OutOfTime)?;
    }
    if !game.legal_moves().contains(&chosen) {
        return Err(Forfeit::IllegalMove(format!("{chosen:?}")));
    }
    Ok(chosen)
}
