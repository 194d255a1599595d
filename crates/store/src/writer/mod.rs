//! The threads that write. The jobs that are waiting share one transaction, and so one sync.

pub(crate) mod backlog;
pub(crate) mod jobs;

use std::sync::{Arc, OnceLock};

use evenmatch_engine::Recorded;

use self::backlog::{Backlog, JobBatch, Lane};
use self::jobs::Job;
use crate::connection::Connection;
use crate::error::contain_panic;
use crate::sql::Mode;
use crate::{Error, Result, Tx};

/// How often a transaction that lost a race with another node is run.
const MAX_ATTEMPTS: usize = 10;

pub(crate) type Listener = OnceLock<Box<dyn Fn(Vec<Arc<Recorded>>) + Send + Sync>>;

pub(crate) struct Writer {
    pub(crate) connection: Connection,
    pub(crate) listener: Arc<Listener>,
}

impl Writer {
    /// Runs jobs until the store closes.
    pub(crate) fn run(mut self, backlog: &Backlog, lane: Lane) {
        while let Some(JobBatch { commands, reports, writes }) = backlog.next_turn(lane) {
            let outcomes = [self.finish(commands), self.finish(reports), self.finish(writes)];
            // Those who waited through an outage are told at once, rather than each in its turn.
            if let Some(outage) = outcomes.into_iter().find_map(Result::err) {
                while let Some(JobBatch { commands, reports, writes }) = backlog.try_turn(lane) {
                    commands.into_iter().for_each(|job| job.answer(Some(&outage)));
                    reports.into_iter().for_each(|job| job.answer(Some(&outage)));
                    writes.into_iter().for_each(|job| job.answer(Some(&outage)));
                }
            }
        }
    }

    /// Runs jobs, and answers them. An error if the database could not even be reached.
    fn finish<J: Job>(&mut self, mut jobs: Vec<J>) -> Result<()> {
        if jobs.is_empty() {
            return Ok(());
        }
        let mut has_begun = false;
        let mut outcome = self.commit(&mut jobs, &mut has_begun);
        // After an unknown commit a second run could act twice, so only sure failures run again.
        for _ in 1..MAX_ATTEMPTS {
            if matches!(outcome, Err(Error::Contended(_))) {
                outcome = self.commit(&mut jobs, &mut has_begun);
            }
        }
        if matches!(outcome, Err(Error::Broken(_) | Error::Contended(_))) && jobs.len() > 1 {
            // Halving finds the job that is at fault, and lets the others through.
            let second_half = jobs.split_off(jobs.len() / 2);
            return self.finish(jobs).and(self.finish(second_half));
        }
        jobs.into_iter().for_each(|job| job.answer(outcome.as_ref().err()));
        if has_begun { Ok(()) } else { outcome }
    }

    fn commit<J: Job>(&mut self, jobs: &mut [J], has_begun: &mut bool) -> Result<()> {
        let events = self.connection.transaction(Mode::Write, |db| {
            *has_begun = true;
            let mut tx = Tx::new(db);
            contain_panic(|| J::run(&mut tx, jobs))?;
            tx.commit()
        })?;
        if let Some(listener) = self.listener.get() {
            listener(events);
        }
        Ok(())
    }
}
