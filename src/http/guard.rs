//! Who may call: keys, other sites' pages, and host names.

use super::observe::REQUEST_ID;
use super::problem::Answer;
use super::request::query;
use super::{State, public};
use axum::extract::Request;
use axum::http::header::{
    AUTHORIZATION, CONTENT_DISPOSITION, CONTENT_ENCODING, CONTENT_TYPE, HOST, LOCATION, ORIGIN, RETRY_AFTER,
};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, Method};
use axum::middleware::Next;
use axum::response::Response;
use basketry_base::error::Code;
use std::net::IpAddr;
use std::time::Duration;
use subtle::ConstantTimeEq;
use tower_http::cors::CorsLayer;

/// It has no `Debug`, so that the keys cannot end up in a log.
pub struct Access {
    pub api_key: Option<String>,
    pub read_key: Option<String>,
    /// The datasets whose recommendations need no key.
    pub public_datasets: Vec<String>,
    pub origins: Vec<HeaderValue>,
    /// Names that a request's `Host` may have, besides loopback ones; `None` allows any.
    pub hosts: Option<Vec<String>>,
}

impl Access {
    pub(super) fn cors(&self) -> Option<CorsLayer> {
        (!self.origins.is_empty()).then(|| {
            CorsLayer::new()
                .allow_origin(self.origins.clone())
                .allow_methods([Method::GET, Method::POST, Method::PUT, Method::DELETE])
                .allow_headers([AUTHORIZATION, CONTENT_TYPE, CONTENT_ENCODING, REQUEST_ID])
                .expose_headers([LOCATION, RETRY_AFTER, CONTENT_DISPOSITION, REQUEST_ID])
                .max_age(Duration::from_secs(600))
        })
    }
}

pub async fn key(app: State, mut request: Request, next: Next) -> Answer<Response> {
    let Access { api_key, read_key, public_datasets, .. } = &app.access;
    let credentials =
        request.headers().get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let sent =
        credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, key)| key.trim());
    let is_sent = |key: &Option<String>| {
        key.as_ref().zip(sent).is_some_and(|(key, sent)| key.as_bytes().ct_eq(sent.as_bytes()).into())
    };
    if api_key.is_none() && read_key.is_none() || is_sent(api_key) {
        return Ok(next.run(request).await);
    }
    if sent.is_none() && public::is_addressed(&request, app.base_path(), public_datasets) {
        let visitor = public::admit(&query(request.uri()))?;
        request.extensions_mut().insert(visitor);
        return Ok(next.run(request).await);
    }
    if !is_sent(read_key) {
        let detail = if sent.is_some() { "The key is not one of this service's" } else { "No key was sent" };
        return Err(Code::Unauthorized
            .because(detail)
            .hint("Send the header `Authorization: Bearer <key>`.")
            .into());
    }
    if !matches!(*request.method(), Method::GET | Method::HEAD) {
        return Err(Code::Forbidden
            .because("The read key allows only GET")
            .hint("Use the key from --api-key.")
            .into());
    }
    Ok(next.run(request).await)
}

/// A browser sends another site's requests even when it will hide the answers, so CORS alone is not enough.
pub async fn site(app: State, request: Request, next: Next) -> Answer<Response> {
    let headers = request.headers();
    let is_own = |origin: &HeaderValue| {
        let authority = origin.to_str().ok().and_then(|origin| origin.split_once("://"));
        authority.zip(headers.get(HOST)).is_some_and(|((_, authority), host)| authority == host)
    };
    let is_allowed = match (headers.get(ORIGIN), headers.get("sec-fetch-site").map(HeaderValue::as_bytes)) {
        (Some(origin), _) if app.access.origins.contains(origin) => true,
        // The browser's word holds even behind a proxy that changes `Host`.
        (_, Some(b"same-origin")) => true,
        (origin, None | Some(b"none")) => origin.is_none_or(is_own),
        _ => false,
    };
    if !is_allowed {
        let error = Code::Forbidden.because("The request comes from another site's page");
        return Err(error.hint("Allow that site with --cors-origin.").into());
    }
    Ok(next.run(request).await)
}

/// Another site can point its own name at this machine, and then passes for the same origin.
pub async fn host(app: State, request: Request, next: Next) -> Answer<Response> {
    if let Some((hosts, host)) = app.access.hosts.as_ref().zip(request.headers().get(HOST)) {
        let is_allowed = |sent: Authority| {
            let is_listed = |host: &String| {
                [sent.host(), sent.as_str()].iter().any(|sent| sent.eq_ignore_ascii_case(host))
            };
            is_loopback(sent.host()) || hosts.iter().any(is_listed)
        };
        if !Authority::try_from(host.as_bytes()).is_ok_and(is_allowed) {
            let error =
                Code::Forbidden.because(format!("This service does not answer to the `Host` {host:?}"));
            return Err(error.hint("Allow that name with --allow-host, or set --api-key.").into());
        }
    }
    Ok(next.run(request).await)
}

fn is_loopback(name: &str) -> bool {
    name.eq_ignore_ascii_case("localhost")
        || name.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
}
