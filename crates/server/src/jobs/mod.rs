//! What the service does without being asked.

mod alert_metric;
mod alerts;
mod allocator;
mod clock;
mod cluster;
mod deadlines;
mod queue;
mod runner;
mod upkeep;
mod webhooks;

use std::sync::Arc;

use evenmatch_config::Config;
use evenmatch_terms::Fault;

pub(crate) use self::cluster::refresh;
pub(crate) use self::queue::job as queue_job;
use self::runner::Jobs;
use crate::app::App;

pub(crate) fn start(app: &Arc<App>) -> Jobs {
    let mut jobs = Jobs::new(app);
    ["queue", "allocator"].into_iter().for_each(|job| app.metrics.expect_job(job));
    clock::start(&mut jobs);
    deadlines::start(&mut jobs);
    allocator::start(&mut jobs);
    webhooks::start(&mut jobs);
    upkeep::start(&mut jobs);
    alerts::start(&mut jobs);
    alert_metric::start(&mut jobs);
    jobs.spawn(queue::supervise(Arc::clone(app)));
    cluster::start(&mut jobs);
    jobs
}

/// Refuses a config that names a secret or a certificate which this node does not have.
pub(crate) fn check(config: &Config) -> Result<(), Fault> {
    webhooks::check(config)?;
    allocator::check(config)?;
    crate::login::check(config)
}
