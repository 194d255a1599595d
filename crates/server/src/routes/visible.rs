//! What a player's own device is shown. Each field that is shown is listed here, so a new one stays
//! hidden by default.

use evenmatch_config::ServerConfig;
use evenmatch_engine::{
    Event, GameServer, Host, MatchRecord, MatchSet, MatchStatus, ReasonCode, Recorded, Report,
};
use evenmatch_ladder::{Change, ChangeKind, RankChange};
use evenmatch_matcher::{ByName, StandIn, Team, Value};
use evenmatch_terms::{MatchId, Name, PlayerId, Points, Time};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use crate::access::Caller;

/// A match: whole for a key, and without ratings for a player token.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum MatchView {
    Whole(Box<MatchRecord>),
    Visible(Box<VisibleMatch>),
}

/// A match, as its players may see it.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "type", rename = "match")]
#[schemars(rename = "VisibleMatch")]
pub(crate) struct VisibleMatch {
    id: MatchId,
    at: Time,
    queue: Name,
    status: MatchStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    deadline: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    region: Option<Name>,
    teams: Vec<VisibleTeam>,
    attributes: ByName<Value>,
    accepted: Vec<PlayerId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    server: Option<GameServer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    host: Option<Host>,
    private: bool,
    unrated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    set: Option<Box<MatchSet>>,
    reports: Vec<Report>,
    /// Each team's place, once the match has finished.
    #[serde(skip_serializing_if = "Option::is_none")]
    ranks: Option<Vec<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason_code: Option<ReasonCode>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(default)]
    corrected: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(default)]
    void: bool,
}

#[derive(Serialize, JsonSchema)]
struct VisibleTeam {
    #[serde(skip_serializing_if = "Option::is_none")]
    side: Option<Name>,
    players: Vec<VisibleSeat>,
}

#[derive(Serialize, JsonSchema)]
struct VisibleSeat {
    id: PlayerId,
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stand_in: Option<StandIn>,
}

impl MatchView {
    pub(crate) fn new(record: MatchRecord, caller: &Caller, server: &ServerConfig) -> Self {
        if caller.sees_ratings(server) {
            return Self::Whole(Box::new(record));
        }
        let team = |team: Team| {
            let seats = team.players.into_iter();
            let players = seats.map(|seat| VisibleSeat {
                id: seat.id,
                role: seat.role,
                stand_in: seat.stand_in,
            });
            VisibleTeam { side: team.side, players: players.collect() }
        };
        Self::Visible(Box::new(VisibleMatch {
            id: record.id,
            at: record.at,
            queue: record.queue,
            status: record.status,
            deadline: record.deadline,
            region: record.line_up.region,
            teams: record.line_up.teams.into_iter().map(team).collect(),
            attributes: record.line_up.attributes,
            accepted: record.accepted,
            server: record.server,
            host: record.host,
            private: record.private,
            unrated: record.unrated,
            set: record.set,
            reports: record.reports,
            ranks: record.result.map(|result| result.teams.iter().map(|team| team.rank).collect()),
            reason: record.reason,
            reason_code: record.reason_code,
            corrected: record.corrected,
            void: record.void,
        }))
    }
}

/// What a result did to a player: whole for a key, and without its causes for a player token.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum ChangeView {
    Whole(Box<Change>),
    Visible(Box<VisibleChange>),
}

/// What a result did to a player, as they may see it.
#[derive(Serialize, JsonSchema)]
pub(super) struct VisibleChange {
    id: PlayerId,
    kind: ChangeKind,
    rank: RankChange,
    /// Only with `server.players_see_ratings`.
    #[serde(skip_serializing_if = "Option::is_none")]
    rating: Option<VisibleRatingChange>,
}

#[derive(Serialize, JsonSchema)]
struct VisibleRatingChange {
    before: Points,
    after: Points,
}

impl ChangeView {
    /// All the changes for a key, and only their own for a player.
    pub(super) fn all(
        changes: impl IntoIterator<Item = Change>,
        player: Option<&PlayerId>,
        server: &ServerConfig,
    ) -> Vec<Self> {
        let view = |mut change: Change| {
            let Some(player) = player else { return Some(Self::Whole(Box::new(change))) };
            if !server.players_see_ratings {
                change.rank.hide_pull();
            }
            let (before, after) = (change.rating.before, change.rating.after);
            let rating =
                server.players_see_ratings.then_some(VisibleRatingChange { before, after });
            let own = VisibleChange { id: change.id, kind: change.kind, rank: change.rank, rating };
            (own.id == *player).then(|| Self::Visible(Box::new(own)))
        };
        changes.into_iter().filter_map(view).collect()
    }
}

/// An event about a player, as that player may see it. `None` if they may not see it at all.
pub(super) fn event_for(
    recorded: &Recorded,
    player: &PlayerId,
    server: &ServerConfig,
) -> Option<serde_json::Value> {
    let event = &recorded.event;
    let mut shown =
        json!({ "position": recorded.position, "at": recorded.at, "type": event.name() });
    if let Some(ticket) = event.ticket() {
        shown["ticket"] = json!({
            "id": ticket.id,
            "status": ticket.status,
            "queue": ticket.queue,
            "since": ticket.since,
            "reason": ticket.reason,
            "reason_code": ticket.reason_code,
        });
        return Some(shown);
    }
    if let Some(record) = event.r#match() {
        shown["match"] =
            json!(MatchView::new(record.clone(), &Caller::Player(player.clone()), server));
        match event {
            Event::MatchAccepted { player, .. }
            | Event::MatchLeft { player, .. }
            | Event::MatchReported { player, .. } => {
                shown["player"] = json!(player);
            }
            Event::BackfillFilled { joined, .. } => shown["joined"] = json!(joined),
            _ => {}
        }
        return Some(shown);
    }
    match event {
        Event::MatchFinished(finished) => {
            let own = finished.changes.iter().filter(|change| change.id == *player).cloned();
            shown["changes"] = json!(ChangeView::all(own, Some(player), server));
            shown["ranks"] = finished.result.teams.iter().map(|team| team.rank).collect();
            shown["match_id"] = json!(finished.match_id);
            shown["ladder"] = json!(finished.ladder);
            Some(shown)
        }
        Event::Ladder(news) if !news.is_hidden() => Some(json!(recorded)),
        Event::PlayerCooldown { .. } | Event::Group(_) => Some(json!(recorded)),
        _ => event.room().map(|_| json!(recorded)),
    }
}
