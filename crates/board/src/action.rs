//! What players do to a group, and who may do it.

use evenmatch_terms::{Fault, Name, PlayerId, TicketId};

use crate::{
    Context, Edit, Group, GroupEvent, GroupEventKind, GroupStatus, Member, Profile, Relation,
    limits,
};

/// Who acts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Actor {
    /// The game's backend, which may do whatever the leader or the player concerned may.
    Backend,
    /// One player.
    Player(PlayerId),
}

/// Something to do to a group. Doing it a second time changes nothing more.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// A player asks for a seat. One who was invited takes it at once.
    Apply(Profile),
    /// The leader offers a seat, whatever the conditions. One who had applied takes it at once.
    Invite(PlayerId),
    /// The leader accepts an application, or a player their invitation.
    Accept {
        /// Who joins.
        player: PlayerId,
        /// The one role that they are to play.
        role: Option<Name>,
    },
    /// The leader refuses an application, or takes back an invitation.
    Refuse(PlayerId),
    /// The leader removes a member.
    Remove(PlayerId),
    /// The leader makes another member the leader.
    HandOver(PlayerId),
    /// A player gives up their seat, their application or their invitation.
    Leave(PlayerId),
    /// The leader changes the post.
    Edit(Edit),
    /// The leader sends the members to a queue, as this ticket.
    Queue(TicketId),
    /// The leader ends the group.
    Close,
}

/// Why an action was not carried out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// The request is wrong in itself.
    #[error(transparent)]
    Invalid(#[from] Fault),
    /// This player may not do it.
    #[error("{0}")]
    Forbidden(String),
    /// The state of the group does not allow it.
    #[error("{0}")]
    Conflict(String),
}

type Outcome = Result<Vec<GroupEvent>, Refusal>;

impl Group {
    /// Carries out an action and gives its events, or refuses it and changes nothing.
    ///
    /// A queued group that loses a member or is closed no longer has a `ticket_id`: the caller must
    /// then cancel that ticket.
    pub fn act(&mut self, actor: &Actor, action: Action, context: &Context) -> Outcome {
        self.authorise(actor, &action)?;
        if self.is_already_done(&action) {
            return Ok(Vec::new());
        }
        let mut changed = self.clone();
        let mut events = changed.check_status_for(&action, context)?;
        events.extend(changed.carry_out(action, context)?);
        *self = changed;
        Ok(events)
    }

    fn authorise(&self, actor: &Actor, action: &Action) -> Result<(), Refusal> {
        let Actor::Player(actor) = actor else { return Ok(()) };
        let required_actor = match action {
            Action::Apply(Profile { id: player, .. }) | Action::Leave(player) => Some(player),
            Action::Accept { player, .. } if self.invited.contains(player) => Some(player),
            // A request that is sent again finds that its sender has since joined, or stepped down.
            Action::Accept { player, .. } if player == actor && self.is_already_done(action) => {
                Some(actor)
            }
            Action::HandOver(_) if self.is_already_done(action) && self.is_member(actor) => {
                Some(actor)
            }
            _ => None,
        };
        match required_actor {
            Some(player) if player != actor => forbidden(format!("only `{player}` may do this")),
            None if self.leader.as_ref() != Some(actor) => {
                forbidden("only the leader may do this".into())
            }
            _ => Ok(()),
        }
    }

    fn is_already_done(&self, action: &Action) -> bool {
        match action {
            Action::Apply(Profile { id: player, .. }) | Action::Accept { player, .. } => {
                self.is_member(player)
            }
            Action::Invite(player) => self.is_member(player) || self.invited.contains(player),
            Action::Refuse(player) | Action::Remove(player) | Action::Leave(player) => {
                matches!(self.relation(player), None | Some(Relation::TurnedAway))
            }
            Action::HandOver(player) => self.leader.as_ref() == Some(player),
            Action::Queue(ticket) => {
                self.status == GroupStatus::Queued && self.ticket_id.as_ref() == Some(ticket)
            }
            Action::Close => !self.is_live() && self.status != GroupStatus::Matched,
            Action::Edit(_) => false,
        }
    }

