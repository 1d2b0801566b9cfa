//! The parts of a dataset, and its table of products.

use super::datasets::{receive, stored};
use crate::http::State;
use crate::http::problem::Answer;
use crate::http::request::Id;
use crate::http::route::{Body, Route};
use crate::service::{AcceptedPart, Question, UPLOAD, VERSION};
use crate::store::{DatasetInfo, PartInfo};
use axum::Json;
use axum::extract::Request;
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use basketry_engine::dataset::DUPLICATES;
use basketry_engine::page::{PAGE_PARAMS, Page};
use basketry_formats::read::{ProductColumns, READING_PARAMS, TABLE_PARAMS};

const PART: &str = "/v1/datasets/{id}/parts/{part}";
const PRODUCTS: &str = "/v1/datasets/{id}/products";

pub fn routes() -> Vec<Route> {
    vec![
        Route::new(Method::PUT, PART, put_part, "Add or replace a part")
            .about(
                "The body is a file, as for any upload. The first part creates the dataset and fixes how the later \
                 ones are read. The dataset gets a new version, and its jobs are removed.",
            )
            .takes(&[DUPLICATES, UPLOAD])
            .takes(READING_PARAMS)
            .receives(Body::File)
            .answers::<AcceptedPart>(201, "It is new, and on disk.")
            .answers::<AcceptedPart>(200, "It has replaced the part of that name."),
        Route::new(Method::GET, "/v1/datasets/{id}/parts", list_parts, "List the parts")
            .takes(PAGE_PARAMS)
            .takes(&[VERSION])
            .answers::<Page<PartInfo>>(200, "A page, in the order in which they were first sent."),
        Route::new(Method::DELETE, PART, delete_part, "Delete a part")
            .about("Transactions that it replaced count again. The only part cannot be deleted.")
            .ends(204, "It is gone."),
        Route::new(Method::PUT, PRODUCTS, put_products, "Set the table of products")
            .about(
                "The body is a table in any format, with a row for each product. Every column but the key becomes a \
                 level. The table outlives new parts and a replacement of the dataset.",
            )
            .takes(ProductColumns::PARAMS)
            .takes(TABLE_PARAMS)
            .takes(&[UPLOAD])
            .receives(Body::File)
            .answers::<DatasetInfo>(200, "The dataset, with its new levels."),
        Route::new(Method::DELETE, PRODUCTS, delete_products, "Delete the table of products")
            .ends(204, "It is gone."),
    ]
}

async fn put_part(
    app: State,
    Id((id, part)): Id<(String, String)>,
    question: Question,
    request: Request,
) -> Answer<Response> {
    let mut upload = app.service.begin_part(id, part, &question.params)?;
    let close = receive(&app, &mut upload, request).await?;
    let (part, outcome) = app.service.clone().finish_part(upload).await?;
    Ok((close, stored(part, outcome, question.path)).into_response())
}

async fn list_parts(app: State, Id(id): Id, question: Question) -> Answer<Json<Page<PartInfo>>> {
    Ok(Json(app.service.parts(&id, question)?))
}

async fn delete_part(app: State, Id((id, part)): Id<(String, String)>, _: Question) -> Answer<StatusCode> {
    app.service.clone().delete_part(&id, part).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn put_products(app: State, Id(id): Id, question: Question, request: Request) -> Answer<Response> {
    let mut upload = app.service.begin_products(id, &question.params)?;
    let close = receive(&app, &mut upload, request).await?;
    Ok((close, Json(app.service.clone().finish_products(upload).await?)).into_response())
}

async fn delete_products(app: State, Id(id): Id, _: Question) -> Answer<StatusCode> {
    app.service.clone().delete_products(&id).await?;
    Ok(StatusCode::NO_CONTENT)
}
