//! What a group asks of those who apply.

use std::collections::BTreeMap;
use std::fmt::Display;

use evenmatch_terms::{Fault, Name, Points};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::limits::{self, check_bytes, check_list, check_number};
use crate::{Context, Profile};

/// What an applicant must meet. The leader and those whom they invite are exempt.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[schemars(rename = "GroupConditions")]
#[non_exhaustive]
pub struct Conditions {
    /// The ladder that `rating` and `tier` refer to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ladder: Option<Name>,
    /// The hidden rating. Only a caller who may see ratings can set or see it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<Bounds<Points>>,
    /// The visible tier. A player who has not been placed is below every tier.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier: Option<Bounds<Name>>,
    /// Level, gear score and the like. A player who does not give one of these is refused.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub stats: BTreeMap<Name, Bounds<f64>>,
    /// Languages, of which a player must speak one. `en` and `en-GB` agree, and case is ignored.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::LIST))]
    pub languages: Vec<Name>,
}

/// A range. Both ends are included, and either may be left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Bounds_{T}")]
pub struct Bounds<T> {
    /// The least.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<T>,
    /// The most.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<T>,
}

impl Conditions {
    pub(crate) fn check(&self, context: &Context) -> Result<(), Fault> {
        check_list("stats", self.stats.len())?;
        check_list("languages", self.languages.len())?;
        check_bytes(self.stats.keys().chain(&self.languages).map(Name::as_str))?;
        if let Some(rating) = &self.rating {
            rating.check().map_err(|fault| fault.within("rating"))?;
        }
        if let Some(tier) = &self.tier {
            if self.ladder.is_none() {
                return Err(Fault::at("tier", "a tier belongs to a ladder").help("add `ladder`"));
            }
            tier.check(context).map_err(|fault| fault.within("tier"))?;
        }
        self.stats.iter().try_for_each(|(name, bounds)| {
            bounds.check().map_err(|fault| fault.within(name).within("stats"))
        })
    }

    /// The first condition that a player does not meet, in words that give no rating away.
    pub(crate) fn unmet(&self, player: &Profile, context: &Context) -> Option<String> {
        let stat = self.stats.iter().find_map(|(name, bounds)| {
            let is_met = player.stats.get(name).is_some_and(|value| bounds.contains(*value));
            (!is_met).then(|| format!("`{name}` must be {}", bounds.in_words()))
        });
        let language = (!self.speaks_any(&player.languages)).then(|| {
            let languages: Vec<&str> = self.languages.iter().map(Name::as_str).collect();
            format!("they must speak {}", languages.join(" or "))
        });
        stat.or(language).or_else(|| self.unmet_on_the_ladder(player.rating, context))
    }

    pub(crate) fn unmet_on_the_ladder(
        &self,
        stated_rating: Option<Points>,
        context: &Context,
    ) -> Option<String> {
        if let Some(tier) = self.tier.as_ref().filter(|tier| !tier.contains(context)) {
            return Some(format!("their tier must be {}", tier.in_words()));
        }
        let rating = stated_rating.unwrap_or(context.standing.rating);
        let is_outside = self.rating.as_ref().is_some_and(|bounds| !bounds.contains(rating));
        is_outside.then(|| "their rating is outside its range".into())
    }

    pub(crate) fn speaks_any(&self, spoken: &[Name]) -> bool {
        let is_spoken = |wanted: &Name| spoken.iter().any(|tag| same_language(tag, wanted));
        self.languages.is_empty() || self.languages.iter().any(is_spoken)
    }
}

/// Two tags agree when one is the other with further subtags.
fn same_language(a: &str, b: &str) -> bool {
    let mut subtags = a.split(['-', '_']).zip(b.split(['-', '_']));
    subtags.all(|(a, b)| a.eq_ignore_ascii_case(b))
}

impl<T: Display> Bounds<T> {
    fn ends(&self) -> impl Iterator<Item = (&'static str, &T)> {
        let ends = [("min", &self.min), ("max", &self.max)];
        ends.into_iter().filter_map(|(key, end)| Some((key, end.as_ref()?)))
    }

    fn in_words(&self) -> String {
        match (&self.min, &self.max) {
            (Some(min), Some(max)) => format!("from {min} to {max}"),
            (Some(min), None) => format!("at least {min}"),
            (None, Some(max)) => format!("at most {max}"),
            (None, None) => "given".into(),
        }
    }
}

impl Bounds<f64> {
    pub(crate) fn contains(&self, value: f64) -> bool {
        self.min.is_none_or(|min| min <= value) && self.max.is_none_or(|max| value <= max)
    }

    fn check(&self) -> Result<(), Fault> {
        self.ends().try_for_each(|(key, end)| check_number(key, *end))?;
        in_order(self.min, self.max)
    }
}

impl Bounds<Name> {
    /// An end that names a tier which the ladder has since lost bounds nothing.
    fn contains(&self, context: &Context) -> bool {
        let place = context.standing.tier.as_ref().and_then(|tier| context.place_of_tier(tier));
        let (min, max) = self.places(context);
        min <= place && max.is_none_or(|max| place <= Some(max))
    }

    fn check(&self, context: &Context) -> Result<(), Fault> {
        if let Some((key, tier)) = self.ends().find(|(_, tier)| !context.tiers.contains(tier)) {
            let fault = Fault::at(key, format!("the ladder has no tier `{tier}`"));
            return Err(fault.suggest(tier, context.tiers.iter().map(Name::as_str)));
        }
        let (min, max) = self.places(context);
        in_order(min, max)
    }

    fn places(&self, context: &Context) -> (Option<usize>, Option<usize>) {
        let place = |end: &Option<Name>| context.place_of_tier(end.as_ref()?);
        (place(&self.min), place(&self.max))
    }
}

fn in_order<T: PartialOrd>(min: Option<T>, max: Option<T>) -> Result<(), Fault> {
    match min.zip(max) {
        Some((min, max)) if min > max => Err(Fault::new("`min` is above `max`")),
        _ => Ok(()),
    }
}
