//! The figures that only a simulation can know.

use evenmatch_engine::Refusal;
use evenmatch_terms::Points;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::sample::Sample;

/// A match is even if its favourite has at most this chance.
const EVEN: f64 = 0.55;

/// What happened by the players' true skill, which no live report can see.
///
/// The figures of fairness are absent if no match between opposed teams was played.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Truth {
    /// The players of the first day, and all who joined later.
    pub accounts: u64,
    /// Matches played to the end.
    pub matches: u64,
    /// Seasons that were played in.
    pub seasons: u32,
    /// The mean true gap between a match's strongest and weakest team.
    pub team_gap: Option<Points>,
    /// The share of matches whose favourite truly had at most a 55% chance.
    pub even_share: Option<f64>,
    /// The share of matches that were truly lopsided.
    pub lopsided_share: Option<f64>,
    /// The standard deviation of rating less true skill at the end, among players who have stayed.
    pub rating_error: Option<Points>,
    /// Players who left for good.
    pub left: u64,
    /// Those of them who would have stayed but for a run of lopsided matches.
    pub left_after_bad_run: u64,
    /// Matches that fell apart because a player declined, or did not answer in time.
    pub failed_ready_checks: u64,
    /// Players who walked out of a running match.
    pub leavers: u64,
    /// Players who joined one.
    pub backfilled: u64,
    /// Cooldowns that were given.
    pub cooldowns: u64,
    /// Players who stopped for the day rather than sit out a cooldown.
    pub left_on_cooldown: u64,
    /// Players of refused parties who played on in smaller groups.
    pub players_split: u64,
    /// Players who were refused, and stopped for the day.
    pub players_turned_away: u64,
    /// Tickets that the queue refused.
    pub refused: u64,
    /// Why the first of them was refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
}

#[derive(Default)]
pub(super) struct TruthCounter {
    pub(super) counts: Truth,
    /// Matches between opposed teams.
    contests: u64,
    gaps: Points,
    even: u64,
    lopsided: u64,
}

impl TruthCounter {
    pub(super) fn count_contest(&mut self, gap: Points, favourite: f64, lopsided: bool) {
        self.even += u64::from(favourite <= EVEN);
        self.contests += 1;
        self.gaps += gap;
        self.lopsided += u64::from(lopsided);
    }

    pub(super) fn leave(&mut self, for_a_bad_run: bool) {
        self.counts.left += 1;
        self.counts.left_after_bad_run += u64::from(for_a_bad_run);
    }

    pub(super) fn refuse(&mut self, refusal: &Refusal) {
        self.counts.refused += 1;
        self.counts.refusal.get_or_insert_with(|| refusal.to_string());
    }

    pub(super) fn conclude(self, accounts: usize, rating_errors: &[Points]) -> Truth {
        let mean = |sum: f64| (self.contests > 0).then(|| sum / self.contests as f64);
        let has_errors = self.contests > 0 && rating_errors.len() > 1;
        Truth {
            accounts: accounts as u64,
            even_share: mean(self.even as f64),
            team_gap: mean(self.gaps),
            lopsided_share: mean(self.lopsided as f64),
            rating_error: has_errors.then(|| Sample::of(rating_errors).deviation),
            ..self.counts
        }
    }
}
