//! Why a ticket waits, and why a ticket or a match ended, in both languages.

use evenmatch_engine::ReasonCode;
use evenmatch_matcher::{Obstacle, Outlook, QueueConfig};
use evenmatch_terms::{Language, say};

use super::translations::MESSAGES;
use super::visit::Visit;

/// Why a ticket or a match ended. `text` is the stored reason, which has more detail but is
/// in English, or else in the game's own words.
pub(super) fn ending(visit: &Visit, text: &str, code: Option<ReasonCode>) -> String {
    let reason = match code {
        _ if visit.language == Language::English => text,
        None | Some(ReasonCode::Aborted) => text,
        Some(ReasonCode::Withdrawn) => say!(visit.language, "ended-withdrawn"),
        Some(ReasonCode::Barred) => say!(visit.language, "ended-barred"),
        Some(ReasonCode::TimedOut) => say!(visit.language, "ended-timed-out"),
        Some(ReasonCode::Lapsed) => say!(visit.language, "ended-lapsed"),
        Some(ReasonCode::QueueRemoved) => say!(visit.language, "ended-queue-removed"),
        Some(ReasonCode::QueueClosed) => say!(visit.language, "ended-queue-closed"),
        Some(ReasonCode::NotAdmitted) => say!(visit.language, "ended-not-admitted"),
        Some(ReasonCode::Declined) => say!(visit.language, "ended-declined"),
        Some(ReasonCode::NotAccepted) => say!(visit.language, "ended-not-accepted"),
        Some(ReasonCode::Interrupted) => say!(visit.language, "ended-interrupted"),
        Some(ReasonCode::PlayerLeft) => say!(visit.language, "ended-player-left"),
        Some(ReasonCode::NoServer) => say!(visit.language, "ended-no-server"),
        Some(ReasonCode::NoResult) => say!(visit.language, "ended-no-result"),
        Some(ReasonCode::Unsettled) => say!(visit.language, "ended-unsettled"),
        Some(ReasonCode::PartyChanged) => say!(visit.language, "ended-party-changed"),
    };
    reason.into()
}

/// What holds a ticket back.
pub(super) fn obstacle(visit: &Visit, outlook: &Outlook, queue: &QueueConfig) -> String {
    let obstacle = match outlook.held_back_by {
        Obstacle::TooFewPlayers => say!(visit.language, "obstacle-too-few-players"),
        Obstacle::Region => say!(visit.language, "obstacle-region-or-latency"),
        Obstacle::Attributes => say!(visit.language, "obstacle-attributes"),
        Obstacle::Pool => say!(visit.language, "obstacle-separate-pools"),
        Obstacle::Preferences => say!(visit.language, "obstacle-players-wishes"),
        Obstacle::Rating => say!(visit.language, "obstacle-rating"),
        Obstacle::Roles => say!(visit.language, "obstacle-roles"),
        Obstacle::Balance => say!(visit.language, "obstacle-balance"),
        _ => say!(visit.language, "obstacle-quality"),
    };
    if visit.language == Language::English {
        return format!("{obstacle}: {}", outlook.detail);
    }
    // The matcher's detail is in English, so only the roles that it names are kept.
    let mut roles = queue.role_names();
    roles.retain(|role| {
        let mut listed = outlook.detail.split(", ");
        outlook.held_back_by == Obstacle::Roles && listed.any(|part| part.ends_with(role.as_str()))
    });
    let roles: Vec<&str> = roles.iter().map(|role| role.as_str()).collect();
    if roles.is_empty() { obstacle.into() } else { format!("{obstacle}: {}", roles.join(", ")) }
}

/// The key of a queue's config that does most about an obstacle.
pub(super) fn setting_behind(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::TooFewPlayers => "bots",
        Obstacle::Region => "limits.latency",
        Obstacle::Attributes => "attributes",
        Obstacle::Pool => "pools",
        Obstacle::Preferences => "rating_range_until",
        Obstacle::Rating => "limits.spread",
        Obstacle::Roles => "autofill",
        Obstacle::Balance => "limits",
        _ => "costs.wait",
    }
}
