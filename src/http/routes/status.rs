//! Routes for whatever watches the service.

use crate::http::State;
use crate::http::route::Route;
use crate::service::Question;
use axum::Json;
use axum::http::Method;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use schemars::JsonSchema;
use serde::Serialize;

pub fn health() -> Route {
    Route::new(Method::GET, "/health", get_health, "Check that the service is alive")
        .answers::<Health>(200, "It is.")
}

pub fn metrics() -> Route {
    Route::new(Method::GET, "/metrics", get_metrics, "Read the metrics")
        .ends(200, "Prometheus text.")
        .media(&["text/plain"])
}

#[derive(Serialize, JsonSchema)]
pub struct Health {
    status: &'static str,
    /// The version of Basketry.
    version: &'static str,
}

async fn get_health(_: Question) -> Json<Health> {
    Json(Health { status: "ok", version: env!("CARGO_PKG_VERSION") })
}

async fn get_metrics(app: State, _: Question) -> impl IntoResponse {
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], app.metrics.render(app.service.vitals()))
}
