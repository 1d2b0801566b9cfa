//! Connections: accepting them, dropping those that stall, and letting them finish at a stop.

use super::connections::{Connections, MOST_HEADER_BYTES, Place};
use super::{Access, App, Metrics, body, router};
use crate::service::Service;
use axum::Router;
use futures_util::TryFutureExt;
use http_body_util::BodyExt;
use hyper::server::conn::http1;
use hyper::service::{Service as _, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use std::io::{self, IoSlice};
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::time::{Sleep, sleep, timeout};

/// Within the ten seconds that Docker allows before it kills.
const GRACE: Duration = Duration::from_secs(8);
/// A refused body is read to its end unless it pauses for this long,
const DRAIN_PAUSE: Duration = Duration::from_secs(5);
/// takes this long in all,
const DRAIN_TIME: Duration = Duration::from_secs(300);
/// or is this much larger than an upload may be.
const DRAIN_EXCESS: u64 = 4 << 30;

/// Answers requests until the service is told to stop, then lets those in progress finish.
pub async fn serve(listener: TcpListener, service: Arc<Service>, access: Access, client_timeout: Duration) {
    let app = Arc::new(App { service, access, metrics: Metrics::new(), client_timeout });
    // Each open connection holds a receiver.
    let (router, open) = (router(app.clone()), watch::Sender::new(()));
    let memory = app.service.reserve(0).expect("nothing always fits");
    let connections = Connections::new(memory, app.service.settings().memory_limit);
    let accept = async {
        loop {
            match listener.accept().await {
                Ok((stream, _)) => {
                    let Some(place) = connections.admit().await else { continue };
                    let (eviction, open) = (place.eviction(), open.subscribe());
                    let conversation = converse(stream, place, eviction.clone(), router.clone(), app.clone());
                    tokio::spawn(async move { (conversation.await, eviction, open) });
                }
                Err(error) if is_out_of_descriptors(&error) && connections.evict().await => (),
                Err(error) => {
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

fn is_out_of_descriptors(error: &io::Error) -> bool {
    matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE))
}

/// A connection's errors are its client's doing, and end only that connection.
async fn converse(
    mut stream: TcpStream,
    place: Arc<Place>,
    mut eviction: watch::Receiver<bool>,
    router: Router,
    app: Arc<App>,
) {
    let _ = stream.set_nodelay(true);
    let mut must_close = pin!(async {
        tokio::select! { () = app.service.stopping() => (), _ = eviction.wait_for(|&is_due| is_due) => () }
    });
    {
        let router = TowerToHyperService::new(router);
        let answer = service_fn(|request| {
            let exchange = place.begin_exchange();
            // The exchange lasts as long as the answer's body, which holds this closure.
            let hold = move |error| {
                let _exchange = &exchange;
                error
            };
            router.call(request).map_ok(|response| response.map(|body| body.map_err(hold)))
        });
        let io =
            Impatient { stream: &mut stream, place: &place, patience: app.client_timeout, stalled: None };
        let mut connection = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(app.client_timeout)
                .max_header_size(MOST_HEADER_BYTES)
                .max_buf_size(body::READ_BYTES)
                .serve_connection(TokioIo::new(io), answer)
        );
        tokio::select! {
            biased;
            _ = &mut connection => (),
            () = &mut must_close => {
                if !place.is_idle() {
                    connection.as_mut().graceful_shutdown();
                    let _ = connection.await;
                }
                return;
            }
        }
    }
    let most = app.service.settings().max_upload.saturating_add(DRAIN_EXCESS);
    tokio::select! { _ = timeout(DRAIN_TIME, drain(&mut stream, most, &place)) => (), () = must_close => () }
}

/// Many clients send their whole body before they read. Closing on what is unread would reset the
/// connection, and they would see a broken pipe instead of the reason why they were refused.
async fn drain(stream: &mut TcpStream, most: u64, place: &Place) -> io::Result<()> {
    stream.shutdown().await?;
    let (mut rest, mut scrap) = (stream.take(most), Vec::with_capacity(MOST_HEADER_BYTES));
    loop {
        place.mark_idle();
        if timeout(DRAIN_PAUSE, rest.read_buf(&mut scrap)).await?? == 0 {
            return Ok(());
        }
        scrap.clear();
    }
}

/// A stream whose writes fail when the client takes nothing for too long.
struct Impatient<'a> {
    stream: &'a mut TcpStream,
    place: &'a Place,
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
        // Hyper flushes only when it has written all that it holds.
        self.place.flushed();
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
