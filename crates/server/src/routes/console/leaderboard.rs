//! A ladder's best players.

use evenmatch_store::directory;
use evenmatch_store::ladders::{self, Listing, Window};
use evenmatch_telemetry::view::Unit;
use evenmatch_terms::Name;
use maud::html;
use serde::Deserialize;

use super::frame::Page;
use super::parts::{address, cells, choose_ladder, more, named_link, rank, table};
use super::search::search_box;
use super::visit::Visit;
use crate::http::Answer;

const PAGE: usize = 50;

#[derive(Deserialize)]
struct Choice {
    ladder: Option<Name>,
    after: Option<String>,
}

pub(super) async fn page(visit: Visit) -> Answer<Page> {
    let choice: Choice = visit.query()?;
    let (ladder, tabs) = choose_ladder(&visit, choice.ladder, "leaderboard").await?;
    let (name, mut listing) = (ladder.clone(), Listing::top(PAGE));
    if let Some(after) = choice.after {
        listing.window = Window::After(after.parse()?);
    }
    let read = visit.app.store.read(move |db| {
        let board = ladders::leaderboard(db, &name, &listing)?;
        Ok((directory::names(db, board.players.iter().map(|standing| &standing.id))?, board))
    });
    let (names, board) = read.await?;
    let headings = visit.language.pick(
        [">#", "Player", "Rank", ">Points", ">Rating", ">±", ">Won", ">Lost"],
        [">#", "플레이어", "티어", ">포인트", ">레이팅", ">±", ">승", ">패"],
    );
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
        p.note { (visit.say("Season", "시즌")) " " (board.season) }
        (table(&headings, rows, visit.say("Nobody has a rating yet.", "아직 레이팅이 있는 플레이어가 없습니다.")))
        (more(&visit, next))
    };
    Ok(Page::new(visit.say("Leaderboards", "리더보드"), body).with_controls(controls))
}
