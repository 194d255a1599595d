//! Why a match was made: one sentence, and each measure against its limit.

use evenmatch_engine::MatchRecord;
use evenmatch_matcher::{Measures, QueueConfig, WidenBy};
use evenmatch_telemetry::view::Unit;
use evenmatch_terms::{MessageId, Span, say};
use maud::{Markup, html};

use super::tables::{Column, cards, cells};
use super::translations::MESSAGES;
use super::visit::Visit;

/// A measure's key in the config, its label, its unit and its value.
type Measure = (&'static str, MessageId, Unit, fn(&Measures) -> f64);

const MEASURES: [Measure; 12] = [
    ("wait", MessageId("measure-wait"), Unit::Seconds, |all| all.wait),
    ("spread", MessageId("measure-spread"), Unit::Points, |all| all.spread),
    ("team_gap", MessageId("measure-team-gap"), Unit::Points, |all| all.team_gap),
    ("win_chance", MessageId("measure-win-chance"), Unit::Share, |all| all.win_chance),
    ("team_distance", MessageId("measure-team-distance"), Unit::Points, |all| all.team_distance),
    ("variance_gap", MessageId("measure-variance-gap"), Unit::Points, |all| all.variance_gap),
    ("role_gap", MessageId("measure-role-gap"), Unit::Points, |all| all.role_gap),
    ("latency", MessageId("measure-latency"), Unit::Points, |all| all.latency),
    ("off_role", MessageId("measure-off-role"), Unit::Count, |all| all.off_role.into()),
    ("party_mismatch", MessageId("measure-party-mismatch"), Unit::Count, |all| {
        all.party_mismatch.into()
    }),
    ("rematch", MessageId("measure-rematch"), Unit::Count, |all| all.rematch.into()),
    ("size_gap", MessageId("measure-size-gap"), Unit::Count, |all| all.size_gap.into()),
];

pub(super) fn why(visit: &Visit, record: &MatchRecord, queue: &QueueConfig) -> Markup {
    html! {
        @if record.private {
            p { (say!(visit.language, "why-private-match")) }
        } @else {
            p { (sentence(visit, record)) }
            (measures(visit, record, queue))
        }
    }
}

fn sentence(visit: &Visit, record: &MatchRecord) -> String {
    let (line_up, measures) = (&record.line_up, &record.line_up.measures);
    let (players, wait) = (line_up.seats().count(), visit.show(Unit::Seconds, measures.wait));
    let [spread, gap] = [measures.spread, measures.team_gap].map(|of| visit.show(Unit::Points, of));
    if line_up.teams.len() < 2 || line_up.teams.len() == players {
        say!(visit.language, "why-these-players", wait, players, spread)
    } else {
        say!(visit.language, "why-these-teams", wait, players, spread, gap)
    }
}

/// Each measure that the queue minds or that is not zero, under the config that made the match.
fn measures(visit: &Visit, record: &MatchRecord, queue: &QueueConfig) -> Markup {
    let measures = &record.line_up.measures;
    let waited = Span::from_secs_f64(match queue.widen_by {
        WidenBy::Newest => record.people().map(|seat| seat.wait).fold(measures.wait, f64::min),
        _ => measures.wait,
    });
    let rows = MEASURES.into_iter().filter_map(|(key, label, unit, read)| {
        let limit =
            queue.limits.named().find(|(name, _)| *name == key).and_then(|(_, limit)| limit);
        let timeout = (key == "wait").then(|| queue.timeout.secs_f64());
        let limit = limit.map(|limit| limit.at(waited)).or(timeout);
        let cost = queue.costs.named().find(|(name, cost)| *name == key && *cost > 0.0);
        // The teams have their own chances, and a second one that binds nothing would only confuse.
        let is_notable = read(measures) > 0.0 && key != "win_chance";
        (limit.is_some() || cost.is_some() || is_notable).then(|| {
            cells![
                MESSAGES.text(visit.language, label),
                html! { code { (key) } },
                visit.show(unit, read(measures)),
                visit.show(unit, limit),
                cost.map_or_else(|| "–".into(), |(_, cost)| cost.to_string()),
            ]
        })
    });
    let columns = [
        Column::wide(say!(visit.language, "measure")),
        Column::text(say!(visit.language, "setting")),
        Column::number(say!(visit.language, "value")),
        Column::number(say!(visit.language, "limit-at-this-wait")),
        Column::number(say!(visit.language, "cost-of-each-unit")),
    ];
    let note = say!(visit.language, "why-spread-note");
    html! { (cards(&columns, rows, "–")) p.note { (note) } }
}
