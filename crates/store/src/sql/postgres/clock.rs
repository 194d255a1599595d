//! The database's clock, which all nodes share, read without a round trip.

use std::time::Instant;

use evenmatch_terms::{Span, Time};

/// A reading of the database's clock, carried forward by this machine's steady one.
pub(super) struct Clock {
    time: Time,
    at: Instant,
}

impl Clock {
    pub(super) fn new() -> Self {
        Self { time: Time::ZERO, at: Instant::now() }
    }

    pub(super) fn now(&self) -> Time {
        self.time + since(self.at)
    }

    /// The server read `time` at some moment since `asked`. An estimate that agrees with that is
    /// kept, so a slow answer does not turn the clock back.
    pub(super) fn correct(&mut self, time: Time, asked: Instant) {
        let (now, latest) = (self.now(), time + since(asked) + Span::from_millis(1));
        if now < time || now > latest {
            *self = Self { time, at: Instant::now() };
        }
    }
}

fn since(instant: Instant) -> Span {
    Span::from_millis(i64::try_from(instant.elapsed().as_millis()).unwrap_or(i64::MAX))
}
