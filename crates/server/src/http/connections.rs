//! Who holds each connection, so that a full node can close the ones that matter least.
//!
//! A connection is in use only while a request with a valid secret is under way. Any other can be
//! closed to make room, as HTTP allows, so holding sockets open locks nobody out.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use axum::body::{Body, Bytes, HttpBody};
use foldhash::HashMap;
use hyper::body::{Frame, SizeHint};
use parking_lot::Mutex;
use tokio::task::{AbortHandle, Id};

use crate::access::Permit;

/// A new connection has this long to send its first request before it is like any idle one.
const TIME_TO_BEGIN: Duration = Duration::from_secs(1);
const PIECE_BYTES: usize = 16 << 10;

/// The open connections of one node, by the task that serves each.
#[derive(Default)]
pub(super) struct Connections(HashMap<Id, (Connection, AbortHandle)>);

/// One connection. Each of its requests has it as an extension.
#[derive(Clone)]
pub(super) struct Connection(Arc<Mutex<ConnectionState>>);

struct ConnectionState {
    in_use: bool,
    /// When it opened, or was last in use.
    since: Instant,
    last_user: User,
}

/// Who made a connection's last request.
pub(super) enum User {
    NobodyYet,
    Key,
    /// It holds a place among that player's connections, if there was one.
    Player(Option<Arc<()>>),
}

/// Keeps a connection in use, and a player's request under way, until it is dropped.
pub(super) struct InUse {
    connection: Option<Connection>,
    pub(super) permit: Option<Permit>,
}

impl Connections {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn add(&mut self, connection: Connection, task: AbortHandle) {
        self.0.insert(task.id(), (connection, task));
    }

    pub(super) fn remove(&mut self, task: Id) {
        self.0.remove(&task);
    }

    /// Closes some that are not in use, the longest idle first, and those of keys after others.
    /// It takes a hundredth of them, since finding them reads all.
    pub(super) fn make_room(&mut self) {
        let idle = self.0.iter().filter_map(|(task, (connection, _))| {
            let state = connection.0.lock();
            let priority = match state.last_user {
                User::NobodyYet if state.since.elapsed() < TIME_TO_BEGIN => 2,
                User::Key => 1,
                _ => 0,
            };
            (!state.in_use).then_some(((priority, state.since), *task))
        });
        let mut idle: Vec<_> = idle.collect();
        idle.sort_unstable_by_key(|(order, _)| *order);
        for (_, task) in idle.into_iter().take(self.len().div_ceil(100)) {
            self.0.remove(&task).inspect(|(_, task)| task.abort());
        }
    }
}

impl Connection {
    pub(super) fn new() -> Self {
        let state =
            ConnectionState { in_use: false, since: Instant::now(), last_user: User::NobodyYet };
        Self(Arc::new(Mutex::new(state)))
    }

    pub(super) fn set_user(&self, user: User) {
        self.0.lock().last_user = user;
    }
}

impl InUse {
    pub(super) fn new(connection: Option<Connection>, permit: Option<Permit>) -> Self {
        connection.iter().for_each(|connection| connection.0.lock().in_use = true);
        Self { connection, permit }
    }

    /// The same body, which keeps this until the client has taken all but the last of it.
    pub(super) fn until_sent(self, body: Body) -> Body {
        match body.size_hint().exact() {
            Some(bytes) if bytes <= PIECE_BYTES as u64 => {
                self.permit.iter().for_each(|permit| permit.send(bytes as usize));
                body
            }
            _ => Body::new(Sending { body, rest: Bytes::new(), in_use: self }),
        }
    }
}

impl Drop for InUse {
    fn drop(&mut self) {
        if let Some(connection) = &self.connection {
            let mut state = connection.0.lock();
            (state.in_use, state.since) = (false, Instant::now());
        }
    }
}

/// A body that is handed over in pieces. Given whole, it would count as sent while it sat unread.
struct Sending {
    body: Body,
    rest: Bytes,
    in_use: InUse,
}

impl HttpBody for Sending {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, axum::Error>>> {
        if self.rest.is_empty() {
            let frame = ready!(Pin::new(&mut self.body).poll_frame(context));
            self.rest = match frame.map(|frame| frame.map(Frame::into_data)) {
                Some(Ok(Ok(data))) => data,
                Some(Ok(Err(trailers))) => return Poll::Ready(Some(Ok(trailers))),
                Some(Err(error)) => return Poll::Ready(Some(Err(error))),
                None => return Poll::Ready(None),
            };
            let is_stream = self.body.size_hint().exact().is_none();
            let count = if is_stream { Permit::stream } else { Permit::send };
            self.in_use.permit.iter().for_each(|permit| count(permit, self.rest.len()));
        }
        let length = self.rest.len().min(PIECE_BYTES);
        Poll::Ready(Some(Ok(Frame::data(self.rest.split_to(length)))))
    }

    fn size_hint(&self) -> SizeHint {
        let exact = self.body.size_hint().exact();
        exact.map(|bytes| SizeHint::with_exact(bytes + self.rest.len() as u64)).unwrap_or_default()
    }
}
