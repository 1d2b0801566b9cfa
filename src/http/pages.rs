//! What the binary carries for people: the dashboard, the example data and the spec's browser.

use super::{App, State, problem, spec};
use axum::Router;
use axum::body::Bytes;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::http::{HeaderValue, Uri};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use rust_embed::Embed;
use std::sync::{Arc, OnceLock};
use tower_http::set_header::SetResponseHeaderLayer;
use utoipa_swagger_ui::Config;

#[derive(Embed)]
#[folder = "web/"]
struct Dashboard;

const EXAMPLE: &[u8] = include_bytes!("../../examples/groceries.csv");
/// The dashboard's example, which has times, prices and categories.
const DATED_EXAMPLE: &[u8] = include_bytes!("../../examples/orders.csv");
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";
/// Swagger UI styles its elements inline, and has its icons in its style sheet.
const DOCS_POLICY: &str =
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'";

pub fn router(base_path: &str) -> Router<Arc<App>> {
    let header = |name, value| SetResponseHeaderLayer::if_not_present(name, HeaderValue::from_static(value));
    let at = |path| format!("{base_path}{path}");
    // The pages' own links all start with a slash.
    let page = |html: &str| Html(Bytes::from(html.replace("=\"/", &format!("=\"{base_path}/"))));
    let dashboard = get(page(include_str!("../../web/index.html")));
    let docs = get(([(CONTENT_SECURITY_POLICY, DOCS_POLICY)], page(include_str!("docs.html"))));
    let made = Arc::new(OnceLock::new());
    let spec = move |app: State| async move {
        let yaml = made.get_or_init(|| Bytes::from(spec::yaml(app.base_path())));
        ([(CONTENT_TYPE, "application/yaml")], yaml.clone())
    };
    let mut router = Router::new();
    if !base_path.is_empty() {
        router = router.route(base_path, dashboard.clone());
    }
    router
        .route(&at("/"), dashboard)
        .route(&at("/assets/{*path}"), get(dashboard_file))
        .route(&at("/example.csv"), get(([(CONTENT_TYPE, "text/csv; charset=utf-8")], EXAMPLE)))
        .route(&at("/orders.csv"), get(([(CONTENT_TYPE, "text/csv; charset=utf-8")], DATED_EXAMPLE)))
        .route(&at("/openapi.yaml"), get(spec))
        .route(&at("/docs"), docs)
        .route(&at("/docs/"), get(Redirect::permanent("../docs")))
        .route(&at("/docs/{*path}"), get(docs_file))
        .layer(header(CONTENT_SECURITY_POLICY, POLICY))
        .layer(header(CACHE_CONTROL, "no-cache"))
}

async fn dashboard_file(app: State, uri: Uri) -> Response {
    match Dashboard::get(&uri.path()[app.base_path().len() + "/assets/".len()..]) {
        Some(file) => ([(CONTENT_TYPE, file.metadata.mimetype().to_owned())], file.data).into_response(),
        None => problem::no_route(app, uri).await.into_response(),
    }
}

/// Swagger UI's own files. Without a validator it makes no request to another host.
async fn docs_file(app: State, uri: Uri) -> Response {
    let spec = format!("{}/openapi.yaml", app.base_path());
    let config = Arc::new(Config::new([spec]).use_base_layout().validator_url("none"));
    let name = &uri.path()[app.base_path().len() + "/docs/".len()..];
    match utoipa_swagger_ui::serve(name, config).ok().flatten() {
        Some(file) => ([(CONTENT_TYPE, file.content_type)], file.bytes).into_response(),
        None => problem::no_route(app, uri).await.into_response(),
    }
}
