//! What a refund, or a merge with another id, does to a standing.

use super::RankRules;
use crate::{Cause, ChangeKind, RankChange, Refund, Standing};

impl RankRules<'_> {
    /// Placement that is over stays over, however many of its games are void, except a cheater's.
    pub(crate) fn refund(self, standing: &mut Standing, refund: &Refund, change: &mut RankChange) {
        for (kind, games) in [(refund.was, -1), (refund.becomes, 1)] {
            let Some(kind) = kind else { continue };
            standing.rated = true;
            standing.extra_games += games;
            if refund.season == standing.season {
                standing.record.add(kind, games);
            }
        }
        standing.record.streak = refund.streak.unwrap_or(standing.record.streak);
        if refund.rating != 0.0 {
            let taken = refund.rating.min(0.0);
            standing.skill.shift(refund.rating);
            standing.unproven = (standing.unproven + taken as f32).max(0.0);
            standing.peak_rating = standing.peak_rating.map(|peak| peak + taken);
        }
        if standing.total.is_some() && (refund.points != 0 || refund.rating != 0.0) {
            self.grant(standing, Cause::Refund, refund.points, change);
            standing
                .peak
                .iter_mut()
                .for_each(|peak| peak.total = (peak.total + refund.points.min(0)).max(0));
            self.hold_rank(standing);
        }
        if refund.cheated && refund.was.is_some() {
            self.reopen_placement(standing);
        }
    }

    /// Takes a player's rank away, unless the games that still count would have earned one.
    fn reopen_placement(self, standing: &mut Standing) {
        if standing.games() == 0 {
            standing.skill.unsettle(self.rules.model.newcomer().deviation());
        }
        let games = if standing.veteran { standing.record.games() } else { standing.games() };
        if standing.placed && !self.rules.ends_placement(standing, games) {
            (standing.placed, standing.seated) = (false, false);
            (standing.total, standing.peak, standing.peak_rating) = (None, None, None);
            (standing.series, standing.protected_losses, standing.offset) = (None, 0, 0);
        }
    }

    /// Joins two standings. The one with more games gives the rank, the rating is the mean of both
    /// by their certainty, and the games add up. A suspension of either holds.
    pub(crate) fn merge(
        self,
        standing: &mut Standing,
        mut other: Standing,
        change: &mut RankChange,
    ) {
        let before = standing.total;
        if (other.placed, other.games()) > (standing.placed, standing.games()) {
            std::mem::swap(standing, &mut other);
        }
        if other.rated {
            let [own, others] = [&*standing, &other].map(|row| row.skill.deviation().powi(2));
            let share = if standing.rated { own / (own + others) } else { 1.0 };
            standing.skill.shift(share * (other.skill.rating() - standing.skill.rating()));
            standing.unproven += share as f32 * (other.unproven - standing.unproven);
            standing.rated = true;
        }
        standing.extra_games = standing.extra_games.saturating_add_unsigned(other.games());
        let record = other.record;
        let (wins, losses) = ((ChangeKind::Win, record.wins), (ChangeKind::Loss, record.losses));
        for (kind, games) in [wins, losses, (ChangeKind::Draw, record.draws)] {
            standing.record.add(kind, games.cast_signed());
        }
        standing.veteran |= other.veteran;
        standing.peak = standing.peak.max(other.peak);
        if other.last_active > standing.last_active {
            (standing.last_active, standing.decays_at) = (other.last_active, None);
        }
        let bans = standing.suspension.into_iter().chain(other.suspension);
        standing.suspension = bans.max_by_key(|ban| (ban.until.is_none(), ban.until));
        self.hold_rank(standing);
        if !standing.placed && self.rules.ends_placement(standing, standing.record.games()) {
            let below = self.rules.config.placement.below;
            self.place(standing, (below, self.rules.placement_cap), change);
        }
        change.add(Cause::Merge, before.zip(standing.total).map_or(0, |(old, new)| new - old));
    }

    /// Keeps a rank that is read from the rating where it is, now that the rating has been moved.
    fn hold_rank(self, standing: &mut Standing) {
        if let Some(total) = standing.total.filter(|_| self.reads_rating()) {
            standing.offset = total - self.worth(standing);
        }
    }
}
