//! A room as a command is changing it. Until the commit nothing else has changed, so a command may
//! refuse at any point. The commit keeps players and tickets in agreement with the room.

use evenmatch_terms::{GroupId, PlayerId, Span, Time};

use crate::event::Event;
use crate::matches::MatchRecord;
use crate::needs::Needs;
use crate::player::PlayerRecord;
use crate::reason::Reason;
use crate::records::RoomState;
use crate::refusal::Refusal;
use crate::room::{Member, Room, RoomChange, RoomEvent, RoomKind, RoomStatus};
use crate::step::Step;
use crate::ticket::TicketStatus;

/// How long a room that has ended can still be read.
pub(super) const KEPT_AFTER_ITS_END: Span = Span::from_secs(600);

pub(super) struct Draft {
    pub(super) room: Room,
    /// A match that the commit is to open.
    pub(super) new_match: Option<MatchRecord>,
    members_before: Vec<PlayerId>,
    changes: Vec<(RoomChange, Option<PlayerId>)>,
}

/// All that it takes to change who is in a room.
pub(super) fn needs_room<'a>(needs: &mut Needs<'a>, id: &GroupId) -> Option<&'a Room> {
    let room = needs.room(id)?;
    if room.is_open() {
        room.ticket_id.iter().for_each(|ticket| _ = needs.ticket_to_change(ticket));
        room.member_ids().for_each(|member| _ = needs.player(member));
    }
    Some(room)
}

/// The room with this id, unless it has been removed.
pub(super) fn find<'s>(step: &'s Step<'_>, id: &GroupId) -> Option<&'s Room> {
    step.records.rooms.get(id).filter(|state| state.due.is_some()).map(|state| &state.room)
}

/// The room that keeps a player from joining another of this kind.
pub(super) fn room_of(player: &PlayerRecord, kind: RoomKind) -> Option<&GroupId> {
    if kind == RoomKind::Party { player.party.as_ref() } else { player.lobby.as_ref() }
}

impl Draft {
    /// A room with no members yet.
    pub(super) fn new(id: GroupId, kind: RoomKind, leader: &PlayerId) -> Self {
        let mut draft = Self::of(&Room {
            id,
            kind,
            status: RoomStatus::Open,
            code: None,
            leader: Some(leader.clone()),
            members: Vec::new(),
            invited: Vec::new(),
            require_ready: false,
            plan: None,
            region: None,
            ticket_id: None,
            match_id: None,
            ended_at: None,
        });
        draft.note(RoomChange::Opened, None);
        draft
    }

    pub(super) fn of(room: &Room) -> Self {
        let members_before = room.member_ids().filter(|_| room.is_open()).cloned().collect();
        Self { room: room.clone(), new_match: None, members_before, changes: Vec::new() }
    }

    pub(super) fn load(step: &Step<'_>, id: &GroupId, kind: RoomKind) -> Result<Self, Refusal> {
        find(step, id).filter(|room| room.kind == kind).map(Self::of).ok_or(Refusal::NoRoom(kind))
    }

    pub(super) fn note(&mut self, change: RoomChange, player: Option<&PlayerId>) {
        self.changes.push((change, player.cloned()));
    }

    /// Keeps a player's id out of the events. A room that had already ended announces nothing.
    pub(super) fn hide(&mut self, player: &PlayerId, was_open: bool) {
        self.changes.retain(|_| was_open);
        self.changes.iter_mut().for_each(|(_, named)| _ = named.take_if(|id| id == player));
    }

    pub(super) fn stranger(&self, player: &PlayerId) -> Refusal {
        Refusal::NotInRoom { player: player.clone(), kind: self.room.kind }
    }

    pub(super) fn member_mut(&mut self, player: &PlayerId) -> Option<&mut Member> {
        self.room.members.iter_mut().find(|member| member.id == *player)
    }

    pub(super) fn check_open(&self) -> Result<(), Refusal> {
        let Room { kind, status, .. } = self.room;
        if self.room.is_open() { Ok(()) } else { Err(Refusal::RoomEnded { kind, status }) }
    }

    /// `None` is a backend, which may do whatever the leader may.
    pub(super) fn check_leader(&self, actor: Option<&PlayerId>) -> Result<(), Refusal> {
        match actor {
            Some(actor) if !self.room.is_shown_to(actor) => Err(self.stranger(actor)),
            Some(actor) if self.room.leader.as_ref() != Some(actor) => {
                Err(Refusal::NotAllowed("only the leader may do this".into()))
            }
            _ => Ok(()),
        }
    }

