//! What waits for a moderator, on all ladders: flagged accounts and disputed results.

use evenmatch_engine::MatchRecord;
use evenmatch_rating::{Flag, FlagKind};
use evenmatch_store::ladders::{self, FlagRecord, FlagStatus, WhichFlags};
use evenmatch_store::{Error, directory, matches};
use evenmatch_terms::{Language, Name, say};
use maud::{Markup, html};
use serde::Deserialize;

use super::forms::{self, FormOutcome, choice, chosen, done, form};
use super::frame::{Page, english_detail};
use super::labels::{Tone, moment, pill};
use super::links::{
    Names, actions, address, match_link, named_link, player_link, player_links, tabs,
};
use super::tables::{Column, cards, cells, more};
use super::translations::MESSAGES;
use super::visit::Visit;
use crate::http::Answer;

const PAGE: usize = 50;

#[derive(Deserialize)]
struct FlagsPageQuery {
    /// Whether to list reviewed flags too.
    all: Option<String>,
    before: Option<u64>,
}

pub(super) async fn page(visit: Visit) -> Answer<Page> {
    let FlagsPageQuery { all, before } = visit.query()?;
    let which = if all.is_some() { WhichFlags::All } else { WhichFlags::Open };
    let read = visit.app.store.read(move |db| {
        let flags = ladders::flags_on_any(db, &which, before, PAGE)?;
        let names = directory::names(db, flags.iter().map(|(_, flag)| &flag.player))?;
        Ok((flags, names, matches::disputed(db, None, PAGE)?.items))
    });
    let (flags, names, disputed) = read.await?;
    let next = flags.get(PAGE - 1).map(|(_, last)| {
        let all = all.as_deref().unwrap_or_default();
        address("flags", &[("all", all), ("before", &last.number.to_string())])
    });
    let controls = tabs([
        (say!(visit.language, "flags-open-tab"), address("flags", &[]), all.is_none()),
        (say!(visit.language, "all"), address("flags", &[("all", "1")]), all.is_some()),
    ]);
    let body = html! {
        @if before.is_none() {
            h2 { (say!(visit.language, "disputed-results")) }
            (disputes(&visit, &disputed))
            @if disputed.len() == PAGE { p.note { (say!(visit.language, "disputes-more")) } }
        }
        h2 { (say!(visit.language, "flagged-accounts")) }
        p.note { (say!(visit.language, "flags-note")) }
        (listing(&visit, &flags, &names))
        (more(&visit, next))
    };
    Ok(Page::new(say!(visit.language, "flags-and-disputes"), body).with_controls(controls))
}

fn disputes(visit: &Visit, records: &[MatchRecord]) -> Markup {
    let columns = [
        Column::text(say!(visit.language, "match")),
        Column::text(say!(visit.language, "ladder")),
        Column::wide(say!(visit.language, "reported-by")),
        Column::text(say!(visit.language, "ends-unrated-at")),
        Column::wide(""),
    ];
    let rows = records.iter().map(|record| {
        let settle = address("match/settle", &[("id", &record.id)]);
        cells![
            match_link("", &record.id),
            record.ladder,
            player_links(record.reports.iter().map(|report| &report.player)),
            record.deadline.map(moment).unwrap_or_default(),
            actions(visit, [(say!(visit.language, "settle"), settle)]),
        ]
    });
    cards(&columns, rows, say!(visit.language, "disputes-empty"))
}

pub(super) fn listing(visit: &Visit, flags: &[(Name, FlagRecord)], names: &Names) -> Markup {
    let columns = [
        Column::text(say!(visit.language, "player")),
        Column::text(say!(visit.language, "ladder")),
        Column::text(say!(visit.language, "raised")),
        Column::text(say!(visit.language, "suspicion")),
        Column::wide(say!(visit.language, "evidence")),
        Column::wide(""),
    ];
    let rows = flags.iter().map(|(ladder, record)| {
        let status = match record.status {
            FlagStatus::Confirmed => pill(Tone::Bad, say!(visit.language, "flag-confirmed")),
            FlagStatus::Cleared => pill(Tone::Good, say!(visit.language, "flag-cleared")),
            _ => pill(Tone::Pending, say!(visit.language, "flag-open")),
        };
        let number = record.number.to_string();
        let review = address("flags/review", &[("ladder", ladder), ("flag", &number)]);
        cells![
            named_link(ladder, &record.player, names),
            ladder,
            moment(record.at),
            html! { (suspicion(visit, record.flag.kind)) (status) },
            html! { span.note { (evidence(visit, &record.flag)) } (pattern_of_trading(visit, &record.flag)) },
            actions(visit, [(say!(visit.language, "review"), review)]),
        ]
    });
    cards(&columns, rows, say!(visit.language, "flags-empty"))
}

