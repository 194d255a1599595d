//! How a ladder's players are spread over its tiers.

use evenmatch_terms::{Name, Points, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Ladder, LadderConfig, Order, State};

/// How a ladder's players are spread over its tiers. Suspended players are left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "LadderCensus")]
#[non_exhaustive]
pub struct Census {
    /// The season.
    pub season: u32,
    /// When it opened.
    pub opened: Time,
    /// How many players have a rating, placed or not.
    pub players: u64,
    /// Their mean rating, if there are any.
    pub mean_rating: Option<Points>,
    /// The tiers, lowest first. A casual ladder has none.
    pub tiers: Vec<TierCount>,
}

/// One tier of a census.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "LadderTier")]
#[non_exhaustive]
pub struct TierCount {
    /// Its name.
    pub name: Name,
    /// The rating at which it starts. Null for the lowest.
    pub from: Option<Points>,
    /// How many players hold it.
    pub players: u64,
    /// The share of ranked players, from 0 to 1, that it is meant to hold.
    pub target: f64,
}

impl Census {
    /// A census with nobody in it yet.
    pub fn new(config: &LadderConfig, state: &State) -> Self {
        let starts = std::iter::once(None).chain(state.cuts.iter().copied().map(Some));
        let tiers = config.tiers.iter().zip(starts).zip(config.target_shares());
        let count = |((tier, from), target): ((&crate::TierConfig, _), _)| TierCount {
            name: tier.name.clone(),
            from,
            players: 0,
            target,
        };
        Self {
            season: state.season,
            opened: state.opened,
            players: 0,
            mean_rating: None,
            tiers: tiers.filter(|_| config.ranked).map(count).collect(),
        }
    }

    /// How many players have a rank.
    pub fn ranked(&self) -> u64 {
        self.tiers.iter().map(|tier| tier.players).sum()
    }
}

impl Ladder {
    /// Counts every player.
    pub fn census(&self) -> Census {
        let mut census = Census::new(&self.rules.config, &self.state);
        let mut sum = 0.0;
        for row in &self.standings {
            let Some(rating) = row.score(Order::Rating) else { continue };
            census.players += 1;
            sum += rating;
            let tier = row.total.map(|total| self.rules.tier_of(total, row.seated));
            if let Some(tier) = tier.and_then(|tier| census.tiers.get_mut(tier)) {
                tier.players += 1;
            }
        }
        census.mean_rating = (census.players > 0).then(|| sum / census.players as f64);
        census
    }
}
