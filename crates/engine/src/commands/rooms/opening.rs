//! Opening a party, a lobby, a challenge or the offer of a rematch.

use evenmatch_matcher::Seat;
use evenmatch_terms::{Fault, GroupId, MatchId, Name, PlayerId};

use super::draft::{Draft, find, needs_room, room_of};
use super::joining::{Arrival, join};
use crate::command::Command;
use crate::commands::private_match::{check_free, check_plan, needs_for_match};
use crate::commands::submit::Sender;
use crate::matches::MatchRecord;
use crate::needs::Needs;
use crate::plan::{MatchPlan, team_sides};
use crate::refusal::Refusal;
use crate::room::{Invitation, Room, RoomChange, RoomKind, RoomStatus, Wishes};
use crate::step::Step;

/// Opens a party; or with a plan, a lobby; or with an opponent too, a challenge.
#[derive(Clone, Debug)]
pub struct OpenRoom {
    /// An id that nobody can guess.
    pub id: GroupId,
    /// A code that nobody can guess. A challenge does not use it.
    pub code: Name,
    /// Its first member.
    pub leader: Arrival,
    /// Whether all but the leader must be marked ready before it queues or starts.
    pub require_ready: bool,
    /// The terms of its matches.
    pub plan: Option<MatchPlan>,
    /// Who is challenged, and whether with the party that they lead.
    pub opponent: Option<(PlayerId, bool)>,
}

/// A room, and whether this request made it.
#[derive(Clone, Debug, PartialEq)]
pub struct Opened {
    /// The room as it now stands.
    pub room: Room,
    /// False if the room was there before.
    pub is_new: bool,
}

impl Command for OpenRoom {
    type Answer = Room;

    fn needs(&self, needs: &mut Needs<'_>) {
        needs.room(&self.id);
        self.leader.needs(needs, self.plan.as_ref());
        if let Some((opponent, _)) = &self.opponent
            && let Some(theirs) =
                needs.player(opponent).and_then(|it| room_of(it, RoomKind::Challenge))
        {
            needs.room(theirs);
        }
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<Room, Refusal> {
        let kind = match (&self.plan, &self.opponent) {
            (None, _) => RoomKind::Party,
            (Some(_), None) => RoomKind::Lobby,
            (Some(_), Some(_)) => RoomKind::Challenge,
        };
        let mut draft = Draft::new(self.id.clone(), kind, &self.leader.player);
        draft.room.plan.clone_from(&self.plan);
        let plan = self.plan.as_ref().map(|plan| check_plan(step.book, plan, self.leader.sender));
        let Some((queue, (opponent, with_party))) = plan.transpose()?.zip(self.opponent.as_ref())
        else {
            (draft.room.code, draft.room.require_ready) =
                (Some(self.code.clone()), self.require_ready);
            join(step, &mut draft, &self.leader, None)?;
            return Ok(draft.commit(step));
        };
        if queue.config().team_count() < 2 {
            return Err(Fault::at("queue", "its matches have no opponents: open a lobby").into());
        }
        check_not_crossed(step, &self.leader.player, opponent)?;
        invite(step, &mut draft, opponent, 1, Wishes::default()).with_party = *with_party;
        let joined = join(step, &mut draft, &self.leader, Some(0));
        if draft.room.member(opponent).is_some() {
            return Err(Fault::at("player", "is on the challenger's own side").into());
        }
        joined?;
        finish_offer(step, draft)
    }

    fn is_new_load(&self) -> bool {
        true
    }
}

/// Two who challenged each other would each be in a room, and so neither could accept.
fn check_not_crossed(
    step: &Step<'_>,
    player: &PlayerId,
    opponent: &PlayerId,
) -> Result<(), Refusal> {
    let theirs = step.records.players.get(opponent).and_then(|it| room_of(it, RoomKind::Challenge));
    match theirs.and_then(|id| find(step, id)).filter(|room| room.invitation(player).is_some()) {
        Some(room) => {
            Err(Refusal::AlreadyInvited { player: opponent.clone(), room: room.id.clone() })
        }
        None => Ok(()),
    }
}

fn invite<'d>(
    step: &Step<'_>,
    draft: &'d mut Draft,
    player: &PlayerId,
    team: usize,
    wishes: Wishes,
) -> &'d mut Invitation {
    let expires = step.now + step.book.config().server.challenge_timeout;
    let (invited, team) = (&mut draft.room.invited, Some(team));
    invited.push(Invitation { id: player.clone(), expires, team, with_party: false, wishes });
    invited.last_mut().expect("it has just been added")
}

/// Refuses a challenge that its own side could not play, and else tells those whom it invites.
fn finish_offer(step: &mut Step<'_>, mut draft: Draft) -> Result<Room, Refusal> {
    let rated = draft.room.plan.as_ref().is_some_and(|plan| plan.rated);
    draft.room.member_ids().try_for_each(|member| check_free(step, member, rated))?;
    for invitation in draft.room.invited.clone() {
        draft.note(RoomChange::Invited, Some(&invitation.id));
    }
    Ok(draft.commit(step))
}

