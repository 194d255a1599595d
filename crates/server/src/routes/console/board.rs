//! The looking-for-group board.

use evenmatch_board::{Group, GroupStatus, Search};
use evenmatch_store::board;
use evenmatch_terms::say;
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Page;
use super::labels::{Tone, moment, pill};
use super::links::address;
use super::tables::{Column, cards, cells, more};
use super::translations::MESSAGES;
use super::visit::Visit;
use crate::http::Answer;

const PAGE: usize = 50;

#[derive(Deserialize)]
struct BoardPageQuery {
    #[serde(default)]
    text: String,
    before: Option<u64>,
}

pub(super) async fn page(visit: Visit) -> Answer<Page> {
    let BoardPageQuery { text, before } = visit.query()?;
    let mut search = Search::default();
    (search.text, search.include_full) = (text.clone(), true);
    let found =
        visit.app.read(move |db, book| board::search(db, book, &search, before, PAGE)).await?;
    let next = found
        .next
        .map(|before| address("board", &[("text", &text), ("before", &before.to_string())]));
    let columns = [
        Column::text(say!(visit.language, "activity")),
        Column::text(say!(visit.language, "title")),
        Column::text(say!(visit.language, "status")),
        Column::number(say!(visit.language, "seats")),
        Column::text(say!(visit.language, "wanted")),
        Column::text(say!(visit.language, "members")),
        Column::number(say!(visit.language, "applicants")),
        Column::text(say!(visit.language, "expires")),
    ];
    let rows = found.groups.iter().map(|group| row(&visit, group));
    let controls = html! {
        form.search action="/console/board" {
            @let label = say!(visit.language, "search");
            input type="search" name="text" value=(text) placeholder=(label) aria-label=(label);
        }
    };
    let body = html! {
        (cards(&columns, rows, say!(visit.language, "board-empty")))
        (more(&visit, next))
    };
    Ok(Page::new(say!(visit.language, "group-board"), body).with_controls(controls).live())
}

fn row(visit: &Visit, group: &Group) -> Vec<Markup> {
    let status = match group.status {
        GroupStatus::Open => pill(Tone::Good, say!(visit.language, "group-open")),
        GroupStatus::Full => pill(Tone::Plain, say!(visit.language, "group-full")),
        GroupStatus::Queued => pill(Tone::Pending, say!(visit.language, "group-queued")),
        _ => pill(Tone::Plain, say!(visit.language, "group-ended")),
    };
    let wanted: Vec<&str> = group.roles_wanted.iter().map(|role| role.as_str()).collect();
    let members: Vec<&str> = group.members.iter().map(|member| member.player.id.as_str()).collect();
    cells![
        group.activity,
        group.title,
        status,
        format!("{}/{}", members.len(), group.size),
        wanted.join(", "),
        members.join(", "),
        group.applicants.len(),
        moment(group.expires_at),
    ]
}
