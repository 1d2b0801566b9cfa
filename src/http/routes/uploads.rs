//! Files that are sent once, to be read several times.

use super::datasets::closing;
use crate::http::problem::Answer;
use crate::http::request::Id;
use crate::http::route::{Body, Route};
use crate::http::{State, body};
use crate::service::{Question, UploadInfo};
use axum::Json;
use axum::extract::Request;
use axum::http::header::LOCATION;
use axum::http::{Method, StatusCode};
use axum::response::IntoResponse;

pub fn routes() -> Vec<Route> {
    vec![
        Route::new(Method::POST, "/v1/uploads", keep_upload, "Keep a file for later requests")
            .about(
                "The file is not read yet. Any route that takes a file takes its id as `upload`, any number of times. \
                 It is kept for 30 minutes, until a restart, or until newer ones need its room.",
            )
            .receives(Body::File)
            .answers::<UploadInfo>(201, "It is kept."),
        Route::new(Method::DELETE, "/v1/uploads/{upload}", delete_upload, "Delete a kept file")
            .ends(204, "It is gone."),
    ]
}

async fn keep_upload(app: State, question: Question, request: Request) -> Answer<impl IntoResponse> {
    let mut spool = app.service.spool()?;
    let charset = body::receive_file(&app, request, &mut spool).await?;
    let (close, info) = (closing(&spool), app.service.keep_upload(spool, charset));
    Ok((StatusCode::CREATED, close, [(LOCATION, format!("{}/{}", question.path, info.id))], Json(info)))
}

async fn delete_upload(app: State, Id(id): Id, _: Question) -> Answer<StatusCode> {
    app.service.delete_upload(&id)?;
    Ok(StatusCode::NO_CONTENT)
}
