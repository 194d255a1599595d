//! The hard limit and the soft cost of each measure of a match.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Limit;

/// What a match may never exceed. A measure that is not listed has no limit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Limits {
    /// The highest ticket's rating less the lowest's. A party counts as its mean, and bots count too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread: Option<Limit>,
    /// The highest team mean less the lowest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team_gap: Option<Limit>,
    /// The farthest that a team's mean lies from the mean of all the match's players.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team_distance: Option<Limit>,
    /// The strongest team's chance against the weakest, from 0.5 to 1: 0.55 means 45–55%.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub win_chance: Option<Limit>,
    /// The widest difference between two teams' inner standard deviations, in points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variance_gap: Option<Limit>,
    /// The widest gap between opposite players in one role.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role_gap: Option<Limit>,
    /// Any one player's latency to the match's region, in milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latency: Option<Limit>,
    /// Players who are not in their first-choice role.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub off_role: Option<Limit>,
    /// The widest difference between two teams' largest parties, in players.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub party_mismatch: Option<Limit>,
    /// Pairs of players who met recently.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rematch: Option<Limit>,
    /// The widest difference between two teams' empty seats, when a match starts short.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size_gap: Option<Limit>,
}

/// What players mind, in rating points for each player. A measure that is not listed is free,
/// except `wait` and `empty_seats`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Costs {
    /// For each second of the player's own wait.
    pub wait: f64,
    /// For each point of spread.
    #[serde(skip_serializing_if = "is_free")]
    pub spread: f64,
    /// For each point of team gap.
    #[serde(skip_serializing_if = "is_free")]
    pub team_gap: f64,
    /// For each point of team distance.
    #[serde(skip_serializing_if = "is_free")]
    pub team_distance: f64,
    /// For each percentage point by which the favourite's chance exceeds 50%.
    #[serde(skip_serializing_if = "is_free")]
    pub win_chance: f64,
    /// For each point of variance gap.
    #[serde(skip_serializing_if = "is_free")]
    pub variance_gap: f64,
    /// For each point of role gap.
    #[serde(skip_serializing_if = "is_free")]
    pub role_gap: f64,
    /// For each millisecond of the player's own latency.
    #[serde(skip_serializing_if = "is_free")]
    pub latency: f64,
    /// For a player who is not in their first-choice role.
    #[serde(skip_serializing_if = "is_free")]
    pub off_role: f64,
    /// For each player of party mismatch.
    #[serde(skip_serializing_if = "is_free")]
    pub party_mismatch: f64,
    /// For each recent acquaintance whom the player meets again.
    #[serde(skip_serializing_if = "is_free")]
    pub rematch: f64,
    /// For each player of size gap.
    #[serde(skip_serializing_if = "is_free")]
    pub size_gap: f64,
    /// For each percentage point of a match's seats that are empty or hold bots. Under `lookahead`,
    /// a match that may start short waits on while players come fast enough to be worth it.
    pub empty_seats: f64,
}

impl Limits {
    /// Each measure's key, and its limit if it has one.
    pub fn named(&self) -> impl Iterator<Item = (&'static str, Option<&Limit>)> {
        [
            ("spread", self.spread.as_ref()),
            ("team_gap", self.team_gap.as_ref()),
            ("team_distance", self.team_distance.as_ref()),
            ("win_chance", self.win_chance.as_ref()),
            ("variance_gap", self.variance_gap.as_ref()),
            ("role_gap", self.role_gap.as_ref()),
            ("latency", self.latency.as_ref()),
            ("off_role", self.off_role.as_ref()),
            ("party_mismatch", self.party_mismatch.as_ref()),
            ("rematch", self.rematch.as_ref()),
            ("size_gap", self.size_gap.as_ref()),
        ]
        .into_iter()
    }

    /// Whether a limit binds who is on which team, in a way that the teams' means do not show.
    pub(crate) fn go_beyond_team_means(&self) -> bool {
        self.variance_gap.is_some() || self.role_gap.is_some() || self.party_mismatch.is_some()
    }
}

impl Default for Costs {
    fn default() -> Self {
        Self {
            wait: 3.0,
            spread: 0.0,
            team_gap: 0.0,
            team_distance: 0.0,
            win_chance: 0.0,
            variance_gap: 0.0,
            role_gap: 0.0,
            latency: 0.0,
            off_role: 0.0,
            party_mismatch: 0.0,
            rematch: 0.0,
            size_gap: 0.0,
            empty_seats: 6.0,
        }
    }
}

impl Costs {
    /// The costs of a queue that states none.
    pub fn typical() -> Self {
        Self { spread: 1.0, team_gap: 2.0, latency: 1.0, off_role: 80.0, ..Self::default() }
    }

    /// Each key, and its cost.
    pub fn named(&self) -> impl Iterator<Item = (&'static str, f64)> {
        [
            ("wait", self.wait),
            ("spread", self.spread),
            ("team_gap", self.team_gap),
            ("team_distance", self.team_distance),
            ("win_chance", self.win_chance),
            ("variance_gap", self.variance_gap),
            ("role_gap", self.role_gap),
            ("latency", self.latency),
            ("off_role", self.off_role),
            ("party_mismatch", self.party_mismatch),
            ("rematch", self.rematch),
            ("size_gap", self.size_gap),
            ("empty_seats", self.empty_seats),
        ]
        .into_iter()
    }

    /// Whether a cost depends on who is on which team, in a way that the teams' means do not show.
    pub(crate) fn go_beyond_team_means(&self) -> bool {
        self.variance_gap + self.role_gap + self.party_mismatch > 0.0
    }

    /// Whether any cost depends on who is on which team.
    pub(crate) fn depend_on_teams(&self) -> bool {
        self.team_gap + self.team_distance + self.win_chance > 0.0 || self.go_beyond_team_means()
    }

    /// Roughly what each player pays in all, for each point of spread in their match.
    pub(crate) fn per_point_of_spread(&self, team_size: usize) -> f64 {
        // A team's mean strays less than its players do.
        let of_teams = self.team_gap + self.team_distance / 2.0 + self.win_chance / 7.0;
        let of_teams = of_teams / (team_size * team_size) as f64;
        (self.spread + of_teams + (self.role_gap + self.variance_gap) / 4.0).max(0.05)
    }
}

fn is_free(cost: &f64) -> bool {
    *cost == 0.0
}
