//! The page's files, which are built into the program.

use axum::http::{Method, Uri, header};
use axum::response::{IntoResponse, Response};

use super::refusal::Refusal;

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
    "dom.js",
    "format.js",
    "geometry.js",
    "icon.svg",
    "index.html",
    "lesson.js",
    "main.js",
    "move-list.js",
    "mover.js",
    "opponent.js",
    "play.js",
    "review.js",
    "saved.js",
    "setup.js",
    "showcase.js",
    "slider.js",
    "source.js",
    "tournaments.js",
    "values.js",
    "views.css",
    "watch.js",
];

pub(super) async fn file(method: Method, uri: Uri) -> Result<Response, Refusal> {
    let name = if uri.path() == "/" { "index.html" } else { uri.path().trim_start_matches('/') };
    let found = FILES.iter().find(|(known, _)| *known == name);
    let (_, text) = found.ok_or_else(|| Refusal::missing("there is nothing at this address"))?;
    if method != Method::GET && method != Method::HEAD {
        return Err(Refusal::wrong_method());
    }
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript",
    };
    Ok(([(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))], *text).into_response())
}
