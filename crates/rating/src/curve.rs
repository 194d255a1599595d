//! The logistic and normal curves, accurate far into their tails.

use std::f64::consts::{FRAC_1_SQRT_2, LN_10};

/// The log odds that one point is worth on Elo's curve, where 400 points are odds of ten to one.
pub(crate) const ELO_SLOPE: f64 = LN_10 / 400.0;

/// The logistic curve with the normal curve's slope at even odds, √(8/π). Its heavier tails keep
/// one freak result from saying much.
pub(crate) const STEEPNESS: f64 = 1.595_769_121_605_730_8;

const PEAK_DENSITY: f64 = 0.398_942_280_401_432_7;
/// From here on, ratios of the density to the tail come from a continued fraction.
const FAR_TAIL: f64 = 8.0;

#[inline]
pub(crate) fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn density(x: f64) -> f64 {
    PEAK_DENSITY * (-0.5 * x * x).exp()
}

/// The chance that a standard normal value is below `x`.
pub(crate) fn normal(x: f64) -> f64 {
    0.5 * libm::erfc(-x * FRAC_1_SQRT_2)
}

/// The inverse of [`normal`], for chances from a half up. The curve is concave there, so Newton's
/// method rises to the answer without overshooting.
pub(crate) fn normal_quantile(chance: f64) -> f64 {
    (0..40).fold(0.0, |x, _| x + (chance - normal(x)) / density(x))
}

/// What is left of a standard normal value once it is known to lie in some range.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Truncated {
    pub(crate) mean: f64,
    /// One minus the variance.
    pub(crate) shrink: f64,
}

impl Truncated {
    pub(crate) fn above(low: f64) -> Self {
        if low < FAR_TAIL {
            let mean = density(low) / normal(-low);
            return Self { mean, shrink: mean * (mean - low) };
        }
        let excess = tail_excess(low);
        Self { mean: low + excess, shrink: (low + excess) * excess }
    }

    pub(crate) fn around(centre: f64, reach: f64) -> Self {
        const POINT: f64 = 1e-5;
        if reach < POINT {
            return Self { mean: centre, shrink: 1.0 };
        }
        let (low, high) = (centre.abs() - reach, centre.abs() + reach);
        // Everything is measured in units of the density at `low`, which may underflow.
        let fall = (-2.0 * centre.abs() * reach).exp();
        let mass = if low < FAR_TAIL {
            (normal(-low) - normal(-high)) / density(low)
        } else {
            1.0 / (low + tail_excess(low)) - fall / (high + tail_excess(high))
        };
        let mean = (1.0 - fall) / mass;
        let shrink = mean * mean + (high * fall - low) / mass;
        Self { mean: mean.copysign(centre), shrink: shrink.clamp(0.0, 1.0) }
    }
}

/// How far the mean of the tail beyond `x` lies past `x`, by Laplace's continued fraction.
fn tail_excess(x: f64) -> f64 {
    (1..=20).rev().fold(0.0, |rest, term| f64::from(term) / (x + rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_two_ways_into_the_tail_meet() {
        let (near, far) = (FAR_TAIL - 1e-10, FAR_TAIL + 1e-10);
        for (a, b) in [
            (Truncated::above(near), Truncated::above(far)),
            (Truncated::around(near + 0.2, 0.2), Truncated::around(far + 0.2, 0.2)),
        ] {
            assert!((a.mean - b.mean).abs() < 1e-8 && (a.shrink - b.shrink).abs() < 1e-8);
        }
    }

    #[test]
    fn a_quantile_reads_back() {
        for chance in [0.5, 0.55, 0.975, 0.995] {
            assert!((normal(normal_quantile(chance)) - chance).abs() < 1e-14);
        }
    }
}
