//! Gives each request an id, a line in the log and a place in the metrics.

use super::State;
use axum::extract::{MatchedPath, Request};
use axum::http::header::X_CONTENT_TYPE_OPTIONS;
use axum::http::{HeaderName, HeaderValue};
use axum::middleware::Next;
use axum::response::Response;
use basketry_base::error::{Code, Error};
use std::time::Instant;

pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

pub async fn observe(app: State, request: Request, next: Next) -> Response {
    let (started, id) = (Instant::now(), request_id(&request));
    let (method, uri) = (request.method().clone(), request.uri().clone());
    let route = request.extensions().get::<MatchedPath>().cloned();
    let mut response = next.run(request).await;

    let (status, elapsed) = (response.status(), started.elapsed());
    let route = route.as_ref().and_then(|route| route.as_str().strip_prefix(app.base_path()));
    app.metrics.record(&method, route.unwrap_or("other"), status, elapsed);
    // The query string stays out of the log: it holds the names of users' items.
    let (request_id, path, status) = (id.to_str().unwrap_or_default(), uri.path(), status.as_u16());
    let micros = elapsed.as_micros() as u64;
    match response
        .extensions()
        .get::<Error>()
        .filter(|error| matches!(error.code(), Code::Internal | Code::StorageFull))
    {
        Some(error) => tracing::error!(request_id, %method, path, status, micros, error = error.to_string()),
        None => tracing::info!(request_id, %method, path, status, micros),
    }
    response
        .headers_mut()
        .extend([(REQUEST_ID, id), (X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"))]);
    response
}

/// The caller's own, if it is fit for a log.
fn request_id(request: &Request) -> HeaderValue {
    let is_plain =
        |id: &&HeaderValue| (1..=128).contains(&id.len()) && id.as_bytes().iter().all(u8::is_ascii_graphic);
    let new = || HeaderValue::try_from(format!("{:016x}", fastrand::u64(..))).expect("digits suit a header");
    request.headers().get(REQUEST_ID).filter(is_plain).cloned().unwrap_or_else(new)
}
