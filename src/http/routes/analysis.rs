//! Questions about a dataset that need no threshold.

use super::RawJson;
use crate::http::State;
use crate::http::problem::Answer;
use crate::http::public::{self, PublicRecommendations, Visitor};
use crate::http::request::Id;
use crate::http::route::Route;
use crate::service::Question;
use axum::http::Method;
use axum::http::header::{CACHE_CONTROL, VARY};
use axum::response::IntoResponse;
use axum::{Extension, Json};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::analysis::{
    self, Evaluation, Insights, ItemCount, Lengths, Recommendations, Transaction,
};
use basketry_engine::analysis::{
    EVALUATE_PARAMS, INSIGHTS_PARAMS, ITEMS_PARAMS, RECOMMEND_PARAMS, TRANSACTIONS_PARAMS,
};
use basketry_engine::dataset::Dataset;
use basketry_engine::dataset::FILTER_PARAMS;
use basketry_engine::page::Page;
use basketry_engine::params::Params;
use schemars::JsonSchema;
use serde::Serialize;

pub fn routes() -> Vec<Route> {
    vec![
        Route::new(Method::GET, "/v1/datasets/{id}/items", list_items, "List a dataset's items")
            .takes(ITEMS_PARAMS)
            .answers::<Page<ItemCount>>(200, "A page, most frequent first."),
        Route::new(
            Method::GET,
            "/v1/datasets/{id}/transactions",
            list_transactions,
            "List a dataset's transactions",
        )
        .takes(TRANSACTIONS_PARAMS)
        .answers::<Page<Transaction>>(200, "A page, in order of first appearance."),
        Route::new(Method::GET, "/v1/datasets/{id}/lengths", count_lengths, "Count transactions by length")
            .takes(FILTER_PARAMS)
            .answers::<Lengths>(200, "How many transactions hold each number of items."),
        Route::new(Method::GET, "/v1/datasets/{id}/evaluate", evaluate_rule, "Evaluate one rule")
            .about(
                "The rule need not be frequent. With `by`, it is also evaluated for each value of a column.",
            )
            .takes(EVALUATE_PARAMS)
            .answers::<Evaluation>(200, "The rule, with every measure."),
        Route::new(Method::GET, "/v1/datasets/{id}/insights", find_insights, "Find the rules worth a look")
            .about("A short, varied list of rules that are unlikely to be chance.")
            .takes(INSIGHTS_PARAMS)
            .answers::<Insights>(200, "A page, strongest first."),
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
        .takes(RECOMMEND_PARAMS)
        .answers::<RecommendationsAnswer>(200, "The best items, each with its reason."),
    ]
}

async fn list_items(app: State, Id(id): Id, question: Question) -> Answer<RawJson> {
    list(app, id, question, analysis::items).await
}

async fn list_transactions(app: State, Id(id): Id, question: Question) -> Answer<RawJson> {
    list(app, id, question, analysis::transactions).await
}

async fn count_lengths(app: State, Id(id): Id, question: Question) -> Answer<RawJson> {
    let lengths = app
        .service
        .analyse(&id, question, |dataset, question, work| analysis::lengths(dataset, &question.params, work));
    Ok(RawJson(lengths.await?))
}

async fn evaluate_rule(app: State, Id(id): Id, question: Question) -> Answer<RawJson> {
    let evaluation = app.service.analyse(&id, question, |dataset, question, work| {
        analysis::evaluate(dataset, &question.params, work)
    });
    Ok(RawJson(evaluation.await?))
}

async fn find_insights(app: State, Id(id): Id, question: Question) -> Answer<RawJson> {
    let insights = app.service.analyse(&id, question, |dataset, question, work| {
        let mut insights = analysis::insights(dataset, &question.params, work)?;
        insights.page.link(|offset| question.link(offset));
        Ok(insights)
    });
    Ok(RawJson(insights.await?))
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

async fn list<T: Serialize + 'static>(
    app: State,
    id: String,
    question: Question,
    list: fn(&Dataset, &Params, &Work) -> Result<Page<T>>,
) -> Answer<RawJson> {
    let page = app.service.analyse(&id, question, move |dataset, question, work| {
        let mut page = list(dataset, &question.params, work)?;
        page.link(|offset| question.link(offset));
        Ok(page)
    });
    Ok(RawJson(page.await?))
}
