//! The rules: each version of the config, and what it changed.

use evenmatch_config::{PatchNotes, patch_notes};
use evenmatch_store::configs::{self, Version};
use evenmatch_terms::say;
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Page;
use super::labels::{Tone, moment, pill};
use super::links::{actions, address, version_link};
use super::tables::{Column, cards, cells};
use super::translations::MESSAGES;
use super::visit::Visit;
use crate::access::Caller;
use crate::http::Answer;
use crate::live_config::difference;
use crate::routes::config::shown as shown_to;

const VERSIONS: usize = 20;

#[derive(Deserialize)]
struct ConfigPageQuery {
    version: Option<u64>,
}

pub(super) async fn page(visit: Visit) -> Answer<Page> {
    let (ConfigPageQuery { version }, language) = (visit.query()?, visit.language);
    let visitor = visit.visitor.clone().unwrap_or(Caller::Anonymous);
    let read = visit.app.store.read(move |db| {
        let newest = configs::newest(db)?.version;
        let shown = shown_to(configs::get(db, version.unwrap_or(newest))?, &visitor);
        let last = newest.min(shown.version + VERSIONS as u64 / 2);
        let listed = (1..=last).rev().take(VERSIONS).map(|version| configs::get(db, version));
        let listed = listed.collect::<Result<Vec<_>, _>>()?;
        let change = listed.iter().find(|old| old.version + 1 == shown.version).map(|old| {
            let old = shown_to(old.clone(), &visitor);
            let both = old.parse().ok().zip(shown.parse().ok());
            let notes = both.map(|(old, new)| patch_notes(&old, &new, language));
            (difference(&old.source, &shown.source), notes)
        });
        Ok((newest, shown, listed, change))
    });
    let (newest, shown, listed, change) = read.await?;
    let body = html! {
        p.note { (version_link(&visit, shown.version)) (standing(&visit, &shown, newest)) " · " (moment(shown.at)) " · " (author(&visit, &shown)) }
        pre.panel.source #source { (shown.source) }
        @if let Some((difference, notes)) = &change { (changes(&visit, difference, notes.as_ref())) }
        h2 { (say!(visit.language, "versions")) }
        (versions(&visit, &listed, newest))
    };
    let edit = (say!(visit.language, "edit"), address("config/edit", &[]));
    let controls =
        actions(&visit, [if shown.version == newest { edit } else { go_back(&visit, &shown) }]);
    Ok(Page::new(say!(visit.language, "rules"), body).with_controls(controls))
}

/// The lines that change, and what players should be told.
pub(super) fn changes(visit: &Visit, difference: &str, notes: Option<&PatchNotes>) -> Markup {
    html! {
        h2 { (say!(visit.language, "difference")) }
        @if difference.is_empty() {
            p { (say!(visit.language, "difference-empty")) }
        } @else {
            pre.panel.source #difference {
                @for line in difference.lines() {
                    span.gain[line.starts_with('+')].loss[line.starts_with('-')].note[line.starts_with('@')] { (line) } "\n"
                }
            }
        }
        @if let Some(notes) = notes {
            h2 { (say!(visit.language, "patch-notes")) }
            div #notes {
                @if notes.sections.is_empty() { p { (notes.to_string()) } }
                @for section in &notes.sections {
                    h3 { (section.title) }
                    ul { @for note in &section.notes { li { (note) } } }
                }
            }
        }
    }
}

fn versions(visit: &Visit, versions: &[Version], newest: u64) -> Markup {
    let columns = [
        Column::text(say!(visit.language, "version")),
        Column::text(say!(visit.language, "since")),
        Column::text(say!(visit.language, "by")),
        Column::text(say!(visit.language, "report")),
        Column::wide(""),
    ];
    let rows = versions.iter().map(|version| {
        let health = address("health", &[("version", &version.version.to_string())]);
        let is_past = version.version != newest;
        cells![
            html! { (version_link(visit, version.version)) (standing(visit, version, newest)) },
            moment(version.at),
            author(visit, version),
            html! { a href=(health) { (say!(visit.language, "its-health")) } },
            html! { @if is_past { (actions(visit, [go_back(visit, version)])) } },
        ]
    });
    cards(&columns, rows, "")
}

fn go_back(visit: &Visit, version: &Version) -> (&'static str, String) {
    let form = address("config/restore", &[("version", &version.version.to_string())]);
    (say!(visit.language, "restore"), form)
}

fn standing(visit: &Visit, version: &Version, newest: u64) -> Markup {
    html! { @if version.version == newest { (pill(Tone::Good, say!(visit.language, "in-force"))) } }
}

fn author<'a>(visit: &Visit, version: &'a Version) -> &'a str {
    version.author.as_deref().unwrap_or(say!(visit.language, "the-config-file"))
}
