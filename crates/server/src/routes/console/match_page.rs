//! One match: from its record while that is kept, and from its ladder's journal for good.

use evenmatch_config::Config;
use evenmatch_engine::{MatchRecord, MatchStatus, ReasonCode};
use evenmatch_matcher::QueueConfig;
use evenmatch_store::ladders::{self, ActRecord, ResultRef, StoredResult};
use evenmatch_store::{Db, Error, configs, directory, matches, players};
use evenmatch_telemetry::experiment::Version;
use evenmatch_terms::{MatchId, Name, PlayerId, say};
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Page;
use super::labels::{Tone, moment, pill};
use super::links::{
    Names, actions, address, named_link, player_link, player_links, queue_link, version_link,
};
use super::matches::{revisions, status};
use super::tables::{Column, cards, cells};
use super::teams::Teams;
use super::translations::MESSAGES;
use super::visit::Visit;
use super::{audit, changes, explanation, reasons};
use crate::http::Answer;

#[derive(Deserialize)]
struct MatchPageQuery {
    id: MatchId,
    ladder: Option<Name>,
    /// Needed only if a queue and an outside source both used the id.
    queued: Option<bool>,
}

struct Found {
    ladder: Name,
    record: Option<MatchRecord>,
    stored: Option<StoredResult>,
    /// Whether a match that was made elsewhere has the same id.
    shares_its_id: bool,
    /// The rules that formed it, and whether they were an experiment's version B.
    rules: (QueueConfig, bool),
    acts: Vec<ActRecord>,
    names: Names,
    /// Its players who have not been erased.
    known: Vec<PlayerId>,
}

pub(super) async fn page(visit: Visit) -> Answer<Page> {
    let choice: MatchPageQuery = visit.query()?;
    let id = choice.id.clone();
    let found = visit.app.store.read(move |db| Found::load(db, &choice)).await?;
    let Found { ladder, record, stored, names, known, rules: (queue, _), .. } = &found;
    let teams =
        Teams { ladder, record: record.as_ref(), stored: stored.as_ref(), names, known, queue };
    let body = html! {
        p.note { (found.summary(&visit)) }
        @if found.shares_its_id {
            @let other = address("match", &[("ladder", ladder), ("id", &id), ("queued", "false")]);
            p.alert.of-notice { a href=(other) { (say!(visit.language, "match-shares-id")) } }
        }
        @if let Some(record) = record { (ending(&visit, record)) }
        (found.actions(&visit, &id))
        @for act in &found.acts {
            p.alert.of-notice {
                (audit::on_ladder(&visit, ladder, &act.action)) " · " (moment(act.at)) " · " bdi { (act.by) }
                @if let Some(reason) = &act.reason { ": " bdi { (reason) } }
            }
        }
        @if let Some(ranks) = stored.as_ref().and_then(|stored| stored.first_ranks.as_ref()) {
            p.note { (say!(visit.language, "first-reported")) " " (outcome(&visit, ranks, None)) }
        }
        (teams.draw(&visit))
        @if let Some(stored) = stored.as_ref().filter(|stored| !stored.refunds.is_empty()) {
            h2 { (say!(visit.language, "refunds")) }
            (refunds(&visit, &found, stored))
        }
        @if let Some(record) = record.as_ref().filter(|record| !record.reports.is_empty()) {
            h2 { (say!(visit.language, "players-reports")) }
            (reports(&visit, record))
        }
        h2 { (say!(visit.language, "why-this-match")) }
        @if let Some(record) = record {
            (explanation::why(&visit, record, queue))
        } @else if stored.as_ref().is_some_and(|stored| stored.queued) {
            p { (say!(visit.language, "why-past-retention")) }
        } @else {
            p { (say!(visit.language, "why-made-elsewhere")) }
        }
    };
    Ok(Page::new(format!("{} {id}", say!(visit.language, "match")), body))
}

