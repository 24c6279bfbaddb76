//! Writes a game as PDN.

use std::fmt;

use super::{LONGEST_TOKEN, MOST_TAGS, PdnGame};
use crate::checkers::{Color, Position};
use crate::notation::write_move;

const LINE_WIDTH: usize = 80;

/// In characters.
const LONGEST_NAME: usize = 100;

/// In bytes, after escaping. It leaves room for the closing quote within what the reader takes.
const LONGEST_VALUE: usize = LONGEST_TOKEN - 2;

const FROM_THE_GAME: [&str; 4] = ["Result", "GameType", "SetUp", "FEN"];

/// A move's annotation: a symbol such as `?!`, and a comment.
pub(crate) struct Remark {
    pub symbol: &'static str,
    pub comment: String,
}

struct Remarked<'a>(&'a PdnGame, &'a [Option<Remark>]);

/// The game and a blank line, so that games can follow one another.
impl fmt::Display for PdnGame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.write(f, &[])
    }
}

impl fmt::Display for Remarked<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.write(f, self.1)
    }
}

impl PdnGame {
    /// The game with `remarks`, which go with its moves in turn.
    pub(crate) fn with_remarks<'a>(&'a self, remarks: &'a [Option<Remark>]) -> impl fmt::Display {
        Remarked(self, remarks)
    }

    fn write(&self, f: &mut fmt::Formatter, remarks: &[Option<Remark>]) -> fmt::Result {
        // A reader takes a repeated tag for the start of another game.
        let mut taken = FROM_THE_GAME.map(str::to_owned).to_vec();
        for (name, value) in self.tags() {
            let name: String =
                name.chars().filter(|&c| c.is_alphanumeric() || c == '_').take(LONGEST_NAME).collect();
            let is_new = !taken.iter().any(|other| other.eq_ignore_ascii_case(&name));
            if is_new && !name.is_empty() && taken.len() < MOST_TAGS {
                write_tag(f, &name, value)?;
                taken.push(name);
            }
        }
        write_tag(f, "Result", self.other_result.as_deref().unwrap_or(self.result()))?;
        write_tag(f, "GameType", "21")?;
        let start = self.parts[0].positions()[0];
        if start != Position::START {
            write_tag(f, "SetUp", "1")?;
            write_tag(f, "FEN", &start.to_string())?;
        }
        writeln!(f, "\n{}\n", self.movetext(remarks))
    }

    /// The numbered moves and the result, in lines.
    pub(crate) fn movetext(&self, remarks: &[Option<Remark>]) -> String {
        // After a FEN tag, pydraughts loses moves unless the numbers go with White's. Others ignore them.
        let start = self.parts[0].positions()[0];
        let numbered = if start == Position::START { Color::Black } else { Color::White };
        let (mut words, mut number, mut remarks) = (Vec::new(), 0, remarks.iter());
        for (index, part) in self.parts.iter().enumerate() {
            if index > 0 {
                words.push(format!("/FEN \"{}\"/", part.positions()[0]));
            }
            for (position, &played) in part.positions().iter().zip(part.moves()) {
                let remark = remarks.next().and_then(Option::as_ref);
                let written = write_move(position, played) + remark.map_or("", |remark| remark.symbol);
                if position.turn() == numbered || number == 0 {
                    number += 1;
                    let dots = if position.turn() == numbered { "." } else { "..." };
                    words.push(format!("{number}{dots} {written}"));
                } else {
                    words.push(written);
                }
                if let Some(Remark { comment, .. }) = remark {
                    let comment = comment.replace('{', "(").replace('}', ")").replace(char::is_control, " ");
                    words.extend(format!("{{{comment}}}").split(' ').map(str::to_owned));
                }
            }
        }
        words.push(self.result().to_owned());

        let mut lines: Vec<String> = Vec::new();
        for word in words {
            // At the start of a line, a comment's `[` would look like the next game's tag.
            match lines
                .last_mut()
                .filter(|line| line.len() + word.len() < LINE_WIDTH || word.starts_with('['))
            {
                Some(line) => line.extend([" ", &word]),
                None => lines.push(word),
            }
        }
        lines.join("\n")
    }
}

fn write_tag(f: &mut fmt::Formatter, name: &str, value: &str) -> fmt::Result {
    let mut escaped = String::new();
    for character in value.chars().map(|c| if c.is_control() { ' ' } else { c }) {
        let backslash = matches!(character, '\\' | '"').then_some('\\');
        if escaped.len() + usize::from(backslash.is_some()) + character.len_utf8() > LONGEST_VALUE {
            break;
        }
        escaped.extend(backslash.into_iter().chain([character]));
    }
    writeln!(f, "[{name} \"{escaped}\"]")
}
