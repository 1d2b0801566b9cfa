//! Every failure leaves as a problem document.

use crate::error::{Code, Error, Problem};
use axum::Json;
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use std::any::Any;

pub const MEDIA_TYPE: &str = "application/problem+json";

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let problem = Problem::from(self.clone());
        let status = StatusCode::from_u16(problem.status).expect("the table of codes holds statuses");
        let mut response = (status, [(CONTENT_TYPE, MEDIA_TYPE)], Json(problem)).into_response();
        let advice = match self.code() {
            Code::Busy => Some((RETRY_AFTER, HeaderValue::from(1))),
            Code::Unauthorized => Some((WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))),
            _ => None,
        };
        response.headers_mut().extend(advice);
        // For the log.
        response.extensions_mut().insert(self);
        response
    }
}

pub async fn no_route(uri: Uri) -> Error {
    Code::NotFound.because(format!("There is nothing at {}", uri.path())).hint("/docs lists the routes.")
}

pub async fn wrong_method(method: Method, uri: Uri) -> Error {
    Code::MethodNotAllowed
        .because(format!("{} does not take {method}", uri.path()))
        .hint("The Allow header lists the methods that it takes.")
}

pub fn panicked(_: Box<dyn Any + Send>) -> Response {
    Error::panicked().into_response()
}
