//! The settings of one ladder: the table `[ladders.NAME]`.

mod decay;
mod promotion;
mod scoring;
mod season;
mod shape;
mod tiers;

use evenmatch_rating::{ModelKind, RatingConfig};
use evenmatch_terms::{Fault, MatchResult, Name, Points};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use decay::{DecayConfig, Decays};
pub use promotion::{Border, LeaverConfig, PlacementConfig, PromotionConfig, Style};
pub use scoring::{ScoringConfig, StatPoints};
pub use season::{Reset, SeasonConfig};
pub use shape::MatchShape;
pub use tiers::{CutsConfig, TierConfig};

/// The settings of one ladder. The default is a ranked ladder of seven tiers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct LadderConfig {
    /// The rating model. Changing it re-rates the stored results in the background.
    pub model: ModelKind,
    /// Whether players get a visible rank. A casual ladder keeps a hidden rating only.
    pub ranked: bool,
    /// Whether players may see their rating. If so, a win never lowers it.
    pub shows_rating: bool,
    /// The shapes of match that count, such as `"5v5"`, or `"8x1"` for eight teams of one. Others
    /// are stored as unrated. Empty: every shape counts.
    pub shapes: Vec<MatchShape>,
    /// Another ladder, from which a player who is new here borrows a first rating.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub borrow_from: Option<Name>,
    /// The leaderboard's order, when a request names none.
    pub leaderboard: Order,
    /// The parameters of the rating models.
    pub rating: RatingConfig,
    /// A player's first games.
    pub placement: PlacementConfig,
    /// The tiers, lowest first.
    pub tiers: Vec<TierConfig>,
    /// How the ratings between tiers are chosen.
    pub cuts: CutsConfig,
    /// How a rank moves.
    pub promotion: PromotionConfig,
    /// A formula for the points of a match. Left out: they follow the result, or the place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scoring: Option<ScoringConfig>,
    /// What leaving or dodging a match costs.
    pub leavers: LeaverConfig,
    /// What idleness costs. Left out: nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decay: Option<DecayConfig>,
    /// When seasons end, and what carries over.
    pub season: SeasonConfig,
}

/// What a leaderboard is ordered by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Order {
    /// The placed first, by visible rank, and then the others by rating.
    #[default]
    Rank,
    /// The rating. It lists every player, placed or not.
    Rating,
    /// The rating less three deviations, which a few lucky games cannot lift.
    Conservative,
    /// The visible rank. It lists placed players only.
    Points,
}

impl Default for LadderConfig {
    fn default() -> Self {
        Self {
            model: ModelKind::default(),
            ranked: true,
            shows_rating: false,
            shapes: Vec::new(),
            borrow_from: None,
            leaderboard: Order::default(),
            rating: RatingConfig::default(),
            placement: PlacementConfig::default(),
            tiers: tiers::defaults(),
            cuts: CutsConfig::default(),
            promotion: PromotionConfig::default(),
            scoring: None,
            leavers: LeaverConfig::default(),
            decay: None,
            season: SeasonConfig::default(),
        }
    }
}

impl LadderConfig {
    /// Everything that is wrong with these settings.
    pub fn check(&self) -> Vec<Fault> {
        let decay = self
            .decay
            .as_ref()
            .map(|decay| decay.check(&self.tiers, self.ranked))
            .unwrap_or_default();
        let has_points = self.ranked && self.promotion.style != Style::Rating;
        let scoring =
            self.scoring.as_ref().map(|own| own.check(&self.tiers, has_points)).unwrap_or_default();
        let tables = [
            ("rating", self.rating.check()),
            ("placement", self.placement.check(&self.tiers)),
            ("tiers", tiers::check(&self.tiers)),
            ("cuts", self.cuts.check(self.has_fixed_cuts())),
            ("promotion", self.promotion.check()),
            ("scoring", scoring),
            ("leavers", self.leavers.check()),
            ("decay", decay),
            ("season", self.season.check()),
        ];
        let mut faults: Vec<Fault> = tables
            .into_iter()
            .flat_map(|(key, faults)| faults.into_iter().map(move |fault| fault.within(key)))
            .collect();
        if !self.ranked && self.leaderboard == Order::Points {
            let fault = Fault::at("leaderboard", "a casual ladder has no points");
            faults.push(fault.help("use \"rank\", \"rating\" or \"conservative\""));
        }
        faults
    }

    /// Whether a result has a shape that counts on this ladder. A refilled seat is one seat.
    pub fn counts(&self, result: &MatchResult) -> bool {
        let fits = |shape: &MatchShape| shape.fits(result.seat_counts());
        result.teams.len() > 1 && (self.shapes.is_empty() || self.shapes.iter().any(fits))
    }

    /// Whether tiers start at fixed ratings, and not at shares of the population.
    pub fn has_fixed_cuts(&self) -> bool {
        self.cuts.fixed || self.tiers.iter().any(|tier| tier.from.is_some())
    }

    /// The place of the tier with this name, from 0 for the lowest. Letter case is ignored.
    pub fn tier_index(&self, name: &str) -> Option<usize> {
        tiers::index(&self.tiers, name)
    }

    /// The place of the highest tier that placement can end in.
    pub(crate) fn highest_placement(&self) -> usize {
        /// The best fifth of players, with room for rounding.
        const TOP_SHARE: f64 = 0.2001;
        let by_shares = || {
            let shares = self.target_shares();
            let is_open = |tier: &usize| shares[*tier..].iter().sum::<f64>() > TOP_SHARE;
            (0..shares.len().saturating_sub(1)).rfind(is_open).unwrap_or(0)
        };
        let named = self.placement.highest.as_ref().and_then(|name| self.tier_index(name));
        named.unwrap_or_else(by_shares)
    }

    /// The share of players, from 0 to 1, that each tier is meant to hold.
    pub fn target_shares(&self) -> Vec<f64> {
        tiers::target_shares(&self.tiers)
    }

    /// Where each tier above the lowest starts before any player is known.
    pub fn first_cuts(&self) -> Vec<Points> {
        tiers::first_cuts(&self.tiers)
    }
}
