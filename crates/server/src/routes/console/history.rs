//! A player's changes on one ladder, as charts and as a list with each change's reasons.

use std::collections::BTreeMap;

use evenmatch_ladder::{ChangeKind, View};
use evenmatch_store::ladders::{self, ActRecord, AdminAction, HistoryEntry};
use evenmatch_store::{Db, Error};
use evenmatch_telemetry::view::{Chart, Series, Unit};
use evenmatch_terms::{Name, PlayerId, say};
use maud::{Markup, html};

use super::labels::moment;
use super::links::{address, match_link, player_link};
use super::tables::{Column, cards, cells, more};
use super::translations::MESSAGES;
use super::visit::Visit;
use super::{changes, matches};

const CURVE: usize = 200;
const PAGE: usize = 25;

pub(super) struct RankHistory {
    entries: Vec<HistoryEntry>,
    /// The acts behind the changes that admins made, by the change's number.
    acts: BTreeMap<u64, ActRecord>,
}

impl RankHistory {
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
        let title = say!(visit.language, "rating-change-by-change");
        let curve = Chart::new(title, Unit::Points, 0..ratings.len(), visit.language);
        let rating = say!(visit.language, "series-rating");
        let mut charts =
            vec![curve.with(Series::line(rating, ratings.into_iter().map(Some)).shaded())];
        let title = say!(visit.language, "size-of-each-change");
        let steps = Series::bars(title, changes.iter().map(|change| Some(change.points())));
        charts.push(Chart::new(title, Unit::Points, 1..=changes.len(), visit.language).with(steps));
        let Some(estimate) = &standing.estimate else { return charts };
        let cuts = [
            (say!(visit.language, "rating-by-role"), &estimate.roles),
            (say!(visit.language, "rating-by-character"), &estimate.characters),
        ];
        for (title, cut) in cuts.into_iter().filter(|(_, cut)| !cut.is_empty()) {
            let bars = Series::bars(rating, cut.values().map(|own| Some(own.rating)));
            let chart = Chart::new(title, Unit::Points, cut.keys(), visit.language).naming_each();
            charts.push(chart.with(bars).base(estimate.rating).rule(estimate.rating));
        }
        charts
    }

    pub(super) fn listing(&self, visit: &Visit, ladder: &Name, id: &PlayerId) -> Markup {
        let columns = [
            Column::text(say!(visit.language, "when")),
            Column::text(say!(visit.language, "what")),
            Column::wide(say!(visit.language, "rank")),
            Column::text(say!(visit.language, "points")),
            Column::text(say!(visit.language, "rating")),
        ];
        let rows = self.entries.iter().take(PAGE).map(|entry| {
            let what = html! {
                (changes::kind(visit, entry.kind))
                @if let Some(id) = &entry.match_id {
                    " " (match_link(ladder, id)) (matches::revisions(visit, entry.corrected, entry.void))
                }
                @if let Some(act) = self.acts.get(&entry.number) {
                    @if let AdminAction::Merge { from: Some(from) } = &act.action { " " (player_link("", from)) }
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
            (cards(&columns, rows, say!(visit.language, "history-empty")))
            (more(visit, next))
        }
    }
}
