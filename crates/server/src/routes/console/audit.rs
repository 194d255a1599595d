//! The audit log.

use evenmatch_engine::QueueState;
use evenmatch_store::audit::{self, Action, Entry, ServiceAction};
use evenmatch_store::ladders::{AdminAction, FlagStatus};
use evenmatch_terms::{PlayerId, say};
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Page;
use super::labels::{moment, signed};
use super::links::{address, match_link, player_link, queue_link, version_link};
use super::tables::{Column, cards, cells, more};
use super::translations::MESSAGES;
use super::visit::Visit;
use crate::http::Answer;

const PAGE: usize = 50;

#[derive(Deserialize)]
struct AuditPageQuery {
    player: Option<PlayerId>,
    before: Option<u64>,
}

pub(super) async fn page(visit: Visit) -> Answer<Page> {
    let AuditPageQuery { player, before } = visit.query()?;
    let id = player.as_deref().unwrap_or_default().to_owned();
    let read = visit.app.store.read(move |db| audit::entries(db, player.as_ref(), before, PAGE));
    let entries = read.await?;
    let next = entries
        .get(PAGE - 1)
        .map(|last| address("audit", &[("player", &id), ("before", &last.number.to_string())]));
    let body = html! { (listing(&visit, &entries)) (more(&visit, next)) };
    Ok(Page::new(say!(visit.language, "audit-log"), body))
}

pub(super) fn listing(visit: &Visit, entries: &[Entry]) -> Markup {
    let columns = [
        Column::text(say!(visit.language, "when")),
        Column::text(say!(visit.language, "who")),
        Column::wide(say!(visit.language, "audit-action")),
        Column::text(say!(visit.language, "player")),
        Column::text(say!(visit.language, "ladder")),
        Column::wide(say!(visit.language, "reason")),
    ];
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
    cards(&columns, rows, say!(visit.language, "audit-empty"))
}

pub(super) fn on_ladder(visit: &Visit, ladder: &str, action: &AdminAction) -> Markup {
    let (label, object) = match action {
        AdminAction::Review { flag, status: FlagStatus::Cleared } => {
            (say!(visit.language, "audit-cleared-flag"), html! { "#" (flag) })
        }
        AdminAction::Review { flag, .. } => {
            (say!(visit.language, "audit-confirmed-flag"), html! { "#" (flag) })
        }
        AdminAction::Suspend { until: Some(until) } => {
            (say!(visit.language, "audit-suspended-until"), moment(*until))
        }
        AdminAction::Suspend { .. } => (say!(visit.language, "audit-suspended"), html! {}),
        AdminAction::Reinstate {} => (say!(visit.language, "audit-lifted-a-suspension"), html! {}),
        AdminAction::Adjust { points } => {
            (say!(visit.language, "audit-adjusted-points"), signed((*points).into(), 0))
        }
        AdminAction::Void { match_id } => {
            (say!(visit.language, "audit-voided"), match_link(ladder, match_id))
        }
        AdminAction::VoidPlayer { results } => {
            (say!(visit.language, "audit-voided-player"), html! { "(" (results) ")" })
        }
        AdminAction::Correct { match_id } => {
            (say!(visit.language, "audit-corrected"), match_link(ladder, match_id))
        }
        AdminAction::Merge { from } => (
            say!(visit.language, "audit-merged"),
            html! { @if let Some(from) = from { (player_link("", from)) } },
        ),
        AdminAction::Rebuild { .. } => (say!(visit.language, "audit-started-a-rebuild"), html! {}),
        AdminAction::EndSeason { season } => {
            (say!(visit.language, "audit-ended-season"), html! { (season) })
        }
        _ => (say!(visit.language, "audit-changed-the-ladder"), html! {}),
    };
    html! { (label) " " (object) }
}

fn on_service(visit: &Visit, action: &ServiceAction) -> Markup {
    let (label, object) = match action {
        ServiceAction::LiftCooldown {} => {
            (say!(visit.language, "audit-lifted-a-cooldown"), html! {})
        }
        ServiceAction::Export {} => (say!(visit.language, "audit-exported-a-player"), html! {}),
        ServiceAction::Erase {} => (say!(visit.language, "audit-erased-a-player"), html! {}),
        ServiceAction::SettleDispute { match_id } => {
            (say!(visit.language, "audit-settled-dispute"), match_link("", match_id))
        }
        ServiceAction::AbortMatch { match_id } => {
            (say!(visit.language, "audit-aborted"), match_link("", match_id))
        }
        ServiceAction::DismissDispute { match_id } => {
            (say!(visit.language, "audit-dismissed-dispute"), match_link("", match_id))
        }
        ServiceAction::SetQueueState { queue, state } => match state {
            QueueState::Open => (say!(visit.language, "audit-opened-the-queue"), queue_link(queue)),
            QueueState::Paused => {
                (say!(visit.language, "audit-paused-the-queue"), queue_link(queue))
            }
            QueueState::Draining => {
                (say!(visit.language, "audit-drained-the-queue"), queue_link(queue))
            }
        },
        ServiceAction::SetRegion { region, closed: true } => {
            (say!(visit.language, "audit-closed-the-region"), html! { (region) })
        }
        ServiceAction::SetRegion { region, .. } => {
            (say!(visit.language, "audit-opened-the-region"), html! { (region) })
        }
        ServiceAction::ChangeConfig { version } => {
            (say!(visit.language, "audit-put-in-force"), version_link(visit, *version))
        }
    };
    html! { (label) " " (object) }
}
