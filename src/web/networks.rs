//! The networks that a request may name, and what the page shows of one.

use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::json;

use super::queue::Work;
use super::refusal::{Asked, Refusal};
use super::{Answer, App, Shared, game};
use crate::analysis::square_values;
use crate::arena::balanced_openings;
use crate::game::Referee;
use crate::network::Network;
use crate::players::{DEFAULT_PLAYER, PlayerConfig, shipped_names};
use crate::run::Address;
use crate::search::{Limit, Material, NetworkEvaluator, Searcher};
use crate::text::excerpt;

const SAMPLE_LIMIT: Limit = Limit::Depth(4);

/// A shipped `player`, a `run`'s champion, or the top scorer of one of its generations.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Who {
    player: Option<String>,
    run: Option<String>,
    generation: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Download {
    player: Option<String>,
    run: Option<String>,
    generation: Option<u64>,
    format: Option<String>,
}

impl Who {
    pub fn contender(&self, app: &App) -> Result<PlayerConfig, Refusal> {
        match (self.player.as_deref(), &self.run, self.generation) {
            (player, None, None) => {
                let name = player.unwrap_or(DEFAULT_PLAYER);
                app.shipped.iter().find(|known| known.name.eq_ignore_ascii_case(name)).cloned().ok_or_else(
                    || {
                        let known = shipped_names().collect::<Vec<_>>().join(", ");
                        Refusal::missing(format!(
                            "'{}' is not a shipped player; they are {known}",
                            excerpt(name)
                        ))
                    },
                )
            }
            (None, Some(run), generation) => {
                let network = Address { folder: app.catalog.run(run)?, generation }
                    .network(&mut drop)
                    .map_err(|error| match error {
                        _ if error.is_not_found() => Refusal::missing(app.catalog.relative(error)),
                        _ => Refusal::fault(app.catalog.relative(error)),
                    })?;
                let name = format!("{run}@{}", network.origin().generation);
                Ok(PlayerConfig::of_network(&name, network, app.settings.aids.clone()))
            }
            _ => Err(Refusal::bad("name a shipped `player`, or a `run` with or without a `generation`")),
        }
    }

    fn network(&self, app: &App) -> Result<(String, Network), Refusal> {
        let contender = self.contender(app)?;
        let network = contender.network().map_err(Refusal::fault)?.clone();
        Ok((contender.name, network))
    }
}

pub(super) async fn values(State(app): Shared, Asked(who): Asked<Who>) -> Answer {
    app.search(Work::Task, move |app, _| {
        let (name, network) = who.network(app)?;
        let rounded = |value: Option<f32>| value.map(|value| (f64::from(value) * 1e3).round() / 1e3);
        let of = |king| square_values(&network, king).into_iter().map(rounded).collect::<Vec<_>>();
        Ok(Json(json!({ "name": name, "man": of(false), "king": of(true) })))
    })
    .await
}

/// The generation picks the opening, so that each has a game of its own.
pub(super) async fn sample_game(State(app): Shared, Asked(who): Asked<Who>) -> Answer {
    app.search(Work::Task, move |app, stop| {
        let (name, network) = who.network(app)?;
        let mut player = Searcher::new(NetworkEvaluator::new(&network), SAMPLE_LIMIT);
        player.set_stop(stop);
        let opening = balanced_openings(1, network.origin().generation).swap_remove(0);
        let played =
            Referee::new().play(opening, &mut player, &mut Searcher::new(Material, SAMPLE_LIMIT)).game;
        Ok(Json(json!({ "black": name, "white": "material", "view": game::view(app, &played) })))
    })
    .await
}

pub(super) async fn export(State(app): Shared, Asked(asked): Asked<Download>) -> Result<Response, Refusal> {
    let Download { player, run, generation, format } = asked;
    let format = format.map_or("crown".to_owned(), |format| format.to_ascii_lowercase());
    app.search(Work::Task, move |app, _| {
        let (name, network) = Who { player, run, generation }.network(app)?;
        let bytes =
            network.encode(&format).ok_or_else(|| Refusal::bad("`format` is crown, safetensors or onnx"))?;
        let stem =
            name.rsplit('/').next().unwrap_or_default().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let disposition = format!("attachment; filename=\"{stem}.{format}\"");
        Ok(([(header::CONTENT_DISPOSITION, disposition)], bytes).into_response())
    })
    .await
}
