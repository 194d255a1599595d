//! Runs the matcher of each queue that this node owns.

mod loading;
mod owner;

use std::collections::BTreeMap;
use std::sync::Arc;

use evenmatch_store::leases::Lease;
use evenmatch_terms::Name;
use tokio::task::{AbortHandle, JoinSet};

use self::owner::{Owner, REST_AFTER_FAILURE};
use crate::app::App;

const JOB_PREFIX: &str = "queue ";

/// The name of the lease on a queue.
pub(crate) fn job(queue: &Name) -> String {
    [JOB_PREFIX, queue].concat()
}

/// Starts and stops queues as this node's leases come and go.
pub(super) async fn supervise(app: Arc<App>) {
    let mut leases = app.leases.subscribe();
    let (mut tasks, mut running) = (JoinSet::new(), BTreeMap::<Name, (Lease, AbortHandle)>::new());
    loop {
        let held = leases.borrow_and_update().clone();
        running.retain(|queue, (lease, task)| {
            let goes_on = held.contains(lease) && !task.is_finished();
            if !goes_on {
                tracing::info!(%queue, "this node has stopped running a queue");
                task.abort();
            }
            goes_on
        });
        for lease in held {
            let Some(Ok(queue)) = lease.job.strip_prefix(JOB_PREFIX).map(Name::new) else {
                continue;
            };
            running.entry(queue.clone()).or_insert_with(|| {
                tracing::info!(%queue, "this node runs a queue");
                (lease.clone(), tasks.spawn(Owner { app: Arc::clone(&app), queue, lease }.run()))
            });
        }
        tokio::select! {
            _ = leases.changed() => {}
            Some(_) = tasks.join_next() => tokio::time::sleep(REST_AFTER_FAILURE).await,
        }
    }
}
