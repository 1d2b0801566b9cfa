//! What handlers take from a request's path and query string.

use super::problem::{Answer, Refusal};
use crate::service::Question;
use axum::extract::{FromRequestParts, Path};
use axum::http::Uri;
use axum::http::request::Parts;
use basketry_base::error::Code;
use basketry_engine::params::{Param, Params};
use serde::de::DeserializeOwned;
use std::sync::Arc;

/// The parameters that a route takes. The route table puts them on each request.
#[derive(Clone)]
pub struct Takes(pub Arc<[Param]>);

/// The parameters of a query string, unchecked.
pub fn query(uri: &Uri) -> Params {
    form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).collect()
}

/// Every handler takes a [`Question`], even one with no parameters: that is what refuses unknown ones.
impl<S: Sync> FromRequestParts<S> for Question {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Answer<Self> {
        let params = query(&request.uri);
        params.check(&[request.extensions.get().map_or(&[], |Takes(known)| known)])?;
        Ok(Self { path: request.uri.path().to_owned(), params })
    }
}

/// The `{id}` of a path, or a tuple of that and the names after it.
pub struct Id<T = String>(pub T);

impl<S: Send + Sync, T: DeserializeOwned + Send> FromRequestParts<S> for Id<T> {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, state: &S) -> Answer<Self> {
        let id = Path::from_request_parts(request, state).await;
        id.map(|Path(id)| Self(id))
            .map_err(|_| Code::InvalidParameter.because("`id` or a name in the path is not UTF-8").into())
    }
}