impl Found {
    fn load(
        db: &mut Db,
        MatchPageQuery { id, ladder, queued }: &MatchPageQuery,
    ) -> Result<Self, Error> {
        let record = matches::find(db, id)?.filter(|record| {
            *queued != Some(false) && ladder.as_ref().is_none_or(|ladder| *ladder == record.ladder)
        });
        let candidates = match record.as_ref().map(|record| &record.ladder).or(ladder.as_ref()) {
            Some(ladder) => vec![ladder.clone()],
            None => ladders::names(db)?,
        };
        for ladder in candidates {
            let (own, outside) = (result(db, &ladder, id, true)?, result(db, &ladder, id, false)?);
            let is_own = *queued != Some(false) && (record.is_some() || own.is_some());
            if is_own || outside.is_some() {
                let shares_its_id = is_own && outside.is_some();
                let stored = if is_own { own } else { outside };
                return Self::complete(db, ladder, record, stored, shares_its_id);
            }
        }
        Err(Error::NotFound(format!("there is no match `{id}`")))
    }

    fn complete(
        db: &mut Db,
        ladder: Name,
        record: Option<MatchRecord>,
        stored: Option<StoredResult>,
        shares_its_id: bool,
    ) -> Result<Self, Error> {
        let seats = record.iter().flat_map(|record| record.line_up.seats()).map(|seat| &seat.id);
        let rated = stored.iter().flat_map(|stored| stored.result.players()).map(|seat| &seat.id);
        let ids: Vec<&PlayerId> = seats.chain(rated).collect();
        let names = directory::names(db, ids.iter().copied())?;
        let known = players::stored_among(db, ids.iter().map(|id| id.as_str()))?;
        let which = stored.as_ref().map(|own| ResultRef::new(own.id.clone(), Some(own.queued)));
        let acts = which.map(|which| ladders::acts_on_result(db, &ladder, &which)).transpose()?;
        let rules = record.as_ref().map(|record| rules_of(db, record)).transpose()?.flatten();
        let (acts, rules) = (acts.unwrap_or_default(), rules.unwrap_or_default());
        Ok(Self { ladder, record, stored, shares_its_id, rules, acts, names, known })
    }

    fn summary(&self, visit: &Visit) -> Markup {
        html! {
            (status(visit, self.record.as_ref().map_or(MatchStatus::Finished, |record| record.status)))
            @if let Some(stored) = &self.stored { (revisions(visit, stored.corrected, stored.void)) }
            @if let Some(record) = &self.record {
                @if record.unrated { (pill(Tone::Plain, say!(visit.language, "unrated"))) }
                @if self.rules.1 { (pill(Tone::Pending, say!(visit.language, "experiment-version-b"))) }
                " " (queue_link(&record.queue)) " · " (moment(record.at))
                " · " (version_link(visit, record.config_version))
                @if let Some(region) = &record.line_up.region { " · " (region) }
                @if let Some(server) = &record.server { " · " (server.address) }
                @for (name, value) in record.line_up.attributes.iter() {
                    " · " (name) " " (serde_json::to_string(value).unwrap_or_default())
                }
            } @else if let Some(stored) = &self.stored {
                " " (self.ladder) " · " (moment(stored.at))
            }
        }
    }

    fn actions(&self, visit: &Visit, id: &MatchId) -> Markup {
        let mut links = Vec::new();
        if self.record.as_ref().is_some_and(|record| record.status == MatchStatus::Disputed) {
            links.push((say!(visit.language, "settle"), address("match/settle", &[("id", id)])));
        } else if self.record.as_ref().is_some_and(MatchRecord::is_live) {
            links.push((say!(visit.language, "abort"), address("match/abort", &[("id", id)])));
        }
        if let Some(stored) = &self.stored {
            let queued = stored.queued.to_string();
            let query = [("ladder", self.ladder.as_str()), ("id", id), ("queued", &queued)];
            let mut people = stored.result.players().filter(|seat| seat.fixed_rating.is_none());
            if people.all(|seat| self.known.contains(&seat.id)) {
                links.push((say!(visit.language, "correct"), address("match/correct", &query)));
            }
            if !stored.void {
                links.push((say!(visit.language, "void-action"), address("match/void", &query)));
            }
        }
        actions(visit, links)
    }
}

