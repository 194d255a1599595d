//! Judges recent play, for a server that runs without end.

use evenmatch_terms::{Span, Time};

use crate::aggregate::OpenWaits;
use crate::{Alert, Fact, Health, Period, Settings};

/// Keeps the figures of the recent past.
#[derive(Clone, Debug)]
pub struct AlertMonitor {
    settings: Settings,
    ratings: Recent,
    waits: Recent,
    /// Kept apart from the windows, since a wait may outlast one.
    open: OpenWaits,
}

impl AlertMonitor {
    /// A monitor that has seen nothing yet.
    pub fn new(settings: Settings) -> Self {
        let alerts = &settings.alerts;
        let (ratings, waits) = (Recent::new(alerts.window), Recent::new(alerts.wait.window));
        Self { settings, ratings, waits, open: OpenWaits::default() }
    }

    /// What it judges by.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// How far back facts can still matter.
    pub fn memory(&self) -> Span {
        self.settings.alerts.window.max(self.settings.alerts.wait.window)
    }

    /// Adds a fact.
    pub fn record(&mut self, fact: &Fact) {
        self.open.record(fact);
        match fact {
            Fact::Formed(_) | Fact::Backfilled(_) | Fact::Unmatched(_) => self.waits.record(fact),
            Fact::Rated(_) | Fact::Census(_) => self.ratings.record(fact),
            Fact::Queued(_) | Fact::Dropped(_) => {}
        }
    }

    /// The alerts that hold now, warnings first.
    pub fn active(&mut self, now: Time) -> Vec<Alert> {
        if let Some(longest) = self.settings.longest_wait {
            self.open.forget_before(now - longest);
        }
        let mut alerts = self.waits.alerts(now, &self.open, &self.settings);
        alerts.extend(self.ratings.alerts(now, &OpenWaits::default(), &self.settings));
        alerts
    }
}

/// Two sets of totals that start half a window apart. The older one is judged, and dropped when it is full.
#[derive(Clone, Debug)]
struct Recent {
    half_ms: i64,
    /// Half windows since 1970, so that every node cuts at the same moments.
    halves: i64,
    older: Health,
    newer: Health,
}

impl Recent {
    fn new(window: Span) -> Self {
        let half_ms = (window.millis() / 2).max(1);
        Self { half_ms, halves: i64::MIN, older: Health::default(), newer: Health::default() }
    }

    fn record(&mut self, fact: &Fact) {
        self.move_to(fact.at());
        self.older.record(fact);
        self.newer.record(fact);
    }

    fn alerts(&mut self, now: Time, open: &OpenWaits, settings: &Settings) -> Vec<Alert> {
        self.move_to(now);
        self.older
            .report_with(open, settings, Period { now: Some(now), ..Period::default() })
            .alerts
    }

    fn move_to(&mut self, time: Time) {
        let halves = time.millis().div_euclid(self.half_ms);
        for _ in 0..halves.saturating_sub(self.halves).min(2) {
            self.older = std::mem::take(&mut self.newer);
        }
        self.halves = self.halves.max(halves);
    }
}