    /// Checks the ready marks and uses them up, as the members go to play.
    pub(super) fn use_ready_marks(&mut self, now: Time) -> Result<(), Refusal> {
        let Room { members, leader, require_ready, .. } = &mut self.room;
        for member in members {
            if *require_ready && !member.ready && leader.as_ref() != Some(&member.id) {
                return Err(Refusal::NotReady(member.id.clone()));
            }
            (member.ready, member.heard_at, member.was_busy) = (false, now, true);
        }
        Ok(())
    }

    /// Takes a member out. The longest-standing member takes over from a leader.
    pub(super) fn remove(&mut self, player: &PlayerId, change: RoomChange, now: Time) {
        self.room.members.retain(|member| member.id != *player);
        self.note(change, Some(player));
        if self.room.leader.as_ref() == Some(player) {
            let heir = self.room.member_ids().next().cloned();
            if heir.is_some() {
                self.note(RoomChange::HandedOver, heir.as_ref());
            }
            self.room.leader = heir;
        }
        if self.room.members.is_empty() || self.room.kind == RoomKind::Challenge {
            self.end(RoomStatus::Closed, (RoomChange::Closed, None), now);
        }
    }

    /// Ends it, unless it has ended.
    pub(super) fn end(
        &mut self,
        status: RoomStatus,
        (change, player): (RoomChange, Option<&PlayerId>),
        now: Time,
    ) {
        if self.room.is_open() {
            (self.room.status, self.room.code, self.room.ended_at) = (status, None, Some(now));
            self.note(change, player);
        }
    }

    /// Keeps the room, and announces its changes.
    pub(super) fn commit(mut self, step: &mut Step<'_>) -> Room {
        let is_open = self.room.is_open();
        let members: Vec<PlayerId> = self.room.member_ids().filter(|_| is_open).cloned().collect();
        if members != self.members_before {
            self.withdraw_ticket(step);
            let gone = self.members_before.iter().filter(|id| !members.contains(id));
            let come = members.iter().filter(|id| !self.members_before.contains(id));
            for (id, room) in gone.map(|id| (id, None)).chain(come.map(|id| (id, Some(&self.room))))
            {
                let (player, is_party) = (step.player_mut(id), self.room.kind == RoomKind::Party);
                let place = if is_party { &mut player.party } else { &mut player.lobby };
                *place = room.map(|room| room.id.clone());
            }
        }
        let Self { room, new_match, changes, .. } = self;
        changes.into_iter().for_each(|(change, player)| step.emit(event(&room, change, player)));
        new_match.iter().for_each(|record| step.open_private(record));

        let timeout = step.book.config().server.member_timeout;
        let silences = room.members.iter().map(|member| member.heard_at + timeout);
        let silences = silences.filter(|_| room.kind != RoomKind::Challenge);
        let next = silences.chain(room.invited.iter().map(|invitation| invitation.expires)).min();
        let due = room.ended_at.map(|ended| ended + KEPT_AFTER_ITS_END).or(next);
        let state = RoomState { room: room.clone(), due };
        match step.records.rooms.get_mut(&room.id) {
            Some(stored) => *stored = state,
            None => step.records.rooms.insert(room.id.clone(), state),
        }
        room
    }

    /// A ticket that has its match keeps it, but does not wait again if that falls apart.
    fn withdraw_ticket(&mut self, step: &mut Step<'_>) {
        let Some(id) = self.room.ticket_id.take() else { return };
        let Ok(ticket) = step.ticket(&id) else { return };
        // After retention, somebody else's ticket may have the same id.
        if !self.members_before.iter().all(|member| ticket.holds(member)) {
            return;
        }
        if ticket.status == TicketStatus::Waiting {
            step.end_ticket(&id, TicketStatus::Cancelled, &Reason::PartyChanged);
        } else if ticket.match_id.is_some() {
            step.change_ticket(&id, |ticket| ticket.party_changed = true);
        }
    }
}

fn event(room: &Room, change: RoomChange, player: Option<PlayerId>) -> Event {
    let invited = room.invited.iter().filter(|_| !room.is_open());
    let event = Box::new(RoomEvent {
        id: room.id.clone(),
        change,
        player,
        leader: room.leader.clone(),
        players: room.member_ids().cloned().collect(),
        invited: invited.map(|invitation| invitation.id.clone()).collect(),
        ticket_id: room.ticket_id.clone(),
        match_id: room.match_id.clone(),
    });
    match room.kind {
        RoomKind::Party => Event::PartyChanged(event),
        RoomKind::Lobby => Event::LobbyChanged(event),
        RoomKind::Challenge => Event::ChallengeChanged(event),
    }
}
