//! Tiers, their divisions, and the cuts between them.

use evenmatch_terms::{Fault, Name, Points, START_RATING, Span};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::normal::{self, SPREAD};
use crate::range::{found, outside};

const MAX_TIERS: usize = 32;

/// One tier.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TierConfig {
    /// What players see.
    pub name: Name,
    /// The percentage of players that it should hold. The tiers' shares add up to 100.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
    /// The fixed rating at which it starts. Give it for every tier but the lowest, or for none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<Points>,
    /// How many divisions it has. Division 1 is the highest.
    #[serde(default = "one")]
    pub divisions: u32,
    /// The points that it takes to cross one division. The very top has no end.
    #[serde(default = "hundred")]
    pub points: u32,
    /// For the top tier: only so many players hold it, those with the most points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seats: Option<u32>,
}

/// How the ratings between tiers are chosen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct CutsConfig {
    /// Never look at the real population: cut a normal one of 1500 ± 300 by the tiers' shares.
    pub fixed: bool,
    /// Cut by shares again this often. Left out, cuts hold for a season, so that inflation shows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub every: Option<Span>,
    /// Count only those who played this recently. Left out: all who were placed in the season.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub active_within: Option<Span>,
}

impl TierConfig {
    /// A tier of one division, with neither a share nor a rating yet.
    pub fn new(name: Name) -> Self {
        Self { name, share: None, from: None, divisions: one(), points: hundred(), seats: None }
    }

    fn check(&self, lower: &[Self], all: &[Self]) -> Vec<Fault> {
        let by_rating = all.iter().any(|tier| tier.from.is_some());
        let needs_share = !by_rating || all.iter().any(|tier| tier.share.is_some());
        let is_top = lower.len() + 1 == all.len();
        let below = lower.last().and_then(|tier| tier.from);
        found([
            lower
                .iter()
                .any(|tier| tier.name.eq_ignore_ascii_case(&self.name))
                .then(|| Fault::at("name", format!("two tiers are named `{}`", self.name))),
            self.share.and_then(|share| outside("share", share, 0.001..=100.0)),
            (needs_share && self.share.is_none()).then(|| {
                Fault::new(format!("tier `{}` has no `share`", self.name))
                    .help("give every tier a `share`, or none and each above the lowest a `from`")
            }),
            self.from.and_then(|from| outside("from", from, -100_000.0..=100_000.0)),
            (by_rating && self.from.is_none() && !lower.is_empty()).then(|| {
                Fault::new(format!("tier `{}` has no `from`", self.name))
                    .help("give it for every tier but the lowest, or for none")
            }),
            self.from.zip(below).filter(|(from, below)| *from < below + 1.0).map(|_| {
                Fault::at("from", "must be above that of the tier before")
                    .help("list the lowest first")
            }),
            outside("divisions", self.divisions, 1..=20),
            outside("points", self.points, 10..=2000),
            self.seats.and_then(|seats| outside("seats", seats, 1..=2000)),
            (self.seats.is_some() && (!is_top || lower.is_empty() || self.divisions > 1)).then(
                || {
                    Fault::at(
                        "seats",
                        "only a top tier of one division, above another, can have seats",
                    )
                },
            ),
        ])
    }
}

impl CutsConfig {
    pub(super) fn check(&self, fixed: bool) -> Vec<Fault> {
        let minutes = Span::from_secs(60)..=Span::from_days(3650);
        found([
            self.every.and_then(|every| outside("every", every, minutes.clone())),
            self.active_within.and_then(|within| outside("active_within", within, minutes)),
            (fixed && self.every.is_some()).then(|| {
                Fault::at("every", "fixed cuts are never recomputed").help("remove this key")
            }),
        ])
    }
}

/// The place of the tier with this name, in any letter case.
pub(super) fn index(tiers: &[TierConfig], name: &str) -> Option<usize> {
    tiers.iter().position(|tier| tier.name.eq_ignore_ascii_case(name))
}

/// A fault, unless a tier has this name.
pub(super) fn unknown(tiers: &[TierConfig], name: &Name) -> Option<Fault> {
    let known = tiers.iter().map(|tier| tier.name.as_str());
    let fault = || Fault::new(format!("no tier is named `{name}`")).suggest(name, known);
    index(tiers, name).is_none().then(fault)
}

pub(super) fn defaults() -> Vec<TierConfig> {
    let tier = |name, share, divisions, points| TierConfig {
        share: Some(share),
        divisions,
        points,
        ..TierConfig::new(Name::literal(name))
    };
    vec![
        tier("Bronze", 10.0, 4, 100),
        tier("Silver", 25.0, 4, 100),
        tier("Gold", 30.0, 4, 100),
        tier("Platinum", 20.0, 4, 100),
        tier("Diamond", 10.0, 4, 100),
        tier("Master", 4.0, 1, 400),
        tier("Grandmaster", 1.0, 1, 400),
    ]
}

pub(super) fn check(tiers: &[TierConfig]) -> Vec<Fault> {
    if !(1..=MAX_TIERS).contains(&tiers.len()) {
        let fault = Fault::new(format!("a ladder has from 1 to {MAX_TIERS} tiers"));
        return vec![fault.help("for a ladder without ranks, set `ranked = false`")];
    }
    let mut faults = Vec::new();
    for (place, tier) in tiers.iter().enumerate() {
        faults.extend(tier.check(&tiers[..place], tiers).into_iter().map(|f| f.within(place)));
    }
    let total: Option<f64> = tiers.iter().map(|tier| tier.share).sum();
    if let Some(total) = total.filter(|total| (total - 100.0).abs() > 0.01) {
        let fault = Fault::new(format!("the shares add up to {}, not 100", total as f32));
        faults.push(fault.help("a share is a percentage, such as 25"));
    }
    faults
}

pub(super) fn target_shares(tiers: &[TierConfig]) -> Vec<f64> {
    if let Some(total) = tiers.iter().map(|tier| tier.share).sum::<Option<f64>>() {
        return tiers.iter().map(|tier| tier.share.unwrap_or(0.0) / total).collect();
    }
    let under = |place: usize| match tiers.get(place) {
        _ if place == 0 => 0.0,
        Some(tier) => normal::cdf((tier.from.unwrap_or(START_RATING) - START_RATING) / SPREAD),
        None => 1.0,
    };
    (0..tiers.len()).map(|place| under(place + 1) - under(place)).collect()
}

pub(super) fn first_cuts(tiers: &[TierConfig]) -> Vec<Points> {
    let mut under = 0.0;
    let mut last = f64::MIN;
    let cut = |(tier, share_below): (&TierConfig, f64)| {
        under += share_below;
        let by_share = || (START_RATING + SPREAD * normal::quantile(under)).round();
        last = tier.from.unwrap_or_else(by_share).max(last + 1.0);
        last
    };
    tiers.iter().skip(1).zip(target_shares(tiers)).map(cut).collect()
}

fn one() -> u32 {
    1
}

fn hundred() -> u32 {
    100
}
