//! The first page: each queue as it is now.

use evenmatch_store::matches::{self, Filter};
use evenmatch_telemetry::view::{self, Chart, Unit, tile};
use evenmatch_telemetry::{Figures, QueueReport, Report};
use evenmatch_terms::say;
use maud::{Markup, html};

use super::frame::Page;
use super::health::{HOUR, linked_alerts};
use super::links::queue_link;
use super::queue::LiveQueue;
use super::search::search_box;
use super::translations::MESSAGES;
use super::visit::Visit;
use crate::health::alert_log;
use crate::http::Answer;

const LATEST_MATCHES: usize = 8;

pub(super) async fn page(visit: Visit) -> Answer<Page> {
    let now = visit.app.read(|db, book| {
        let queues: Result<Vec<_>, _> =
            book.queues().map(|queue| LiveQueue::load(db, book, queue)).collect();
        Ok((
            queues?,
            alert_log(db)?.active,
            matches::list(db, &Filter::default(), LATEST_MATCHES)?.items,
        ))
    });
    let (queues, alerts, latest) = now.await?;
    let report = HOUR.report(&visit).await?;
    let body = html! {
        div.tiles { (totals(&visit, &queues, &report, alerts.len())) }
        (linked_alerts(&visit, &alerts))
        div.queues { @for queue in &queues { (card(&visit, queue, report.queue(&queue.view.name))) } }
        h2 { (say!(visit.language, "latest-matches")) }
        (super::matches::listing(&visit, &latest))
    };
    Ok(Page::new(say!(visit.language, "live-queues"), body)
        .with_controls(search_box(&visit, ""))
        .live())
}

fn totals(visit: &Visit, queues: &[LiveQueue], hour: &Report, alerts: usize) -> Markup {
    let count = |count: u64| visit.show(Unit::Count, count as f64);
    let all = || hour.queues.iter().map(|queue| &queue.overall);
    let mean = |read: fn(&Figures) -> Option<(f64, u64)>| {
        let weight: u64 = all().filter_map(read).map(|(_, weight)| weight).sum();
        let total: f64 = all().filter_map(read).map(|(mean, weight)| mean * weight as f64).sum();
        (weight > 0).then(|| total / weight as f64)
    };
    let waiting = count(queues.iter().map(|queue| queue.view.waiting).sum());
    let matches = count(all().map(|figures| figures.matches).sum());
    let wait = mean(|figures| figures.wait.map(|wait| (wait.mean, wait.count)));
    let even = mean(|figures| Some((figures.even_share?, figures.matches)));
    let (now, lately) = (say!(visit.language, "now"), say!(visit.language, "in-the-last-hour"));
    html! {
        (tile(say!(visit.language, "tickets-waiting"), waiting, now))
        (tile(say!(visit.language, "matches"), matches, lately))
        (tile(say!(visit.language, "mean-wait"), visit.show(Unit::Seconds, wait), lately))
        (tile(say!(visit.language, "within-45-55"), visit.show(Unit::Share, even), lately))
        (tile(say!(visit.language, "alerts"), count(alerts as u64), now))
    }
}

fn card(visit: &Visit, queue: &LiveQueue, hour: Option<&QueueReport>) -> Markup {
    let overall = hour.map(|hour| hour.overall.clone()).unwrap_or_default();
    let figures = [
        (say!(visit.language, "waiting"), Unit::Count, Some(queue.view.waiting as f64)),
        (say!(visit.language, "longest-wait"), Unit::Seconds, queue.longest_wait(hour)),
        (say!(visit.language, "matches"), Unit::Count, Some(overall.matches as f64)),
        (say!(visit.language, "wait-p90"), Unit::Seconds, overall.wait.map(|wait| wait.p90)),
    ];
    html! {
        section.panel.queue {
            h2 { (queue_link(&queue.view.name)) (queue.state(visit, hour)) }
            dl { @for (label, unit, figure) in figures { div { dt { (label) } dd { (visit.show(unit, figure)) } } } }
            @if let Some(obstacle) = queue.obstacles(visit).first() { p.note { (obstacle.0) } }
            @if queue.view.until.is_some() { p.note { (queue.next_change(visit)) } }
            (waits(visit, hour))
        }
    }
}

fn waits(visit: &Visit, hour: Option<&QueueReport>) -> Chart {
    let title = say!(visit.language, "wait-over-time");
    view::waits_over_time(title, hour, visit.language)
}
