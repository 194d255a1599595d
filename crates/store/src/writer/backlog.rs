//! The writes that wait for a writer, and which of them go first.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::jobs::{EngineJob, ReportJob, WriteJob};
use crate::{Error, Result};

/// Jobs of one kind that may wait. One more is refused.
const MAX_WAITING: usize = 50_000;
/// New tickets are refused while the oldest that waits to be stored has waited this long.
const MAX_DELAY: Duration = Duration::from_secs(2);
/// The weights of one batch. It is some tens of milliseconds' work.
const URGENT_IN_A_BATCH: usize = 2048;
const NEW_LOAD_IN_A_BATCH: usize = 512;
/// While urgent commands are left waiting, new load only trickles in.
const NEW_LOAD_WHEN_BEHIND: usize = 64;
const REPORTS_IN_A_BATCH: usize = 128;
/// On SQLite, the writes that share one transaction, and so one sync.
const WRITES_IN_A_GROUP: usize = 64;

/// What one writer takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lane {
    /// SQLite's only writer.
    All,
    /// On PostgreSQL, the commands that bring new load, such as tickets.
    NewLoad,
    /// On PostgreSQL, the engine's other commands, and outside results.
    Urgent,
    /// On PostgreSQL, the other writes, each in a transaction of its own.
    Writes,
}

#[derive(Default)]
pub(crate) struct Backlog {
    waiting: Mutex<Waiting>,
    /// For each [`Lane`], so that a job wakes only a writer that takes it.
    arrived: [Condvar; 4],
}

#[derive(Default)]
struct Waiting {
    /// Commands that finish work already taken on: matches, results, cancels.
    urgent: VecDeque<Box<dyn EngineJob>>,
    new_load: VecDeque<(Instant, Box<dyn EngineJob>)>,
    reports: VecDeque<ReportJob>,
    writes: VecDeque<Box<dyn WriteJob>>,
    /// While urgent commands are left waiting, the new load that may go in before their next batch.
    new_load_allowed: Option<usize>,
    is_closed: bool,
}

/// One turn of a writer. Each list is a transaction.
#[derive(Default)]
pub(super) struct JobBatch {
    pub(super) commands: Vec<Box<dyn EngineJob>>,
    pub(super) reports: Vec<ReportJob>,
    pub(super) writes: Vec<Box<dyn WriteJob>>,
}

impl Backlog {
    pub(crate) fn add_command(&self, job: Box<dyn EngineJob>) -> Result<()> {
        if !job.is_new_load() {
            return self.add(Lane::Urgent, |waiting| push(&mut waiting.urgent, job));
        }
        self.add(Lane::NewLoad, |waiting| {
            if waiting.new_load.front().is_some_and(|(since, _)| since.elapsed() > MAX_DELAY) {
                return Err(Error::Full("the service is overloaded: try again shortly".into()));
            }
            push(&mut waiting.new_load, (Instant::now(), job))
        })
    }

    pub(crate) fn add_report(&self, job: ReportJob) -> Result<()> {
        self.add(Lane::Urgent, |waiting| push(&mut waiting.reports, job))
    }

    pub(crate) fn add_write(&self, job: Box<dyn WriteJob>) -> Result<()> {
        self.add(Lane::Writes, |waiting| push(&mut waiting.writes, job))
    }

    fn add(&self, lane: Lane, push: impl FnOnce(&mut Waiting) -> Result<()>) -> Result<()> {
        push(&mut self.waiting.lock())?;
        self.arrived[lane as usize].notify_one();
        self.arrived[Lane::All as usize].notify_one();
        Ok(())
    }

    /// Lets the writers end, once they have run what waits.
    pub(crate) fn close(&self) {
        self.waiting.lock().is_closed = true;
        self.arrived.iter().for_each(|lane| _ = lane.notify_all());
    }

    /// Waits for work. `None` once the store has closed.
    pub(super) fn next_turn(&self, lane: Lane) -> Option<JobBatch> {
        let mut waiting = self.waiting.lock();
        loop {
            let turn = waiting.take_turn(lane);
            if lane == Lane::Urgent && !waiting.new_load.is_empty() {
                self.arrived[Lane::NewLoad as usize].notify_one();
            }
            if !turn.is_empty() {
                return Some(turn);
            }
            if waiting.is_closed {
                return None;
            }
            self.arrived[lane as usize].wait(&mut waiting);
        }
    }

    /// The next work, if any waits.
    pub(super) fn try_turn(&self, lane: Lane) -> Option<JobBatch> {
        Some(self.waiting.lock().take_turn(lane)).filter(|turn| !turn.is_empty())
    }
}

impl Waiting {
    fn take_turn(&mut self, lane: Lane) -> JobBatch {
        let mut turn = JobBatch::default();
        if matches!(lane, Lane::All | Lane::Urgent) {
            turn.commands = take(&mut self.urgent, URGENT_IN_A_BATCH, |job| job.weight());
            turn.reports = take(&mut self.reports, REPORTS_IN_A_BATCH, |_| 1);
            self.new_load_allowed = (!self.urgent.is_empty()).then_some(NEW_LOAD_WHEN_BEHIND);
        }
        if matches!(lane, Lane::All | Lane::NewLoad) {
            let allowed = self.new_load_allowed.as_mut().filter(|_| !self.is_closed);
            let room = allowed.map_or(NEW_LOAD_IN_A_BATCH, std::mem::take);
            let new_load = take(&mut self.new_load, room, |(_, job)| job.weight());
            turn.commands.extend(new_load.into_iter().map(|(_, job)| job));
        }
        if matches!(lane, Lane::All | Lane::Writes) {
            let room = if lane == Lane::All { WRITES_IN_A_GROUP } else { 1 };
            turn.writes = take(&mut self.writes, room, |_| 1);
        }
        turn
    }
}

impl JobBatch {
    fn is_empty(&self) -> bool {
        self.commands.is_empty() && self.reports.is_empty() && self.writes.is_empty()
    }
}

fn push<T>(jobs: &mut VecDeque<T>, job: T) -> Result<()> {
    if jobs.len() >= MAX_WAITING {
        return Err(Error::Full("too many requests are waiting for the store".into()));
    }
    jobs.push_back(job);
    Ok(())
}

/// Takes jobs from the front until their weights fill the room.
fn take<T>(jobs: &mut VecDeque<T>, mut room: usize, weight: impl Fn(&T) -> usize) -> Vec<T> {
    let mut taken = Vec::new();
    while room > 0
        && let Some(job) = jobs.pop_front()
    {
        room = room.saturating_sub(weight(&job).max(1));
        taken.push(job);
    }
    taken
}