    /// Refuses what the group's status forbids, and leaves the queue if the ticket cannot stand.
    fn check_status_for(&mut self, action: &Action, context: &Context) -> Outcome {
        if self.status == GroupStatus::Matched && context.now < self.posted_at + context.lifetime {
            return self.check_matched_for(action, context);
        }
        if !self.is_live() || !self.expire(context.now).is_empty() {
            return conflict(format!("group `{}` has ended", self.id));
        }
        match action {
            _ if self.status != GroupStatus::Queued => Ok(Vec::new()),
            Action::Leave(player) | Action::Remove(player) if self.is_member(player) => {
                Ok(self.reopen())
            }
            Action::Close => {
                self.ticket_id = None;
                Ok(Vec::new())
            }
            Action::Leave(_) | Action::Remove(_) | Action::Refuse(_) | Action::HandOver(_) => {
                Ok(Vec::new())
            }
            _ => conflict(format!("group `{}` is in a queue: cancel its ticket first", self.id)),
        }
    }

    /// A matched group is off the board, but its members may queue again or part.
    fn check_matched_for(&mut self, action: &Action, context: &Context) -> Outcome {
        match action {
            Action::Queue(_) => self.renew(context),
            Action::Leave(_) | Action::Remove(_) | Action::HandOver(_) | Action::Close => {}
            _ => return conflict(format!("group `{}` has left the board", self.id)),
        }
        Ok(Vec::new())
    }

    fn carry_out(&mut self, action: Action, context: &Context) -> Outcome {
        match action {
            Action::Apply(player) => self.apply(player, context),
            Action::Invite(player) => self.invite(player, context),
            Action::Accept { player, role } => self.accept(&player, role, context),
            Action::Refuse(player) => self.refuse(player),
            Action::Remove(player) => self.remove(player),
            Action::HandOver(player) => {
                self.expect_member(&player)?;
                self.leader = Some(player.clone());
                Ok(vec![self.event(GroupEventKind::HandedOver, Some(&player))])
            }
            Action::Leave(player) if self.is_member(&player) => {
                Ok(self.remove_member(&player, GroupEventKind::Left))
            }
            Action::Leave(player) => {
                self.remove_from_lists(&player);
                Ok(vec![self.event(GroupEventKind::Withdrew, Some(&player))])
            }
            Action::Edit(edit) => {
                self.edit(edit, context)?;
                Ok(vec![self.event(GroupEventKind::Edited, None)])
            }
            Action::Queue(ticket) => {
                (self.status, self.ticket_id) = (GroupStatus::Queued, Some(ticket));
                Ok(vec![self.event(GroupEventKind::Queued, None)])
            }
            Action::Close => Ok(self.end(GroupStatus::Closed, GroupEventKind::Closed)),
        }
    }

    fn apply(&mut self, player: Profile, context: &Context) -> Outcome {
        player.check().map_err(|fault| fault.within("player"))?;
        let id = player.id.clone();
        let relation = self.relation(&id);
        if relation == Some(Relation::TurnedAway) {
            return forbidden(format!("`{id}` was turned away, and can join only by invitation"));
        }
        let is_invited = relation == Some(Relation::Invited);
        if let Some(unmet) = self.conditions.unmet(&player, context).filter(|_| !is_invited) {
            return forbidden(format!("`{id}` does not meet the group's conditions: {unmet}"));
        }
        if is_invited || self.auto_accept {
            return self.join(Member::new(player, context));
        }
        self.expect_seat_for(&player.roles)?;
        if let Some(earlier) = self.applicants.iter_mut().find(|one| one.player.id == id) {
            if earlier.player == player {
                return Ok(Vec::new());
            }
            earlier.player = player;
        } else {
            expect_below_limit(self.applicants.len(), "applications")?;
            self.applicants.push(Member::new(player, context));
        }
        Ok(vec![self.event(GroupEventKind::Applied, Some(&id))])
    }

