//! Drives the real matcher and the real ladder from a virtual clock.

mod agenda;
mod cast;
mod days;
mod dice;
mod game;
mod sessions;
mod truth;
mod wishes;

use evenmatch_engine::observe;
use evenmatch_ladder::{Edge, Imported, Ladder};
use evenmatch_matcher::{Match, Queue};
use evenmatch_telemetry::{Alert, AlertKind, Fact, Health, Report};
use evenmatch_terms::{Span, Time};

use self::agenda::Agenda;
use self::cast::{Cast, Presence, id_of};
use self::dice::{Dice, Purpose};
pub use self::truth::Truth;
use self::truth::TruthTally;
use self::wishes::Wishes;
use crate::{Population, Progress, Scenario};

/// Those who have a rating on the first day are taken to have earned it in this many games.
const EARLIER_GAMES: u32 = 100;
const CENSUS_HOURS: i64 = 6;

struct World<'a> {
    scenario: &'a Scenario,
    population: &'a Population,
    matcher: Queue,
    ladder: Ladder,
    edge: Edge,

    cast: Cast,
    wishes: Wishes<'a>,
    dice: Dice,
    agenda: Agenda,
    /// The share of a newcomer's handicap that is left after a game.
    handicap_kept: f64,
    playing: Vec<Match>,
    /// The places in `playing` whose match has ended.
    vacant: Vec<u32>,
    next_tick: Time,

    health: Health,
    truth: TruthTally,
    season_opened: Time,
    /// What the tiers raised at the end of the last season in which they raised anything.
    past_alert: Option<Alert>,
}

pub(crate) fn run(scenario: &Scenario, progress: Progress) -> (Report, Truth) {
    let mut world = World::new(scenario);
    for day in 0..scenario.days() {
        world.agenda.plan(days::plan(scenario, &mut world.cast, day));
        for hour in 1..=24 {
            world.ladder.upkeep(scenario.day_starts(day) + Span::from_hours(hour - 1));
            // An hour ends just short of the next, so that a season's last census precedes its reset.
            let end = scenario.day_starts(day) + Span::from_hours(hour) - Span::from_millis(1);
            world.run_until(end);
            if hour % CENSUS_HOURS == 0 {
                world.count(end);
            }
            progress(1.0 / f64::from(scenario.days() * 24));
        }
    }
    world.conclude()
}

impl<'a> World<'a> {
    fn new(scenario: &'a Scenario) -> Self {
        let (population, start) = (&scenario.population, scenario.day_starts(0));
        let mut world = Self {
            scenario,
            population,
            matcher: scenario.rules.matcher(),
            ladder: Ladder::new(&scenario.ladder, start),
            edge: scenario.rules.edge(),
            cast: Cast::new(scenario),
            wishes: Wishes::new(population, scenario.rules.config()),
            dice: Dice::new(scenario.seed, Purpose::Play),
            agenda: Agenda::default(),
            handicap_kept: libm::exp2(-1.0 / population.newcomers.half_life_games),
            playing: Vec::new(),
            vacant: Vec::new(),
            next_tick: start,
            health: Health::default(),
            truth: TruthTally::default(),
            season_opened: start,
            past_alert: None,
        };
        let deviation = Some(population.skill.rating_error.max(1.0));
        for (place, person) in world.cast.people.iter().enumerate() {
            if let Some(rating) = person.first_rating {
                world.ladder.import(
                    Imported::new(id_of(place), rating.into(), deviation, Some(EARLIER_GAMES)),
                    start,
                );
            }
        }
        world.ladder.upkeep(start);
        world.count(start);
        world
    }

    fn run_until(&mut self, end: Time) {
        let tick = self.scenario.rules.config().tick;
        loop {
            let due = self.next_tick.min(end);
            while let Some((at, step)) = self.agenda.take_due(due) {
                self.take(step, at);
            }
            if self.next_tick > end {
                return;
            }
            if self.matcher.is_empty() {
                // Nothing can come of a tick until somebody does something.
                let idle = self.agenda.next_time().map_or(end, |next| next.min(end)) - due;
                self.next_tick += tick * (idle.millis() / tick.millis());
                self.next_tick = self.next_tick.max(due + tick);
            } else {
                self.tick(due);
                self.next_tick += tick;
            }
        }
    }

    fn count(&mut self, now: Time) {
        let census = observe::census(now, &self.scenario.rules.ladder, &self.ladder.census());
        if std::mem::replace(&mut self.season_opened, census.season_opened) != census.season_opened
        {
            self.truth.open_season();
            let mut alerts = self.health.report(&self.scenario.config.alerts).alerts.into_iter();
            let of_tiers = alerts.find(|alert| alert.kind == AlertKind::TopTiers);
            self.past_alert = of_tiers.or(self.past_alert.take());
        }
        self.health.record(&Fact::Census(census));
    }

    fn conclude(mut self) -> (Report, Truth) {
        let mut report = self.health.report(&self.scenario.config.alerts);
        if report.alerts.iter().all(|alert| alert.kind != AlertKind::TopTiers) {
            report.alerts.splice(0..0, self.past_alert.take());
        }
        let end = self.scenario.day_starts(self.scenario.days()) - Span::from_millis(1);
        let people = self.cast.people.iter().enumerate();
        let active = people.filter(|(_, one)| one.games > 0 && one.presence != Presence::Gone);
        let rating = |place| self.ladder.matchable(&id_of(place), end).skill.rating();
        let errors: Vec<_> = active.map(|(place, one)| rating(place) - one.skill()).collect();
        (report, self.truth.conclude(self.cast.people.len(), &errors))
    }
}
