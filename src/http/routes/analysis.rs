//! Questions about a dataset that need no threshold.

use super::RawJson;
use crate::http::State;
use crate::http::problem::Answer;
use crate::http::public::{self, PublicRecommendations, Visitor};
use crate::http::request::Id;
use crate::http::route::Route;
use crate::service::{Delivery, Question};
use axum::http::Method;
use axum::http::header::{CACHE_CONTROL, VARY};
use axum::response::IntoResponse;
use axum::{Extension, Json};
use basketry_engine::analysis::{
    AddUp, Compare, ComparisonSummary, CountLengths, Difference, Evaluate, Evaluation, FindInsights, Insight,
    InsightSummary, ItemCount, LengthDistribution, ListItems, ListTransactions, Recommend, Recommendations,
    Totals, Transaction,
};
use basketry_engine::page::{LIMIT, OFFSET, PAGE_PARAMS, Page, Paging, SummarizedPage};
use basketry_engine::params::{Param, Parameters};
use schemars::JsonSchema;
use serde::Serialize;

pub fn routes() -> Vec<Route> {
    vec![
        Route::new(Method::GET, "/v1/datasets/{id}/items", list_items, "List a dataset's items")
            .takes(&ListItems::params()).takes(PAGE_PARAMS)
            .lists::<Page<ItemCount>>("A page, most frequent first."),
        Route::new(
            Method::GET,
            "/v1/datasets/{id}/transactions",
            list_transactions,
            "List a dataset's transactions",
        )
        .takes(&ListTransactions::params()).takes(PAGE_PARAMS)
        .lists::<Page<Transaction>>("A page, in order of first appearance."),
        Route::new(Method::GET, "/v1/datasets/{id}/lengths", count_lengths, "Count transactions by length")
            .takes(&CountLengths::params())
            .answers::<LengthDistribution>(200, "How many transactions hold each number of items."),
        Route::new(Method::GET, "/v1/datasets/{id}/totals", add_up, "Count transactions and add up their value")
            .about("With `by`, also for each month, store or other value of a column.")
            .takes(&AddUp::params())
            .answers::<Totals>(200, "The totals."),
        Route::new(Method::GET, "/v1/datasets/{id}/evaluate", evaluate_rule, "Evaluate one rule")
            .about(
                "The rule need not be frequent. With `by`, it is also evaluated for each value of a column.",
            )
            .takes(&Evaluate::params())
            .answers::<Evaluation>(200, "The rule, with every measure."),
        Route::new(Method::GET, "/v1/datasets/{id}/compare", compare, "Compare two sets of transactions")
            .about("The rules or itemsets that differ between two periods, stores or segments, counted exactly in both.")
            .takes(&Compare::params()).takes(PAGE_PARAMS)
            .lists::<SummarizedPage<Difference, ComparisonSummary>>("A page, the surest differences first."),
        Route::new(Method::GET, "/v1/datasets/{id}/insights", find_insights, "Find the rules worth a look")
            .about("A short, varied list of rules that are unlikely to be chance.")
            .takes(&FindInsights::params()).takes(&[Param { about: "Rules on the page; 20 by default.", ..LIMIT }, OFFSET])
            .lists::<SummarizedPage<Insight, InsightSummary>>("A page, strongest first."),
        Route::new(
            Method::GET,
            "/v1/datasets/{id}/recommendations",
            recommend_items,
            "Recommend items for a cart",
        )
        .about(
            "For a dataset named by `--public-dataset`, it needs no key if it has only `item` and a `limit` of at \
             most 20. The rows then hold only `item` and `score`.",
        )
        .takes(&Recommend::params())
        .answers::<RecommendationsAnswer>(200, "The best items, each with its reason."),
    ]
}

async fn list_items(app: State, Id(id): Id, question: Question) -> Answer<Delivery> {
    Ok(app.service.list::<ListItems, _, _>(&id, question, Paging::USUAL_LIMIT).await?)
}

async fn list_transactions(app: State, Id(id): Id, question: Question) -> Answer<Delivery> {
    Ok(app.service.list::<ListTransactions, _, _>(&id, question, Paging::USUAL_LIMIT).await?)
}

async fn count_lengths(app: State, Id(id): Id, question: Question) -> Answer<RawJson> {
    Ok(RawJson(app.service.analyse::<CountLengths>(&id, question).await?))
}

async fn add_up(app: State, Id(id): Id, question: Question) -> Answer<RawJson> {
    Ok(RawJson(app.service.analyse::<AddUp>(&id, question).await?))
}

async fn evaluate_rule(app: State, Id(id): Id, question: Question) -> Answer<RawJson> {
    Ok(RawJson(app.service.analyse::<Evaluate>(&id, question).await?))
}

async fn compare(app: State, Id(id): Id, question: Question) -> Answer<Delivery> {
    Ok(app.service.list::<Compare, _, _>(&id, question, Paging::USUAL_LIMIT).await?)
}

async fn find_insights(app: State, Id(id): Id, question: Question) -> Answer<Delivery> {
    Ok(app.service.list::<FindInsights, _, _>(&id, question, 20).await?)
}

/// The first with a key, and the second for a public dataset without one.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum RecommendationsAnswer {
    Full(Recommendations),
    Public(PublicRecommendations),
}

async fn recommend_items(
    app: State,
    Id(id): Id,
    visitor: Option<Extension<Visitor>>,
    question: Question,
) -> Answer<impl IntoResponse> {
    let found = app.service.recommend(&id, question).await;
    let answer = match visitor {
        Some(_) => RecommendationsAnswer::Public(found.map_err(public::conceal)?.into()),
        None => RecommendationsAnswer::Full(found?),
    };
    // One URL has two answers, and a cache in front must never give a visitor the full one.
    let private = visitor.is_none().then_some([(CACHE_CONTROL, "private")]);
    Ok((private, [(VARY, "authorization")], Json(answer)))
}
