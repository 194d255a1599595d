//! Moments and lengths of time, in whole milliseconds. Nothing here reads a clock.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Add, AddAssign, Mul, Sub};
use std::str::FromStr;

use compact_str::CompactString;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const DAY_MS: i64 = 86_400_000;
const UNITS_MS: [(&str, i64); 6] =
    [("w", 7 * DAY_MS), ("d", DAY_MS), ("h", 3_600_000), ("m", 60_000), ("s", 1000), ("ms", 1)];
const LONGEST_SPAN_MS: i64 = 36_500 * DAY_MS;

/// Why a text is not a time or a length of time.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadTime {
    /// Not an RFC 3339 time.
    #[error("expected a time such as \"2026-03-01T18:00:00Z\"")]
    Moment,
    /// Not a number with a unit.
    #[error("expected a length of time such as \"30s\", in ms, s, m, h, d or w")]
    Length,
    /// Over a hundred years.
    #[error("a length of time is at most 36500d")]
    TooLong,
}

/// A moment, counted from 1970. A virtual clock starts at [`Time::ZERO`]. Written as RFC 3339.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(i64);

/// A length of time. Written as a number and a unit: `500ms`, `1.5s`, `5m`, `2h`, `7d`, `8w`.
///
/// ```
/// use evenmatch_terms::Span;
///
/// assert_eq!("1.5s".parse(), Ok(Span::from_millis(1500)));
/// assert_eq!(Span::from_secs(300).to_string(), "5m");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span(i64);

impl Time {
    /// The start of 1970, and of every virtual clock.
    pub const ZERO: Self = Self(0);

    /// The moment so many milliseconds after [`Time::ZERO`].
    pub const fn from_millis(millis: i64) -> Self {
        Self(millis)
    }

    /// Milliseconds since [`Time::ZERO`].
    pub const fn millis(self) -> i64 {
        self.0
    }

    /// Seconds since [`Time::ZERO`].
    pub fn secs_f64(self) -> f64 {
        Span(self.0).secs_f64()
    }
}

impl Span {
    /// No time at all.
    pub const ZERO: Self = Self(0);

    /// So many milliseconds.
    pub const fn from_millis(millis: i64) -> Self {
        Self(millis)
    }

    /// So many seconds.
    pub const fn from_secs(secs: i64) -> Self {
        Self(secs.saturating_mul(1000))
    }

    /// So many hours.
    pub const fn from_hours(hours: i64) -> Self {
        Self::from_secs(hours.saturating_mul(3600))
    }

    /// So many days of 24 hours.
    pub const fn from_days(days: i64) -> Self {
        Self(days.saturating_mul(DAY_MS))
    }

    /// So many seconds, to the nearest millisecond.
    pub fn from_secs_f64(secs: f64) -> Self {
        Self((secs * 1000.0).round() as i64)
    }

    /// The length in milliseconds.
    pub const fn millis(self) -> i64 {
        self.0
    }

    /// The length in seconds.
    pub fn secs_f64(self) -> f64 {
        self.0 as f64 / 1000.0
    }

    /// The length in days.
    pub fn days_f64(self) -> f64 {
        self.0 as f64 / DAY_MS as f64
    }
}

/// A negative span becomes zero.
impl From<Span> for std::time::Duration {
    fn from(span: Span) -> Self {
        Self::from_millis(span.0.max(0).unsigned_abs())
    }
}

impl Add<Span> for Time {
    type Output = Time;

    fn add(self, span: Span) -> Time {
        Time(self.0.saturating_add(span.0))
    }
}

impl AddAssign<Span> for Time {
    fn add_assign(&mut self, span: Span) {
        *self = *self + span;
    }
}

impl Sub<Span> for Time {
    type Output = Time;

    fn sub(self, span: Span) -> Time {
        Time(self.0.saturating_sub(span.0))
    }
}

impl Sub for Time {
    type Output = Span;

