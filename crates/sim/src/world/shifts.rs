//! A run's time, cut into the stretches after which play and the books exchange their news.

use evenmatch_terms::{Span, Time};

use crate::Scenario;

const LONGEST: Span = Span::from_secs(300);
const INSTANT: Span = Span::from_millis(1);

#[derive(Clone, Copy)]
pub(super) struct Shifts {
    start: Time,
    length: Span,
    pub(super) last_moment: Time,
}

impl Shifts {
    pub(super) fn of(scenario: &Scenario) -> Self {
        // The shortest match takes half of the mean length, and must span two shifts.
        let length = Span::from_millis(scenario.population.habits.match_length.millis() / 4);
        let last_moment = scenario.day_starts(scenario.days()) - INSTANT;
        Self { start: scenario.day_starts(0), length: length.min(LONGEST), last_moment }
    }

    pub(super) fn count(&self) -> i64 {
        self.at(self.last_moment) + 1
    }

    pub(super) fn at(&self, time: Time) -> i64 {
        (time - self.start).millis() / self.length.millis()
    }

    /// The last moment that belongs to a shift.
    pub(super) fn end_of(&self, shift: i64) -> Time {
        (self.start + self.length * (shift + 1) - INSTANT).min(self.last_moment)
    }
}
