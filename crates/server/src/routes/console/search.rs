//! Finding a player.

use evenmatch_store::{Db, Error, directory, ladders, logins};
use evenmatch_terms::{Name, PlayerId, say};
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
struct SearchPageQuery {
    #[serde(default)]
    search: String,
}

pub(super) async fn page(visit: Visit) -> Answer<Page> {
    let SearchPageQuery { search } = visit.query()?;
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

/// The id that a stored player was merged into.
pub(super) fn merged_into(db: &mut Db, id: &PlayerId) -> Result<Option<PlayerId>, Error> {
    Ok(Some(logins::player_of(db, id)?).filter(|into| into != id))
}

pub(super) fn merged_note(visit: &Visit, into: &PlayerId) -> Markup {
    html! { (say!(visit.language, "merged-into")) " " (player_link("", into)) }
}

/// A player's ladders, and the id that they were merged into.
fn whereabouts(db: &mut Db, id: &PlayerId) -> Result<(Vec<Name>, Option<PlayerId>), Error> {
    let (mut names, into) = (ladders::of_player(db, id)?, merged_into(db, id)?);
    if into.is_some() {
        names.retain(|name| !matches!(ladders::view(db, name, id, None), Err(Error::NotFound(_))));
    }
    Ok((names, into))
}

pub(super) async fn results(visit: &Visit, text: &str) -> Answer<Page> {
    let wanted = text.to_owned();
    let read = visit.app.store.read(move |db| {
        let found = directory::search(db, &wanted, MOST_FOUND)?;
        let ladders = found.players.iter().map(|player| whereabouts(db, &player.id));
        Ok((ladders.collect::<Result<Vec<_>, _>>()?, found))
    });
    let (ladders, found) = read.await?;
    let rows = found.players.iter().zip(&ladders).map(|(player, (ladders, into))| {
        cells![
            player_link("", &player.id),
            html! { bdi { (player.display_name.as_deref().unwrap_or("–")) } },
            html! {
                (ladders.iter().map(|ladder| ladder.as_str()).collect::<Vec<_>>().join(", "))
                @if let Some(into) = into { span.note.parts { (merged_note(visit, into)) } }
            },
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
