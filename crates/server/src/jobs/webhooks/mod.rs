//! Delivers events to the studio's webhooks, at least once each.
//!
//! One node sends at a time. Each webhook has its own task, connections and cursor, so a slow one
//! holds up nothing else.

mod sender;
mod throttle;
mod webhook;

use std::sync::Arc;
use std::time::Duration;

use evenmatch_config::Config;
use evenmatch_store::Error;
use evenmatch_store::leases::Lease;
use evenmatch_terms::Fault;
use tokio::task::JoinSet;

use self::sender::WebhookSender;
use self::webhook::{DeliveryAttempts, Webhook};
use super::runner::{Failures, Jobs, Pace};
use crate::app::App;

const JOB: &str = "webhooks";
const OUTCOMES: [&str; 3] = ["delivered", "failed", "given_up"];
const REST_AFTER_A_FAILURE: Duration = Duration::from_secs(1);

pub(super) fn start(jobs: &mut Jobs) {
    let attempts = DeliveryAttempts::default();
    jobs.app.metrics.add("webhook_attempts", "Attempts to deliver an event", &attempts);
    jobs.owned(JOB, REST_AFTER_A_FAILURE, move |app, lease| {
        supervise(app, lease, attempts.clone())
    });
}

/// Refuses a config whose webhooks this node could not call.
pub(super) fn check(config: &Config) -> Result<(), Fault> {
    config.webhooks.iter().try_for_each(|(name, config)| Webhook::new(name, config).map(drop))
}

/// Runs a sender for each webhook, until the lease passes on or the webhooks change.
async fn supervise(app: Arc<App>, lease: Lease, attempts: DeliveryAttempts) -> Result<Pace, Error> {
    let book = app.book();
    let mut senders = JoinSet::new();
    for (name, config) in &book.config().webhooks {
        let webhook = Arc::new(Webhook::new(name, config)?);
        OUTCOMES.iter().for_each(|outcome| drop(webhook.counter(&attempts, outcome)));
        senders.spawn(keep_sending(Arc::clone(&app), lease.clone(), webhook, attempts.clone()));
    }
    let (mut leases, mut books) = (app.leases.subscribe(), app.books.subscribe());
    tokio::select! {
        _ = leases.wait_for(|held| !held.contains(&lease)) => {}
        _ = books.wait_for(|new| new.config().webhooks != book.config().webhooks) => {}
        Some(Err(panic)) = senders.join_next() => return Err(Error::Broken(panic.to_string())),
    }
    Ok(Pace::Again)
}

async fn keep_sending(
    app: Arc<App>,
    lease: Lease,
    webhook: Arc<Webhook>,
    attempts: DeliveryAttempts,
) {
    let mut failures = Failures::new(JOB);
    loop {
        let resumed = WebhookSender::resume(&app, &lease, &webhook, &attempts).await;
        if let Some(sender) = failures.note(&app, resumed).flatten() {
            sender.run(&mut failures).await;
        }
        tokio::time::sleep(REST_AFTER_A_FAILURE).await;
    }
}
