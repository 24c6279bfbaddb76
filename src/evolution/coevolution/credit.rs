//! How a finished game is turned into credit for the mutations that showed in it.

use serde::{Deserialize, Serialize};

use super::settings::Coevolution;
use crate::checkers::Position;
use crate::network::Features;

/// The end of a line that a mutant chose.
#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub position: Position,
    /// Turns a score of the position into that of the side that chose it.
    pub sign: f32,
}

/// One turn of a game in which there was more than one move. Its results are the mover's, from -1 to 1.
#[derive(Clone, Copy)]
pub(super) struct Decision {
    /// What the parent expects of the move that was played.
    pub expected: f32,
    /// How much more it expects of the other mutant's move, or 0.
    pub regret: f32,
    /// If the mutants wanted different moves, the leaf that the mover's mutation favoured, and the other.
    pub moves: Option<[Leaf; 2]>,
    /// If they wanted different sides, the leaf for whose sake the mover took this one.
    pub side: Option<Leaf>,
}

/// A board that a mutation made look better or worse. The parent inherits that part of the mutation which the board
/// read. The amount is above 0 if that is to raise the board's score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Credit {
    pub board: Features,
    pub amount: f32,
}

impl Leaf {
    fn credited(self, amount: f32) -> Credit {
        Credit { board: Features::of(&self.position), amount: self.sign * amount }
    }
}

impl Coevolution {
    /// Adds the credits of a game that has a decision, or none, for each ply. `result` is for the side to move at its end.
    ///
    /// A choice of sides earns the game's result. A choice of moves earns how much better the game went than the parent
    /// expected. That is judged partly by how it stood on the way, which far fewer later moves have had a hand in.
    pub(super) fn add_credits(&self, plies: &[Option<Decision>], mut result: f32, credits: &mut Vec<Credit>) {
        // One side's boards lie together, as an incremental pass is fastest so.
        let mut by_side = [Vec::new(), Vec::new()];
        let mut outcome = result;
        for (ply, decision) in plies.iter().enumerate().rev() {
            result *= -self.discount;
            outcome *= -self.discount;
            let Some(Decision { expected, regret, moves, side }) = *decision else { continue };
            let own = &mut by_side[ply % 2];
            own.extend(side.map(|leaf| leaf.credited(self.side_weight * result)));
            if let Some([chosen, passed_over]) = moves {
                own.extend([chosen.credited(outcome - expected), passed_over.credited(expected - outcome)]);
            }
            // What this mutant threw away is no fault of the earlier moves.
            outcome = regret + expected + self.result_weight * (outcome - expected);
        }
        credits.extend(by_side.iter().flatten());
    }
}
