//! Judges recent play, for a server that runs without end.

use evenmatch_terms::{Span, Time};

use crate::{Alert, AlertKind, AlertsConfig, Fact, Health};

/// Keeps the figures of the recent past.
#[derive(Clone, Debug)]
pub struct Watch {
    config: AlertsConfig,
    slow: Recent,
    waits: Recent,
}

impl Watch {
    /// A watch that has seen nothing yet.
    pub fn new(config: AlertsConfig) -> Self {
        let (slow, waits) = (Recent::new(config.window), Recent::new(config.wait.window));
        Self { config, slow, waits }
    }

    /// The thresholds that it judges by.
    pub fn config(&self) -> &AlertsConfig {
        &self.config
    }

    /// How far back facts can still matter.
    pub fn memory(&self) -> Span {
        self.config.window.max(self.config.wait.window)
    }

    /// Adds a fact.
    pub fn record(&mut self, fact: &Fact) {
        self.slow.record(fact);
        if matches!(fact, Fact::Formed(_) | Fact::Unmatched(_)) {
            self.waits.record(fact);
        }
    }

    /// The alerts that hold now, warnings first.
    pub fn active(&mut self, now: Time) -> Vec<Alert> {
        let mut alerts = self.waits.alerts(now, &self.config);
        let slow = self.slow.alerts(now, &self.config);
        alerts.extend(slow.into_iter().filter(|alert| alert.kind != AlertKind::Wait));
        alerts
    }
}

/// Two folds that start half a window apart. The older one is judged, and dropped when it is full.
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

    fn alerts(&mut self, now: Time, config: &AlertsConfig) -> Vec<Alert> {
        self.move_to(now);
        self.older.report(config).alerts
    }

    fn move_to(&mut self, time: Time) {
        let halves = time.millis().div_euclid(self.half_ms);
        for _ in 0..halves.saturating_sub(self.halves).min(2) {
            self.older = std::mem::take(&mut self.newer);
        }
        self.halves = self.halves.max(halves);
    }
}
