//! Why a ticket waits, and why a ticket or a match ended, in both languages.

use evenmatch_engine::ReasonCode;
use evenmatch_matcher::{Obstacle, Outlook, QueueConfig};

use super::visit::Visit;

/// Why a ticket or a match ended. The game's own words are given as they are.
pub(super) fn ending(visit: &Visit, text: &str, code: Option<ReasonCode>) -> String {
    let korean = match code {
        None | Some(ReasonCode::Aborted) => text,
        Some(ReasonCode::Withdrawn) => "직접 취소했습니다",
        Some(ReasonCode::Barred) => "지금은 대기할 수 없는 플레이어가 있습니다",
        Some(ReasonCode::TimedOut) => "제한 시간 안에 매치를 찾지 못했습니다",
        Some(ReasonCode::Lapsed) => "클라이언트의 응답이 끊겼습니다",
        Some(ReasonCode::QueueRemoved) => "큐가 없어졌습니다",
        Some(ReasonCode::QueueClosed) => "큐의 운영 시간이 끝났습니다",
        Some(ReasonCode::NotAdmitted) => "바뀐 큐 규칙에 맞지 않습니다",
        Some(ReasonCode::Declined) => "한 플레이어가 거절했습니다",
        Some(ReasonCode::NotAccepted) => "제때 수락하지 않은 플레이어가 있습니다",
        Some(ReasonCode::Interrupted) => "수락을 기다리는 동안 서비스가 중단되었습니다",
        Some(ReasonCode::PlayerLeft) => "한 플레이어가 나갔습니다",
        Some(ReasonCode::NoServer) => "게임 서버를 배정하지 못했습니다",
        Some(ReasonCode::NoResult) => "제한 시간 안에 결과가 보고되지 않았습니다",
        Some(ReasonCode::Unsettled) => "결과 분쟁이 제때 해결되지 않았습니다",
        Some(ReasonCode::PartyChanged) => "파티 구성원이 바뀌었습니다",
    };
    visit.language.pick(text, korean).into()
}

/// What holds a ticket back.
pub(super) fn obstacle(visit: &Visit, outlook: &Outlook, queue: &QueueConfig) -> String {
    let (english, korean) = match outlook.held_back_by {
        Obstacle::TooFewPlayers => ("Too few players", "대기 인원이 부족합니다"),
        Obstacle::Region => ("Region or latency", "함께 쓸 수 있는 지역의 인원이 부족합니다"),
        Obstacle::Attributes => ("Attributes", "속성이 맞는 인원이 부족합니다"),
        Obstacle::Pool => ("Separate pools", "같은 풀의 인원이 부족합니다"),
        Obstacle::Preferences => ("Players' wishes", "서로의 희망 조건이 맞지 않습니다"),
        Obstacle::Rating => ("Rating", "레이팅이 비슷한 인원이 부족합니다"),
        Obstacle::Roles => ("Roles", "부족한 역할이 있습니다"),
        Obstacle::Balance => ("Balance", "제한에 맞는 팀을 짤 수 없습니다"),
        _ => ("Quality", "더 좋은 매치를 기다리고 있습니다"),
    };
    let mut roles = queue.role_names();
    roles.retain(|role| {
        let mut listed = outlook.detail.split(", ");
        outlook.held_back_by == Obstacle::Roles && listed.any(|part| part.ends_with(role.as_str()))
    });
    let roles: Vec<&str> = roles.iter().map(|role| role.as_str()).collect();
    let colon = if roles.is_empty() { "" } else { ": " };
    visit.language.pick(
        format!("{english}: {}", outlook.detail),
        format!("{korean}{colon}{}", roles.join(", ")),
    )
}
