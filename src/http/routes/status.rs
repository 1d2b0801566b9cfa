//! Routes for whatever watches the service.

use crate::http::State;
use crate::service::Question;
use axum::Json;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct Health {
    status: &'static str,
    /// The version of Basketry.
    version: &'static str,
}

/// Check that the service is alive
#[utoipa::path(get, path = "/health", tag = "Service", security(()),
    responses((status = 200, description = "It is.", body = Health)))]
pub async fn get_health(_: Question) -> Json<Health> {
    Json(Health { status: "ok", version: env!("CARGO_PKG_VERSION") })
}

/// Read the metrics
#[utoipa::path(get, path = "/metrics", tag = "Service",
    responses((status = 200, description = "Prometheus text.", body = String)))]
pub async fn get_metrics(app: State, _: Question) -> impl IntoResponse {
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], app.metrics.render(app.service.vitals()))
}
