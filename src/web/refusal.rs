//! Why a request gets no answer, as `{"error": "..."}`, and the extractors that refuse in that form.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Query, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::de::DeserializeOwned;
use serde_json::json;

/// In characters. A library's message may quote a whole request.
const LONGEST_MESSAGE: usize = 500;

#[derive(Clone, Debug)]
pub(super) struct Refusal(pub StatusCode, pub String);

impl Refusal {
    pub fn bad(reason: impl ToString) -> Refusal {
        Refusal(StatusCode::BAD_REQUEST, reason.to_string())
    }

    pub fn missing(reason: impl ToString) -> Refusal {
        Refusal(StatusCode::NOT_FOUND, reason.to_string())
    }

    pub fn fault(reason: impl ToString) -> Refusal {
        Refusal(StatusCode::INTERNAL_SERVER_ERROR, reason.to_string())
    }

    pub fn busy(reason: impl ToString) -> Refusal {
        Refusal(StatusCode::SERVICE_UNAVAILABLE, reason.to_string())
    }

    pub fn wrong_method() -> Refusal {
        Refusal(StatusCode::METHOD_NOT_ALLOWED, "this address does not take that method".to_owned())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let Refusal(status, reason) = self;
        let retry = (status == StatusCode::SERVICE_UNAVAILABLE).then_some([(header::RETRY_AFTER, "1")]);
        let reason: String = reason.chars().take(LONGEST_MESSAGE).collect();
        (status, retry, Json(json!({ "error": reason }))).into_response()
    }
}

/// A JSON body.
pub(super) struct Posted<T>(pub T);

/// A body of any bytes.
pub(super) struct Uploaded(pub Bytes);

/// A query string.
pub(super) struct Asked<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Posted<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<Self, Refusal> {
        let json = Json::from_request(request, state).await;
        json.map(|Json(value)| Posted(value)).map_err(|why| Refusal(why.status(), why.body_text()))
    }
}

impl<S: Send + Sync> FromRequest<S> for Uploaded {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<Self, Refusal> {
        Bytes::from_request(request, state)
            .await
            .map(Uploaded)
            .map_err(|why| Refusal(why.status(), why.body_text()))
    }
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Asked<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        Query::try_from_uri(&parts.uri)
            .map(|Query(value)| Asked(value))
            .map_err(|why| Refusal::bad(why.body_text()))
    }
}
