//! Finding a player.

use evenmatch_store::{directory, ladders};
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Page;
use super::parts::{cells, player_link, table};
use super::visit::Visit;
use crate::http::Answer;
use crate::routes::directory::MOST_FOUND;

#[derive(Deserialize)]
struct Choice {
    #[serde(default)]
    search: String,
}

pub(super) async fn page(visit: Visit) -> Answer<Page> {
    let Choice { search } = visit.query()?;
    results(&visit, search.trim()).await
}

pub(super) fn search_box(visit: &Visit, text: &str) -> Markup {
    let label = visit.say("Player's id or name", "플레이어 ID 또는 이름");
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
    let headings = visit.language.pick(["Id", "Name", "Ladders"], ["ID", "이름", "래더"]);
    let if_empty = match text {
        "" => visit.say("Type any part of an id or a name.", "ID나 이름의 일부를 입력하세요."),
        _ => visit.say("No id or name holds that.", "일치하는 ID나 이름이 없습니다."),
    };
    let body = html! {
        @if found.is_indexing {
            p.alert.of-notice { (visit.say("Many new players are still being indexed. Until then, only their whole ids find them.", "새 플레이어를 색인하는 중입니다. 그동안 이들은 전체 ID로만 찾을 수 있습니다.")) }
        }
        div.names { (table(&headings, rows, if_empty)) }
        @if found.has_more && !text.is_empty() {
            p.note { (visit.say("More may match. Type more to narrow them down.", "일치하는 플레이어가 더 있을 수 있습니다. 검색어를 더 입력하세요.")) }
        }
    };
    Ok(Page::new(visit.say("Players", "플레이어"), body).with_controls(search_box(visit, text)))
}
