//! All of a queue's rules on attributes together, and the partitions into which they divide it.

use std::hash::BuildHasher;

use evenmatch_terms::Span;
use foldhash::quality::FixedState;

use super::Rules;
use super::attribute_rule::CompiledRule;
use super::rule_input::{Items, PlayerInputs, RuleInput};
use crate::{ByName, Ticket, Value};

impl Rules {
    /// What each player of the ticket brings to each rule, one player after another.
    pub(crate) fn inputs_of(&self, ticket: &Ticket) -> Box<[RuleInput]> {
        let rules = self.attributes.len();
        let mut all = vec![RuleInput::default(); rules * ticket.players.len()];
        for rule in self.attributes.iter() {
            let places = all.iter_mut().skip(rule.place).step_by(rules);
            places.zip(rule.inputs_of(ticket)).for_each(|(place, input)| *place = input);
        }
        all.into()
    }

    /// The first match-wide rule that these players break, even with `missing` more of them.
    pub(crate) fn broken_rule<'a>(
        &self,
        players: impl Iterator<Item = PlayerInputs<'a>> + Clone,
        waited: Span,
        missing: usize,
    ) -> Option<&CompiledRule> {
        let mut rules = self.attributes.iter().filter(|rule| rule.is_match_wide());
        rules.find(|rule| !rule.holds(players.clone(), players.clone(), waited, missing))
    }

    /// Tickets in different partitions differ in a value that must always be equal.
    pub(crate) fn partition(&self, player: PlayerInputs<'_>) -> u64 {
        self.partition_by(|rule| player[rule.place].items.clone())
    }

    /// The partition of the tickets that could join a match with these attributes.
    pub(crate) fn partition_of(&self, agreed: &ByName<Value>) -> u64 {
        self.partition_by(|rule| agreed.get(&rule.name).map(Value::items).unwrap_or_default())
    }

    fn partition_by(&self, items: impl Fn(&CompiledRule) -> Items) -> u64 {
        let dividing = self.attributes.iter().filter(|rule| rule.divides_the_queue());
        dividing.fold(0, |partition, rule| FixedState::default().hash_one((partition, items(rule))))
    }
}
