//! The normal curve, by which tiers are cut until real players are known.

/// The standard deviation of a usual population's ratings.
pub(crate) const SPREAD: f64 = 300.0;

/// The share of a standard normal population that is under `z`.
pub(crate) fn cdf(z: f64) -> f64 {
    0.5 * libm::erfc(-z / std::f64::consts::SQRT_2)
}

/// The inverse of [`cdf`], by bisection: it is called a few times a season.
pub(crate) fn quantile(share: f64) -> f64 {
    let (mut low, mut high) = (-8.0, 8.0);
    for _ in 0..32 {
        let middle = (low + high) / 2.0;
        if cdf(middle) < share { low = middle } else { high = middle }
    }
    (low + high) / 2.0
}
