//! The figures that only a simulation can know.

use evenmatch_engine::Refusal;
use evenmatch_terms::Points;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A match is even if its favourite has at most this chance.
const EVEN: f64 = 0.55;

/// What happened by the players' true skill, which no live report can see.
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
    pub team_gap: Points,
    /// The share of matches whose favourite truly had at most a 55% chance.
    pub even_share: f64,
    /// The share of matches that were truly lopsided.
    pub lopsided_share: f64,
    /// The standard deviation of rating less true skill at the end, among players who have stayed.
    pub rating_error: Points,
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
pub(super) struct TruthTally {
    pub(super) counts: Truth,
    gaps: Points,
    even: u64,
    lopsided: u64,
}

impl TruthTally {
    pub(super) fn play(&mut self, gap: Points, favourite: f64, lopsided: bool) {
        self.even += u64::from(favourite <= EVEN);
        self.counts.matches += 1;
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
        let matches = self.counts.matches.max(1) as f64;
        Truth {
            accounts: accounts as u64,
            even_share: self.even as f64 / matches,
            team_gap: self.gaps / matches,
            lopsided_share: self.lopsided as f64 / matches,
            rating_error: crate::sample::Sample::of(rating_errors).deviation,
            ..self.counts
        }
    }
}
