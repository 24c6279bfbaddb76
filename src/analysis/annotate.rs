//! Going through a game for its mistakes.

use rayon::prelude::*;

use crate::checkers::{Checkers, Move};
use crate::game::Game;
use crate::network::expected_result;
use crate::search::{Limit, Line, NoisyEvaluator, Score, Searcher};

/// For each move, unless another limit is asked for.
pub(crate) const NOTE_LIMIT: Limit = Limit::Nodes(100_000);

/// How much a move cost, in the expected result: 1 is the way from a sure draw to a sure loss.
const MARKS: [(f32, Mark); 3] = [(0.5, Mark::Blunder), (0.25, Mark::Mistake), (0.12, Mark::Inaccuracy)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    pub fn symbol(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    pub fn word(self) -> &'static str {
        ["inaccuracy", "mistake", "blunder"][self as usize]
    }
}

/// The judgement of one move, for the side that made it.
pub(crate) struct Note {
    pub score: Score,
    /// It starts with the move itself if nothing was better.
    pub best: Line,
    pub mark: Option<Mark>,
}

/// A note on each move. Each gets a fresh searcher, so the number of threads changes nothing.
pub(crate) fn annotate(
    game: &Checkers,
    searcher: &(impl Fn() -> Searcher<NoisyEvaluator> + Sync),
) -> Vec<Note> {
    let judge = |(ply, &played): (usize, &Move)| judge_move(&mut searcher(), &game.up_to(ply), played);
    game.moves().par_iter().enumerate().with_max_len(1).map(judge).collect()
}

pub(crate) fn judge_move(searcher: &mut Searcher<NoisyEvaluator>, before: &Checkers, played: Move) -> Note {
    let mut search = |moves: &[Move]| {
        searcher.best_lines(before, moves, 1).expect("a move was played here").lines.swap_remove(0)
    };
    let best = search(&before.legal_moves());
    let own = if best.moves[0] == played { best.clone() } else { search(&[played]) };
    let cost = expected_result(best.score.men()) - expected_result(own.score.men());
    let mark = MARKS.into_iter().find(|&(least, _)| cost >= least).map(|(_, mark)| mark);
    Note { score: own.score, best: if own.score >= best.score { own } else { best }, mark }
}
