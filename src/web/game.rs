//! A game as a request gives it, and as an answer shows it.

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use serde_json::{Value, json};

use super::error::{ApiError, JsonBody};
use super::{Answer, App, Shared};
use crate::analysis::{DeclaredEnd, GameView, end_of};
use crate::checkers::{Checkers, Position};
use crate::game::Game;
use crate::notation::{PdnGame, parse_move, write_line};
use crate::tournament::to_pdn;

pub(super) const MOST_PLIES: usize = 2000;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct GameInput {
    fen: Option<String>,
    moves: Vec<String>,
    black: Option<String>,
    white: Option<String>,
    end: Option<DeclaredEnd>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GameRequest {
    #[serde(default)]
    game: GameInput,
}

impl GameInput {
    pub fn replay(&self) -> Result<Checkers, ApiError> {
        let plies = self.moves.len();
        if plies > MOST_PLIES {
            return Err(ApiError::bad_request(format!(
                "the game has {plies} plies, and the limit is {MOST_PLIES}"
            )));
        }
        let start = self.fen.as_deref().map_or(Ok(Position::START), str::parse);
        let mut game = Checkers::new(start.map_err(ApiError::bad_request)?);
        for (ply, text) in (1..).zip(&self.moves) {
            let played = parse_move(game.position(), text);
            game.play(played.map_err(|why| ApiError::bad_request(format!("ply {ply}: {why}")))?);
        }
        Ok(game)
    }

    /// The game, if it has not ended.
    pub fn unfinished(&self) -> Result<Checkers, ApiError> {
        let game = self.replay()?;
        match end_of(&game, self.end) {
            Some(_) => Err(ApiError::bad_request("the game is over")),
            None => Ok(game),
        }
    }
}

impl App {
    pub(super) fn view(&self, game: &Checkers, declared: Option<DeclaredEnd>) -> GameView {
        let database = self.settings.resources.endgame.as_deref().map(|database| database as _);
        GameView::new(game, end_of(game, declared), database)
    }
}

/// A game of a PDN file, from the last position that it sets up.
pub(super) fn listed(number: u64, game: &PdnGame) -> Value {
    let start = game.game().positions()[0];
    json!({
        "number": number,
        "black": game.tag("Black"),
        "white": game.tag("White"),
        "event": game.tag("Event"),
        "date": game.tag("Date"),
        "termination": game.tag("Termination"),
        "result": game.result(),
        "warnings": game.warnings().iter().map(|warning| warning.reason().to_string()).collect::<Value>(),
        "game": { "fen": start.to_string(), "moves": write_line(&start, game.game().moves()) },
    })
}

pub(super) async fn show(State(app): Shared, JsonBody(request): JsonBody<GameRequest>) -> Answer {
    app.blocking(move |app| {
        let (game, GameInput { black, white, end, .. }) = (request.game.replay()?, &request.game);
        let mut answer = json!(app.view(&game, *end));
        let names = [black, white].map(|name| name.as_deref().unwrap_or("?"));
        answer["pdn"] = to_pdn("game", names, game.clone(), end_of(&game, *end)).to_string().into();
        Ok(Json(answer))
    })
    .await
}
