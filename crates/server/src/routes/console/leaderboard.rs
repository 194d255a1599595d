//! A ladder's best players.

use evenmatch_store::directory;
use evenmatch_store::ladders::{self, LeaderboardPart, LeaderboardSelection};
use evenmatch_telemetry::view::Unit;
use evenmatch_terms::{Name, say};
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Page;
use super::labels::rank;
use super::links::{address, named_link, tabs};
use super::search::search_box;
use super::tables::{Column, cells, more, table};
use super::translations::MESSAGES;
use super::visit::Visit;
use crate::http::{Answer, Problem};

const PAGE: usize = 50;

#[derive(Deserialize)]
struct LadderPageQuery {
    ladder: Option<Name>,
    after: Option<String>,
}

pub(super) async fn page(visit: Visit) -> Answer<Page> {
    let choice: LadderPageQuery = visit.query()?;
    let (ladder, tabs) = choose_ladder(&visit, choice.ladder).await?;
    let (name, mut listing) = (ladder.clone(), LeaderboardSelection::top(PAGE));
    if let Some(after) = choice.after {
        listing.window = LeaderboardPart::After(after.parse()?);
    }
    let read = visit.app.read_settled(move |db, _| {
        let board = ladders::leaderboard(db, &name, &listing)?;
        Ok((directory::names(db, board.players.iter().map(|standing| &standing.id))?, board))
    });
    let (names, board) = read.await?;
    let columns = [
        Column::number("#"),
        Column::text(say!(visit.language, "player")),
        Column::text(say!(visit.language, "rank")),
        Column::number(say!(visit.language, "points")),
        Column::number(say!(visit.language, "rating")),
        Column::number("±"),
        Column::number(say!(visit.language, "won")),
        Column::number(say!(visit.language, "lost")),
    ];
    let rows = board.players.iter().map(|standing| {
        let estimate = standing.estimate.as_ref();
        cells![
            visit.show(Unit::Count, standing.position.map(|position| position as f64)),
            named_link(&ladder, &standing.id, &names),
            html! { span.whole { (rank(&visit, standing)) } },
            visit.show(Unit::Count, standing.points.map(f64::from)),
            visit.show(Unit::Points, estimate.map(|estimate| estimate.rating.round())),
            visit.show(Unit::Points, estimate.map(|estimate| estimate.deviation.round())),
            standing.record.wins,
            standing.record.losses,
        ]
    });
    let next = board
        .next
        .as_ref()
        .map(|after| address("leaderboard", &[("ladder", &ladder), ("after", after)]));
    let controls = html! { (tabs) (search_box(&visit, "")) };
    let body = html! {
        p.note { (say!(visit.language, "season")) " " (board.season) }
        (table(&columns, rows, say!(visit.language, "leaderboard-empty")))
        (more(&visit, next))
    };
    Ok(Page::new(say!(visit.language, "leaderboards"), body).with_controls(controls))
}

/// The ladder that a query names, or else the config's first, with a link to each ladder.
async fn choose_ladder(visit: &Visit, named: Option<Name>) -> Answer<(Name, Markup)> {
    const MOST_TABS: usize = 12;
    let (book, mut names) = (visit.app.book(), visit.app.store.read(ladders::names).await?);
    names.sort_by_key(|name| !book.config().ladders.contains_key(name));
    let chosen = named.or_else(|| names.first().cloned());
    let chosen = chosen.ok_or_else(|| Problem::not_found("there is no ladder yet"))?;
    let links =
        tabs(names.iter().take(MOST_TABS.max(book.config().ladders.len())).map(|name| {
            (name.as_str(), address("leaderboard", &[("ladder", name)]), *name == chosen)
        }));
    Ok((chosen, links))
}
