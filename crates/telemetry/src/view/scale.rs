//! An axis with round ticks.

const TICKS: f64 = 4.0;

pub(super) struct Scale {
    low: f64,
    step: f64,
    steps: u32,
}

impl Scale {
    /// The axis that holds all the values, with ticks at least `least_step` apart.
    pub(super) fn around(values: impl Iterator<Item = f64>, least_step: f64) -> Self {
        let ends = values.filter(|value| value.is_finite()).fold(None, |ends, value| {
            let (low, high): (f64, f64) = ends.unwrap_or((value, value));
            Some((low.min(value), high.max(value)))
        });
        let (low, high) = ends.unwrap_or((0.0, 1.0));
        let rough = ((high - low) / TICKS).max(least_step);
        let decade = libm::exp10(libm::log10(rough).floor());
        let round = [1.0, 2.0, 5.0].into_iter().find(|times| times * decade >= rough * 0.999);
        let step = round.unwrap_or(10.0) * decade;
        let low = (low / step + 1e-9).floor() * step;
        Self { low, step, steps: (((high - low) / step - 1e-9).ceil() as u32).clamp(1, 10) }
    }

    pub(super) fn ticks(&self) -> impl Iterator<Item = f64> {
        (0..=self.steps).map(|tick| self.low + f64::from(tick) * self.step)
    }

    /// Where a value lies, from 0 at the low end to 1 at the high end.
    pub(super) fn place(&self, value: f64) -> f64 {
        ((value - self.low) / (self.step * f64::from(self.steps))).clamp(0.0, 1.0)
    }
}
