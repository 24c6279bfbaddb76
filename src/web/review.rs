//! Reading games, and the champion's judgement of positions and moves.

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use serde_json::{Value, json};

use super::game::{MOST_PLIES, Sheet, listed};
use super::queue::Work;
use super::refusal::{Posted, Refusal, Uploaded};
use super::{Answer, Shared};
use crate::analysis::{NOTE_LIMIT, judge_move};
use crate::checkers::{Checkers, Position};
use crate::game::Game;
use crate::notation::{PdnError, PdnGame, PdnReader};
use crate::report;
use crate::search::Limit;
use crate::text::Decoded;

const USUAL_NODES: u64 = 300_000;
const MOST_NODES: u64 = 3_000_000;
const MOST_LINES: u64 = 5;

/// Few enough that a review takes turns with other people's games.
pub(super) const MOST_NOTES: usize = 4;

const MOST_GAMES: usize = 10_000;
const BAD_GAMES_NAMED: usize = 10;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Question {
    #[serde(default)]
    game: Sheet,
    nodes: Option<u64>,
    lines: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Passage {
    game: Sheet,
    /// The plies before the first one to judge.
    #[serde(default)]
    after: usize,
}

fn within(key: &str, value: u64, most: u64) -> Result<u64, Refusal> {
    let fitting = Some(value).filter(|value| (1..=most).contains(value));
    fitting.ok_or_else(|| Refusal::bad(format!("`{key}` is from 1 to {most}, not {value}")))
}

pub(super) async fn analyze(State(app): Shared, Posted(question): Posted<Question>) -> Answer {
    let nodes = within("nodes", question.nodes.unwrap_or(USUAL_NODES), MOST_NODES)?;
    let count = within("lines", question.lines.unwrap_or(1), MOST_LINES)?;
    app.search(Work::Thought, move |app, stop| {
        let (game, mut searcher) = (question.game.replay()?, app.judge().analyst(Limit::Nodes(nodes)));
        searcher.set_stop(stop);
        let result = searcher.best_lines(&game, &game.legal_moves(), count as usize);
        let lines = result.iter().flat_map(|result| &result.lines);
        Ok(Json(json!({
            "depth": result.as_ref().map(|result| result.depth),
            "lines": lines.map(|line| report::line(game.position(), line)).collect::<Value>(),
        })))
    })
    .await
}

pub(super) async fn annotate(State(app): Shared, Posted(passage): Posted<Passage>) -> Answer {
    app.search(Work::Task, move |app, stop| {
        let game = passage.game.replay()?;
        let notes =
            game.moves().iter().enumerate().skip(passage.after).take(MOST_NOTES).map(|(ply, &played)| {
                let (before, mut searcher) = (game.up_to(ply), app.judge().analyst(NOTE_LIMIT));
                searcher.set_stop(stop.clone());
                report::note(ply + 1, before.position(), played, &judge_move(&mut searcher, &before, played))
            });
        Ok(Json(json!({ "notes": notes.collect::<Value>() })))
    })
    .await
}

/// The body is a PDN file or a FEN, in any encoding.
pub(super) async fn read(State(app): Shared, Uploaded(bytes): Uploaded) -> Answer {
    app.search(Work::Task, move |_, _| {
        let text = std::io::read_to_string(Decoded::new(&bytes[..])).map_err(Refusal::bad)?;
        let position = text.parse::<Position>();
        if let Ok(position) = position {
            let game = listed(1, &PdnGame::new(Checkers::new(position), None));
            return Ok(Json(json!({ "games": [game], "skipped": 0, "faults": [] })));
        }
        let (games, mut faults) = games_in(&bytes)?;
        let skipped = faults.len();
        faults.truncate(BAD_GAMES_NAMED);
        let meant_as_fen = text.trim().lines().count() == 1 && text.trim().chars().nth(1) == Some(':');
        match (position, faults.first()) {
            (Err(why), _) if meant_as_fen => Err(Refusal::bad(why)),
            _ if !games.is_empty() => {
                Ok(Json(json!({ "games": games, "skipped": skipped, "faults": faults })))
            }
            (_, Some(fault)) => Err(Refusal::bad(fault)),
            (_, None) => {
                Err(Refusal::bad("that holds neither a game in PDN nor a FEN such as B:W21-32:B1-12"))
            }
        }
    })
    .await
}

/// The legal games, and what is wrong with each of the others.
fn games_in(bytes: &[u8]) -> Result<(Vec<Value>, Vec<String>), Refusal> {
    let (mut games, mut faults) = (Vec::new(), Vec::new());
    for (number, game) in (1..).zip(PdnReader::new(bytes)) {
        match game {
            _ if number > MOST_GAMES as u64 => {
                return Err(Refusal::bad(format!("the file has more games than the limit of {MOST_GAMES}")));
            }
            Ok(game) if game.plies() > MOST_PLIES => {
                faults.push(format!("game {number}: it is longer than the limit of {MOST_PLIES} plies"))
            }
            Ok(game) => games.push(listed(number, &game)),
            Err(PdnError::Game(fault)) => faults.push(fault.to_string()),
            Err(error) => return Err(Refusal::bad(error)),
        }
    }
    Ok((games, faults))
}
