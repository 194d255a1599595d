//! Every key of `[queues.X]`.

mod attribute;
mod check;
mod limit;
mod measures;
mod options;
mod schedule;
mod service;
mod side;

use std::collections::BTreeMap;

use evenmatch_terms::{Name, Points, Span, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use attribute::{AttributeRule, AttributeTest, PartyValue, Scope};
pub(crate) use check::can_total;
pub use limit::{Limit, LimitStep, LinearLimit, Minimum, MinimumStep};
pub(crate) use limit::{ROUNDING, ceiling};
pub use measures::{Costs, Limits};
pub use options::{
    Asynchronous, Autofill, BadRuns, Bots, Estimate, Met, Policy, Pools, Rematch, WidenBy,
};
pub use schedule::{Schedule, Weekday};
pub use service::{HostedBy, ResultsFrom};
pub use side::Side;

/// One queue: the shape of its matches, what its players mind, and who may meet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct QueueConfig {
    /// Teams in a match. Use 1 for co-op, and one team for each player in a free-for-all.
    pub teams: u32,
    /// Players in a full team.
    pub team_size: u32,
    /// The fewest teams with which a match may start short.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_teams: Option<Minimum>,
    /// The fewest players with which a team may start short.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_team_size: Option<Minimum>,
    /// How long to wait for a full match before a minimum that is one number applies.
    /// By default 30 s, or half the timeout if that is less.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_short_after: Option<Span>,
    /// A match that starts short asks for its missing players and teams for this long, from when it
    /// is ready. By default, only its game server asks for a backfill.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub auto_backfill: Option<Span>,
    /// The seats of each team, by role. They add up to `team_size`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub roles: BTreeMap<Name, u32>,
    /// Teams that differ, such as one against four. Replaces `teams`, `team_size` and `roles`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sides: Vec<Side>,

    /// How the queue decides when a match is good enough.
    pub policy: Policy,
    /// How often the queue looks for matches.
    pub tick: Span,
    /// A ticket expires when it has waited this long.
    pub timeout: Span,
    /// What a match may never exceed.
    pub limits: Limits,
    /// What players mind, in rating points for each player. Without this table:
    /// wait 3, spread 1, team gap 2, latency 1, off role 80.
    pub costs: Costs,
    /// Whose wait widens the limits and relaxes the rules.
    pub widen_by: WidenBy,
    /// The team gap at which a match's quality is 0.
    pub quality_scale: Points,
    /// The lowest quality allowed, from 0 to 1. Uncertainty does not count against it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_quality: Option<f64>,

    /// The rating of a player whose ticket gives none, and who has played no rated game.
    /// By default, the one at which the ladder starts them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default_rating: Option<Points>,
    /// Which figure stands for a player's skill when matches are compared. Limits always bind the
    /// rating itself.
    pub estimate: Estimate,
    /// The limit on spread is wider by this many deviations of a match's least certain rating.
    pub uncertainty_window: f64,
    /// How much each role counts in its team's mean. A role that is not listed counts 1.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub role_weights: BTreeMap<Name, f64>,
    /// Points added to each player of a party, by the party's size.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub party_bonus: BTreeMap<u32, Points>,
    /// The party sizes that may queue. By default, any that fits a team.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub party_sizes: Vec<u32>,
    /// The widest gap between two ratings in one party.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_party_gap: Option<Points>,
    /// How far each player of a party is pulled toward its best one, from 0 to 1.
    pub party_pull: f64,

    /// Seats players in roles that they did not ask for, after a wait.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub autofill: Option<Autofill>,
    /// Rules on players' attributes, such as mode, map, version or level.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attributes: Vec<AttributeRule>,
    /// A player's own rating range holds until they have waited this long. By default, always.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating_range_until: Option<Span>,
    /// A player's refusal of crossplay holds until they have waited this long. By default, always.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crossplay_opt_out_until: Option<Span>,
    /// The most names on one player's avoid lists. A longer list is refused.
    pub max_avoid: u32,
    /// Refuses a player who gives neither latencies nor a region. Otherwise they play anywhere.
    pub require_latency: bool,
    /// Keeps newcomers, or suspected smurfs, among themselves for a while.
    pub pools: Pools,
    /// What `limits.rematch` and `costs.rematch` count.
    pub rematch: Rematch,
    /// Gives an even match to a player who has been on the weak side of lopsided ones.
    pub bad_runs: BadRuns,
    /// Fills empty seats with bots, after a wait.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bots: Option<Bots>,
    /// Matches tickets against stored opponents, who need not be online.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub asynchronous: Option<Asynchronous>,

    /// The ladder that rates this queue's matches. By default, one with the queue's own name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ladder: Option<Name>,
    /// When the queue is open. By default, always.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schedule: Option<Schedule>,
    /// The time that players have to accept a match. By default they are not asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ready_check: Option<Span>,
    /// How long a player may not queue after their first dodge, their second, and so on.
    pub cooldowns: Vec<Span>,
    /// A ticket lapses when its client has been silent this long. By default, never.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lapse_after: Option<Span>,
    /// A match that has reported no result after this long is closed unrated.
    pub result_timeout: Span,
    /// Who may report a match's result.
    pub results_from: ResultsFrom,
    /// How long the others have to contest a player's report, before it stands. It is never longer
    /// than `result_timeout`.
    pub contest_within: Span,
    /// Lets players ask that a challenge or a lobby's match be rated. Friends can then trade wins.
    pub rate_private_matches: bool,
    /// Where a match runs.
    pub hosted_by: HostedBy,
    /// Refuses a ticket from a player whose match is still running. By default, it refuses such a
    /// ticket from a player token on a ranked ladder, and no other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block_while_playing: Option<bool>,
    /// The most tickets that may wait at once.
    pub max_tickets: usize,
}

