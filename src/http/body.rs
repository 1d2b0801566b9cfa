//! Receiving request bodies, with bounds on their size and on how long a client may stall.

use super::App;
use crate::service::{DRY_RUN, ID, UPLOAD};
use crate::store::Spool;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::Request;
use axum::http::HeaderMap;
use axum::http::header::CONTENT_TYPE;
use basketry_base::error::{Code, Error, Result};
use basketry_formats::read::READING_PARAMS;
use futures_util::{Stream, TryStreamExt, stream};
use std::pin::pin;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;
use tokio::task::block_in_place;

/// The most that a connection reads at once.
pub const READ_BYTES: usize = 256 << 10;
const MOST_JSON_BYTES: usize = 64 << 10;
/// The form parser holds back whatever it cannot yet make sense of, so that needs a bound.
const MOST_FORM_OVERHEAD: usize = 4 * READ_BYTES;

/// Writes the body, or the `file` part of a form, to `spool`, and returns the charset that it declares.
pub async fn receive_file(app: &App, request: Request, spool: &mut Spool) -> Result<Option<String>> {
    let (boundary, charset) = (boundary(request.headers())?, charset(request.headers()));
    let (declared, body) = (request.body().size_hint().lower(), request.into_body());
    let buffers = 2 * READ_BYTES + boundary.as_ref().map_or(0, |_| MOST_FORM_OVERHEAD);
    let _memory =
        app.service.reserve(body.size_hint().upper().map_or(buffers, |most| buffers.min(most as usize)))?;
    let mut chunks = pin!(chunks(body, app.client_timeout));
    if let Some(boundary) = boundary {
        return receive_form(chunks, boundary, spool).await;
    }
    spool.expect(declared)?;
    while let Some(chunk) = chunks.try_next().await? {
        // Writing from this thread lets the connection use one warm buffer again and again.
        block_in_place(|| spool.append(&chunk))?;
    }
    Ok(charset)
}

fn content_type(headers: &HeaderMap) -> String {
    headers
        .get(CONTENT_TYPE)
        .map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
        .unwrap_or_default()
}

/// What separates the parts, if the body is a form.
fn boundary(headers: &HeaderMap) -> Result<Option<String>> {
    let content_type = content_type(headers);
    if !content_type.to_ascii_lowercase().starts_with("multipart/") {
        return Ok(None);
    }
    let boundary = multer::parse_boundary(content_type).ok().filter(|boundary| !boundary.is_empty());
    boundary.map(Some).ok_or_else(|| {
        bad_form("needs the `Content-Type` `multipart/form-data` with a `boundary`")
            .hint("Leave that header to your HTTP client, which adds the boundary.")
    })
}

fn charset(headers: &HeaderMap) -> Option<String> {
    let content_type = content_type(headers);
    let mut parameters = content_type.split(';').filter_map(|parameter| parameter.split_once('='));
    let (_, label) = parameters.find(|(name, _)| name.trim().eq_ignore_ascii_case("charset"))?;
    Some(label.trim().trim_matches('"').to_owned())
}

pub async fn receive_json(app: &App, body: Body) -> Result<Vec<u8>> {
    let (mut chunks, mut json) = (pin!(chunks(body, app.client_timeout)), Vec::new());
    while let Some(chunk) = chunks.try_next().await? {
        if json.len() + chunk.len() > MOST_JSON_BYTES {
            let error = Code::TooLarge.because("The body of a job is over the limit of 64 KiB");
            return Err(error.hint(format!(
                "Upload the data to {}/v1/datasets, and name it in the job.",
                app.base_path()
            )));
        }
        json.extend_from_slice(&chunk);
    }
    Ok(json)
}

async fn receive_form(
    chunks: impl Stream<Item = Result<Bytes>> + Send,
    boundary: String,
    spool: &mut Spool,
) -> Result<Option<String>> {
    let overhead = AtomicUsize::new(0);
    let chunks = chunks.and_then(|chunk| {
        let is_within = overhead.fetch_add(chunk.len(), Relaxed) <= MOST_FORM_OVERHEAD;
        std::future::ready(
            is_within.then_some(chunk).ok_or_else(|| bad_form("has over 1 MiB outside its `file` part")),
        )
    });
    let (mut form, mut file_charset) = (multer::Multipart::new(chunks, boundary), None);
    while let Some(mut part) = form.next_field().await.map_err(form_error)? {
        let name = part.name().unwrap_or_default();
        if let Some(param) =
            READING_PARAMS.iter().chain([&ID, &DRY_RUN, &UPLOAD]).find(|param| param.name == name)
        {
            return Err(param.invalid("belongs in the query string, not in the form"));
        }
        if name != "file" {
            continue;
        }
        if file_charset.replace(charset(part.headers())).is_some() {
            return Err(bad_form("has more than one `file` part"));
        }
        while let Some(chunk) = part.chunk().await.map_err(form_error)? {
            overhead.fetch_sub(chunk.len(), Relaxed);
            block_in_place(|| spool.append(&chunk))?;
        }
    }
    file_charset.ok_or_else(|| bad_form("has no part named `file`"))
}

fn chunks(body: Body, timeout: Duration) -> impl Stream<Item = Result<Bytes>> + Send {
    stream::try_unfold(body.into_data_stream(), move |mut body| async move {
        let cause = match tokio::time::timeout(timeout, body.try_next()).await {
            Ok(Ok(chunk)) => return Ok(chunk.map(|chunk| (chunk, body))),
            Ok(Err(error)) => error.to_string(),
            Err(_) => format!("nothing came for {timeout:?}"),
        };
        Err(Code::UnreadableData
            .because(format!("The body did not arrive whole: {cause}"))
            .hint("Send it again."))
    })
}

fn form_error(error: multer::Error) -> Error {
    match &error {
        multer::Error::StreamReadFailed(cause) if let Some(own) = cause.downcast_ref::<Error>() => {
            own.clone()
        }
        _ => bad_form(&format!("is malformed: {error}")),
    }
}

fn bad_form(fault: &str) -> Error {
    Code::InvalidParameter
        .because(format!("The form {fault}"))
        .hint("Send the data as `curl -F file=@data.csv` does, or as the body itself.")
}
