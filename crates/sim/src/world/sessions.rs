//! One visit of a player or a party: arrive, queue, play or give up, again, leave.

use std::ops::Range;

use evenmatch_engine::commands::{Cancel, Submit};
use evenmatch_engine::{Refusal, TicketRecord, TicketRequest};
use evenmatch_terms::{Span, TicketId};

use super::agenda::ScheduledAction;
use super::people::{Presence, Session, place_of};
use super::state::World;

/// A player whose patience ran out during a ready check tries to cancel again after this.
const CANCEL_AGAIN_AFTER: Span = Span::from_secs(5);

impl World<'_> {
    pub(super) fn arrive(&mut self, leader: usize, size: u16, games: u16) {
        let members = leader..leader + usize::from(size);
        if self.people.all[members.clone()].iter().all(|person| person.presence == Presence::Away) {
            self.come_online(members, games);
            return self.queue_up(leader);
        }
        // Those who are still playing play on for longer, and the others come without them.
        for member in members {
            let person = &mut self.people.all[member];
            match person.presence {
                Presence::Online => {
                    person.session.games_left = person.session.games_left.saturating_add(games)
                }
                Presence::Away if self.scenario.takes_party_of(1) => self.arrive(member, 1, games),
                Presence::Away | Presence::Gone => {}
            }
        }
    }

    pub(super) fn queue_up(&mut self, leader: usize) {
        let members = self.members(leader);
        match self.submit(members.clone()) {
            Ok(()) => {}
            Err(Refusal::CoolingDown { until, remaining, .. })
                if remaining < self.behaviour.patience() =>
            {
                self.agenda.add(until, ScheduledAction::Queue { leader });
            }
            Err(Refusal::CoolingDown { .. }) => {
                self.truth.counts.left_on_cooldown += self.head_count(members.clone());
                self.go_offline(members);
            }
            Err(refusal) => self.refused(members, &refusal),
        }
    }

    pub(super) fn give_up(&mut self, ticket: TicketId) {
        let kept = self.service.engine.records.tickets.get(&ticket);
        if kept.is_some_and(|kept| kept.record.is_active())
            && self.service.run(&Cancel(ticket.clone())).is_err()
        {
            self.agenda
                .add(self.service.now() + CANCEL_AGAIN_AFTER, ScheduledAction::GiveUp(ticket));
        }
    }

    pub(super) fn ticket_ended(&mut self, ticket: &TicketRecord) {
        self.service.engine.forget_ticket(&ticket.id);
        if let Some(leader) = ticket.players.first().and_then(|player| place_of(&player.id)) {
            self.play_again_or_stop(leader);
        }
    }

    /// Queues again after a pause, or ends the day.
    pub(super) fn play_again_or_stop(&mut self, leader: usize) {
        let session = &mut self.people.all[leader].session;
        session.games_left = session.games_left.saturating_sub(1);
        if session.games_left == 0 {
            return self.go_offline(self.members(leader));
        }
        let pause = self.behaviour.pause();
        self.agenda.add(self.service.now() + pause, ScheduledAction::Queue { leader });
    }

    fn submit(&mut self, members: Range<usize>) -> Result<(), Refusal> {
        let in_party = members.len() > 1;
        let players =
            members.map(|member| self.ticket_writer.of(&self.people, member, in_party)).collect();
        let queue = Some(self.scenario.rules.name.clone());
        let request = TicketRequest { queue, players, ..TicketRequest::default() };
        let ticket = self.service.run(&Submit::unstored(request))?.ticket.id;
        let patience = self.behaviour.patience();
        if patience < self.scenario.rules.config().timeout {
            self.agenda.add(self.service.now() + patience, ScheduledAction::GiveUp(ticket));
        }
        Ok(())
    }

    /// A party that the queue refuses may play in smaller groups. Anyone else is done for the day.
    fn refused(&mut self, members: Range<usize>, refusal: &Refusal) {
        if self.head_count(members.clone()) > 0 {
            self.truth.refuse(refusal);
        }
        let games = self.people.all[members.start].session.games_left;
        let splits =
            members.len() > 1 && self.behaviour.random.chance(self.population.parties.split_up);
        let (mut first, largest) = (members.start, if splits { members.len() - 1 } else { 0 });
        while first < members.end {
            let mut ends = (first + 1..=members.end.min(first + largest)).rev();
            let admitted = ends.find(|end| self.submit(first..*end).is_ok());
            let group = first..admitted.unwrap_or(first + 1);
            first = group.end;
            if admitted.is_some() {
                self.truth.counts.players_split += self.head_count(group.clone());
                self.come_online(group, games);
            } else {
                self.truth.counts.players_turned_away += self.head_count(group.clone());
                self.go_offline(group);
            }
        }
    }

    fn come_online(&mut self, members: Range<usize>, games: u16) {
        for person in &mut self.people.all[members.clone()] {
            (person.presence, person.session) = (Presence::Online, Session::default());
        }
        self.people.all[members.start].session =
            Session { size: members.len() as u16, games_left: games };
    }

    fn go_offline(&mut self, members: Range<usize>) {
        let churn = &self.population.churn;
        for person in &mut self.people.all[members] {
            let cut = if std::mem::take(&mut person.had_bad_run_today) { churn.cut } else { 0.0 };
            let roll = self.behaviour.random.uniform();
            let returns = roll < churn.return_chance * (1.0 - cut);
            person.presence = if returns { Presence::Away } else { Presence::Gone };
            if !returns && !person.is_elsewhere {
                self.truth.leave(roll < churn.return_chance);
            }
        }
    }

    fn members(&self, leader: usize) -> Range<usize> {
        leader..leader + usize::from(self.people.all[leader].session.size)
    }

    /// How many of them the report is about.
    fn head_count(&self, members: Range<usize>) -> u64 {
        self.people.all[members].iter().filter(|person| !person.is_elsewhere).count() as u64
    }
}
