//! Searches that are submitted now and read later.

use super::RawJson;
use crate::error::Result;
use crate::http::request::Id;
use crate::http::{State, body};
use crate::page::Page;
use crate::service::{Question, View};
use crate::store::JobInfo;
use axum::Json;
use axum::body::Body;
use axum::http::StatusCode;
use axum::http::header::LOCATION;
use axum::response::IntoResponse;

/// Submit a job
///
/// A job may run longer than a request, reports its progress, and survives a restart.
#[utoipa::path(post, path = "/v1/jobs", tag = "Jobs", responses(
    (status = 202, description = "It is queued, and on disk.", body = JobInfo,
        headers(("Location" = String, description = "The path of the job."))),
))]
pub async fn submit_job(app: State, _: Question, body: Body) -> Result<impl IntoResponse> {
    let job = app.service.clone().submit(&body::receive_json(&app, body).await?).await?;
    Ok((StatusCode::ACCEPTED, [(LOCATION, format!("/v1/jobs/{}", job.id))], Json(job)))
}

/// List the jobs
#[utoipa::path(get, path = "/v1/jobs", tag = "Jobs",
    responses((status = 200, description = "A page, newest first.", body = Page<JobInfo>)))]
pub async fn list_jobs(app: State, question: Question) -> Result<RawJson> {
    app.service.jobs(&question).map(RawJson)
}

/// Look at a job, or wait for it
#[utoipa::path(get, path = "/v1/jobs/{id}", tag = "Jobs",
    responses((status = 200, description = "The job.", body = JobInfo)))]
pub async fn get_job(app: State, Id(id): Id, question: Question) -> Result<Json<JobInfo>> {
    app.service.job(&id, &question.params).await.map(Json)
}

/// Delete a job
///
/// One that has not ended is canceled first.
#[utoipa::path(delete, path = "/v1/jobs/{id}", tag = "Jobs", responses((status = 204, description = "It is gone.")))]
pub async fn delete_job(app: State, Id(id): Id, _: Question) -> Result<StatusCode> {
    app.service.clone().delete_job(id).await.map(|()| StatusCode::NO_CONTENT)
}

/// Read a job's results
///
/// The job must have succeeded. Results that have left the cache are mined again.
#[utoipa::path(get, path = "/v1/jobs/{id}/results", tag = "Jobs", responses(
    (status = 200, description = "A page of itemsets or rules, or the whole result in another `format`.", content(
        ("application/json"), ("application/x-ndjson"), ("text/csv"), ("text/plain"), ("application/xml"),
    )),
))]
pub async fn get_job_results(app: State, Id(id): Id, question: Question) -> Result<View> {
    app.service.job_results(&id, question).await
}

/// Cancel a job
///
/// One that has ended stays as it is.
#[utoipa::path(post, path = "/v1/jobs/{id}/cancel", tag = "Jobs",
    responses((status = 200, description = "The job.", body = JobInfo)))]
pub async fn cancel_job(app: State, Id(id): Id, _: Question) -> Result<Json<JobInfo>> {
    app.service.clone().cancel_job(&id).await.map(Json)
}
