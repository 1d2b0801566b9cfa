//! Every failure leaves as a problem document.

use super::State;
use crate::problem::Problem;
use axum::Json;
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use basketry_base::error::{Code, Error};
use std::any::Any;

pub const MEDIA_TYPE: &str = "application/problem+json";

/// What a handler or a guard gives.
pub type Answer<T> = Result<T, Refusal>;

/// An error on its way to the client.
pub struct Refusal(Error);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let problem = Problem::from(self.0.clone());
        let status = StatusCode::from_u16(problem.status).expect("the table of codes holds statuses");
        let mut response = (status, [(CONTENT_TYPE, MEDIA_TYPE)], Json(problem)).into_response();
        let advice = match self.0.code() {
            Code::Busy => Some((RETRY_AFTER, HeaderValue::from(1))),
            Code::Unauthorized => Some((WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))),
            _ => None,
        };
        response.headers_mut().extend(advice);
        // For the log.
        response.extensions_mut().insert(self.0);
        response
    }
}

pub async fn no_route(app: State, uri: Uri) -> Refusal {
    Code::NotFound
        .because(format!("There is nothing at {}", uri.path()))
        .hint(format!("{}/docs lists the routes.", app.base_path()))
        .into()
}

pub async fn wrong_method(method: Method, uri: Uri) -> Refusal {
    Code::MethodNotAllowed
        .because(format!("{} does not take {method}", uri.path()))
        .hint("The Allow header lists the methods that it takes.")
        .into()
}

pub fn panicked(_: Box<dyn Any + Send>) -> Response {
    Refusal(Error::panicked()).into_response()
}
