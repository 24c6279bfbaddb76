//! What a game's tags say about its rules and notation: how squares are labelled, and what the first mover is called.

use super::error::Fault;
use super::spelling::is_lettered;
use super::{find_tag, foreign};
use crate::checkers::{Board, Color, Piece, Position, Rules, Square};
use crate::notation::fen::parse_labelled_fen;
use crate::notation::moves::separator;

/// The corner of the board in which labels start, as the first mover sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Corner {
    NearLeft,
    NearRight,
    FarLeft,
    FarRight,
}

impl Corner {
    /// In the order of their digits in a `GameType`.
    const ALL: [Corner; 4] = [Corner::NearLeft, Corner::NearRight, Corner::FarLeft, Corner::FarRight];

    fn is_far(self) -> bool {
        matches!(self, Corner::FarLeft | Corner::FarRight)
    }

    fn is_right(self) -> bool {
        matches!(self, Corner::NearRight | Corner::FarRight)
    }
}

/// What a reader takes a game to be.
#[derive(Clone, Copy, Default)]
pub(super) struct Expected {
    /// Those of a game whose tags name none.
    pub rules: Rules,
    /// Whether a game is read whose tags name others.
    pub takes_others: bool,
}

/// A way to label the squares.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Labels {
    rules: Rules,
    /// Whether the numbers start on the other side than usual.
    reversed: bool,
    /// `None` is as on a chess board, with a1 on White's left.
    a1: Option<Corner>,
}

impl Labels {
    pub fn standard(rules: Rules) -> Labels {
        Labels { rules, reversed: false, a1: None }
    }

    /// The squares of a move's text.
    pub fn squares(self, written: &str) -> Option<Vec<Square>> {
        written.split(|character| separator(character).is_some()).map(|label| self.square(label)).collect()
    }

    fn square(self, label: &str) -> Option<Square> {
        if let (true, &[file, rank]) = (is_lettered(label), label.as_bytes()) {
            let mirrored = |index: u8, mirror: bool| if mirror { 7 - index } else { index };
            let (column, row) = (file.to_ascii_lowercase() - b'a', rank - b'1');
            return match self.a1 {
                Some(a1) => Square::at(mirrored(column, a1.is_right()), mirrored(row, a1.is_far())),
                None => self.rules.square_at(column, 7 - row, Color::White),
            };
        }
        let square = self.rules.square(label)?;
        if self.reversed { Square::from_number(33 - square.number()) } else { Some(square) }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Dialect {
    pub rules: Rules,
    /// Whether a tag names those rules.
    pub is_declared: bool,
    /// Whether the first mover is called White, in a game where Black should be.
    white_starts: bool,
    reversed: bool,
    a1: Option<Corner>,
}

impl Dialect {
    pub fn of(tags: &[(String, String)], expected: Expected) -> Dialect {
        let game_type = find_tag(tags, "GameType").unwrap_or_default().to_ascii_uppercase();
        let fields: Vec<&str> = game_type.split(',').map(str::trim).collect();
        let is_read = |rules: &Rules| expected.takes_others || *rules == expected.rules;
        let by_game_type =
            foreign::rules_named(fields[0]).filter(|_| foreign::has_64_squares(&fields)).filter(is_read);
        let by_variant = || find_tag(tags, "Variant").and_then(foreign::rules_named);
        let by_language = || find_tag(tags, "Bianco").or(find_tag(tags, "Nero")).map(|_| Rules::Italian);
        let by_others = by_variant().or_else(|| by_language().filter(|_| fields[0].is_empty()));
        let declared = by_game_type.or(by_others.filter(is_read));
        let rules = declared.unwrap_or(expected.rules);
        let plain = Dialect { rules, is_declared: declared.is_some(), ..Dialect::default() };
        if !plain.may_be_turned() {
            return plain;
        }
        if by_game_type.is_some() {
            let white_starts = fields.get(1) == Some(&"W");
            let (reversed, a1) = match fields.get(4).map(|notation| notation.as_bytes()) {
                Some(&[b'N', digit @ b'0'..=b'3']) => (Corner::ALL[usize::from(digit - b'0')].is_far(), None),
                Some(&[b'A', digit @ b'0'..=b'3']) => {
                    (white_starts, Some(Corner::ALL[usize::from(digit - b'0')]))
                }
                _ => (white_starts, None),
            };
            return Dialect { white_starts, reversed, a1, ..plain };
        }
        // playstrategy.org, known by its `P1`, keeps the board as in Russian draughts.
        let turned = find_tag(tags, "P1").is_some();
        Dialect { white_starts: turned, reversed: turned, a1: turned.then_some(Corner::NearLeft), ..plain }
    }

    /// Programs that were made for the games in which White opens write the others with the board turned round.
    fn may_be_turned(self) -> bool {
        self.is_declared && self.rules.first_mover() == Color::Black
    }

    /// The labels that the tags suggest.
    pub fn labels(self) -> Labels {
        Labels { rules: self.rules, reversed: self.reversed, a1: self.a1 }
    }

    /// The suggested labels, then the others that a declared game may turn out to use.
    pub fn possible_labels(self) -> impl Iterator<Item = Labels> {
        let others = Corner::ALL.map(|a1| Labels { a1: Some(a1), ..Labels::standard(self.rules) });
        [self.labels()].into_iter().chain(others.into_iter().filter(move |_| self.may_be_turned()))
    }

    pub fn position(self, fen: &str) -> Result<Position, Fault> {
        if self.a1.is_none() && !self.rules.is_lettered() && foreign::has_lettered_squares(fen) {
            return Err(Fault::LetteredFen);
        }
        let position = parse_labelled_fen(self.rules, fen, |label| self.labels().square(label))?;
        if !self.white_starts {
            return Ok(position);
        }
        let swapped = |(square, piece): (Square, Piece)| (square, Piece { color: !piece.color, ..piece });
        let board = Board::new(position.board().pieces().map(swapped)).expect("it has the same pieces");
        Ok(Position::new(board, !position.turn()).with_rules(self.rules))
    }

    /// Gives the players and the result their usual tags, whatever the file calls them.
    pub fn name_tags(self, tags: &mut Vec<(String, String)>) {
        if self.white_starts {
            for (name, _) in tags.iter_mut() {
                let renamed = [Color::Black, Color::White]
                    .into_iter()
                    .find_map(|color| Some(format!("{}{}", !color, name.strip_prefix(&color.to_string())?)));
                *name = renamed.unwrap_or(std::mem::take(name));
            }
        }
        let [first, second] =
            [self.rules.first_mover(), !self.rules.first_mover()].map(|side| side.to_string());
        let in_italian = [("Dati", "Event"), ("Bianco", "White"), ("Nero", "Black"), ("Risultato", "Result")];
        for (alias, name) in
            [("P1", &*first), ("Red", "Black"), ("P2", &*second)].into_iter().chain(in_italian)
        {
            if let (Some(value), None) = (find_tag(tags, alias), find_tag(tags, name)) {
                tags.push((name.to_owned(), value.to_owned()));
            }
        }
    }
}
