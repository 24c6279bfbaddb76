//! A person at the terminal, as a [`Player`] of any game that can be printed.

use std::fmt::Display;
use std::io::{self, BufRead, Read, Write};

use crownhead::game::{Clock, Forfeit, Game, Outcome, Player, Referee, Side};

const LONGEST_LINE: u64 = 1024;

struct Person;

impl<G: Game<Move: Display> + Display> Player<G> for Person {
    fn choose(&mut self, game: &G, _: Option<Clock>) -> Result<G::Move, Forfeit> {
        let moves = game.legal_moves();
        let names: Vec<String> = moves.iter().map(ToString::to_string).collect();
        println!("\n{game}");
        loop {
            let typed = ask(&format!("Your move ({}, or quit):", names.join(", ")))?;
            match names.iter().position(|name| name.replace(' ', "") == typed) {
                Some(index) => return Ok(moves[index]),
                None => println!("That is not one of them."),
            }
        }
    }
}

/// Says each move of another player.
struct Aloud<P>(P);

impl<G: Game<Move: Display>, P: Player<G>> Player<G> for Aloud<P> {
    fn choose(&mut self, game: &G, clock: Option<Clock>) -> Result<G::Move, Forfeit> {
        self.0.choose(game, clock).inspect(|chosen| println!("I play {chosen}."))
    }
}

/// The answer in lower case, without spaces.
fn ask(question: &str) -> Result<String, Forfeit> {
    print!("{question} ");
    let mut line = Vec::new();
    let read = io::stdout()
        .flush()
        .and_then(|()| io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut line));
    let answer: String = String::from_utf8_lossy(&line).to_lowercase().split_whitespace().collect();
    if matches!(read, Ok(1..)) && answer != "quit" { Ok(answer) } else { Err(Forfeit::Resigned) }
}

/// One game between the person and `computer`.
pub fn play<G: Game<Move: Display> + Display>(game: G, computer: impl Player<G>) {
    let Ok(answer) = ask("Do you want to move first? [Y/n]") else { return };
    let (person, computer) = (&mut Person, &mut Aloud(computer));
    let (side, record) = match answer.starts_with('n') {
        false => (Side::First, Referee::new().play(game, person, computer)),
        true => (Side::Second, Referee::new().play(game, computer, person)),
    };
    let verdict = match record.outcome {
        Outcome::Draw => "A draw.",
        Outcome::Win(winner) if winner == side => "You win.",
        Outcome::Win(_) => "I win.",
    };
    println!("\n{}\n{verdict}", record.game);
}
