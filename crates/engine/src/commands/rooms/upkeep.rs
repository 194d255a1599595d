//! What happens to a room without a member acting: silence, lapsed invitations, and erasure.

use evenmatch_terms::{GroupId, PlayerId, Time};

use super::actions::uninvite;
use super::draft::{Draft, KEPT_AFTER_ITS_END, find, needs_room};
use crate::command::Command;
use crate::needs::Needs;
use crate::refusal::Refusal;
use crate::room::{RoomChange, RoomKind, RoomStatus};
use crate::step::Step;

/// Drops a room's silent members and lapsed invitations, or removes it some time after its end.
#[derive(Clone, Debug)]
pub struct WakeRoom {
    /// A room whose `due` has come.
    pub room: GroupId,
    /// Since when the service has been running without a break.
    pub up_since: Time,
}

impl Command for WakeRoom {
    type Answer = ();

    fn needs(&self, needs: &mut Needs<'_>) {
        needs_room(needs, &self.room);
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<(), Refusal> {
        let Some(mut draft) = find(step, &self.room).map(Draft::of) else { return Ok(()) };
        let now = step.now;
        if let Some(ended) = draft.room.ended_at {
            if ended + KEPT_AFTER_ITS_END <= now {
                step.records.rooms.get_mut(&self.room).into_iter().for_each(|room| room.due = None);
            }
            return Ok(());
        }
        let lapsed = draft.room.invited.iter().filter(|invitation| invitation.expires <= now);
        let lapsed: Vec<PlayerId> = lapsed.map(|invitation| invitation.id.clone()).collect();
        if draft.room.kind != RoomKind::Challenge {
            lapsed.iter().for_each(|player| uninvite(&mut draft, player, RoomChange::Uninvited));
            self.drop_the_silent(step, &mut draft);
        } else if !lapsed.is_empty() {
            draft.end(RoomStatus::Expired, (RoomChange::Expired, None), now);
        }
        draft.commit(step);
        Ok(())
    }
}

impl WakeRoom {
    /// A member who was busy at the last look gets one more period, since their match may have
    /// ended a moment ago.
    fn drop_the_silent(&self, step: &Step<'_>, draft: &mut Draft) {
        let (timeout, mut silent) = (step.book.config().server.member_timeout, Vec::new());
        for member in &mut draft.room.members {
            member.heard_at = member.heard_at.max(self.up_since);
            if member.heard_at + timeout > step.now {
                continue;
            }
            let player = step.records.players.get(&member.id);
            let is_busy = player.is_some_and(|player| player.is_queued || player.is_playing());
            if is_busy || member.was_busy {
                (member.heard_at, member.was_busy) = (step.now, is_busy);
            } else {
                silent.push(member.id.clone());
            }
        }
        silent.iter().rev().for_each(|player| draft.remove(player, RoomChange::Dropped, step.now));
    }
}

/// Takes a player who is being erased out of a room, with all that they wrote.
#[derive(Clone, Debug)]
pub struct ForgetInRoom {
    /// A room that names them.
    pub room: GroupId,
    /// The player.
    pub player: PlayerId,
}

impl Command for ForgetInRoom {
    type Answer = ();

    fn needs(&self, needs: &mut Needs<'_>) {
        needs_room(needs, &self.room);
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<(), Refusal> {
        let Some(mut draft) = find(step, &self.room).map(Draft::of) else { return Ok(()) };
        let (player, room) = (&self.player, &mut draft.room);
        let (was_open, was_invited) = (room.is_open(), room.invitation(player).is_some());
        room.invited.retain(|invitation| invitation.id != *player);
        room.members.iter_mut().for_each(|member| member.wishes.stop_avoiding(|id| id == player));
        if room.member(player).is_some() {
            draft.remove(player, RoomChange::Left, step.now);
        } else if was_invited && room.kind == RoomKind::Challenge {
            draft.end(RoomStatus::Closed, (RoomChange::Closed, None), step.now);
        }
        draft.hide(player, was_open);
        draft.commit(step);
        Ok(())
    }
}
