//! A mean with its interval.

/// Student's t for a two-sided 95% interval, from one degree of freedom.
const STUDENT_95: [f64; 15] = [
    12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228, 2.201, 2.179, 2.160,
    2.145, 2.131,
];

pub(crate) struct Sample {
    count: usize,
    pub(crate) mean: f64,
    pub(crate) deviation: f64,
}

impl Sample {
    pub(crate) fn of(values: &[f64]) -> Self {
        let count = values.len();
        let mean = values.iter().sum::<f64>() / count.max(1) as f64;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Self { count, mean, deviation: (squares / (count.max(2) - 1) as f64).sqrt() }
    }

    /// Half of the mean's 95% interval. Past the table it errs on the wide side, by at most 9%.
    pub(crate) fn margin(&self) -> f64 {
        let t = STUDENT_95[self.count.saturating_sub(2).min(STUDENT_95.len() - 1)];
        t * self.deviation / (self.count.max(1) as f64).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_students() {
        let sample = Sample::of(&[1.0, 2.0, 3.0, 4.0, 5.0]);
        assert_eq!(sample.mean, 3.0);
        assert!((sample.margin() - 1.963).abs() < 0.001);
    }
}
