//! Writes a game as PDN.

use std::fmt;

use super::PdnGame;
use crate::checkers::{Color, Position};
use crate::notation::write_move;

const LINE_WIDTH: usize = 80;

/// In characters. At four bytes each, a tag stays within what the reader takes.
const LONGEST_VALUE: usize = 900;

const FROM_THE_GAME: [&str; 4] = ["Result", "GameType", "SetUp", "FEN"];

/// The game and a blank line, so that games can follow one another.
impl fmt::Display for PdnGame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (name, value) in self.tags() {
            if !FROM_THE_GAME.iter().any(|own| own.eq_ignore_ascii_case(name)) {
                write_tag(f, name, value)?;
            }
        }
        write_tag(f, "Result", self.result())?;
        write_tag(f, "GameType", "21")?;
        let start = self.parts[0].positions()[0];
        if start != Position::START {
            write_tag(f, "SetUp", "1")?;
            write_tag(f, "FEN", &start.to_string())?;
        }
        writeln!(f, "\n{}\n", self.movetext())
    }
}

impl PdnGame {
    /// The numbered moves and the result, in lines.
    pub(crate) fn movetext(&self) -> String {
        // After a FEN tag, pydraughts loses moves unless the numbers go with White's. Others ignore them.
        let start = self.parts[0].positions()[0];
        let numbered = if start == Position::START { Color::Black } else { Color::White };
        let (mut words, mut number) = (Vec::new(), 0);
        for (index, part) in self.parts.iter().enumerate() {
            if index > 0 {
                words.push(format!("/FEN \"{}\"/", part.positions()[0]));
            }
            for (position, &played) in part.positions().iter().zip(part.moves()) {
                let written = write_move(position, played);
                if position.turn() == numbered || number == 0 {
                    number += 1;
                    let dots = if position.turn() == numbered { "." } else { "..." };
                    words.push(format!("{number}{dots} {written}"));
                } else {
                    words.push(written);
                }
            }
        }
        words.push(self.result().to_owned());

        let mut lines: Vec<String> = Vec::new();
        for word in words {
            match lines.last_mut().filter(|line| line.len() + word.len() < LINE_WIDTH) {
                Some(line) => line.extend([" ", &word]),
                None => lines.push(word),
            }
        }
        lines.join("\n")
    }
}

fn write_tag(f: &mut fmt::Formatter, name: &str, value: &str) -> fmt::Result {
    let name: String = name.chars().filter(|&c| c.is_alphanumeric() || c == '_').take(100).collect();
    let value: String =
        value.chars().take(LONGEST_VALUE).map(|c| if c.is_control() { ' ' } else { c }).collect();
    writeln!(f, "[{name} \"{}\"]", value.replace('\\', r"\\").replace('"', r#"\""#))
}
