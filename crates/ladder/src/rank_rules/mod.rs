//! The rules as they apply to one standing.

mod decay;
mod points;
mod promotion;
mod revise;
mod turn;

use evenmatch_terms::{Points, Time};

use crate::standing::Peak;
use crate::{Cause, RankChange, Rules, Standing, State, Style};

pub(crate) use points::{PlayedGame, nearest};

/// For [`RankRules::place`]: the rank that the rating is worth, however high.
pub(crate) const AT_THE_RATING: (Points, i32) = (0.0, i32::MAX);

/// The rules and the cuts in force.
#[derive(Clone, Copy)]
pub(crate) struct RankRules<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) state: &'a State,
}

impl RankRules<'_> {
    pub(crate) fn points_for(self, rating: Points) -> i32 {
        self.rules.scale.points_for(rating, &self.state.cuts)
    }

    /// The points that a player's rating is worth.
    fn worth(self, standing: &Standing) -> i32 {
        self.points_for(standing.proven_rating())
    }

    /// Gives a rank: `below` rating points under the estimate and at most `cap` points, less any
    /// penalties owed.
    pub(crate) fn place(
        self,
        standing: &mut Standing,
        (below, cap): (Points, i32),
        change: &mut RankChange,
    ) {
        standing.placed = true;
        change.placed = true;
        if self.rules.config.ranked {
            let read = self.points_for(standing.proven_rating() - below).min(cap);
            let total = self.rules.scale.clamp(read + standing.offset);
            standing.total = Some(total);
            standing.offset = if self.reads_rating() { total - self.worth(standing) } else { 0 };
        }
    }

    /// Gives or takes points outside a game, where neither protection nor a series holds them.
    pub(crate) fn grant(
        self,
        standing: &mut Standing,
        cause: Cause,
        points: i32,
        change: &mut RankChange,
    ) {
        let most = self.rules.scale.clamp(i32::MAX);
        let points = points.clamp(-most, most);
        let Some(before) = standing.total else {
            if self.rules.config.ranked {
                standing.offset = (standing.offset + points).clamp(-most, most);
            }
            return;
        };
        change.add(cause, points);
        let moved = self.move_to(standing, before + points, change) - before;
        if self.reads_rating() {
            standing.offset = (standing.offset + moved).clamp(-most, most);
        }
        if moved != 0 {
            standing.series = None;
        }
    }

    /// Sets the rank, within the ladder's ends, and returns it.
    fn move_to(self, standing: &mut Standing, wanted: i32, change: &mut RankChange) -> i32 {
        let scale = &self.rules.scale;
        let total = scale.clamp(wanted);
        change.add(Cause::Limit, total - wanted);
        let floor =
            |total| scale.border_under(total, self.rules.config.promotion.protection_between);
        if standing.protected_losses > 0 && standing.total.map(floor) != Some(floor(total)) {
            standing.protected_losses = 0;
        }
        standing.total = Some(total);
        total
    }

    /// What follows from any change: the peaks, and the date of decay.
    pub(crate) fn update_peaks_and_decay(self, standing: &mut Standing, now: Time) {
        if let Some(total) = standing.total {
            let scale = &self.rules.scale;
            let seated = standing.seated && scale.tier_of(total, true) == scale.top_tier();
            standing.peak = standing.peak.max(Some(Peak { seated, total }));
        }
        let rating = standing.skill.rating();
        if standing.placed && standing.peak_rating.is_none_or(|peak| rating > peak) {
            standing.peak_rating = Some(rating);
        }
        self.schedule_decay(standing, now);
    }

    fn reads_rating(self) -> bool {
        self.rules.config.promotion.style == Style::Rating
    }
}
