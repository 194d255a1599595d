//! Sends one webhook its events.
//!
//! Several are under way at once, so the stored cursor stays behind the oldest whose first attempt
//! has not ended. A failure is stored in the same write that moves the cursor past it. Whoever
//! resumes from the store therefore repeats a few events at most, and skips none.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use evenmatch_engine::Recorded;
use evenmatch_store::Error;
use evenmatch_store::leases::Lease;
use evenmatch_store::webhooks::{self, Outcome};
use evenmatch_terms::Time;
use serde::Serialize;
use tokio::task::JoinSet;
use tokio::time::{Instant, MissedTickBehavior};

use super::throttle::Throttle;
use super::webhook::{DeliveryAttempts, Webhook};
use crate::app::App;
use crate::feed::Follower;
use crate::jobs::runner::Failures;
use crate::outgoing::RequestError;

/// How often progress is stored, and due retries are looked for.
const STORE_EVERY: Duration = Duration::from_millis(100);
const WARN_EVERY: Duration = Duration::from_secs(60);
const RETRIES_AT_ONCE: usize = 200;
/// With so many outcomes that the store has not taken, sending waits for it.
const MAX_UNSTORED: usize = 2000;

pub(super) struct WebhookSender<'a> {
    app: &'a App,
    lease: &'a Lease,
    webhook: &'a Arc<Webhook>,
    attempts: &'a DeliveryAttempts,
    throttle: Throttle,
    follower: Follower,
    first_attempts: Backlog,
    retries: Backlog,
    /// The backlogs take turns, so that events which always fail cannot crowd out the others.
    is_a_retry_next: bool,
    under_way: JoinSet<(Delivery, Result<(), RequestError>)>,
    unstored: Vec<(u64, Outcome)>,
    stored_cursor: u64,
    warned_at: Option<Instant>,
    /// It has answered 410. What is under way ends, and then it is disabled.
    is_gone: bool,
}

#[derive(Default)]
struct Backlog {
    waiting: VecDeque<Delivery>,
    /// The positions that are waiting or under way.
    open: BTreeSet<u64>,
}

struct Delivery {
    event: Arc<Recorded>,
    /// For an event that has a row in the store, the attempts that have failed.
    failed: Option<u32>,
}

/// The payload that Standard Webhooks recommends.
#[derive(Serialize)]
struct Payload<'a> {
    r#type: &'static str,
    timestamp: Time,
    data: &'a Recorded,
}

impl<'a> WebhookSender<'a> {
    /// `None` while the webhook is disabled.
    pub(super) async fn resume(
        app: &'a App,
        lease: &'a Lease,
        webhook: &'a Arc<Webhook>,
        attempts: &'a DeliveryAttempts,
    ) -> Result<Option<Self>, Error> {
        let name = webhook.name.clone();
        let read = app
            .store
            .read(move |db| Ok((webhooks::cursor(db, &name)?, webhooks::is_disabled(db, &name)?)));
        let (stored_cursor, is_disabled) = read.await?;
        Ok((!is_disabled).then(|| Self {
            app,
            lease,
            webhook,
            attempts,
            throttle: Throttle::new(&webhook.config, Instant::now()),
            follower: app.feed.follow(stored_cursor, None),
            first_attempts: Backlog::default(),
            retries: Backlog::default(),
            is_a_retry_next: false,
            under_way: JoinSet::new(),
            unstored: Vec::new(),
            stored_cursor,
            warned_at: None,
            is_gone: false,
        }))
    }

