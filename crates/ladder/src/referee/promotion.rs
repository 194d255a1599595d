//! What one game does to a rank.
//!
//! The game is first priced in points. A promotion series may then hold the rank under a border,
//! or demotion protection over one. A leaver's penalty comes last, and nothing shields from it.

use super::Referee;
use crate::{Cause, ChangeKind, RankChange, Series, Standing, Style};

/// One player's part in a rated match.
#[derive(Clone, Copy)]
pub(crate) struct Game {
    pub(crate) kind: ChangeKind,
    /// The share of other teams beaten, less the share expected.
    pub(crate) surprise: f64,
    /// Whether a teammate from another party walked out.
    pub(crate) deserted: bool,
}

impl Referee<'_> {
    /// Counts a game whose rating change the standing already holds.
    pub(crate) fn play(self, standing: &mut Standing, game: Game, change: &mut RankChange) {
        let config = &self.rules.config;
        standing.rated = true;
        standing.decays_at = None;
        standing.record.count(game.kind);
        if let Some(before) = standing.total {
            let earned = match config.promotion.style {
                Style::Rating => self.read_rating(standing, before, game, change),
                _ => self.price(standing, before, game, change),
            };
            let wanted = self.hold_for_series(standing, before, before + earned, game, change);
            let wanted = self.protect(standing, before, wanted, game, change);
            self.move_to(standing, wanted, change);
        }
        if game.kind == ChangeKind::Left {
            self.grant(standing, Cause::Penalty, -config.leavers.penalty.cast_signed(), change);
        }
        if !standing.placed && self.rules.ends_placement(standing, standing.record.games()) {
            self.place(standing, config.placement.below, change);
        }
    }

    /// League points: the surprise of the result, and a pull toward the rating.
    fn price(self, standing: &Standing, before: i32, game: Game, change: &mut RankChange) -> i32 {
        let config = &self.rules.config.promotion;
        let [usual, least, most] = [config.points, config.min_points, config.max_points]
            .map(|points| points.min(5000) as i32);
        let (low, high) = match game.kind {
            ChangeKind::Win => (least, most),
            ChangeKind::Draw => (-usual, usual),
            _ => (-most, -least),
        };
        let bounded = |points: i32| points.max(low).min(high);
        let result = bounded(nearest(2.0 * f64::from(usual) * game.surprise));
        let gap = self.points_for(standing.skill.rating()) - (before + result);
        let earned = bounded(result.saturating_add(nearest(config.pull * f64::from(gap))));
        let relief = if game.deserted { self.rules.config.leavers.relief } else { 0.0 };
        let spared = nearest(relief * f64::from(-earned.min(0)));
        change.add(Cause::Result, result);
        change.add(Cause::Pull, earned - result);
        change.add(Cause::TeammateLeft, spared);
        earned + spared
    }

    /// The rank that the rating is worth, as far as the result allows it to move that way.
    fn read_rating(
        self,
        standing: &mut Standing,
        before: i32,
        game: Game,
        change: &mut RankChange,
    ) -> i32 {
        let kept = 1.0 - self.rules.config.promotion.pull;
        standing.offset = (f64::from(standing.offset) * kept) as i32;
        let gap = self.points_for(standing.skill.rating()) + standing.offset - before;
        let earned = match game.kind {
            ChangeKind::Win => gap.max(0),
            ChangeKind::Draw => gap,
            _ => gap.min(0),
        };
        change.add(Cause::Rating, earned);
        earned
    }

    fn hold_for_series(
        self,
        standing: &mut Standing,
        before: i32,
        wanted: i32,
        game: Game,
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
        game: Game,
        change: &mut RankChange,
    ) -> i32 {
        let config = &self.rules.config.promotion;
        if wanted >= before
            || standing.reprieves >= config.protection
            || game.kind == ChangeKind::Left
        {
            return wanted;
        }
        let floor = self.rules.scale.border_under(before, config.protection_between);
        if wanted >= floor || floor == 0 {
            return wanted;
        }
        standing.reprieves += 1;
        change.add(Cause::Protection, floor - wanted);
        floor
    }
}

/// Rounds half away from zero, without the library call that `f64::round` is on plain x86-64.
fn nearest(points: f64) -> i32 {
    (points + 0.5f64.copysign(points)) as i32
}
