//! The HTTP interface: routes, guards, the spec and the embedded pages. It holds no mining logic.

mod body;
mod connections;
mod guard;
mod metrics;
mod observe;
mod pages;
mod problem;
mod public;
mod request;
mod route;
mod routes;
mod server;
mod spec;

pub use guard::Access;
pub use server::serve;

use crate::service::Service;
use axum::Router;
use axum::middleware::from_fn_with_state;
use metrics::Metrics;
use std::sync::Arc;
use std::time::Duration;
use tower_http::catch_panic::CatchPanicLayer;

/// What the handlers share.
struct App {
    service: Arc<Service>,
    access: Access,
    metrics: Metrics,
    /// How long a client may send or take nothing before it is dropped.
    client_timeout: Duration,
}

impl App {
    /// What every path starts with: nothing, or a prefix like `/basketry`.
    fn base_path(&self) -> &str {
        &self.service.settings().base_path
    }
}

type State = axum::extract::State<Arc<App>>;

/// A request passes the layers from the last to the first.
fn router(app: Arc<App>) -> Router {
    let refusing_other_methods =
        |router: Router<_>| router.method_not_allowed_fallback(problem::wrong_method);
    let mut guarded = refusing_other_methods(routes::router(routes::guarded(), app.base_path()))
        .fallback(problem::no_route)
        .layer(from_fn_with_state(app.clone(), guard::key));
    if let Some(cors) = app.access.cors() {
        guarded = guarded.layer(cors);
    }
    let open = routes::router(routes::open(), app.base_path()).merge(pages::router(app.base_path()));
    refusing_other_methods(open)
        .merge(guarded.layer(from_fn_with_state(app.clone(), guard::site)))
        .layer(from_fn_with_state(app.clone(), guard::host))
        .layer(CatchPanicLayer::custom(problem::panicked))
        .layer(from_fn_with_state(app.clone(), observe::observe))
        .with_state(app)
}
