//! The figures that follow single players: head count, lopsided runs and pool depth.
//!
//! Past a limit only a random half of the players is followed, then a quarter, and so on. The
//! counts are scaled up to match, so memory is bounded and the figures stay unbiased.

use std::hash::BuildHasher;

use evenmatch_terms::{Name, PlayerId, Time};
use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::histogram::Histogram;
use super::ratings::RatingSums;
use super::slicing::{BANDS, ByName, HOURS, band_name, band_of, hour_name, hour_of_day, hours_at};
use crate::report::share;
use crate::{Depth, PoolDepth, Waiter};

const MOST_FOLLOWED: usize = 250_000;
const BAD_RUN: u8 = 3;
const BIN_POINTS: f64 = 20.0;
const BINS: usize = 250;
/// 200 points.
const REACH_BINS: usize = 10;
const THIN_BELOW: f64 = 100.0;
const AMPLE_ABOVE: f64 = 1000.0;

pub(super) fn key_of(player: &PlayerId) -> u64 {
    FixedState::default().hash_one(player)
}

#[derive(Clone, Debug, Default)]
pub(super) struct PlayerSample {
    sampled: HashMap<u64, SampledPlayer>,
    /// One player in 2^halvings is followed.
    halvings: u32,
    pools: Pools,
    /// Each player's rating, once for each hour in which they queued.
    pub(super) ratings: RatingSums,
}

#[derive(Clone, Copy, Debug, Default)]
struct SampledPlayer {
    /// The count of [`Pools::hours_opened`] when they last queued.
    last_hour: u32,
    /// Stays at [`BAD_RUN`] once it gets there.
    lopsided_run: u8,
}

impl PlayerSample {
    /// Notes a player in the queue, and if they got a match, whether it was lopsided.
    pub(super) fn add(
        &mut self,
        at: Time,
        region: Option<&Name>,
        player: &Waiter,
        lopsided: Option<bool>,
    ) {
        let key = key_of(&player.id);
        if key.trailing_zeros() < self.halvings {
            return;
        }
        self.pools.move_to(hours_at(at));
        let seen = self.sampled.entry(key).or_default();
        if seen.last_hour != self.pools.hours_opened {
            seen.last_hour = self.pools.hours_opened;
            let bin = ((player.rating / BIN_POINTS) as usize).min(BINS - 1);
            let present = match region {
                Some(region) => self.pools.present.get(region),
                None => &mut self.pools.present_anywhere,
            };
            present.resize(BINS, 0);
            present[bin] += 1 << self.halvings;
            self.ratings.add(player);
        }
        if let Some(lopsided) = lopsided.filter(|_| seen.lopsided_run < BAD_RUN) {
            seen.lopsided_run = if lopsided { seen.lopsided_run + 1 } else { 0 };
        }
        if self.sampled.len() > MOST_FOLLOWED {
            self.halvings += 1;
            self.sampled.retain(|key, _| key.trailing_zeros() >= self.halvings);
        }
    }

    pub(super) fn players(&self) -> u64 {
        (self.sampled.len() as u64) << self.halvings
    }

    pub(super) fn lopsided_run_players(&self) -> u64 {
        let unlucky = self.sampled.values().filter(|seen| seen.lopsided_run >= BAD_RUN);
        (unlucky.count() as u64) << self.halvings
    }

    pub(super) fn pool_depth(&self) -> Option<PoolDepth> {
        let mut pools = self.pools.clone();
        pools.close_hour();
        let median = pools.overall.quantile(0.5)?.round();
        Some(PoolDepth {
            median,
            verdict: match median {
                ..THIN_BELOW => Depth::Thin,
                ..=AMPLE_ABOVE => Depth::Enough,
                _ => Depth::Ample,
            },
            thin_share: share(pools.thin, pools.overall.count())?,
            by_band: medians(&pools.by_band, band_name),
            by_region: (pools.by_region.sorted())
                .filter_map(|(region, depth)| Some((region, depth.quantile(0.5)?.round())))
                .collect(),
            by_hour: medians(&pools.by_hour, hour_name),
        })
    }
}

fn medians(depths: &[Histogram], name: fn(usize) -> String) -> Vec<(String, f64)> {
    let median =
        |(place, depth): (usize, &Histogram)| Some((name(place), depth.quantile(0.5)?.round()));
    depths.iter().enumerate().filter_map(median).collect()
}

#[derive(Clone, Debug)]
struct Pools {
    hour: i64,
    hours_opened: u32,
    /// The players who have queued in this hour, by region and rating.
    present: ByName<Vec<u64>>,
    /// Those of them who named no region. They count in every region's pool.
    present_anywhere: Vec<u64>,
    thin: u64,
    overall: Histogram,
    by_band: [Histogram; BANDS],
    by_region: ByName<Histogram>,
    by_hour: [Histogram; HOURS],
}

impl Default for Pools {
    fn default() -> Self {
        Self {
            hour: i64::MIN,
            hours_opened: 0,
            present: ByName::default(),
            present_anywhere: Vec::new(),
            thin: 0,
            overall: Histogram::default(),
            by_band: Default::default(),
            by_region: ByName::default(),
            by_hour: Default::default(),
        }
    }
}

impl Pools {
    /// A fact from an hour that is already closed counts in the open one.
    fn move_to(&mut self, hour: i64) {
        if hour > self.hour {
            self.close_hour();
            self.hour = hour;
            self.hours_opened = self.hours_opened.wrapping_add(1);
        }
    }

    fn close_hour(&mut self) {
        let regions = std::mem::take(&mut self.present).into_pairs();
        let anywhere = std::mem::take(&mut self.present_anywhere);
        for (region, present) in &regions {
            self.count(Some(region), present, &[present, &anywhere]);
        }
        let everyone: Vec<_> =
            regions.iter().map(|(_, present)| present).chain([&anywhere]).collect();
        self.count(None, &anywhere, &everyone);
    }

    /// Counts the depth for each of the `present` players, who can meet those in `pools`.
    fn count(&mut self, region: Option<&Name>, present: &[u64], pools: &[&Vec<u64>]) {
        let in_bin = |bin: usize| pools.iter().filter_map(|pool| pool.get(bin)).sum::<u64>();
        for (bin, &players) in present.iter().enumerate().filter(|(_, players)| **players > 0) {
            // From the middle of a bin, 200 points reach halfway into the outermost two.
            let outermost =
                bin.checked_sub(REACH_BINS).map_or(0, in_bin) + in_bin(bin + REACH_BINS);
            let inner: u64 =
                (bin.saturating_sub(REACH_BINS - 1)..bin + REACH_BINS).map(in_bin).sum();
            let others = u32::try_from(inner + outermost / 2 - 1).unwrap_or(u32::MAX);
            self.thin += if f64::from(others) < THIN_BELOW { players } else { 0 };
            self.overall.add(others, players);
            self.by_band[band_of(bin as f64 * BIN_POINTS)].add(others, players);
            if let Some(region) = region {
                self.by_region.get(region).add(others, players);
            }
            self.by_hour[hour_of_day(self.hour)].add(others, players);
        }
    }
}