    fn sub(self, earlier: Time) -> Span {
        Span(self.0.saturating_sub(earlier.0))
    }
}

impl Add for Span {
    type Output = Span;

    fn add(self, other: Span) -> Span {
        Span(self.0.saturating_add(other.0))
    }
}

impl Sub for Span {
    type Output = Span;

    fn sub(self, other: Span) -> Span {
        Span(self.0.saturating_sub(other.0))
    }
}

impl Mul<i64> for Span {
    type Output = Span;

    fn mul(self, times: i64) -> Span {
        Span(self.0.saturating_mul(times))
    }
}

impl FromStr for Time {
    type Err = BadTime;

    fn from_str(text: &str) -> Result<Self, BadTime> {
        let moment: jiff::Timestamp = text.parse().map_err(|_| BadTime::Moment)?;
        Ok(Self(moment.as_millisecond()))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // RFC 3339 has four-digit years only.
        const WRITABLE_MS: (i64, i64) = (-62_167_219_200_000, 253_402_000_000_000);
        let millis = self.0.clamp(WRITABLE_MS.0, WRITABLE_MS.1);
        write!(out, "{}", jiff::Timestamp::from_millisecond(millis).unwrap_or_default())
    }
}

impl FromStr for Span {
    type Err = BadTime;

    fn from_str(text: &str) -> Result<Self, BadTime> {
        let unit_starts = text.find(|c: char| !c.is_ascii_digit() && c != '.');
        let (number, unit) = text.split_at(unit_starts.ok_or(BadTime::Length)?);
        let number: f64 = number.parse().map_err(|_| BadTime::Length)?;
        let unit = UNITS_MS.iter().find(|(name, _)| *name == unit.trim_start());
        let millis = number * unit.ok_or(BadTime::Length)?.1 as f64;
        if millis > LONGEST_SPAN_MS as f64 {
            return Err(BadTime::TooLong);
        }
        Ok(Self(millis.round() as i64))
    }
}

impl fmt::Display for Span {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = UNITS_MS[1..].iter().find(|(_, millis)| self.0 % millis == 0);
        match whole {
            Some((unit, millis)) if self.0 != 0 => write!(out, "{}{unit}", self.0 / millis),
            _ => out.write_str("0s"),
        }
    }
}

macro_rules! written_as_text {
    ($name:ident, $schema:tt) => {
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                out.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                CompactString::deserialize(input)?.parse().map_err(de::Error::custom)
            }
        }

        impl JsonSchema for $name {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    };
}

written_as_text!(Time, { "type": "string", "format": "date-time" });
written_as_text!(Span, { "type": "string", "pattern": "^[0-9]+(\\.[0-9]+)? *(ms|s|m|h|d|w)$" });

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_reads_back_as_it_was_written() {
        for millis in [0, 1, 1500, 90_000, 3_600_000, 56 * DAY_MS] {
            let span = Span::from_millis(millis);
            assert_eq!(span.to_string().parse(), Ok(span));
        }
    }

    #[test]
    fn a_span_needs_a_number_and_a_unit() {
        for bad in ["", "5", "s", "-1s", "1e3s", "1.2.3s", "5 years", "5초"] {
            assert_eq!(bad.parse::<Span>(), Err(BadTime::Length), "{bad}");
        }
        assert_eq!("99999999999999999999w".parse::<Span>(), Err(BadTime::TooLong));
    }

    #[test]
    fn a_time_is_written_in_utc() {
        let time: Time = "2026-03-01T18:00:00.25+09:00".parse().unwrap();
        assert_eq!(time.to_string(), "2026-03-01T09:00:00.25Z");
    }

    #[test]
    fn the_most_distant_times_can_still_be_written_and_read() {
        for millis in [i64::MIN, i64::MAX] {
            assert!(Time::from_millis(millis).to_string().parse::<Time>().is_ok());
        }
    }
}
