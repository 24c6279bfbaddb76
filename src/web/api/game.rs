//! A game as a request gives it, and as an answer shows it.

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, App, Shared};
use crate::analysis::{DeclaredEnd, GameInputError, GameView, end_of};
pub(super) use crate::analysis::{GameInput, MOST_PLIES};
use crate::checkers::Checkers;
use crate::notation::{Ballot, PdnGame, write_line};
use crate::tournament::pdn_date;
use crate::web::api::report;
use crate::web::error::{ApiError, JsonBody};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GameRequest {
    #[serde(default)]
    game: GameInput,
}

impl From<GameInputError> for ApiError {
    fn from(error: GameInputError) -> ApiError {
        ApiError::bad_request(error)
    }
}

impl App {
    pub(super) fn view(&self, game: &Checkers, declared: Option<DeclaredEnd>) -> GameView {
        let database = self.players.resources(game.rules()).endgame.as_deref().map(|database| database as _);
        GameView::new(game, end_of(game, declared), database)
    }
}

/// A game of a PDN file, from the last position that it sets up.
pub(super) fn listed(number: u64, game: &PdnGame) -> Value {
    let start = game.game().positions()[0];
    let mut record = json!({ "fen": start.fen(), "moves": write_line(&start, game.game().moves()) });
    if let Some(rules) = game.rules().unless_default() {
        record["rules"] = json!(rules);
    }
    json!({
        "number": number,
        "black": game.tag("Black"),
        "white": game.tag("White"),
        "event": game.tag("Event"),
        "date": game.tag("Date"),
        "termination": game.tag("Termination"),
        "result": game.result(),
        "warnings": game.warnings().iter().map(|warning| warning.reason().to_string()).collect::<Value>(),
        "game": record,
        "ballot": Ballot::of(game.game()).map(report::ballot),
        "tree": game.parts().last().map(report::tree),
        "thoughts": game.thoughts().map(|thought| report::thought(game.game(), thought)).collect::<Value>(),
        "pdn": game.to_string(),
    })
}

pub(super) async fn show(State(app): Shared, JsonBody(request): JsonBody<GameRequest>) -> Answer {
    app.blocking(move |app| {
        let game = request.game.replay()?;
        let ballot = Ballot::of(&game);
        let mut pdn = request.game.to_pdn(&pdn_date())?;
        if let Some(ballot) = ballot {
            pdn = pdn.with_tag("Opening", ballot.to_string());
        }
        let mut answer = json!(app.view(&game, request.game.end));
        answer["ballot"] = ballot.map(report::ballot).into();
        answer["pdn"] = pdn.to_string().into();
        Ok(Json(answer))
    })
    .await
}
