//! Running one queue's matcher.
//!
//! Its pool is only a copy. It is loaded from the store, kept up by the feed, and loaded again after
//! any failure. The engine checks each match before it counts.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use evenmatch_engine::commands::{FillSeats, Form, Outcome};
use evenmatch_engine::{Command, Pool, Proposals, QueueRules, Rulebook};
use evenmatch_store::leases::Lease;
use evenmatch_store::{Error, Pending, matches, players, privacy, queues, wall_clock};
use evenmatch_terms::{Name, Time};

use super::loading::{self, LoadedPool};
use crate::app::App;
use crate::jobs::runner::Failures;
use crate::metrics::QueueLabels;

pub(super) const REST_AFTER_FAILURE: Duration = Duration::from_millis(500);
const FORECAST_EVERY: Duration = Duration::from_secs(2);
/// The proposals that wait for the store at once. It is several of the store's batches.
const PROPOSALS_AT_ONCE: usize = 4096;

pub(super) struct Owner {
    pub(super) app: Arc<App>,
    pub(super) queue: Name,
    pub(super) lease: Lease,
}

impl Owner {
    pub(super) async fn run(self) {
        let (mut failures, mut loaded) = (Failures::new("queue"), None);
        loop {
            let outcome = self.run_until_stale(&mut loaded).await;
            if failures.note(&self.app, outcome).is_none() {
                tokio::time::sleep(REST_AFTER_FAILURE).await;
            }
        }
    }

    /// Loads the pool, and matches from it until its rules change or something fails.
    async fn run_until_stale(&self, loaded: &mut Option<LoadedPool>) -> Result<(), Error> {
        let mut books = self.app.books.subscribe();
        let book = Arc::clone(&books.borrow_and_update());
        let rules = book.queue(&self.queue)?.clone();
        let (to_load, mut old) = (rules.clone(), loaded.take());
        let load = self.app.store.read(move |db| loading::load(db, &to_load, old.as_mut()));
        let LoadedPool { pool, position } = loaded.insert(load.await?);
        let mut follower = self.app.feed.follow(*position, None);
        let (mut tick_at, mut forecast_at) = (next_tick(&rules), Instant::now());
        loop {
            tokio::select! {
                biased;
                _ = books.changed() => if !is_unchanged(&book, &books.borrow_and_update(), &rules) {
                    return Ok(());
                },
                // Events come first, so that a tick knows what it can. But they never put it off
                // for more than one tick, however fast they come.
                events = follower.next(), if !is_overdue(tick_at, &rules) => {
                    for recorded in events? {
                        pool.follow(&recorded.event, recorded.at);
                        *position = recorded.position;
                    }
                }
                () = tokio::time::sleep_until(tick_at.into()) => {
                    self.tick(pool, &rules).await?;
                    let started = Instant::now();
                    if started >= forecast_at {
                        self.share_forecast(pool, *position).await?;
                        // On a starved machine, forecasts still take only a fifth of the time.
                        forecast_at = Instant::now() + FORECAST_EVERY.max(started.elapsed() * 4);
                    }
                    // Set last: a tick that a slow forecast made overdue would skip the events.
                    tick_at = next_tick(&rules);
                }
            }
        }
    }

    async fn tick(&self, pool: &mut Pool, rules: &QueueRules) -> Result<(), Error> {
        self.read_backfills(pool).await?;
        self.drop_erased_opponents(pool).await?;
        let (started, labels) = (Instant::now(), QueueLabels::new(&self.queue));
        let mut taken = std::mem::replace(pool, Pool::new(rules, Default::default()));
        let ticked = tokio::task::spawn_blocking(move || (taken.tick(wall_clock()), taken)).await;
        let proposals;
        (proposals, *pool) = ticked.map_err(|error| Error::Broken(error.to_string()))?;
        let seconds = started.elapsed().as_secs_f64();
        self.app.metrics.tick_seconds.get_or_create(&labels).observe(seconds);

        let Proposals { fills, matches, given_up } = proposals;
        for part in chunks(fills) {
            let send = |seats: FillSeats| (seats.fill.match_id.clone(), self.send(seats));
            for (filled, outcome) in part.into_iter().map(send).collect::<Vec<_>>() {
                pool.settle(&outcome.await?, Some(filled));
            }
        }
        for part in chunks(matches) {
            self.form(part, pool, &labels).await?;
        }
        for part in chunks(given_up) {
            for ended in part.into_iter().map(|ticket| self.send(ticket)).collect::<Vec<_>>() {
                ended.await?;
            }
        }
        Ok(())
    }

