//! Links, tables and labels that several pages use.

use evenmatch_ladder::View;
use evenmatch_store::ladders;
use evenmatch_terms::{Name, Time};
use maud::{Markup, html};

use super::visit::Visit;
use crate::http::{Answer, Problem};

/// Ids go in the query rather than the path, where a browser would resolve one such as `..`.
pub(super) fn address(page: &str, query: &[(&str, &str)]) -> String {
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(query).finish();
    format!("/console/{page}?{query}")
}

pub(super) fn player_link(ladder: &str, id: &str) -> Markup {
    html! { a href=(address("player", &[("ladder", ladder), ("id", id)])) { bdi { (id) } } }
}

pub(super) fn match_link(id: &str) -> Markup {
    html! { a href=(address("match", &[("id", id)])) { (id) } }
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
    let rows: Vec<_> = rows.into_iter().collect();
    html! {
        @if rows.is_empty() {
            p.panel.no-data { (if_empty) }
        } @else {
            div.panel.scroll { table.listing {
                thead { tr {
                    @for heading in headings {
                        th.number[heading.starts_with('>')] { (heading.trim_start_matches('>')) }
                    }
                } }
                tbody {
                    @for row in rows {
                        tr { @for (cell, heading) in row.iter().zip(headings) { td.number[heading.starts_with('>')] { (cell) } } }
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
    query: &[(&str, &str)],
) -> Answer<(Name, Markup)> {
    const MOST_TABS: usize = 12;
    let (book, mut names) = (visit.app.book(), visit.app.store.read(ladders::names).await?);
    names.sort_by_key(|name| !book.config().ladders.contains_key(name));
    let chosen = named.or_else(|| names.first().cloned());
    let chosen = chosen.ok_or_else(|| Problem::not_found("there is no ladder yet"))?;
    let links = tabs(names.iter().take(MOST_TABS.max(book.config().ladders.len())).map(|name| {
        let query = [&[("ladder", name.as_str())], query].concat();
        (name.as_str(), address(page, &query), *name == chosen)
    }));
    Ok((chosen, links))
}
