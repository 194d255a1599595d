//! Jobs that one node does at a time, such as running a queue.
//!
//! A lease says whose turn it is. Its fence, which grows whenever the job changes hands, is what
//! keeps a node that was frozen past its lease from acting on what it knew before.

use std::collections::BTreeMap;

use evenmatch_terms::{Span, Time};

use crate::sql::{Db, Lock, Query, Row, Value, params};
use crate::{Error, Result, Tx};

/// How long a lease lasts without being renewed.
pub const TERM: Span = Span::from_secs(4);
/// A node shows that it is alive by holding a lease of this name and its own.
const PRESENCE: &str = "node ";

/// One node's hold on a job.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lease {
    /// The job.
    pub job: String,
    fence: u64,
}

impl Lease {
    /// Fails if the job has changed hands. Call it first in each write that the job makes.
    pub fn check(&self, tx: &mut Tx<'_>) -> Result<()> {
        let sql = "SELECT job, fence FROM leases WHERE job = $1 FOR SHARE";
        if tx.one(sql, params![self.job], read)?.as_ref() == Some(self) {
            return Ok(());
        }
        Err(self.lost())
    }

    pub(crate) fn lost(&self) -> Error {
        Error::LeaseLost(self.job.clone())
    }
}

/// Asks who now holds these leases' jobs, in rows for [`read`]. It locks nothing, so that a busy
/// queue never holds up a renewal: the locks on its tickets are what keep two owners apart.
pub(crate) fn ask_held<'a>(db: &mut Db, leases: impl Iterator<Item = &'a Lease>) -> Result<Query> {
    let sql = "SELECT job, fence FROM leases WHERE job = ANY($1)";
    db.ask_keys(sql, params![], leases.map(|lease| Value::of(&lease.job)))
}

pub(crate) fn read(row: Row<'_>) -> Result<Lease> {
    Ok(Lease { job: row.get(0)?, fence: row.get(1)? })
}

/// Renews a node's leases, and takes free jobs or gives up some until it has its fair share.
pub fn renew(tx: &mut Tx<'_>, node: &str, jobs: &[String]) -> Result<Vec<Lease>> {
    let (now, presence) = (tx.now(), [PRESENCE, node].concat());
    tx.lock("leases", Lock::Exclusive)?;
    tx.execute("DELETE FROM leases WHERE until < $1 AND node <> $2", params![now, node])?;
    let held = holders(tx)?;
    let is_another_node = |job: &&String| job.starts_with(PRESENCE) && **job != presence;
    let share = jobs.len().div_ceil(1 + held.keys().filter(is_another_node).count());

    let own = jobs.iter().filter(|job| held.get(*job).is_some_and(|(holder, _)| holder == node));
    let free = jobs.iter().filter(|job| !held.contains_key(*job));
    let mut leases = Vec::new();
    for job in own.chain(free).take(share) {
        let fence = held.get(job).map_or_else(|| tx.next("fences"), |(_, fence)| Ok(*fence))?;
        leases.push(Lease { job: job.clone(), fence });
    }

    // Rows that stay are updated in place, so that a check that waits for this commit finds them.
    let (until, presence): (Time, _) = (now + TERM, Lease { job: presence, fence: 0 });
    let kept = || leases.iter().chain([&presence]);
    let given_up = (held.iter())
        .filter(|(job, (holder, _))| holder == node && kept().all(|lease| lease.job != **job));
    let sql = "DELETE FROM leases WHERE job = ANY($1)";
    tx.execute_keys(sql, params![], given_up.map(|(job, _)| Value::of(job)))?;
    tx.execute_rows(
        "INSERT INTO leases (job, node, fence, until) VALUES ($1, $2, $3, $4)
         ON CONFLICT (job) DO UPDATE SET until = excluded.until",
        kept().map(|lease| *params![lease.job, *node, lease.fence, until]),
    )?;
    Ok(leases)
}

/// Gives up all of a node's jobs, so that others need not wait for them.
pub fn release(tx: &mut Tx<'_>, node: &str) -> Result<()> {
    tx.lock("leases", Lock::Exclusive)?;
    tx.execute("DELETE FROM leases WHERE node = $1", params![node])
}

/// Frees every job. Only for a process that knows it is the only node.
pub fn clear(tx: &mut Tx<'_>) -> Result<()> {
    tx.execute("DELETE FROM leases", params![])
}

/// Whether any node is alive.
pub(crate) fn any_held(db: &mut Db) -> Result<bool> {
    let sql = "SELECT job FROM leases WHERE until >= $1 LIMIT 1";
    Ok(db.one(sql, params![db.now()], |_| Ok(()))?.is_some())
}

/// The node that holds each job, and its fence.
pub fn holders(db: &mut Db) -> Result<BTreeMap<String, (String, u64)>> {
    let rows = db.all("SELECT job, node, fence FROM leases", params![], |row| {
        Ok((row.get(0)?, (row.get(1)?, row.get(2)?)))
    })?;
    Ok(rows.into_iter().collect())
}
