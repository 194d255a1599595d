//! Connections: how many there may be, how slow they may be, and how they end.

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::response::IntoResponse;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::task::JoinSet;

use super::Problem;
use crate::app::App;

/// A connection is closed when it has sent no request for this long.
const IDLE: Duration = Duration::from_secs(120);
const TIME_TO_REFUSE: Duration = Duration::from_secs(1);
const MOST_FILES: u64 = 1 << 20;
/// Up to so many files are kept from connections: half to refuse others with, and half for the
/// store and outgoing requests.
const MOST_SPARE_FILES: usize = 2000;
const MAX_HEADER_BYTES: usize = 64 * 1024;

pub(crate) fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this option would let a second process take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(4096)
}

/// Serves until the node stops, and then until the requests under way have been answered.
pub(crate) async fn serve(app: Arc<App>, listener: TcpListener, router: Router) {
    let (mut open, mut refusing) = (JoinSet::new(), JoinSet::new());
    let router = router.with_state(());
    let files = rlimit::increase_nofile_limit(MOST_FILES).unwrap_or(MOST_FILES) as usize;
    let spare = MOST_SPARE_FILES.min(files / 2);
    let wanted = || app.book().config().server.max_connections as usize;
    if wanted() > files - spare {
        let connections = files - spare;
        tracing::warn!(files, connections, "the limit on open files cuts server.max_connections");
    }
    loop {
        app.metrics.connections.set(open.len() as i64);
        let accepted = tokio::select! {
            biased;
            () = app.stopped() => break,
            Some(_) = open.join_next() => continue,
            Some(_) = refusing.join_next() => continue,
            accepted = listener.accept() => accepted,
        };
        match accepted {
            Ok((stream, _)) if open.len() < wanted().min(files - spare) => {
                open.spawn(converse(Arc::clone(&app), stream, router.clone()));
            }
            Ok((stream, _)) if refusing.len() < spare / 2 => {
                refusing.spawn(refuse(stream));
            }
            Ok(_) => {}
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    }
    drop(listener);
    while open.join_next().await.is_some() {}
}

async fn converse(app: Arc<App>, stream: TcpStream, router: Router) {
    let _ = stream.set_nodelay(true);
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(IDLE)
        .max_buf_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router));
    let mut connection = pin!(connection);
    tokio::select! {
        biased;
        _ = &mut connection => return,
        () = app.stopped() => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}

async fn refuse(stream: TcpStream) {
    let answer = hyper::service::service_fn(async |_| {
        let problem = Problem::unavailable("too many connections (server.max_connections)");
        Ok::<_, io::Error>(problem.into_response())
    });
    let connection =
        http1::Builder::new().keep_alive(false).serve_connection(TokioIo::new(stream), answer);
    let _ = tokio::time::timeout(TIME_TO_REFUSE, connection).await;
}