fn suspicion(visit: &Visit, kind: FlagKind) -> &'static str {
    match kind {
        FlagKind::Smurf => say!(visit.language, "smurf"),
        FlagKind::Boosting => say!(visit.language, "boosting"),
        FlagKind::Disputing => say!(visit.language, "disputes-often"),
        FlagKind::Throwing => say!(visit.language, "throwing"),
        FlagKind::WinTrading => say!(visit.language, "win-trading"),
        _ => say!(visit.language, "other"),
    }
}

/// Who won the traded games is not among a flag's figures, so only its English evidence says so.
fn pattern_of_trading(visit: &Visit, flag: &Flag) -> Markup {
    let is_needed = flag.kind == FlagKind::WinTrading && visit.language != Language::English;
    html! { @if is_needed { (english_detail(visit, &flag.evidence)) } }
}

/// A flag's stored evidence is in English. In another language it is worded from its figures.
fn evidence(visit: &Visit, flag: &Flag) -> String {
    let (games, points) = (flag.games, format!("{:.0}", flag.points.abs()));
    match flag.kind {
        _ if visit.language == Language::English => flag.evidence.clone(),
        FlagKind::WinTrading => say!(visit.language, "evidence-win-trading", games),
        FlagKind::Disputing => say!(visit.language, "evidence-disputing", games),
        FlagKind::Smurf => say!(visit.language, "evidence-smurf", points, games),
        _ if flag.points < 0.0 => say!(visit.language, "evidence-below-usual", points, games),
        _ => say!(visit.language, "evidence-above-usual", points, games),
    }
}

#[derive(Deserialize)]
struct OfFlag {
    ladder: Name,
    flag: u64,
}

pub(super) async fn review_form(visit: Visit) -> Answer<Page> {
    let OfFlag { ladder, flag } = visit.query()?;
    let name = ladder.clone();
    let read = visit.app.store.read(move |db| {
        let mut found = ladders::flags(db, &name, (None, None), Some(flag.saturating_add(1)), 1)?;
        let missing = || Error::NotFound(format!("`{name}` has no flag {flag}"));
        found.pop().filter(|found| found.number == flag).ok_or_else(missing)
    });
    let record = read.await?;
    let verdicts = [
        ("confirmed", say!(visit.language, "review-confirm")),
        ("cleared", say!(visit.language, "review-clear")),
    ];
    let fields = html! {
        p { (player_link(&ladder, &record.player)) " · " (ladder) " · " b { (suspicion(&visit, record.flag.kind)) } }
        p { (evidence(&visit, &record.flag)) }
        (pattern_of_trading(&visit, &record.flag))
        (choice(&visit, ("verdict", say!(visit.language, "verdict")), None, verdicts))
        p.note { (say!(visit.language, "review-note")) }
    };
    let title = say!(visit.language, "review-a-flag");
    Ok(Page::new(title, form(&visit, say!(visit.language, "save-the-verdict"), fields)))
}

pub(super) async fn review(visit: Visit) -> Answer<FormOutcome> {
    let (OfFlag { ladder, flag }, signature) = (visit.query()?, visit.signature()?);
    let status = match chosen(&visit, "verdict")?.as_str() {
        "confirmed" => FlagStatus::Confirmed,
        "cleared" => FlagStatus::Cleared,
        _ => return Err(forms::no_choice(&visit)),
    };
    let name = ladder.clone();
    let write =
        visit.app.store.write(move |tx| ladders::review(tx, &name, flag, status, &signature));
    let record = write.await?;
    match status {
        FlagStatus::Confirmed => done("player", &[("ladder", &ladder), ("id", &record.player)]),
        _ => done("flags", &[]),
    }
}
