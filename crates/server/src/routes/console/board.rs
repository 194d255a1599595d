//! The looking-for-group board.

use evenmatch_board::{Group, GroupStatus, Search};
use evenmatch_store::board;
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Page;
use super::parts::{Tone, address, cards, cells, moment, more, pill};
use super::visit::Visit;
use crate::http::Answer;

const PAGE: usize = 50;

#[derive(Deserialize)]
struct Choice {
    #[serde(default)]
    text: String,
    before: Option<u64>,
}

pub(super) async fn page(visit: Visit) -> Answer<Page> {
    let Choice { text, before } = visit.query()?;
    let mut search = Search::default();
    (search.text, search.include_full) = (text.clone(), true);
    let found =
        visit.app.read(move |db, book| board::search(db, book, &search, before, PAGE)).await?;
    let next = found
        .next
        .map(|before| address("board", &[("text", &text), ("before", &before.to_string())]));
    let headings = visit.language.pick(
        ["Activity", "Title", "Status", ">Seats", "Wanted", "Members", ">Applicants", "Expires"],
        ["활동", "제목", "상태", ">인원", "구하는 역할", "파티원", ">지원자", "만료 시각"],
    );
    let rows = found.groups.iter().map(|group| row(&visit, group));
    let controls = html! {
        form.search action="/console/board" {
            @let label = visit.say("Search", "검색");
            input type="search" name="text" value=(text) placeholder=(label) aria-label=(label);
        }
    };
    let body = html! {
        (cards(&headings, rows, visit.say("No group is looking for players.", "모집 중인 파티가 없습니다.")))
        (more(&visit, next))
    };
    Ok(Page::new(visit.say("Group board", "파티 모집"), body).with_controls(controls).live())
}

fn row(visit: &Visit, group: &Group) -> Vec<Markup> {
    let status = match group.status {
        GroupStatus::Open => pill(Tone::Good, visit.say("open", "모집 중")),
        GroupStatus::Full => pill(Tone::Plain, visit.say("full", "모집 완료")),
        GroupStatus::Queued => pill(Tone::Pending, visit.say("queued", "매칭 중")),
        _ => pill(Tone::Plain, visit.say("ended", "종료")),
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
