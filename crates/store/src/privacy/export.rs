//! Giving a player everything that is kept about them, and nothing about anyone else.

use evenmatch_board::Group;
use evenmatch_engine::{
    Event, MatchRecord, MatchStatus, Recorded, Redaction, Report, Room, TicketRecord, Topic,
};
use evenmatch_matcher::Seat;
use evenmatch_terms::{MatchId, Name, PlayerId, PlayerResult, Time};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::lookup::PlayerRecords;
use crate::sql::Db;
use crate::{
    Error, Result, audit, board, directory, erased_suspensions, ladders, logins, players, rooms,
};

/// Everything that is kept about one player. Wherever another was named, it has `(someone)`.
#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
pub struct Export(#[schemars(with = "ExportContents")] Value);

/// Everything that is kept about one player. Wherever another was named, it has `(someone)`.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "PlayerExport")]
struct ExportContents {
    /// The player.
    id: PlayerId,
    /// Their display name.
    display_name: Option<Name>,
    /// The dodges that count toward their next cooldown.
    dodges: usize,
    /// When their last cooldown ends, or ended.
    cooldown_until: Option<Time>,
    /// Their tickets, without the others of their party.
    tickets: Vec<TicketRecord>,
    /// Their own part in each match.
    matches: Vec<OwnMatch>,
    /// The events about them that their tickets and matches do not already show.
    events: Vec<Recorded>,
    /// Their standings, histories, flags and seasons.
    ladders: Vec<ladders::LadderExport>,
    /// The groups on the board that name them, without the other players.
    groups: Vec<Group>,
    /// Their parties, lobbies, challenges and invitations, without the other players.
    rooms: Vec<Room>,
    /// The other identities that log in as them.
    linked_identities: Vec<PlayerId>,
    /// The same export for each of those ids that has played as itself, before a merge.
    #[schemars(with = "Vec<ExportContents>")]
    merged: Vec<Value>,
    /// The ladders on which a suspension has outlived an erasure of this id.
    suspended_from: Vec<Name>,
    /// What admins did to them, other than on the ladders.
    audit_log: Vec<audit::Entry>,
}

/// A player's own part in a match. The teams' ratings are left out, since they give away others'.
#[derive(Serialize, JsonSchema)]
struct OwnMatch {
    /// The match.
    id: MatchId,
    /// When it was formed.
    at: Time,
    /// The queue that formed it.
    queue: Name,
    /// The ladder that rates it.
    ladder: Name,
    /// Where it stands.
    status: MatchStatus,
    /// Where it was played.
    region: Option<Name>,
    /// Why it was aborted.
    reason: Option<String>,
    /// Their seat, which is the only one listed.
    players: Vec<Seat>,
    /// Their team's place.
    rank: Option<u32>,
    /// What the result says of them.
    player: Option<PlayerResult>,
    /// The result that they reported.
    report: Option<Report>,
}

/// Everything that is kept about a player.
pub fn export(db: &mut Db, id: &PlayerId) -> Result<Export> {
    let nothing = || Error::NotFound(format!("nothing is kept about `{id}`"));
    let mut contents = export_id(db, id)?.ok_or_else(nothing)?;
    let mut merged = Vec::new();
    for linked in logins::links_of(db, id)? {
        merged.extend(export_id(db, &linked)?);
    }
    contents["merged"] = merged.into();
    Ok(Export(contents))
}

/// What is kept under one id, if anything is.
fn export_id(db: &mut Db, id: &PlayerId) -> Result<Option<Value>> {
    let (mut redaction, mut events) = (Redaction::new(id.clone()), Vec::new());
    let records = PlayerRecords::find(db, id, |recorded| {
        let event = &recorded.event;
        redaction.learn(serde_json::to_value(event)?);
        let is_shown_elsewhere = event.ticket().is_some()
            || event.r#match().is_some()
            || matches!(event, Event::MatchFinished(_));
        if !is_shown_elsewhere && event.topics().contains(&Topic::Player(id.clone())) {
            events.push(recorded);
        }
        Ok(())
    })?;
    let (known, matches) = (players::find(db, id)?, records.seated_in(db, id)?);
    let mut tickets: Vec<_> = records.tickets.into_values().filter(|own| own.holds(id)).collect();
    for (_, players) in tickets.iter_mut().flat_map(TicketRecord::entries_mut) {
        players.retain(|player| player.id == *id);
    }
    let contents = ExportContents {
        id: id.clone(),
        display_name: directory::find(db, id)?.and_then(|player| player.display_name),
        dodges: known.as_ref().map_or(0, |known| known.dodges),
        cooldown_until: known.as_ref().and_then(|known| known.cooldown_until),
        tickets,
        matches: matches.into_iter().map(|record| OwnMatch::new(record, id)).collect(),
        events,
        ladders: ladders::export(db, id)?,
        groups: board::export(db, id)?,
        rooms: rooms::export(db, id)?,
        linked_identities: logins::links_of(db, id)?,
        merged: Vec::new(),
        suspended_from: erased_suspensions::ladders_of(db, id)?,
        audit_log: audit::export(db, id)?,
    };
    // These can name a player whom no queue or ladder has seen.
    let ExportContents { groups, rooms, events, linked_identities, suspended_from, .. } = &contents;
    let counts =
        [groups.len(), rooms.len(), events.len(), linked_identities.len(), suspended_from.len()];
    if known.is_none() && counts == [0; 5] {
        return Ok(None);
    }
    let mut contents = serde_json::to_value(contents)?;
    let possible = Redaction::possible_ids(&mut contents);
    for other in players::stored_among(db, possible.iter().map(String::as_str))? {
        redaction.add(&other);
    }
    redaction.apply(&mut contents);
    Ok(Some(contents))
}

impl OwnMatch {
    fn new(record: MatchRecord, id: &PlayerId) -> Self {
        let mut teams = record.result.iter().flat_map(|result| &result.teams);
        let own = teams.find_map(|team| {
            Some((team.rank, team.players.iter().find(|seat| seat.id == *id)?.clone()))
        });
        let (rank, player) = own.unzip();
        Self {
            players: record.line_up.seats().filter(|seat| seat.id == *id).cloned().collect(),
            report: record.reports.into_iter().find(|report| report.player == *id),
            id: record.id,
            at: record.at,
            queue: record.queue,
            ladder: record.ladder,
            status: record.status,
            region: record.line_up.region,
            reason: record.reason,
            rank,
            player,
        }
    }
}
