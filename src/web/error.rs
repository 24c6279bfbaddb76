//! The API's errors, as `{"error": "..."}`, and extractors that reject a request in that form.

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
pub(super) struct ApiError(pub StatusCode, pub String);

impl ApiError {
    pub fn bad_request(reason: impl ToString) -> ApiError {
        ApiError(StatusCode::BAD_REQUEST, reason.to_string())
    }

    pub fn not_found(reason: impl ToString) -> ApiError {
        ApiError(StatusCode::NOT_FOUND, reason.to_string())
    }

    pub fn internal(reason: impl ToString) -> ApiError {
        ApiError(StatusCode::INTERNAL_SERVER_ERROR, reason.to_string())
    }

    pub fn busy(reason: impl ToString) -> ApiError {
        ApiError(StatusCode::SERVICE_UNAVAILABLE, reason.to_string())
    }

    pub fn wrong_method() -> ApiError {
        ApiError(StatusCode::METHOD_NOT_ALLOWED, "this address does not take that method".to_owned())
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let ApiError(status, reason) = self;
        let retry = (status == StatusCode::SERVICE_UNAVAILABLE).then_some([(header::RETRY_AFTER, "1")]);
        let reason: String = reason.chars().take(LONGEST_MESSAGE).collect();
        (status, retry, Json(json!({ "error": reason }))).into_response()
    }
}

/// A JSON body.
pub(super) struct JsonBody<T>(pub T);

/// A body of any bytes.
pub(super) struct RawBody(pub Bytes);

/// A query string.
pub(super) struct QueryParams<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for JsonBody<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> Result<Self, ApiError> {
        let json = Json::from_request(request, state).await;
        json.map(|Json(value)| JsonBody(value)).map_err(|why| ApiError(why.status(), why.body_text()))
    }
}

impl<S: Send + Sync> FromRequest<S> for RawBody {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> Result<Self, ApiError> {
        Bytes::from_request(request, state)
            .await
            .map(RawBody)
            .map_err(|why| ApiError(why.status(), why.body_text()))
    }
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for QueryParams<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, ApiError> {
        Query::try_from_uri(&parts.uri)
            .map(|Query(value)| QueryParams(value))
            .map_err(|why| ApiError::bad_request(why.body_text()))
    }
}
