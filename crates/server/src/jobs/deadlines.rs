//! Ends what has run out of time, and removes what has ended long ago.

use std::sync::Arc;
use std::time::Duration;

use evenmatch_engine::commands::{WakeMatch, WakeRoom, WakeTicket};
use evenmatch_store::leases::Lease;
use evenmatch_store::{Error, board, matches, retention, rooms, tickets, wall_clock, webhooks};
use evenmatch_terms::{Span, Time};
use parking_lot::Mutex;

use super::runner::{Jobs, Pace};
use crate::app::App;

/// Rows in one write, which keeps it to a few milliseconds.
const BATCH: usize = 200;

/// A node that has not swept for so long could not have answered players either.
const OUTAGE: Span = Span::from_secs(2);

/// Since when this node has been running, and in reach of its store, without a break.
#[derive(Clone, Copy)]
struct Uptime {
    since: Time,
    last_sweep: Time,
}

impl Uptime {
    fn at(self, now: Time) -> Self {
        Self {
            since: if now - self.last_sweep > OUTAGE { now } else { self.since },
            last_sweep: now,
        }
    }
}

pub(super) fn start(jobs: &mut Jobs) {
    let uptime = Arc::new(Mutex::new(Uptime { since: wall_clock(), last_sweep: wall_clock() }));
    jobs.every("deadlines", Duration::from_millis(100), move |app| sweep(app, Arc::clone(&uptime)));
    jobs.owned("rerating", Duration::from_millis(100), rerate);
    jobs.owned("retention", Duration::from_secs(1), prune);
}

async fn sweep(app: Arc<App>, uptime: Arc<Mutex<Uptime>>) -> Result<Pace, Error> {
    let before = *uptime.lock();
    let due = app.read(|db, book| {
        Ok((tickets::due(db, BATCH * 5)?, matches::due(db, book, BATCH)?, rooms::due(db, BATCH)?))
    });
    let ((tickets, matches, rooms), up_since) = (due.await?, before.at(wall_clock()).since);
    let tickets = tickets.into_iter().map(|ticket| app.run(WakeTicket { ticket, up_since }));
    let matches = matches.into_iter().map(|match_id| app.run(WakeMatch { match_id, up_since }));
    let rooms = rooms.into_iter().map(|room| app.run(WakeRoom { room, up_since }));
    let woken: Vec<_> = tickets.chain(matches).chain(rooms).collect();
    let is_due = !woken.is_empty();
    for outcome in woken {
        outcome.await?;
    }
    *uptime.lock() = before.at(wall_clock());
    Ok(Pace::again_if(is_due))
}

/// Brings waiting tickets in line with their players' new standings.
async fn rerate(app: Arc<App>, _: Lease) -> Result<Pace, Error> {
    let has_work = app.read(tickets::any_to_rerate).await?;
    if has_work {
        app.write(|tx, book| tickets::rerate(tx, book, BATCH * 2)).await?;
    }
    Ok(Pace::again_if(has_work))
}

async fn prune(app: Arc<App>, _: Lease) -> Result<Pace, Error> {
    let has_more = app.write(|tx, book| {
        let cutoff = tx.confirmed_now() - book.config().server.retention;
        let undelivered_after = webhooks::keep_after(tx, book, cutoff)?;
        let has_more = retention::prune(tx, cutoff, undelivered_after, BATCH * 5)?;
        webhooks::prune(tx, book)?;
        Ok(board::prune(tx, cutoff, BATCH)? || has_more)
    });
    has_more.await.map(Pace::again_if)
}
