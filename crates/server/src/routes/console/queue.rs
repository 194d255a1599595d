//! One queue as it is now: who waits, and what holds them back.

use std::collections::BTreeMap;

use evenmatch_engine::{QueueRules, QueueState, RegionTerms, Rulebook};
use evenmatch_matcher::{Outlook, QueueConfig};
use evenmatch_store::{Db, Error, queues};
use evenmatch_telemetry::QueueReport;
use evenmatch_telemetry::view::{self, Unit, tile};
use evenmatch_terms::{Name, Span, say};
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Page;
use super::health::{HOUR, linked_alerts};
use super::labels::{Tone, moment, pill};
use super::links::{actions, address};
use super::reasons;
use super::tables::{Column, cells, table};
use super::translations::MESSAGES;
use super::visit::Visit;
use crate::health::alert_log;
use crate::http::Answer;
use crate::routes::queues::QueueView;

/// Each one costs a comparison with about a hundred others, on every refresh.
const SAMPLED_TICKETS: usize = 20;

pub(super) struct LiveQueue {
    pub(super) view: QueueView,
    config: QueueConfig,
    longest_wait: Span,
    /// The wait past which the `wait` alert counts one as long.
    long_wait: Span,
    outlooks: Vec<Outlook>,
}

impl LiveQueue {
    pub(super) fn load(db: &mut Db, book: &Rulebook, queue: &QueueRules) -> Result<Self, Error> {
        let forecast = queues::status(db, &queue.name)?.forecast;
        Ok(Self {
            view: QueueView::load(db, queue)?,
            config: queue.config().clone(),
            longest_wait: forecast.longest_wait(),
            long_wait: book.config().alerts.wait.p90,
            outlooks: forecast.sampled_outlooks(&queue.rules, SAMPLED_TICKETS),
        })
    }

    /// In seconds. The matcher knows every ticket, and the report stays fresh without a matcher.
    pub(super) fn longest_wait(&self, hour: Option<&QueueReport>) -> Option<f64> {
        let reported = hour.and_then(|hour| hour.waiting).map_or(0.0, |waiting| waiting.longest);
        (self.view.waiting > 0).then(|| reported.max(self.longest_wait.secs_f64()).round())
    }

    pub(super) fn state(&self, visit: &Visit, hour: Option<&QueueReport>) -> Markup {
        let is_slow = self.longest_wait(hour).is_some_and(|wait| wait > self.long_wait.secs_f64());
        let (tone, label) = match self.view.state {
            QueueState::Paused => (Tone::Bad, say!(visit.language, "queue-paused")),
            QueueState::Draining => (Tone::Pending, say!(visit.language, "queue-draining")),
            QueueState::Open if self.view.is_closed => {
                (Tone::Plain, say!(visit.language, "queue-closed"))
            }
            QueueState::Open if is_slow => (Tone::Bad, say!(visit.language, "queue-long-waits")),
            QueueState::Open => (Tone::Good, say!(visit.language, "queue-open")),
        };
        pill(tone, label)
    }

    /// When its schedule next opens or closes it.
    pub(super) fn next_change(&self, visit: &Visit) -> Markup {
        html! {
            @if let Some(until) = self.view.until {
                @if self.view.is_closed { (say!(visit.language, "opens")) } @else { (say!(visit.language, "closes")) }
                " " (moment(until))
            }
        }
    }

    /// What holds the waiting tickets back, each with its share of them and the setting that bears
    /// on it, the largest first.
    pub(super) fn obstacles(&self, visit: &Visit) -> Vec<(String, f64, &'static str)> {
        let all = |cause: &str| vec![(cause.to_owned(), 1.0, "")];
        if self.view.waiting == 0 {
            return Vec::new();
        } else if self.view.state == QueueState::Paused {
            return all(say!(visit.language, "obstacle-paused"));
        } else if self.view.owner.is_none() {
            return all(say!(visit.language, "obstacle-no-node"));
        }
        let mut kinds: Vec<(&Outlook, f64)> = Vec::new();
        for outlook in &self.outlooks {
            match kinds.iter_mut().find(|(first, _)| first.held_back_by == outlook.held_back_by) {
                Some((_, count)) => *count += 1.0,
                None => kinds.push((outlook, 1.0)),
            }
        }
        kinds.sort_by(|a, b| b.1.total_cmp(&a.1));
        let worded = |(outlook, count): (&Outlook, f64)| {
            (
                reasons::obstacle(visit, outlook, &self.config),
                count / self.outlooks.len() as f64,
                reasons::setting_behind(outlook.held_back_by),
            )
        };
        kinds.into_iter().map(worded).collect()
    }
}

