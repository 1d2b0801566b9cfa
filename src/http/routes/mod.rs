//! The route table.

mod analysis;
mod datasets;
mod jobs;
mod mining;
mod parts;
mod shop;
mod status;
mod uploads;

use super::App;
use super::route::Route;
use crate::service::VERSION;
use axum::Router;
use axum::body::Bytes;
use axum::http::HeaderValue;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use std::sync::Arc;

/// Routes, under the heading that they have in the spec.
pub type Section = (&'static str, Vec<Route>);

/// The routes behind the key and the cross-site guard.
pub fn guarded() -> Vec<Section> {
    let versioned = |routes: Vec<Route>| routes.into_iter().map(|route| route.takes(&[VERSION])).collect();
    vec![
        ("Datasets", datasets::routes()),
        ("Parts and products", parts::routes()),
        ("Kept uploads", uploads::routes()),
        ("Mining", versioned(mining::routes())),
        ("Analysis", versioned(analysis::routes())),
        ("Shop", versioned(shop::routes())),
        ("Jobs", jobs::routes()),
        ("Service", vec![status::metrics()]),
    ]
}

pub fn open() -> Vec<Section> {
    vec![("Service", vec![status::health()])]
}

pub fn router(sections: Vec<Section>, base_path: &str) -> Router<Arc<App>> {
    let routes = sections.into_iter().flat_map(|(_, routes)| routes);
    routes.fold(Router::new(), |router, route| {
        router.route(&format!("{base_path}{}", route.path), route.into_handler())
    })
}

/// JSON that is already text.
struct RawJson(Bytes);

impl IntoResponse for RawJson {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, HeaderValue::from_static("application/json"))], self.0).into_response()
    }
}
