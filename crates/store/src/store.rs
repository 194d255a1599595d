//! The handle on a store: the threads that write, and a few that read.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};
use std::task::{Context, Poll};
use std::thread::{self, JoinHandle};

use evenmatch_engine::{Command, Recorded, Rulebook};
use evenmatch_terms::Time;
use parking_lot::Mutex;
use tokio::sync::oneshot;

use crate::batch::Asked;
use crate::connection::{Clock, Connection};
use crate::error::contain_panic;
use crate::ladders::{OutsideResult, SettledResult};
use crate::leases::Lease;
use crate::sql::{Db, Mode};
use crate::writer::backlog::{Backlog, Lane};
use crate::writer::jobs::{CommandJob, ReportJob, Write};
use crate::writer::{Listener, Writer};
use crate::{Error, Location, Result, Tx, schema};

const READERS: usize = 4;
/// On PostgreSQL, one batch is decided while another waits for the database, and a slow write holds
/// up neither them nor the renewal of leases.
const POSTGRES_LANES: [Lane; 5] =
    [Lane::NewLoad, Lane::Urgent, Lane::Writes, Lane::Writes, Lane::Writes];
/// Reads that may wait for a thread. One more is refused.
const BACKLOG: usize = 50_000;

type Read = Box<dyn FnOnce(&mut Connection) + Send>;

/// An open store. Clones share it, and the last to go closes it.
#[derive(Clone)]
pub struct Store(Arc<StoreParts>);

/// Fields drop in order: closing the channels is what ends the threads.
struct StoreParts {
    writes: OpenBacklog,
    reads: SyncSender<Read>,
    _threads: Threads,
    _claim: Option<crate::claim::Claim>,
    listener: Arc<Listener>,
    location: Location,
}

struct OpenBacklog(Arc<Backlog>);

struct Threads(Vec<JoinHandle<()>>);

/// A command's answer, to be awaited or waited for. The command runs even if this is dropped.
#[must_use = "a write is not known to have happened until its answer is read"]
pub struct Pending<T>(Result<oneshot::Receiver<Result<T>>>);

impl Store {
    /// Opens a store, creating or migrating it as needed. Call it outside any async runtime.
    pub fn open(location: &Location) -> Result<Self> {
        Self::start(location, None)
    }

    /// Opens a store whose transactions read the time from `clock`.
    pub fn open_with_clock(
        location: &Location,
        clock: impl Fn() -> Time + Send + Sync + 'static,
    ) -> Result<Self> {
        Self::start(location, Some(Arc::new(clock)))
    }

    fn start(location: &Location, clock: Option<Clock>) -> Result<Self> {
        let claim = location.claim()?;
        let mut db = Db::connect(location, Mode::Write)?;
        schema::migrate(&mut db)?;

        let connection = |db| Connection::new(location.clone(), clock.clone(), db);
        let writes = OpenBacklog(Arc::default());
        let (reads, waiting_reads) = mpsc::sync_channel(BACKLOG);
        let waiting_reads = Arc::new(Mutex::new(waiting_reads));
        let listener = Arc::new(Listener::new());
        let mut threads = Vec::new();
        for _ in 0..READERS {
            let (connection, waiting) = (connection(None), Arc::clone(&waiting_reads));
            threads.push(spawn("store-reader", move || run_reads(connection, &waiting))?);
        }
        let lanes = if db.is_shared() { &POSTGRES_LANES[..] } else { &[Lane::All] };
        let mut db = Some(db);
        for &lane in lanes {
            let writer = Writer { connection: connection(db.take()), listener: listener.clone() };
            let backlog = Arc::clone(&writes.0);
            threads.push(spawn("store-writer", move || writer.run(&backlog, lane))?);
        }
        let (_threads, location) = (Threads(threads), location.clone());
        Ok(Self(Arc::new(StoreParts {
            writes,
            reads,
            _threads,
            _claim: claim,
            listener,
            location,
        })))
    }

