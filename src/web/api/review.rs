//! Reading games, and the champion's judgement of positions and moves.

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use serde_json::{Value, json};

use super::game::{GameInput, MOST_PLIES, listed};
use super::{Answer, Shared};
use crate::analysis::{self, NOTE_LIMIT, Note, Pending, Searches, with_notes};
use crate::checkers::{Checkers, Rules};
use crate::game::Game;
use crate::notation::{PdnError, PdnGame, PdnReader, parse_fen};
use crate::search::Limit;
use crate::support::text::decode;
use crate::web::api::report;
use crate::web::error::{ApiError, JsonBody, QueryParams, RawBody};
use crate::web::search_queue::SearchKind;

const DEFAULT_NODES: u64 = 300_000;
const MOST_NODES: u64 = 3_000_000;
const MOST_LINES: u64 = 5;

/// Few enough to be judged in one request.
pub(super) const MOST_NOTES: usize = 4;

const MOST_GAMES: usize = 10_000;
const MOST_SIDE_LINES: usize = 1000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct AnalysisRequest {
    #[serde(default)]
    game: GameInput,
    nodes: Option<u64>,
    lines: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NotesRequest {
    game: GameInput,
    /// The plies before the first one to annotate.
    #[serde(default)]
    after: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ReviewRequest {
    game: GameInput,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SaveRequest {
    pdn: String,
    /// The side lines, each from the start of the game.
    #[serde(default)]
    lines: Vec<GameInput>,
}

#[derive(Deserialize)]
pub(super) struct ReadQuery {
    /// The rules to try first.
    #[serde(default)]
    rules: Rules,
    /// The rules of a FEN, and of games that suit several rule sets but not `rules`.
    fallback: Option<Rules>,
}

fn within(key: &str, value: u64, most: u64) -> Result<u64, ApiError> {
    let fitting = Some(value).filter(|value| (1..=most).contains(value));
    fitting.ok_or_else(|| ApiError::bad_request(format!("`{key}` is from 1 to {most}, not {value}")))
}

pub(super) async fn analyze(State(app): Shared, JsonBody(request): JsonBody<AnalysisRequest>) -> Answer {
    let nodes = within("nodes", request.nodes.unwrap_or(DEFAULT_NODES), MOST_NODES)?;
    let count = within("lines", request.lines.unwrap_or(1), MOST_LINES)?;
    app.search(SearchKind::Anytime, move |app, stop| {
        let game = request.game.replay()?;
        let mut searcher = app.players.champion(game.rules()).analyst(Limit::Nodes(nodes));
        searcher.set_stop(stop);
        let result = searcher.best_lines(&game, &game.legal_moves(), count as usize);
        let book = app.players.resources(game.rules()).book.as_deref();
        let lines = result.iter().flat_map(|result| &result.lines);
        Ok(Json(json!({
            "depth": result.as_ref().map(|result| result.depth),
            "lines": lines.map(|line| report::line(game.position(), line)).collect::<Value>(),
            "book": book.map(|book| report::book_moves(book, game.position())).unwrap_or_default(),
        })))
    })
    .await
}

/// Judges a few plies in one request, with no hindsight from the rest of the game.
pub(super) async fn annotate(State(app): Shared, JsonBody(request): JsonBody<NotesRequest>) -> Answer {
    app.search(SearchKind::Whole, move |app, stop| {
        let game = request.game.replay()?;
        let after = request.after.min(game.moves().len());
        let game = game.up_to(game.moves().len().min(after + MOST_NOTES));
        let notes = app.work_on(&stop, u32::MAX, |searches| notes_json(&game, after, searches));
        notes.map(Json).map_err(|_| ApiError::internal("the search was stopped"))
    })
    .await
}

pub(super) async fn review(State(app): Shared, JsonBody(request): JsonBody<ReviewRequest>) -> Answer {
    app.search(SearchKind::Whole, move |app, stop| {
        let game = request.game.replay()?;
        app.judge(&stop, |searches| notes_json(&game, 0, searches))
    })
    .await
}

fn notes_json(game: &Checkers, after: usize, searches: &Searches) -> Pending<Value> {
    let describe = |(note, ply): (&Note, usize)| {
        let mut value = report::note(ply + 1, &game.positions()[ply], game.moves()[ply], note);
        value["symbol"] = note.mark.map(|mark| mark.symbol()).into();
        value
    };
    let notes = analysis::annotate(game, after, searches)?;
    Ok(json!({ "notes": notes.iter().zip(after..).map(describe).collect::<Value>() }))
}

/// A game as PDN, with its own notes, the user's side lines, and the champion's marks.
pub(super) async fn save(State(app): Shared, JsonBody(request): JsonBody<SaveRequest>) -> Answer {
    app.search(SearchKind::Whole, move |app, stop| {
        let game = PdnReader::new(request.pdn.as_bytes()).next();
        let mut game = game
            .ok_or_else(|| ApiError::bad_request("`pdn` holds no game"))?
            .map_err(ApiError::bad_request)?;
        if game.plies() > MOST_PLIES || request.lines.len() > MOST_SIDE_LINES {
            return Err(ApiError::bad_request(format!(
                "the limits are {MOST_PLIES} plies and {MOST_SIDE_LINES} side lines"
            )));
        }
        for line in &request.lines {
            let line = line.replay()?;
            if line.positions()[0] != game.game().positions()[0] {
                return Err(ApiError::bad_request("each of `lines` must start where the game does"));
            }
            game.last_part_mut().add_line(line.moves());
        }
        app.judge(&stop, |searches| {
            let mut notes = Vec::new();
            for part in game.parts() {
                notes.extend(analysis::annotate(&part.game, 0, searches)?);
            }
            let annotator = format!("Crownhead {}, {NOTE_LIMIT}", app.players.champion(game.rules()).name);
            Ok(json!({ "pdn": with_notes(game.clone(), &notes, &annotator).to_string() }))
        })
    })
    .await
}

/// The body is a PDN file or a FEN, in any encoding.
pub(super) async fn read(
    State(app): Shared,
    QueryParams(query): QueryParams<ReadQuery>,
    RawBody(bytes): RawBody,
) -> Answer {
    app.search(SearchKind::Whole, move |_, _| {
        let text = decode(&bytes);
        let looks_like_fen = text.trim().lines().count() == 1 && text.trim().chars().nth(1) == Some(':');
        let (games, faults) = match parse_fen(query.fallback(), &text) {
            Ok(position) => (vec![listed(1, &PdnGame::new(Checkers::new(position), None))], Vec::new()),
            Err(why) if looks_like_fen => return Err(ApiError::bad_request(why)),
            Err(_) => games_in(query.reader(&bytes)?)?,
        };
        if games.is_empty() {
            let no_game = "that holds neither a game in PDN nor a FEN such as B:W21-32:B1-12";
            return Err(ApiError::bad_request(faults.first().map_or(no_game, String::as_str)));
        }
        Ok(Json(json!({ "games": games, "skipped": faults.len(), "faults": faults })))
    })
    .await
}

impl ReadQuery {
    fn fallback(&self) -> Rules {
        self.fallback.unwrap_or(self.rules)
    }

    fn reader(&self, bytes: &[u8]) -> Result<PdnReader, ApiError> {
        let reader = match PdnReader::presuming(bytes, self.rules) {
            Err(PdnError::SeveralRules(_)) => PdnReader::presuming(bytes, self.fallback()),
            found => found,
        };
        reader.map_err(|error| match error {
            PdnError::SeveralRules(_) => {
                ApiError::bad_request(format!("{error}. Choose the rules, and open it again"))
            }
            _ => ApiError::bad_request(error),
        })
    }
}

/// The legal games, and what is wrong with each of the others.
fn games_in(reader: PdnReader) -> Result<(Vec<Value>, Vec<String>), ApiError> {
    let (mut games, mut faults) = (Vec::new(), Vec::new());
    for (number, game) in (1..).zip(reader) {
        match game {
            _ if number > MOST_GAMES as u64 => {
                return Err(ApiError::bad_request(format!(
                    "the file has more games than the limit of {MOST_GAMES}"
                )));
            }
            Ok(game) if game.plies() > MOST_PLIES => {
                faults.push(format!("game {number}: it is longer than the limit of {MOST_PLIES} plies"))
            }
            Ok(game) => games.push(listed(number, &game)),
            Err(PdnError::Game(fault)) => faults.push(fault.to_string()),
            Err(error) => return Err(ApiError::bad_request(error)),
        }
    }
    Ok((games, faults))
}
