//! Connections: how many there may be, how slow they may be, and how they end.

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use axum::Router;
use axum::response::IntoResponse;
use evenmatch_config::ServerConfig;
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::task::JoinSet;

use super::Problem;
use super::connections::{Connection, Connections};
use crate::app::App;

/// A connection is closed when it has sent no request for this long.
const IDLE: Duration = Duration::from_secs(120);
const TIME_TO_REFUSE: Duration = Duration::from_secs(3);
const MAX_FILES: u64 = 1 << 20;
/// Up to so many files are kept from connections: half to refuse others with, and half for the
/// store and outgoing requests.
const MAX_SPARE_FILES: usize = 2000;
const MAX_HEADER_BYTES: usize = 64 * 1024;
const PROBES: [&str; 2] = ["/healthz", "/readyz"];

/// The limit on open files, once it has been raised.
static FILES: LazyLock<usize> =
    LazyLock::new(|| rlimit::increase_nofile_limit(MAX_FILES).unwrap_or(MAX_FILES) as usize);

pub(crate) fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this option would let a second process take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(4096)
}

/// The most connections that this node takes.
pub(super) fn capacity(server: &ServerConfig) -> usize {
    (server.max_connections as usize).min(*FILES - spare_files())
}

fn spare_files() -> usize {
    MAX_SPARE_FILES.min(*FILES / 2)
}

/// Serves until the node stops, and then until the requests under way have been answered.
pub(crate) async fn serve(app: Arc<App>, listener: TcpListener, router: Router) {
    let (mut tasks, mut refusing) = (JoinSet::new(), JoinSet::new());
    let (mut open, router) = (Connections::default(), router.with_state(()));
    let most = || capacity(&app.book().config().server);
    if most() < app.book().config().server.max_connections as usize {
        let (files, connections) = (*FILES, most());
        tracing::warn!(files, connections, "the limit on open files cuts server.max_connections");
    }
    loop {
        app.metrics.connections.set(open.len() as i64);
        let accepted = tokio::select! {
            biased;
            () = app.stopped() => break,
            Some(ended) = tasks.join_next_with_id() => {
                open.remove(ended.map_or_else(|error| error.id(), |(task, ())| task));
                continue;
            }
            Some(_) = refusing.join_next() => continue,
            accepted = listener.accept() => accepted,
        };
        let (stream, peer) = match accepted {
            Ok(accepted) => accepted,
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            }
        };
        if open.len() >= most() {
            open.make_room();
        }
        if open.len() < most() {
            let connection = Connection::new();
            let served = serve_connection(
                Arc::clone(&app),
                (stream, peer),
                router.clone(),
                connection.clone(),
            );
            open.add(connection, tasks.spawn(served));
        } else if refusing.len() < spare_files() / 2 {
            refusing.spawn(answer_only_a_probe(stream, router.clone()));
        }
    }
    drop(listener);
    while tasks.join_next().await.is_some() {}
}

async fn serve_connection(
    app: Arc<App>,
    (stream, peer): (TcpStream, SocketAddr),
    router: Router,
    connection: Connection,
) {
    let _ = stream.set_nodelay(true);
    let router = TowerToHyperService::new(router);
    let answer = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(connection.clone());
        request.extensions_mut().insert(peer);
        router.call(request)
    });
    let serving = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(IDLE)
        .max_buf_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), answer);
    let mut serving = pin!(serving);
    tokio::select! {
        biased;
        _ = &mut serving => return,
        () = app.stopped() => serving.as_mut().graceful_shutdown(),
    }
    let _ = serving.await;
}

/// A node whose connections are all in use is busy, not dead, so its probes are still answered.
async fn answer_only_a_probe(stream: TcpStream, router: Router) {
    let router = TowerToHyperService::new(router);
    let answer = service_fn(move |request: Request<Incoming>| {
        let probe = PROBES.contains(&request.uri().path()).then(|| router.call(request));
        async move {
            let full = || Problem::unavailable("too many connections (server.max_connections)");
            match probe {
                Some(answer) => answer.await,
                None => Ok(full().into_response()),
            }
        }
    });
    let serving =
        http1::Builder::new().keep_alive(false).serve_connection(TokioIo::new(stream), answer);
    let _ = tokio::time::timeout(TIME_TO_REFUSE, serving).await;
}
