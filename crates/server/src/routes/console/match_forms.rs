//! The forms that act on a result: void it, correct it, settle its dispute, or abort its match.

use axum::http::StatusCode;
use evenmatch_engine::commands::{Abort, AbortRequest, Finish};
use evenmatch_engine::{MatchRecord, MatchStatus, ResultRequest};
use evenmatch_store::audit::{self, ServiceAction};
use evenmatch_store::ladders::{self, RebuildProposal, ResultRef, StoredResult};
use evenmatch_store::{matches, players};
use evenmatch_terms::{MatchId, Name, say};
use maud::html;
use serde::Deserialize;

use super::forms::{FormOutcome, choice, chosen, done, form, no_choice, parsed, text};
use super::frame::Page;
use super::ladder_forms::refund_preview;
use super::links::{match_link, player_links};
use super::match_page::{outcome, reports};
use super::problems::{invalid, translated};
use super::translations::MESSAGES;
use super::visit::Visit;
use crate::http::Answer;

const UNRATED: &str = "unrated";

/// The places that a dispute is settled with, and any scores.
type Ruling = (Vec<u32>, Option<Vec<f64>>);

#[derive(Clone, Deserialize)]
struct OfResult {
    ladder: Name,
    id: MatchId,
    queued: bool,
}

impl OfResult {
    fn which(&self) -> ResultRef {
        ResultRef::new(self.id.clone(), Some(self.queued))
    }

    fn done(&self) -> Answer<FormOutcome> {
        let queued = self.queued.to_string();
        done("match", &[("ladder", &self.ladder), ("id", &self.id), ("queued", &queued)])
    }

    /// The result, unless it names an erased player, whose alias a correction would enrol.
    async fn to_correct(&self, visit: &Visit) -> Answer<StoredResult> {
        let of = self.clone();
        let read = visit.app.store.read(move |db| {
            let stored = ladders::result(db, &of.ladder, &of.which())?;
            let people = stored.result.players().filter(|seat| seat.fixed_rating.is_none());
            let people: Vec<&str> = people.map(|seat| seat.id.as_str()).collect();
            let is_whole = players::stored_among(db, people.iter().copied())?.len() == people.len();
            Ok(is_whole.then_some(stored))
        });
        read.await?.ok_or_else(|| {
            translated(StatusCode::CONFLICT, say!(visit.language, "correct-has-erased-player"))
        })
    }
}

pub(super) async fn void_form(visit: Visit) -> Answer<Page> {
    let of: OfResult = visit.query()?;
    let mut proposal = RebuildProposal::default();
    proposal.void = vec![of.which()];
    let preview = refund_preview(&visit, &of.ladder, proposal).await?;
    let fields = html! {
        p { (match_link(&of.ladder, &of.id)) " · " (of.ladder) }
        p.note { (say!(visit.language, "void-note")) }
        (preview)
    };
    let title = say!(visit.language, "void-the-result");
    Ok(Page::new(title, form(&visit, title, fields)))
}

pub(super) async fn void(visit: Visit) -> Answer<FormOutcome> {
    let (of, signature) = (visit.query::<OfResult>()?, visit.signature()?);
    let (ladder, which) = (of.ladder.clone(), of.which());
    visit.app.store.write(move |tx| ladders::void(tx, &ladder, &which, &[], &signature)).await?;
    of.done()
}

pub(super) async fn correct_form(visit: Visit) -> Answer<Page> {
    let of: OfResult = visit.query()?;
    let stored = of.to_correct(&visit).await?;
    let teams = &stored.result.teams;
    let fields = html! {
        p { (match_link(&of.ladder, &of.id)) " · " (of.ladder) }
        @for (number, team) in (1..).zip(teams) {
            @let place = 1 + teams.iter().filter(|other| other.rank < team.rank).count();
            fieldset {
                legend { (player_links(team.players.iter().map(|player| &player.id))) }
                @let label = say!(visit.language, "correct-place-field", number);
                (text(&visit, &format!("place{number}"), &label, &place.to_string()))
                @let label = say!(visit.language, "correct-score-field", number);
                @let score = team.score.map(|score| score.to_string()).unwrap_or_default();
                (text(&visit, &format!("score{number}"), &label, &score))
            }
        }
        p.note { (say!(visit.language, "correct-note")) }
    };
    let title = say!(visit.language, "correct-the-result");
    Ok(Page::new(title, form(&visit, title, fields)))
}

pub(super) async fn correct(visit: Visit) -> Answer<FormOutcome> {
    let (of, signature) = (visit.query::<OfResult>()?, visit.signature()?);
    let mut result = of.to_correct(&visit).await?.result;
    let unreadable = || invalid(say!(visit.language, "correct-bad-number"));
    for (number, team) in (1..).zip(&mut result.teams) {
        team.rank = parsed(&visit, &format!("place{number}")).ok_or_else(unreadable)?;
        let score =
            visit.trimmed_field(&format!("score{number}")).map(|score| score.parse::<f64>());
        team.score = score.transpose().map_err(|_| unreadable())?;
    }
    let (ladder, which, store) = (of.ladder.clone(), of.which(), &visit.app.store);
    store.write(move |tx| ladders::correct(tx, &ladder, &which, &result, &signature)).await?;
    of.done()
}

