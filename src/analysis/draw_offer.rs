//! Whether an engine accepts a draw.

use crate::checkers::Checkers;
use crate::search::{Evaluator, Limit, Score, Searcher};

/// The search that [`accepts_draw`] is meant for.
pub const DRAW_OFFER_LIMIT: Limit = Limit::Nodes(200_000);

/// With more pieces than this on the board, the engine accepts only when it is `EARLY_DEFICIT` men behind.
const EARLY_PIECES: u32 = 16;
const EARLY_DEFICIT: f32 = 0.6;

/// Later it accepts unless it is this many men ahead.
const LATE_LEAD: f32 = 0.3;

/// Whether the side that is not to move accepts the mover's offer. It does not if the mover has already lost.
pub fn accepts_draw<E: Evaluator>(searcher: &mut Searcher<E>, game: &Checkers) -> bool {
    let Some(analysis) = searcher.analyze(game, None) else { return false };
    // Halfway to a draw for lack of progress, only a proved win makes it play on.
    let is_stalled = 2 * game.quiet_plies() >= game.rules().quiet_ply_limit();
    is_acceptable(-analysis.score, game.position().piece_count(), is_stalled)
}

/// `score` is for the side that answers.
fn is_acceptable(score: Score, pieces: u32, is_stalled: bool) -> bool {
    match score.plies_to_end() {
        Some(_) => score.men() < 0.0,
        None if pieces > EARLY_PIECES => score.men() < -EARLY_DEFICIT,
        None => score.men() < LATE_LEAD || is_stalled,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Material;

    #[test]
    fn a_draw_is_accepted_late_or_from_behind_and_never_with_a_proved_win() {
        let men = Score::from_men;
        let won = Checkers::new("B:W18:B14".parse().unwrap());
        let loss = -Searcher::new(Material, Limit::Depth(2)).analyze(&won, None).unwrap().score;
        for (score, pieces, quiet_plies, accepted) in [
            (men(0.0), 24, 0, false),
            (men(-0.7), 24, 0, true),
            (men(0.2), 16, 0, true),
            (men(0.4), 16, 39, false),
            (men(2.0), 6, 40, true),
            (-loss, 4, 60, false),
            (loss, 24, 0, true),
        ] {
            assert_eq!(
                is_acceptable(score, pieces, quiet_plies >= 40),
                accepted,
                "{score} with {pieces} pieces"
            );
        }
    }

    #[test]
    fn the_offer_comes_from_the_side_to_move() {
        let accepts = |fen: &str| {
            accepts_draw(&mut Searcher::new(Material, Limit::Depth(2)), &Checkers::new(fen.parse().unwrap()))
        };
        assert_eq!(["B:W32:B1,2,3", "W:W32:B1,2,3", "W:W29:B22,25"].map(accepts), [true, false, false]);
    }
}
