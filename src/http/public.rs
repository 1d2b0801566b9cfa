//! What a caller with no key may ask of a public dataset, and what it is told.

use axum::extract::Request;
use axum::http::Method;
use basketry_base::error::{Code, Error};
use basketry_engine::analysis::Recommendations;
use basketry_engine::page::LIMIT;
use basketry_engine::params::{Param, Params, Shape};
use schemars::JsonSchema;
use serde::Serialize;

/// Listed here, so that a parameter which the route gains later is not public by accident.
const PARAMS: &[Param] = &[Param::new("item", Shape::Texts, ""), Param::integer(LIMIT.name, 1..=20, "")];

/// Marks a request that was let in without a key.
#[derive(Clone, Copy)]
pub struct Visitor;

/// All that a caller with no key sees of a public dataset.
#[derive(Serialize, JsonSchema)]
pub struct PublicRecommendations {
    /// Best first.
    data: Vec<PublicRecommendation>,
}

#[derive(Serialize, JsonSchema)]
struct PublicRecommendation {
    item: String,
    score: f64,
}

impl From<Recommendations> for PublicRecommendations {
    fn from(full: Recommendations) -> Self {
        let rows = full.data.into_iter().map(|row| PublicRecommendation { item: row.item, score: row.score });
        Self { data: rows.collect() }
    }
}

/// Whether `request` reads the recommendations of one of `datasets`, by exactly their path.
pub fn is_addressed(request: &Request, base_path: &str, datasets: &[String]) -> bool {
    let path = request.uri().path().strip_prefix(base_path);
    let id = path.and_then(|path| path.strip_prefix("/v1/datasets/")?.strip_suffix("/recommendations"));
    matches!(*request.method(), Method::GET | Method::HEAD)
        && id.is_some_and(|id| datasets.iter().any(|public| public == id))
}

pub fn admit(params: &Params) -> Result<Visitor, Error> {
    params.check(&[PARAMS]).map(|()| Visitor).map_err(|_| {
        Code::Unauthorized
            .because("With no key, only `item` and a `limit` from 1 to 20 may be given")
            .hint("Leave out the rest, or send a key.")
    })
}

/// An error's own words may describe the data or the server, so a visitor gets only its code.
pub fn conceal(error: Error) -> Error {
    tracing::warn!(error = error.to_string(), "a public dataset gave no recommendations");
    error
        .code()
        .because("There are no recommendations at the moment")
        .hint("The service's log has the cause.")
}
