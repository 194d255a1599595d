//! Addresses of pages, and links to them.

use std::collections::BTreeMap;

use evenmatch_terms::{Name, PlayerId, say};
use maud::{Markup, html};

use super::translations::MESSAGES;
use super::visit::Visit;

/// Ids go in the query rather than the path, where a browser would resolve one such as `..`. A pair
/// with an empty value is left out.
pub(super) fn address(page: &str, query: &[(&str, &str)]) -> String {
    let query = query.iter().filter(|(_, value)| !value.is_empty());
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(query).finish();
    format!("/console/{page}?{query}")
}

/// Display names, by id.
pub(super) type Names = BTreeMap<PlayerId, Name>;

/// Leads to a player's page, open at this ladder unless it is empty.
pub(super) fn player_link(ladder: &str, id: &str) -> Markup {
    html! { a href=(address("player", &[("ladder", ladder), ("id", id)])) { bdi { (id) } } }
}

/// The id always shows, since a player may give themselves another's name.
pub(super) fn named_link(ladder: &str, id: &PlayerId, names: &Names) -> Markup {
    html! { (player_link(ladder, id)) @if let Some(name) = names.get(id) { " " bdi.note { (name) } } }
}

pub(super) fn player_links<'a>(ids: impl IntoIterator<Item = &'a PlayerId>) -> Markup {
    html! { @for (place, id) in ids.into_iter().enumerate() { @if place > 0 { ", " } (player_link("", id)) } }
}

pub(super) fn match_link(ladder: &str, id: &str) -> Markup {
    html! { a.whole href=(address("match", &[("ladder", ladder), ("id", id)])) { (id) } }
}

pub(super) fn queue_link(queue: &str) -> Markup {
    html! { a href=(address("queue", &[("name", queue)])) { (queue) } }
}

pub(super) fn version_link(visit: &Visit, version: u64) -> Markup {
    let label = say!(visit.language, "config-version", version);
    html! { a href=(address("config", &[("version", &version.to_string())])) { (label) } }
}

/// Links to forms, each given as its label and its address. Only an admin is shown them.
pub(super) fn actions<'a>(
    visit: &Visit,
    links: impl IntoIterator<Item = (&'a str, String)>,
) -> Markup {
    html! {
        @if visit.is_admin() {
            div.actions { @for (label, address) in links { a.button href=(address) { (label) } } }
        }
    }
}

/// A row of links, each given as its label, its address and whether it is the present one.
pub(super) fn tabs<'a>(choices: impl IntoIterator<Item = (&'a str, String, bool)>) -> Markup {
    html! {
        div.tabs {
            @for (label, address, is_current) in choices {
                a href=(address) aria-current=[is_current.then_some("true")] { (label) }
            }
        }
    }
}