    /// Sends until its place in the stream, or its lease, is lost, or the webhook is gone.
    pub(super) async fn run(mut self, failures: &mut Failures) {
        let mut ticks = tokio::time::interval(STORE_EVERY);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            self.launch();
            tokio::select! {
                biased;
                _ = ticks.tick() => {
                    let outcome = self.store_progress().await;
                    if outcome.is_ok() && self.has_ended() {
                        return tracing::warn!(webhook = %self.webhook.name, "a webhook answered 410, and is disabled");
                    }
                    // While the store is away, what has been sent is remembered here.
                    let carries_on = matches!(outcome, Ok(()) | Err(Error::Unavailable(_) | Error::Full(_)));
                    failures.note(self.app, outcome);
                    if !carries_on {
                        return;
                    }
                }
                Some(ended) = self.under_way.join_next() => {
                    let Ok((delivery, outcome)) = ended else { return };
                    self.record_outcome(&delivery, outcome);
                }
                events = self.follower.next(), if self.first_attempts.waiting.is_empty() => match events {
                    Ok(events) => self.take_in(events),
                    Err(error) => {
                        failures.note::<()>(self.app, Err(error));
                        return;
                    }
                },
            }
        }
    }

    fn has_ended(&self) -> bool {
        self.is_gone && self.under_way.is_empty()
    }

    fn take_in(&mut self, events: Vec<Arc<Recorded>>) {
        let wanted = &self.webhook.config.events;
        for event in events {
            if wanted.is_empty() || wanted.iter().any(|pattern| event.event.is(pattern)) {
                self.first_attempts.add(Delivery { event, failed: None });
            }
        }
    }

    fn launch(&mut self) {
        let max_in_flight =
            if self.is_gone { 0 } else { self.throttle.max_in_flight(Instant::now()) };
        while self.under_way.len() < max_in_flight && self.unstored.len() < MAX_UNSTORED {
            let mut backlogs = [&mut self.first_attempts, &mut self.retries];
            backlogs.rotate_left(self.is_a_retry_next.into());
            let Some(delivery) =
                backlogs.into_iter().find_map(|backlog| backlog.waiting.pop_front())
            else {
                return;
            };
            self.is_a_retry_next = delivery.failed.is_none();
            let webhook = Arc::clone(self.webhook);
            self.under_way.spawn(async move {
                let outcome = send(&webhook, &delivery.event).await;
                (delivery, outcome)
            });
        }
    }

    fn record_outcome(&mut self, delivery: &Delivery, outcome: Result<(), RequestError>) {
        let (webhook, position) = (&self.webhook.name, delivery.event.position);
        let backlog =
            if delivery.failed.is_some() { &mut self.retries } else { &mut self.first_attempts };
        backlog.open.remove(&position);
        let Err(error) = outcome else {
            self.throttle.delivered(Instant::now());
            self.unstored.extend(delivery.failed.map(|_| (position, Outcome::Delivered)));
            self.webhook.counter(self.attempts, "delivered").inc();
            return;
        };
        self.is_gone |= error.is_gone();
        let attempts = delivery.failed.unwrap_or(0) + 1;
        let jitter = f64::from(getrandom::u32().unwrap_or(0)) / f64::from(u32::MAX);
        let pause = self.throttle.failed(&error, attempts, jitter, Instant::now());
        if self.warned_at.is_none_or(|at| at.elapsed() > WARN_EVERY) {
            tracing::warn!(%webhook, position, attempts, cause = %error, "an event was not delivered");
            self.warned_at = Some(Instant::now());
        }
        self.webhook
            .counter(self.attempts, if pause.is_some() { "failed" } else { "given_up" })
            .inc();
        self.unstored
            .push((position, Outcome::Failed { attempts, cause: error.to_string(), pause }));
    }

    /// Stores progress, and only then fetches retries, so that none that has ended comes back.
    async fn store_progress(&mut self) -> Result<(), Error> {
        let cursor =
            self.first_attempts.open.first().map_or(self.follower.cursor(), |oldest| oldest - 1);
        if cursor > self.stored_cursor || !self.unstored.is_empty() || self.has_ended() {
            let (name, lease) = (self.webhook.name.clone(), self.lease.clone());
            let outcomes = self.unstored.clone();
            let gone_from = self.has_ended().then(|| self.webhook.config.url.clone());
            let record = self.app.store.write(move |tx| {
                lease.check(tx)?;
                gone_from.iter().try_for_each(|url| webhooks::disable(tx, &name, url))?;
                webhooks::record(tx, &name, cursor, &outcomes)
            });
            record.await?;
            self.unstored.clear();
            self.stored_cursor = cursor;
        }
        if self.retries.waiting.is_empty() {
            let name = self.webhook.name.clone();
            for due in
                self.app.store.read(move |db| webhooks::due(db, &name, RETRIES_AT_ONCE)).await?
            {
                self.retries
                    .add(Delivery { event: Arc::new(due.event), failed: Some(due.attempts) });
            }
        }
        Ok(())
    }
}

impl Backlog {
    fn add(&mut self, delivery: Delivery) {
        if self.open.insert(delivery.event.position) {
            self.waiting.push_back(delivery);
        }
    }
}

async fn send(webhook: &Webhook, event: &Recorded) -> Result<(), RequestError> {
    // A store that is restored from a backup uses positions again, but not at the same times.
    let id = format!("evt_{}_{}", event.position, event.at.millis());
    let payload = Payload { r#type: event.event.name(), timestamp: event.at, data: event };
    webhook.client.deliver(&webhook.url, &id, &payload).await
}
