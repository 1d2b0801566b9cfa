//! Uploading, listing and deleting datasets.

use super::RawJson;
use crate::error::Result;
use crate::http::request::Id;
use crate::http::{State, body};
use crate::page::Page;
use crate::service::{Outcome, Question, Upload};
use crate::store::DatasetInfo;
use axum::Json;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::{CONNECTION, LOCATION};
use axum::response::{IntoResponse, Response};

/// Upload a dataset
///
/// The body is the file itself, whatever its `Content-Type`, or a form with a `file` part. Delimited text,
/// JSON, NDJSON, xlsx, Parquet, ARFF and SPMF are read, also when packed with gzip or zstd. Every reading
/// parameter overrides a guess.
#[utoipa::path(post, path = "/v1/datasets", tag = "Datasets", responses(
    (status = 201, description = "It is on disk.", body = DatasetInfo,
        headers(("Location" = String, description = "The path of the dataset."))),
    (status = 200, description = "How it would be read, for `dry_run`.", body = DatasetInfo),
))]
pub async fn create_dataset(app: State, question: Question, request: Request) -> Result<Response> {
    receive(&app, app.service.begin_upload(None, &question.params)?, request).await
}

/// Create or replace a dataset
///
/// Readers see the old version or the new one, never a mix. The old one's jobs are removed.
#[utoipa::path(put, path = "/v1/datasets/{id}", tag = "Datasets", responses(
    (status = 201, description = "It is new, and on disk.", body = DatasetInfo,
        headers(("Location" = String, description = "The path of the dataset."))),
    (status = 200, description = "It has replaced the old one, or this was a `dry_run`.", body = DatasetInfo),
))]
pub async fn put_dataset(app: State, Id(id): Id, question: Question, request: Request) -> Result<Response> {
    receive(&app, app.service.begin_upload(Some(&id), &question.params)?, request).await
}

/// List the datasets
#[utoipa::path(get, path = "/v1/datasets", tag = "Datasets",
    responses((status = 200, description = "A page, in order of id.", body = Page<DatasetInfo>)))]
pub async fn list_datasets(app: State, question: Question) -> Result<RawJson> {
    app.service.datasets(&question).await.map(RawJson)
}

/// Describe a dataset
#[utoipa::path(get, path = "/v1/datasets/{id}", tag = "Datasets",
    responses((status = 200, description = "Its size, and how it was read.", body = DatasetInfo)))]
pub async fn get_dataset(app: State, Id(id): Id, _: Question) -> Result<RawJson> {
    app.service.dataset(&id).await.map(RawJson)
}

/// Delete a dataset and its jobs
#[utoipa::path(delete, path = "/v1/datasets/{id}", tag = "Datasets",
    responses((status = 204, description = "It is gone.")))]
pub async fn delete_dataset(app: State, Id(id): Id, _: Question) -> Result<StatusCode> {
    app.service.clone().delete_dataset(id).await.map(|()| StatusCode::NO_CONTENT)
}

async fn receive(app: &State, mut upload: Upload, request: Request) -> Result<Response> {
    body::receive_file(app, request, &mut upload.spool).await?;
    // A connection keeps the buffer that a large body has grown, and that is no longer in the budget.
    let close = (upload.spool.bytes() > body::READ_BYTES as u64).then_some([(CONNECTION, "close")]);
    let (dataset, outcome) = app.service.clone().finish_upload(upload).await?;
    let answer = match outcome {
        Outcome::Created => {
            (StatusCode::CREATED, [(LOCATION, format!("/v1/datasets/{}", dataset.id))], Json(dataset))
                .into_response()
        }
        Outcome::Replaced | Outcome::DryRun => Json(dataset).into_response(),
    };
    Ok((close, answer).into_response())
}
