//! The part of a queue that a search reads.

use evenmatch_terms::Time;

use crate::entry::PoolEntry;
use crate::pool::Pool;
use crate::region::Regions;
use crate::stored::Stored;
use crate::view::View;
use crate::{Rules, WinChance};

#[derive(Debug)]
pub(super) struct State {
    pub(super) rules: Rules,
    pub(super) chance: WinChance,
    pub(super) pool: Pool,
    pub(super) stored: Stored,
    pub(super) regions: Regions,
}

impl State {
    pub(super) fn at(&self, now: Time) -> View<'_> {
        let Self { rules, chance, pool, stored, regions } = self;
        View { rules, pool, stored, regions, chance, now, by_estimate: true }
    }

    pub(super) fn keep_as_opponent(&mut self, entry: PoolEntry) {
        if let Some(asynchronous) = &self.rules.config.asynchronous {
            self.stored.add(&mut self.pool, entry, asynchronous.keep as usize);
        }
    }
}
