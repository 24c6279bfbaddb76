//! The page's files, which are built into the program.

use axum::http::{Method, Uri, header};
use axum::response::{IntoResponse, Response};

use super::error::ApiError;

macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = embedded![
    "api.js",
    "base.css",
    "board.css",
    "board.js",
    "chart.js",
    "connection.js",
    "controls.css",
    "dom.js",
    "evaluation-bar.js",
    "format.js",
    "game-list.js",
    "geometry.js",
    "icon.svg",
    "index.html",
    "judging.js",
    "left-out.js",
    "lesson.js",
    "main.js",
    "move-input.js",
    "move-list.js",
    "move-tree.js",
    "opponent.js",
    "play-status.js",
    "play.css",
    "play.js",
    "population-charts.js",
    "population.css",
    "population.js",
    "practice-ending.js",
    "practice-puzzles.js",
    "practice-stage.js",
    "practice.css",
    "practice.js",
    "press.js",
    "review-memory.js",
    "review-notes.js",
    "review-panel.js",
    "review.css",
    "review.js",
    "reviewed-game.js",
    "rules.js",
    "sample-game.js",
    "saved.js",
    "setup.js",
    "slider.js",
    "source.js",
    "tournaments.css",
    "tournaments.js",
    "values.js",
    "watch.css",
    "watch.js",
];

pub(super) fn find(name: &str) -> Option<&'static str> {
    FILES.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
}

pub(super) async fn file(method: Method, uri: Uri) -> Result<Response, ApiError> {
    let name = if uri.path() == "/" { "index.html" } else { uri.path().trim_start_matches('/') };
    let text = find(name).ok_or_else(|| ApiError::not_found("there is nothing at this address"))?;
    if method != Method::GET && method != Method::HEAD {
        return Err(ApiError::wrong_method());
    }
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript",
    };
    Ok(([(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))], text).into_response())
}
