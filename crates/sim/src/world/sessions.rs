//! One visit of a player or a party: arrive, queue, play or give up, again, leave.

use std::ops::Range;

use evenmatch_engine::observe;
use evenmatch_matcher::{Match, Ticket};
use evenmatch_terms::{Span, TicketId, Time};

use super::World;
use super::agenda::Step;
use super::books::Game;
use super::cast::{Presence, Session, place_of, takes_party_of};
use super::game;

const PATIENCE_SPREAD: f64 = 0.6;
const LONGEST_PAUSE_SECS: f64 = 120.0;

impl World<'_> {
    pub(super) fn take(&mut self, step: Step, now: Time) {
        match step {
            Step::Arrive { leader, size, games } => self.arrive(leader as usize, size, games, now),
            Step::Queue { leader } => self.queue_up(leader as usize, now),
            Step::GiveUp { leader, waited_ms } => {
                let since = now - Span::from_millis(waited_ms.into());
                if self.cast.people[leader as usize].session.waiting_since == Some(since) {
                    self.give_up(leader as usize, now);
                }
            }
            Step::Finish { leader, lopsided } => self.finish(leader as usize, lopsided, now),
        }
    }

    pub(super) fn tick(&mut self, now: Time) {
        let tick = self.matcher.tick(now);
        for leader in tick.expired.iter().filter_map(|ticket| place_of(ticket)) {
            let ticket = self.ticket_of(leader);
            self.turn_away(leader, &ticket, false, now);
        }
        for line_up in tick.matches {
            self.begin(line_up, now);
        }
    }

    fn arrive(&mut self, leader: usize, size: u16, games: u16, now: Time) {
        let members = leader..leader + usize::from(size);
        let people = &mut self.cast.people[members.clone()];
        if people.iter().all(|person| person.presence == Presence::Away) {
            people.iter_mut().for_each(|person| person.presence = Presence::Online);
            people[0].session = Session { size, games_left: games, waiting_since: None };
            self.queue_up(leader, now);
        } else if size > 1 && self.may_play_alone() {
            members.for_each(|member| self.arrive(member, 1, games, now));
        }
    }

    fn queue_up(&mut self, leader: usize, now: Time) {
        let ticket = self.ticket_of(leader);
        if let Err(fault) = self.matcher.join(ticket, now) {
            return self.refused(leader, fault, now);
        }
        self.cast.people[leader].session.waiting_since = Some(now);
        let patience = self.population.habits.patience.secs_f64();
        let patience = Span::from_secs_f64(patience * self.dice.log_normal(PATIENCE_SPREAD));
        if patience < self.scenario.rules.config().timeout {
            let waited_ms = u32::try_from(patience.millis()).unwrap_or(u32::MAX);
            self.agenda.add(now + patience, Step::GiveUp { leader: leader as u32, waited_ms });
        }
    }

    /// A party that the queue refuses, as for too wide a gap in it, plays apart for the day.
    fn refused(&mut self, leader: usize, fault: evenmatch_terms::Fault, now: Time) {
        self.truth.refuse(fault);
        let (members, games) = (self.members(leader), self.cast.people[leader].session.games_left);
        self.cast.people[members.clone()].iter_mut().for_each(|one| one.presence = Presence::Away);
        if members.len() > 1 && self.may_play_alone() {
            members.for_each(|member| self.arrive(member, 1, games, now));
        }
    }

    fn give_up(&mut self, leader: usize, now: Time) {
        if let Some(ticket) = self.matcher.leave(&ticket_id(leader)) {
            self.turn_away(leader, &ticket, true, now);
        }
    }

    fn turn_away(&mut self, leader: usize, ticket: &Ticket, cancelled: bool, now: Time) {
        let since = self.cast.people[leader].session.waiting_since.take().unwrap_or(now);
        let queue = &self.scenario.rules.name;
        let fact = observe::unmatched(now, queue, &ticket.players, now - since, cancelled);
        self.post.turned_away.push(fact);
        self.carry_on(leader, now);
    }

    fn begin(&mut self, line_up: Match, now: Time) {
        self.matcher.remember(&line_up, now);
        let outcome = game::play(&line_up, &self.cast, self.population, &mut self.dice);
        let lopsided = outcome.favourite > self.population.churn.lopsided;
        let length = self.population.habits.match_length.secs_f64() * (0.5 + self.dice.uniform());
        let ends = now + Span::from_secs_f64(length);
        if ends <= self.shifts.last_moment {
            self.truth.play(outcome.gap, lopsided);
        }
        for leader in line_up.tickets().filter_map(|ticket| place_of(ticket)) {
            self.cast.people[leader].session.waiting_since = None;
            self.agenda.add(ends, Step::Finish { leader: leader as u32, lopsided });
        }
        self.post.begun.push(Game { line_up, ranks: outcome.ranks, began: now, ends });
    }

    fn finish(&mut self, leader: usize, lopsided: bool, now: Time) {
        let members = self.members(leader);
        for person in &mut self.cast.people[members] {
            person.games += 1;
            person.handicap *= self.handicap_kept;
            person.lopsided_run = if lopsided { person.lopsided_run + 1 } else { 0 };
            if person.lopsided_run >= self.population.churn.run {
                (person.lopsided_run, person.had_bad_run_today) = (0, true);
            }
        }
        self.carry_on(leader, now);
    }

    /// Queues again after a pause, or ends the day.
    fn carry_on(&mut self, leader: usize, now: Time) {
        let session = &mut self.cast.people[leader].session;
        session.games_left = session.games_left.saturating_sub(1);
        if session.games_left > 0 {
            let pause = Span::from_secs_f64(LONGEST_PAUSE_SECS * self.dice.uniform());
            return self.agenda.add(now + pause, Step::Queue { leader: leader as u32 });
        }
        let (members, churn) = (self.members(leader), &self.population.churn);
        for person in &mut self.cast.people[members] {
            let cut = if std::mem::take(&mut person.had_bad_run_today) { churn.cut } else { 0.0 };
            let roll = self.dice.uniform();
            let returns = roll < churn.return_chance * (1.0 - cut);
            person.presence = if returns { Presence::Away } else { Presence::Gone };
            if !returns {
                self.truth.leave(roll < churn.return_chance);
            }
        }
    }

    fn ticket_of(&self, leader: usize) -> Ticket {
        let members = self.members(leader);
        let in_party = members.len() > 1;
        let players = members.map(|member| {
            let mut player = self.wishes.of(&self.cast, member, in_party);
            self.scenario.rules.fill(&mut player, &self.known[member]);
            player
        });
        Ticket::new(ticket_id(leader), players.collect())
    }

    fn members(&self, leader: usize) -> Range<usize> {
        leader..leader + usize::from(self.cast.people[leader].session.size)
    }

    fn may_play_alone(&self) -> bool {
        takes_party_of(self.scenario.rules.config(), 1)
    }
}

fn ticket_id(leader: usize) -> TicketId {
    TicketId::numbered("t", leader as u64)
}
