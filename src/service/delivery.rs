//! Rows on their way to a client: a page, or a stream that is made as fast as it is read.

use super::Service;
use crate::jobs::{Lane, Terms};
use basketry_base::budget::{Reservation, Work};
use basketry_base::error::{Code, Result};
use basketry_formats::write::{OutputFormat, Stream};
use bytes::Bytes;
use parking_lot::Mutex;
use std::sync::Arc;
use tokio::sync::mpsc;

/// A stream's chunks that exist at once: one being made or waiting, and two that the connection holds.
const CHUNKS_IN_FLIGHT: usize = 3;

/// Results, as they were asked for.
pub enum Delivery {
    Page(Bytes),
    Stream { chunks: Chunks, content_type: &'static str, file_name: String },
}

/// The pieces of a stream. Dropping this stops their making.
pub struct Chunks {
    receiver: mpsc::Receiver<Result<Option<Vec<u8>>>>,
    _memory: Reservation,
}

impl Chunks {
    /// `None` only when the stream is whole.
    pub async fn next(&mut self) -> Result<Option<Vec<u8>>> {
        self.receiver.recv().await.unwrap_or_else(|| Err(Code::Canceled.because("The service stopped")))
    }
}

impl Service {
    /// Sends `stream` as a file called `stem`. The first chunk is made before the answer begins, so that most failures
    /// are still a problem document.
    pub(super) async fn send(
        &self,
        stream: Stream,
        format: OutputFormat,
        stem: &str,
        terms: Terms,
    ) -> Result<Delivery> {
        let (content_type, file_name) = (format.content_type(), format!("{stem}.{}", format.extension()));
        let _memory = self.reserve(CHUNKS_IN_FLIGHT * stream.chunk_bytes)?;
        let (stream, pool) = (Arc::new(Mutex::new(stream)), self.pool.clone());
        let next = move || {
            let stream = stream.clone();
            pool.run(Terms { lane: Lane::Chunk, ..terms }, move |work: &Work| stream.lock().next_chunk(work))
        };
        let mut chunk = Ok(next().await?);
        let (sender, receiver) = mpsc::channel(1);
        tokio::spawn(async move {
            while let Ok(Some(_)) = chunk {
                // Waiting for room here, and not in the pool, is why a slow client holds no worker.
                if sender.send(chunk).await.is_err() || sender.reserve().await.is_err() {
                    return;
                }
                chunk = tokio::select! { chunk = next() => chunk, () = sender.closed() => return };
            }
            drop(sender.send(chunk).await);
        });
        Ok(Delivery::Stream { chunks: Chunks { receiver, _memory }, content_type, file_name })
    }
}
