//! Checks that a config's numbers are in range.

use std::ops::RangeInclusive;

use evenmatch_terms::Fault;

/// Ratings that a config may name.
pub(crate) const RATINGS: RangeInclusive<f64> = -100_000.0..=100_000.0;
/// Sizes in points that may be nothing.
pub(crate) const SIZES: RangeInclusive<f64> = 0.0..=10_000.0;
/// Sizes in points that are divided by.
pub(crate) const SPREADS: RangeInclusive<f64> = 0.01..=10_000.0;
/// Advantages, which may be handicaps.
pub(crate) const BONUSES: RangeInclusive<f64> = -10_000.0..=10_000.0;
/// From nothing to all.
pub(crate) const SHARES: RangeInclusive<f64> = 0.0..=1.0;
/// Multipliers.
pub(crate) const SCALES: RangeInclusive<f64> = 0.01..=100.0;

/// A fault for each number outside its range.
pub(crate) fn outside<K: ToString>(
    numbers: impl IntoIterator<Item = (K, f64, RangeInclusive<f64>)>,
) -> Vec<Fault> {
    let wrong = numbers.into_iter().filter(|(_, number, range)| !range.contains(number));
    wrong
        .map(|(key, number, range)| {
            Fault::at(key, format!("{number} is out of range")).help(format!(
                "use a number from {} to {}",
                range.start(),
                range.end()
            ))
        })
        .collect()
}

/// The same faults, seen from the table that holds them under `key`.
pub(crate) fn within(key: &'static str, faults: Vec<Fault>) -> impl Iterator<Item = Fault> {
    faults.into_iter().map(move |fault| fault.within(key))
}
