//! What is done to a ladder by hand: settings, imports, penalties, suspensions and erasure.

use std::sync::Arc;

use evenmatch_rating::Skill;
use evenmatch_terms::{PlayerId, Time};

use super::Ladder;
use crate::rank_rules::AT_THE_RATING;
use crate::state::{LadderWideChange, SeasonFill};
use crate::{
    Announcement, Cause, ChangeKind, Imported, LadderConfig, Revision, Rules, Style, Suspension,
    TierConfig,
};

impl Ladder {
    pub(super) fn adopt(&mut self, new: &LadderConfig, at: Time) {
        let before = std::mem::replace(&mut self.rules, Arc::new(Rules::new(new)));
        let (old, state) = (&before.config, &mut self.state);
        if !old.season.has_schedule_of(&new.season) {
            // Never in the past: editing a file should not end a season on the spot.
            state.ends = new.season.next_end(state.opened, at);
        }
        let basis = |tier: &TierConfig| (tier.share, tier.from);
        let recut = old.cuts.fixed != new.cuts.fixed
            || !old.tiers.iter().map(basis).eq(new.tiers.iter().map(basis));
        if recut {
            state.cuts = new.first_cuts();
            state.filling = Some(SeasonFill::default());
        }
        if old.ranked != new.ranked || !before.scale.is_laid_out_like(&self.rules.scale) {
            self.change_everyone(LadderWideChange::Relayout, at);
        } else if old.decay != new.decay
            || old.promotion.style != new.promotion.style
            || before.seats().is_some() != self.rules.seats().is_some()
        {
            self.change_everyone(LadderWideChange::Refresh, at);
        } else if recut && new.promotion.style == Style::Rating {
            self.change_everyone(LadderWideChange::Recut, at);
        }
    }

    pub(super) fn import_rating(&mut self, imported: &Imported, at: Time) {
        let index = self.find_or_add(&imported.player, at);
        let was_placed = self.standings[index].placed;
        self.alter(index, ChangeKind::Import, at, None, |rank_rules, row, change| {
            let games = imported.games.unwrap_or(0);
            row.skill = rank_rules.rules.model.imported(imported.rating, imported.deviation, games);
            (row.rated, row.last_active, row.decays_at, row.series) = (true, at, None, None);
            (row.unproven, row.extra_games) = (0.0, 0);
            if row.placed || imported.games.is_none() || rank_rules.rules.ends_placement(row, games)
            {
                let before = row.total;
                row.as_imported = row.record.games() == 0 && row.offset == 0;
                rank_rules.place(row, AT_THE_RATING, change);
                change.placed = !was_placed;
                change.add(Cause::Rating, before.zip(row.total).map_or(0, |(old, new)| new - old));
            }
        });
        self.state.fill.players += u64::from(self.standings[index].placed && !was_placed);
        self.state.imports_await_cuts |= self.state.has_outgrown_cuts();
    }

    pub(super) fn borrow(&mut self, player: &PlayerId, elsewhere: &Skill, at: Time) {
        let index = self.find_or_add(player, at);
        if !self.standings[index].rated {
            self.alter(index, ChangeKind::Import, at, None, |rank_rules, row, _| {
                row.skill = rank_rules.rules.model.borrowed(elsewhere);
            });
        }
    }

    pub(super) fn grant(
        &mut self,
        player: &PlayerId,
        (kind, cause): (ChangeKind, Cause),
        points: i32,
        at: Time,
    ) {
        if self.rules.config.ranked && points != 0 {
            let index = self.find_or_add(player, at);
            self.lapse(index, at);
            self.alter(index, kind, at, None, |rank_rules, row, change| {
                rank_rules.grant(row, cause, points, change)
            });
        }
    }

    /// The pull would soon give a penalty back, so the rank also ignores some of the rating: more
    /// than a player saves on average by dodging the matches that look worst.
    pub(super) fn punish_dodge(&mut self, player: &PlayerId, at: Time) {
        let penalty = self.rules.config.leavers.dodge_penalty;
        self.grant(player, (ChangeKind::Dodge, Cause::Penalty), -penalty.cast_signed(), at);
        if let Some(index) =
            self.find(player).filter(|index| self.standings[*index].total.is_some())
        {
            self.standings[index].unproven += 2.0 * penalty as f32;
        }
    }

    pub(super) fn revise(&mut self, revision: &Revision, at: Time) {
        let kind = if revision.void { ChangeKind::Void } else { ChangeKind::Correction };
        for refund in &revision.refunds {
            let index = match refund.becomes {
                Some(_) => Some(self.find_or_add(&refund.player, at)),
                None => self.find(&refund.player),
            };
            if let Some(index) = index {
                let was_placed = self.standings[index].placed;
                self.alter(index, kind, at, None, |rank_rules, row, change| {
                    rank_rules.refund(row, refund, change)
                });
                let lost_rank = was_placed && !self.standings[index].placed;
                self.state.fill.players = self.state.fill.players.saturating_sub(lost_rank.into());
            }
        }
    }

    pub(super) fn merge(&mut self, from: &PlayerId, into: &PlayerId, at: Time) {
        let other = self.standing(from).filter(|_| from != into).cloned();
        if other.is_some() {
            self.erase(from);
            self.find_or_add(into, at);
        }
        if let Some(index) = self.find(into) {
            self.alter(index, ChangeKind::Merge, at, None, |rank_rules, row, change| {
                other.into_iter().for_each(|other| rank_rules.merge(row, other, change))
            });
        }
    }

    pub(super) fn suspend(&mut self, player: &PlayerId, until: Option<Time>, at: Time) {
        let index = self.find_or_add(player, at);
        self.standings[index].suspension = Some(Suspension { until });
        self.next_due = self.next_due.into_iter().chain(until).min();
        self.announce(index, Announcement::Suspended { until });
    }

    pub(super) fn reinstate(&mut self, index: usize) {
        if self.standings[index].suspension.take().is_some() {
            self.announce(index, Announcement::Reinstated {});
        }
    }

    pub(super) fn erase(&mut self, player: &PlayerId) {
        let Some(index) = self.index.remove(player) else { return };
        self.ids.swap_remove(index as usize);
        self.standings.swap_remove(index as usize);
        if let Some(moved) = self.ids.get(index as usize) {
            self.index.insert(moved.clone(), index);
        }
    }
}
