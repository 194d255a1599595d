//! The health report and the alerts.

use evenmatch_store::{configs, wall_clock};
use evenmatch_telemetry::{Alert, AlertKind, Report, Severity, view};
use evenmatch_terms::{MessageId, Name, Span, Time, say};
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Page;
use super::labels::{Tone, moment, pill};
use super::links::{address, tabs};
use super::tables::{Column, cards, cells};
use super::translations::MESSAGES;
use super::visit::Visit;
use crate::health::alert_log;
use crate::http::{Answer, Problem};

/// The last so much time. It starts on a whole `grain`, so that one cached report serves many visits.
pub(super) struct Period {
    key: &'static str,
    label: MessageId,
    length: Span,
    grain: Span,
}

pub(super) const HOUR: Period = Period::new("1h", MessageId("period-1h"), 1, Span::from_secs(300));
const PERIODS: [Period; 4] = [
    HOUR,
    Period::new("1d", MessageId("period-1d"), 24, Span::from_hours(1)),
    Period::new("7d", MessageId("period-7d"), 7 * 24, Span::from_days(1)),
    Period::new("28d", MessageId("period-28d"), 28 * 24, Span::from_days(1)),
];

impl Period {
    const fn new(key: &'static str, label: MessageId, hours: i64, grain: Span) -> Self {
        Self { key, label, length: Span::from_hours(hours), grain }
    }

    pub(super) async fn report(&self, visit: &Visit) -> Answer<Report> {
        let start = (wall_clock() - self.length).millis();
        let from = Time::from_millis(start - start.rem_euclid(self.grain.millis()));
        Ok(visit.app.health_report(Some(from), None).await?)
    }
}

#[derive(Deserialize)]
struct HealthPageQuery {
    queue: Option<Name>,
    /// In place of a queue: the first that this ladder rates.
    ladder: Option<Name>,
    period: Option<String>,
    /// The time in which this version of the config was in force, in place of a period.
    version: Option<u64>,
}

pub(super) async fn report(visit: Visit) -> Answer<Page> {
    let (choice, book): (HealthPageQuery, _) = (visit.query()?, visit.app.book());
    let period = PERIODS.iter().find(|period| Some(period.key) == choice.period.as_deref());
    let period = period.unwrap_or(&PERIODS[1]);
    let mut report = match choice.version {
        Some(version) => {
            let read = visit.app.store.read(move |db| configs::period_of(db, version));
            let (from, to) = read.await?;
            visit.app.health_report(Some(from), to).await?
        }
        None => period.report(&visit).await?,
    };
    let version = choice.version.unwrap_or(book.version()).to_string();
    let of_version = say!(visit.language, "version-number", version);
    let busiest =
        report.queues.iter().max_by_key(|queue| queue.players).map(|queue| queue.queue.clone());
    let first = || book.queues().next().map(|queue| queue.name.clone());
    let on_ladder = book.queues().find(|queue| Some(&queue.ladder) == choice.ladder.as_ref());
    let queue =
        choice.queue.or(on_ladder.map(|queue| queue.name.clone())).or(busiest).or_else(first);
    if let Some(queue) = &queue {
        if report.queue(queue).is_none() {
            book.queue(queue).map_err(Problem::not_found)?;
        }
        report.keep_queue(queue);
    }
    let name = queue.as_deref().unwrap_or_default();
    let link = |queue: &str, period: Option<&Period>| {
        let cut = period.map_or(("version", version.as_str()), |period| ("period", period.key));
        address("health", &[("queue", queue), cut])
    };
    let period = choice.version.is_none().then_some(period);
    let controls = html! {
        (tabs(book.queues().map(|queue| (&*queue.name, link(&queue.name, period), queue.name == name))))
        @if queue.is_some() {
            (tabs(PERIODS.iter().map(|other| {
                (MESSAGES.text(visit.language, other.label), link(name, Some(other)), period.is_some_and(|period| period.key == other.key))
            }).chain([(of_version.as_str(), link(name, None), period.is_none())])))
        }
    };
    let body = html! {
        p.note.panel[!report.has_data()].no-data[!report.has_data()] { (report.period_in(visit.language)) }
        (linked_alerts(&visit, &report.alerts))
        @for queue in &report.queues { (view::queue_section(queue, visit.language)) }
        @for ladder in &report.ladders {
            h2 { (say!(visit.language, "ladder")) " · " (ladder.ladder) }
            (view::ladder_section(ladder, visit.language))
        }
    };
    Ok(Page::new(say!(visit.language, "health"), body).with_controls(controls))
}

pub(super) async fn alerts(visit: Visit) -> Answer<Page> {
    let log = visit.app.store.read(alert_log).await?;
    let rows = log.sent.iter().map(|sent| {
        let severity = match sent.alert.severity {
            Severity::Warning => pill(Tone::Bad, say!(visit.language, "severity-warning")),
            _ => pill(Tone::Pending, say!(visit.language, "severity-notice")),
        };
        let seen =
            html! { a href=(cause_of(&sent.alert)) { (sent.alert.message_in(visit.language)) } };
        cells![moment(sent.at), severity, seen]
    });
    let columns = [
        Column::text(say!(visit.language, "sent")),
        Column::text(say!(visit.language, "severity")),
        Column::wide(say!(visit.language, "what-was-seen")),
    ];
    let body = html! {
        @if visit.app.book().config().alerts.any_enabled() {
            @if log.active.is_empty() { p.alert { (say!(visit.language, "alerts-none-active")) } }
            (linked_alerts(&visit, &log.active))
        } @else {
            p.alert.of-notice { (say!(visit.language, "alerts-off")) }
        }
        h2 { (say!(visit.language, "history")) }
        (cards(&columns, rows, say!(visit.language, "alerts-none-sent")))
    };
    Ok(Page::new(say!(visit.language, "alerts"), body).live())
}

/// Each alert, with links to its cause and to the rules.
pub(super) fn linked_alerts(visit: &Visit, alerts: &[Alert]) -> Markup {
    html! {
        @for alert in alerts {
            div.linked {
                (view::alert_list(std::slice::from_ref(alert), visit.language))
                p {
                    a href=(cause_of(alert)) { (say!(visit.language, "see-the-cause")) }
                    " · " a href="/console/config" { (say!(visit.language, "see-the-rules")) }
                }
            }
        }
    }
}

/// The page that shows what is behind an alert.
fn cause_of(alert: &Alert) -> String {
    match (alert.queue.as_deref(), alert.kind) {
        (Some(queue), AlertKind::Wait) => address("queue", &[("name", queue)]),
        (Some(queue), _) => address("health", &[("queue", queue), ("period", "7d")]),
        (None, _) => {
            let ladder = alert.ladder.as_deref().unwrap_or_default();
            address("health", &[("ladder", ladder), ("period", "7d")])
        }
    }
}
