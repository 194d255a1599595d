//! A group's lifecycle: posting it, editing it, queueing it and ending it.

use evenmatch_terms::{Fault, GroupId, Name, PlayerId, Span, Time};

use crate::limits::{self, check_bytes, check_list, check_text};
use crate::{
    Context, Edit, Group, GroupEvent, GroupEventKind, GroupStatus, Member, Post, Profile, Relation,
};

/// How long a post stays after its start, unless it says otherwise.
const TIME_AFTER_START: Span = Span::from_hours(1);

impl Group {
    /// Puts a post on the board, with its leader as the only member.
    pub fn open(id: GroupId, post: Post, context: &Context) -> Result<(Self, GroupEvent), Fault> {
        post.leader.check().map_err(|fault| fault.within("leader"))?;
        let mut group = Self {
            id,
            status: GroupStatus::Open,
            activity: post.activity,
            title: post.title,
            leader: Some(post.leader.id.clone()),
            size: 0,
            roles: post.roles,
            conditions: post.conditions,
            auto_accept: post.auto_accept,
            posted_at: context.now,
            starts_at: None,
            expires_at: context.now + TIME_AFTER_START.min(context.lifetime),
            free_seats: 0,
            roles_wanted: Vec::new(),
            any_role_fits: false,
            members: vec![Member::new(post.leader, context)],
            applicants: Vec::new(),
            invited: Vec::new(),
            turned_away: Vec::new(),
            ticket_id: None,
        };
        group.size = post.size.unwrap_or_else(|| group.kept_seats());
        group.conditions.check(context).map_err(|fault| fault.within("conditions"))?;
        group.schedule(post.starts_at, post.expires_in, context)?;
        group.check_and_seat()?;
        let event = group.event(GroupEventKind::Posted, None);
        Ok((group, event))
    }

    /// Ends it if its time has run out. A group with a ticket waits for the ticket's end.
    pub fn expire(&mut self, now: Time) -> Vec<GroupEvent> {
        let is_due = self.is_live() && self.status != GroupStatus::Queued && self.expires_at <= now;
        if is_due { self.end(GroupStatus::Expired, GroupEventKind::Expired) } else { Vec::new() }
    }

    /// Ends a queued group whose ticket was matched.
    pub fn matched(&mut self) -> Vec<GroupEvent> {
        let is_queued = self.status == GroupStatus::Queued;
        if is_queued { self.end(GroupStatus::Matched, GroupEventKind::Matched) } else { Vec::new() }
    }

    /// Puts a queued group back on the board, once its ticket has ended without a match.
    pub fn reopen(&mut self) -> Vec<GroupEvent> {
        if self.status != GroupStatus::Queued {
            return Vec::new();
        }
        (self.status, self.ticket_id) = (GroupStatus::Open, None);
        self.seat_members();
        vec![self.event(GroupEventKind::Reopened, None)]
    }

    /// Removes every trace of a player, with the title if they lead. The events do not name them.
    pub fn forget(&mut self, player: &PlayerId) -> Vec<GroupEvent> {
        let relation = self.relation(player);
        if relation == Some(Relation::Leader) {
            self.title.clear();
        }
        if !matches!(relation, Some(Relation::Leader | Relation::Member)) {
            self.remove_from_lists(player);
            return Vec::new();
        }
        let was_live = self.is_live();
        let mut events = self.remove_member(player, GroupEventKind::Left);
        events.iter_mut().for_each(|event| drop(event.player.take_if(|named| named == player)));
        events.retain(|_| was_live);
        events
    }

    pub(crate) fn edit(&mut self, edit: Edit, context: &Context) -> Result<(), Fault> {
        if let Some(mut conditions) = edit.conditions {
            if edit.keeps_rating && self.conditions.rating.is_some() {
                conditions.rating = self.conditions.rating.take();
                conditions.ladder = self.conditions.ladder.take();
            }
            conditions.check(context).map_err(|fault| fault.within("conditions"))?;
            self.conditions = conditions;
        }
        if let Some(title) = edit.title {
            self.title = title;
        }
        if let Some(roles) = edit.roles {
            self.roles = roles;
        }
        self.size = edit.size.unwrap_or(self.size);
        self.auto_accept = edit.auto_accept.unwrap_or(self.auto_accept);
        self.schedule(edit.starts_at, edit.expires_in, context)?;
        self.check_and_seat()
    }

