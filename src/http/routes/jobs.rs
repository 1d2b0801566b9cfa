//! Searches that are submitted now and read later.

use super::RawJson;
use super::mining::{ItemsetPage, RulePage};
use crate::http::problem::Answer;
use crate::http::request::Id;
use crate::http::route::{Body, Route};
use crate::http::{State, body};
use crate::service::{Delivery, Question};
use crate::service::{WAIT, job_params};
use crate::store::JobInfo;
use axum::Json;
use axum::extract::Request;
use axum::http::Method;
use axum::http::StatusCode;
use axum::http::header::LOCATION;
use axum::response::IntoResponse;
use basketry_engine::page::PAGE_PARAMS;
use basketry_engine::page::Page;
use basketry_engine::params::Parameters;
use basketry_engine::query::Sorting;
use basketry_formats::write::{Output, OutputFormat};

pub fn routes() -> Vec<Route> {
    vec![
        Route::new(Method::POST, "/v1/jobs", submit_job, "Submit a job")
            .about("A job may run longer than a request, reports its progress, and survives a restart.")
            .receives(Body::Fields(job_params()))
            .answers::<JobInfo>(202, "It is queued, and on disk."),
        Route::new(Method::GET, "/v1/jobs", list_jobs, "List the jobs")
            .takes(PAGE_PARAMS)
            .answers::<Page<JobInfo>>(200, "A page, newest first."),
        Route::new(Method::GET, "/v1/jobs/{id}", get_job, "Look at a job, or wait for it")
            .takes(&[WAIT])
            .answers::<JobInfo>(200, "The job."),
        Route::new(Method::DELETE, "/v1/jobs/{id}", delete_job, "Delete a job")
            .about("One that has not ended is canceled first.")
            .ends(204, "It is gone."),
        Route::new(Method::GET, "/v1/jobs/{id}/results", get_job_results, "Read a job's results")
            .about("The job must have succeeded. Results that have left the cache are mined again.")
            .takes(&Sorting::params())
            .takes(&Output::params())
            .takes(PAGE_PARAMS)
            .answers::<ResultPage>(
                200,
                "A page of itemsets or rules, or the whole result in another `format`.",
            )
            .streams(&[OutputFormat::Fimi, OutputFormat::Pmml]),
        Route::new(Method::POST, "/v1/jobs/{id}/cancel", cancel_job, "Cancel a job")
            .about("One that has ended stays as it is.")
            .answers::<JobInfo>(200, "The job."),
    ]
}

/// Only the spec needs this: results are written straight as text.
#[derive(schemars::JsonSchema)]
#[schemars(untagged, description = "A page of itemsets or of rules.")]
#[expect(dead_code)]
enum ResultPage {
    Itemsets(ItemsetPage),
    Rules(RulePage),
}

async fn submit_job(app: State, _: Question, request: Request) -> Answer<impl IntoResponse> {
    let job = app.service.clone().submit(&body::receive_json(&app, request.into_body()).await?).await?;
    Ok((StatusCode::ACCEPTED, [(LOCATION, format!("{}/v1/jobs/{}", app.base_path(), job.id))], Json(job)))
}

async fn list_jobs(app: State, question: Question) -> Answer<RawJson> {
    Ok(RawJson(app.service.jobs(&question)?))
}

async fn get_job(app: State, Id(id): Id, question: Question) -> Answer<Json<JobInfo>> {
    Ok(Json(app.service.job(&id, &question.params).await?))
}

async fn delete_job(app: State, Id(id): Id, _: Question) -> Answer<StatusCode> {
    app.service.clone().delete_job(id).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn get_job_results(app: State, Id(id): Id, question: Question) -> Answer<Delivery> {
    Ok(app.service.job_results(&id, question).await?)
}

async fn cancel_job(app: State, Id(id): Id, _: Question) -> Answer<Json<JobInfo>> {
    Ok(Json(app.service.clone().cancel_job(&id).await?))
}
