//! The forms that act on a player's whole account: merge, lift a cooldown, export and erase.

use std::sync::Arc;

use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use evenmatch_store::{directory, ladders};
use evenmatch_terms::{PlayerId, say};
use maud::{Markup, html};

use super::forms::{FormOutcome, confirmation, done, form, parsed, text};
use super::frame::Page;
use super::ladder_forms::OfPlayer;
use super::links::player_link;
use super::problems::{invalid, translated};
use super::translations::MESSAGES;
use super::visit::Visit;
use crate::http::{Answer, Problem, with_type};

fn page(visit: &Visit, title: &str, note: &str, fields: Markup) -> Answer<Page> {
    let OfPlayer { id } = visit.query()?;
    let fields = html! { p { (player_link("", &id)) } p.note { (note) } (fields) };
    Ok(Page::new(title, form(visit, title, fields)))
}

fn cannot_be_undone(visit: &Visit) -> Markup {
    confirmation(say!(visit.language, "confirm-irreversible"))
}

fn check_confirmed(visit: &Visit) -> Answer<()> {
    let refusal = || invalid(say!(visit.language, "not-confirmed"));
    visit.field("confirm").map(drop).ok_or_else(refusal)
}

pub(super) async fn merge_form(visit: Visit) -> Answer<Page> {
    let note = say!(visit.language, "merge-note");
    let into = text(&visit, "into", say!(visit.language, "merge-into"), "");
    page(&visit, say!(visit.language, "merge"), note, html! { (into) (cannot_be_undone(&visit)) })
}

pub(super) async fn merge(visit: Visit) -> Answer<FormOutcome> {
    let (OfPlayer { id }, signature) = (visit.query()?, visit.signature()?);
    check_confirmed(&visit)?;
    // A slip of the finger would otherwise give the account to an id that nobody has.
    let typed = parsed::<PlayerId>(&visit, "into").filter(|into| *into != id);
    let read = visit.app.store.read(|db| typed.map_or(Ok(None), |into| directory::find(db, &into)));
    let Some(into) = read.await?.map(|player| player.id) else {
        return Err(invalid(say!(visit.language, "merge-unknown-id")));
    };
    let kept = into.clone();
    visit.app.store.write(move |tx| ladders::merge(tx, &id, &kept, &signature)).await?;
    done("player", &[("id", &into)])
}

pub(super) async fn cooldown_form(visit: Visit) -> Answer<Page> {
    let note = say!(visit.language, "cooldown-note");
    page(&visit, say!(visit.language, "lift-the-cooldown"), note, html! {})
}

pub(super) async fn lift(visit: Visit) -> Answer<FormOutcome> {
    let (OfPlayer { id }, signature) = (visit.query()?, visit.signature()?);
    visit.app.lift_cooldown(id.clone(), signature).await?;
    done("player", &[("id", &id)])
}

pub(super) async fn export_form(visit: Visit) -> Answer<Page> {
    let note = say!(visit.language, "export-note");
    page(&visit, say!(visit.language, "export"), note, html! {})
}

pub(super) async fn export(visit: Visit) -> Answer<FormOutcome> {
    let (OfPlayer { id }, signature) = (visit.query()?, visit.signature()?);
    let export = visit.app.export_player(id, signature).await?;
    let json = serde_json::to_vec_pretty(&export).map_err(Problem::internal)?;
    let download = [(header::CONTENT_DISPOSITION, "attachment; filename=\"player.json\"")];
    Ok(FormOutcome::Send((download, with_type("application/json", json)).into_response()))
}

pub(super) async fn erase_form(visit: Visit) -> Answer<Page> {
    let note = say!(visit.language, "erase-note");
    page(&visit, say!(visit.language, "erase"), note, cannot_be_undone(&visit))
}

pub(super) async fn erase(visit: Visit) -> Answer<FormOutcome> {
    let (OfPlayer { id }, signature) = (visit.query()?, visit.signature()?);
    check_confirmed(&visit)?;
    match Arc::clone(&visit.app).erase_player(id, signature).await {
        Err(problem) if problem.status() == StatusCode::CONFLICT => {
            Err(translated(StatusCode::CONFLICT, say!(visit.language, "erase-in-live-match")))
        }
        outcome => outcome.and_then(|()| done("audit", &[])),
    }
}