    /// Gives a group that plays again time on the board, in case its ticket ends unmatched.
    pub(crate) fn renew(&mut self, context: &Context) {
        let renewed = (context.now + TIME_AFTER_START).min(self.posted_at + context.lifetime);
        self.expires_at = self.expires_at.max(renewed);
    }

    /// Ends it, and tells those who were still waiting for an answer.
    pub(crate) fn end(&mut self, status: GroupStatus, kind: GroupEventKind) -> Vec<GroupEvent> {
        self.status = status;
        self.turned_away.clear();
        let applicants = std::mem::take(&mut self.applicants).into_iter().map(|one| one.player.id);
        let waiting = applicants.chain(std::mem::take(&mut self.invited));
        let refusals = waiting.map(|player| self.event(GroupEventKind::Refused, Some(&player)));
        refusals.chain([self.event(kind, None)]).collect()
    }

    /// Frees a member's seat. The longest-standing member takes over from a leader.
    pub(crate) fn remove_member(
        &mut self,
        player: &PlayerId,
        kind: GroupEventKind,
    ) -> Vec<GroupEvent> {
        let led = self.leader.as_ref() == Some(player);
        self.remove_from_lists(player);
        self.seat_members();
        if led {
            self.leader = self.members.first().map(|member| member.player.id.clone());
        }
        let mut events = vec![self.event(kind, Some(player))];
        match &self.leader {
            Some(successor) if led => {
                events.push(self.event(GroupEventKind::HandedOver, Some(successor)))
            }
            None if self.is_live() || self.status == GroupStatus::Matched => {
                events.extend(self.end(GroupStatus::Closed, GroupEventKind::Closed))
            }
            _ => {}
        }
        events
    }

    fn kept_seats(&self) -> u32 {
        self.roles.values().fold(0, |sum, seats| sum.saturating_add(*seats))
    }

    fn check_and_seat(&mut self) -> Result<(), Fault> {
        check_text("title", &self.title)?;
        check_list("roles", self.roles.len())?;
        check_bytes(self.roles.keys().map(Name::as_str)).map_err(|fault| fault.within("roles"))?;
        if !(2..=limits::SEATS).contains(&self.size) {
            let fault = Fault::at("size", format!("must be from 2 to {}", limits::SEATS));
            return Err(fault.help("give `size`, or `roles` that add up to it"));
        }
        if self.kept_seats() > self.size {
            return Err(Fault::at("roles", format!("add up to more than {} seats", self.size)));
        }
        if self.members.len() > self.size as usize {
            return Err(Fault::at("size", format!("there are {} members", self.members.len())));
        }
        if !self.seat_members() {
            let fault = Fault::at("roles", "a member would have no seat in any of their roles");
            return Err(fault.help("count the leader's seat too, or raise `size`"));
        }
        Ok(())
    }

    fn schedule(
        &mut self,
        starts_at: Option<Time>,
        expires_in: Option<Span>,
        context: &Context,
    ) -> Result<(), Fault> {
        let latest = self.posted_at + context.lifetime;
        let too_late = |key| Fault::at(key, format!("a post stays at most {}", context.lifetime));
        if let Some(start) = starts_at {
            if start > latest {
                return Err(too_late("starts_at"));
            }
            if start + TIME_AFTER_START <= context.now {
                return Err(Fault::at("starts_at", format!("is over {TIME_AFTER_START} ago")));
            }
            self.starts_at = Some(start);
            self.expires_at = self.expires_at.max((start + TIME_AFTER_START).min(latest));
        }
        if let Some(span) = expires_in {
            if span <= Span::ZERO {
                return Err(Fault::at("expires_in", "must be longer than 0s"));
            }
            if context.now + span > latest {
                return Err(too_late("expires_in"));
            }
            self.expires_at = context.now + span;
        }
        Ok(())
    }
}

impl Member {
    pub(crate) fn new(player: Profile, context: &Context) -> Self {
        Self { player, role: None, tier: context.standing.tier.clone(), since: context.now }
    }
}
