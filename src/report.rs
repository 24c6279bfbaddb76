//! The JSON that the command line and the web page have in common.

use serde_json::{Value, json};

use crate::analysis::{Mark, Note};
use crate::arena::Elo;
use crate::checkers::{Color, Move, Position};
use crate::notation::{write_line, write_move};
use crate::run::{Trend, TrendVerdict};
use crate::search::traps::{Shift, Trap};
use crate::search::{Line, Score};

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

/// `ply` counts from 1.
pub(crate) fn note(ply: usize, position: &Position, played: Move, note: &Note) -> Value {
    let value = json!({
        "ply": ply,
        "side": side(position.turn()),
        "move": write_move(position, played),
        "mark": note.mark.map(Mark::word),
        "best_move": write_move(position, note.best.moves[0]),
        "best_line": line(position, &note.best),
    });
    with_score(value, note.score)
}

/// `value` with the trap's keys added.
pub(crate) fn with_trap(mut value: Value, trap: &Trap) -> Value {
    let line = trap.pattern.written_line();
    value["fen"] = trap.pattern.position.to_string().into();
    value["empty"] = trap.pattern.empty_squares().into();
    value["move"] = line[0].as_str().into();
    value["then"] = line[1..].into();
    value["also"] = trap.shifts.iter().map(Shift::to_string).collect();
    value
}
