//! The health report and the alerts.

use evenmatch_store::wall_clock;
use evenmatch_telemetry::{Report, Severity, view};
use evenmatch_terms::{Name, Span, Time};
use maud::html;
use serde::Deserialize;

use super::frame::Page;
use super::parts::{Tone, address, cells, moment, pill, table, tabs};
use super::visit::Visit;
use crate::http::{Answer, Problem};
use crate::routes::health::alert_log;

/// The last so much time. It starts on a whole `grain`, so that one fold serves many visits.
pub(super) struct Period {
    key: &'static str,
    labels: (&'static str, &'static str),
    length: Span,
    grain: Span,
}

pub(super) const HOUR: Period = Period::new("1h", ("Hour", "1시간"), 1, Span::from_secs(300));
const PERIODS: [Period; 4] = [
    HOUR,
    Period::new("1d", ("Day", "1일"), 24, Span::from_hours(1)),
    Period::new("7d", ("Week", "1주"), 7 * 24, Span::from_days(1)),
    Period::new("28d", ("4 weeks", "4주"), 28 * 24, Span::from_days(1)),
];

impl Period {
    const fn new(
        key: &'static str,
        labels: (&'static str, &'static str),
        hours: i64,
        grain: Span,
    ) -> Self {
        Self { key, labels, length: Span::from_hours(hours), grain }
    }

    pub(super) async fn report(&self, visit: &Visit) -> Answer<Report> {
        let start = (wall_clock() - self.length).millis();
        let from = Time::from_millis(start - start.rem_euclid(self.grain.millis()));
        Ok(visit.app.health.report(&visit.app, Some(from), None).await?)
    }
}

#[derive(Deserialize)]
struct Choice {
    queue: Option<Name>,
    period: Option<String>,
}

pub(super) async fn report(visit: Visit) -> Answer<Page> {
    let (choice, book): (Choice, _) = (visit.query()?, visit.app.book());
    let period = PERIODS.iter().find(|period| Some(period.key) == choice.period.as_deref());
    let period = period.unwrap_or(&PERIODS[1]);
    let mut report = period.report(&visit).await?;
    let busiest =
        report.queues.iter().max_by_key(|queue| queue.players).map(|queue| queue.queue.clone());
    let first = || book.queues().next().map(|queue| queue.name.clone());
    let queue = choice.queue.or(busiest).or_else(first);
    if let Some(queue) = &queue {
        if report.queue(queue).is_none() {
            book.queue(queue).map_err(Problem::not_found)?;
        }
        report.keep_queue(queue);
    }
    let name = queue.as_deref().unwrap_or_default();
    let link =
        |queue, period: &Period| address("health", &[("queue", queue), ("period", period.key)]);
    let controls = html! {
        (tabs(book.queues().map(|queue| (&*queue.name, link(&queue.name, period), queue.name == name))))
        @if queue.is_some() {
            (tabs(PERIODS.iter().map(|other| {
                (visit.say(other.labels.0, other.labels.1), link(name, other), other.key == period.key)
            })))
        }
    };
    let body = html! {
        p.note.panel[!report.has_data()] { (report.period_in(visit.language)) }
        @if !report.alerts.is_empty() { (view::alert_list(&report.alerts, visit.language)) }
        @for queue in &report.queues { (view::queue_section(queue, visit.language)) }
        @for ladder in &report.ladders {
            h2 { (visit.say("Ladder", "래더")) " · " (ladder.ladder) }
            (view::ladder_section(ladder, visit.language))
        }
    };
    Ok(Page::new(visit.say("Health", "매칭 상태"), body).with_controls(controls))
}

pub(super) async fn alerts(visit: Visit) -> Answer<Page> {
    let log = visit.app.store.read(alert_log).await?;
    let rows = log.sent.iter().map(|sent| {
        let severity = match sent.alert.severity {
            Severity::Warning => pill(Tone::Bad, visit.say("Warning", "경고")),
            _ => pill(Tone::Pending, visit.say("Notice", "참고")),
        };
        cells![moment(sent.at), severity, sent.alert.message_in(visit.language)]
    });
    let headings =
        visit.language.pick(["Sent", "Severity", "What was seen"], ["발송 시각", "심각도", "내용"]);
    let body = html! {
        @if visit.app.book().config().alerts.any_enabled() {
            (view::alert_list(&log.active, visit.language))
        } @else {
            p.alert.of-notice { (visit.say("Alerts are switched off in the config.", "설정에서 알림이 꺼져 있습니다.")) }
        }
        h2 { (visit.say("History", "기록")) }
        (table(&headings, rows, visit.say("No alert has been sent.", "발송된 알림이 없습니다.")))
    };
    Ok(Page::new(visit.say("Alerts", "알림"), body).live())
}
