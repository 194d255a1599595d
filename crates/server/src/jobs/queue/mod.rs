//! Runs the matcher of each queue that this node owns.
//!
//! The matcher's pool is only a copy. It is loaded from the store, kept up by the feed, and loaded
//! again after any doubt. The store checks each match before it counts.

mod pool;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use evenmatch_engine::{QueueRules, Rulebook};
use evenmatch_matcher::{Fill, Match};
use evenmatch_store::leases::Lease;
use evenmatch_store::matches::{self, Outcome};
use evenmatch_store::{Error, Tx, queues, tickets, wall_clock};
use evenmatch_terms::{MatchId, Name, Span, TicketId, Time};
use tokio::task::{AbortHandle, JoinSet};

use self::pool::Pool;
use super::Failures;
use crate::app::App;
use crate::metrics::OfQueue;

const JOB_PREFIX: &str = "queue ";
const FORECAST_EVERY: Span = Span::from_secs(2);
const REST_AFTER_FAILURE: Duration = Duration::from_millis(500);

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

struct Owner {
    app: Arc<App>,
    queue: Name,
    lease: Lease,
}

/// One thing that a tick asks of the store.
enum Proposal {
    Match(Match),
    Fill(Fill),
    GiveUp(TicketId, String),
}

impl Owner {
    async fn run(self) {
        let mut failures = Failures::new("queue");
        loop {
            let outcome = self.run_until_stale().await;
            if failures.note(&self.app, outcome).is_none() {
                tokio::time::sleep(REST_AFTER_FAILURE).await;
            }
        }
    }

    /// Loads the pool, and matches from it until its rules change or something fails.
    async fn run_until_stale(&self) -> Result<(), Error> {
        let mut books = self.app.books.subscribe();
        let book = Arc::clone(&books.borrow_and_update());
        let rules = book.queue(&self.queue)?.clone();
        let loading = rules.clone();
        let (mut pool, position) = self.app.store.read(move |db| Pool::load(db, &loading)).await?;
        let mut follower = self.app.feed.follow(position, None);
        let (mut tick_at, mut forecast_at) = (next_tick(&rules), Time::ZERO);
        loop {
            // Counted in ticks at most, so that a clock that is set back does not stall the queue.
            let until_tick = (tick_at - wall_clock()).min(rules.config().tick);
            tokio::select! {
                biased;
                _ = books.changed() => if !is_alike(&book, &books.borrow_and_update(), &rules) {
                    return Ok(());
                },
                events = follower.next() => if !pool.follow(&events?) {
                    return Ok(());
                },
                () = tokio::time::sleep(until_tick.into()) => {
                    pool = self.tick(pool).await?;
                    tick_at = next_tick(&rules);
                    if tick_at >= forecast_at {
                        self.share_forecast(&mut pool).await?;
                        forecast_at = tick_at + FORECAST_EVERY;
                    }
                }
            }
        }
    }

    async fn tick(&self, mut pool: Pool) -> Result<Pool, Error> {
        self.read_backfills(&mut pool).await?;
        let started = Instant::now();
        let ticked = tokio::task::spawn_blocking(move || (pool.tick(wall_clock()), pool)).await;
        let (proposals, mut pool) = ticked.map_err(|error| Error::Broken(error.to_string()))?;
        let of_queue = OfQueue::new(&self.queue);
        let metrics = &self.app.metrics;
        metrics.tick_seconds.get_or_create(&of_queue).observe(started.elapsed().as_secs_f64());

        // A few at a time, so that requests get their turns between them; but never so few that
        // a large tick falls behind.
        let seats = |proposal: &Proposal| match proposal {
            Proposal::Match(line_up) => line_up.seats().count(),
            _ => 1,
        };
        let seats_at_once = (proposals.iter().map(seats).sum::<usize>() / 64).clamp(128, 2048);
        let mut proposals = proposals.into_iter().peekable();
        while proposals.peek().is_some() {
            let (mut batch, mut seated) = (Vec::new(), 0);
            while let Some(proposal) = proposals.next_if(|_| seated < seats_at_once) {
                seated += seats(&proposal);
                batch.push(proposal);
            }
            self.commit(batch.into(), &mut pool, &of_queue).await?;
        }
        Ok(pool)
    }

    async fn read_backfills(&self, pool: &mut Pool) -> Result<(), Error> {
        if pool.unread_backfills.is_empty() {
            return Ok(());
        }
        let unread = std::mem::take(&mut pool.unread_backfills);
        let read = self.app.store.read(move |db| {
            let read_one = |id: MatchId| Ok((matches::backfill_of(db, &id)?, id));
            unread.into_iter().map(read_one).collect::<Result<Vec<_>, Error>>()
        });
        read.await?.into_iter().for_each(|(open, id)| pool.set_backfill(&id, open));
        Ok(())
    }

    async fn commit(
        &self,
        batch: Arc<[Proposal]>,
        pool: &mut Pool,
        of_queue: &OfQueue,
    ) -> Result<(), Error> {
        let (lease, queue, proposals) =
            (self.lease.clone(), self.queue.clone(), Arc::clone(&batch));
        let outcomes = self.app.write(move |tx, book| {
            lease.check(tx)?;
            proposals
                .iter()
                .map(|proposal| proposal.store(tx, book, &queue))
                .collect::<Result<Vec<_>, _>>()
        });
        for (proposal, outcome) in batch.iter().zip(outcomes.await?) {
            match (proposal, outcome) {
                (Proposal::Match(line_up), Some(Outcome::Done(_))) => {
                    self.app.metrics.matches.get_or_create(of_queue).inc();
                    let waits = self.app.metrics.wait_seconds.get_or_create(of_queue);
                    let people = line_up.seats().filter(|seat| seat.stand_in.is_none());
                    people.for_each(|seat| waits.observe(seat.wait));
                }
                (_, Some(Outcome::Stale(waiting))) => {
                    waiting.iter().for_each(|ticket| pool.join(ticket));
                    if let Proposal::Fill(fill) = proposal {
                        pool.unread_backfills.insert(fill.match_id.clone());
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    async fn share_forecast(&self, pool: &mut Pool) -> Result<(), Error> {
        let (queue, forecast) = (self.queue.clone(), pool.forecast(wall_clock()));
        self.app.store.write(move |tx| queues::set_forecast(tx, &queue, &forecast)).await
    }
}

impl Proposal {
    fn store(
        &self,
        tx: &mut Tx<'_>,
        book: &Rulebook,
        queue: &Name,
    ) -> Result<Option<Outcome>, Error> {
        match self {
            Self::Match(line_up) => matches::form(tx, book, queue, line_up).map(Some),
            Self::Fill(fill) => matches::fill(tx, book, queue, fill).map(Some),
            Self::GiveUp(ticket, reason) => {
                tickets::give_up(tx, book, ticket, reason).map(|()| None)
            }
        }
    }
}

fn next_tick(rules: &QueueRules) -> Time {
    let tick = rules.config().tick.millis().max(1);
    Time::from_millis((wall_clock().millis() / tick + 1) * tick)
}

/// Whether a new config leaves this queue as it was, so that its matcher can keep what it has learned.
fn is_alike(old: &Rulebook, new: &Rulebook, rules: &QueueRules) -> bool {
    let (old, new) = (old.config(), new.config());
    old.queues.get(&rules.name) == new.queues.get(&rules.name)
        && old.ladders.get(&rules.ladder) == new.ladders.get(&rules.ladder)
}
