//! A player's skill, as the user gave it.

use evenmatch_terms::{Points, is_sane};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A player's skill, as given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, or a tier such as \"Gold 2\"")]
#[schemars(rename = "RosterSkill")]
#[non_exhaustive]
pub enum Skill {
    /// Rating points.
    Number(Points),
    /// A tier such as `골드2` or `Plat IV`, a number as text, or a word for unranked.
    Text(String),
}

impl Skill {
    pub(super) fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(super) fn typed(text: &str) -> Self {
        text.replace(',', "")
            .parse()
            .ok()
            .filter(|number| is_sane(*number))
            .map_or_else(|| Self::Text(text.into()), Self::Number)
    }
}
