//! Searches that answer when their result is ready.

use super::RawJson;
use crate::error::Result;
use crate::export::{ItemsetPage, RulePage};
use crate::http::State;
use crate::http::request::Id;
use crate::query::{Counts, Kind};
use crate::service::{Chunks, Question, View};
use axum::body::Body;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use futures_util::stream;

/// Mine itemsets
///
/// Frequent, closed or maximal itemsets, or generators. Equal requests share one search, which stops when
/// its last client hangs up.
#[utoipa::path(get, path = "/v1/datasets/{id}/itemsets", tag = "Mining", responses(
    (status = 200, description = "A page, or the whole result in another `format`.", content(
        (ItemsetPage = "application/json"), ("application/x-ndjson"), ("text/csv"), ("text/plain"),
    )),
))]
pub async fn mine_itemsets(app: State, Id(id): Id, question: Question) -> Result<View> {
    app.service.mine(&id, Kind::new(&question.params), question).await
}

/// Mine association rules
#[utoipa::path(get, path = "/v1/datasets/{id}/rules", tag = "Mining", responses(
    (status = 200, description = "A page, or the whole result in another `format`.", content(
        (RulePage = "application/json"), ("application/x-ndjson"), ("text/csv"), ("text/plain"), ("application/xml"),
    )),
))]
pub async fn mine_rules(app: State, Id(id): Id, question: Question) -> Result<View> {
    app.service.mine(&id, Kind::Rules, question).await
}

/// Count itemsets or rules
///
/// It keeps no results, so it can count far more than would fit in memory. It needs a threshold.
#[utoipa::path(get, path = "/v1/datasets/{id}/counts", tag = "Mining",
    responses((status = 200, description = "How many there are, of each length.", body = Counts)))]
pub async fn count_results(app: State, Id(id): Id, question: Question) -> Result<RawJson> {
    app.service.count(&id, question).await.map(RawJson)
}

impl IntoResponse for View {
    fn into_response(self) -> Response {
        match self {
            Self::Page(page) => RawJson(page).into_response(),
            Self::Stream { chunks, content_type, file_name } => {
                let disposition = format!("attachment; filename=\"{file_name}\"");
                let body = Body::from_stream(stream::try_unfold(chunks, next_chunk));
                ([(CONTENT_TYPE, content_type), (CONTENT_DISPOSITION, &disposition)], body).into_response()
            }
        }
    }
}

/// An error here breaks the transfer, so that a part cannot pass for the whole.
async fn next_chunk(mut chunks: Chunks) -> Result<Option<(Vec<u8>, Chunks)>> {
    let chunk = chunks
        .next()
        .await
        .inspect_err(|error| tracing::warn!(error = error.to_string(), "a stream broke off"));
    Ok(chunk?.map(|chunk| (chunk, chunks)))
}
