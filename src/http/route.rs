//! One route's declaration, which gives it its handler, its parameters and its place in the spec.

use super::App;
use super::request::Takes;
use axum::Extension;
use axum::handler::Handler;
use axum::http::Method;
use axum::routing::{MethodRouter, on};
use basketry_engine::params::Param;
use basketry_formats::write::{LISTING_FORMAT, OutputFormat};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use std::sync::Arc;

pub struct Route {
    pub method: Method,
    pub path: &'static str,
    /// The handler's name, which is the operation's id in the spec.
    pub name: &'static str,
    pub summary: &'static str,
    pub about: &'static str,
    pub params: Vec<Param>,
    pub body: Body,
    pub replies: Vec<Reply>,
    handler: MethodRouter<Arc<App>>,
}

/// What a request sends.
pub enum Body {
    Nothing,
    File,
    /// A JSON object whose fields are these parameters.
    Fields(Vec<Param>),
}

/// One way in which a request succeeds.
pub struct Reply {
    pub status: u16,
    pub about: &'static str,
    pub json: Option<fn(&mut SchemaGenerator) -> Schema>,
    /// Media types besides JSON.
    pub media: Vec<&'static str>,
}

impl Route {
    pub fn new<H, T: 'static>(method: Method, path: &'static str, handler: H, summary: &'static str) -> Self
    where
        H: Handler<T, Arc<App>>,
    {
        Self {
            handler: on(method.clone().try_into().expect("the method is a usual one"), handler),
            name: std::any::type_name::<H>().rsplit("::").next().unwrap_or_default(),
            about: "",
            params: Vec::new(),
            body: Body::Nothing,
            replies: Vec::new(),
            method,
            path,
            summary,
        }
    }

    pub fn about(self, about: &'static str) -> Self {
        Self { about, ..self }
    }

    /// Adds query parameters. A request with any others is refused.
    pub fn takes(mut self, params: &[Param]) -> Self {
        self.params.extend(params);
        self
    }

    pub fn receives(self, body: Body) -> Self {
        Self { body, ..self }
    }

    /// Adds a reply whose body is a `T` as JSON.
    pub fn answers<T: JsonSchema>(mut self, status: u16, about: &'static str) -> Self {
        self.replies.push(Reply {
            status,
            about,
            json: Some(SchemaGenerator::subschema_for::<T>),
            media: Vec::new(),
        });
        self
    }

    /// Adds a reply with no JSON body.
    pub fn ends(mut self, status: u16, about: &'static str) -> Self {
        self.replies.push(Reply { status, about, json: None, media: Vec::new() });
        self
    }

    /// Lets the last reply have these media types.
    pub fn media(mut self, media: &[&'static str]) -> Self {
        self.replies.last_mut().expect("a reply was added").media.extend(media);
        self
    }

    /// Lets the last reply be a stream in the formats of every table, or in `others`.
    pub fn streams(self, others: &[OutputFormat]) -> Self {
        let media_type = |format: &OutputFormat| format.content_type().trim_end_matches("; charset=utf-8");
        self.media(&Vec::from_iter(OutputFormat::TABULAR.iter().chain(others).map(media_type)))
    }

    /// Adds a reply that is a page `T` of a listing, or all of it in another `format`.
    pub fn lists<T: JsonSchema>(self, about: &'static str) -> Self {
        self.takes(&[LISTING_FORMAT]).answers::<T>(200, about).streams(&[])
    }

    pub fn into_handler(self) -> MethodRouter<Arc<App>> {
        self.handler.layer(Extension(Takes(self.params.into())))
    }
}
