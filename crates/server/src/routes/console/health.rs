//! The health report and the alerts.

use evenmatch_store::{configs, wall_clock};
use evenmatch_telemetry::{Alert, AlertKind, Report, Severity, view};
use evenmatch_terms::{Name, Span, Time};
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Page;
use super::parts::{Tone, address, cards, cells, moment, pill, tabs};
use super::visit::Visit;
use crate::health::alert_log;
use crate::http::{Answer, Problem};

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
        Ok(visit.app.health_report(Some(from), None).await?)
    }
}

#[derive(Deserialize)]
struct Choice {
    queue: Option<Name>,
    /// In place of a queue: the first that this ladder rates.
    ladder: Option<Name>,
    period: Option<String>,
    /// The time in which this version of the config was in force, in place of a period.
    version: Option<u64>,
}

pub(super) async fn report(visit: Visit) -> Answer<Page> {
    let (choice, book): (Choice, _) = (visit.query()?, visit.app.book());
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
    let of_version = visit.language.pick(format!("Version {version}"), format!("버전 {version}"));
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
                (visit.say(other.labels.0, other.labels.1), link(name, Some(other)), period.is_some_and(|period| period.key == other.key))
            }).chain([(of_version.as_str(), link(name, None), period.is_none())])))
        }
    };
    let body = html! {
        p.note.panel[!report.has_data()].no-data[!report.has_data()] { (report.period_in(visit.language)) }
        (linked_alerts(&visit, &report.alerts))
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
        let seen =
            html! { a href=(cause_of(&sent.alert)) { (sent.alert.message_in(visit.language)) } };
        cells![moment(sent.at), severity, seen]
    });
    let headings = visit
        .language
        .pick(["Sent", "Severity", "*What was seen"], ["발송 시각", "심각도", "*내용"]);
    let body = html! {
        @if visit.app.book().config().alerts.any_enabled() {
            @if log.active.is_empty() { p.alert { (visit.say("No alert holds now.", "현재 알림이 없습니다.")) } }
            (linked_alerts(&visit, &log.active))
        } @else {
            p.alert.of-notice { (visit.say("Alerts are switched off in the config.", "설정에서 알림이 꺼져 있습니다.")) }
        }
        h2 { (visit.say("History", "기록")) }
        (cards(&headings, rows, visit.say("No alert has been sent.", "발송된 알림이 없습니다.")))
    };
    Ok(Page::new(visit.say("Alerts", "알림"), body).live())
}

/// Each alert, with links to its cause and to the rules.
pub(super) fn linked_alerts(visit: &Visit, alerts: &[Alert]) -> Markup {
    html! {
        @for alert in alerts {
            div.linked {
                (view::alert_list(std::slice::from_ref(alert), visit.language))
                p {
                    a href=(cause_of(alert)) { (visit.say("See the cause", "원인 보기")) }
                    " · " a href="/console/config" { (visit.say("See the rules", "규칙 보기")) }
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