    async fn form(
        &self,
        part: Vec<Form>,
        pool: &mut Pool,
        labels: &QueueLabels,
    ) -> Result<(), Error> {
        let send = |form: Form| {
            let people = form.line_up.seats().filter(|seat| seat.stand_in.is_none());
            (people.map(|seat| seat.wait).collect::<Vec<f64>>(), self.send(form))
        };
        for (waits, outcome) in part.into_iter().map(send).collect::<Vec<_>>() {
            let (outcome, metrics) = (outcome.await?, &self.app.metrics);
            pool.settle(&outcome, None);
            if matches!(outcome, Outcome::Done(_)) {
                metrics.matches.get_or_create(labels).inc();
                let histogram = metrics.wait_seconds.get_or_create(labels);
                waits.into_iter().for_each(|wait| histogram.observe(wait));
            }
        }
        Ok(())
    }

    fn send<C: Command<Answer: Send> + Send + 'static>(&self, command: C) -> Pending<C::Answer> {
        self.app.store.run_under(Some(self.lease.clone()), self.app.book(), command)
    }

    async fn read_backfills(&self, pool: &mut Pool) -> Result<(), Error> {
        let unread = std::mem::take(&mut pool.unread_backfills);
        if unread.is_empty() {
            return Ok(());
        }
        unread.iter().for_each(|id| loading::set_backfill(pool, id, None));
        for open in self.app.store.read(move |db| matches::backfills_of(db, &unread)).await? {
            loading::set_backfill(pool, &open.match_id.clone(), Some(open));
        }
        Ok(())
    }

    async fn drop_erased_opponents(&self, pool: &mut Pool) -> Result<(), Error> {
        let may_hold_erased = std::mem::take(&mut pool.may_hold_erased);
        let mut ids =
            if may_hold_erased { BTreeSet::from_iter(pool.opponents()) } else { BTreeSet::new() };
        if ids.is_empty() {
            return Ok(());
        }
        let erased = self.app.store.read(move |db| {
            for stored in players::stored_among(db, ids.iter().map(|id| id.as_str()))? {
                ids.remove(&stored);
            }
            Ok(ids)
        });
        erased.await?.iter().for_each(|id| pool.forget_opponent(id));
        Ok(())
    }

    async fn share_forecast(&self, pool: &mut Pool, position: u64) -> Result<(), Error> {
        let (queue, forecast) = (self.queue.clone(), pool.forecast(wall_clock()));
        let write = self.app.store.write(move |tx| {
            if position < privacy::last_erasure(tx)? {
                return Ok(());
            }
            queues::set_forecast(tx, &queue, &forecast)
        });
        write.await
    }
}

fn chunks<T>(all: Vec<T>) -> impl Iterator<Item = Vec<T>> {
    let mut rest = all.into_iter();
    std::iter::from_fn(move || {
        Some(rest.by_ref().take(PROPOSALS_AT_ONCE).collect::<Vec<T>>())
            .filter(|part| !part.is_empty())
    })
}

/// Ticks fall on whole multiples of `tick`. They are timed by the monotonic clock, so that a wall
/// clock that is set back does not stall the queue.
fn next_tick(rules: &QueueRules) -> Instant {
    let (tick, now) = (rules.config().tick.millis().max(1), wall_clock());
    Instant::now() + Duration::from(Time::from_millis((now.millis() / tick + 1) * tick) - now)
}

fn is_overdue(tick_at: Instant, rules: &QueueRules) -> bool {
    tick_at.elapsed() > Duration::from(rules.config().tick)
}

/// Whether a new config leaves this queue as it was, so that its matcher can keep what it has learned.
fn is_unchanged(old: &Rulebook, new: &Rulebook, rules: &QueueRules) -> bool {
    let (old, new) = (old.config(), new.config());
    old.queues.get(&rules.name) == new.queues.get(&rules.name)
        && old.experiments.get(&rules.name) == new.experiments.get(&rules.name)
        && old.ladders.get(&rules.ladder) == new.ladders.get(&rules.ladder)
}
