//! Limits how many rosters are read or split at once.

use std::time::Duration;

use tokio::sync::Semaphore;

use crate::http::{Answer, Problem};

/// A search keeps a core busy, and matchmaking must go on beside it.
static SEARCHES: Semaphore = Semaphore::const_new(2);
const LONGEST_WAIT_FOR_A_WORKER: Duration = Duration::from_secs(10);

/// Runs heavy work off the async threads. Its permit is held until it ends, even if the caller leaves.
pub(super) async fn run_on_worker<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Answer<T> {
    let permit = tokio::time::timeout(LONGEST_WAIT_FOR_A_WORKER, SEARCHES.acquire()).await;
    let permit =
        permit.map_err(|_| Problem::unavailable("too many rosters are being split: try again"))?;
    let work = move || {
        let _permit = permit;
        work()
    };
    Ok(tokio::task::spawn_blocking(work).await?)
}
