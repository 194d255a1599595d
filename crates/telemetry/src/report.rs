//! The health report: the same for a live server, an export of its events, and a simulation.

use evenmatch_terms::{Name, Points, Span, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Alert, StillWaiting};

/// How matchmaking did over one period.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Report {
    /// The start of the period that was asked for, or else the first moment at which anything happened.
    pub from: Option<Time>,
    /// Its end, or else the last such moment. While tickets wait, that is the present.
    pub until: Option<Time>,
    /// Each queue that had a ticket or a match, by name.
    pub queues: Vec<QueueReport>,
    /// Each ladder that rated a result or was counted, by name.
    pub ladders: Vec<LadderReport>,
    /// What these figures give cause to worry about, warnings first.
    pub alerts: Vec<Alert>,
}

/// One queue's figures, as a whole and cut five ways.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct QueueReport {
    /// The queue.
    pub queue: Name,
    /// The ladder that rated its latest result.
    pub ladder: Option<Name>,
    /// About how many different players queued. Exact up to 250,000.
    pub players: u64,
    /// The whole queue.
    pub overall: Figures,
    /// By the player's rating, in bands of 200 points.
    pub by_band: Vec<Slice>,
    /// By the region that the match was played in.
    pub by_region: Vec<Slice>,
    /// By the player's role.
    pub by_role: Vec<Slice>,
    /// By the hour of the day, in UTC.
    pub by_hour: Vec<Slice>,
    /// Over time. Each slice is named by the moment that it starts.
    pub by_period: Vec<Slice>,
    /// The length of one slice of `by_period`.
    pub period: Span,
    /// The share of waits that were longer than `alerts.wait.p90`.
    pub long_wait_share: Option<f64>,
    /// The tickets that were still waiting at the end of the period, if any.
    pub waiting: Option<StillWaiting>,
    /// The standard deviation of the players' ratings, once they have settled.
    pub rating_spread: Option<Points>,
    /// Whether `limits.spread` suits that.
    pub limit_fit: Option<LimitFit>,
    /// Win rates by party size. Size 1 is solo players.
    pub parties: Vec<PartyWins>,
    /// Predicted against actual wins, in steps of 5% of predicted chance.
    pub calibration: Vec<WinRate>,
    /// How many players had three lopsided matches in a row.
    pub lopsided_run_players: u64,
    /// How many possible opponents a player had.
    pub pool: Option<PoolDepth>,
}

/// A queue's limit on spread, against the spread of its players' ratings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct LimitFit {
    /// Whether it suits them.
    pub verdict: Fit,
    /// The limit that was judged: its start if that is too loose, and else its cap.
    pub limit: Points,
    /// The cap should be at least this.
    pub least: Points,
    /// The start should be at most this.
    pub most: Points,
}

/// Whether a limit suits the ratings that it binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fit {
    /// The best and the worst players can meet almost nobody.
    TooTight,
    /// It is neither.
    Suits,
    /// It would allow almost any match of randomly drawn players.
    TooLoose,
}

/// The figures of one band, region, role, hour or period.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Slice {
    /// Which one.
    pub name: String,
    /// Its figures.
    #[serde(flatten)]
    pub figures: Figures,
}

/// The figures of some part of a queue. Each is null when nothing was seen to base it on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Figures {
    /// Matches formed with at least one such player.
    pub matches: u64,
    /// Tickets that timed out or lapsed.
    pub expired: u64,
    /// Tickets that were withdrawn.
    pub cancelled: u64,
    /// Players' waits, whether they ended in a match, ended without one, or still last.
    pub wait: Option<Waits>,
    /// The quality of the players' matches.
    pub quality: Option<Quality>,
    /// The share of matches whose favourite had at most a 55% chance.
    pub even_share: Option<f64>,
    /// The share of matches whose favourite had over a 70% chance.
    pub lopsided_share: Option<f64>,
    /// The share of matches that are expected to be even by true skill, given the ratings' deviations.
    pub expected_even_share: Option<f64>,
    /// The share that are expected to be lopsided by true skill.
    pub expected_lopsided_share: Option<f64>,
    /// The mean, over matches, of the highest ticket's rating less the lowest's.
    pub spread_mean: Option<Points>,
    /// All rated games.
    pub wins: Option<WinRate>,
    /// Games among a player's first ten after placement.
    pub wins_after_placement: Option<WinRate>,
    /// Games played in a party.
    pub wins_in_party: Option<WinRate>,
}