fn result(
    db: &mut Db,
    ladder: &Name,
    id: &MatchId,
    queued: bool,
) -> Result<Option<StoredResult>, Error> {
    match ladders::result(db, ladder, &ResultRef::new(id.clone(), Some(queued))) {
        Err(Error::NotFound(_)) => Ok(None),
        stored => stored.map(Some),
    }
}

fn rules_of(db: &mut Db, record: &MatchRecord) -> Result<Option<(QueueConfig, bool)>, Error> {
    let source = configs::get(db, record.config_version)?.source;
    let Ok(mut config) = Config::parse(&source, "") else { return Ok(None) };
    let Some(queue) = config.queues.remove(&record.queue) else { return Ok(None) };
    let experiment = config.experiments.get(&record.queue);
    Ok(Some(match experiment.filter(|it| it.design(&queue).version_at(record.at) == Version::B) {
        Some(experiment) => (experiment.variant(&queue)?, true),
        None => (queue, false),
    }))
}

/// Why it was aborted, and through whom.
fn ending(visit: &Visit, record: &MatchRecord) -> Markup {
    let label = match record.reason_code {
        Some(ReasonCode::Declined) => say!(visit.language, "declined-by"),
        Some(ReasonCode::NotAccepted) => say!(visit.language, "no-answer-from"),
        _ => say!(visit.language, "at-fault"),
    };
    html! {
        @if let Some(reason) = &record.reason {
            div.alert.of-notice {
                p { (say!(visit.language, "reason")) ": " (reasons::ending(visit, reason, record.reason_code)) }
                @if !record.culprits.is_empty() { p { (label) " " (player_links(&record.culprits)) } }
            }
        }
    }
}

fn refunds(visit: &Visit, found: &Found, stored: &StoredResult) -> Markup {
    let columns = [
        Column::text(say!(visit.language, "player")),
        Column::text(say!(visit.language, "what")),
        Column::text(say!(visit.language, "points")),
        Column::text(say!(visit.language, "rating")),
    ];
    let rows = stored.refunds.iter().map(|change| {
        cells![
            named_link(&found.ladder, &change.id, &found.names),
            changes::kind(visit, change.kind),
            changes::points(visit, &change.rank),
            changes::rating(visit, &change.rating),
        ]
    });
    cards(&columns, rows, "")
}

pub(super) fn reports(visit: &Visit, record: &MatchRecord) -> Markup {
    let columns = [
        Column::text(say!(visit.language, "player")),
        Column::text(say!(visit.language, "when")),
        Column::wide(say!(visit.language, "says")),
    ];
    let rows = record.reports.iter().map(|report| {
        let team = report.team + 1;
        let team = say!(visit.language, "team-number", team);
        cells![
            html! { (player_link(&record.ladder, &report.player)) " " span.note { (team) } },
            moment(report.at),
            outcome(visit, &report.ranks, report.scores.as_deref()),
        ]
    });
    cards(&columns, rows, "")
}

/// Each team's place, and the scores if there are any, in words.
pub(super) fn outcome(visit: &Visit, ranks: &[u32], scores: Option<&[f64]>) -> String {
    let place = |(team, rank): (usize, &u32)| say!(visit.language, "team-in-place", team, rank);
    let places = if ranks.len() > 1 && ranks.iter().all(|rank| *rank == ranks[0]) {
        say!(visit.language, "change-draw").into()
    } else {
        (1..).zip(ranks).map(place).collect::<Vec<_>>().join(", ")
    };
    let Some(scores) = scores else { return places };
    let score = scores.iter().map(f64::to_string).collect::<Vec<_>>().join("–");
    format!("{places}, {}", say!(visit.language, "team-score", score))
}
