//! The ladder and the health report, kept one shift ahead of play.
//!
//! A match's result is drawn when it begins, and it lasts at least two shifts. So it can be rated
//! on another thread before its players need their new ratings, and the threads' timing changes
//! nothing.

use std::collections::BTreeMap;

use evenmatch_engine::{observe, result_of};
use evenmatch_ladder::{Edge, Imported, Ladder, Matchable};
use evenmatch_matcher::Match;
use evenmatch_telemetry::{Alert, AlertKind, Fact, Health, Report, Unmatched};
use evenmatch_terms::{Span, Time};

use super::cast::{Cast, id_of, place_of};
use super::shifts::Shifts;
use crate::Scenario;

/// Those who have a rating on the first day are taken to have earned it in this many games.
const EARLIER_GAMES: u32 = 100;
const CENSUS_HOURS: i64 = 6;

/// What has happened since the last post, and who will come online in a later shift.
#[derive(Default)]
pub(super) struct Post {
    pub(super) begun: Vec<Game>,
    pub(super) turned_away: Vec<Unmatched>,
    pub(super) shift: i64,
    pub(super) arriving: Vec<usize>,
}

pub(super) struct Game {
    pub(super) line_up: Match,
    pub(super) ranks: Vec<u32>,
    pub(super) began: Time,
    pub(super) ends: Time,
}

/// The people who finish a match or come online in a shift, as the ladder then knows them.
pub(super) type Ratings = Vec<(usize, Matchable)>;

pub(super) struct Books<'a> {
    scenario: &'a Scenario,
    shifts: Shifts,
    ladder: Ladder,
    edge: Edge,
    health: Health,
    /// By the shift in which they end.
    playing: BTreeMap<i64, Vec<Game>>,
    hours_passed: i64,
    pub(super) seasons: u32,
    season_opened: Time,
    /// What the tiers raised at the end of the last season in which they raised anything.
    past_alert: Option<Alert>,
}

impl<'a> Books<'a> {
    pub(super) fn open(scenario: &'a Scenario, cast: &Cast) -> Self {
        let start = scenario.day_starts(0);
        let mut ladder = Ladder::new(&scenario.ladder, start);
        let deviation = Some(scenario.population.skill.rating_error.max(1.0));
        for (place, person) in cast.people.iter().enumerate() {
            if let Some(rating) = person.first_rating {
                let games = Some(EARLIER_GAMES);
                ladder.import(Imported::new(id_of(place), rating.into(), deviation, games), start);
            }
        }
        ladder.upkeep(start);
        let mut books = Self {
            scenario,
            shifts: Shifts::of(scenario),
            ladder,
            edge: scenario.rules.edge(),
            health: Health::default(),
            playing: BTreeMap::new(),
            hours_passed: 0,
            seasons: 1,
            season_opened: start,
            past_alert: None,
        };
        books.count(start);
        books
    }

    pub(super) fn known(&self, person: usize, now: Time) -> Matchable {
        self.ladder.matchable(&id_of(person), now)
    }

    pub(super) fn settle(&mut self, post: Post) -> Ratings {
        let mut turned_away = post.turned_away.into_iter().peekable();
        for game in post.begun {
            while let Some(ticket) = turned_away.next_if(|ticket| ticket.at <= game.began) {
                self.health.record(&Fact::Unmatched(ticket));
            }
            let formed = observe::formed(game.began, &self.scenario.rules.name, &game.line_up);
            self.health.record(&Fact::Formed(formed));
            if game.ends <= self.shifts.last_moment {
                self.playing.entry(self.shifts.at(game.ends)).or_default().push(game);
            }
        }
        turned_away.for_each(|ticket| self.health.record(&Fact::Unmatched(ticket)));

        let games = self.playing.remove(&post.shift).unwrap_or_default();
        let mut in_order: Vec<&Game> = games.iter().collect();
        in_order.sort_by_key(|game| game.ends);
        let mut ratings = Ratings::with_capacity(2 * games.len() + post.arriving.len());
        for game in in_order {
            self.rate(game);
            let people = game.line_up.seats().filter(|seat| seat.stand_in.is_none());
            ratings.extend(people.filter_map(|seat| {
                Some((place_of(&seat.id)?, self.ladder.matchable(&seat.id, game.ends)))
            }));
        }
        let now = self.shifts.end_of(post.shift);
        self.pass_time(now);
        ratings.extend(post.arriving.into_iter().map(|person| (person, self.known(person, now))));
        ratings
    }

    pub(super) fn close(&mut self) -> Report {
        self.count(self.shifts.last_moment);
        let mut report = self.health.report(&self.scenario.config.alerts);
        if report.alerts.iter().all(|alert| alert.kind != AlertKind::TopTiers) {
            report.alerts.splice(0..0, self.past_alert.take());
        }
        report
    }

    fn rate(&mut self, game: &Game) {
        self.pass_time(game.ends);
        let (rules, result) = (&self.scenario.rules, result_of(&game.line_up, &game.ranks));
        let changes = &self.ladder.record(&result, game.ends, &self.edge).changes;
        let mut fact = observe::rated(game.ends, &rules.ladder, &result, changes);
        (fact.queue, fact.region) = (Some(rules.name.clone()), game.line_up.region.clone());
        self.health.record(&Fact::Rated(fact));
    }

    fn pass_time(&mut self, now: Time) {
        loop {
            let hour = self.scenario.day_starts(0) + Span::from_hours(self.hours_passed + 1);
            if hour > now {
                return;
            }
            self.hours_passed += 1;
            if self.hours_passed % CENSUS_HOURS == 0 {
                // Just short of the hour, so that a season's last census precedes its reset.
                self.count(hour - Span::from_millis(1));
            }
            self.ladder.upkeep(hour);
        }
    }

    fn count(&mut self, now: Time) {
        let census = observe::census(now, &self.scenario.rules.ladder, &self.ladder.census());
        if self.season_opened != census.season_opened {
            self.season_opened = census.season_opened;
            self.seasons += 1;
            let mut alerts = self.health.report(&self.scenario.config.alerts).alerts.into_iter();
            let of_tiers = alerts.find(|alert| alert.kind == AlertKind::TopTiers);
            self.past_alert = of_tiers.or(self.past_alert.take());
        }
        self.health.record(&Fact::Census(census));
    }
}
