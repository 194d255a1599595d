//! The list of matches.

use evenmatch_engine::{MatchRecord, MatchStatus};
use evenmatch_store::ladders;
use evenmatch_store::matches::{self, Filter};
use evenmatch_telemetry::view::Unit;
use evenmatch_terms::{MatchId, Name};
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Page;
use super::parts::{Tone, address, cells, match_link, moment, more, pill, table, tabs};
use super::visit::Visit;
use crate::http::Answer;

const PAGE: usize = 50;

#[derive(Deserialize)]
struct Choice {
    queue: Option<Name>,
    before: Option<MatchId>,
}

pub(super) async fn list(visit: Visit) -> Answer<Page> {
    let (Choice { queue, before }, book) = (visit.query()?, visit.app.book());
    let filter = Filter { queue: queue.clone(), before, ..Filter::default() };
    let read = visit.app.store.read(move |db| {
        let mut page = matches::list(db, &filter, PAGE)?;
        ladders::show_revisions(db, &mut page.items).map(|()| (page.has_more, page.items))
    });
    let (has_more, records) = read.await?;
    let next = records.last().filter(|_| has_more).map(|last| {
        let queue = queue.as_deref().map(|queue| ("queue", queue));
        address("matches", &[&[("before", &*last.id)], queue.as_slice()].concat())
    });
    let all = (visit.say("All", "전체"), address("matches", &[]), queue.is_none());
    let each = book.queues().map(|rules| &rules.name).map(|name| {
        (name.as_str(), address("matches", &[("queue", name)]), Some(name) == queue.as_ref())
    });
    let controls = html! {
        (tabs(std::iter::once(all).chain(each)))
        form.search action="/console/match" {
            @let label = visit.say("Match id", "매치 ID");
            input type="search" name="id" placeholder=(label) aria-label=(label) required;
        }
    };
    let body = html! { (listing(&visit, &records)) (more(&visit, next)) };
    Ok(Page::new(visit.say("Matches", "매치"), body).with_controls(controls))
}

pub(super) fn listing(visit: &Visit, records: &[MatchRecord]) -> Markup {
    let headings = visit.language.pick(
        [
            "Match",
            "Formed",
            "Queue",
            "Region",
            "Status",
            ">Mean rating",
            ">Team gap",
            ">Longest wait",
            ">Quality",
        ],
        [
            "매치",
            "생성 시각",
            "큐",
            "지역",
            "상태",
            ">평균 레이팅",
            ">팀 격차",
            ">최장 대기",
            ">품질",
        ],
    );
    let rows = records.iter().map(|record| {
        let line_up = &record.line_up;
        let total: f64 = line_up.teams.iter().map(|team| team.rating).sum();
        cells![
            match_link("", &record.id),
            moment(record.at),
            record.queue,
            line_up.region.as_deref().unwrap_or("–"),
            html! { (status(visit, record.status)) (revisions(visit, record.corrected, record.void)) },
            format!("{:.0}", total / line_up.teams.len().max(1) as f64),
            visit.show(Unit::Points, line_up.measures.team_gap),
            visit.show(Unit::Seconds, line_up.measures.wait),
            visit.show(Unit::Quality, line_up.quality),
        ]
    });
    table(&headings, rows, visit.say("No matches yet.", "아직 매치가 없습니다."))
}

pub(super) fn status(visit: &Visit, status: MatchStatus) -> Markup {
    match status {
        MatchStatus::Proposed => pill(Tone::Pending, visit.say("ready check", "수락 대기")),
        MatchStatus::Allocating => {
            pill(Tone::Pending, visit.say("finding a server", "서버 배정 중"))
        }
        MatchStatus::Ready => pill(Tone::Good, visit.say("playing", "진행 중")),
        MatchStatus::Disputed => pill(Tone::Bad, visit.say("disputed", "결과 분쟁")),
        MatchStatus::Finished => pill(Tone::Plain, visit.say("finished", "종료")),
        MatchStatus::Aborted => pill(Tone::Bad, visit.say("aborted", "중단")),
    }
}

pub(super) fn revisions(visit: &Visit, is_corrected: bool, is_void: bool) -> Markup {
    html! {
        @if is_corrected { (pill(Tone::Pending, visit.say("corrected", "정정됨"))) }
        @if is_void { (pill(Tone::Bad, visit.say("void", "무효"))) }
    }
}
