//! What a server's jobs do for the ladder, and the figures at the end.

use evenmatch_engine::observe;
use evenmatch_ladder::{Imported, Ladder};
use evenmatch_telemetry::{AlertKind, Fact, Period, Report};
use evenmatch_terms::{Span, Time};

use super::people::{Presence, id_of};
use super::state::World;
use super::truth::Truth;

/// Those who have a rating on the first day are taken to have earned it in this many games.
const EARLIER_GAMES: u32 = 100;
const CENSUS_HOURS: i64 = 6;
const INSTANT: Span = Span::from_millis(1);

impl World<'_> {
    /// Gives the first players their ratings.
    pub(super) fn open_ladder(&mut self) {
        let (start, usual_error) =
            (self.service.now(), self.population.skill.rating_error.max(1.0));
        for place in 0..self.people.all.len() {
            let person = &self.people.all[place];
            let Some(rating) = person.first_rating else { continue };
            let recorded = self.ticket_writer.recorded(person).map(|(_, player)| player);
            let deviation = recorded.and_then(|player| player.deviation).unwrap_or(usual_error);
            let games = recorded.and_then(|player| player.games).unwrap_or(EARLIER_GAMES);
            let imported =
                Imported::new(id_of(place), rating.into(), Some(deviation.max(1.0)), Some(games));
            self.ladder().import(imported, start);
        }
        self.ladder().upkeep(start);
        self.truth.counts.seasons = 1;
        self.take_census(start);
    }

    /// Runs at the end of each hour, and of the simulation.
    pub(super) fn maintain_ladder(&mut self, hours: i64, now: Time) {
        let is_over = now == self.scenario.end();
        if is_over || hours % CENSUS_HOURS == 0 {
            // Just short of the hour, so that a season's last census precedes its reset.
            self.take_census(now - INSTANT);
        }
        if !is_over {
            self.ladder().upkeep(now);
        }
    }

    pub(super) fn conclude(self) -> (Report, Truth) {
        let mut report = self.report();
        if report.alerts.iter().all(|alert| alert.kind != AlertKind::TopTiers) {
            report.alerts.splice(0..0, self.past_alert);
        }
        let (ladder, end) =
            (&self.service.engine.ladders[&self.scenario.rules.ladder], self.scenario.end());
        let people = self.people.all.iter().enumerate().filter(|(_, person)| !person.is_elsewhere);
        let active =
            people.clone().filter(|(_, one)| one.games > 0 && one.presence != Presence::Gone);
        let rating = |place| ladder.matchable(&id_of(place), end).skill.rating();
        let errors: Vec<_> = active.map(|(place, one)| rating(place) - one.skill()).collect();
        (report, self.truth.conclude(people.count(), &errors))
    }

    fn report(&self) -> Report {
        self.observer.health.report(&observe::settings(&self.scenario.config), Period::default())
    }

    fn ladder(&mut self) -> &mut Ladder {
        let ladder = self.service.engine.ladders.get_mut(&self.scenario.rules.ladder);
        ladder.expect("the engine opens each queue's ladder")
    }

    fn take_census(&mut self, now: Time) {
        let census = observe::census(now, &self.scenario.rules.ladder, &self.ladder().census());
        if self.season_opened != census.season_opened {
            self.season_opened = census.season_opened;
            self.truth.counts.seasons += 1;
            let of_tiers =
                self.report().alerts.into_iter().find(|alert| alert.kind == AlertKind::TopTiers);
            self.past_alert = of_tiers.or(self.past_alert.take());
        }
        self.observer.health.record(&Fact::Census(census));
    }
}
