//! The three kinds of write, each with the way back to its caller.

use std::sync::Arc;

use evenmatch_engine::{Command, Rulebook};
use tokio::sync::oneshot::Sender;

use crate::batch::{self, Asked, Task};
use crate::error::contain_panic;
use crate::ladders::{self, OutsideResult, SettledResult};
use crate::leases::{self, Lease};
use crate::{Error, Result, Tx};

/// A write that shares a transaction with others of its kind, and keeps its outcome until the commit.
pub(super) trait Job: Sized {
    /// Runs jobs, perhaps not for the first time. An error is the whole transaction's.
    fn run(tx: &mut Tx<'_>, jobs: &mut [Self]) -> Result<()>;
    /// Sends the outcome that was kept, or else this error.
    fn answer(self, instead: Option<&Error>);
}

/// One of the engine's commands.
pub(crate) trait EngineJob: Send {
    fn task(&mut self) -> &mut dyn Task;
    fn book(&self) -> &Arc<Rulebook>;
    fn lease(&self) -> Option<&Lease>;
    fn is_new_load(&self) -> bool;
    fn weight(&self) -> usize;
    fn forget_answer(&mut self);
    fn send(self: Box<Self>, instead: Option<&Error>);
}

pub(crate) struct CommandJob<C: Command> {
    pub(crate) asked: Asked<C>,
    pub(crate) book: Arc<Rulebook>,
    pub(crate) lease: Option<Lease>,
    pub(crate) reply: Sender<Result<C::Answer>>,
}

impl<C: Command<Answer: Send> + Send> EngineJob for CommandJob<C> {
    fn task(&mut self) -> &mut dyn Task {
        &mut self.asked
    }

    fn book(&self) -> &Arc<Rulebook> {
        &self.book
    }

    fn lease(&self) -> Option<&Lease> {
        self.lease.as_ref()
    }

    fn is_new_load(&self) -> bool {
        self.asked.command.is_new_load()
    }

    fn weight(&self) -> usize {
        self.asked.command.weight()
    }

    fn forget_answer(&mut self) {
        self.asked.answer = None;
    }

    fn send(self: Box<Self>, instead: Option<&Error>) {
        let _ = self.reply.send(match (instead, self.asked.answer, &self.lease) {
            (Some(error), ..) => Err(error.clone()),
            (None, Some(answer), _) => answer.map_err(Error::from),
            (None, None, Some(lease)) => Err(lease.lost()),
            (None, None, None) => Err(Error::Broken("a command was not decided".into())),
        });
    }
}

impl Job for Box<dyn EngineJob> {
    fn run(tx: &mut Tx<'_>, jobs: &mut [Self]) -> Result<()> {
        let books = jobs.iter().map(|job| job.book());
        let Some(book) = books.max_by_key(|book| book.version()).cloned() else { return Ok(()) };
        let claimed: Vec<Option<Lease>> = jobs.iter().map(|job| job.lease().cloned()).collect();
        let held = leases::ask_held(tx, claimed.iter().flatten())?;
        jobs.iter_mut().for_each(|job| job.forget_answer());
        let mut tasks = jobs.iter_mut().map(|job| job.task()).collect();
        batch::run(tx, &book, &mut tasks, |tx, tasks| {
            let (held, mut claimed) = (tx.collect(held, leases::read)?, claimed.iter());
            tasks.retain(|_| claimed.next().into_iter().flatten().all(|it| held.contains(it)));
            Ok(())
        })
    }

    fn answer(self, instead: Option<&Error>) {
        self.send(instead);
    }
}

/// The result of a match that was made elsewhere.
pub(crate) struct ReportJob {
    pub(crate) report: OutsideResult,
    pub(crate) outcome: Option<Result<SettledResult>>,
    pub(crate) reply: Sender<Result<SettledResult>>,
}

impl Job for ReportJob {
    fn run(tx: &mut Tx<'_>, jobs: &mut [Self]) -> Result<()> {
        let reports: Vec<&OutsideResult> = jobs.iter().map(|job| &job.report).collect();
        let outcomes = ladders::report_all(tx, &reports)?;
        jobs.iter_mut().zip(outcomes).for_each(|(job, outcome)| job.outcome = Some(outcome));
        Ok(())
    }

    fn answer(self, instead: Option<&Error>) {
        if let Some(outcome) = instead.cloned().map(Err).or(self.outcome) {
            let _ = self.reply.send(outcome);
        }
    }
}

/// Any other write: a function on the transaction.
pub(crate) trait WriteJob: Send {
    /// Runs, and keeps the outcome. Gives the error, if it was one.
    fn attempt(&mut self, tx: &mut Tx<'_>) -> Result<()>;
    fn send(self: Box<Self>, instead: Option<&Error>);
}

pub(crate) struct Write<T, F> {
    pub(crate) work: F,
    pub(crate) outcome: Option<Result<T>>,
    pub(crate) reply: Sender<Result<T>>,
}

impl<T: Send, F: FnMut(&mut Tx<'_>) -> Result<T> + Send> WriteJob for Write<T, F> {
    fn attempt(&mut self, tx: &mut Tx<'_>) -> Result<()> {
        let outcome = self.outcome.insert(contain_panic(|| (self.work)(tx)));
        outcome.as_ref().map(drop).map_err(Error::clone)
    }

    fn send(self: Box<Self>, instead: Option<&Error>) {
        if let Some(outcome) = instead.cloned().map(Err).or(self.outcome) {
            let _ = self.reply.send(outcome);
        }
    }
}

impl Job for Box<dyn WriteJob> {
    fn run(tx: &mut Tx<'_>, jobs: &mut [Self]) -> Result<()> {
        if let [only] = jobs {
            return only.attempt(tx);
        }
        // Each job has kept its own error.
        jobs.iter_mut().try_for_each(|job| tx.with_savepoint(|tx| job.attempt(tx)).map(drop))
    }

    fn answer(self, instead: Option<&Error>) {
        self.send(instead);
    }
}
