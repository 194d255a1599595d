//! Finding a player.

use evenmatch_store::{directory, ladders};
use evenmatch_terms::say;
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Page;
use super::links::player_link;
use super::tables::{Column, cells, table};
use super::translations::MESSAGES;
use super::visit::Visit;
use crate::http::Answer;
use crate::routes::directory::MOST_FOUND;

#[derive(Deserialize)]
struct Query {
    #[serde(default)]
    search: String,
}

pub(super) async fn page(visit: Visit) -> Answer<Page> {
    let Query { search } = visit.query()?;
    results(&visit, search.trim()).await
}

pub(super) fn search_box(visit: &Visit, text: &str) -> Markup {
    let label = say!(visit.language, "players-id-or-name");
    html! {
        form.search action="/console/players" {
            input type="search" name="search" value=(text) placeholder=(label) aria-label=(label) maxlength=(directory::LONGEST_SEARCH) required;
        }
    }
}

pub(super) async fn results(visit: &Visit, text: &str) -> Answer<Page> {
    let wanted = text.to_owned();
    let read = visit.app.store.read(move |db| {
        let found = directory::search(db, &wanted, MOST_FOUND)?;
        let ladders = found.players.iter().map(|player| ladders::of_player(db, &player.id));
        Ok((ladders.collect::<Result<Vec<_>, _>>()?, found))
    });
    let (ladders, found) = read.await?;
    let rows = found.players.iter().zip(&ladders).map(|(player, ladders)| {
        cells![
            player_link("", &player.id),
            html! { bdi { (player.display_name.as_deref().unwrap_or("–")) } },
            ladders.iter().map(|ladder| ladder.as_str()).collect::<Vec<_>>().join(", "),
        ]
    });
    let columns = [
        Column::text(say!(visit.language, "id")),
        Column::text(say!(visit.language, "name")),
        Column::text(say!(visit.language, "ladders")),
    ];
    let if_empty = match text {
        "" => say!(visit.language, "search-prompt"),
        _ => say!(visit.language, "search-empty"),
    };
    let body = html! {
        @if found.is_indexing {
            p.alert.of-notice { (say!(visit.language, "search-indexing")) }
        }
        div.names { (table(&columns, rows, if_empty)) }
        @if found.has_more && !text.is_empty() {
            p.note { (say!(visit.language, "search-more")) }
        }
    };
    Ok(Page::new(say!(visit.language, "players"), body).with_controls(search_box(visit, text)))
}
