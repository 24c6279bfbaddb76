//! Plain alpha-beta for any [`Game`].

use super::{Clock, Forfeit, Game, Outcome, Player};

/// Beyond every `i32` estimate, so a proved result always outranks an estimate.
const WIN: i64 = 1 << 40;

/// A player that looks a fixed number of plies ahead.
///
/// It takes the fastest win and the slowest loss. Ties go to the first legal move.
#[derive(Clone, Debug)]
pub struct AlphaBeta<F> {
    depth: u32,
    estimate: F,
}

impl<F> AlphaBeta<F> {
    /// `estimate` scores an unfinished game for the side to move. A depth of 0 counts as 1.
    pub fn new(depth: u32, estimate: F) -> AlphaBeta<F> {
        AlphaBeta { depth: depth.max(1), estimate }
    }

    fn best<G: Game>(&self, game: &G, ply: u32, mut alpha: i64, beta: i64) -> (i64, Option<G::Move>)
    where
        F: Fn(&G) -> i32,
    {
        match game.outcome() {
            Some(Outcome::Draw) => return (0, None),
            Some(Outcome::Win(side)) if side == game.turn() => return (WIN - i64::from(ply), None),
            Some(Outcome::Win(_)) => return (i64::from(ply) - WIN, None),
            None if ply == self.depth => return ((self.estimate)(game).into(), None),
            None => {}
        }
        let mut best = None;
        for candidate in game.legal_moves() {
            let mut next = game.clone();
            next.play(candidate);
            // Some games give a player several moves in a row.
            let score = if next.turn() == game.turn() {
                self.best(&next, ply + 1, alpha, beta).0
            } else {
                -self.best(&next, ply + 1, -beta, -alpha).0
            };
            if score > alpha {
                (alpha, best) = (score, Some(candidate));
                if alpha >= beta {
                    break;
                }
            }
        }
        (alpha, best)
    }
}

impl<G: Game, F: Fn(&G) -> i32> Player<G> for AlphaBeta<F> {
    fn choose(&mut self, game: &G, _: Option<Clock>) -> Result<G::Move, Forfeit> {
        self.best(game, 0, -2 * WIN, 2 * WIN).1.ok_or(Forfeit::Resigned)
    }
}
