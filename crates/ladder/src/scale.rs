//! The ladder as one line of points, with its tiers and divisions marked on it.

use evenmatch_terms::{Name, Points, START_RATING};

use crate::normal::SPREAD;
use crate::{Border, Rank, TierConfig};

/// How far points can rise into the top tier. It bounds the counts that positions are read from.
const HEADROOM: i32 = 10_000;

#[derive(Clone, Debug)]
pub(crate) struct PointScale {
    tiers: Vec<Tier>,
    has_seats: bool,
}

#[derive(Clone, Debug)]
struct Tier {
    name: Name,
    floor: i32,
    divisions: i32,
    division_points: i32,
}

impl Tier {
    fn width(&self) -> i32 {
        self.divisions * self.division_points
    }

    /// The division that holds `total`, counted from 0 at the bottom.
    fn step(&self, total: i32) -> i32 {
        ((total - self.floor) / self.division_points).clamp(0, self.divisions - 1)
    }
}

impl PointScale {
    /// Takes unchecked tiers too, so that no config can cause a panic.
    pub(crate) fn new(config: &[TierConfig]) -> Self {
        let only = [TierConfig::new(Name::literal("Ranked"))];
        let mut floor = 0;
        let tier = |config: &TierConfig| {
            let tier = Tier {
                name: config.name.clone(),
                floor,
                divisions: config.divisions.clamp(1, 20) as i32,
                division_points: config.points.clamp(1, 2000) as i32,
            };
            floor = floor.saturating_add(tier.width());
            tier
        };
        Self {
            tiers: if config.is_empty() { &only } else { config }.iter().map(tier).collect(),
            has_seats: config.len() > 1 && config.last().is_some_and(|top| top.seats.is_some()),
        }
    }

    /// Whether a number of points means the same place on both.
    pub(crate) fn is_laid_out_like(&self, other: &Self) -> bool {
        let marks = |tier: &Tier| (tier.divisions, tier.division_points);
        self.tiers.iter().map(marks).eq(other.tiers.iter().map(marks))
    }

    pub(crate) fn top_tier(&self) -> usize {
        self.tiers.len() - 1
    }

    pub(crate) fn floor_of(&self, tier: usize) -> i32 {
        self.tiers[tier.min(self.top_tier())].floor
    }

    /// The middle of a tier's highest division. The top tier has no end.
    pub(crate) fn near_top_of(&self, tier: usize) -> i32 {
        match self.tiers.get(tier + 1) {
            Some(next) => next.floor - (self.tiers[tier].division_points + 1) / 2,
            None => i32::MAX,
        }
    }

    pub(crate) fn clamp(&self, total: i32) -> i32 {
        let top = &self.tiers[self.top_tier()];
        total.clamp(0, top.floor + top.width() + HEADROOM)
    }

    /// The tier that `total` is shown as. Without a seat, the top tier is out of reach.
    pub(crate) fn tier_of(&self, total: i32, seated: bool) -> usize {
        self.reached(total).min(self.top_tier() - usize::from(self.has_seats && !seated))
    }

    fn reached(&self, total: i32) -> usize {
        self.tiers[1..].iter().filter(|tier| tier.floor <= total).count()
    }

    pub(crate) fn rank(&self, total: i32, seated: bool) -> Rank {
        let tier_index = self.tier_of(total, seated);
        let tier = &self.tiers[tier_index];
        let step = tier.step(total);
        Rank {
            tier: tier.name.clone(),
            tier_index,
            division: (tier.divisions > 1).then(|| (tier.divisions - step).unsigned_abs()),
            points: total - tier.floor - step * tier.division_points,
            total,
        }
    }

    /// The nearest border of this kind at or under `total`.
    pub(crate) fn border_under(&self, total: i32, border: Border) -> i32 {
        let tier = &self.tiers[self.reached(total)];
        match border {
            Border::Tiers => tier.floor,
            Border::Divisions => tier.floor + tier.step(total) * tier.division_points,
        }
    }

    /// The nearest border of this kind over `total`.
    pub(crate) fn border_over(&self, total: i32, border: Border) -> Option<i32> {
        let reached = self.reached(total);
        let tier = &self.tiers[reached];
        let next = tier.step(total) + 1;
        if border == Border::Divisions && next < tier.divisions {
            return Some(tier.floor + next * tier.division_points);
        }
        self.tiers.get(reached + 1).map(|tier| tier.floor)
    }

    /// The points that a rating is worth: each tier's ratings are spread evenly over its points.
    pub(crate) fn points_for(&self, rating: Points, cuts: &[Points]) -> i32 {
        let place = cuts.iter().filter(|cut| **cut <= rating).count().min(self.top_tier());
        let (low, high) = span(place, cuts);
        let tier = &self.tiers[place];
        let within = (rating - low) / (high - low) * f64::from(tier.width());
        self.clamp(tier.floor.saturating_add(within as i32))
    }
}

/// The ratings that a tier spans. The two open-ended tiers are as wide as their neighbours.
pub(crate) fn span(tier: usize, cuts: &[Points]) -> (Points, Points) {
    match *cuts {
        [] => (START_RATING - 2.0 * SPREAD, START_RATING + 2.0 * SPREAD),
        [cut] if tier == 0 => (cut - 2.0 * SPREAD, cut),
        [cut] => (cut, cut + 2.0 * SPREAD),
        [first, second, ..] if tier == 0 => (first - (second - first), first),
        [.., before, last] if tier >= cuts.len() => (last, last + (last - before)),
        _ => (cuts[tier - 1], cuts[tier]),
    }
}
