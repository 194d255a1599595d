//! Group commit: the commands that are waiting share one transaction, and so one sync.
//!
//! Savepoints are costly, and nearly every refusal comes before its command has written anything.
//! So a group first runs without them. If a command fails after writing, the group starts again
//! with a savepoint round each.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use evenmatch_engine::Recorded;
use tokio::sync::oneshot;

use crate::connection::Connection;
use crate::sql::Mode;
use crate::store::Listener;
use crate::{Error, Result, Tx};

const MOST_IN_A_GROUP: usize = 1024;
/// A group takes no more commands after this long, so that its first is not kept waiting.
const LONGEST_GROUP: Duration = Duration::from_millis(20);

pub(crate) trait Command: Send {
    /// Runs, and keeps the outcome until it is answered. Gives the error, if it was one.
    fn run(&mut self, tx: &mut Tx<'_>) -> Result<()>;
    /// Sends the kept outcome, or else this error.
    fn answer(self: Box<Self>, instead: Option<&Error>);
    fn fail(&mut self, error: Error);
}

pub(crate) struct Write<T, F> {
    pub(crate) work: F,
    pub(crate) outcome: Option<Result<T>>,
    pub(crate) reply: oneshot::Sender<Result<T>>,
}

impl<T: Send, F: FnMut(&mut Tx<'_>) -> Result<T> + Send> Command for Write<T, F> {
    fn run(&mut self, tx: &mut Tx<'_>) -> Result<()> {
        let outcome = self.outcome.insert(contain_panic(|| (self.work)(tx)));
        outcome.as_ref().map(drop).map_err(Error::clone)
    }

    fn answer(self: Box<Self>, instead: Option<&Error>) {
        if let Some(outcome) = instead.cloned().map(Err).or(self.outcome) {
            let _ = self.reply.send(outcome);
        }
    }

    fn fail(&mut self, error: Error) {
        self.outcome = Some(Err(error));
    }
}

/// A bug in one command must not take the store's thread with it.
pub(crate) fn contain_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::Broken("a command panicked".into())))
}

type Group = Vec<Box<dyn Command>>;
type Events = Vec<Arc<Recorded>>;

/// Runs commands until every handle on the store is gone.
pub(crate) fn run(
    mut connection: Connection,
    waiting: &Receiver<Box<dyn Command>>,
    listener: &Listener,
) {
    while let Ok(first) = waiting.recv() {
        let mut group = vec![first];
        let mut began = false;
        let mut outcome = connection.transaction(Mode::Write, |db| {
            began = true;
            hopefully(Tx::new(db), &mut group, waiting)
        });
        // After an unknown commit a second run could act twice, so only sure failures run again.
        if matches!(outcome, Ok(None) | Err(Error::Broken(_) | Error::Contended(_))) {
            outcome = connection
                .transaction(Mode::Write, |db| carefully(Tx::new(db), &mut group).map(Some));
        }
        if !began {
            group.extend(waiting.try_iter());
        }
        if let (Ok(Some(events)), Some(listener)) = (&mut outcome, listener.get()) {
            listener(std::mem::take(events));
        }
        group.into_iter().for_each(|command| command.answer(outcome.as_ref().err()));
    }
}

/// Takes commands for as long as they keep coming. `None` if one of them must be undone.
fn hopefully(
    mut tx: Tx<'_>,
    group: &mut Group,
    waiting: &Receiver<Box<dyn Command>>,
) -> Result<Option<Events>> {
    let started = Instant::now();
    while let Some(command) = group.last_mut() {
        let writes = tx.writes;
        match command.run(&mut tx) {
            Err(error) if error.is_failure() => return Err(error),
            Err(_) if tx.writes != writes => return tx.undo("ROLLBACK").map(|()| None),
            _ => {}
        }
        if group.len() == MOST_IN_A_GROUP || started.elapsed() > LONGEST_GROUP {
            break;
        }
        let Ok(next) = waiting.try_recv() else { break };
        group.push(next);
    }
    tx.commit().map(Some)
}

fn carefully(mut tx: Tx<'_>, group: &mut Group) -> Result<Events> {
    for command in group {
        let mark = tx.mark()?;
        match command.run(&mut tx).and_then(|()| tx.keep()) {
            Ok(()) => {}
            Err(error @ Error::Unavailable(_)) => return Err(error),
            Err(error) => {
                tx.go_back(mark)?;
                command.fail(error);
            }
        }
    }
    tx.commit()
}
