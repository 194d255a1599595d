//! Values over time, in steps that lengthen as the period grows.

use std::collections::BTreeMap;

use evenmatch_terms::{Span, Time};

const MOST_STEPS: i64 = 100;
/// Each divides the next. Past the last, a step grows fourfold.
const STEPS_SECS: [i64; 9] = [5, 15, 60, 5 * 60, 15 * 60, HOUR, 6 * HOUR, 24 * HOUR, 7 * 24 * HOUR];
const HOUR: i64 = 3600;
/// Late in the 96th century. Up to here a step stays short enough to be written as a [`Span`].
const LAST_SECOND: i64 = 240_000_000_000;

pub(super) trait Merge {
    fn merge(&mut self, later: Self);
}

#[derive(Clone, Debug)]
pub(super) struct Timeline<T> {
    step_secs: i64,
    /// By the second at which each step starts.
    steps: BTreeMap<i64, T>,
}

impl<T> Default for Timeline<T> {
    fn default() -> Self {
        Self { step_secs: STEPS_SECS[0], steps: BTreeMap::new() }
    }
}

impl<T: Default + Merge> Timeline<T> {
    pub(super) fn at(&mut self, time: Time) -> &mut T {
        let second = (time.millis() / 1000).clamp(0, LAST_SECOND);
        let first = self.steps.first_key_value().map_or(second, |(start, _)| second.min(*start));
        let last = self.steps.last_key_value().map_or(second, |(start, _)| second.max(*start));
        while last - first >= MOST_STEPS * self.step_secs {
            self.lengthen();
        }
        self.steps.entry(self.start_of(second)).or_default()
    }

    pub(super) fn step(&self) -> Span {
        Span::from_secs(self.step_secs)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Time, &T)> {
        let time = |second: i64| Time::from_millis(second.saturating_mul(1000));
        self.steps.iter().map(move |(start, value)| (time(*start), value))
    }

    fn start_of(&self, second: i64) -> i64 {
        second - second.rem_euclid(self.step_secs)
    }

    fn lengthen(&mut self) {
        let longer = STEPS_SECS.into_iter().find(|step| *step > self.step_secs);
        self.step_secs = longer.unwrap_or(self.step_secs * 4);
        for (start, value) in std::mem::take(&mut self.steps) {
            self.steps.entry(self.start_of(start)).or_default().merge(value);
        }
    }
}
