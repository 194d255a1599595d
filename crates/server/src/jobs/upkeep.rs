//! The upkeep of the ladders, the board and the search index. One node does each at a time.

use std::sync::Arc;
use std::time::Duration;

use evenmatch_store::leases::Lease;
use evenmatch_store::{Error, board, directory, ladders, matches};

use super::runner::{Jobs, Pace};
use crate::app::App;

const PERIOD: Duration = Duration::from_millis(250);
/// Groups or players in one write, which keeps it to a few milliseconds.
const BATCH: usize = 50;

pub(super) fn start(jobs: &mut Jobs) {
    jobs.owned("ladders", PERIOD, maintain_ladders);
    jobs.owned("board", PERIOD, settle_groups);
    jobs.owned("search index", PERIOD, index_players);
}

async fn maintain_ladders(app: Arc<App>, _: Lease) -> Result<Pace, Error> {
    let (store, overtime) = (app.store.clone(), app.read(matches::ladders_in_overtime).await?);
    let more = tokio::task::spawn_blocking(move || ladders::upkeep(&store, &overtime)).await;
    more.map_err(|error| Error::Broken(error.to_string()))?.map(Pace::again_if)
}

async fn settle_groups(app: Arc<App>, _: Lease) -> Result<Pace, Error> {
    let due = app.store.read(|db| board::due(db, BATCH)).await?;
    let pace = Pace::again_if(due.len() == BATCH);
    if !due.is_empty() {
        app.store.write(move |tx| board::settle(tx, &due)).await?;
    }
    Ok(pace)
}

/// Indexes new players: at full speed while nothing else happens, and else one batch at a time.
async fn index_players(app: Arc<App>, _: Lease) -> Result<Pace, Error> {
    let head = app.feed.head();
    let ids = app.store.read(|db| directory::unindexed(db, BATCH)).await?;
    let has_more = ids.len() == BATCH;
    if !ids.is_empty() {
        app.store.write(move |tx| directory::index(tx, &ids)).await?;
    }
    Ok(Pace::again_if(has_more && app.feed.head() == head))
}
