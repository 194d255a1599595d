//! What players do to a room, and who may do it.

use evenmatch_terms::{Fault, GroupId, Name, PlayerId, Span};

use super::draft::{Draft, needs_room};
use super::joining::{Arrival, check_wishes, find_team, join};
use super::playing;
use crate::command::Command;
use crate::commands::private_match::needs_for_match;
use crate::commands::submit::Sender;
use crate::needs::Needs;
use crate::refusal::Refusal;
use crate::room::{Invitation, Room, RoomChange, RoomKind, RoomStatus, Wishes};
use crate::step::Step;

const INVITATION_LIFETIME: Span = Span::from_secs(600);
/// Besides one for each seat of a lobby's match.
const MAX_INVITATIONS: usize = 20;

/// Does something to a room. It also counts as a sign of life from the member who does it.
#[derive(Clone, Debug)]
pub struct ChangeRoom {
    /// The room.
    pub room: GroupId,
    /// What the caller takes it for.
    pub kind: RoomKind,
    /// Who acts. `None` is a backend, which may do whatever the leader or the member concerned may.
    pub actor: Option<PlayerId>,
    /// What they do.
    pub action: RoomAction,
}

/// Something to do to a room.
#[derive(Clone, Debug)]
pub enum RoomAction {
    /// A player joins, with the room's code or else by invitation.
    Join { arrival: Arrival, code: Option<Name> },
    /// A player gives up their place or their invitation. Either ends a challenge.
    Leave(PlayerId),
    /// The leader invites a player.
    Invite(PlayerId),
    /// The leader removes a member, who knew the old code, or takes back an invitation.
    Remove { player: PlayerId, new_code: Name },
    /// The leader makes another member the leader.
    HandOver(PlayerId),
    /// A member changes what they state. The leader may also change another's team.
    Update {
        player: PlayerId,
        ready: Option<bool>,
        wishes: Option<Wishes>,
        team: Option<usize>,
        sender: Sender,
    },
    /// A member is still there. From a backend, all are.
    Heartbeat,
    /// The leader has a lobby's teams evened out.
    Balance,
    /// The leader starts a lobby's match.
    Start,
    /// The leader ends the room.
    Close,
}

impl Command for ChangeRoom {
    type Answer = Room;

    fn needs(&self, needs: &mut Needs<'_>) {
        use RoomAction::{Balance, HandOver, Heartbeat, Invite, Join, Start, Update};
        if matches!(self.action, Heartbeat | Invite(_) | HandOver(_) | Update { .. }) {
            needs.room(&self.room);
            return;
        }
        let Some(room) = needs_room(needs, &self.room) else { return };
        if let Join { arrival, .. } = &self.action {
            arrival.needs(needs, room.plan.as_ref());
        }
        if let (Some(plan), Join { .. } | Balance | Start) = (&room.plan, &self.action) {
            needs_for_match(needs, plan, room.member_ids());
        }
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<Room, Refusal> {
        let mut draft = Draft::load(step, &self.room, self.kind)?;
        self.authorise(&draft)?;
        if !self.is_done(&draft.room) {
            draft.check_open()?;
            self.carry_out(step, &mut draft)?;
        }
        let is_for_all = self.actor.is_none() && matches!(self.action, RoomAction::Heartbeat);
        for member in &mut draft.room.members {
            if is_for_all || self.actor.as_ref() == Some(&member.id) {
                member.heard_at = step.now;
            }
        }
        Ok(draft.commit(step))
    }
}

impl ChangeRoom {
    fn authorise(&self, draft: &Draft) -> Result<(), Refusal> {
        let (room, actor) = (&draft.room, self.actor.as_ref());
        let only = |player: &PlayerId| match actor {
            Some(actor) if actor != player => {
                Err(Refusal::NotAllowed(format!("only `{player}` may do this")))
            }
            _ => Ok(()),
        };
        let must_be = |player, is_in| if is_in { Ok(()) } else { Err(draft.stranger(player)) };
        match &self.action {
            RoomAction::Join { code: Some(code), .. } if room.code.as_ref() != Some(code) => {
                Err(Refusal::NoRoom(self.kind))
            }
            RoomAction::Join { arrival, code: Some(_) } => only(&arrival.player),
            RoomAction::Join { arrival: Arrival { player, .. }, .. }
            | RoomAction::Leave(player) => {
                only(player).and_then(|()| must_be(player, room.is_shown_to(player)))
            }
            RoomAction::Update { player, ready, wishes, .. } => {
                let moves_another = ready.is_none() && wishes.is_none() && actor != Some(player);
                if moves_another { draft.check_leader(actor) } else { only(player) }?;
                must_be(player, room.member(player).is_some())
            }
            RoomAction::Heartbeat => {
                actor.map_or(Ok(()), |actor| must_be(actor, room.member(actor).is_some()))
            }
            // A request that is sent again finds that its sender has since stepped down.
            RoomAction::HandOver(_)
                if self.is_done(room) && actor.is_some_and(|id| room.member(id).is_some()) =>
            {
                Ok(())
            }
            _ => draft.check_leader(actor),
        }
    }

