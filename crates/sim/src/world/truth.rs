//! The figures that only a simulation can know.

use evenmatch_terms::{Fault, Points};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
    /// The share of matches that were truly lopsided.
    pub lopsided_share: f64,
    /// The standard deviation of rating less true skill at the end, among players who have stayed.
    pub rating_error: Points,
    /// Players who left for good.
    pub left: u64,
    /// Those of them who would have stayed but for a run of lopsided matches.
    pub left_after_bad_run: u64,
    /// Tickets that the queue refused.
    pub refused: u64,
    /// Why the first of them was refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
}

#[derive(Default)]
pub(super) struct TruthTally {
    counts: Truth,
    gaps: Points,
    lopsided: u64,
}

impl TruthTally {
    pub(super) fn play(&mut self, gap: Points, lopsided: bool) {
        self.counts.matches += 1;
        self.gaps += gap;
        self.lopsided += u64::from(lopsided);
    }

    pub(super) fn leave(&mut self, for_a_bad_run: bool) {
        self.counts.left += 1;
        self.counts.left_after_bad_run += u64::from(for_a_bad_run);
    }

    pub(super) fn refuse(&mut self, fault: Fault) {
        self.counts.refused += 1;
        self.counts.refusal.get_or_insert_with(|| fault.to_string());
    }

    pub(super) fn conclude(self, accounts: usize, seasons: u32, rating_errors: &[Points]) -> Truth {
        let matches = self.counts.matches.max(1) as f64;
        Truth {
            accounts: accounts as u64,
            seasons,
            team_gap: self.gaps / matches,
            lopsided_share: self.lopsided as f64 / matches,
            rating_error: crate::sample::Sample::of(rating_errors).deviation,
            ..self.counts
        }
    }
}
