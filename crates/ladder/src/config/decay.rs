//! What idleness costs.

use evenmatch_terms::{Fault, Name, Points, Span};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tiers::{self, TierConfig};
use crate::range::{found, outside};

/// What idleness costs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct DecayConfig {
    /// The tiers whose players decay. Empty: all.
    pub tiers: Vec<Name>,
    /// What decays.
    pub of: Decays,
    /// How long after a player's last game it starts.
    pub after: Span,
    /// How often it then repeats.
    pub every: Span,
    /// What is lost each time: points of rank, or of rating.
    pub points: u32,
    /// The tier at whose bottom it stops. Left out: the lowest of `tiers`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub floor: Option<Name>,
    /// The rating at which the decay of a rating stops, in place of `floor`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub floor_rating: Option<Points>,
}

/// What decays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Decays {
    /// The visible rank only. Matches stay fair, and a returning player climbs back fast.
    #[default]
    Rank,
    /// The rating itself, and the rank with it.
    Rating,
}

impl Default for DecayConfig {
    fn default() -> Self {
        Self {
            tiers: Vec::new(),
            of: Decays::default(),
            after: Span::from_days(28),
            every: Span::from_days(7),
            points: 25,
            floor: None,
            floor_rating: None,
        }
    }
}

impl DecayConfig {
    pub(super) fn check(&self, tiers: &[TierConfig], is_ranked: bool) -> Vec<Fault> {
        let unknown = |name: &Name| tiers::unknown(tiers, name);
        let spans = Span::from_secs(1)..=Span::from_days(3650);
        let needs_ranks = self.of == Decays::Rank || !self.tiers.is_empty();
        let mut faults = found([
            outside("after", self.after, spans.clone()),
            outside("every", self.every, spans),
            outside("points", self.points, 1..=5000),
            self.floor.as_ref().and_then(unknown).map(|fault| fault.within("floor")),
            self.floor_rating.and_then(|floor| outside("floor_rating", floor, -1e5..=1e5)),
            (self.floor_rating.is_some() && self.of == Decays::Rank).then(|| {
                Fault::at("floor_rating", "the rating does not decay")
                    .help("set `of = \"rating\"`, or name a tier in `floor`")
            }),
            (needs_ranks && !is_ranked).then(|| {
                Fault::new("a casual ladder has no ranks or tiers to decay")
                    .help("set `of = \"rating\"`, and leave out `tiers`")
            }),
        ]);
        for (place, name) in self.tiers.iter().enumerate() {
            faults.extend(unknown(name).map(|fault| fault.within(place).within("tiers")));
        }
        faults
    }
}
