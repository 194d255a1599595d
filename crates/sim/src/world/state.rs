//! All that a running simulation holds.

use evenmatch_engine::MatchRecord;
use evenmatch_telemetry::Alert;
use evenmatch_terms::{PlayerId, Time};

use super::agenda::Agenda;
use super::observed;
use super::people::{People, place_of};
use super::tickets::TicketWriter;
use super::truth::TruthCounter;
use crate::behaviour::Behaviour;
use crate::game::Game;
use crate::observer::Observer;
use crate::population::Population;
use crate::scenario::Scenario;
use crate::service::Service;

pub(super) struct World<'a> {
    pub(super) scenario: &'a Scenario,
    pub(super) population: &'a Population,
    pub(super) service: Service,

    pub(super) people: People,
    pub(super) ticket_writer: TicketWriter<'a>,
    pub(super) behaviour: Behaviour,
    pub(super) game: Game,
    pub(super) agenda: Agenda,

    pub(super) observer: Observer,
    pub(super) truth: TruthCounter,
    pub(super) season_opened: Time,
    /// What the tiers raised at the end of the last season in which they raised anything.
    pub(super) past_alert: Option<Alert>,
}

impl<'a> World<'a> {
    pub(super) fn new(scenario: &'a Scenario) -> Self {
        let (population, start) = (&scenario.population, scenario.day_starts(0));
        let mut agenda = Agenda::default();
        let mut people = match &population.observed {
            Some(observed) => observed::plan(scenario, observed, &mut agenda),
            None => People::generate(scenario),
        };
        let ticket_writer = TicketWriter::new(scenario);
        let observer = Observer::new(scenario.region.as_ref());
        for place in (0..people.all.len()).filter(|_| scenario.region.is_some()) {
            people.all[place].is_elsewhere =
                !observer.covers(&[ticket_writer.of(&people, place, false)]);
        }
        let service = Service::new(&scenario.config, &scenario.rules.name, start);
        Self {
            scenario,
            population,
            service: service.expect("a scenario's queue has been compiled once"),
            people,
            ticket_writer,
            behaviour: Behaviour::new(population, scenario.seed),
            game: Game::new(population, scenario.seed),
            agenda,
            observer,
            truth: TruthCounter::default(),
            season_opened: start,
            past_alert: None,
        }
    }

    /// Whether the report is about this player.
    pub(super) fn covers(&self, player: &PlayerId) -> bool {
        place_of(player).is_some_and(|place| !self.people.all[place].is_elsewhere)
    }

    pub(super) fn covers_match(&self, record: &MatchRecord) -> bool {
        record.line_up.seats().any(|seat| seat.stand_in.is_none() && self.covers(&seat.id))
    }
}
