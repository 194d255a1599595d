//! How many requests one webhook gets at once, and how soon a failed one is tried again.
//!
//! A webhook that works gets several requests at once. One that keeps failing gets one at a time,
//! further and further apart, so its events wait in the stream and cost nothing. One success
//! restores the full rate.

use std::time::Duration;

use evenmatch_config::WebhookConfig;
use evenmatch_terms::Span;
use tokio::time::Instant;

use crate::outgoing::RequestError;

const MAX_AT_ONCE: usize = 16;
/// Failures in a row after which the webhook is at fault, rather than the events.
const FAILURES_BEFORE_SLOWING: u32 = 16;
const SLOWER_BY: Span = Span::from_millis(100);
const SLOWEST: Span = Span::from_secs(10);
const LONGEST_RETRY_AFTER: Span = Span::from_hours(1);

pub(super) struct Throttle {
    pauses: Vec<Span>,
    failures_in_a_row: u32,
    not_before: Instant,
}

impl Throttle {
    pub(super) fn new(config: &WebhookConfig, now: Instant) -> Self {
        Self { pauses: config.retry_after.clone(), failures_in_a_row: 0, not_before: now }
    }

    /// How many requests may be under way.
    pub(super) fn max_in_flight(&self, now: Instant) -> usize {
        match self.failures_in_a_row {
            _ if now < self.not_before => 0,
            0..FAILURES_BEFORE_SLOWING => MAX_AT_ONCE,
            _ => 1,
        }
    }

    pub(super) fn delivered(&mut self, now: Instant) {
        if std::mem::take(&mut self.failures_in_a_row) >= FAILURES_BEFORE_SLOWING {
            self.not_before = now;
        }
    }

    /// Notes an event's failed attempt, and gives the pause before its next, if it gets one.
    /// `jitter`, from 0 to 1, lengthens the pause by up to a tenth, so that retries spread out.
    pub(super) fn failed(
        &mut self,
        error: &RequestError,
        attempts: u32,
        jitter: f64,
        now: Instant,
    ) -> Option<Span> {
        let asked = match error {
            RequestError::Status { retry_after, .. } => *retry_after,
            _ => None,
        };
        let asked = asked.unwrap_or_default().min(LONGEST_RETRY_AFTER);
        self.failures_in_a_row = self.failures_in_a_row.saturating_add(1);
        let slowest = self.pauses.iter().max().map_or(SLOWER_BY, |longest| SLOWEST.min(*longest));
        let slowed =
            SLOWER_BY * self.failures_in_a_row.saturating_sub(FAILURES_BEFORE_SLOWING).into();
        let rest = slowed.min(slowest).max(asked.min(SLOWEST));
        self.not_before = self.not_before.max(now + Duration::from(rest));

        let pause =
            self.pauses.get(attempts.checked_sub(1)? as usize).filter(|_| !error.is_gone())?;
        Some(Span::from_secs_f64(pause.secs_f64() * (1.0 + jitter / 10.0)).max(asked))
    }
}

#[cfg(test)]
mod tests {
    use reqwest::StatusCode;

    use super::*;

    fn answered(status: u16, retry_after: Option<i64>) -> RequestError {
        let status = StatusCode::from_u16(status).unwrap();
        RequestError::Status {
            status,
            retry_after: retry_after.map(Span::from_secs),
            body: String::new(),
        }
    }

    fn fresh() -> (Throttle, Instant) {
        let now = Instant::now();
        (Throttle::new(&WebhookConfig::default(), now), now)
    }

    #[test]
    fn the_pauses_follow_the_config_and_then_end() {
        let (mut throttle, now) = fresh();
        let mut pause =
            |attempts, jitter| throttle.failed(&answered(500, None), attempts, jitter, now);
        assert_eq!(pause(1, 0.0), Some(Span::from_secs(1)));
        assert_eq!(pause(3, 1.0), Some(Span::from_secs(33)));
        assert_eq!(pause(9, 0.0), None);
    }

    #[test]
    fn a_dead_webhook_gets_one_request_every_ten_seconds_until_one_succeeds() {
        let (mut throttle, now) = fresh();
        for _ in 0..1000 {
            throttle.failed(&RequestError::Timeout(Span::ZERO), 1, 0.0, now);
        }
        assert_eq!(
            [9, 10].map(|secs| throttle.max_in_flight(now + Duration::from_secs(secs))),
            [0, 1]
        );
        throttle.delivered(now);
        assert_eq!(throttle.max_in_flight(now), MAX_AT_ONCE);
    }

    #[test]
    fn retry_after_delays_the_event_and_rests_the_webhook() {
        let (mut throttle, now) = fresh();
        assert_eq!(throttle.failed(&answered(429, Some(7)), 1, 0.0, now), Some(Span::from_secs(7)));
        assert_eq!(
            [6, 7].map(|secs| throttle.max_in_flight(now + Duration::from_secs(secs))),
            [0, MAX_AT_ONCE]
        );
    }

    #[test]
    fn an_event_for_a_webhook_that_is_gone_is_not_retried() {
        let (mut throttle, now) = fresh();
        assert_eq!(throttle.failed(&answered(410, None), 1, 0.0, now), None);
    }
}
