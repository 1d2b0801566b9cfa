//! Uploading, listing and deleting datasets.

use super::RawJson;
use crate::http::problem::Answer;
use crate::http::request::Id;
use crate::http::route::{Body, Route};
use crate::http::{State, body};
use crate::service::{DRY_RUN, ID, UPLOAD};
use crate::service::{NewDataset, Outcome, Question, Source, Upload};
use crate::store::{DatasetInfo, Spool};
use axum::Json;
use axum::body::HttpBody;
use axum::extract::Request;
use axum::http::Method;
use axum::http::StatusCode;
use axum::http::header::{CONNECTION, HeaderName, LOCATION};
use axum::response::{IntoResponse, Response};
use basketry_engine::page::PAGE_PARAMS;
use basketry_engine::page::Page;
use basketry_formats::read::READING_PARAMS;
use serde::Serialize;

pub fn routes() -> Vec<Route> {
    vec![
Route::new(Method::POST, "/v1/datasets", create_dataset, "Upload a dataset").about("The body is the file itself, whatever its `Content-Type`, or a form with a `file` part. Delimited text, \
                 JSON, NDJSON, xlsx, Parquet, ARFF and SPMF are read, also when packed with gzip or zstd. Every reading \
                 parameter overrides a guess.").takes(&[ID, DRY_RUN, UPLOAD]).takes(READING_PARAMS).receives(Body::File).answers::<DatasetInfo>(201, "It is on disk.").answers::<DatasetInfo>(200, "How it would be read, for `dry_run`."),
Route::new(Method::PUT, "/v1/datasets/{id}", put_dataset, "Create or replace a dataset").about("Readers see the old version or the new one, never a mix. The old one's parts and jobs are removed, and its table of products stays.").takes(&[DRY_RUN, UPLOAD]).takes(READING_PARAMS).receives(Body::File).answers::<DatasetInfo>(201, "It is new, and on disk.").answers::<DatasetInfo>(200, "It has replaced the old one, or this was a `dry_run`."),
Route::new(Method::GET, "/v1/datasets", list_datasets, "List the datasets").takes(PAGE_PARAMS).answers::<Page<DatasetInfo>>(200, "A page, in order of id."),
Route::new(Method::GET, "/v1/datasets/{id}", get_dataset, "Describe a dataset").answers::<DatasetInfo>(200, "Its size, and how it was read."),
Route::new(Method::DELETE, "/v1/datasets/{id}", delete_dataset, "Delete a dataset and its jobs").ends(204, "It is gone."),
]
}

async fn create_dataset(app: State, question: Question, request: Request) -> Answer<Response> {
    store(&app, app.service.begin_upload(None, &question.params)?, request).await
}

async fn put_dataset(app: State, Id(id): Id, question: Question, request: Request) -> Answer<Response> {
    store(&app, app.service.begin_upload(Some(&id), &question.params)?, request).await
}

async fn list_datasets(app: State, question: Question) -> Answer<RawJson> {
    Ok(RawJson(app.service.datasets(&question).await?))
}

async fn get_dataset(app: State, Id(id): Id, _: Question) -> Answer<RawJson> {
    Ok(RawJson(app.service.dataset(&id).await?))
}

async fn delete_dataset(app: State, Id(id): Id, _: Question) -> Answer<StatusCode> {
    app.service.clone().delete_dataset(id).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn store(app: &State, mut upload: Upload<NewDataset>, request: Request) -> Answer<Response> {
    let close = receive(app, &mut upload, request).await?;
    let (dataset, outcome) = app.service.clone().finish_upload(upload).await?;
    let path = format!("{}/v1/datasets/{}", app.base_path(), dataset.id);
    Ok((close, stored(dataset, outcome, path)).into_response())
}

/// Spools the body of `request`, and gives the header that its answer needs, if any.
pub(super) async fn receive<Aim>(app: &State, upload: &mut Upload<Aim>, request: Request) -> Answer<Closing> {
    match &mut upload.source {
        Source::Body(spool) => {
            upload.options.charset = body::receive_file(app, request, spool).await?;
            Ok(closing(spool))
        }
        Source::Kept(_) if request.body().size_hint().exact() == Some(0) => Ok(None),
        Source::Kept(_) => Err(UPLOAD.invalid("names the file, so the request cannot have a body").into()),
    }
}

type Closing = Option<[(HeaderName, &'static str); 1]>;

/// A connection keeps the buffer that a large body has grown, and that is no longer in the budget.
pub(super) fn closing(spool: &Spool) -> Closing {
    (spool.bytes() > body::READ_BYTES as u64).then_some([(CONNECTION, "close")])
}

/// The answer to an upload whose `path` may be new.
pub(super) fn stored(info: impl Serialize, outcome: Outcome, path: String) -> Response {
    match outcome {
        Outcome::Created => (StatusCode::CREATED, [(LOCATION, path)], Json(info)).into_response(),
        Outcome::Replaced | Outcome::DryRun => Json(info).into_response(),
    }
}
