//! Values over time, in steps that lengthen as the period grows.

use std::collections::BTreeMap;

use evenmatch_terms::{Span, Time};

const MOST_STEPS: i64 = 100;
/// Each divides the next. Past the last, a step grows fourfold.
const STEPS_MINUTES: [i64; 7] = [1, 5, 15, 60, 6 * 60, 24 * 60, 7 * 24 * 60];
const MINUTE_MS: i64 = 60_000;
/// Late in the 96th century. Up to here a step stays short enough to be written as a [`Span`].
const LAST_MINUTE: i64 = 4_000_000_000;

pub(super) trait Merge {
    fn merge(&mut self, later: Self);
}

#[derive(Clone, Debug)]
pub(super) struct Timeline<T> {
    step_minutes: i64,
    /// By the minute at which each step starts.
    steps: BTreeMap<i64, T>,
}

impl<T> Default for Timeline<T> {
    fn default() -> Self {
        Self { step_minutes: STEPS_MINUTES[0], steps: BTreeMap::new() }
    }
}

impl<T: Default + Merge> Timeline<T> {
    pub(super) fn at(&mut self, time: Time) -> &mut T {
        let minute = (time.millis() / MINUTE_MS).clamp(0, LAST_MINUTE);
        let first = self.steps.first_key_value().map_or(minute, |(start, _)| minute.min(*start));
        let last = self.steps.last_key_value().map_or(minute, |(start, _)| minute.max(*start));
        while last - first >= MOST_STEPS * self.step_minutes {
            self.lengthen();
        }
        self.steps.entry(self.start_of(minute)).or_default()
    }

    pub(super) fn step(&self) -> Span {
        Span::from_millis(MINUTE_MS) * self.step_minutes
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Time, &T)> {
        let time = |minute: i64| Time::from_millis(minute.saturating_mul(MINUTE_MS));
        self.steps.iter().map(move |(start, value)| (time(*start), value))
    }

    fn start_of(&self, minute: i64) -> i64 {
        minute - minute.rem_euclid(self.step_minutes)
    }

    fn lengthen(&mut self) {
        let longer = STEPS_MINUTES.into_iter().find(|step| *step > self.step_minutes);
        self.step_minutes = longer.unwrap_or(self.step_minutes * 4);
        for (start, value) in std::mem::take(&mut self.steps) {
            self.steps.entry(self.start_of(start)).or_default().merge(value);
        }
    }
}
