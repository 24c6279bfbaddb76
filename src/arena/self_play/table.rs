//! The positions of some games, in columns as array libraries want them.

use super::player::Turn;
use crate::checkers::Color;
use crate::game::Outcome;
use crate::network::{FEATURES, features_of};

/// What one column of a [`PositionTable`] holds.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Column {
    /// Its name.
    pub name: &'static str,
    /// The type of its values, as safetensors calls it.
    pub kind: &'static str,
    /// The shape of one row.
    pub shape: &'static [usize],
}

const fn column(name: &'static str, kind: &'static str, shape: &'static [usize]) -> Column {
    Column { name, kind, shape }
}

/// Wider values come first, so that all are aligned in a file. `docs/exports.md` explains each.
pub(super) const COLUMNS: [Column; 9] = [
    column("features", "U8", &[FEATURES]),
    column("scores", "F32", &[]),
    column("targets", "F32", &[]),
    column("games", "I32", &[]),
    column("plies", "I32", &[]),
    column("moves", "U8", &[2]),
    column("results", "I8", &[]),
    column("quiet", "BOOL", &[]),
    column("black", "BOOL", &[]),
];

/// A row for each position in which a move was made.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PositionTable {
    pub(super) rows: usize,
    /// The little-endian bytes of each column.
    pub(super) bytes: [Vec<u8>; COLUMNS.len()],
}

impl PositionTable {
    /// Each column, with its little-endian bytes.
    pub fn into_columns(self) -> impl Iterator<Item = (Column, Vec<u8>)> {
        COLUMNS.into_iter().zip(self.bytes)
    }

    pub(super) fn add(
        &mut self,
        game: usize,
        ply: usize,
        Turn { position, score, target, played }: Turn,
        outcome: Outcome,
    ) {
        let [features, scores, targets, games, plies, moves, results, quiet, black] = &mut self.bytes;
        features.resize((self.rows + 1) * FEATURES, 0);
        features_of(&position).for_each(|feature| features[self.rows * FEATURES + feature] = 1);
        scores.extend(score.bounded_men().to_le_bytes());
        targets.extend(target.to_le_bytes());
        games.extend((game as i32).to_le_bytes());
        plies.extend((ply as i32).to_le_bytes());
        moves.extend([played.from(), played.to()].map(|square| position.rules().number(square)));
        results.extend((outcome.half_points(position.turn().into()) as i8 - 1).to_le_bytes());
        quiet.push((!played.is_capture()).into());
        black.push((position.turn() == Color::Black).into());
        self.rows += 1;
    }

    pub(super) fn append(&mut self, other: &PositionTable) {
        self.bytes.iter_mut().zip(&other.bytes).for_each(|(own, more)| own.extend_from_slice(more));
        self.rows += other.rows;
    }
}
