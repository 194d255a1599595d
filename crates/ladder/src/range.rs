//! Checking that a number is within its range.

use std::fmt::Display;
use std::ops::RangeInclusive;

use evenmatch_terms::Fault;

/// A fault of `key` if `value` is out of `range`.
pub(crate) fn outside<T: PartialOrd + Display>(
    key: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Option<Fault> {
    let cause = || format!("must be from {} to {}, not {value}", range.start(), range.end());
    (!range.contains(&value)).then(|| Fault::at(key, cause()))
}

/// The faults that these checks found.
pub(crate) fn found<const N: usize>(checks: [Option<Fault>; N]) -> Vec<Fault> {
    checks.into_iter().flatten().collect()
}
