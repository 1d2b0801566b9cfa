//! Searches that answer when their result is ready.

use super::RawJson;
use crate::http::State;
use crate::http::problem::Answer;
use crate::http::request::Id;
use crate::http::route::Route;
use crate::service::{Chunks, Delivery, Question};
use axum::body::Body;
use axum::http::Method;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use basketry_base::error::Result;
use basketry_engine::analysis::CountResults;
use basketry_engine::columns::{Itemset, Rule};
use basketry_engine::page::{PAGE_PARAMS, SummarizedPage};
use basketry_engine::params::Parameters;
use basketry_engine::query::{Kind, Query};
use basketry_engine::results::Counts;
use basketry_formats::write::{Output, OutputFormat, SearchSummary};
use futures_util::stream;

pub type ItemsetPage = SummarizedPage<Itemset, SearchSummary>;
pub type RulePage = SummarizedPage<Rule, SearchSummary>;

const PAGE_OR_STREAM: &str = "A page, or the whole result in another `format`.";
const ABOUT_ITEMSETS: &str = "Frequent, closed or maximal itemsets, or generators. Equal requests share one search, \
                              which stops when its last client hangs up.";
const ABOUT_COUNTS: &str = "It keeps no results, so it can count far more than would fit in memory. It needs a \
                            threshold. Under `most_frequent` it holds that many, and under `adjust` their p-values.";

pub fn routes() -> Vec<Route> {
    vec![
        Route::new(Method::GET, "/v1/datasets/{id}/itemsets", mine_itemsets, "Mine itemsets")
            .about(ABOUT_ITEMSETS)
            .takes(&Query::itemset_params())
            .takes(&Output::params())
            .takes(PAGE_PARAMS)
            .answers::<ItemsetPage>(200, PAGE_OR_STREAM)
            .streams(&[OutputFormat::Fimi]),
        Route::new(Method::GET, "/v1/datasets/{id}/rules", mine_rules, "Mine association rules")
            .takes(&Query::rule_params())
            .takes(&Output::params())
            .takes(PAGE_PARAMS)
            .answers::<RulePage>(200, PAGE_OR_STREAM)
            .streams(&[OutputFormat::Fimi, OutputFormat::Pmml]),
        Route::new(Method::GET, "/v1/datasets/{id}/counts", count_results, "Count itemsets or rules")
            .about(ABOUT_COUNTS)
            .takes(&CountResults::params())
            .answers::<Counts>(200, "How many there are, of each length."),
    ]
}

async fn mine_itemsets(app: State, Id(id): Id, question: Question) -> Answer<Delivery> {
    Ok(app.service.mine(&id, None, question).await?)
}

async fn mine_rules(app: State, Id(id): Id, question: Question) -> Answer<Delivery> {
    Ok(app.service.mine(&id, Some(Kind::Rules), question).await?)
}

async fn count_results(app: State, Id(id): Id, question: Question) -> Answer<RawJson> {
    Ok(RawJson(app.service.analyse::<CountResults>(&id, question).await?))
}

impl IntoResponse for Delivery {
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
