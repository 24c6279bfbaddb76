//! The JSON that the command line and the web page have in common.

use serde::Serialize;
use serde_json::{Value, json};

use crate::analysis::{Change, Mark, Note, Puzzle};
use crate::arena::Elo;
use crate::book::{Book, BookMove};
use crate::checkers::{Checkers, Color, Move, Position};
use crate::game::Thought;
use crate::notation::{Ballot, Branch, write_line, write_move};
use crate::run::{PopulationRecord, Trend, TrendVerdict, ancestry};
use crate::search::{Line, Score};
use crate::traps::{Shift, Trap};

/// `value` with the three figures of `elo` added, or three nulls.
pub(crate) fn with_elo(mut value: Value, elo: Option<Elo>) -> Value {
    let figures =
        [("elo", elo.map(|e| e.elo)), ("elo_low", elo.map(|e| e.low)), ("elo_high", elo.map(|e| e.high))];
    for (key, figure) in figures {
        value[key] = figure.map(|figure| (figure * 10.0).round() / 10.0 + 0.0).into();
    }
    value
}

pub(crate) fn trend(trend: Option<Trend>) -> Value {
    let verdict = trend.map_or(TrendVerdict::Unknown, |trend| trend.verdict);
    let value = json!({ "verdict": verdict.to_string(), "since_generation": trend.map(|trend| trend.since_generation) });
    with_elo(value, trend.map(|trend| trend.gain))
}

/// The last of `records`, with the latest ancestor that all its members have in common.
pub(crate) fn population(records: &[PopulationRecord]) -> Value {
    let ancestor = |(generation, member)| json!({ "generation": generation, "member": member });
    let mut value = shortest(&records.last());
    value["common_ancestor"] = ancestry::common_ancestor(records).map(ancestor).into();
    value
}

/// `value` as JSON. By way of text, an `f32` keeps its few digits, where `json!` would widen 0.1 to 0.10000000149.
pub(crate) fn shortest(value: &impl Serialize) -> Value {
    serde_json::to_string(value).and_then(|text| serde_json::from_str(&text)).expect("it is plain data")
}

pub(crate) fn with_score(mut value: Value, score: Score) -> Value {
    value["score"] = ((f64::from(score.bounded_men()) * 1e4).round() / 1e4).into();
    value["plies_to_end"] = score.plies_to_end().into();
    value
}

pub(crate) fn side(color: Color) -> &'static str {
    if color == Color::Black { "black" } else { "white" }
}

pub(crate) fn line(position: &Position, line: &Line) -> Value {
    with_score(json!({ "moves": write_line(position, &line.moves) }), line.score)
}

/// The book's moves in a position, the best first, each as a line with the searches behind it.
pub(crate) fn book_moves(book: &Book, position: &Position) -> Vec<Value> {
    let describe = |listed: BookMove| {
        let mut value = line(position, &book.line(position, listed));
        value["searches"] = listed.searches.into();
        value
    };
    book.moves(position).into_iter().map(describe).collect()
}

/// What a saved game says about the work behind one of its moves.
pub(crate) fn thought(game: &Checkers, Thought { ply, finding, time }: Thought) -> Value {
    let value = json!({
        "ply": ply,
        "side": side(game.positions()[ply - 1].turn()),
        "seconds": time.as_secs_f64(),
        "depth": finding.and_then(|finding| finding.depth),
    });
    finding.into_iter().fold(value, |value, finding| with_score(value, finding.score))
}

/// `ply` counts from 1.
pub(crate) fn note(ply: usize, position: &Position, played: Move, note: &Note) -> Value {
    let value = json!({
        "ply": ply,
        "side": side(position.turn()),
        "move": write_move(position, played),
        "mark": note.mark.map(Mark::word),
        "change": note.change.map(change),
        "best_move": write_move(position, note.best.moves[0]),
        "best_line": line(position, &note.best),
    });
    with_score(value, note.score)
}

pub(crate) fn change(change: Change) -> Value {
    json!({ "from": change.from.word(), "to": change.to.word() })
}

pub(crate) fn ballot(ballot: &Ballot) -> Value {
    json!({ "number": ballot.number, "name": ballot.name, "moves": ballot.moves() })
}

pub(crate) fn puzzle(puzzle: &Puzzle) -> Value {
    let Puzzle { position, solution, mistake } = puzzle;
    json!({
        "rules": position.rules(),
        "fen": position.fen(),
        "side": side(position.turn()),
        "goal": puzzle.goal().word(),
        "answer": write_move(position, solution.moves[0]),
        "line": line(position, solution),
        "ply": mistake.map(|(ply, _)| ply),
        "played": mistake.map(|(_, played)| write_move(position, played)),
    })
}

/// A line of moves with its marks, comments and variations. [`thought`] has the comments that give a search's figures.
pub(crate) fn tree(branch: &Branch) -> Value {
    let moves = write_line(&branch.game.positions()[0], branch.game.moves());
    let moves = moves.into_iter().zip(1..).map(|(played, ply)| {
        let annotation = branch.annotation(ply);
        let lists: [(_, Vec<Value>); 3] = [
            ("marks", annotation.marks.iter().map(|mark| json!(mark)).collect()),
            (
                "comments",
                annotation
                    .comments()
                    .filter(|text| Thought::read(ply, text).is_none())
                    .map(Value::from)
                    .collect(),
            ),
            ("variations", annotation.variations().map(tree).collect()),
        ];
        let lists =
            lists.into_iter().filter(|(_, list)| !list.is_empty()).map(|(key, list)| (key, list.into()));
        Value::from_iter([("move", Value::from(played))].into_iter().chain(lists))
    });
    json!({ "comments": branch.annotation(0).comments().collect::<Value>(), "moves": moves.collect::<Value>() })
}

/// `value` with the trap's keys added.
pub(crate) fn with_trap(mut value: Value, trap: &Trap) -> Value {
    let line = trap.pattern.written_line();
    value["fen"] = trap.pattern.position.fen().into();
    value["empty"] =
        trap.pattern.empty_squares().map(|square| trap.pattern.position.rules().number(square)).collect();
    value["move"] = line[0].as_str().into();
    value["then"] = line[1..].into();
    value["also"] = trap.shifts.iter().map(Shift::to_string).collect();
    value
}
