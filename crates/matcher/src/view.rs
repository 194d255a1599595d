//! A queue at one moment, as everything that looks for or judges a match needs to see it.

use evenmatch_terms::{Points, Span, Time};

use crate::entry::{PoolEntry, Slot};
use crate::pool::Pool;
use crate::region::{RegionId, Regions};
use crate::stored::Stored;
use crate::{Rules, WidenBy, WinChance};

#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) pool: &'a Pool,
    pub(crate) stored: &'a Stored,
    pub(crate) regions: &'a Regions,
    pub(crate) chance: &'a WinChance,
    pub(crate) now: Time,
    /// Whether line-ups are measured by the queue's `estimate`, as for their cost, or else by the
    /// ratings themselves, as for their limits.
    pub(crate) by_estimate: bool,
}

/// What playing in one region means for a ticket or a match.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RegionCost {
    pub(crate) cost: Points,
    pub(crate) total_ms: f64,
    pub(crate) worst_ms: f64,
}

impl<'a> View<'a> {
    pub(crate) fn entry(&self, slot: Slot) -> &'a PoolEntry {
        self.pool.entry(slot)
    }

    pub(crate) fn entries<'s>(
        &self,
        roster: &'s [Slot],
    ) -> impl Iterator<Item = &'a PoolEntry> + Clone + use<'a, 's> {
        let pool = self.pool;
        roster.iter().map(move |slot| pool.entry(*slot))
    }

    pub(crate) fn by_rating(&self) -> Self {
        Self { by_estimate: false, ..*self }
    }

    /// The farthest apart that any two tickets of a match may stand in the pool.
    pub(crate) fn max_distance(&self, waited: Span) -> Points {
        self.rules.max_distance(waited, self.pool.extra_window, 2.0 * self.pool.leeway)
    }

    /// The wait that widens the limits of a match of these tickets.
    pub(crate) fn widening_wait(&self, roster: &[Slot]) -> Span {
        let waits = self.entries(roster).filter(|e| !e.stored).map(|entry| entry.waited(self.now));
        let wait = match self.rules.config.widen_by {
            WidenBy::Oldest => waits.max(),
            WidenBy::Newest => waits.min(),
        };
        wait.unwrap_or_default()
    }

    /// The longest wait that could widen the limits of a match with this ticket.
    pub(crate) fn longest_widening_wait(&self, entry: &PoolEntry) -> Span {
        match self.rules.config.widen_by {
            WidenBy::Newest if !entry.stored => entry.waited(self.now),
            _ => self.pool.longest_wait(self.now),
        }
    }

    /// `None` if the ticket cannot play there. No region suits only tickets that name none.
    pub(crate) fn cost_in(
        &self,
        entry: &PoolEntry,
        region: Option<RegionId>,
    ) -> Option<RegionCost> {
        if !entry.located {
            return Some(RegionCost::default());
        }
        let mut regional = self.cost_in_running_match(entry, Some(region?))?;
        regional.cost += self.regions.surcharge(region?)? * entry.size() as f64;
        Some(regional)
    }

    /// The same for a match that has its server, so that a region's surcharge or closing is ignored.
    pub(crate) fn cost_in_running_match(
        &self,
        entry: &PoolEntry,
        region: Option<RegionId>,
    ) -> Option<RegionCost> {
        let Some(region) = region.filter(|_| entry.located) else {
            return Some(RegionCost::default());
        };
        let route = entry.routes.iter().find(|route| route.region == region)?;
        let cost = self.rules.config.costs.latency * route.total_ms;
        Some(RegionCost { cost, total_ms: route.total_ms, worst_ms: route.worst_ms })
    }

    /// Whether some match could hold both tickets after this wait, their ratings and regions aside.
    pub(crate) fn may_meet(&self, one: &PoolEntry, other: &PoolEntry, waited: Span) -> bool {
        let missing = self.rules.shape.size.checked_sub(one.size() + other.size());
        let both = one.rule_inputs().chain(other.rule_inputs());
        missing.is_some_and(|missing| self.rules.broken_rule(both, waited, missing).is_none())
            && self.rules.objection(one, other, self.now, waited).is_none()
    }

    /// Each region in which these tickets may play together after this wait.
    pub(crate) fn shared_regions(
        &self,
        roster: &[Slot],
        waited: Span,
    ) -> impl Iterator<Item = (Option<RegionId>, RegionCost)> {
        let located = self.entries(roster).find(|entry| entry.located);
        let regions = located.into_iter().flat_map(|e| &e.routes).map(|route| Some(route.region));
        let max_ms = self.rules.max_latency(waited);
        regions.chain(located.is_none().then_some(None)).filter_map(move |region| {
            let mut all = RegionCost::default();
            for entry in self.entries(roster) {
                let regional =
                    self.cost_in(entry, region).filter(|regional| regional.worst_ms <= max_ms)?;
                all.cost += regional.cost;
                all.total_ms += regional.total_ms;
                all.worst_ms = all.worst_ms.max(regional.worst_ms);
            }
            Some((region, all))
        })
    }
}
