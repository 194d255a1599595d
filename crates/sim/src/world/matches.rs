//! What synthetic players do with a match: accept or dodge it, play or leave it, and report it.

use evenmatch_engine::MatchRecord;
use evenmatch_engine::commands::{
    Accept, BackfillRequest, Decline, Finish, Leave, OpenBackfill, Sender,
};
use evenmatch_matcher::{Seat, StandIn, Vacancy};
use evenmatch_terms::{MatchId, PlayerId, Points};

use super::agenda::ScheduledAction;
use super::people::place_of;
use super::state::World;
use crate::behaviour::ReadyAnswer;
use crate::game::mean;

/// A leaver counts as weaker by this many times `skill.luck`: a duel is then all but lost.
const LEAVER_WEAKNESS: f64 = 2.0;

impl World<'_> {
    pub(super) fn plan_answer(&mut self, record: &MatchRecord) {
        let now = self.service.now();
        let (delay, answer) = self.behaviour.ready_answer(record, now);
        self.agenda.add(now + delay, ScheduledAction::Answer(record.id.clone(), answer));
    }

    pub(super) fn answer(&mut self, match_id: MatchId, answer: ReadyAnswer) {
        let sender = Sender::Backend;
        let answered = match answer {
            ReadyAnswer::Accept(players) => {
                self.service.run(&Accept { match_id, players, sender }).map(drop)
            }
            ReadyAnswer::Decline(player) => {
                self.service.run(&Decline { match_id, players: vec![player], sender }).map(drop)
            }
        };
        debug_assert!(answered.is_ok(), "{answered:?}");
    }

    pub(super) fn begin(&mut self, record: &MatchRecord) {
        let (now, length) = (self.service.now(), self.behaviour.match_length());
        for seat in record.people() {
            if let Some(after) = self.behaviour.leaves_after(length) {
                self.agenda
                    .add(now + after, ScheduledAction::Leave(record.id.clone(), seat.id.clone()));
            }
        }
        let strengths: Vec<Points> = self.skills(record).iter().map(|team| mean(team)).collect();
        let strongest = strengths.iter().copied().fold(f64::MIN, f64::max);
        let gap = strongest - strengths.iter().copied().fold(f64::MAX, f64::min);
        self.agenda.add(now + length, ScheduledAction::Finish { match_id: record.id.clone(), gap });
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
        let result = self.game.result(&state.record.line_up, &self.skills(&state.record));
        let reported = self.service.run(&Finish { match_id: match_id.clone(), result });
        debug_assert!(reported.is_ok(), "{reported:?}");

        let Some(record) = self.service.engine.forget_match(match_id) else { return };
        let lopsided = self.game.win_chance(gap) > self.population.churn.lopsided;
        if self.covers_match(&record) {
            self.truth.counts.matches += 1;
            if record.line_up.teams.len() > 1 {
                self.truth.count_contest(gap, self.game.win_chance(gap), lopsided);
            }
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
                self.play_again_or_stop(place);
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
