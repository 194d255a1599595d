//! Short ways to state facts.

use evenmatch_telemetry::{
    Census, Fact, Finisher, Formed, Health, Period, Rated, Report, Settings, TierCount, Waiter,
};
use evenmatch_terms::{Name, PlayerId, Span, Time};

pub(crate) const DUEL: Name = Name::literal("duel");

pub(crate) fn waiter(id: u64, rating: f64, waited_secs: i64) -> Waiter {
    let waited = Span::from_secs(waited_secs);
    Waiter { id: PlayerId::numbered("p", id), rating, deviation: 0.0, role: None, waited }
}

pub(crate) fn formed(at: Time, players: Vec<Waiter>) -> Formed {
    Formed {
        at,
        queue: DUEL,
        region: None,
        quality: 1.0,
        favourite: Some(0.5),
        spread: 0.0,
        evenness: None,
        players,
    }
}

pub(crate) fn finisher(id: u64, team: usize, rating: f64, won: bool) -> Finisher {
    let (id, score) = (PlayerId::numbered("p", id), f64::from(u8::from(won)));
    Finisher { id, team, rating, role: None, party_size: 1, score, predicted: 0.5, placed: false }
}

pub(crate) fn rated(players: Vec<Finisher>) -> Fact {
    let (at, queue) = (Time::ZERO, Some(DUEL));
    Fact::Rated(Rated { at, queue, ladder: DUEL, region: None, teams: 2, players })
}

/// A ladder of so many players, of whom `masters` are in a tier meant for 5%.
pub(crate) fn census(day: i64, players: u64, masters: u64) -> Census {
    let mut census = Census::new(Time::ZERO + Span::from_days(day), DUEL, Time::ZERO);
    census.players = players;
    census.mean_rating = 1500.0;
    census.tiers = vec![
        TierCount::new(Name::literal("Gold"), players - masters, 0.95),
        TierCount::new(Name::literal("Master"), masters, 0.05),
    ];
    census
}

pub(crate) fn report_of(facts: impl IntoIterator<Item = Fact>) -> Report {
    let mut health = Health::default();
    facts.into_iter().for_each(|fact| health.record(&fact));
    health.report(&Settings::default(), Period::default())
}