#[derive(Deserialize)]
pub(super) struct OfQueue {
    pub(super) name: Name,
}

pub(super) async fn page(visit: Visit) -> Answer<Page> {
    let OfQueue { name } = visit.query()?;
    let wanted = name.clone();
    let read = visit.app.read(move |db, book| {
        let queue = book.queue(&wanted).map_err(|fault| Error::NotFound(fault.to_string()))?;
        Ok((LiveQueue::load(db, book, queue)?, alert_log(db)?.active, queues::regions(db)?))
    });
    let (queue, mut alerts, mut regions) = read.await?;
    alerts.retain(|alert| alert.queue.as_ref() == Some(&name));
    let (report, book) = (HOUR.report(&visit).await?, visit.app.book());
    let hour = report.queue(&name);
    let used = report.queues.iter().flat_map(|queue| &queue.by_region);
    let used = used.filter_map(|slice| Name::new(&slice.name).ok());
    for region in used.chain(book.config().server.regions.iter().cloned()) {
        regions.entry(region).or_default();
    }
    let obstacles = queue.obstacles(&visit).into_iter();
    let rows = obstacles.map(|(obstacle, share, setting)| {
        cells![obstacle, visit.show(Unit::Share, share), setting]
    });
    let columns = [
        Column::text(say!(visit.language, "cause")),
        Column::number(say!(visit.language, "tickets")),
        Column::text(say!(visit.language, "setting")),
    ];
    let waits = say!(visit.language, "wait-over-time");
    let body = html! {
        p.note {
            (queue.state(&visit, hour))
            " " (queue.next_change(&visit))
            " · " a href=(address("health", &[("queue", &name)])) { (say!(visit.language, "health-report")) }
            " · " a href=(address("matches", &[("queue", &name)])) { (say!(visit.language, "its-matches")) }
            @if book.config().experiments.contains_key(&name) {
                " · " a href="/console/experiments" { (say!(visit.language, "its-experiment")) }
            }
        }
        div.tiles { (tiles(&visit, &queue, hour)) }
        (linked_alerts(&visit, &alerts))
        h2 { (say!(visit.language, "what-holds-tickets-back")) }
        (table(&columns, rows, say!(visit.language, "obstacles-empty")))
        div.charts { (view::waits_over_time(waits, hour, visit.language)) }
        h2 { (say!(visit.language, "regions")) }
        (region_listing(&visit, &name, &regions))
    };
    let steer = address("queue/state", &[("name", &name)]);
    let close = address("queue/region", &[("name", &name)]);
    let controls = actions(
        &visit,
        [
            (say!(visit.language, "pause-drain-or-open"), steer),
            (say!(visit.language, "close-a-region"), close),
        ],
    );
    let title = format!("{} · {name}", say!(visit.language, "queue"));
    Ok(Page::new(title, body).with_controls(controls).live())
}

fn tiles(visit: &Visit, queue: &LiveQueue, hour: Option<&QueueReport>) -> Markup {
    let (now, lately) = (say!(visit.language, "now"), say!(visit.language, "in-the-last-hour"));
    let overall = hour.map(|hour| hour.overall.clone()).unwrap_or_default();
    let count = |count: u64| visit.show(Unit::Count, count as f64);
    html! {
        (tile(say!(visit.language, "tickets-waiting"), count(queue.view.waiting), now))
        (tile(say!(visit.language, "longest-wait"), visit.show(Unit::Seconds, queue.longest_wait(hour)), now))
        (tile(say!(visit.language, "matches"), count(overall.matches), lately))
        (tile(say!(visit.language, "expired"), count(overall.expired), lately))
    }
}

fn region_listing(visit: &Visit, queue: &Name, regions: &BTreeMap<Name, RegionTerms>) -> Markup {
    let rows = regions.iter().map(|(region, terms)| {
        let (state, change) = if terms.closed {
            (
                pill(Tone::Bad, say!(visit.language, "region-closed")),
                say!(visit.language, "region-open-action"),
            )
        } else {
            (
                pill(Tone::Good, say!(visit.language, "region-open")),
                say!(visit.language, "region-close-action"),
            )
        };
        let form = address("queue/region", &[("name", queue), ("region", region)]);
        let cost = visit.show(Unit::Points, terms.cost);
        cells![region, state, cost, actions(visit, [(change, form)])]
    });
    let columns = [
        Column::text(say!(visit.language, "region")),
        Column::text(say!(visit.language, "state")),
        Column::number(say!(visit.language, "cost")),
        Column::text(""),
    ];
    table(&columns, rows, say!(visit.language, "regions-empty"))
}
