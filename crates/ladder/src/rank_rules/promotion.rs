//! What one game does to a rank.
//!
//! The game is first priced in points. A promotion series may then hold the rank under a border,
//! or demotion protection over one. A leaver's penalty comes last, and nothing shields from it.

use super::{PlayedGame, RankRules};
use crate::{Cause, ChangeKind, RankChange, Series, Standing, Style};

impl RankRules<'_> {
    /// Counts a game whose rating change the standing already holds.
    pub(crate) fn play(self, standing: &mut Standing, game: PlayedGame, change: &mut RankChange) {
        let config = &self.rules.config;
        standing.rated = true;
        standing.decays_at = None;
        standing.record.count(game.kind);
        let kept = f64::from(standing.unproven) * (1.0 - game.credit.rating * game.learned);
        let unproven =
            kept + (1.0 - game.credit.rating) * game.rating_change + game.credit.taken_back;
        standing.unproven = if unproven < 0.01 { 0.0 } else { unproven as f32 };
        if let Some(before) = standing.total {
            let earned = self.earnings(standing, before, game, change);
            let wanted = self.hold_for_series(standing, before, before + earned, game, change);
            let wanted = self.protect(standing, before, wanted, game, change);
            self.move_to(standing, wanted, change);
        }
        if game.kind == ChangeKind::Left {
            self.grant(standing, Cause::Penalty, -config.leavers.penalty.cast_signed(), change);
        }
        if !standing.placed && self.rules.ends_placement(standing, standing.record.games()) {
            self.place(standing, (config.placement.below, self.rules.placement_cap), change);
        }
    }

    fn hold_for_series(
        self,
        standing: &mut Standing,
        before: i32,
        wanted: i32,
        game: PlayedGame,
        change: &mut RankChange,
    ) -> i32 {
        let config = &self.rules.config.promotion;
        if config.style != Style::Series {
            return wanted;
        }
        let gate_over = |total| self.rules.scale.border_over(total, config.series_between);
        let Some(gate) = gate_over(before) else { return wanted };
        let held = match &mut standing.series {
            None if wanted < gate => wanted,
            None => {
                standing.series = Some(Series { wins: 0, losses: 0, best_of: config.best_of });
                gate - 1
            }
            Some(_) if game.kind == ChangeKind::Loss && game.is_spared() => before,
            Some(series) => {
                series.wins += u32::from(game.kind == ChangeKind::Win);
                series.losses +=
                    u32::from(matches!(game.kind, ChangeKind::Loss | ChangeKind::Left));
                if 2 * series.wins > series.best_of {
                    standing.series = None;
                    wanted.max(gate).min(gate_over(gate).map_or(i32::MAX, |next| next - 1))
                } else if 2 * series.losses > series.best_of {
                    standing.series = None;
                    wanted
                } else {
                    before
                }
            }
        };
        change.add(Cause::Series, held - wanted);
        held
    }

    fn protect(
        self,
        standing: &mut Standing,
        before: i32,
        wanted: i32,
        game: PlayedGame,
        change: &mut RankChange,
    ) -> i32 {
        let config = &self.rules.config.promotion;
        if wanted >= before
            || standing.protected_losses >= config.protection
            || game.kind == ChangeKind::Left
        {
            return wanted;
        }
        let floor = self.rules.scale.border_under(before, config.protection_between);
        if wanted >= floor || floor == 0 {
            return wanted;
        }
        standing.protected_losses += 1;
        change.add(Cause::Protection, floor - wanted);
        floor
    }
}
