//! Rules on what players bring to a match besides their ratings.

use evenmatch_terms::{Fault, Name, Span};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Limit;
use crate::Value;

/// One rule on an attribute. Several rules may name the same attribute, and all must hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AttributeRule {
    /// The attribute, as tickets name it.
    pub name: Name,
    /// What must hold.
    #[serde(default)]
    pub rule: AttributeTest,
    /// Whether it holds over the whole match, or in each team by itself.
    #[serde(default, skip_serializing_if = "Scope::is_match")]
    pub per: Scope,
    /// Applies the rule only to the players of this side.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<Name>,
    /// The value of a player who gives none. Without it such a player is refused, except by `count`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
    /// Gives every player of a party one value, made from theirs. By default, each is judged by
    /// their own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub party: Option<PartyValue>,
    /// For `overlap` and `accepted`: the words in a list that stand for every value. By default,
    /// `any`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wildcards: Option<Vec<Name>>,
    /// For `within`: the highest value less the lowest. It may widen like any limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub distance: Option<Limit>,
    /// For `count`: the value whose holders are counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<Value>,
    /// For `count`, the fewest holders; for `range`, the lowest value; for `overlap`, the fewest
    /// shared values (by default 1).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    /// For `count`, the most holders; for `range`, the highest value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
    /// For `accepted` and `at_least`: the attribute in which players state what they ask for.
    /// A player who lacks it asks for nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub asked_in: Option<Name>,
    /// The rule is dropped after this wait. By default it always holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<Span>,
}

/// What an attribute rule demands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AttributeTest {
    /// Every player has the same value.
    #[default]
    Equal,
    /// The players' lists share a value.
    Overlap,
    /// No two players share a value.
    Distinct,
    /// The players' numbers lie within `distance` of each other.
    Within,
    /// From `min` to `max` players hold `value`.
    Count,
    /// Each player's number is from `min` to `max`.
    Range,
    /// Each player has a value that is in the `asked_in` list of every player of the match.
    Accepted,
    /// The players' mean is at least the `asked_in` number of every player outside `side`, or of
    /// every player if the rule names no side.
    AtLeast,
}

/// How the values of a party's players become one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PartyValue {
    /// The mean of their numbers.
    Avg,
    /// The lowest of their numbers.
    Min,
    /// The highest of their numbers.
    Max,
    /// The words that any of them lists.
    Union,
    /// The words that all of them list.
    Intersection,
}

/// The players over whom an attribute rule holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Scope {
    /// The whole match.
    #[default]
    Match,
    /// Each team by itself.
    Team,
}

impl AttributeRule {
    /// A rule over the whole match that never relaxes.
    pub fn new(name: Name, rule: AttributeTest) -> Self {
        Self {
            name,
            rule,
            per: Scope::Match,
            side: None,
            default: None,
            party: None,
            wildcards: None,
            distance: None,
            value: None,
            min: None,
            max: None,
            asked_in: None,
            until: None,
        }
    }

    /// Whether this word, in a player's list, stands for every value.
    pub fn is_wildcard(&self, word: &str) -> bool {
        let listed = |words: &Vec<Name>| words.iter().any(|wildcard| wildcard.as_str() == word);
        matches!(self.rule, AttributeTest::Overlap | AttributeTest::Accepted)
            && self.wildcards.as_ref().map_or(word == "any", listed)
    }

    /// Refuses a value of a kind that this rule cannot judge.
    pub(crate) fn check_value(&self, value: &Value) -> Result<(), Fault> {
        let party = self.party.map(PartyValue::needs_numbers);
        if party == Some(false) && matches!(value, Value::Flag(_) | Value::Number(_)) {
            return Err(Fault::new("must be a text or a list of texts"));
        }
        value.check(self.rule.needs_numbers() || party == Some(true))
    }
}

impl PartyValue {
    pub(crate) fn needs_numbers(self) -> bool {
        matches!(self, Self::Avg | Self::Min | Self::Max)
    }
}

impl AttributeTest {
    pub(crate) fn needs_numbers(self) -> bool {
        matches!(self, Self::Within | Self::Range | Self::AtLeast)
    }
}

impl Scope {
    fn is_match(&self) -> bool {
        *self == Self::Match
    }
}