/// Challenges the other players of a match that has ended to play it again, in the same teams.
/// If one of them has already done so, it accepts their offer.
#[derive(Clone, Debug)]
pub struct OfferRematch {
    /// The match.
    pub match_id: MatchId,
    /// Who offers.
    pub player: PlayerId,
    /// Whether it is to be rated.
    pub rated: bool,
    /// The most games. By default, as before.
    pub best_of: Option<u32>,
    /// Who says so.
    pub sender: Sender,
}

impl OfferRematch {
    /// A match has one offer at a time, so that two who ask at once meet in it.
    fn room_id(&self) -> Option<GroupId> {
        GroupId::new(&format!("rematch-{}", self.match_id)).ok()
    }

    fn arrival(&self) -> Arrival {
        let (player, sender) = (self.player.clone(), self.sender);
        Arrival { player, wishes: None, with_party: Some(false), sender }
    }

    fn plan(&self, record: &MatchRecord) -> MatchPlan {
        MatchPlan {
            queue: record.queue.clone(),
            best_of: self.best_of.or(record.set.as_ref().map(|set| set.best_of)).unwrap_or(1),
            rated: self.rated,
            attributes: record.line_up.attributes.clone(),
        }
    }

    fn offer(
        &self,
        step: &mut Step<'_>,
        id: GroupId,
        record: &MatchRecord,
    ) -> Result<Room, Refusal> {
        if record.is_live() && !record.has_released(&self.player) {
            return Err(Refusal::wrong_status(record));
        }
        let plan = self.plan(record);
        let terms = MatchPlan { attributes: Default::default(), ..plan.clone() };
        let sides = team_sides(check_plan(step.book, &terms, self.sender)?);
        let mut draft = Draft::new(id, RoomKind::Challenge, &self.player);
        (draft.room.plan, draft.room.region) = (Some(plan), record.line_up.region.clone());
        let mut places = sides.iter().enumerate();
        for team in &record.line_up.teams {
            let place =
                places.find(|(_, side)| team.side.as_ref().is_none_or(|name| *name == side.name));
            let (place, _) = place.ok_or_else(|| Fault::new("the queue's teams have changed"))?;
            for seat in team.players.iter().filter(|seat| record.holds(&seat.id)) {
                invite(step, &mut draft, &seat.id, place, wishes_of(seat, record));
            }
        }
        let own_team = draft.room.invitation(&self.player).and_then(|invitation| invitation.team);
        if sides.len() > 1 && draft.room.invited.iter().all(|other| other.team == own_team) {
            return Err(Fault::new("no opponent stayed to the end of this match").into());
        }
        join(step, &mut draft, &self.arrival(), None)?;
        finish_offer(step, draft)
    }
}

fn wishes_of(seat: &Seat, record: &MatchRecord) -> Wishes {
    Wishes {
        roles: seat.role.iter().cloned().collect(),
        latency: record.line_up.region.clone().zip(seat.latency).into_iter().collect(),
        character: seat.character.clone(),
        platform: seat.platform.clone(),
        attributes: seat.attributes.clone(),
        ..Wishes::default()
    }
}

impl Command for OfferRematch {
    type Answer = Opened;

    fn needs(&self, needs: &mut Needs<'_>) {
        self.room_id().iter().for_each(|id| _ = needs_room(needs, id));
        if let Some(record) = needs.r#match(&self.match_id).filter(|one| one.holds(&self.player)) {
            let plan = self.plan(record);
            needs_for_match(needs, &plan, record.people().map(|seat| &seat.id));
            self.arrival().needs(needs, Some(&plan));
        }
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<Opened, Refusal> {
        let record = step.r#match(&self.match_id)?.clone();
        let id = self.room_id().filter(|_| record.holds(&self.player));
        let id = id.ok_or_else(|| Refusal::NotInMatch(self.player.clone()))?;
        let has_lapsed =
            |room: &Room| matches!(room.status, RoomStatus::Expired | RoomStatus::Closed);
        let Some(mut draft) = find(step, &id).filter(|room| !has_lapsed(room)).map(Draft::of)
        else {
            return Ok(Opened { room: self.offer(step, id, &record)?, is_new: true });
        };
        if draft.room.status == RoomStatus::Declined || draft.room.member(&self.player).is_none() {
            draft.check_open()?;
            if draft.room.plan.as_ref().is_some_and(|plan| plan.rated && !self.rated) {
                let cause = "a rated rematch is on offer: accept it, or ask with `rated`";
                return Err(Fault::at("rated", cause).into());
            }
            join(step, &mut draft, &self.arrival(), None)?;
        }
        Ok(Opened { room: draft.commit(step), is_new: false })
    }
}