    fn is_done(&self, room: &Room) -> bool {
        match &self.action {
            RoomAction::Join { arrival, .. } => {
                room.member(&arrival.player).is_some()
                    && matches!(room.status, RoomStatus::Open | RoomStatus::Started)
            }
            RoomAction::Invite(player) => room.is_open() && room.is_shown_to(player),
            RoomAction::Remove { player, .. } => !room.is_shown_to(player),
            RoomAction::HandOver(player) => room.leader.as_ref() == Some(player),
            RoomAction::Leave(_) | RoomAction::Close => {
                !matches!(room.status, RoomStatus::Open | RoomStatus::Started)
            }
            _ => false,
        }
    }

    fn carry_out(&self, step: &Step<'_>, draft: &mut Draft) -> Result<(), Refusal> {
        let now = step.now;
        match &self.action {
            RoomAction::Join { arrival, .. } => join(step, draft, arrival, None)?,
            RoomAction::Leave(player) if draft.room.member(player).is_some() => {
                draft.remove(player, RoomChange::Left, now);
            }
            RoomAction::Leave(player) if self.kind == RoomKind::Challenge => {
                draft.end(RoomStatus::Declined, (RoomChange::Declined, Some(player)), now);
            }
            RoomAction::Leave(player) => uninvite(draft, player, RoomChange::Declined),
            RoomAction::Invite(player) => invite(step, draft, player)?,
            RoomAction::Remove { player, new_code } if draft.room.member(player).is_some() => {
                draft.room.code = Some(new_code.clone());
                draft.remove(player, RoomChange::Removed, now);
            }
            RoomAction::Remove { player, .. } => uninvite(draft, player, RoomChange::Uninvited),
            RoomAction::HandOver(player) => {
                if draft.room.member(player).is_none() {
                    return Err(Fault::at("player", format!("`{player}` is not a member")).into());
                }
                draft.room.leader = Some(player.clone());
                draft.note(RoomChange::HandedOver, Some(player));
            }
            RoomAction::Update { player, ready, wishes, team, sender } => {
                let before = draft.room.member(player).cloned();
                let mut member = before.clone().ok_or_else(|| draft.stranger(player))?;
                if let Some(wishes) = wishes {
                    check_wishes(wishes, player, *sender)?;
                    (member.wishes, member.is_trusted) =
                        (wishes.clone(), *sender == Sender::Backend);
                }
                if team.is_some() && self.kind == RoomKind::Party {
                    return Err(Fault::at("team", "a party has no teams").into());
                }
                if team.is_some() && *team != member.team {
                    member.team = find_team(step, &draft.room, 1, *team)?;
                }
                member.ready = ready.unwrap_or(member.ready);
                if before.as_ref() != Some(&member) {
                    draft.note(RoomChange::Updated, Some(player));
                    draft.member_mut(player).into_iter().for_each(|old| old.clone_from(&member));
                }
            }
            RoomAction::Heartbeat => {}
            RoomAction::Balance => playing::balance(step, draft)?,
            RoomAction::Start => playing::start(step, draft)?,
            RoomAction::Close => draft.end(RoomStatus::Closed, (RoomChange::Closed, None), now),
        }
        Ok(())
    }
}

fn invite(step: &Step<'_>, draft: &mut Draft, player: &PlayerId) -> Result<(), Refusal> {
    let plan = draft.room.plan.as_ref();
    let most =
        MAX_INVITATIONS + plan.map_or(0, |plan| step.book.queue_config(&plan.queue).match_size());
    if draft.room.invited.len() >= most {
        return Err(Refusal::RoomFull(format!("{most} invitations are waiting for an answer")));
    }
    draft.room.invited.push(Invitation {
        id: player.clone(),
        expires: step.now + INVITATION_LIFETIME,
        team: None,
        with_party: false,
        wishes: Wishes::default(),
    });
    draft.note(RoomChange::Invited, Some(player));
    Ok(())
}

pub(super) fn uninvite(draft: &mut Draft, player: &PlayerId, change: RoomChange) {
    draft.room.invited.retain(|invitation| invitation.id != *player);
    draft.note(change, Some(player));
}
