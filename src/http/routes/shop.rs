//! Recommendations for a whole shop: a table of them, and a test of them.

use super::RawJson;
use crate::http::State;
use crate::http::problem::Answer;
use crate::http::request::Id;
use crate::http::route::Route;
use crate::service::{Delivery, FROM_ITEM, Question};
use axum::http::Method;
use basketry_engine::analysis::{Backtest, HitRates, ListRelated, RelatedItem, RelatedSummary};
use basketry_engine::page::{PAGE_PARAMS, SummarizedPage};
use basketry_engine::params::Parameters;

pub fn routes() -> Vec<Route> {
    vec![
        Route::new(Method::GET, "/v1/datasets/{id}/related", list_related, "List what each item is bought with")
            .about("For every item, the first recommendations for a cart of it alone that have a reason.")
            .takes(&ListRelated::params())
            .takes(&[FROM_ITEM])
            .takes(PAGE_PARAMS)
            .lists::<SummarizedPage<RelatedItem, RelatedSummary>>("A page, by item and then by rank."),
        Route::new(Method::GET, "/v1/datasets/{id}/backtest", run_backtest, "Test the recommendations")
            .about("Recommendations are learnt without some transactions, and asked for an item hidden from each.")
            .takes(&Backtest::params())
            .answers::<HitRates>(200, "How often the hidden item was found."),
    ]
}

async fn list_related(app: State, Id(id): Id, question: Question) -> Answer<Delivery> {
    Ok(app.service.related(&id, question).await?)
}

async fn run_backtest(app: State, Id(id): Id, question: Question) -> Answer<RawJson> {
    Ok(RawJson(app.service.analyse::<Backtest>(&id, question).await?))
}
