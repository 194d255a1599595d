//! The audit log.

use evenmatch_engine::QueueState;
use evenmatch_store::audit::{self, Action, Entry, ServiceAction};
use evenmatch_store::ladders::{AdminAction, FlagStatus};
use evenmatch_terms::PlayerId;
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Page;
use super::parts::{
    address, cards, cells, match_link, moment, more, player_link, queue_link, signed, version_link,
};
use super::visit::Visit;
use crate::http::Answer;

const PAGE: usize = 50;

#[derive(Deserialize)]
struct Choice {
    player: Option<PlayerId>,
    before: Option<u64>,
}

pub(super) async fn page(visit: Visit) -> Answer<Page> {
    let Choice { player, before } = visit.query()?;
    let id = player.as_deref().unwrap_or_default().to_owned();
    let read = visit.app.store.read(move |db| audit::entries(db, player.as_ref(), before, PAGE));
    let entries = read.await?;
    let next = entries
        .get(PAGE - 1)
        .map(|last| address("audit", &[("player", &id), ("before", &last.number.to_string())]));
    let body = html! { (listing(&visit, &entries)) (more(&visit, next)) };
    Ok(Page::new(visit.say("Audit log", "감사 기록"), body))
}

pub(super) fn listing(visit: &Visit, entries: &[Entry]) -> Markup {
    let headings = visit.language.pick(
        ["When", "Who", "*What", "Player", "Ladder", "*Reason"],
        ["시각", "처리자", "*조치", "플레이어", "래더", "*사유"],
    );
    let rows = entries.iter().map(|entry| {
        let ladder = entry.ladder.as_deref().unwrap_or_default();
        let what = match &entry.action {
            Action::Ladder(action) => on_ladder(visit, ladder, action),
            Action::Service(action) => on_service(visit, action),
        };
        cells![
            moment(entry.at),
            entry.by,
            what,
            entry.player.as_ref().map(|id| player_link(ladder, id)).unwrap_or_default(),
            ladder,
            entry.reason.as_deref().unwrap_or_default(),
        ]
    });
    cards(
        &headings,
        rows,
        visit.say("No admin has done anything yet.", "아직 관리자 조치가 없습니다."),
    )
}

pub(super) fn on_ladder(visit: &Visit, ladder: &str, action: &AdminAction) -> Markup {
    let (english, korean, object) = match action {
        AdminAction::Review { flag, status: FlagStatus::Cleared } => {
            ("Cleared flag", "의심 해제", html! { "#" (flag) })
        }
        AdminAction::Review { flag, .. } => ("Confirmed flag", "의심 확정", html! { "#" (flag) }),
        AdminAction::Suspend { until: Some(until) } => {
            ("Suspended until", "이용 정지, 종료", moment(*until))
        }
        AdminAction::Suspend { .. } => ("Suspended", "이용 정지", html! {}),
        AdminAction::Reinstate {} => ("Lifted a suspension", "정지 해제", html! {}),
        AdminAction::Adjust { points } => {
            ("Adjusted points", "포인트 조정", signed((*points).into(), 0))
        }
        AdminAction::Void { match_id } => ("Voided", "경기 무효", match_link(ladder, match_id)),
        AdminAction::VoidPlayer { results } => {
            ("Voided a player's results", "전적 무효", html! { "(" (results) ")" })
        }
        AdminAction::Correct { match_id } => {
            ("Corrected", "결과 정정", match_link(ladder, match_id))
        }
        AdminAction::Merge {} => ("Merged another id into", "계정 통합", html! {}),
        AdminAction::Rebuild { .. } => ("Started a rebuild", "재계산 시작", html! {}),
        AdminAction::EndSeason { season } => ("Ended season", "시즌 종료", html! { (season) }),
        _ => ("Changed the ladder", "래더 변경", html! {}),
    };
    html! { (visit.say(english, korean)) " " (object) }
}

fn on_service(visit: &Visit, action: &ServiceAction) -> Markup {
    let (english, korean, object) = match action {
        ServiceAction::LiftCooldown {} => ("Lifted a cooldown", "대기 제한 해제", html! {}),
        ServiceAction::Export {} => ("Exported a player", "플레이어 정보 내보내기", html! {}),
        ServiceAction::Erase {} => ("Erased a player", "플레이어 삭제", html! {}),
        ServiceAction::SettleDispute { match_id } => {
            ("Settled the dispute of", "분쟁 판정", match_link("", match_id))
        }
        ServiceAction::DismissDispute { match_id } => {
            ("Ended unrated the dispute of", "분쟁 경기 미반영 종료", match_link("", match_id))
        }
        ServiceAction::SetQueueState { queue, state } => match state {
            QueueState::Open => ("Opened the queue", "큐 열기", queue_link(queue)),
            QueueState::Paused => ("Paused the queue", "큐 일시 중지", queue_link(queue)),
            QueueState::Draining => ("Drained the queue", "큐 접수 마감", queue_link(queue)),
        },
        ServiceAction::SetRegion { region, closed: true } => {
            ("Closed the region", "지역 닫기", html! { (region) })
        }
        ServiceAction::SetRegion { region, .. } => {
            ("Opened the region", "지역 열기", html! { (region) })
        }
        ServiceAction::ChangeConfig { version } => {
            ("Put in force", "규칙 적용:", version_link(visit, *version))
        }
    };
    html! { (visit.say(english, korean)) " " (object) }
}
