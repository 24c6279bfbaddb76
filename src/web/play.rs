//! The opponent's part of a game: its moves, its answer to a draw offer, and what it learns from a loss.

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use serde_json::{Value, json};

use super::game::{Sheet, squares, step};
use super::networks::Who;
use super::queue::Work;
use super::refusal::{Posted, Refusal};
use super::{Answer, Shared};
use crate::checkers::Color;
use crate::game::{Game, Outcome};
use crate::notation::write_move;
use crate::report;
use crate::search::Level;
use crate::search::traps::Lesson;
use crate::search::{Limit, SearchRequest};
use crate::seed::Seed;

const DRAW_LIMIT: Limit = Limit::Nodes(200_000);

/// With more pieces than this, a draw is taken only from a position that is this many men behind.
const EARLY_PIECES: u32 = 16;
const EARLY_DEFICIT: f32 = 0.6;

/// Later it is taken unless the opponent is this many men ahead, and always after this many quiet plies without
/// a proved win.
const LATE_LEAD: f32 = 0.3;
const FRUITLESS_PLIES: usize = 40;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Turn {
    #[serde(default)]
    game: Sheet,
    #[serde(default)]
    opponent: Who,
    level: Option<u64>,
    #[serde(default)]
    seed: u64,
}

pub(super) async fn reply(State(app): Shared, Posted(turn): Posted<Turn>) -> Answer {
    let level = turn.level.map_or(Ok(Level::TOP), |level| level.to_string().parse()).map_err(Refusal::bad)?;
    app.search(Work::Thought, move |app, stop| {
        let (game, mut opponent) = (turn.game.unfinished()?, turn.opponent.contender(app)?);
        opponent.resources.options.level = Some(level);
        let thought =
            opponent.engine(Seed(turn.seed)).think(&game, &SearchRequest::new(Limit::Open, None, stop));
        Ok(Json(step(game.position(), thought.map_err(Refusal::fault)?.0)))
    })
    .await
}

/// The offer comes from the side to move.
pub(super) async fn answer_draw_offer(State(app): Shared, Posted(turn): Posted<Turn>) -> Answer {
    app.search(Work::Thought, move |app, stop| {
        let (game, mut searcher) =
            (turn.game.unfinished()?, turn.opponent.contender(app)?.analyst(DRAW_LIMIT));
        searcher.set_stop(stop);
        let own = -searcher.analyze(&game, None).expect("an unfinished game has a move").score;
        let accepted = match game.position().piece_count() {
            _ if own.plies_to_end().is_some() => own.men() < 0.0,
            pieces if pieces > EARLY_PIECES => own.men() < -EARLY_DEFICIT,
            _ => own.men() < LATE_LEAD || game.quiet_plies() >= FRUITLESS_PLIES,
        };
        Ok(Json(json!({ "accepted": accepted })))
    })
    .await
}

pub(super) async fn learn(State(app): Shared, Posted(turn): Posted<Turn>) -> Answer {
    app.search(Work::Task, move |app, stop| {
        let game = turn.game.replay()?;
        let Some(Outcome::Win(winner)) = game.outcome() else {
            return Err(Refusal::bad("only a game that was lost on the board teaches a trap"));
        };
        let lesson = turn.opponent.contender(app)?.learn(&game, Color::from(!winner), stop);
        let told = |Lesson { ply, better, trap }| {
            let (before, pattern) = (&game.positions()[ply], &trap.pattern.position);
            let picture = json!({ "squares": squares(pattern), "route": step(pattern, trap.pattern.line[0])["routes"][0] });
            json!({
                "ply": ply + 1,
                "move": write_move(before, game.moves()[ply]),
                "better": write_move(before, better),
                "trap": report::with_trap(picture, &trap),
            })
        };
        Ok(Json(json!({ "lesson": lesson.map_or(Value::Null, told) })))
    })
    .await
}
