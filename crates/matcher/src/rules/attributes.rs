//! Whether a group of players satisfies the rules on attributes.

use std::hash::BuildHasher;

use evenmatch_terms::{Name, Span};
use foldhash::quality::FixedState;

use super::{Rules, ceiling};
use crate::{AttributeRule, AttributeTest, ByName, Player, Scope, Ticket, Value};

/// A player, with the ticket whose attributes they fall back on.
#[derive(Clone, Copy)]
pub(crate) struct Holder<'a> {
    ticket: &'a Ticket,
    player: &'a Player,
}

impl<'a> Holder<'a> {
    pub(crate) fn new(ticket: &'a Ticket, member: usize) -> Self {
        Self { ticket, player: &ticket.players[member] }
    }

    pub(crate) fn all_of(ticket: &'a Ticket) -> impl Iterator<Item = Self> + Clone {
        ticket.players.iter().map(move |player| Self { ticket, player })
    }

    pub(super) fn given(self, name: &str) -> Option<&'a Value> {
        self.player.attributes.get(name).or_else(|| self.ticket.attributes.get(name))
    }

    pub(crate) fn value(self, rule: &'a AttributeRule) -> Option<&'a Value> {
        self.given(&rule.name).or(rule.default.as_ref())
    }
}

/// One item of a value. Any value is a set of these.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Item<'a> {
    Flag(bool),
    Number(u64),
    Word(&'a Name),
}

fn items(value: &Value) -> impl Iterator<Item = Item<'_>> {
    let (one, many): (_, &[Name]) = match value {
        Value::Flag(flag) => (Some(Item::Flag(*flag)), &[]),
        // Adding zero turns −0 into 0.
        Value::Number(number) => (Some(Item::Number((number + 0.0).to_bits())), &[]),
        Value::Text(word) => (Some(Item::Word(word)), &[]),
        Value::List(words) => (None, words),
    };
    one.into_iter().chain(many.iter().map(Item::Word))
}

fn has(value: &Value, item: Item<'_>) -> bool {
    items(value).any(|own| own == item)
}

impl Value {
    pub(crate) fn includes(&self, other: &Self) -> bool {
        items(other).all(|item| has(self, item))
    }
}

/// The items that all the values have, each once, in the first one's order.
fn shared<'a>(values: impl Iterator<Item = &'a Value> + Clone) -> impl Iterator<Item = Item<'a>> {
    let first = values.clone().next().into_iter();
    let distinct = first.flat_map(|first| {
        let is_new = |(place, item): &(usize, Item)| !items(first).take(*place).any(|i| i == *item);
        items(first).enumerate().filter(is_new).map(|(_, item)| item)
    });
    distinct.filter(move |item| values.clone().all(|value| has(value, *item)))
}

impl AttributeRule {
    /// Whether the rule can be judged before players have their teams.
    pub(crate) fn is_match_wide(&self) -> bool {
        self.per == Scope::Match && self.side.is_none()
    }

    /// Whether the rule holds for `players`, or still could with `missing` more of them.
    /// `askers` are those whose `asked_in` they must meet.
    pub(crate) fn holds<'a>(
        &'a self,
        players: impl Iterator<Item = Holder<'a>> + Clone,
        askers: impl Iterator<Item = Holder<'a>> + Clone,
        waited: Span,
        missing: usize,
    ) -> bool {
        if self.until.is_some_and(|until| waited >= until) {
            return true;
        }
        let mut values = players.filter_map(|player| player.value(self));
        let mut numbers = values.clone().filter_map(Value::number);
        let mut asked = askers.filter_map(|asker| asker.given(self.asked_in.as_ref()?));
        let (min, max) = (self.min.unwrap_or(f64::MIN), self.max.unwrap_or(f64::MAX));
        let Some(first) = values.clone().next() else {
            return self.rule != AttributeTest::Count || missing as f64 >= min;
        };
        match self.rule {
            AttributeTest::Equal => values.all(|v| v.includes(first) && first.includes(v)),
            AttributeTest::Overlap => shared(values).count() as f64 >= self.min.unwrap_or(1.0),
            AttributeTest::Distinct => {
                let distinct = |value| shared(std::iter::once(value));
                let mut all: Vec<Item> = values.flat_map(distinct).collect();
                all.sort_unstable();
                all.is_sorted_by(|a, b| a != b)
            }
            AttributeTest::Within => {
                let lowest = numbers.clone().fold(f64::MAX, f64::min);
                numbers.all(|number| number - lowest <= ceiling(&self.distance, waited))
            }
            AttributeTest::Count => {
                let holds = |value: &&Value| self.value.iter().all(|one| value.includes(one));
                let count = values.filter(holds).count();
                count as f64 <= max && (count + missing) as f64 >= min
            }
            AttributeTest::Range => numbers.all(|number| (min..=max).contains(&number)),
            AttributeTest::Accepted => {
                values.all(|value| items(value).any(|i| asked.clone().all(|list| has(list, i))))
            }
            AttributeTest::AtLeast => {
                let mean = numbers.clone().sum::<f64>() / numbers.count() as f64;
                missing > 0 || asked.all(|least| least.number().is_none_or(|least| mean >= least))
            }
        }
    }

    /// The value that these players play with, by the wishes of the first if they have none in common.
    fn agreed<'a>(&'a self, players: impl Iterator<Item = Holder<'a>> + Clone) -> Option<Value> {
        let values = players.filter_map(|player| player.value(self));
        let first = values.clone().next()?;
        let places = |item: &Item| -> usize {
            values.clone().filter_map(|value| items(value).position(|own| own == *item)).sum()
        };
        match (self.rule, shared(values.clone()).min_by_key(places).or(items(first).next())) {
            (AttributeTest::Overlap, Some(Item::Word(word))) => Some(Value::Text(word.clone())),
            (AttributeTest::Overlap | AttributeTest::Equal, _) => Some(first.clone()),
            _ => None,
        }
    }
}

impl Rules {
    /// The first match-wide rule that these players break, even with `missing` more of them.
    pub(crate) fn broken_rule<'a>(
        &'a self,
        players: impl Iterator<Item = Holder<'a>> + Clone,
        waited: Span,
        missing: usize,
    ) -> Option<&'a AttributeRule> {
        let mut rules = self.config.attributes.iter().filter(|rule| rule.is_match_wide());
        rules.find(|rule| !rule.holds(players.clone(), players.clone(), waited, missing))
    }

    pub(crate) fn agreed_values<'a>(
        &'a self,
        players: impl Iterator<Item = Holder<'a>> + Clone,
    ) -> ByName<Value> {
        let rules = self.config.attributes.iter().filter(|rule| rule.is_match_wide());
        rules.filter_map(|rule| Some((rule.name.clone(), rule.agreed(players.clone())?))).collect()
    }

    /// Tickets in different partitions differ in a value that must always be equal.
    pub(crate) fn partition(&self, ticket: &Ticket) -> u64 {
        self.partition_of(|rule| Holder::new(ticket, 0).value(rule))
    }

    pub(crate) fn partition_of<'a>(
        &'a self,
        value: impl Fn(&'a AttributeRule) -> Option<&'a Value>,
    ) -> u64 {
        let divides = |rule: &&AttributeRule| {
            rule.rule == AttributeTest::Equal && rule.is_match_wide() && rule.until.is_none()
        };
        self.config.attributes.iter().filter(divides).fold(0, |partition, rule| {
            let hashes = shared(value(rule).into_iter())
                .map(|item| FixedState::default().hash_one((partition, item)));
            hashes.fold(partition, u64::wrapping_add)
        })
    }
}
