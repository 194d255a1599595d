//! The forms that act on a player's whole account: merge, lift a cooldown, export and erase.

use std::sync::Arc;

use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use evenmatch_store::{directory, ladders};
use evenmatch_terms::PlayerId;
use maud::{Markup, html};

use super::forms::{Next, confirmation, done, form, parsed, text};
use super::frame::Page;
use super::ladder_forms::OfPlayer;
use super::parts::player_link;
use super::visit::Visit;
use crate::http::{Answer, Problem, with_type};

fn page(visit: &Visit, title: &str, note: &str, fields: Markup) -> Answer<Page> {
    let OfPlayer { id } = visit.query()?;
    let fields = html! { p { (player_link("", &id)) } p.note { (note) } (fields) };
    Ok(Page::new(title, form(visit, title, fields)))
}

fn cannot_be_undone(visit: &Visit) -> Markup {
    confirmation(visit.say("I know that this cannot be undone.", "되돌릴 수 없음을 확인했습니다."))
}

fn check_confirmed(visit: &Visit) -> Answer<()> {
    let refusal = || visit.refusal("Tick the box to confirm.", "확인란을 선택하세요.");
    visit.typed("confirm").map(drop).ok_or_else(refusal)
}

pub(super) async fn merge_form(visit: Visit) -> Answer<Page> {
    let note = visit.say(
        "This id's standings, results, flags and logins pass to the other id, on every ladder. Nobody else moves.",
        "이 ID의 순위, 전적, 의심 기록, 로그인이 모든 래더에서 다른 ID로 넘어갑니다. 다른 플레이어는 영향을 받지 않습니다.",
    );
    let into = text(&visit, "into", visit.say("The id that goes on", "계속 사용할 ID"), "");
    page(&visit, visit.say("Merge", "계정 통합"), note, html! { (into) (cannot_be_undone(&visit)) })
}

pub(super) async fn merge(visit: Visit) -> Answer<Next> {
    let (OfPlayer { id }, signature) = (visit.query()?, visit.signature()?);
    check_confirmed(&visit)?;
    // A slip of the finger would otherwise give the account to an id that nobody has.
    let typed = parsed::<PlayerId>(&visit, "into").filter(|into| *into != id);
    let read = visit.app.store.read(|db| typed.map_or(Ok(None), |into| directory::find(db, &into)));
    let Some(into) = read.await?.map(|player| player.id) else {
        return Err(visit.refusal(
            "Give the exact id of another player.",
            "다른 플레이어의 정확한 ID를 입력하세요.",
        ));
    };
    let kept = into.clone();
    visit.app.store.write(move |tx| ladders::merge(tx, &id, &kept, &signature)).await?;
    done("player", &[("id", &into)])
}

pub(super) async fn cooldown_form(visit: Visit) -> Answer<Page> {
    let note = visit.say(
        "They can queue at once, and their count of dodges starts again.",
        "바로 대기열에 들어갈 수 있고, 닷지 횟수가 초기화됩니다.",
    );
    page(&visit, visit.say("Lift the cooldown", "대기 제한 해제"), note, html! {})
}

pub(super) async fn lift(visit: Visit) -> Answer<Next> {
    let (OfPlayer { id }, signature) = (visit.query()?, visit.signature()?);
    visit.app.lift_cooldown(id.clone(), signature).await?;
    done("player", &[("id", &id)])
}

pub(super) async fn export_form(visit: Visit) -> Answer<Page> {
    let note = visit.say(
        "The file holds everything that is kept about them, and names nobody else.",
        "이 플레이어에 대해 보관 중인 모든 정보를 파일로 받습니다. 다른 플레이어의 정보는 들어 있지 않습니다.",
    );
    page(&visit, visit.say("Export", "내보내기"), note, html! {})
}

pub(super) async fn export(visit: Visit) -> Answer<Next> {
    let (OfPlayer { id }, signature) = (visit.query()?, visit.signature()?);
    let export = visit.app.export_player(id, signature).await?;
    let json = serde_json::to_vec_pretty(&export).map_err(Problem::internal)?;
    let download = [(header::CONTENT_DISPOSITION, "attachment; filename=\"player.json\"")];
    Ok(Next::Send((download, with_type("application/json", json)).into_response()))
}

pub(super) async fn erase_form(visit: Visit) -> Answer<Page> {
    let note = visit.say(
        "Their name, standings, history and tickets are deleted. Their results stay under an alias, so that others' ratings stand.",
        "이름, 순위, 기록, 티켓이 삭제됩니다. 다른 플레이어의 레이팅이 유지되도록 경기 결과는 가명으로 남습니다.",
    );
    page(&visit, visit.say("Erase", "삭제"), note, cannot_be_undone(&visit))
}

pub(super) async fn erase(visit: Visit) -> Answer<Next> {
    let (OfPlayer { id }, signature) = (visit.query()?, visit.signature()?);
    check_confirmed(&visit)?;
    match Arc::clone(&visit.app).erase_player(id, signature).await {
        Err(problem) if problem.status() == StatusCode::CONFLICT => Err(visit.problem(
            StatusCode::CONFLICT,
            "They are in a live match. Erase them once it has ended.",
            "진행 중인 매치에 참가하고 있습니다. 매치가 끝난 뒤에 삭제하세요.",
        )),
        outcome => outcome.and_then(|()| done("audit", &[])),
    }
}
