//! Links, tables and labels that several pages use.

use std::collections::BTreeMap;

use evenmatch_ladder::View;
use evenmatch_store::ladders;
use evenmatch_terms::{Name, PlayerId, Time};
use maud::{Markup, html};

use super::visit::Visit;
use crate::http::{Answer, Problem};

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
    let label =
        visit.language.pick(format!("config version {version}"), format!("설정 버전 {version}"));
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

/// A table, or `if_empty` when it has no rows. A heading that starts with `>` is aligned right.
pub(super) fn table(
    headings: &[&str],
    rows: impl IntoIterator<Item = Vec<Markup>>,
    if_empty: &str,
) -> Markup {
    grid(headings, rows.into_iter().collect(), if_empty, false)
}

/// A [`table`] whose rows become cards on a phone, so that no cell is off the screen.
pub(super) fn cards(
    headings: &[&str],
    rows: impl IntoIterator<Item = Vec<Markup>>,
    if_empty: &str,
) -> Markup {
    grid(headings, rows.into_iter().collect(), if_empty, true)
}

/// A heading that starts with `*` has a whole line of a card.
fn grid(headings: &[&str], rows: Vec<Vec<Markup>>, if_empty: &str, stacks: bool) -> Markup {
    let label = |heading: &str| heading.trim_start_matches(['>', '*']).to_owned();
    html! {
        @if rows.is_empty() {
            p.panel.no-data { (if_empty) }
        } @else {
            div.panel.scroll { table.listing.cards[stacks] {
                thead { tr {
                    @for heading in headings {
                        th.number[heading.starts_with('>')] { (label(heading)) }
                    }
                } }
                tbody {
                    @for row in rows {
                        tr { @for (cell, heading) in row.iter().zip(headings) {
                            td.number[heading.starts_with('>')].wide[heading.starts_with('*')] data-label=(label(heading)) { (cell) }
                        } }
                    }
                }
            } }
        }
    }
}

/// The cells of one row of a [`table`].
macro_rules! cells {
    ($($cell:expr),* $(,)?) => { vec![$(maud::html! { ($cell) }),*] };
}
pub(super) use cells;

/// The link to a listing's next page, if there is one.
pub(super) fn more(visit: &Visit, address: Option<String>) -> Markup {
    html! { @if let Some(address) = address { p.more { a href=(address) rel="next" { (visit.say("Next page", "다음 페이지")) } } } }
}

#[derive(Clone, Copy)]
pub(super) enum Tone {
    Good,
    Pending,
    Bad,
    Plain,
}

/// A short label on a colour.
pub(super) fn pill(tone: Tone, label: &str) -> Markup {
    let class = match tone {
        Tone::Good => "good",
        Tone::Pending => "warn",
        Tone::Bad => "bad",
        Tone::Plain => "plain",
    };
    html! { " " span class={ "pill " (class) } { (label) } }
}

/// In UTC, until the page's script rewrites it in the reader's own zone.
pub(super) fn moment(time: Time) -> Markup {
    let text = time.to_string();
    html! { time datetime=(text) { (text.get(..19).unwrap_or(&text).replace('T', " ")) " UTC" } }
}

pub(super) fn signed(points: f64, decimals: usize) -> Markup {
    html! { span.gain[points > 0.0].loss[points < 0.0] { (format!("{points:+.decimals$}")) } }
}

/// The tier and division, or how far placement has come.
pub(super) fn rank(visit: &Visit, standing: &View) -> String {
    match (&standing.tier, standing.division, standing.placement) {
        (Some(tier), Some(division), _) => format!("{tier} {division}"),
        (Some(tier), None, _) => tier.to_string(),
        (None, _, Some(placement)) => {
            format!("{} {}/{}", visit.say("Placement", "배치"), placement.played, placement.of)
        }
        _ => "–".into(),
    }
}

/// The ladder that a query names, or else the config's first, with a link to the same page for each ladder.
pub(super) async fn choose_ladder(
    visit: &Visit,
    named: Option<Name>,
    page: &str,
) -> Answer<(Name, Markup)> {
    const MOST_TABS: usize = 12;
    let (book, mut names) = (visit.app.book(), visit.app.store.read(ladders::names).await?);
    names.sort_by_key(|name| !book.config().ladders.contains_key(name));
    let chosen = named.or_else(|| names.first().cloned());
    let chosen = chosen.ok_or_else(|| Problem::not_found("there is no ladder yet"))?;
    let links = tabs(
        names
            .iter()
            .take(MOST_TABS.max(book.config().ladders.len()))
            .map(|name| (name.as_str(), address(page, &[("ladder", name)]), *name == chosen)),
    );
    Ok((chosen, links))
}
