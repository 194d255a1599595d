//! A group, as it is stored and shown.

use std::collections::BTreeMap;

use evenmatch_terms::{GroupId, Name, PlayerId, TicketId, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::seating::Seating;
use crate::{Conditions, GroupEvent, GroupEventKind, Profile};

/// A post on the board, with the players who have answered it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Group {
    /// Its id.
    pub id: GroupId,
    /// Its status.
    pub status: GroupStatus,
    /// What it is for.
    pub activity: Name,
    /// A line for those who search.
    #[serde(default)]
    pub title: String,
    /// The member who decides. Absent once everyone has left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leader: Option<PlayerId>,
    /// All its seats.
    pub size: u32,
    /// The seats that are kept for a role.
    #[serde(default)]
    pub roles: BTreeMap<Name, u32>,
    /// What an applicant must meet.
    #[serde(default)]
    pub conditions: Conditions,
    /// Whether an applicant who meets the conditions joins without the leader's approval.
    #[serde(default)]
    pub auto_accept: bool,
    /// When it was posted.
    pub posted_at: Time,
    /// When play is to start, unless that is as soon as the group is ready.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub starts_at: Option<Time>,
    /// When it leaves the board. A group with a ticket stays until the ticket ends.
    pub expires_at: Time,
    /// The seats that nobody has.
    pub free_seats: u32,
    /// The roles in which one more player would fill a kept seat, if need be by moving others.
    #[serde(default)]
    pub roles_wanted: Vec<Name>,
    /// Whether there is room for one more player, whatever their role.
    #[serde(default)]
    pub any_role_fits: bool,
    /// Those who have a seat, in the order in which they joined.
    pub members: Vec<Member>,
    /// Those who wait for the leader's answer, oldest first.
    #[serde(default)]
    pub applicants: Vec<Member>,
    /// Those who have been offered a seat. An invitation does not hold one.
    #[serde(default)]
    pub invited: Vec<PlayerId>,
    /// Those who were refused or removed, and can now join only by invitation.
    #[serde(default)]
    pub turned_away: Vec<PlayerId>,
    /// Its ticket, while it waits in a queue and once it is matched.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ticket_id: Option<TicketId>,
}

/// The status of a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum GroupStatus {
    /// It has a free seat.
    Open,
    /// Every seat is taken. It opens again if someone leaves.
    Full,
    /// It is waiting in a queue, as one ticket.
    Queued,
    /// Its ticket was matched. It is off the board, and its leader can queue it again.
    Matched,
    /// It was closed, or its last member left.
    Closed,
    /// Its time ran out.
    Expired,
}

/// A player who has a seat, or has asked for one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "GroupMember")]
#[non_exhaustive]
pub struct Member {
    /// What they said of themselves.
    pub player: Profile,
    /// The kept seat that they have. A member with several roles may move as others join.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<Name>,
    /// Their tier on the group's ladder when they came.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tier: Option<Name>,
    /// When they joined or applied.
    pub since: Time,
}

/// How a player is related to a group. A player has at most one relation to each group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    /// The member who decides.
    Leader,
    /// Any other member.
    Member,
    /// They wait for the leader's answer.
    Applicant,
    /// They have been offered a seat.
    Invited,
    /// They were refused or removed.
    TurnedAway,
}

impl Group {
    /// Whether it is open, full or queued.
    pub fn is_live(&self) -> bool {
        matches!(self.status, GroupStatus::Open | GroupStatus::Full | GroupStatus::Queued)
    }

    /// Every player whom it names.
    pub fn relations(&self) -> impl Iterator<Item = (&PlayerId, Relation)> {
        let members = self.members.iter().map(|member| {
            let id = &member.player.id;
            (id, if self.leader.as_ref() == Some(id) { Relation::Leader } else { Relation::Member })
        });
        members
            .chain(
                self.applicants.iter().map(|applicant| (&applicant.player.id, Relation::Applicant)),
            )
            .chain(self.invited.iter().map(|id| (id, Relation::Invited)))
            .chain(self.turned_away.iter().map(|id| (id, Relation::TurnedAway)))
    }

    /// How this player is related to it.
    pub fn relation(&self, player: &PlayerId) -> Option<Relation> {
        self.relations().find(|(id, _)| *id == player).map(|(_, relation)| relation)
    }

    /// Whether one more player with these roles would find a seat. No roles means any.
    pub fn has_seat_for(&self, roles: &[Name]) -> bool {
        let is_wanted =
            roles.is_empty() || roles.iter().any(|role| self.roles_wanted.contains(role));
        self.free_seats > 0 && (self.any_role_fits || is_wanted)
    }

    /// The group as a player may see it. Only the leader learns of others who have no seat, and
    /// reads others' notes. Nobody learns where another player is.
    #[must_use]
    pub fn seen_by(mut self, viewer: &PlayerId) -> Self {
        let leads = self.leader.as_ref() == Some(viewer);
        self.applicants.retain(|applicant| leads || applicant.player.id == *viewer);
        self.invited.retain(|id| leads || id == viewer);
        self.turned_away.retain(|id| leads || id == viewer);
        for other in self.profiles_mut().filter(|profile| profile.id != *viewer) {
            other.latency.clear();
            other.region = None;
            if !leads {
                other.note.clear();
            }
        }
        self
    }

    /// The group with no hidden rating in it.
    #[must_use]
    pub fn without_ratings(mut self) -> Self {
        self.conditions.rating = None;
        self.profiles_mut().for_each(|profile| profile.rating = None);
        self
    }

    fn profiles_mut(&mut self) -> impl Iterator<Item = &mut Profile> {
        self.members.iter_mut().chain(&mut self.applicants).map(|member| &mut member.player)
    }

    /// Gives each member a seat, and works out what is left. False if they do not all fit.
    pub(crate) fn seat_members(&mut self) -> bool {
        let mut seating = Seating::new(self.size, &self.roles);
        if !self.members.iter().all(|member| seating.seat(&member.player.roles)) {
            return false;
        }
        for (place, member) in self.members.iter_mut().enumerate() {
            member.role = seating.role_of(place).cloned();
        }
        (self.roles_wanted, self.any_role_fits) = (seating.roles_wanted(), seating.any_role_fits());
        self.free_seats = self.size - self.members.len() as u32;
        if matches!(self.status, GroupStatus::Open | GroupStatus::Full) {
            self.status = if self.free_seats == 0 { GroupStatus::Full } else { GroupStatus::Open };
        }
        true
    }

    /// Takes a player off every list, and leaves the seats and the lead to the caller.
    pub(crate) fn remove_from_lists(&mut self, player: &PlayerId) {
        self.members.retain(|member| member.player.id != *player);
        self.applicants.retain(|applicant| applicant.player.id != *player);
        self.invited.retain(|id| id != player);
        self.turned_away.retain(|id| id != player);
    }

    pub(crate) fn event(&self, kind: GroupEventKind, player: Option<&PlayerId>) -> GroupEvent {
        let others = self
            .relations()
            .filter(|(_, relation)| *relation == Relation::Member)
            .map(|(id, _)| id);
        GroupEvent {
            kind,
            group_id: self.id.clone(),
            activity: self.activity.clone(),
            members: self.leader.iter().chain(others).cloned().collect(),
            player: player.cloned(),
            ticket_id: self.ticket_id.clone(),
        }
    }
}
