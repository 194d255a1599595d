//! One player: their standing, their rating over time, and each change.

use evenmatch_ladder::View;
use evenmatch_store::ladders::{self, HistoryEntry};
use evenmatch_store::matches;
use evenmatch_telemetry::view::{Chart, Series, Unit, tile};
use evenmatch_terms::{Name, PlayerId};
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Page;
use super::parts::{
    Tone, address, cells, choose_ladder, match_link, moment, more, pill, rank, signed, table,
};
use super::visit::Visit;
use super::{changes, flags};
use crate::http::Answer;

const CURVE: usize = 200;
const PAGE: usize = 25;

#[derive(Deserialize)]
struct Choice {
    ladder: Option<Name>,
    id: PlayerId,
    before: Option<u64>,
}

pub(super) async fn page(visit: Visit) -> Answer<Page> {
    let Choice { ladder, id, before } = visit.query()?;
    let (ladder, tabs) = choose_ladder(&visit, ladder, "player", &[("id", &id)]).await?;
    let name = ladder.clone();
    let found = visit.app.store.read(move |db| {
        let standing = ladders::view(db, &name, &id, None)?;
        let flags = ladders::flags(db, &name, (None, Some(&id)), None, PAGE)?;
        Ok((standing, flags, ladders::history(db, &name, &id, before, CURVE)?))
    });
    let (standing, flags, history) = found.await?;
    let next = history.get(PAGE).map(|_| history[PAGE - 1].number.to_string());
    let next = next.map(|before| {
        address("player", &[("ladder", &ladder), ("id", &standing.id), ("before", &before)])
    });
    let body = html! {
        @if standing.suspension.is_some() { p { (pill(Tone::Bad, visit.say("suspended", "이용 정지"))) } }
        div.tiles { (tiles(&visit, &standing)) }
        div.charts.pair { @for chart in charts(&visit, &standing, &history) { (chart) } }
        @if !flags.is_empty() {
            h2 { (visit.say("Flags", "의심 기록")) }
            (flags::listing(&visit, &ladder, &flags))
        }
        h2 { (visit.say("History", "기록")) }
        (listing(&visit, &history[..history.len().min(PAGE)]))
        (more(&visit, next))
    };
    Ok(Page::new(standing.id.as_str(), body).with_controls(tabs))
}

fn tiles(visit: &Visit, standing: &View) -> Markup {
    let (estimate, record) = (standing.estimate.as_ref(), &standing.record);
    let rating = visit.show(Unit::Points, estimate.map(|estimate| estimate.rating.round()));
    let deviation = estimate.map(|estimate| format!("± {:.0}", estimate.deviation));
    let points =
        standing.points.map(|points| format!("{points} {}", visit.say("points", "포인트")));
    let position = visit.show(Unit::Count, standing.position.map(|position| position as f64));
    let top = standing.top_percent.map(|percent| {
        format!("{} {}", visit.say("top", "상위"), visit.show(Unit::Share, percent / 100.0))
    });
    let streak = match record.streak {
        -1..=1 => String::new(),
        2.. => format!("{}{}", record.streak, visit.say(" won in a row", "연승")),
        _ => format!("{}{}", -record.streak, visit.say(" lost in a row", "연패")),
    };
    html! {
        (tile(visit.say("Rating", "레이팅"), rating, deviation.unwrap_or_default()))
        (tile(visit.say("Rank", "티어"), rank(visit, standing), points.unwrap_or_default()))
        (tile(visit.say("Position", "순위"), position, top.unwrap_or_default()))
        (tile(visit.say("Won – lost", "승 – 패"), format!("{} – {}", record.wins, record.losses), streak))
    }
}

fn charts(visit: &Visit, standing: &View, history: &[HistoryEntry]) -> Vec<Chart> {
    let changes: Vec<_> = history.iter().rev().filter_map(|entry| entry.rating.as_ref()).collect();
    let first = changes.first().map(|change| change.before);
    let ratings = first.into_iter().chain(changes.iter().map(|change| change.after));
    let title = visit.say("Rating, change by change", "레이팅 변화");
    let curve = Chart::new(title, Unit::Points, 0..=changes.len(), visit.language);
    let mut charts =
        vec![curve.with(Series::line(visit.say("rating", "레이팅"), ratings.map(Some)).shaded())];
    let title = visit.say("Size of each change", "변화 폭");
    let steps = Series::bars(title, changes.iter().map(|change| Some(change.points())));
    charts.push(Chart::new(title, Unit::Points, 1..=changes.len(), visit.language).with(steps));
    if let Some(estimate) = standing.estimate.as_ref().filter(|estimate| !estimate.roles.is_empty())
    {
        let ratings = estimate.roles.values().map(|role| Some(role.rating));
        let title = visit.say("Rating by role", "역할별 레이팅");
        let chart =
            Chart::new(title, Unit::Points, estimate.roles.keys(), visit.language).naming_each();
        charts.push(
            chart
                .with(Series::bars(visit.say("rating", "레이팅"), ratings))
                .base(estimate.rating)
                .rule(estimate.rating),
        );
    }
    charts
}

fn listing(visit: &Visit, history: &[HistoryEntry]) -> Markup {
    let headings = visit.language.pick(
        ["When", "What", "Match", ">Rating", ">Change", "Why", "Rank", ">Points"],
        ["시각", "내용", "매치", ">레이팅", ">변화", "이유", "티어", ">포인트"],
    );
    let rows = history.iter().map(|entry| {
        let rating = entry.rating.as_ref();
        let game = html! {
            @if let Some(id) = &entry.match_id {
                @if matches::is_own_id(id) { (match_link(id)) } @else { (id) }
                @if entry.void { " " (pill(Tone::Bad, visit.say("void", "무효"))) }
                @else if entry.corrected { " " (pill(Tone::Pending, visit.say("corrected", "정정됨"))) }
            }
        };
        cells![
            moment(entry.at),
            changes::kind(visit, entry.kind),
            game,
            visit.show(Unit::Points, rating.map(|change| change.after.round())),
            signed(rating.map_or(0.0, |change| change.points()), 1),
            rating.map(|change| changes::reasons(visit, change)).unwrap_or_default(),
            entry.rank.after.as_ref().map_or_else(|| "–".into(), ToString::to_string),
            signed(entry.rank.points.into(), 0),
        ]
    });
    table(&headings, rows, visit.say("Nothing has happened yet.", "아직 기록이 없습니다."))
}
