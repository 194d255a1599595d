//! Notes the time in the store, so that a node which starts can tell if its clock has jumped.

use std::time::Duration;

use evenmatch_store::clock;

use super::runner::{Jobs, Pace};

pub(super) fn start(jobs: &mut Jobs) {
    jobs.every("clock", Duration::from_secs(60), async |app| {
        app.store.write(clock::record).await.map(|()| Pace::Rest)
    });
}
