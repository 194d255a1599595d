//! A match's quality: how even two of its teams are, on average over every pair.

use std::f64::consts::TAU;

use evenmatch_terms::Points;

use super::totals::TeamTotals;
use crate::chance::normal_cdf;

pub(super) fn quality(totals: &[TeamTotals], scale: Points) -> f64 {
    mean_over_pairs(totals, |gap, _| evenness(gap, scale))
}

/// The quality to expect when each team's true mean is normal around its rating.
pub(super) fn expected_quality(totals: &[TeamTotals], scale: Points) -> f64 {
    mean_over_pairs(totals, |gap, variance| {
        let deviation = variance.sqrt();
        if deviation < 1e-6 {
            return evenness(gap, scale);
        }
        // The triangle is a sum of three ramps, and a ramp's mean has a closed form.
        let ramp = |start: f64| {
            let z = (gap - start) / deviation;
            if z.abs() > 6.0 {
                return (gap - start).max(0.0);
            }
            deviation * (z * normal_cdf(z) + libm::exp(-z * z / 2.0) / TAU.sqrt())
        };
        ((ramp(-scale) - 2.0 * ramp(0.0) + ramp(scale)) / scale).clamp(0.0, 1.0)
    })
}

fn evenness(gap: Points, scale: Points) -> f64 {
    (1.0 - gap / scale).max(0.0)
}

/// `score` is given a pair's gap, and that gap's variance.
fn mean_over_pairs(totals: &[TeamTotals], score: impl Fn(Points, f64) -> f64) -> f64 {
    let (mut sum, mut pairs) = (0.0, 0.0);
    for (place, one) in totals.iter().map(TeamTotals::summary).enumerate() {
        for other in totals[..place].iter().map(TeamTotals::summary) {
            sum += score(
                (one.mean - other.mean).abs(),
                one.variance_of_mean() + other.variance_of_mean(),
            );
            pairs += 1.0;
        }
    }
    if pairs > 0.0 { sum / pairs } else { 1.0 }
}