    fn invite(&mut self, player: PlayerId, context: &Context) -> Outcome {
        if self.relation(&player) == Some(Relation::Applicant) {
            return self.accept(&player, None, context);
        }
        self.expect_seat_for(&[])?;
        expect_below_limit(self.invited.len(), "invitations")?;
        self.remove_from_lists(&player);
        self.invited.push(player.clone());
        Ok(vec![self.event(GroupEventKind::Invited, Some(&player))])
    }

    fn accept(&mut self, player: &PlayerId, role: Option<Name>, context: &Context) -> Outcome {
        let applied = self.applicants.iter().find(|applicant| applicant.player.id == *player);
        let mut profile = match applied {
            Some(applicant) => applicant.player.clone(),
            None if self.invited.contains(player) => Profile::new(player.clone()),
            None => return conflict(format!("`{player}` has no application or invitation")),
        };
        if let Some(role) = role {
            if !profile.roles.is_empty() && !profile.roles.contains(&role) {
                return conflict(format!("`{player}` did not offer to play {role}"));
            }
            profile.roles = vec![role];
        }
        self.join(Member::new(profile, context))
    }

    fn join(&mut self, member: Member) -> Outcome {
        self.expect_seat_for(&member.player.roles)?;
        let id = member.player.id.clone();
        self.remove_from_lists(&id);
        self.members.push(member);
        self.seat_members();
        Ok(vec![self.event(GroupEventKind::Joined, Some(&id))])
    }

    fn refuse(&mut self, player: PlayerId) -> Outcome {
        if self.is_member(&player) {
            return conflict(format!("`{player}` has already joined: remove them instead"));
        }
        let had_applied = self.relation(&player) == Some(Relation::Applicant);
        self.remove_from_lists(&player);
        let event = self.event(GroupEventKind::Refused, Some(&player));
        if had_applied {
            self.turn_away(player);
        }
        Ok(vec![event])
    }

    fn remove(&mut self, player: PlayerId) -> Outcome {
        self.expect_member(&player)?;
        let events = self.remove_member(&player, GroupEventKind::Removed);
        if self.is_live() {
            self.turn_away(player);
        }
        Ok(events)
    }

    fn turn_away(&mut self, player: PlayerId) {
        if self.turned_away.len() >= limits::TURNED_AWAY {
            self.turned_away.remove(0);
        }
        self.turned_away.push(player);
    }

    fn is_member(&self, player: &PlayerId) -> bool {
        matches!(self.relation(player), Some(Relation::Leader | Relation::Member))
    }

    fn expect_member(&self, player: &PlayerId) -> Result<(), Refusal> {
        if self.is_member(player) {
            Ok(())
        } else {
            conflict(format!("`{player}` is not a member"))
        }
    }

    fn expect_seat_for(&self, roles: &[Name]) -> Result<(), Refusal> {
        if self.has_seat_for(roles) {
            Ok(())
        } else if self.free_seats == 0 {
            conflict(format!("group `{}` is full", self.id))
        } else {
            let wanted: Vec<&str> = self.roles_wanted.iter().map(Name::as_str).collect();
            conflict(format!("the group has room only for {}", wanted.join(" or ")))
        }
    }
}

fn expect_below_limit(waiting: usize, what: &str) -> Result<(), Refusal> {
    if waiting >= limits::PENDING {
        return conflict(format!("the group already has {} {what} waiting", limits::PENDING));
    }
    Ok(())
}

fn forbidden<T>(why: String) -> Result<T, Refusal> {
    Err(Refusal::Forbidden(why))
}

fn conflict<T>(why: String) -> Result<T, Refusal> {
    Err(Refusal::Conflict(why))
}
