//! Dates and times as people, spreadsheets and databases write them. Without a zone they are UTC.

use std::str::FromStr;

use evenmatch_terms::{Span, Time};
use jiff::civil::{self, Date, DateTime};
use jiff::fmt::strtime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use unicode_normalization::UnicodeNormalization;

use super::number::{self, DecimalMark};
use DateStyle::{DayFirst, MonthFirst, YearFirst};

const DAY_MS: f64 = 86_400_000.0;
/// 1970-01-01, as spreadsheets count days.
const SERIAL_OF_1970: f64 = 25_569.0;
/// Stands in for a year that is not given. It has a 29th of February.
const SOME_YEAR: i16 = 2000;

/// The formats of a date, with `/` for whatever stands between its parts, and the order that each
/// takes for granted.
const DATES: [(&str, Option<DateStyle>); 21] = [
    ("%Y/%m/%d", None),
    ("%d/%m/%Y", Some(DayFirst)),
    ("%m/%d/%Y", Some(MonthFirst)),
    ("%d/%m/%y", Some(DayFirst)),
    ("%m/%d/%y", Some(MonthFirst)),
    ("%y/%m/%d", Some(YearFirst)),
    ("%d/%m", Some(DayFirst)),
    ("%m/%d", Some(MonthFirst)),
    ("%d/%b/%Y", None),
    ("%d/%b/%y", None),
    ("%b/%d/%Y", None),
    ("%b/%d/%y", None),
    ("%Y/%b/%d", None),
    ("%d/%b", None),
    ("%b/%d", None),
    ("%Y년/%m월/%d일", None),
    ("%y년/%m월/%d일", None),
    ("%m월/%d일", None),
    ("%Y年/%m月/%d日", None),
    ("%m月/%d日", None),
    ("%Y%m%d%H%M%S", None),
];
const CLOCKS: [&str; 6] =
    ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S%.f %p", "%I:%M %p", "%p %I:%M:%S%.f", "%p %I:%M"];
const ZONES: [&str; 5] = ["", " %:z", " %z", " %:::z", " z"];
/// Words that jiff does not know, as it would have them.
const WORDS: [(&str, &str); 8] = [
    ("오전", "am"),
    ("오후", "pm"),
    ("a.m.", "am"),
    ("p.m.", "pm"),
    ("kst", "+09:00"),
    ("jst", "+09:00"),
    ("utc", ""),
    ("gmt", ""),
];
/// Words that add nothing to a date.
const FILLERS: [&str; 14] =
    ["at", "of", "t", "월", "화", "수", "목", "금", "토", "일", "tues", "thur", "thurs", "weds"];

