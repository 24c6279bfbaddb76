//! Runs as they train.

use std::collections::BTreeSet;

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Shared};
use crate::game::Outcome;
use crate::notation::PdnGame;
use crate::run::{Activity, Address, Row, RunError, Snapshot, Watch};
use crate::support::text::{short, span};
use crate::web::api::report::{self, with_elo};
use crate::web::catalog::{Cached, latest_first};
use crate::web::error::{ApiError, QueryParams};

/// More than a chart has room for.
const MOST_POINTS: usize = 400;

#[derive(Default)]
pub(super) struct CachedRun {
    watch: Watch,
    answer: Cached<Result<Value, ApiError>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NameQuery {
    pub name: String,
}

pub(super) async fn list(State(app): Shared) -> Answer {
    app.blocking(|app| Ok(Json(json!({ "runs": latest_first(&app.catalog.listing().runs) })))).await
}

pub(super) async fn show(
    State(app): Shared,
    QueryParams(NameQuery { name }): QueryParams<NameQuery>,
) -> Answer {
    app.blocking(move |app| {
        let folder = app.catalog.run(&name)?;
        let refuse = |error: RunError| match error {
            RunError::NotARun(_) => ApiError::not_found("the run has saved nothing yet"),
            _ => ApiError::internal(app.catalog.relative(error)),
        };
        let answer = app.runs.with(folder.path(), |CachedRun { watch, answer }| {
            answer.get_or_make(|| {
                let mut snapshot = watch.look(&folder).map_err(refuse)?;
                snapshot.warnings.iter_mut().for_each(|warning| *warning = app.catalog.relative(&warning));
                Ok(describe(&name, &snapshot))
            })
        });
        answer.map(Json)
    })
    .await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GenerationQuery {
    run: String,
    generation: Option<u64>,
}

pub(super) async fn training_games(
    State(app): Shared,
    QueryParams(GenerationQuery { run, generation }): QueryParams<GenerationQuery>,
) -> Answer {
    app.blocking(move |app| {
        let address = Address { folder: app.catalog.run(&run)?, generation, member: None };
        let checkpoint = address.checkpoint(&mut drop).map_err(|error| app.catalog.refusal(error))?;
        let describe = |game: PdnGame| {
            let view = app.view(game.game(), None);
            let winner = match game.outcome() {
                Some(Outcome::Win(side)) => Some(report::side(side.into())),
                _ => None,
            };
            let notes = (0..=game.plies()).map(|ply| game.parts()[0].annotation(ply).comments().next());
            let notes: Vec<_> = notes.collect();
            json!({ "black": game.tag("Black"), "white": game.tag("White"), "winner": winner, "notes": notes, "view": view })
        };
        let games: Value = checkpoint.training_games().map(describe).collect();
        Ok(Json(json!({ "generation": checkpoint.generation(), "games": games })))
    })
    .await
}

fn describe(name: &str, run: &Snapshot) -> Value {
    let (checkpoint, rated, last) = (&run.checkpoint, run.rated(), run.last());
    let point = |row: &Row| {
        let place =
            json!({ "generation": row.generation, "seconds": row.seconds, "cpu_seconds": row.cpu_seconds });
        with_elo(place, row.rating())
    };
    json!({
        "name": name,
        "recipe": checkpoint.config.recipe(),
        "rules": checkpoint.config.rules(),
        "seed": checkpoint.config.seed().to_string(),
        "network": checkpoint.architecture().to_string(),
        "genes": checkpoint.genes().into_iter().collect::<Value>(),
        "step_size": last.step_size,
        "state": match run.activity() {
            Activity::Training => "training",
            Activity::Stopped => "stopped",
            Activity::Finished => "finished",
        },
        "generation": checkpoint.generation(),
        "last_generation": run.goal.generations,
        "games": last.games,
        "seconds": last.seconds,
        "seconds_left": run.seconds_left().map(f64::round),
        "boards_per_second": last.boards_per_second().round(),
        "has_end": !run.goal.is_open_ended(),
        "text": {
            "rating": rated.last().and_then(|row| row.rating()).map(|rating| rating.to_string()),
            "gain": run.trend().map(|trend| trend.gain.to_string()),
            "speed": short(last.boards_per_second()),
            "trained": span(last.seconds),
            "left": run.seconds_left().map(span),
        },
        "champion": run.champion.map(|(generation, elo)| with_elo(json!({ "generation": generation }), Some(elo))),
        "trend": report::trend(run.trend()),
        "warnings": run.warnings,
        "saved": progressions(&run.kept, checkpoint.generation()),
        "curve": evenly(&rated, MOST_POINTS).map(|row| point(row)).collect::<Value>(),
    })
}

/// Up to `most` of `items`, with the first and the last.
fn evenly<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    let count = items.len().min(most);
    (0..count).map(move |index| &items[index * (items.len() - 1) / (count - 1).max(1)])
}

/// The generations up to `newest` as `[first, step, count]`. Thinning is even, so there are only a few.
fn progressions(generations: &BTreeSet<u64>, newest: u64) -> Vec<[u64; 3]> {
    let mut all: Vec<[u64; 3]> = Vec::new();
    for &generation in generations.range(..=newest) {
        match all.last_mut() {
            Some([first, step, count @ 1]) => (*step, *count) = (generation - *first, 2),
            Some([first, step, count]) if *first + *step * *count == generation => *count += 1,
            _ => all.push([generation, 1, 1]),
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_runs_make_short_answers() {
        let kept = (0..1000).step_by(4).chain(1000..100_001).chain([100_007, 100_009]).collect();
        assert_eq!(progressions(&kept, 100_007), [[0, 4, 251], [1001, 1, 99_000], [100_007, 1, 1]]);
        let numbers: Vec<u32> = (0..=100).collect();
        assert_eq!(evenly(&numbers, 3).collect::<Vec<_>>(), [&0, &50, &100]);
        assert_eq!([0, 1, 2].map(|length| evenly(&numbers[..length], 3).count()), [0, 1, 2]);
    }
}
