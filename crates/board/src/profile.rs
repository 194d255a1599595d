//! What a player says of themselves when they post or apply.

use std::collections::BTreeMap;

use evenmatch_terms::{Fault, Name, PlayerId, Points};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::limits::{self, check_bytes, check_list, check_number, check_text};

/// A player, as they present themselves to a group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "GroupProfile")]
#[non_exhaustive]
pub struct Profile {
    /// The player's id.
    pub id: PlayerId,
    /// The roles that they will play, in order of preference. Left out, any role.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::LIST))]
    pub roles: Vec<Name>,
    /// The languages that they speak.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::LIST))]
    pub languages: Vec<Name>,
    /// Their level, gear score and any other number that a condition may ask for.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub stats: BTreeMap<Name, f64>,
    /// A line for the leader.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    #[schemars(length(max = limits::TEXT))]
    pub note: String,
    /// A rating to use in place of the stored one. Only the backend may state it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rating: Option<Points>,
    /// Milliseconds to each region, for the group's ticket.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub latency: BTreeMap<Name, f64>,
    /// Their home region, for the group's ticket.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub region: Option<Name>,
}

impl Profile {
    /// A player who says nothing but who they are.
    pub fn new(id: PlayerId) -> Self {
        Self {
            id,
            roles: Vec::new(),
            languages: Vec::new(),
            stats: BTreeMap::new(),
            note: String::new(),
            rating: None,
            latency: BTreeMap::new(),
            region: None,
        }
    }

    pub(crate) fn check(&self) -> Result<(), Fault> {
        check_list("roles", self.roles.len())?;
        check_list("languages", self.languages.len())?;
        check_text("note", &self.note)?;
        let names = self.roles.iter().chain(&self.languages).chain(self.stats.keys());
        check_bytes(names.chain(self.latency.keys()).map(Name::as_str).chain([&*self.note]))?;
        self.rating.map_or(Ok(()), |rating| check_number("rating", rating))?;
        for (key, numbers) in [("stats", &self.stats), ("latency", &self.latency)] {
            check_list(key, numbers.len())?;
            for (name, number) in numbers {
                check_number(name, *number).map_err(|fault| fault.within(key))?;
            }
        }
        match self.latency.iter().find(|(_, millis)| **millis < 0.0) {
            Some((region, _)) => Err(Fault::at(region, "cannot be negative").within("latency")),
            None => Ok(()),
        }
    }
}
