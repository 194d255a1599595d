//! One visit of a player or a party: arrive, queue, play or give up, again, leave.

use std::ops::Range;

use evenmatch_engine::{observe, result_of};
use evenmatch_matcher::{Match, Ticket};
use evenmatch_telemetry::Fact;
use evenmatch_terms::{Span, TicketId, Time};

use super::World;
use super::agenda::Step;
use super::cast::{Presence, Session, place_of, takes_party_of};
use super::game::{self, Outcome};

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
            Step::Finish { game } => {
                let line_up = std::mem::take(&mut self.playing[game as usize]);
                self.vacant.push(game);
                self.finish(line_up, now);
            }
        }
    }

    pub(super) fn tick(&mut self, now: Time) {
        let tick = self.matcher.tick(now);
        for leader in tick.expired.iter().filter_map(|ticket| place_of(ticket)) {
            let ticket = self.ticket_of(leader, now);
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
        let ticket = self.ticket_of(leader, now);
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
        self.health.record(&Fact::Unmatched(fact));
        self.carry_on(leader, now);
    }

    fn begin(&mut self, line_up: Match, now: Time) {
        self.matcher.remember(&line_up, now);
        let fact = observe::formed(now, &self.scenario.rules.name, &line_up);
        self.health.record(&Fact::Formed(fact));
        for leader in line_up.tickets().filter_map(|ticket| place_of(ticket)) {
            self.cast.people[leader].session.waiting_since = None;
        }
        let game = self.vacant.pop().unwrap_or_else(|| {
            self.playing.push(Match::default());
            self.playing.len() as u32 - 1
        });
        self.playing[game as usize] = line_up;
        let length = self.population.habits.match_length.secs_f64() * (0.5 + self.dice.uniform());
        self.agenda.add(now + Span::from_secs_f64(length), Step::Finish { game });
    }

    fn finish(&mut self, line_up: Match, now: Time) {
        let outcome = game::play(&line_up, &self.cast, self.population, &mut self.dice);
        let lopsided = outcome.favourite > self.population.churn.lopsided;
        self.rate(&line_up, &outcome, now);
        self.truth.play(outcome.gap, lopsided);
        for leader in line_up.tickets().filter_map(|ticket| place_of(ticket)) {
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
    }

    fn rate(&mut self, line_up: &Match, outcome: &Outcome, now: Time) {
        let result = result_of(line_up, &outcome.ranks);
        let changes = &self.ladder.record(&result, now, &self.edge).changes;
        let mut fact = observe::rated(now, &self.scenario.rules.ladder, &result, changes);
        (fact.queue, fact.region) =
            (Some(self.scenario.rules.name.clone()), line_up.region.clone());
        self.health.record(&Fact::Rated(fact));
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

    fn ticket_of(&mut self, leader: usize, now: Time) -> Ticket {
        let members = self.members(leader);
        let in_party = members.len() > 1;
        let players = members.map(|member| {
            let mut player = self.wishes.of(&self.cast, member, in_party);
            let known = self.ladder.matchable(&player.id, now);
            self.scenario.rules.fill(&mut player, &known);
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
