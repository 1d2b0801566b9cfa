//! Questions about a dataset that need no threshold.

use super::RawJson;
use crate::analysis::{self, Evaluation, Insights, ItemCount, Lengths, Recommendations, Transaction};
use crate::budget::Work;
use crate::dataset::Dataset;
use crate::error::Result;
use crate::http::State;
use crate::http::request::Id;
use crate::page::Page;
use crate::params::Params;
use crate::service::Question;
use axum::Json;
use serde::Serialize;

/// List a dataset's items
#[utoipa::path(get, path = "/v1/datasets/{id}/items", tag = "Analysis",
    responses((status = 200, description = "A page, most frequent first.", body = Page<ItemCount>)))]
pub async fn list_items(app: State, Id(id): Id, question: Question) -> Result<RawJson> {
    list(app, id, question, analysis::items).await
}

/// List a dataset's transactions
#[utoipa::path(get, path = "/v1/datasets/{id}/transactions", tag = "Analysis",
    responses((status = 200, description = "A page, in order of first appearance.", body = Page<Transaction>)))]
pub async fn list_transactions(app: State, Id(id): Id, question: Question) -> Result<RawJson> {
    list(app, id, question, analysis::transactions).await
}

/// Count transactions by length
#[utoipa::path(get, path = "/v1/datasets/{id}/lengths", tag = "Analysis",
    responses((status = 200, description = "How many transactions hold each number of items.", body = Lengths)))]
pub async fn count_lengths(app: State, Id(id): Id, question: Question) -> Result<RawJson> {
    let lengths = app
        .service
        .analyse(&id, question, |dataset, question, work| analysis::lengths(dataset, &question.params, work));
    lengths.await.map(RawJson)
}

/// Evaluate one rule
///
/// The rule need not be frequent. With `by`, it is also evaluated for each value of a column.
#[utoipa::path(get, path = "/v1/datasets/{id}/evaluate", tag = "Analysis",
    responses((status = 200, description = "The rule, with every measure.", body = Evaluation)))]
pub async fn evaluate_rule(app: State, Id(id): Id, question: Question) -> Result<RawJson> {
    let evaluation = app.service.analyse(&id, question, |dataset, question, work| {
        analysis::evaluate(dataset, &question.params, work)
    });
    evaluation.await.map(RawJson)
}

/// Find the rules worth a look
///
/// A short, varied list of rules that are unlikely to be chance.
#[utoipa::path(get, path = "/v1/datasets/{id}/insights", tag = "Analysis",
    responses((status = 200, description = "A page, strongest first.", body = Insights)))]
pub async fn find_insights(app: State, Id(id): Id, question: Question) -> Result<RawJson> {
    let insights = app.service.analyse(&id, question, |dataset, question, work| {
        let mut insights = analysis::insights(dataset, &question.params, work)?;
        insights.page.link(|offset| question.link(offset));
        Ok(insights)
    });
    insights.await.map(RawJson)
}

/// Recommend items for a cart
#[utoipa::path(get, path = "/v1/datasets/{id}/recommendations", tag = "Analysis",
    responses((status = 200, description = "The best items, each with its reason.", body = Recommendations)))]
pub async fn recommend_items(app: State, Id(id): Id, question: Question) -> Result<Json<Recommendations>> {
    app.service.recommend(&id, question).await.map(Json)
}

async fn list<T: Serialize + 'static>(
    app: State,
    id: String,
    question: Question,
    list: fn(&Dataset, &Params, &Work) -> Result<Page<T>>,
) -> Result<RawJson> {
    let page = app.service.analyse(&id, question, move |dataset, question, work| {
        let mut page = list(dataset, &question.params, work)?;
        page.link(|offset| question.link(offset));
        Ok(page)
    });
    page.await.map(RawJson)
}
