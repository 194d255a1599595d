//! The list of matches.

use evenmatch_engine::{MatchRecord, MatchStatus};
use evenmatch_store::ladders;
use evenmatch_store::matches::{self, Filter};
use evenmatch_telemetry::view::Unit;
use evenmatch_terms::{MatchId, Name, say};
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Page;
use super::labels::{Tone, moment, pill};
use super::links::{address, match_link, tabs};
use super::tables::{Column, cells, more, table};
use super::translations::MESSAGES;
use super::visit::Visit;
use crate::http::Answer;

const PAGE: usize = 50;

#[derive(Deserialize)]
struct MatchesPageQuery {
    queue: Option<Name>,
    before: Option<MatchId>,
}

pub(super) async fn list(visit: Visit) -> Answer<Page> {
    let (MatchesPageQuery { queue, before }, book) = (visit.query()?, visit.app.book());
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
    let all = (say!(visit.language, "all"), address("matches", &[]), queue.is_none());
    let each = book.queues().map(|rules| &rules.name).map(|name| {
        (name.as_str(), address("matches", &[("queue", name)]), Some(name) == queue.as_ref())
    });
    let controls = html! {
        (tabs(std::iter::once(all).chain(each)))
        form.search action="/console/match" {
            @let label = say!(visit.language, "match-id");
            input type="search" name="id" placeholder=(label) aria-label=(label) required;
        }
    };
    let body = html! { (listing(&visit, &records)) (more(&visit, next)) };
    Ok(Page::new(say!(visit.language, "matches"), body).with_controls(controls))
}

pub(super) fn listing(visit: &Visit, records: &[MatchRecord]) -> Markup {
    let columns = [
        Column::text(say!(visit.language, "match")),
        Column::text(say!(visit.language, "formed")),
        Column::text(say!(visit.language, "queue")),
        Column::text(say!(visit.language, "region")),
        Column::text(say!(visit.language, "status")),
        Column::number(say!(visit.language, "mean-rating")),
        Column::number(say!(visit.language, "team-gap")),
        Column::number(say!(visit.language, "longest-wait")),
        Column::number(say!(visit.language, "quality")),
    ];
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
    table(&columns, rows, say!(visit.language, "matches-empty"))
}

pub(super) fn status(visit: &Visit, status: MatchStatus) -> Markup {
    match status {
        MatchStatus::Proposed => pill(Tone::Pending, say!(visit.language, "ready-check")),
        MatchStatus::Allocating => pill(Tone::Pending, say!(visit.language, "finding-a-server")),
        MatchStatus::Ready => pill(Tone::Good, say!(visit.language, "playing")),
        MatchStatus::Disputed => pill(Tone::Bad, say!(visit.language, "disputed")),
        MatchStatus::Finished => pill(Tone::Plain, say!(visit.language, "finished")),
        MatchStatus::Aborted => pill(Tone::Bad, say!(visit.language, "aborted")),
    }
}

pub(super) fn revisions(visit: &Visit, is_corrected: bool, is_void: bool) -> Markup {
    html! {
        @if is_corrected { (pill(Tone::Pending, say!(visit.language, "corrected"))) }
        @if is_void { (pill(Tone::Bad, say!(visit.language, "result-void"))) }
    }
}
