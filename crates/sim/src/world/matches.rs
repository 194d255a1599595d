//! What synthetic players do with a match: accept or dodge it, play or leave it, and report it.

use evenmatch_engine::commands::{
    Accept, BackfillRequest, Decline, Finish, Leave, OpenBackfill, Sender,
};
use evenmatch_engine::{MatchRecord, PlayerReport, ResultRequest};
use evenmatch_matcher::{Seat, StandIn, Vacancy};
use evenmatch_terms::{MatchId, PlayerId, Points, Span};

use super::agenda::Action;
use super::people::place_of;
use super::state::World;
use crate::game::mean;
use crate::population::Results;

/// The deviation of the logarithm of the time that a player takes to answer a ready check.
const ANSWER_SPREAD: f64 = 0.7;
/// A leaver counts as weaker by this many times `skill.luck`: a duel is then all but lost.
const LEAVER_WEAKNESS: f64 = 2.0;

impl World<'_> {
    /// Draws each player's answer. Only the first to decline, or else the last to accept, matters.
    pub(super) fn plan_answers(&mut self, record: &MatchRecord) {
        let (conduct, now) = (&self.population.conduct, self.service.now());
        let (mut accepting, mut last_accepts, mut first_declines) = (Vec::new(), now, None);
        for seat in record.people() {
            let secs = conduct.answer_time.secs_f64() * self.dice.log_normal(ANSWER_SPREAD);
            let (at, roll) = (now + Span::from_secs_f64(secs), self.dice.uniform());
            if roll < conduct.away || record.deadline.is_some_and(|deadline| at >= deadline) {
                continue;
            }
            if roll < conduct.away + conduct.dodges {
                first_declines = first_declines.into_iter().chain([(at, &seat.id)]).min();
            } else {
                accepting.push(seat.id.clone());
                last_accepts = last_accepts.max(at);
            }
        }
        match first_declines {
            Some((at, player)) => {
                self.agenda.add(at, Action::Decline(record.id.clone(), player.clone()))
            }
            None => self.agenda.add(last_accepts, Action::Accept(record.id.clone(), accepting)),
        }
    }

    pub(super) fn accept(&mut self, match_id: MatchId, players: Vec<PlayerId>) {
        let accepted = self.service.run(&Accept { match_id, players, sender: Sender::Backend });
        debug_assert!(accepted.is_ok(), "{accepted:?}");
    }

    pub(super) fn decline(&mut self, match_id: MatchId, player: PlayerId) {
        let declined =
            self.service.run(&Decline { match_id, players: vec![player], sender: Sender::Backend });
        debug_assert!(declined.is_ok(), "{declined:?}");
    }

    pub(super) fn begin(&mut self, record: &MatchRecord) {
        let now = self.service.now();
        let length = self.population.habits.match_length.secs_f64() * (0.5 + self.dice.uniform());
        for seat in record.people() {
            if self.dice.chance(self.population.conduct.leavers) {
                let at = now + Span::from_secs_f64(length * self.dice.uniform());
                self.agenda.add(at, Action::Leave(record.id.clone(), seat.id.clone()));
            }
        }
        let strengths: Vec<Points> = self.skills(record).iter().map(|team| mean(team)).collect();
        let strongest = strengths.iter().copied().fold(f64::MIN, f64::max);
        let gap = strongest - strengths.iter().copied().fold(f64::MAX, f64::min);
        self.agenda.add(
            now + Span::from_secs_f64(length),
            Action::Finish { match_id: record.id.clone(), gap },
        );
    }

    /// A player walks out, and the game may ask for someone to take the seat.
    pub(super) fn leave(&mut self, match_id: MatchId, player: PlayerId) {
        self.truth.counts.leavers += u64::from(self.covers(&player));
        let Some(state) = self.service.engine.records.matches.get(&match_id) else { return };
        let mut wanted =
            state.backfill.as_ref().map(|open| open.wanted.clone()).unwrap_or_default();
        for (team, seats) in state.record.line_up.teams.iter().enumerate() {
            let seat = seats.players.iter().find(|seat| seat.id == player);
            wanted.extend(seat.map(|seat| Vacancy { team, role: seat.role.clone() }));
        }
        let left = vec![player];
        let request = BackfillRequest { wanted, left: left.clone(), timeout: None };
        if !(self.scenario.asks_for_backfill()
            && self.service.run(&OpenBackfill { match_id: match_id.clone(), request }).is_ok())
        {
            let left =
                self.service.run(&Leave { match_id, players: left, sender: Sender::Backend });
            debug_assert!(left.is_ok(), "{left:?}");
        }
    }

    pub(super) fn finish(&mut self, match_id: &MatchId, gap: Points) {
        let Some(state) = self.service.engine.records.matches.get(match_id) else { return };
        let outcomes = self.game.play(&self.skills(&state.record));
        let results = self.population.conduct.results;
        let mut result = ResultRequest {
            ranks: Some(outcomes.iter().map(|team| team.rank).collect()),
            scores: (results != Results::Ranks)
                .then(|| outcomes.iter().map(|team| team.score).collect()),
            ..ResultRequest::default()
        };
        if results == Results::Stats {
            let stats = outcomes.into_iter().flat_map(|team| team.stats);
            let report = |(seat, stats): (&Seat, _)| PlayerReport {
                stats,
                ..PlayerReport::new(seat.id.clone())
            };
            result.players = state.record.line_up.seats().zip(stats).map(report).collect();
        }
        let reported = self.service.run(&Finish { match_id: match_id.clone(), result });
        debug_assert!(reported.is_ok(), "{reported:?}");

        let Some(record) = self.service.engine.forget_match(match_id) else { return };
        let lopsided = self.game.win_chance(gap) > self.population.churn.lopsided;
        if self.covers_match(&record) {
            self.truth.play(gap, self.game.win_chance(gap), lopsided);
        }
        let seats = record.line_up.seats().filter(|seat| seat.stand_in.is_none());
        let places = seats.filter_map(|seat| place_of(&seat.id));
        let handicap_kept = libm::exp2(-1.0 / self.population.newcomers.half_life_games);
        for place in places.clone() {
            let person = &mut self.people.all[place];
            person.games += 1;
            person.handicap *= handicap_kept;
            person.lopsided_run = if lopsided { person.lopsided_run + 1 } else { 0 };
            if person.lopsided_run >= self.population.churn.run {
                (person.lopsided_run, person.had_bad_run_today) = (0, true);
            }
        }
        for place in places {
            if self.people.all[place].session.size > 0 {
                self.carry_on(place);
            }
        }
    }

    /// The true skill that each seat brings, team by team.
    fn skills(&self, record: &MatchRecord) -> Vec<Vec<Points>> {
        let Self { population, people, .. } = self;
        let skill = |seat: &Seat| {
            let place = place_of(&seat.id).filter(|_| seat.stand_in != Some(StandIn::Bot));
            let Some(person) = place.and_then(|place| people.all.get(place)) else {
                return seat.rating;
            };
            let advantages = population.parties.advantage.iter();
            let advantage = advantages.take(seat.party_size as usize).next_back().unwrap_or(&0.0);
            let off_role = if seat.off_role { population.roles.off_role_penalty } else { 0.0 };
            let absence = if record.left.contains(&seat.id) { LEAVER_WEAKNESS } else { 0.0 };
            person.skill() + advantage - off_role - absence * population.skill.luck
        };
        record.line_up.teams.iter().map(|team| team.players.iter().map(skill).collect()).collect()
    }
}
