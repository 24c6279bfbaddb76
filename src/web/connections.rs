//! Accepting connections, and closing those that are idle, so that the process never runs out of descriptors.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, oneshot};
use tokio::time::timeout;
use tower_http::timeout::RequestBodyTimeoutLayer;

/// This leaves room for files under macOS's default limit of 256 descriptors.
pub(super) const MOST_CONNECTIONS: usize = 192;

/// For the head of the next request, and between two parts of a body.
pub(super) const IDLE_TIMEOUT: Duration = Duration::from_secs(10);

/// While the server is full, it evicts one connection each time that this passes.
const EVICTION_INTERVAL: Duration = Duration::from_millis(5);

/// An evicted connection has this long to finish the request that it is in.
const EVICTION_GRACE: Duration = Duration::from_secs(60);

/// Serves for ever. When the server is full, a new connection takes the place of the oldest.
pub(super) async fn accept_all(mut listener: TcpListener, routes: Router) -> ! {
    let routes = routes.layer(RequestBodyTimeoutLayer::new(IDLE_TIMEOUT));
    let slots = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    // Dropping a connection's sender evicts it.
    let mut oldest_first = VecDeque::<oneshot::Sender<()>>::new();
    loop {
        // axum's `accept` waits out errors, such as a lack of descriptors.
        let (stream, _) = Listener::accept(&mut listener).await;
        oldest_first.retain(|connection| !connection.is_closed());
        let slot = loop {
            match timeout(EVICTION_INTERVAL, Arc::clone(&slots).acquire_owned()).await {
                Ok(slot) => break slot,
                Err(_) => drop(oldest_first.pop_front()),
            }
        };
        let (sender, evicted) = oneshot::channel();
        oldest_first.push_back(sender);
        let routes = routes.clone();
        tokio::spawn(async move {
            serve(stream, routes, evicted).await;
            drop(slot);
        });
    }
}

/// A connection's errors concern only its client, so they are dropped.
async fn serve(stream: TcpStream, routes: Router, mut evicted: oneshot::Receiver<()>) {
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(IDLE_TIMEOUT);
    let mut connection =
        pin!(builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes)));
    let is_evicted = poll_fn(|context| match connection.as_mut().poll(context) {
        Poll::Ready(_) => Poll::Ready(false),
        Poll::Pending => Pin::new(&mut evicted).poll(context).map(|_| true),
    });
    if is_evicted.await {
        // This closes an idle connection at once, and a busy one after its answer.
        connection.as_mut().graceful_shutdown();
        let _ = timeout(EVICTION_GRACE, connection).await;
    }
}
