//! A party becomes a ticket.

use evenmatch_matcher::{ByName, Value};
use evenmatch_terms::{Fault, GroupId, Name, PlayerId};

use super::draft::{Draft, needs_room};
use super::playing::sender_of;
use crate::command::Command;
use crate::commands::submit::{Sender, Submit, Submitted};
use crate::needs::Needs;
use crate::refusal::Refusal;
use crate::room::{Member, Room, RoomChange, RoomKind};
use crate::rulebook::Rulebook;
use crate::step::Step;
use crate::ticket::{TicketRecord, TicketRequest};

/// Makes one ticket of a party's members. While that is active, the same request changes nothing.
#[derive(Clone, Debug)]
pub struct QueueParty {
    /// The party.
    pub party: GroupId,
    /// Who asks, who must be the leader. `None` for a backend.
    pub actor: Option<PlayerId>,
    /// The queues to wait in.
    pub queues: Vec<Name>,
    /// Attributes of every member, such as the mode.
    pub attributes: ByName<Value>,
    /// Who says so.
    pub sender: Sender,
}

impl Command for QueueParty {
    type Answer = Submitted;

    fn needs(&self, needs: &mut Needs<'_>) {
        let submit = needs_room(needs, &self.party).map(|party| self.submit(needs.book, party));
        submit.into_iter().flatten().for_each(|submit| submit.needs(needs));
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<Submitted, Refusal> {
        let mut draft = Draft::load(step, &self.party, RoomKind::Party)?;
        draft.check_leader(self.actor.as_ref())?;
        draft.check_open()?;
        let earlier = draft.room.ticket_id.as_ref().and_then(|id| step.ticket(id).ok());
        let is_the_same = |ticket: &&TicketRecord| {
            ticket.is_active()
                && ticket.queues().eq(&self.queues)
                && ticket.attributes == self.attributes
                && draft.room.member_ids().all(|member| ticket.holds(member))
        };
        if let Some(ticket) = earlier.filter(is_the_same) {
            return Ok(Submitted { ticket: ticket.clone(), is_new: false });
        }
        draft.use_ready_marks(step.now)?;
        let submitted = self.submit(step.book, &draft.room)?.decide(step)?;
        draft.room.ticket_id = Some(submitted.ticket.id.clone());
        draft.note(RoomChange::Queued, None);
        draft.commit(step);
        Ok(submitted)
    }

    fn is_new_load(&self) -> bool {
        true
    }
}

impl QueueParty {
    fn submit(&self, book: &Rulebook, party: &Room) -> Result<Submit, Fault> {
        let queues: Vec<&Name> = self.queues.iter().collect();
        let player = |member: &Member| {
            // Wishes last from queue to queue, and must not bar the party from one.
            let mut wishes = member.wishes.clone();
            wishes.stop_avoiding(|id| party.member(id).is_some());
            wishes.roles.retain(|role| book.has_role(&queues, role) || *role == "any");
            wishes.to_player(&member.id)
        };
        let request = TicketRequest {
            players: party.members.iter().map(player).collect(),
            queues: self.queues.clone(),
            attributes: self.attributes.clone(),
            ..TicketRequest::default()
        };
        let sender = if self.sender == Sender::Token { Sender::Token } else { sender_of(party) };
        Submit::new(request, sender)
    }
}
