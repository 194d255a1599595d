//! A player's changes on one ladder, as charts and as a list with each change's reasons.

use std::collections::BTreeMap;

use evenmatch_ladder::{ChangeKind, View};
use evenmatch_store::ladders::{self, ActRecord, HistoryEntry};
use evenmatch_store::{Db, Error};
use evenmatch_telemetry::view::{Chart, Series, Unit};
use evenmatch_terms::{Name, PlayerId};
use maud::{Markup, html};

use super::parts::{address, cards, cells, match_link, moment, more};
use super::visit::Visit;
use super::{changes, matches};

const CURVE: usize = 200;
const PAGE: usize = 25;

pub(super) struct History {
    entries: Vec<HistoryEntry>,
    /// The acts behind the changes that admins made, by the change's number.
    acts: BTreeMap<u64, ActRecord>,
}

impl History {
    pub(super) fn load(
        db: &mut Db,
        ladder: &Name,
        id: &PlayerId,
        before: Option<u64>,
    ) -> Result<Self, Error> {
        use ChangeKind::{Adjustment, Correction, Merge, Void};
        let (entries, mut acts) =
            (ladders::history(db, ladder, id, before, CURVE)?, BTreeMap::new());
        for entry in entries.iter().take(PAGE) {
            if matches!(entry.kind, Adjustment | Correction | Merge | Void) {
                let act = ladders::act_behind(db, ladder, entry.number)?;
                acts.extend(act.map(|act| (entry.number, act)));
            }
        }
        Ok(Self { entries, acts })
    }

    pub(super) fn charts(&self, visit: &Visit, standing: &View) -> Vec<Chart> {
        let changes = self.entries.iter().rev().filter_map(|entry| entry.rating.as_ref());
        let changes: Vec<_> = changes.filter(|change| change.after != 0.0).collect();
        let first = changes.first().map(|change| change.before).filter(|before| *before != 0.0);
        let ratings: Vec<_> = first.into_iter().chain(changes.iter().map(|it| it.after)).collect();
        let title = visit.say("Rating, change by change", "레이팅 변화");
        let curve = Chart::new(title, Unit::Points, 0..ratings.len(), visit.language);
        let rating = visit.say("rating", "레이팅");
        let mut charts =
            vec![curve.with(Series::line(rating, ratings.into_iter().map(Some)).shaded())];
        let title = visit.say("Size of each change", "변화 폭");
        let steps = Series::bars(title, changes.iter().map(|change| Some(change.points())));
        charts.push(Chart::new(title, Unit::Points, 1..=changes.len(), visit.language).with(steps));
        let Some(estimate) = &standing.estimate else { return charts };
        let cuts = [
            (visit.say("Rating by role", "역할별 레이팅"), &estimate.roles),
            (visit.say("Rating by character", "캐릭터별 레이팅"), &estimate.characters),
        ];
        for (title, cut) in cuts.into_iter().filter(|(_, cut)| !cut.is_empty()) {
            let bars = Series::bars(rating, cut.values().map(|own| Some(own.rating)));
            let chart = Chart::new(title, Unit::Points, cut.keys(), visit.language).naming_each();
            charts.push(chart.with(bars).base(estimate.rating).rule(estimate.rating));
        }
        charts
    }

    pub(super) fn listing(&self, visit: &Visit, ladder: &Name, id: &PlayerId) -> Markup {
        let headings = visit.language.pick(
            ["When", "What", "*Rank", "Points", "Rating"],
            ["시각", "내용", "*티어", "포인트", "레이팅"],
        );
        let rows = self.entries.iter().take(PAGE).map(|entry| {
            let what = html! {
                (changes::kind(visit, entry.kind))
                @if let Some(id) = &entry.match_id {
                    " " (match_link(ladder, id)) (matches::revisions(visit, entry.corrected, entry.void))
                }
                @if let Some(act) = self.acts.get(&entry.number) {
                    span.note.parts { bdi { (act.by) } @if let Some(reason) = &act.reason { ": " bdi { (reason) } } }
                }
            };
            cells![
                moment(entry.at),
                what,
                changes::new_rank(visit, &entry.rank),
                changes::points(visit, &entry.rank),
                entry.rating.as_ref().map(|own| changes::rating(visit, own)).unwrap_or_default(),
            ]
        });
        let next = self.entries.get(PAGE).map(|_| {
            let before = self.entries[PAGE - 1].number.to_string();
            address("player", &[("ladder", ladder), ("id", id), ("before", &before)]) + "#history"
        });
        html! {
            (cards(&headings, rows, visit.say("Nothing has happened yet.", "아직 기록이 없습니다.")))
            (more(visit, next))
        }
    }
}
