//! The health report of a simulation or a replay, for all players or for one region's.

use evenmatch_engine::Event;
use evenmatch_engine::observe::{self, RegionFilter};
use evenmatch_matcher::Player;
use evenmatch_telemetry::Health;
use evenmatch_terms::{Name, Time};

pub(crate) struct Observer {
    pub(crate) health: Health,
    region: Option<(Name, RegionFilter)>,
}

impl Observer {
    pub(crate) fn new(region: Option<&Name>) -> Self {
        let region = region.map(|region| (region.clone(), RegionFilter::new(region.clone())));
        Self { health: Health::default(), region }
    }

    pub(crate) fn follow(&mut self, event: &Event, at: Time) {
        let fact = observe::fact_of(event, at).and_then(|fact| match &mut self.region {
            Some((_, filter)) => filter.narrow(fact),
            None => Some(fact),
        });
        fact.iter().for_each(|fact| self.health.record(fact));
    }

    /// Whether the report is about a ticket with these players.
    pub(crate) fn covers(&self, players: &[Player]) -> bool {
        self.region.as_ref().is_none_or(|(region, _)| observe::home_region(players) == Some(region))
    }
}
