//! How a player gets a rank, and how it moves.

use evenmatch_terms::{Fault, Name, Points};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tiers::{self, TierConfig};
use crate::range::{found, outside};

const MOST_PLACEMENT_GAMES: u32 = 100;

/// A player's first games, during which they have no rank.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct PlacementConfig {
    /// How many games it takes. Left out: 5, or at most 100 when `deviation` is set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub games: Option<u32>,
    /// End it as soon as the deviation is under this, such as 75.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deviation: Option<Points>,
    /// The rating spread that a ticket accepts at once during placement.
    pub window: Points,
    /// What rating changes are multiplied by. At 1 they are already large, since the deviation is;
    /// Elo uses `rating.elo.placement_k`.
    pub boost: f64,
    /// How many rating points under their estimate players are placed, so that they then climb.
    pub below: Points,
    /// The highest tier that it can end in. Left out: the highest that is neither the top tier nor
    /// wholly within the best fifth of players.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub highest: Option<Name>,
}

/// How a rank moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct PromotionConfig {
    /// What decides a rank.
    pub style: Style,
    /// The points that an even match is worth to a player whose rank suits their rating.
    pub points: u32,
    /// The least that a win earns or a loss costs, in a match of two teams.
    pub min_points: u32,
    /// The most that a win earns or a loss costs.
    pub max_points: u32,
    /// The share of the distance from rank to rating that each game closes.
    pub pull: f64,
    /// How many points a rank can rise over what its rating is worth.
    pub max_lead: u32,
    /// The length of a promotion series: best of 3 or 5.
    pub best_of: u32,
    /// Which promotions take a series.
    pub series_between: Border,
    /// How many losses that would demote a player leave them at 0 points instead. The count starts
    /// again with each promotion or demotion.
    pub protection: u32,
    /// Which demotions are protected.
    pub protection_between: Border,
}

/// What decides a rank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Style {
    /// The rank is read straight from the rating.
    Rating,
    /// League points, whose gains and losses pull the rank toward the rating.
    #[default]
    Points,
    /// League points, with a series to win before a promotion.
    Series,
}

/// Which borders between ranks a rule applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Border {
    /// Those between tiers.
    Tiers,
    /// Those between divisions too.
    Divisions,
}

/// What leaving or dodging a match costs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct LeaverConfig {
    /// The points that a leaver pays on top of a loss, however their team did.
    pub penalty: u32,
    /// The points that declining or ignoring a ready check costs.
    pub dodge_penalty: u32,
    /// The share of their loss, in points and in rating, that a leaver's teammates are spared.
    /// Those in the leaver's party are spared nothing.
    pub relief: f64,
}

impl Default for PlacementConfig {
    fn default() -> Self {
        Self {
            games: None,
            deviation: None,
            window: 400.0,
            boost: 1.0,
            below: 100.0,
            highest: None,
        }
    }
}

impl Default for PromotionConfig {
    fn default() -> Self {
        Self {
            style: Style::default(),
            points: 20,
            min_points: 5,
            max_points: 60,
            pull: 0.15,
            max_lead: 150,
            best_of: 3,
            series_between: Border::Divisions,
            protection: 3,
            protection_between: Border::Divisions,
        }
    }
}

impl Default for LeaverConfig {
    fn default() -> Self {
        Self { penalty: 20, dodge_penalty: 5, relief: 0.5 }
    }
}

impl PlacementConfig {
    /// The number of games after which placement ends, whatever the deviation.
    pub fn most_games(&self) -> u32 {
        self.games.unwrap_or(if self.deviation.is_some() { MOST_PLACEMENT_GAMES } else { 5 })
    }

    pub(super) fn check(&self, tiers: &[TierConfig]) -> Vec<Fault> {
        let unknown = self.highest.as_ref().and_then(|tier| tiers::unknown(tiers, tier));
        found([
            unknown.map(|fault| fault.within("highest")),
            outside("games", self.most_games(), 0..=MOST_PLACEMENT_GAMES),
            self.deviation.and_then(|deviation| outside("deviation", deviation, 1.0..=1000.0)),
            outside("window", self.window, 0.0..=10_000.0),
            outside("boost", self.boost, 1.0..=4.0),
            outside("below", self.below, 0.0..=1000.0),
        ])
    }
}

impl PromotionConfig {
    pub(super) fn check(&self) -> Vec<Fault> {
        found([
            outside("points", self.points, 1..=1000),
            outside("min_points", self.min_points, 0..=self.points)
                .map(|fault| fault.help("it cannot be over `points`")),
            outside("max_points", self.max_points, self.points.min(5000)..=5000)
                .map(|fault| fault.help("it cannot be under `points`")),
            outside("pull", self.pull, 0.0..=1.0),
            outside("max_lead", self.max_lead, 0..=100_000),
            (![3, 5, 7].contains(&self.best_of)).then(|| Fault::at("best_of", "must be 3, 5 or 7")),
            outside("protection", self.protection, 0..=100),
        ])
    }
}

impl LeaverConfig {
    pub(super) fn check(&self) -> Vec<Fault> {
        found([
            outside("penalty", self.penalty, 0..=5000),
            outside("dodge_penalty", self.dodge_penalty, 0..=5000),
            outside("relief", self.relief, 0.0..=1.0),
        ])
    }
}