#[derive(Deserialize)]
struct OfMatch {
    id: MatchId,
}

async fn disputed(visit: &Visit) -> Answer<MatchRecord> {
    let OfMatch { id } = visit.query()?;
    let record = visit.app.store.read(move |db| matches::get(db, &id)).await?;
    if record.status == MatchStatus::Disputed {
        return Ok(record);
    }
    Err(translated(StatusCode::CONFLICT, say!(visit.language, "settle-not-disputed")))
}

pub(super) async fn settle_form(visit: Visit) -> Answer<Page> {
    let record = disputed(&visit).await?;
    let reported =
        record.reports.iter().map(|report| (report.ranks.clone(), report.scores.clone()));
    let mut outcomes: Vec<Ruling> = Vec::new();
    let of_two = [[1, 2], [2, 1], [1, 1]].map(|ranks| (ranks.to_vec(), None));
    for ruling in reported.chain(of_two.into_iter().filter(|_| record.line_up.teams.len() == 2)) {
        let is_listed =
            |listed: &Ruling| *listed == ruling || ruling.1.is_none() && listed.0 == ruling.0;
        if !outcomes.iter().any(is_listed) {
            outcomes.push(ruling);
        }
    }
    let option =
        |ruling| (serde_json::json!(ruling).to_string(), describe(&visit, &record, ruling));
    let options: Vec<(String, String)> = outcomes.iter().map(option).collect();
    let options = options.iter().map(|(value, label)| (value.as_str(), label.as_str()));
    let unrated = (UNRATED, say!(visit.language, "end-it-unrated"));
    let fields = html! {
        p { (match_link("", &record.id)) " · " (record.ladder) }
        (reports(&visit, &record))
        (choice(&visit, ("ruling", say!(visit.language, "what-counts")), None, options.chain([unrated])))
    };
    let title = say!(visit.language, "settle-the-dispute");
    Ok(Page::new(title, form(&visit, title, fields)))
}

/// A ruling in words, with the players who would win by it.
fn describe(visit: &Visit, record: &MatchRecord, (ranks, scores): &Ruling) -> String {
    let outcome = outcome(visit, ranks, scores.as_deref());
    let best = ranks.iter().min();
    let mut first = record.line_up.teams.iter().zip(ranks).filter(|(_, rank)| Some(*rank) == best);
    match (first.next(), first.next()) {
        (Some((team, _)), None) => {
            let winners: Vec<&str> = team.players.iter().map(|seat| seat.id.as_str()).collect();
            say!(visit.language, "settle-won-by", winners = winners.join(", "), outcome)
        }
        _ => outcome,
    }
}

pub(super) async fn settle(visit: Visit) -> Answer<FormOutcome> {
    let (id, signature) = (disputed(&visit).await?.id, visit.signature()?);
    let ruling: Option<Ruling> = match chosen(&visit, "ruling")?.as_str() {
        UNRATED => None,
        ruling => Some(serde_json::from_str(ruling).map_err(|_| no_choice(&visit))?),
    };
    let settled = id.clone();
    let write = visit.app.write(move |tx, book| {
        let match_id = settled.clone();
        let action = if let Some((ranks, scores)) = ruling.clone() {
            let result = ResultRequest { ranks: Some(ranks), scores, ..ResultRequest::default() };
            tx.run(book, Finish { match_id: match_id.clone(), result })?;
            ServiceAction::SettleDispute { match_id }
        } else {
            // Its players can read this text, so the moderator's own stays in the log.
            let reason = "a moderator ended it unrated".into();
            let request = AbortRequest { reason, ..AbortRequest::default() };
            tx.run(book, Abort { match_id: match_id.clone(), request })?;
            ServiceAction::DismissDispute { match_id }
        };
        audit::record(tx, None, &action, &signature)
    });
    write.await?;
    done("match", &[("id", &id)])
}

async fn live(visit: &Visit) -> Answer<MatchRecord> {
    let OfMatch { id } = visit.query()?;
    let record = visit.app.store.read(move |db| matches::get(db, &id)).await?;
    if record.is_live() {
        return Ok(record);
    }
    Err(translated(StatusCode::CONFLICT, say!(visit.language, "abort-has-ended")))
}

pub(super) async fn abort_form(visit: Visit) -> Answer<Page> {
    let record = live(&visit).await?;
    let fields = html! {
        p { (match_link("", &record.id)) " · " (player_links(record.people().map(|seat| &seat.id))) }
        p.note { (say!(visit.language, "abort-note")) }
    };
    let title = say!(visit.language, "abort");
    Ok(Page::new(title, form(&visit, title, fields)))
}

pub(super) async fn abort(visit: Visit) -> Answer<FormOutcome> {
    let (id, signature) = (live(&visit).await?.id, visit.signature()?);
    let match_id = id.clone();
    let write = visit.app.write(move |tx, book| {
        let reason = "a moderator aborted it".into();
        let request = AbortRequest { reason, requeue: false, ..AbortRequest::default() };
        tx.run(book, Abort { match_id: match_id.clone(), request })?;
        let action = ServiceAction::AbortMatch { match_id: match_id.clone() };
        audit::record(tx, None, &action, &signature)
    });
    write.await?;
    done("match", &[("id", &id)])
}