/// A time that a cell may stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ParsedTime {
    pub(crate) time: Time,
    pub(crate) has_year: bool,
}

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
fn from_count(count: f64, style: Option<DateStyle>) -> Option<Time> {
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

/// What a date, and perhaps a time of day from another cell, stand for in each of [`ORDERS`].
pub(super) fn readings(
    date: &str,
    clock: &str,
    unit: Option<DateStyle>,
) -> [Option<ParsedTime>; 3] {
    let certain = |time| [Some(ParsedTime { time, has_year: true }); 3];
    if !clock.is_empty() {
        // A workbook's date cell comes with a time of day, even when it shows none.
        let date = date.trim_end_matches("00:00:00.000").trim_end();
        return readings(&format!("{date} {clock}"), "", unit);
    }
    if !date.contains(['-', '/', ':']) {
        let count = number::parse(date, DecimalMark::Point)
            .or_else(|| number::parse(date, DecimalMark::Comma));
        if let Some(time) = count.and_then(|count| from_count(count, unit)) {
            return certain(time);
        }
    }
    match Pieces::parse(date) {
        Ok(iso) => {
            certain(time_of(iso.date(), iso.time().unwrap_or_default(), iso.to_numeric_offset()))
        }
        Err(_) => in_formats(date).unwrap_or_default(),
    }
}

/// Whether a date, with a time of day unless `clock` is empty, can be read in some order.
pub(crate) fn is_date(date: &str, clock: &str) -> bool {
    readings(date, clock, None).iter().any(Option::is_some)
}

/// The time since midnight of a clock with no zone, such as `18:05:11` or `6:05 PM`.
pub(crate) fn time_of_day(clock: &str) -> Option<Span> {
    let has_seconds = clock.bytes().filter(|byte| *byte == b':').count() > 1;
    let format = match (has_seconds, clock.ends_with(char::is_alphabetic)) {
        (true, false) => "%H:%M:%S",
        (false, false) => "%H:%M",
        (true, true) => "%I:%M:%S %p",
        (false, true) => "%I:%M %p",
    };
    let time = strtime::parse(format, clock).ok()?.to_time().ok()?;
    Some(Span::from_millis(time.duration_since(civil::Time::midnight()).as_secs() * 1000))
}

fn in_formats(text: &str) -> Option<[Option<ParsedTime>; 3]> {
    const LONGEST: usize = 100;
    let mut text = Some(text).filter(|text| text.len() <= LONGEST)?.to_lowercase();
    if !text.is_ascii() {
        text = text.nfkc().collect();
    }
    for (word, known) in WORDS {
        if text.contains(word) {
            text = text.replace(word, known);
        }
    }
    let (date, clock) = text.split_at(text.find(':').map_or(text.len(), |colon| {
        let date = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).trim_end();
        date.strip_suffix("am").or(date.strip_suffix("pm")).unwrap_or(date).len()
    }));
    let (clock, offset) = clock_and_offset(clock)?;
    let date = parts(date).join("/");
    let mut found = [None; 3];
    let slashes = |text: &str| text.bytes().filter(|byte| *byte == b'/').count();
    for (format, order) in DATES.into_iter().filter(|(format, _)| slashes(format) == slashes(&date))
    {
        let Ok(mut parsed) = strtime::parse(format, &date) else { continue };
        let has_year = parsed.year().is_some();
        // `%Y` takes fewer than four digits too.
        let year = Some(parsed.year().unwrap_or(SOME_YEAR)).filter(|year| *year >= 1000);
        let Some(Ok(day)) =
            year.and_then(|_| parsed.set_year(year).ok()).map(|()| parsed.to_date())
        else {
            continue;
        };
        let clock = parsed.hour().and(parsed.to_time().ok()).unwrap_or(clock);
        let time = time_of(day, clock, offset);
        let moment = Some(ParsedTime { time, has_year });
        match ORDERS.iter().position(|known| Some(*known) == order) {
            Some(at) => found[at] = moment,
            None => return Some([moment; 3]),
        }
    }
    Some(found)
}

/// A date's day, month and year, without its weekday, and with a month's name cut short.
fn parts(date: &str) -> Vec<&str> {
    let is = |format: &str, word: &str| {
        word.starts_with(char::is_alphabetic) && strtime::parse(format, word).is_ok()
    };
    let words = date.split_inclusive(['년', '월', '일', '年', '月', '日']);
    let words = words.flat_map(|run| run.split([' ', '-', '/', '.', ',', '(', ')', '\'', '_']));
    let kept = words.filter(|word| {
        !word.is_empty()
            && !FILLERS.contains(word)
            && !word.ends_with("요일")
            && !is("%a", word)
            && !is("%A", word)
    });
    kept.map(|word| match word {
        _ if word == "sept" || is("%B", word) => &word[..3],
        _ if word.starts_with(char::is_numeric) => ["st", "nd", "rd", "th", "t"]
            .iter()
            .find_map(|end| word.strip_suffix(end))
            .unwrap_or(word),
        _ => word,
    })
    .collect()
}

fn clock_and_offset(text: &str) -> Option<(civil::Time, Option<Offset>)> {
    // JavaScript prints the zone's name in brackets, after its offset.
    let text = text.split('(').next().unwrap_or(text).trim();
    if text.is_empty() {
        return Some(Default::default());
    }
    CLOCKS.into_iter().find_map(|format| {
        let (clock, length) = strtime::BrokenDownTime::parse_prefix(format, text).ok()?;
        let zone =
            ZONES.into_iter().find_map(|zone| strtime::parse(zone, text.get(length..)?).ok())?;
        Some((clock.to_time().ok()?, zone.offset()))
    })
}

fn time_of(date: Date, clock: civil::Time, offset: Option<Offset>) -> Time {
    let local = date.to_datetime(clock).duration_since(DateTime::constant(1970, 1, 1, 0, 0, 0, 0));
    let ahead = offset.map_or(0, |offset| i64::from(offset.seconds()));
    Time::from_millis(local.as_millis() as i64 - ahead * 1000)
}
