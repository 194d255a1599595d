//! What one game is worth in points, before a series or demotion protection holds any back.

use evenmatch_terms::Points;

use super::RankRules;
use crate::farming::Credit;
use crate::{Cause, ChangeKind, RankChange, ScoringConfig, Standing, Style};

/// Where points follow the place, the pull scales them by at most this share either way, so that
/// a good place always earns clearly more than a middling one.
const MOST_SCALED: f64 = 0.6;

/// Luck alone seldom leaves a rank this many points under its rating.
const WIDE_GAP: i32 = 100;

/// One player's part in a rated match.
#[derive(Clone, Copy)]
pub(crate) struct PlayedGame {
    pub(crate) kind: ChangeKind,
    /// The share of the other teams beaten, and the share expected.
    pub(crate) actual: f64,
    pub(crate) expected: f64,
    pub(crate) teams: usize,
    /// What the ladder's formula gives for the place and for stats.
    pub(crate) place_points: f64,
    pub(crate) stat_points: f64,
    /// The share of a loss that the player is spared, and why.
    pub(crate) relief: Option<(Cause, f64)>,
    pub(crate) credit: Credit,
    /// The rating change, and the share of the rating's error that the game removed.
    pub(crate) rating_change: Points,
    pub(crate) learned: f64,
}

impl PlayedGame {
    /// Whether a loss costs the player nothing at all.
    pub(super) fn is_spared(self) -> bool {
        self.relief.is_some_and(|(_, share)| share >= 1.0)
    }
}

impl RankRules<'_> {
    /// The points that a game earns or costs a player who has `before`.
    pub(super) fn earnings(
        self,
        standing: &mut Standing,
        before: i32,
        game: PlayedGame,
        change: &mut RankChange,
    ) -> i32 {
        let config = &self.rules.config;
        if config.promotion.style == Style::Rating {
            return self.read_rating(standing, before, game, change);
        }
        let worth = self.worth(standing);
        let earned = match &config.scoring {
            Some(scoring) => {
                let tier = self.rules.tier_of(before, standing.seated);
                self.by_formula(scoring, tier, worth - before, game, change)
            }
            None if game.teams > 2 => self.by_place(worth - before, game, change),
            None => self.by_surprise(worth - before, game, change),
        };
        if earned <= 0 {
            let Some((cause, share)) = game.relief else { return earned };
            let spared = nearest(share * f64::from(-earned));
            change.add(cause, spared);
            return earned + spared;
        }
        // Any win closes a wide gap to the rating, which holds nothing from discounted games.
        let catch_up = nearest(config.promotion.pull * f64::from(worth - before - WIDE_GAP));
        let credited = nearest(game.credit.points * f64::from(earned)).max(catch_up.min(earned));
        let ceiling = worth + nearest(game.credit.points * f64::from(config.promotion.max_lead));
        let allowed = credited.min((ceiling - before).max(0));
        change.add(Cause::Uncontested, credited - earned);
        change.add(Cause::Ceiling, allowed - credited);
        allowed
    }

    /// Two teams: the surprise of the result, and a pull over the `gap` from rank to rating.
    fn by_surprise(self, gap: i32, game: PlayedGame, change: &mut RankChange) -> i32 {
        let config = &self.rules.config.promotion;
        let [usual, least, most] = [config.points, config.min_points, config.max_points]
            .map(|points| points.min(5000) as i32);
        let (low, high) = match game.kind {
            ChangeKind::Win => (least, most),
            ChangeKind::Draw => (-usual, usual),
            _ => (-most, -least),
        };
        let bounded = |points: i32| points.max(low).min(high);
        let result = bounded(nearest(2.0 * f64::from(usual) * (game.actual - game.expected)));
        let earned = bounded(result.saturating_add(nearest(config.pull * f64::from(gap - result))));
        change.add(Cause::Result, result);
        change.add(Cause::Pull, earned - result);
        earned
    }

    /// More teams: even steps from twice `points` for first place to as much lost for last, so
    /// that the average match moves a rank as far as one of two teams does.
    fn by_place(self, gap: i32, game: PlayedGame, change: &mut RankChange) -> i32 {
        let config = &self.rules.config.promotion;
        let most = config.max_points.min(5000) as i32;
        let bounded = |points: i32| points.clamp(-most, most);
        let place = bounded(nearest(4.0 * f64::from(config.points) * (game.actual - 0.5)));
        let earned = bounded(self.scaled(place, gap));
        change.add(Cause::Place, place);
        change.add(Cause::Pull, earned - place);
        earned
    }

    fn by_formula(
        self,
        scoring: &ScoringConfig,
        tier: usize,
        gap: i32,
        game: PlayedGame,
        change: &mut RankChange,
    ) -> i32 {
        let (place, stats) = (nearest(game.place_points), nearest(game.stat_points));
        let entry = scoring.entry_cost(&self.rules.config.tiers, tier).min(5000) as i32;
        let earned = self.scaled(place + stats - entry, gap);
        change.add(Cause::Place, place);
        change.add(Cause::Stats, stats);
        change.add(Cause::Entry, -entry);
        change.add(Cause::Pull, earned - (place + stats - entry));
        earned
    }

    /// A rank under its rating gains more and loses less, and one over it the reverse.
    fn scaled(self, points: i32, gap: i32) -> i32 {
        let config = &self.rules.config.promotion;
        let share = config.pull * f64::from(gap) / f64::from(config.points.max(1));
        points + nearest(f64::from(points.abs()) * share.clamp(-MOST_SCALED, MOST_SCALED))
    }

    /// The rank that the rating is worth, as far as the result allows it to move that way.
    fn read_rating(
        self,
        standing: &mut Standing,
        before: i32,
        game: PlayedGame,
        change: &mut RankChange,
    ) -> i32 {
        let kept = 1.0 - self.rules.config.promotion.pull * game.credit.rating;
        standing.offset = (f64::from(standing.offset) * kept) as i32;
        let gap = self.worth(standing) + standing.offset - before;
        let earned = match game.kind {
            ChangeKind::Win => gap.max(0),
            ChangeKind::Draw => gap,
            _ if game.is_spared() => 0,
            _ => gap.min(0),
        };
        change.add(Cause::Rating, earned);
        earned
    }
}

/// Rounds half away from zero, without the library call that `f64::round` is on plain x86-64.
pub(crate) fn nearest(points: f64) -> i32 {
    (points + 0.5f64.copysign(points)) as i32
}
