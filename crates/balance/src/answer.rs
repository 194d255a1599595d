//! What a caller gets back.

use std::fmt;

use evenmatch_terms::{Name, PlayerId, Points};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Round, Rule};

/// Teams, and how even they are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Split {
    /// The highest team mean minus the lowest.
    pub gap: Points,
    /// Whether it is proven that no split under the same rules costs less.
    pub optimal: bool,
    /// The teams.
    pub teams: Vec<Team>,
    /// Who sits out.
    pub bench: Vec<PlayerId>,
    /// The gap plus the weighted measures. With no weights and even teams, it is the gap. In
    /// uneven teams it counts each empty seat as a very weak player, and so do the win chances.
    pub cost: Points,
    /// No split under the same rules costs less than this.
    pub bound: Points,
    /// The favourite's chance in the most one-sided pairing of teams.
    pub win_chance: f64,
    /// Each role's strongest team minus its weakest.
    pub lane_gaps: Vec<LaneGap>,
    /// The widest team's standard deviation minus the narrowest's.
    pub spread_gap: Points,
    /// What captains would have made of the same players.
    pub snake_draft: SnakeDraft,
    /// What the players should know.
    pub warnings: Vec<Warning>,
    /// Other splits, each with teammates unlike those before it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<Split>,
}

/// One team of a split.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "SplitTeam")]
#[non_exhaustive]
pub struct Team {
    /// In the order of the roles, and then strongest first.
    pub players: Vec<Seat>,
    /// The mean of their ratings.
    pub mean: Points,
    /// The standard deviation of their ratings.
    pub spread: Points,
    /// The chance of beating one of the other teams, on average.
    pub win_chance: f64,
}

/// One player in a team.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "SplitSeat")]
#[non_exhaustive]
pub struct Seat {
    /// Who it is.
    pub name: PlayerId,
    /// Their role, if the request has roles.
    pub role: Option<Name>,
    /// Their rating in that role.
    pub rating: Points,
    /// The role is not one of their first choices.
    pub off_role: bool,
    /// The rating is only a default.
    pub unranked: bool,
}

/// How far apart the teams are in one role.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct LaneGap {
    /// The role.
    pub role: Name,
    /// The strongest team's mean in it, minus the weakest's.
    pub gap: Points,
}

/// A snake draft: the strongest players are captains, and pick the strongest player left in the
/// order 1, 2, 2, 1. It heeds no roles and no rules.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "SnakeDraft")]
#[non_exhaustive]
pub struct SnakeDraft {
    /// The highest team mean minus the lowest.
    pub gap: Points,
    /// The favourite's chance in the most one-sided pairing of teams.
    pub win_chance: f64,
    /// Each team, in the order of picking.
    pub teams: Vec<Vec<PlayerId>>,
}

/// Something about a split that the players should know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[schemars(rename = "SplitWarning")]
#[non_exhaustive]
pub enum Warning {
    /// A pairing's win chance is outside 45–55%.
    OneSided {
        /// The favourite's chance.
        win_chance: f64,
    },
    /// Some teams have more players than others.
    UnevenTeams,
    /// The rules kept the unranked players from being shared out evenly.
    UnrankedBunched,
    /// No split was found that has not been shown already.
    Repeated,
    /// Teams that were made by hand break a rule.
    Broken {
        /// The rule.
        rule: Rule,
    },
}

impl Split {
    /// This split as an entry of a later request's history.
    pub fn round(&self) -> Round {
        let names = |team: &Team| team.players.iter().map(|seat| seat.name.clone()).collect();
        Round::new(self.teams.iter().map(names).collect(), self.bench.clone())
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OneSided { win_chance } => {
                let percent = win_chance * 100.0;
                write!(out, "the favourite's win chance is {percent:.1}%, outside 45–55%")
            }
            Self::UnevenTeams => {
                out.write_str("team sizes differ, so a smaller team is given stronger players")
            }
            Self::UnrankedBunched => {
                out.write_str("the rules keep the unranked players from being shared out evenly")
            }
            Self::Repeated => out.write_str("no new split was found, so this one is a repeat"),
            Self::Broken { rule } => write!(out, "a rule is broken: {rule}"),
        }
    }
}
