//! Whether a group of players satisfies one rule on an attribute.

use std::ops::Deref;

use evenmatch_terms::Span;
use smallvec::SmallVec;

use super::rule_input::{Item, Items, PlayerInputs, RuleInput, intersect};
use crate::config::ceiling;
use crate::{AttributeRule, AttributeTest, Scope, Value};

/// An attribute rule, and where a [`PlayerInputs`] keeps its value.
#[derive(Debug)]
pub(crate) struct CompiledRule {
    config: AttributeRule,
    pub(super) place: usize,
    /// The items of its `value`.
    counted: Items,
}

impl Deref for CompiledRule {
    type Target = AttributeRule;

    fn deref(&self) -> &AttributeRule {
        &self.config
    }
}

impl CompiledRule {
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
        players: impl Iterator<Item = PlayerInputs<'a>> + Clone,
        askers: impl Iterator<Item = PlayerInputs<'a>> + Clone,
        waited: Span,
        missing: usize,
    ) -> bool {
        if self.until.is_some_and(|until| waited >= until) {
            return true;
        }
        let mut values = players.map(|player| &player[self.place]).filter(|input| input.is_given);
        let mut numbers = values.clone().filter_map(|input| input.number);
        let mut asked = askers.filter_map(|asker| asker[self.place].asked.as_deref());
        let (min, max) = (self.min.unwrap_or(f64::MIN), self.max.unwrap_or(f64::MAX));
        let Some(first) = values.clone().next() else {
            return self.rule != AttributeTest::Count || missing as f64 >= min;
        };
        match self.rule {
            AttributeTest::Equal => values.all(|input| input.items == first.items),
            AttributeTest::Overlap => overlap(values, self.min.unwrap_or(1.0)),
            AttributeTest::Distinct => {
                let mut all: Vec<Item> = values.flat_map(|input| &input.items).copied().collect();
                all.sort_unstable();
                all.is_sorted_by(|a, b| a != b)
            }
            AttributeTest::Within => {
                let lowest = numbers.clone().fold(f64::MAX, f64::min);
                numbers.all(|number| number - lowest <= ceiling(&self.distance, waited))
            }
            AttributeTest::Count => {
                let holds = |input: &&RuleInput| self.counted.iter().all(|item| input.has(*item));
                let count = values.filter(holds).count();
                count as f64 <= max && (count + missing) as f64 >= min
            }
            AttributeTest::Range => numbers.all(|number| (min..=max).contains(&number)),
            AttributeTest::Accepted => {
                let mut lists = asked.filter(|list| !list.is_any);
                let Some(first) = lists.next() else { return true };
                let mut accepted = SmallVec::<[Item; 100]>::from_slice(&first.items);
                lists.for_each(|list| intersect(&mut accepted, &list.items));
                values.all(|input| {
                    input.items.iter().any(|item| accepted.binary_search(item).is_ok())
                })
            }
            AttributeTest::AtLeast => {
                let mean = numbers.clone().sum::<f64>() / numbers.count() as f64;
                missing > 0 || asked.all(|least| least.number.is_none_or(|least| mean >= least))
            }
        }
    }

    /// Whether the player could join a match that has agreed on this value.
    pub(crate) fn goes_with(&self, player: PlayerInputs<'_>, agreed: &Value) -> bool {
        agreed.items().into_iter().all(|item| player[self.place].accepts(item))
    }

    pub(super) fn divides_the_queue(&self) -> bool {
        self.rule == AttributeTest::Equal && self.is_match_wide() && self.until.is_none()
    }
}

fn overlap<'a>(values: impl Iterator<Item = &'a RuleInput>, fewest: f64) -> bool {
    let mut lists = values.filter(|input| !input.is_any);
    let Some(first) = lists.next() else { return true };
    let mut shared = SmallVec::<[Item; 100]>::from_slice(&first.items);
    shared.len() as f64 >= fewest
        && lists.all(|list| {
            intersect(&mut shared, &list.items);
            shared.len() as f64 >= fewest
        })
}
