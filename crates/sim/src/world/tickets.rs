//! What a synthetic player writes on a ticket: roles, latencies and attributes.

use std::collections::BTreeMap;

use evenmatch_matcher::{AttributeRule, AttributeTest, ByName, Player, QueueConfig, Value};
use evenmatch_terms::Name;

use super::people::{People, Person, id_of};
use crate::population::{Observed, Population};
use crate::scenario::Scenario;

const ANY: Name = Name::literal("any");
/// Enough for no two players of a match to need the same one.
const DISTINCT_VALUES: u64 = 2000;

pub(super) struct TicketWriter<'a> {
    population: &'a Population,
    minds_latency: bool,
    attributes: BTreeMap<Name, AttributeValues>,
}

struct AttributeValues {
    values: Vec<Value>,
    /// Whether friends hold the same value.
    shared: bool,
}

impl<'a> TicketWriter<'a> {
    pub(super) fn new(scenario: &'a Scenario) -> Self {
        let (population, queue) = (&scenario.population, scenario.rules.config());
        let mut attributes = BTreeMap::new();
        for rule in &queue.attributes {
            let alike = queue.attributes.iter().filter(|other| other.name == rule.name);
            let Some(rule) = alike.max_by_key(|rule| strictness(rule.rule)) else { continue };
            let listed = population.attributes.get(&rule.name).cloned();
            let values = listed.unwrap_or_else(|| acceptable_values(rule, queue));
            let shared = !matches!(rule.rule, AttributeTest::Distinct | AttributeTest::Count);
            attributes.insert(rule.name.clone(), AttributeValues { values, shared });
        }
        for (name, values) in &population.attributes {
            attributes
                .entry(name.clone())
                .or_insert(AttributeValues { values: values.clone(), shared: true });
        }
        let minds_latency =
            queue.require_latency || queue.limits.latency.is_some() || queue.costs.latency > 0.0;
        let minds_latency = minds_latency || scenario.region.is_some();
        Self { population, minds_latency, attributes }
    }

    /// The recorded player whom this person copies, in a population that was learned.
    pub(super) fn recorded(&self, person: &Person) -> Option<(&'a Observed, &'a Player)> {
        let (observed, (ticket, member)) = (self.population.observed.as_ref()?, person.recorded?);
        let tickets = &observed.regions[usize::from(person.region)].tickets;
        Some((observed, &tickets[usize::from(ticket)][usize::from(member)]))
    }

    pub(super) fn of(&self, people: &People, place: usize, in_party: bool) -> Player {
        let person = &people.all[place];
        if let Some((observed, recorded)) = self.recorded(person) {
            return copy(recorded, person, place, observed.ratings_move);
        }
        let mut player = Player::new(id_of(place));
        let roles = person.roles.iter().flatten();
        player.roles.extend(roles.map(|role| people.roles[usize::from(*role)].clone()));
        if !player.roles.is_empty() && (in_party || person.takes_any_role) {
            player.roles.push(ANY);
        }
        if self.minds_latency {
            let routes = self.population.regions[usize::from(person.region)].latency.iter();
            let last_mile = f64::from(person.last_mile);
            player.latency = routes.map(|(to, millis)| (to.clone(), millis + last_mile)).collect();
        }
        if !self.attributes.is_empty() {
            let held = self.attributes.iter().map(|(name, AttributeValues { values, shared })| {
                let pick = if *shared { usize::from(person.attribute_seed) } else { place };
                (name.clone(), values[pick % values.len()].clone())
            });
            player.attributes = held.collect();
        }
        player
    }
}

/// A recorded player's ticket. Their skill is left to the ladder if it came from one that rated them.
fn copy(recorded: &Player, person: &Person, place: usize, ratings_move: bool) -> Player {
    let mut player = recorded.clone();
    player.id = id_of(place);
    if ratings_move && player.games.is_some() {
        (player.rating, player.deviation, player.games) = (None, None, None);
        (player.extra_window, player.role_ratings) = (None, ByName::default());
    } else if let Some((old, new)) = player.rating.zip(person.first_rating.map(f64::from)) {
        let moved = recorded.role_ratings.iter().map(|(role, own)| (role.clone(), own + new - old));
        (player.rating, player.role_ratings) = (Some(new), moved.collect());
    }
    player
}

/// Of several rules on one attribute, the one that accepts the fewest values decides them.
fn strictness(test: AttributeTest) -> u8 {
    match test {
        AttributeTest::Range => 4,
        AttributeTest::Count => 3,
        AttributeTest::Distinct => 2,
        AttributeTest::Within | AttributeTest::AtLeast => 1,
        _ => 0,
    }
}

fn acceptable_values(rule: &AttributeRule, queue: &QueueConfig) -> Vec<Value> {
    let word = |number| Name::numbered("value", number);
    match rule.rule {
        AttributeTest::Range => vec![Value::Number(rule.min.or(rule.max).unwrap_or(0.0))],
        AttributeTest::Within | AttributeTest::AtLeast => vec![Value::Number(0.0)],
        AttributeTest::Distinct => (0..DISTINCT_VALUES).map(word).map(Value::Text).collect(),
        AttributeTest::Overlap => {
            vec![Value::List((0..rule.min.unwrap_or(1.0).max(1.0) as u64).map(word).collect())]
        }
        AttributeTest::Count => {
            let seats = match rule.per {
                evenmatch_matcher::Scope::Team => queue.largest_team(),
                _ => queue.match_size(),
            };
            let least = rule.min.unwrap_or(0.0);
            let holders = least.midpoint(rule.max.unwrap_or(seats as f64)).floor().max(least);
            let held = |seat: usize| rule.value.clone().filter(|_| (seat as f64) < holders);
            (0..seats).map(|seat| held(seat).unwrap_or(Value::Text(word(0)))).collect()
        }
        _ => vec![rule.default.clone().unwrap_or(Value::Text(word(0)))],
    }
}
