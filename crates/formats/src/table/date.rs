//! Dates and times as people, spreadsheets and databases write them. Without a zone they are UTC.

use std::str::FromStr;

use evenmatch_terms::Time;
use jiff::civil::Date;
use unicode_normalization::UnicodeNormalization;

const DAY_MS: f64 = 86_400_000.0;
/// 1970-01-01, as spreadsheets count days.
const SERIAL_OF_1970: f64 = 25_569.0;
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// How to read dates whose spelling does not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DateStyle {
    /// `31/01/24`
    DayFirst,
    /// `01/31/24`
    MonthFirst,
    /// `24/01/31`
    YearFirst,
    /// A number of seconds since 1970.
    Seconds,
    /// A number of days, as a spreadsheet counts them.
    Days,
}

pub(super) const ORDERS: [DateStyle; 3] =
    [DateStyle::DayFirst, DateStyle::MonthFirst, DateStyle::YearFirst];

impl FromStr for DateStyle {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "dmy" => Ok(Self::DayFirst),
            "mdy" => Ok(Self::MonthFirst),
            "ymd" => Ok(Self::YearFirst),
            "seconds" => Ok(Self::Seconds),
            "days" => Ok(Self::Days),
            _ => Err("dates are `dmy`, `mdy`, `ymd`, `seconds` or `days`"),
        }
    }
}

/// A count as a time. With no style, its size must show its unit.
pub(super) fn from_count(count: f64, style: Option<DateStyle>) -> Option<Time> {
    const LATEST_MS: f64 = 253e12;
    let serial = (count - SERIAL_OF_1970) * DAY_MS;
    let millis = match (style, count) {
        (Some(DateStyle::Seconds), _) | (None, 1e8..1e11) => count * 1e3,
        // Spreadsheets keep about five decimals of a day, which is no finer than a second.
        (Some(DateStyle::Days), _) | (None, 1e4..8e4) => (serial / 1e3).round() * 1e3,
        (None, 1e11..1e13) => count,
        (None, 1e14..1e16) => count / 1e3,
        (None, 1e17..1e19) => count / 1e6,
        _ => return None,
    };
    (millis.abs() < LATEST_MS).then(|| Time::from_millis(millis.round() as i64))
}

/// A date taken apart, before the order of its numbers is known.
#[derive(Default)]
pub(super) struct Spelling {
    /// Each with its count of digits.
    numbers: Vec<(u32, usize)>,
    named_month: Option<u32>,
    says_year_first: bool,
    clock_ms: Option<i64>,
    afternoon: Option<bool>,
    offset_ms: i64,
}

impl Spelling {
    pub(super) fn of(text: &str) -> Option<Self> {
        let mut text = if text.is_ascii() { text.to_owned() } else { text.nfkc().collect() };
        text.make_ascii_lowercase();
        let mut spelling = Self::default();
        let mut rest = text.as_str();
        while let Some(next) = rest.chars().next() {
            if next.is_ascii_digit() {
                spelling.take_digits(&mut rest)?;
            } else if next.is_alphabetic() {
                spelling.take_word(take_while(&mut rest, char::is_alphabetic))?;
            } else if spelling.clock_ms.is_some() && matches!(next, '+' | '-') {
                spelling.take_offset(&mut rest)?;
            } else if next == '[' && spelling.clock_ms.is_some() {
                break;
            } else {
                rest = rest.strip_prefix([' ', '-', '/', '.', ',', '(', ')', '\''])?;
            }
        }
        Some(spelling)
    }

    /// The time, if the date is a real one when its numbers are in this order.
    pub(super) fn read_as(&self, order: DateStyle) -> Option<Time> {
        use DateStyle::{DayFirst, MonthFirst, YearFirst};
        let (year, month, day) = match (&self.numbers[..], self.named_month, order) {
            (&[year @ (_, 4), day], Some(month), _) | (&[day, year], Some(month), _) => {
                (year, month, day.0)
            }
            (_, Some(_), _) => return None,
            (&[year @ (_, 4), month, day], ..) => (year, month.0, day.0),
            (&[year, month, day], ..) if self.says_year_first => (year, month.0, day.0),
            (&[year, month, day], _, YearFirst) => (year, month.0, day.0),
            (&[day, month, year], _, DayFirst) | (&[month, day, year], _, MonthFirst) => {
                (year, month.0, day.0)
            }
            _ => return None,
        };
        let year = match year {
            (year, 4) => year,
            // The turn of the century is where POSIX puts it.
            (year @ ..69, 2) => 2000 + year,
            (year, 2) => 1900 + year,
            _ => return None,
        };
        let date = Date::new(year as i16, month.try_into().ok()?, day.try_into().ok()?).ok()?;
        let midnight = date.duration_since(Date::constant(1970, 1, 1)).as_secs() * 1000;
        Some(Time::from_millis(midnight + self.time_of_day()? - self.offset_ms))
    }

