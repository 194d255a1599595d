//! The words in which stories about parties, lobbies, challenges and players' reports are told.

use evenmatch_engine::commands::{
    Arrival, ChangeRoom, OfferRematch, OpenRoom, QueueParty, ReportResult, RoomAction, Sender,
};
use evenmatch_engine::{MatchPlan, MatchStatus, Refusal, Room};
use evenmatch_terms::{MatchId, TicketId};
use serde_json::{Value, json};

use crate::world::{World, id};

pub(crate) fn arrival(player: &str) -> Arrival {
    Arrival { player: id(player), wishes: None, with_party: None, sender: Sender::Token }
}

pub(crate) fn plan(queue: &str, best_of: u32) -> MatchPlan {
    MatchPlan { queue: id(queue), best_of, rated: false, attributes: Default::default() }
}

/// The command that opens a party, whose code is its id.
pub(crate) fn opening(room: &str, leader: &str) -> OpenRoom {
    let (code, leader) = (id(room), arrival(leader));
    OpenRoom { id: id(room), code, leader, require_ready: false, plan: None, opponent: None }
}

pub(crate) fn queueing(party: &str, player: &str, queue: &str) -> QueueParty {
    let (party, actor, queues) = (id(party), Some(id(player)), vec![id(queue)]);
    QueueParty { party, actor, queues, attributes: Default::default(), sender: Sender::Token }
}

pub(crate) fn rematch(game: &MatchId, player: &str) -> OfferRematch {
    let (match_id, player) = (game.clone(), id(player));
    OfferRematch { match_id, player, rated: false, best_of: None, sender: Sender::Token }
}

pub(crate) fn claim(game: &MatchId, player: &str, result: Value) -> ReportResult {
    let result = serde_json::from_value(result).unwrap();
    ReportResult { match_id: game.clone(), player: id(player), result }
}

impl World {
    pub(crate) fn room(&self, room: &str) -> &Room {
        &self.engine.records.rooms.get(&id(room)).unwrap().room
    }

    pub(crate) fn members(&self, room: &str) -> Vec<&str> {
        self.room(room).member_ids().map(|member| member.as_str()).collect()
    }

    pub(crate) fn act(
        &mut self,
        room: &str,
        player: &str,
        action: RoomAction,
    ) -> Result<Room, Refusal> {
        let kind = self.room(room).kind;
        self.run(ChangeRoom { room: id(room), kind, actor: Some(id(player)), action })
    }

    /// Joins by the code that the room was opened with.
    pub(crate) fn enter(&mut self, room: &str, player: &str) -> Result<Room, Refusal> {
        self.act(room, player, RoomAction::Join { arrival: arrival(player), code: Some(id(room)) })
    }

    pub(crate) fn take_up(&mut self, room: &str, player: &str) -> Result<Room, Refusal> {
        self.act(room, player, RoomAction::Join { arrival: arrival(player), code: None })
    }

    pub(crate) fn walk_out(&mut self, room: &str, player: &str) -> Result<Room, Refusal> {
        self.act(room, player, RoomAction::Leave(id(player)))
    }

    /// Forms a party, which the first member leads.
    pub(crate) fn party(&mut self, party: &str, members: &[&str]) {
        self.run(opening(party, members[0])).unwrap();
        members[1..].iter().for_each(|member| drop(self.enter(party, member).unwrap()));
    }

    pub(crate) fn queue_party(
        &mut self,
        party: &str,
        player: &str,
        queue: &str,
    ) -> Result<TicketId, Refusal> {
        self.run(queueing(party, player, queue)).map(|submitted| submitted.ticket.id)
    }

    /// Reports ranks from a player's own device.
    pub(crate) fn say(
        &mut self,
        game: &MatchId,
        player: &str,
        ranks: &[u32],
    ) -> Result<MatchStatus, Refusal> {
        self.run(claim(game, player, json!({ "ranks": ranks }))).map(|reported| reported.status)
    }

    pub(crate) fn teams(&self, game: &MatchId) -> Vec<Vec<&str>> {
        let teams = self.record(game).line_up.teams.iter();
        teams.map(|team| team.players.iter().map(|seat| seat.id.as_str()).collect()).collect()
    }

    pub(crate) fn games(&self, ladder: &str, player: &str) -> u32 {
        self.engine.ladders[ladder].matchable(player, self.engine.now()).skill.games()
    }
}
