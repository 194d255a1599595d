//! One queue as it is now: who waits, and what holds them back.

use std::collections::BTreeMap;

use evenmatch_engine::{QueueRules, QueueState, RegionTerms, Rulebook};
use evenmatch_matcher::{Outlook, QueueConfig};
use evenmatch_store::{Db, Error, queues};
use evenmatch_telemetry::QueueReport;
use evenmatch_telemetry::view::{self, Unit, tile};
use evenmatch_terms::{Name, Span};
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Page;
use super::health::{HOUR, linked_alerts};
use super::parts::{Tone, actions, address, cells, moment, pill, table};
use super::reasons;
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
        let (tone, english, korean) = match self.view.state {
            QueueState::Paused => (Tone::Bad, "paused", "일시 중지"),
            QueueState::Draining => (Tone::Pending, "draining", "접수 마감"),
            QueueState::Open if self.view.is_closed => (Tone::Plain, "closed", "운영 시간 아님"),
            QueueState::Open if is_slow => (Tone::Bad, "long waits", "대기 지연"),
            QueueState::Open => (Tone::Good, "open", "운영 중"),
        };
        pill(tone, visit.say(english, korean))
    }

    /// What holds the waiting tickets back, each with its share of them, the largest first.
    pub(super) fn obstacles(&self, visit: &Visit) -> Vec<(String, f64)> {
        let all = |english, korean| vec![(visit.say(english, korean).to_owned(), 1.0)];
        if self.view.waiting == 0 {
            return Vec::new();
        } else if self.view.state == QueueState::Paused {
            return all("The queue is paused", "큐가 일시 중지되었습니다");
        } else if self.view.owner.is_none() {
            return all("No node runs this queue", "이 큐를 실행하는 노드가 없습니다");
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
            (reasons::obstacle(visit, outlook, &self.config), count / self.outlooks.len() as f64)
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
    let rows = obstacles.map(|(obstacle, share)| cells![obstacle, visit.show(Unit::Share, share)]);
    let headings = visit.language.pick(["Cause", ">Tickets"], ["원인", ">티켓 비율"]);
    let waits = visit.say("Wait over time (UTC)", "대기 시간 추이 (UTC)");
    let body = html! {
        p.note {
            (queue.state(&visit, hour))
            @if let Some(until) = queue.view.until {
                " " @if queue.view.is_closed { (visit.say("opens", "운영 시작")) } @else { (visit.say("closes", "운영 종료")) }
                " " (moment(until))
            }
            " · " a href=(address("health", &[("queue", &name)])) { (visit.say("Health report", "매칭 상태 보고서")) }
            " · " a href=(address("matches", &[("queue", &name)])) { (visit.say("Its matches", "이 큐의 매치")) }
            @if book.config().experiments.contains_key(&name) {
                " · " a href="/console/experiments" { (visit.say("Its experiment", "진행 중인 실험")) }
            }
        }
        div.tiles { (tiles(&visit, &queue, hour)) }
        (linked_alerts(&visit, &alerts))
        h2 { (visit.say("What holds tickets back", "매칭이 늦어지는 원인")) }
        (table(&headings, rows, visit.say("Nobody is held back.", "지연된 티켓이 없습니다.")))
        div.charts { (view::waits_over_time(waits, hour, visit.language)) }
        h2 { (visit.say("Regions", "지역")) }
        (region_listing(&visit, &name, &regions))
    };
    let steer = address("queue/state", &[("name", &name)]);
    let close = address("queue/region", &[("name", &name)]);
    let controls = actions(
        &visit,
        [
            (visit.say("Pause, drain or open", "중지·마감·열기"), steer),
            (visit.say("Close a region", "지역 닫기"), close),
        ],
    );
    let title = format!("{} · {name}", visit.say("Queue", "큐"));
    Ok(Page::new(title, body).with_controls(controls).live())
}

fn tiles(visit: &Visit, queue: &LiveQueue, hour: Option<&QueueReport>) -> Markup {
    let (now, lately) = (visit.say("now", "현재"), visit.say("in the last hour", "최근 1시간"));
    let overall = hour.map(|hour| hour.overall.clone()).unwrap_or_default();
    let count = |count: u64| visit.show(Unit::Count, count as f64);
    html! {
        (tile(visit.say("Tickets waiting", "대기 중인 티켓"), count(queue.view.waiting), now))
        (tile(visit.say("Longest wait", "최장 대기"), visit.show(Unit::Seconds, queue.longest_wait(hour)), now))
        (tile(visit.say("Matches", "매치"), count(overall.matches), lately))
        (tile(visit.say("Expired", "만료"), count(overall.expired), lately))
    }
}

fn region_listing(visit: &Visit, queue: &Name, regions: &BTreeMap<Name, RegionTerms>) -> Markup {
    let rows = regions.iter().map(|(region, terms)| {
        let (state, change) = if terms.closed {
            (pill(Tone::Bad, visit.say("closed", "닫힘")), visit.say("Open", "열기"))
        } else {
            (pill(Tone::Good, visit.say("open", "열림")), visit.say("Close", "닫기"))
        };
        let form = address("queue/region", &[("name", queue), ("region", region)]);
        let cost = visit.show(Unit::Points, terms.cost);
        cells![region, state, cost, actions(visit, [(change, form)])]
    });
    let headings =
        visit.language.pick(["Region", "State", ">Cost", ""], ["지역", "상태", ">비용", ""]);
    table(&headings, rows, visit.say("No region is in use.", "사용 중인 지역이 없습니다."))
}
