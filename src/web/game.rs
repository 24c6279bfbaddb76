//! A game as a request gives it, and all that the page needs to draw it without knowing the rules.

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use serde_json::{Value, json};

use super::refusal::{Posted, Refusal};
use super::{Answer, App, Shared};
use crate::checkers::{Checkers, Color, Move, Piece, Position, Square};
use crate::game::{Ending, Forfeit, Game, Outcome};
use crate::notation::{PdnGame, parse_move, write_line, write_move};
use crate::report;
use crate::search::Tablebase;
use crate::tournament::{termination, to_pdn};

pub(super) const MOST_PLIES: usize = 2000;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Sheet {
    fen: Option<String>,
    moves: Vec<String>,
    black: Option<String>,
    white: Option<String>,
    end: Option<Agreement>,
}

/// An end that the board does not show.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Agreement {
    BlackResigns,
    WhiteResigns,
    DrawAgreed,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OfGame {
    #[serde(default)]
    game: Sheet,
}

impl Sheet {
    pub fn replay(&self) -> Result<Checkers, Refusal> {
        if self.moves.len() > MOST_PLIES {
            return Err(Refusal::bad(format!(
                "the game has {} plies, and the limit is {MOST_PLIES}",
                self.moves.len()
            )));
        }
        let start = self.fen.as_deref().map_or(Ok(Position::START), str::parse).map_err(Refusal::bad)?;
        let mut game = Checkers::new(start);
        for (ply, text) in (1..).zip(&self.moves) {
            game.play(
                parse_move(game.position(), text).map_err(|why| Refusal::bad(format!("ply {ply}: {why}")))?,
            );
        }
        Ok(game)
    }

    /// The game, if its mover has a move to make.
    pub fn unfinished(&self) -> Result<Checkers, Refusal> {
        let game = self.replay()?;
        match game.outcome().is_some() || self.end.is_some() {
            true => Err(Refusal::bad("the game is over")),
            false => Ok(game),
        }
    }

    fn record(&self, game: &Checkers) -> PdnGame {
        let resigned = Ending::Forfeit(Forfeit::Resigned);
        let end = match (game.outcome(), self.end) {
            (Some(outcome), _) => Some((outcome, &Ending::Rules)),
            (_, Some(Agreement::BlackResigns)) => Some((Outcome::Win(Color::White.into()), &resigned)),
            (_, Some(Agreement::WhiteResigns)) => Some((Outcome::Win(Color::Black.into()), &resigned)),
            (_, Some(Agreement::DrawAgreed)) => Some((Outcome::Draw, &Ending::Rules)),
            (None, None) => None,
        };
        to_pdn(
            "game",
            [&self.black, &self.white].map(|name| name.as_deref().unwrap_or("?")),
            game.clone(),
            end,
        )
    }
}

/// A game as a request would give it.
pub(super) fn sheet(game: &Checkers) -> Value {
    let start = game.positions()[0];
    json!({ "fen": start.to_string(), "moves": write_line(&start, game.moves()) })
}

/// A game of a PDN file, from the last position that it sets up.
pub(super) fn listed(number: u64, game: &PdnGame) -> Value {
    json!({
        "number": number,
        "black": game.tag("Black"),
        "white": game.tag("White"),
        "event": game.tag("Event"),
        "termination": game.tag("Termination"),
        "result": game.result(),
        "game": sheet(game.game()),
    })
}

pub(super) async fn show(State(app): Shared, Posted(OfGame { game: sheet }): Posted<OfGame>) -> Answer {
    app.aside(move |app| {
        let game = sheet.replay()?;
        let record = sheet.record(&game);
        let mut view = view(app, &game);
        view["result"] = record.result().into();
        view["termination"] = record.outcome().and(record.tag("Termination")).into();
        view["pdn"] = record.to_string().into();
        Ok(Json(view))
    })
    .await
}

/// Each position with its legal moves, and the moves that were played.
pub(super) fn view(app: &App, game: &Checkers) -> Value {
    let database = app.settings.aids.endgame.as_deref();
    let positions = game.positions().iter().map(|position| {
        let verdict = database.and_then(|database| database.probe(position));
        json!({
            "fen": position.to_string(),
            "squares": squares(position),
            "turn": report::side(position.turn()),
            "legal": position.legal_moves().into_iter().map(|legal| step(position, legal)).collect::<Value>(),
            "verdict": verdict.map(|verdict| json!({ "result": verdict.word(), "plies": verdict.plies() })),
        })
    });
    let moves = game.positions().iter().zip(game.moves()).map(|(position, &played)| step(position, played));
    let outcome = game.outcome();
    json!({
        "positions": positions.collect::<Value>(),
        "moves": moves.collect::<Value>(),
        "quiet_plies": game.quiet_plies(),
        "result": PdnGame::new(game.clone(), outcome).result(),
        "termination": outcome.map(|outcome| termination(game, Some((outcome, &Ending::Rules)))),
    })
}

/// Squares 1 to 32, as `b`, `w`, a capital for a king, or `.`.
pub(super) fn squares(position: &Position) -> String {
    let letter = |Piece { color, king }| match (color, king) {
        (Color::Black, false) => 'b',
        (Color::Black, true) => 'B',
        (Color::White, false) => 'w',
        (Color::White, true) => 'W',
    };
    Square::all().map(|square| position.board().piece_at(square).map_or('.', letter)).collect()
}

pub(super) fn step(position: &Position, played: Move) -> Value {
    let numbers = |route: Vec<Square>| route.into_iter().map(Square::number).collect::<Value>();
    json!({
        "move": write_move(position, played),
        "routes": position.routes(played).into_iter().map(numbers).collect::<Value>(),
        "captured": numbers(played.captured().collect()),
    })
}
