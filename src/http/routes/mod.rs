//! The route table. One line gives a route its handler, its parameters and its place in the spec.

mod analysis;
mod datasets;
mod jobs;
mod mining;
mod status;

use super::App;
use super::request::Takes;
use crate::analysis::{
    EVALUATE_PARAMS, INSIGHTS_PARAMS, ITEMS_PARAMS, RECOMMEND_PARAMS, TRANSACTIONS_PARAMS,
};
use crate::dataset::FILTER_PARAMS;
use crate::export::VIEW_PARAMS;
use crate::ingest::READING_PARAMS;
use crate::page::PAGE_PARAMS;
use crate::params::Param;
use crate::query::{ITEMSET_KIND, KIND, MINING_PARAMS, RULE_PARAMS};
use crate::service::{DRY_RUN, ID, VERSION, WAIT};
use axum::body::Bytes;
use axum::http::HeaderValue;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Router};
use std::sync::Arc;
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter, UtoipaMethodRouterExt};
use utoipa_axum::routes;

/// A handler with its description, and the query parameters that it takes.
pub type Route = (UtoipaMethodRouter<Arc<App>>, &'static [&'static [Param]]);

/// The routes behind the key and the cross-site guard.
pub fn guarded() -> Vec<Route> {
    vec![
        (routes!(datasets::create_dataset), &[&[ID, DRY_RUN], READING_PARAMS]),
        (routes!(datasets::put_dataset), &[&[DRY_RUN], READING_PARAMS]),
        (routes!(datasets::list_datasets), &[PAGE_PARAMS]),
        (routes!(datasets::get_dataset), &[]),
        (routes!(datasets::delete_dataset), &[]),
        (
            routes!(mining::mine_itemsets),
            &[&[ITEMSET_KIND], MINING_PARAMS, VIEW_PARAMS, PAGE_PARAMS, &[VERSION]],
        ),
        (routes!(mining::mine_rules), &[MINING_PARAMS, RULE_PARAMS, VIEW_PARAMS, PAGE_PARAMS, &[VERSION]]),
        (routes!(mining::count_results), &[&[KIND], MINING_PARAMS, RULE_PARAMS, &[VERSION]]),
        (routes!(analysis::list_items), &[ITEMS_PARAMS, &[VERSION]]),
        (routes!(analysis::list_transactions), &[TRANSACTIONS_PARAMS, &[VERSION]]),
        (routes!(analysis::count_lengths), &[FILTER_PARAMS, &[VERSION]]),
        (routes!(analysis::evaluate_rule), &[EVALUATE_PARAMS, &[VERSION]]),
        (routes!(analysis::find_insights), &[INSIGHTS_PARAMS, &[VERSION]]),
        (routes!(analysis::recommend_items), &[RECOMMEND_PARAMS, &[VERSION]]),
        (routes!(jobs::submit_job), &[]),
        (routes!(jobs::list_jobs), &[PAGE_PARAMS]),
        (routes!(jobs::get_job), &[&[WAIT]]),
        (routes!(jobs::delete_job), &[]),
        (routes!(jobs::get_job_results), &[VIEW_PARAMS, PAGE_PARAMS]),
        (routes!(jobs::cancel_job), &[]),
        (routes!(status::get_metrics), &[]),
    ]
}

pub fn open() -> Vec<Route> {
    vec![(routes!(status::get_health), &[])]
}

pub fn router(routes: Vec<Route>) -> Router<Arc<App>> {
    let add = |router: OpenApiRouter<_>, (handler, params): Route| {
        router.routes(handler.layer(Extension(Takes(params))))
    };
    routes.into_iter().fold(OpenApiRouter::default(), add).into()
}

/// JSON that is already text.
struct RawJson(Bytes);

impl IntoResponse for RawJson {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, HeaderValue::from_static("application/json"))], self.0).into_response()
    }
}
