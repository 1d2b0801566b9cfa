//! What the binary carries for people: the dashboard, the example data and the spec's browser.

use super::{App, problem, spec};
use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::http::{HeaderValue, Uri};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use rust_embed::Embed;
use std::sync::{Arc, LazyLock};
use tower_http::set_header::SetResponseHeaderLayer;
use utoipa_swagger_ui::Config;

#[derive(Embed)]
#[folder = "web/"]
struct Dashboard;

const EXAMPLE: &[u8] = include_bytes!("../../examples/groceries.csv");
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";
/// Swagger UI styles its elements inline, and has its icons in its style sheet.
const DOCS_POLICY: &str =
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'";

static SPEC: LazyLock<String> = LazyLock::new(spec::yaml);

pub fn router() -> Router<Arc<App>> {
    let header = |name, value| SetResponseHeaderLayer::if_not_present(name, HeaderValue::from_static(value));
    Router::new()
        .route("/", get(dashboard))
        .route("/assets/{*path}", get(dashboard))
        .route("/example.csv", get(([(CONTENT_TYPE, "text/csv; charset=utf-8")], EXAMPLE)))
        .route("/openapi.yaml", get(async || ([(CONTENT_TYPE, "application/yaml")], SPEC.as_str())))
        .route("/docs", get(docs_index))
        .route("/docs/", get(Redirect::permanent("../docs")))
        .route("/docs/{*path}", get(docs))
        .layer(header(CONTENT_SECURITY_POLICY, POLICY))
        .layer(header(CACHE_CONTROL, "no-cache"))
}

async fn dashboard(uri: Uri) -> Response {
    match Dashboard::get(uri.path().strip_prefix("/assets/").unwrap_or("index.html")) {
        Some(file) => ([(CONTENT_TYPE, file.metadata.mimetype().to_owned())], file.data).into_response(),
        None => problem::no_route(uri).await.into_response(),
    }
}

async fn docs_index() -> impl IntoResponse {
    ([(CONTENT_SECURITY_POLICY, DOCS_POLICY)], Html(include_str!("docs.html")))
}

/// Swagger UI's own files. Without a validator it makes no request to another host.
async fn docs(uri: Uri) -> Response {
    let config = Arc::new(Config::new(["/openapi.yaml"]).use_base_layout().validator_url("none"));
    match utoipa_swagger_ui::serve(&uri.path()["/docs/".len()..], config).ok().flatten() {
        Some(file) => ([(CONTENT_TYPE, file.content_type)], file.bytes).into_response(),
        None => problem::no_route(uri).await.into_response(),
    }
}
