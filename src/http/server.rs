//! Connections: accepting them, dropping those that stall, and letting them finish at a stop.

use super::{Access, App, Metrics, body, router};
use crate::service::Service;
use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use std::io::{self, IoSlice};
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::time::{Sleep, sleep, timeout};

/// The buffers of this many connections are outside the budget, so that a crowded server still answers.
const FREE_CONNECTIONS: usize = 256;
const MOST_HEADER_BYTES: usize = 64 << 10;
/// Within the ten seconds that Docker allows before it kills.
const GRACE: Duration = Duration::from_secs(8);
const LINGER: Duration = Duration::from_secs(2);

/// Answers requests until the service is told to stop, then lets those in progress finish.
pub async fn serve(listener: TcpListener, service: Arc<Service>, access: Access, client_timeout: Duration) {
    let app = Arc::new(App { service, access, metrics: Metrics::new(), client_timeout });
    // Each open connection holds a receiver.
    let (router, open) = (router(app.clone()), watch::Sender::new(()));
    let accept = async {
        loop {
            match listener.accept().await {
                Ok((stream, _)) => {
                    let bytes = if open.receiver_count() < FREE_CONNECTIONS { 0 } else { MOST_HEADER_BYTES };
                    let Ok(memory) = app.service.reserve(bytes) else { continue };
                    let (conversation, place) =
                        (converse(stream, router.clone(), app.clone()), open.subscribe());
                    tokio::spawn(async move { (conversation.await, place, memory) });
                }
                Err(error) => {
                    // Usually the process is out of descriptors, and soon will not be.
                    tracing::warn!(%error, "a connection was not accepted");
                    sleep(Duration::from_millis(100)).await;
                }
            }
        }
    };
    tokio::select! { () = accept => (), () = app.service.stopping() => () }
    drop(listener);
    if timeout(GRACE, open.closed()).await.is_err() {
        tracing::warn!("some requests did not finish before the stop");
    }
}

/// A connection's errors are its client's doing, and end only that connection.
async fn converse(mut stream: TcpStream, router: Router, app: Arc<App>) {
    let _ = stream.set_nodelay(true);
    let mut stopping = pin!(app.service.stopping());
    {
        let io = Impatient { stream: &mut stream, patience: app.client_timeout, stalled: None };
        let mut connection = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(app.client_timeout)
                .max_header_size(MOST_HEADER_BYTES)
                .max_buf_size(body::READ_BYTES)
                .serve_connection(TokioIo::new(io), TowerToHyperService::new(router))
        );
        tokio::select! {
            biased;
            _ = &mut connection => (),
            () = &mut stopping => {
                connection.as_mut().graceful_shutdown();
                let _ = connection.await;
                return;
            }
        }
    }
    // Closing on an unread body resets the connection, and the client may then never see why it was refused.
    let _ = stream.shutdown().await;
    let _ = timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
}

/// A stream whose writes fail when the client takes nothing for too long.
struct Impatient<'a> {
    stream: &'a mut TcpStream,
    patience: Duration,
    stalled: Option<Pin<Box<Sleep>>>,
}

impl AsyncRead for Impatient<'_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for Impatient<'_> {
    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        if let written @ Poll::Ready(_) = Pin::new(&mut self.stream).poll_write_vectored(context, slices) {
            self.stalled = None;
            return written;
        }
        let patience = self.patience;
        let stalled = self.stalled.get_or_insert_with(|| Box::pin(sleep(patience)));
        stalled.as_mut().poll(context).map(|()| Err(io::ErrorKind::TimedOut.into()))
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_write(self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
