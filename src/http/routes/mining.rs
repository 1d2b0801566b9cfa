//! Searches that answer when their result is ready.

use super::RawJson;
use crate::http::State;
use crate::http::problem::Answer;
use crate::http::request::Id;
use crate::http::route::Route;
use crate::service::{Chunks, Question, View};
use axum::body::Body;
use axum::http::Method;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use basketry_base::error::Result;
use basketry_engine::page::PAGE_PARAMS;
use basketry_engine::query::{Counts, Kind};
use basketry_engine::query::{ITEMSET_KIND, KIND, MINING_PARAMS, RULE_PARAMS};
use basketry_formats::write::VIEW_PARAMS;
use basketry_formats::write::{ItemsetPage, RulePage};
use futures_util::stream;

pub fn routes() -> Vec<Route> {
    vec![
Route::new(Method::GET, "/v1/datasets/{id}/itemsets", mine_itemsets, "Mine itemsets").about("Frequent, closed or maximal itemsets, or generators. Equal requests share one search, which stops when \
                 its last client hangs up.").takes(&[ITEMSET_KIND]).takes(MINING_PARAMS).takes(VIEW_PARAMS).takes(PAGE_PARAMS).answers::<ItemsetPage>(200, "A page, or the whole result in another `format`.").media(&["application/x-ndjson", "text/csv", "text/plain"]),
Route::new(Method::GET, "/v1/datasets/{id}/rules", mine_rules, "Mine association rules").takes(MINING_PARAMS).takes(RULE_PARAMS).takes(VIEW_PARAMS).takes(PAGE_PARAMS).answers::<RulePage>(200, "A page, or the whole result in another `format`.").media(&["application/x-ndjson", "text/csv", "text/plain", "application/xml"]),
Route::new(Method::GET, "/v1/datasets/{id}/counts", count_results, "Count itemsets or rules").about("It keeps no results, so it can count far more than would fit in memory. It needs a threshold.").takes(&[KIND]).takes(MINING_PARAMS).takes(RULE_PARAMS).answers::<Counts>(200, "How many there are, of each length."),
]
}

async fn mine_itemsets(app: State, Id(id): Id, question: Question) -> Answer<View> {
    Ok(app.service.mine(&id, Kind::new(&question.params), question).await?)
}

async fn mine_rules(app: State, Id(id): Id, question: Question) -> Answer<View> {
    Ok(app.service.mine(&id, Kind::Rules, question).await?)
}

async fn count_results(app: State, Id(id): Id, question: Question) -> Answer<RawJson> {
    Ok(RawJson(app.service.count(&id, question).await?))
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
