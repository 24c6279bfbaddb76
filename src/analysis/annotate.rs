//! Annotation: marking a game's inaccuracies, mistakes and blunders.

use rayon::prelude::*;

use crate::checkers::{Checkers, Move, Position};
use crate::game::Game;
use crate::network::expected_result;
use crate::notation::{PdnGame, Remark, write_line};
use crate::search::{Evaluator, Limit, Line, Score, Searcher};

/// For each move, unless another limit is asked for.
pub(crate) const NOTE_LIMIT: Limit = Limit::Nodes(100_000);

const PLIES_IN_A_COMMENT: usize = 6;

/// The least drop in the expected result that earns each mark. A drop of 1 turns a sure draw into a sure loss.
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
    /// The principal variation, which starts with the move itself if nothing was better.
    pub best: Line,
    pub mark: Option<Mark>,
}

/// A note on each move. Each gets a fresh searcher, so the number of threads changes nothing.
pub(crate) fn annotate<E: Evaluator>(
    game: &Checkers,
    searcher: &(impl Fn() -> Searcher<E> + Sync),
) -> Vec<Note> {
    let note = |(ply, &played): (usize, &Move)| annotate_move(&mut searcher(), &game.up_to(ply), played);
    game.moves().par_iter().enumerate().with_max_len(1).map(note).collect()
}

pub(crate) fn annotate_move<E: Evaluator>(
    searcher: &mut Searcher<E>,
    before: &Checkers,
    played: Move,
) -> Note {
    let mut search = |moves: &[Move]| {
        searcher.best_lines(before, moves, 1).expect("a move was played here").lines.swap_remove(0)
    };
    let best = search(&before.legal_moves());
    let own = if best.moves[0] == played { best.clone() } else { search(&[played]) };
    let cost = expected_result(best.score.men()) - expected_result(own.score.men());
    let mark = MARKS.into_iter().find(|&(least, _)| cost >= least).map(|(_, mark)| mark);
    Note { score: own.score, best: if own.score >= best.score { own } else { best }, mark }
}

/// The PDN of `game`, with a mark and the better line after each bad move. `notes` has one note for each move.
pub(crate) fn annotated_pdn(game: &PdnGame, notes: &[Note], annotator: String) -> String {
    let remark = |((position, _), note): ((&Position, _), &Note)| {
        let better = line_text(position, &note.best, PLIES_IN_A_COMMENT);
        let comment = format!("Leaves {}. Better is {better}, with {}", note.score, note.best.score);
        note.mark.map(|mark| Remark { symbol: mark.symbol(), comment })
    };
    let remarks: Vec<_> = game.each_move().zip(notes).map(remark).collect();
    game.clone().with_tag("Annotator", annotator).with_remarks(&remarks).to_string()
}

/// The first `plies` moves of `line`, with dots if there are more.
pub(crate) fn line_text(position: &Position, line: &Line, plies: usize) -> String {
    let rest = if line.moves.len() > plies { " ..." } else { "" };
    write_line(position, &line.moves[..plies.min(line.moves.len())]).join(" ") + rest
}