    fn time_of_day(&self) -> Option<i64> {
        const HOUR_MS: i64 = 3_600_000;
        let clock = self.clock_ms.unwrap_or(0);
        match self.afternoon {
            None => Some(clock),
            Some(_) if clock >= 13 * HOUR_MS => None,
            Some(afternoon) => Some(clock % (12 * HOUR_MS) + i64::from(afternoon) * 12 * HOUR_MS),
        }
    }

    fn take_digits(&mut self, rest: &mut &str) -> Option<()> {
        let digits = take_digits(rest);
        let part = |from: usize, to: usize| digits.get(from..to)?.parse::<u32>().ok();
        if rest.starts_with(':') {
            let [minute, second] =
                [(); 2].map(|()| take_after(rest, ":").map_or(Some(0), two_digits));
            let fraction = take_after(rest, ".").or_else(|| take_after(rest, ","));
            let millis = format!("{:0<3.3}", fraction.unwrap_or_default()).parse().ok()?;
            return self.set_clock(two_digits(digits)?, minute?, second?, millis);
        }
        match (digits.len(), self.numbers.len()) {
            (8 | 14, 0) => {
                self.numbers = vec![(part(0, 4)?, 4), (part(4, 6)?, 2), (part(6, 8)?, 2)];
                if digits.len() == 14 {
                    self.set_clock(part(8, 10)?, part(10, 12)?, part(12, 14)?, 0)?;
                }
            }
            (6, 3) => self.set_clock(part(0, 2)?, part(2, 4)?, part(4, 6)?, 0)?,
            (..=4, ..3) => self.numbers.push((digits.parse().ok()?, digits.len())),
            _ => return None,
        }
        Some(())
    }

    fn set_clock(&mut self, hour: u32, minute: u32, second: u32, millis: u32) -> Option<()> {
        let is_real = self.clock_ms.is_none() && hour <= 24 && minute < 60 && second <= 60;
        self.clock_ms = Some(i64::from(((hour * 60 + minute) * 60 + second) * 1000 + millis));
        is_real.then_some(())
    }

    fn take_word(&mut self, word: &str) -> Option<()> {
        let abbreviates = |name: &&str| word.len() >= 3 && name.starts_with(word);
        match word {
            "t" | "z" | "utc" | "gmt" | "at" | "of" | "st" | "nd" | "rd" | "th" => {}
            "월" | "화" | "수" | "목" | "금" | "토" | "일" | "月" | "日" => {}
            "년" | "年" => self.says_year_first = true,
            "kst" | "jst" => self.offset_ms = 9 * 3_600_000,
            "am" | "오전" => self.afternoon = Some(false),
            "pm" | "오후" => self.afternoon = Some(true),
            _ if word.ends_with("요일") || WEEKDAYS.iter().any(abbreviates) => {}
            _ => self.named_month = Some(MONTHS.iter().position(abbreviates)? as u32 + 1),
        }
        Some(())
    }

    fn take_offset(&mut self, rest: &mut &str) -> Option<()> {
        let sign = if rest.starts_with('-') { -1 } else { 1 };
        *rest = &rest[1..];
        let (hours, minutes) = match take_digits(rest) {
            digits if digits.len() == 4 => digits.split_at(2),
            hours => (hours, take_after(rest, ":").unwrap_or("0")),
        };
        self.offset_ms = sign * i64::from(two_digits(hours)? * 60 + two_digits(minutes)?) * 60_000;
        Some(())
    }
}

fn two_digits(digits: &str) -> Option<u32> {
    digits.parse().ok().filter(|_| digits.len() <= 2)
}

fn take_after<'a>(rest: &mut &'a str, mark: &str) -> Option<&'a str> {
    *rest = rest.strip_prefix(mark)?;
    Some(take_digits(rest))
}

fn take_digits<'a>(rest: &mut &'a str) -> &'a str {
    take_while(rest, |letter| letter.is_ascii_digit())
}

fn take_while<'a>(rest: &mut &'a str, wanted: fn(char) -> bool) -> &'a str {
    let (taken, left) = rest.split_at(rest.find(|letter| !wanted(letter)).unwrap_or(rest.len()));
    *rest = left;
    taken
}