impl Default for QueueConfig {
    fn default() -> Self {
        Self {
            teams: 2,
            team_size: 1,
            min_teams: None,
            min_team_size: None,
            start_short_after: None,
            auto_backfill: None,
            roles: BTreeMap::new(),
            sides: Vec::new(),
            policy: Policy::default(),
            tick: Span::from_secs(1),
            timeout: Span::from_secs(300),
            limits: Limits::default(),
            costs: Costs::typical(),
            widen_by: WidenBy::default(),
            quality_scale: 400.0,
            min_quality: None,
            default_rating: None,
            estimate: Estimate::default(),
            uncertainty_window: 0.0,
            role_weights: BTreeMap::new(),
            party_bonus: BTreeMap::new(),
            party_sizes: Vec::new(),
            max_party_gap: None,
            party_pull: 0.0,
            autofill: None,
            attributes: Vec::new(),
            rating_range_until: None,
            crossplay_opt_out_until: None,
            max_avoid: 100,
            require_latency: false,
            pools: Pools::default(),
            rematch: Rematch::default(),
            bad_runs: BadRuns::default(),
            bots: None,
            asynchronous: None,
            ladder: None,
            schedule: None,
            ready_check: None,
            cooldowns: [60, 300, 900, 3600].map(Span::from_secs).to_vec(),
            lapse_after: None,
            result_timeout: Span::from_hours(2),
            results_from: ResultsFrom::default(),
            contest_within: Span::from_secs(600),
            rate_private_matches: false,
            hosted_by: HostedBy::default(),
            block_while_playing: None,
            max_tickets: 200_000,
        }
    }
}

impl QueueConfig {
    /// The kinds of team in a match, however the config states them, each with its roles.
    pub fn shape(&self) -> Vec<Side> {
        if self.sides.is_empty() {
            return vec![Side {
                teams: self.teams,
                team_size: self.team_size,
                min_teams: self.min_teams.clone(),
                min_team_size: self.min_team_size.clone(),
                roles: self.roles.clone(),
                ..Side::default()
            }];
        }
        let mut sides = self.sides.clone();
        for side in sides.iter_mut().filter(|side| side.roles.is_empty()) {
            side.roles.insert(side.name.clone(), side.team_size);
        }
        sides
    }

    /// Every role that a player may ask for, in alphabetical order.
    pub fn role_names(&self) -> Vec<Name> {
        let roles = self.shape().into_iter().flat_map(|side| side.roles.into_keys());
        let mut names: Vec<Name> = roles.collect();
        names.sort();
        names.dedup();
        names
    }

    /// Teams in a full match.
    pub fn team_count(&self) -> usize {
        self.shape().iter().map(|side| side.teams as usize).sum()
    }

    /// Players in a full match.
    pub fn match_size(&self) -> usize {
        let seats = |side: &Side| (side.teams as usize).saturating_mul(side.team_size as usize);
        self.shape().iter().map(seats).fold(0, usize::saturating_add)
    }

    /// Players in the largest team.
    pub fn largest_team(&self) -> usize {
        self.shape().iter().map(|side| side.team_size as usize).max().unwrap_or(0)
    }

    /// The points added to each player of a party of this size.
    pub fn bonus(&self, party_size: usize) -> Points {
        let size = u32::try_from(party_size).ok();
        size.and_then(|size| self.party_bonus.get(&size)).copied().unwrap_or(0.0)
    }

    /// Whether its schedule, if it has one, has it open at this moment.
    pub fn is_open(&self, now: Time) -> bool {
        self.schedule.as_ref().is_none_or(|schedule| schedule.is_open(now))
    }

    pub(crate) fn short_after(&self) -> Span {
        let half_the_timeout = Span::from_millis(self.timeout.millis() / 2);
        self.start_short_after.unwrap_or(Span::from_secs(30).min(half_the_timeout))
    }
}