    /// Where the store is.
    pub fn location(&self) -> &Location {
        &self.0.location
    }

    /// Runs one of the engine's commands, and answers once it is durable.
    pub fn run<C>(&self, book: Arc<Rulebook>, command: C) -> Pending<C::Answer>
    where
        C: Command<Answer: Send> + Send + 'static,
    {
        self.run_under(None, book, command)
    }

    /// Like [`Store::run`], but refused if this lease has passed to another node.
    pub fn run_under<C>(
        &self,
        lease: Option<Lease>,
        book: Arc<Rulebook>,
        command: C,
    ) -> Pending<C::Answer>
    where
        C: Command<Answer: Send> + Send + 'static,
    {
        let (reply, answer) = oneshot::channel();
        let job = CommandJob { asked: Asked { command, answer: None }, book, lease, reply };
        Pending(self.0.writes.0.add_command(Box::new(job)).map(|()| answer))
    }

    /// Rates the result of a match that was made elsewhere, together with others that wait.
    pub fn report(&self, report: OutsideResult) -> Pending<SettledResult> {
        let (reply, answer) = oneshot::channel();
        let job = ReportJob { report, outcome: None, reply };
        Pending(self.0.writes.0.add_report(job).map(|()| answer))
    }

    /// Runs `work` atomically, and answers once it is durable. An error undoes all that it did.
    ///
    /// On SQLite every other write waits for it, so it must be short. It may be undone and run again.
    pub fn write<T: Send + 'static>(
        &self,
        work: impl FnMut(&mut Tx<'_>) -> Result<T> + Send + 'static,
    ) -> Pending<T> {
        let (reply, answer) = oneshot::channel();
        let job = Write { work, outcome: None, reply };
        Pending(self.0.writes.0.add_write(Box::new(job)).map(|()| answer))
    }

    /// Runs `work` on a snapshot that holds every write answered so far.
    pub fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Db) -> Result<T> + Send + 'static,
    ) -> Pending<T> {
        let (reply, answer) = oneshot::channel();
        let sent = self.0.reads.try_send(Box::new(|connection| {
            let _ = reply.send(connection.transaction(Mode::Read, |db| contain_panic(|| work(db))));
        }));
        Pending(sent.map(|()| answer).map_err(not_sent))
    }

    /// Hands `listener` the events of each commit that this process makes. The first one stays.
    pub fn on_commit(&self, listener: impl Fn(Vec<Arc<Recorded>>) + Send + Sync + 'static) {
        self.0.listener.get_or_init(|| Box::new(listener));
    }
}

fn run_reads(mut connection: Connection, waiting: &Mutex<Receiver<Read>>) {
    let next = || waiting.lock().recv();
    while let Ok(read) = next() {
        read(&mut connection);
    }
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>> {
    let thread = thread::Builder::new().name(name.into()).spawn(work);
    thread.map_err(|error| Error::Unavailable(error.to_string()))
}

fn not_sent<T>(error: TrySendError<T>) -> Error {
    match error {
        TrySendError::Full(_) => Error::Full("too many requests are waiting for the store".into()),
        TrySendError::Disconnected(_) => closed(),
    }
}

fn closed() -> Error {
    Error::Unavailable("the store has closed".into())
}

impl Drop for OpenBacklog {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        // A command may hold the last handle, and a thread cannot wait for itself.
        let this = thread::current().id();
        for thread in self.0.drain(..).filter(|thread| thread.thread().id() != this) {
            let _ = thread.join();
        }
    }
}

impl<T> Pending<T> {
    /// Blocks until the answer comes. Not for async code.
    pub fn wait(self) -> Result<T> {
        self.0?.blocking_recv().map_err(|_| closed())?
    }
}

impl<T> Future for Pending<T> {
    type Output = Result<T>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<T>> {
        match &mut self.0 {
            Ok(answer) => {
                Pin::new(answer).poll(context).map(|answer| answer.map_err(|_| closed())?)
            }
            Err(error) => Poll::Ready(Err(error.clone())),
        }
    }
}
