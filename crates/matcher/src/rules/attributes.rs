//! Whether a group of players satisfies the rules on attributes.

use std::hash::BuildHasher;
use std::ops::Deref;

use evenmatch_terms::Span;
use foldhash::quality::FixedState;
use smallvec::SmallVec;

use super::held::{Held, Holder, Item, Items, intersect};
use super::{Rules, ceiling};
use crate::{AttributeRule, AttributeTest, ByName, Scope, Ticket, Value};

/// An attribute rule, and where a [`Holder`] keeps its value.
#[derive(Debug)]
pub(crate) struct Rule {
    config: AttributeRule,
    pub(super) place: usize,
    /// The items of its `value`.
    counted: Items,
}

impl Deref for Rule {
    type Target = AttributeRule;

    fn deref(&self) -> &AttributeRule {
        &self.config
    }
}

impl Rule {
    pub(super) fn new(place: usize, config: &AttributeRule) -> Self {
        let counted = config.value.as_ref().map(Value::items).unwrap_or_default();
        Self { config: config.clone(), place, counted }
    }

    /// Whether the rule can be judged before players have their teams.
    pub(crate) fn is_match_wide(&self) -> bool {
        self.per == Scope::Match && self.side.is_none()
    }

    /// Whether the rule holds for `players`, or still could with `missing` more of them.
    /// `askers` are those whose `asked_in` they must meet.
    pub(crate) fn holds<'a>(
        &self,
        players: impl Iterator<Item = Holder<'a>> + Clone,
        askers: impl Iterator<Item = Holder<'a>> + Clone,
        waited: Span,
        missing: usize,
    ) -> bool {
        if self.until.is_some_and(|until| waited >= until) {
            return true;
        }
        let mut values = players.map(|player| &player[self.place]).filter(|held| held.is_given);
        let mut numbers = values.clone().filter_map(|held| held.number);
        let mut asked = askers.filter_map(|asker| asker[self.place].asked.as_deref());
        let (min, max) = (self.min.unwrap_or(f64::MIN), self.max.unwrap_or(f64::MAX));
        let Some(first) = values.clone().next() else {
            return self.rule != AttributeTest::Count || missing as f64 >= min;
        };
        match self.rule {
            AttributeTest::Equal => values.all(|held| held.items == first.items),
            AttributeTest::Overlap => overlap(values, self.min.unwrap_or(1.0)),
            AttributeTest::Distinct => {
                let mut all: Vec<Item> = values.flat_map(|held| &held.items).copied().collect();
                all.sort_unstable();
                all.is_sorted_by(|a, b| a != b)
            }
            AttributeTest::Within => {
                let lowest = numbers.clone().fold(f64::MAX, f64::min);
                numbers.all(|number| number - lowest <= ceiling(&self.distance, waited))
            }
            AttributeTest::Count => {
                let holds = |held: &&Held| self.counted.iter().all(|item| held.has(*item));
                let count = values.filter(holds).count();
                count as f64 <= max && (count + missing) as f64 >= min
            }
            AttributeTest::Range => numbers.all(|number| (min..=max).contains(&number)),
            AttributeTest::Accepted => {
                let mut lists = asked.filter(|list| !list.is_any);
                let Some(first) = lists.next() else { return true };
                let mut accepted = SmallVec::<[Item; 100]>::from_slice(&first.items);
                lists.for_each(|list| intersect(&mut accepted, &list.items));
                values
                    .all(|held| held.items.iter().any(|item| accepted.binary_search(item).is_ok()))
            }
            AttributeTest::AtLeast => {
                let mean = numbers.clone().sum::<f64>() / numbers.count() as f64;
                missing > 0 || asked.all(|least| least.number.is_none_or(|least| mean >= least))
            }
        }
    }

    /// Whether the player could join a match that has agreed on this value.
    pub(crate) fn goes_with(&self, player: Holder<'_>, agreed: &Value) -> bool {
        agreed.items().into_iter().all(|item| player[self.place].accepts(item))
    }

    fn divides_the_queue(&self) -> bool {
        self.rule == AttributeTest::Equal && self.is_match_wide() && self.until.is_none()
    }
}

fn overlap<'a>(values: impl Iterator<Item = &'a Held>, fewest: f64) -> bool {
    let mut lists = values.filter(|held| !held.is_any);
    let Some(first) = lists.next() else { return true };
    let mut shared = SmallVec::<[Item; 100]>::from_slice(&first.items);
    shared.len() as f64 >= fewest
        && lists.all(|list| {
            intersect(&mut shared, &list.items);
            shared.len() as f64 >= fewest
        })
}

impl Rules {
    /// What each player of the ticket brings to each rule, one player after another.
    pub(crate) fn held_by(&self, ticket: &Ticket) -> Box<[Held]> {
        let rules = self.attributes.len();
        let mut all = vec![Held::default(); rules * ticket.players.len()];
        for rule in self.attributes.iter() {
            let places = all.iter_mut().skip(rule.place).step_by(rules);
            places.zip(rule.held_by(ticket)).for_each(|(place, held)| *place = held);
        }
        all.into()
    }

    /// The first match-wide rule that these players break, even with `missing` more of them.
    pub(crate) fn broken_rule<'a>(
        &self,
        players: impl Iterator<Item = Holder<'a>> + Clone,
        waited: Span,
        missing: usize,
    ) -> Option<&Rule> {
        let mut rules = self.attributes.iter().filter(|rule| rule.is_match_wide());
        rules.find(|rule| !rule.holds(players.clone(), players.clone(), waited, missing))
    }

    /// Tickets in different partitions differ in a value that must always be equal.
    pub(crate) fn partition(&self, player: Holder<'_>) -> u64 {
        self.partition_by(|rule| player[rule.place].items.clone())
    }

    /// The partition of the tickets that could join a match with these attributes.
    pub(crate) fn partition_of(&self, agreed: &ByName<Value>) -> u64 {
        self.partition_by(|rule| agreed.get(&rule.name).map(Value::items).unwrap_or_default())
    }

    fn partition_by(&self, items: impl Fn(&Rule) -> Items) -> u64 {
        let dividing = self.attributes.iter().filter(|rule| rule.divides_the_queue());
        dividing.fold(0, |partition, rule| FixedState::default().hash_one((partition, items(rule))))
    }
}
