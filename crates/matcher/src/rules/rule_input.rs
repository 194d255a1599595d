//! A ticket's attributes as a rule sees them: defaults filled in, parties reduced, lists sorted.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::hash::BuildHasher;

use evenmatch_terms::Name;
use foldhash::HashSet;
use foldhash::quality::FixedState;
use smallvec::SmallVec;

use crate::{AttributeRule, AttributeTest, PartyValue, Player, Ticket, Value};

/// The hash of one word, number or flag.
pub(crate) type Item = u64;
/// In ascending order, each once.
pub(super) type Items = SmallVec<[Item; 2]>;

/// What one player brings to one rule.
#[derive(Clone, Debug, Default)]
pub(crate) struct RuleInput {
    pub(super) is_given: bool,
    /// Whether it has a wildcard, and so goes with any other value.
    pub(super) is_any: bool,
    pub(super) number: Option<f64>,
    pub(super) items: Items,
    /// What they ask of others, under the rule's `asked_in`.
    pub(super) asked: Option<Box<RuleInput>>,
}

/// What one player brings to each of a queue's rules.
pub(crate) type PlayerInputs<'a> = &'a [RuleInput];

impl RuleInput {
    pub(super) fn new(rule: &AttributeRule, value: Option<&Value>, asked: Option<&Value>) -> Self {
        Self {
            is_given: value.is_some(),
            is_any: value.is_some_and(|value| rule.has_wildcard(value)),
            number: value.and_then(Value::number),
            items: value.map(Value::items).unwrap_or_default(),
            asked: asked.map(|asked| Box::new(Self::new(rule, Some(asked), None))),
        }
    }

    pub(super) fn has(&self, item: Item) -> bool {
        self.items.binary_search(&item).is_ok()
    }

    pub(super) fn accepts(&self, item: Item) -> bool {
        self.is_any || self.has(item)
    }

    pub(crate) fn len(&self) -> usize {
        self.items.len()
    }
}

/// Drops from `items` what `other` lacks.
pub(super) fn intersect<const N: usize>(items: &mut SmallVec<[Item; N]>, other: &[Item]) {
    let (mut at, mut other_at, mut kept) = (0, 0, 0);
    while let (Some(&item), Some(theirs)) = (items.get(at), other.get(other_at)) {
        let order = item.cmp(theirs);
        items[kept] = if order == Ordering::Equal { item } else { items[kept] };
        kept += usize::from(order.is_eq());
        at += usize::from(order.is_le());
        other_at += usize::from(order.is_ge());
    }
    items.truncate(kept);
}

pub(crate) fn item_of(word: &str) -> Item {
    FixedState::default().hash_one(word)
}

impl Value {
    pub(crate) fn words(&self) -> &[Name] {
        match self {
            Self::Text(word) => std::slice::from_ref(word),
            Self::List(words) => words,
            _ => &[],
        }
    }

    pub(super) fn items(&self) -> Items {
        let hash = |kind: u8, bits: u64| FixedState::default().hash_one((kind, bits));
        let mut items: Items = self.words().iter().map(|word| item_of(word)).collect();
        match self {
            Self::Flag(flag) => items.push(hash(0, u64::from(*flag))),
            // Adding zero turns −0 into 0.
            Self::Number(number) => items.push(hash(1, (number + 0.0).to_bits())),
            _ => items.sort_unstable(),
        }
        items.dedup();
        items
    }
}

impl Ticket {
    /// The player's own value of an attribute, or else the ticket's.
    pub(super) fn attribute<'a>(&'a self, player: &'a Player, name: &str) -> Option<&'a Value> {
        player.attributes.get(name).or_else(|| self.attributes.get(name))
    }
}

impl AttributeRule {
    pub(super) fn own_value<'a>(
        &'a self,
        ticket: &'a Ticket,
        player: &'a Player,
    ) -> Option<&'a Value> {
        ticket.attribute(player, &self.name).or(self.default.as_ref())
    }

    /// The value by which this rule judges a player of the ticket.
    pub(super) fn value_of<'a>(
        &'a self,
        ticket: &'a Ticket,
        player: &'a Player,
    ) -> Option<Cow<'a, Value>> {
        match self.party.filter(|_| ticket.players.len() > 1) {
            None => self.own_value(ticket, player).map(Cow::Borrowed),
            Some(party) => self.party_value(party, ticket).map(Cow::Owned),
        }
    }

    pub(super) fn inputs_of<'a>(&'a self, ticket: &'a Ticket) -> impl Iterator<Item = RuleInput> {
        let shared = self.party.map(|_| self.value_of(ticket, &ticket.players[0]));
        ticket.players.iter().enumerate().map(move |(place, player)| {
            let value = match &shared {
                // A party's one value must not clash with itself.
                Some(_) if place > 0 && self.rule == AttributeTest::Distinct => None,
                Some(shared) => shared.as_deref(),
                None => self.own_value(ticket, player),
            };
            let asked = self.asked_in.as_ref().and_then(|name| ticket.attribute(player, name));
            RuleInput::new(self, value, asked)
        })
    }

    fn party_value(&self, party: PartyValue, ticket: &Ticket) -> Option<Value> {
        let values = ticket.players.iter().filter_map(|player| self.own_value(ticket, player));
        let first = values.clone().next()?;
        let numbers = values.clone().filter_map(Value::number);
        let number = match party {
            PartyValue::Min => numbers.reduce(f64::min),
            PartyValue::Max => numbers.reduce(f64::max),
            PartyValue::Avg => {
                // Summing differences keeps the mean of equal numbers exactly that number.
                let first = first.number()?;
                let above: f64 = numbers.clone().map(|number| number - first).sum();
                Some(first + above / numbers.count() as f64)
            }
            PartyValue::Union | PartyValue::Intersection => None,
        };
        if number.is_some() {
            return number.map(Value::Number);
        }
        let binds = |value: &&Value| party == PartyValue::Intersection && !self.has_wildcard(value);
        let binding: Vec<Items> = values.clone().filter(binds).map(Value::items).collect();
        let mut seen = HashSet::default();
        let words = values.flat_map(Value::words).filter(|word| {
            let item = item_of(word);
            binding.iter().all(|items| items.binary_search(&item).is_ok()) && seen.insert(item)
        });
        Some(Value::List(words.cloned().collect()))
    }

    pub(super) fn has_wildcard(&self, value: &Value) -> bool {
        value.words().iter().any(|word| self.is_wildcard(word))
    }
}
