//! The smaller tables and choices of a queue's config.

use evenmatch_terms::{Points, Span};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How a queue decides when a match is good enough.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Policy {
    /// Forms a match when it costs less than its players can expect by waiting.
    #[default]
    Lookahead,
    /// Gives the oldest ticket its best legal match at once.
    Eager,
}

/// Whose wait widens the limits and relaxes the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WidenBy {
    /// The ticket of the match that has waited longest.
    #[default]
    Oldest,
    /// The one that has waited least, so that every ticket's limits agree.
    Newest,
}

/// Which figure stands for a player's skill.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Estimate {
    /// The rating itself.
    #[default]
    Mean,
    /// The rating less two deviations, so that newcomers start against weaker players.
    Conservative,
}

/// Seats players in roles that they did not ask for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Autofill {
    /// A player may be given any role once they have waited this long.
    pub after: Span,
    /// Whether an autofilled player is safe from it in their next match.
    pub protect: bool,
}

impl Default for Autofill {
    fn default() -> Self {
        Self { after: Span::from_secs(60), protect: true }
    }
}

/// Keeps some players among themselves until they have waited a while.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Pools {
    /// Newcomers meet only newcomers until they have waited this long. By default they meet anyone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub newcomers_until: Option<Span>,
    /// A player with fewer games than this is a newcomer.
    pub newcomer_games: u32,
    /// Suspected smurfs meet only each other until they have waited this long. By default they
    /// meet anyone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub smurfs_until: Option<Span>,
}

impl Default for Pools {
    fn default() -> Self {
        Self { newcomers_until: None, newcomer_games: 10, smurfs_until: None }
    }
}

/// Which earlier meetings make a rematch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Rematch {
    /// How long a meeting is remembered, from when its match formed.
    pub within: Span,
    /// Whom a player would rather not meet again.
    pub with: Met,
}

impl Default for Rematch {
    fn default() -> Self {
        Self { within: Span::from_hours(1), with: Met::default() }
    }
}

/// How two players met.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Met {
    /// On any team.
    #[default]
    Anyone,
    /// On different teams.
    Opponents,
    /// On the same team.
    Teammates,
}

/// Gives an even match to a player who has been on the weak side of lopsided ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct BadRuns {
    /// This many lopsided matches in a row on the weak side make a bad run. 0 turns this off.
    pub matches: u32,
    /// A match is lopsided when the favourite's chance is above this.
    pub lopsided: f64,
    /// After a bad run, a player is kept off the weak side until they have waited this long.
    pub until: Span,
}

impl Default for BadRuns {
    fn default() -> Self {
        Self { matches: 2, lopsided: 0.7, until: Span::from_secs(120) }
    }
}

/// Fills empty seats with bots.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Bots {
    /// The wait after which bots may fill a match.
    pub after: Span,
    /// The most bots in one match. By default, every seat but one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<u32>,
    /// The lowest rating at which the game's bots can play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_rating: Option<Points>,
    /// The highest rating at which the game's bots can play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_rating: Option<Points>,
}

impl Default for Bots {
    fn default() -> Self {
        Self { after: Span::from_secs(60), max: None, min_rating: None, max_rating: None }
    }
}

/// Matches tickets against stored opponents: earlier tickets, and any that the game adds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Asynchronous {
    /// How long a ticket first waits for live opponents.
    pub after: Span,
    /// How many opponents are kept. The oldest make way.
    pub keep: u32,
}

impl Default for Asynchronous {
    fn default() -> Self {
        Self { after: Span::ZERO, keep: 10_000 }
    }
}
