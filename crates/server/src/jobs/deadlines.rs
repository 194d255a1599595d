//! Ends what has run out of time, and removes what has ended long ago.

use std::sync::Arc;
use std::time::Duration;

use evenmatch_store::leases::Lease;
use evenmatch_store::{Error, board, matches, retention, tickets, webhooks};

use super::{Jobs, Pace};
use crate::app::App;

/// Rows in one write, which keeps it to a few milliseconds.
const BATCH: usize = 200;

pub(super) fn start(jobs: &mut Jobs) {
    jobs.every("deadlines", Duration::from_millis(100), sweep);
    jobs.owned("retention", Duration::from_secs(1), prune);
}

async fn sweep(app: Arc<App>) -> Result<Pace, Error> {
    let is_due =
        app.read(|db, book| Ok(tickets::any_due(db)? || matches::any_due(db, book)?)).await?;
    if is_due {
        app.write(|tx, book| {
            tickets::expire(tx, book, BATCH)?;
            matches::sweep(tx, book, BATCH / 10)
        })
        .await?;
    }
    Ok(Pace::again_if(is_due))
}

async fn prune(app: Arc<App>, _: Lease) -> Result<Pace, Error> {
    let has_more = app.write(|tx, book| {
        let cutoff = tx.now() - book.config().server.retention;
        let undelivered_after = webhooks::keep_after(tx, book, cutoff)?;
        let has_more = retention::prune(tx, cutoff, undelivered_after, BATCH)?;
        webhooks::prune(tx, book)?;
        Ok(board::prune(tx, cutoff, BATCH)? || has_more)
    });
    has_more.await.map(Pace::again_if)
}