/// Waits, in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Waits {
    /// How many waits there were: one for each player of each ticket.
    pub count: u64,
    /// The share of them that ended without a match.
    pub unmatched_share: f64,
    /// The mean.
    pub mean: f64,
    /// The median.
    pub p50: f64,
    /// Nine in ten were no longer.
    pub p90: f64,
    /// Ninety-nine in a hundred were no longer.
    pub p99: f64,
    /// The longest.
    pub longest: f64,
}

/// Match quality, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Quality {
    /// The mean.
    pub mean: f64,
    /// The median.
    pub p50: f64,
    /// Nine in ten were no worse.
    pub p10: f64,
}

/// How often some players won. With many teams, a win is the share of the others that were beaten.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct WinRate {
    /// One for each player of each match.
    pub games: u64,
    /// The share won, a draw counting half.
    pub actual: f64,
    /// The share that the ratings predicted.
    pub predicted: f64,
    /// The standard error of `actual`, allowing for players who shared a match.
    pub standard_error: f64,
}

/// How parties of one size fared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PartyWins {
    /// The party size.
    pub size: usize,
    /// In all their games.
    pub wins: WinRate,
    /// In games where every opponent queued alone.
    pub against_solos: Option<WinRate>,
}

/// The players within 200 points of a player who queued in the same hour and region.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PoolDepth {
    /// The median over players and hours.
    pub median: f64,
    /// What the median amounts to. A thin pool calls for bots or asynchronous play.
    pub verdict: Depth,
    /// The share of players whose own pool was thin.
    pub thin_share: f64,
    /// The median in each rating band.
    pub by_band: Vec<(String, f64)>,
    /// The median in each region.
    pub by_region: Vec<(String, f64)>,
    /// The median in each hour of the day.
    pub by_hour: Vec<(String, f64)>,
}

/// Whether a pool is deep enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Depth {
    /// Under 100 players.
    Thin,
    /// From 100 to 1,000.
    Enough,
    /// Over 1,000.
    Ample,
}

/// One ladder's figures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct LadderReport {
    /// The ladder.
    pub ladder: Name,
    /// Results rated in the period.
    pub results: u64,
    /// The week of the season at the latest census. The first is 1.
    pub week: Option<u32>,
    /// The tiers at the latest census, lowest first.
    pub tiers: Vec<TierShare>,
    /// How the mean rating moved.
    pub drift: Option<Drift>,
    /// How players did in their first ten games after placement.
    pub after_placement: Option<AfterPlacement>,
}

/// A tier's share of the ranked players, against its target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TierShare {
    /// The tier.
    pub name: Name,
    /// The players in it.
    pub players: u64,
    /// Their share of the ranked players.
    pub share: f64,
    /// The share that it is meant to hold.
    pub target: f64,
}

/// The mean rating over time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Drift {
    /// The last mean less the first.
    pub change: Points,
    /// The first census, then the last of each stretch of time, as `[time, mean]`.
    pub means: Vec<(Time, Points)>,
}

/// The players who finished ten games after their placement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct AfterPlacement {
    /// How many did.
    pub players: u64,
    /// The share of those games that they won.
    pub win_rate: f64,
    /// How many of them won 0, 1, … 10 games, rounded down.
    pub by_wins: Vec<u64>,
    /// A player who wins less than this is struggling.
    pub struggling_below: f64,
    /// The share of them who are struggling.
    pub struggling_share: f64,
    /// The share who would be by chance, were every game even.
    pub chance_share: f64,
}

impl Report {
    /// Whether any ticket was queued, or any match played.
    pub fn has_data(&self) -> bool {
        !self.queues.is_empty() || self.ladders.iter().any(|ladder| ladder.results > 0)
    }

    /// The figures of the queue with this name.
    pub fn queue(&self, name: &str) -> Option<&QueueReport> {
        self.queues.iter().find(|queue| queue.queue == name)
    }

    /// The figures of the ladder with this name.
    pub fn ladder(&self, name: &str) -> Option<&LadderReport> {
        self.ladders.iter().find(|ladder| ladder.ladder == name)
    }

    /// Keeps one queue, the ladder that rates it, and the alerts about them.
    pub fn keep_queue(&mut self, name: &str) {
        self.queues.retain(|queue| queue.queue == name);
        let ladder = self.queues.first().and_then(|queue| queue.ladder.clone());
        self.ladders.retain(|report| Some(&report.ladder) == ladder.as_ref());
        self.alerts.retain(|alert| match &alert.queue {
            Some(queue) => *queue == name,
            None => alert.ladder == ladder,
        });
    }
}

/// Four decimals are more than any figure here deserves, and keep the JSON short.
pub(crate) fn rounded(figure: f64) -> f64 {
    (figure * 1e4).round() / 1e4
}

pub(crate) fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| rounded(part as f64 / whole as f64))
}
