//! When a queue is open: between two dates, on some days, during some hours.

use evenmatch_terms::{Fault, Time};
use jiff::civil::{self, Date};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MAX_PERIODS_IN_A_DAY: usize = 24;
const WHOLE_DAY: (civil::Time, civil::Time) = (civil::Time::midnight(), civil::Time::midnight());

/// When a queue is open. Every key that is given must hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Schedule {
    /// It is closed before this moment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub starts: Option<Time>,
    /// It is closed from this moment on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ends: Option<Time>,
    /// The days on which it opens. By default, every day.
    pub days: Vec<Weekday>,
    /// Its hours on those days, such as "18:00-23:00". They may run past midnight. By default, all day.
    pub hours: Vec<String>,
    /// The time zone of `days` and `hours`, such as "Asia/Seoul". By default, UTC.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<String>,
}

/// A day of the week.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Weekday {
    /// Monday.
    Mon,
    /// Tuesday.
    Tue,
    /// Wednesday.
    Wed,
    /// Thursday.
    Thu,
    /// Friday.
    Fri,
    /// Saturday.
    Sat,
    /// Sunday.
    Sun,
}

impl Schedule {
    /// Whether the queue is open at this moment.
    pub fn is_open(&self, now: Time) -> bool {
        self.next_opening(now) == Some(now)
    }

    /// The first moment from `now` on at which it is open. `None` if it never opens again.
    pub fn next_opening(&self, now: Time) -> Option<Time> {
        let from = now.max(self.starts.unwrap_or(now));
        let (opens, _) = self.periods(from).into_iter().find(|(_, closes)| *closes > from)?;
        Some(opens.max(from)).filter(|opens| self.ends.is_none_or(|ends| *opens < ends))
    }

    /// The first moment from `now` on at which it is closed. `None` if it stays open.
    pub fn next_closing(&self, now: Time) -> Option<Time> {
        if !self.is_open(now) {
            return Some(now);
        }
        let (periods, mut closes) = (self.periods(now), now);
        let mut has_gap = false;
        for (opens, until) in periods {
            has_gap |= opens > closes;
            if !has_gap {
                closes = closes.max(until);
            }
        }
        has_gap.then_some(closes).into_iter().chain(self.ends).min()
    }

    /// The weekly periods from the day before `around` until over a week later, in order.
    fn periods(&self, around: Time) -> Vec<(Time, Time)> {
        let (Ok(zone), Ok(around)) = (self.zone(), Timestamp::from_millisecond(around.millis()))
        else {
            return Vec::new();
        };
        let mut hours: Vec<_> = self.hours.iter().filter_map(|text| parse_hours(text)).collect();
        hours.extend(self.hours.is_empty().then_some(WHOLE_DAY));
        let moment = |date: Date, time| {
            let moment = zone.to_timestamp(date.to_datetime(time)).ok()?;
            Some(Time::from_millis(moment.as_millisecond()))
        };
        let opens_on = |date: &Date| {
            let is_today = |day: &Weekday| *day as i8 == date.weekday().to_monday_zero_offset();
            self.days.is_empty() || self.days.iter().any(is_today)
        };
        let first = zone.to_datetime(around).date().saturating_sub(1.day());
        let mut periods = Vec::new();
        for date in first.series(1.day()).take(10).filter(opens_on) {
            for &(opens, closes) in &hours {
                let last_day = if closes > opens { date } else { date.saturating_add(1.day()) };
                periods.extend(moment(date, opens).zip(moment(last_day, closes)));
            }
        }
        periods.sort_unstable();
        periods
    }

    fn zone(&self) -> Result<TimeZone, jiff::Error> {
        self.time_zone.as_deref().map_or(Ok(TimeZone::UTC), TimeZone::get)
    }

    pub(super) fn check(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        if self.zone().is_err() {
            let fault = Fault::at("time_zone", "there is no such time zone");
            faults.push(fault.help("write it like \"Asia/Seoul\" or \"America/New_York\""));
        }
        if self.starts.zip(self.ends).is_some_and(|(starts, ends)| ends <= starts) {
            faults.push(Fault::at("ends", "must be after `starts`"));
        }
        if self.hours.len() > MAX_PERIODS_IN_A_DAY {
            faults.push(Fault::at("hours", format!("at most {MAX_PERIODS_IN_A_DAY}")));
        }
        for (place, _) in self.hours.iter().enumerate().filter(|(_, it)| parse_hours(it).is_none())
        {
            faults.push(Fault::at(place, "write hours like \"18:00-23:00\"").within("hours"));
        }
        faults
    }
}

fn parse_hours(text: &str) -> Option<(civil::Time, civil::Time)> {
    let time = |text: &str| match text.trim() {
        "24:00" => Some(civil::Time::midnight()),
        text => civil::Time::strptime("%H:%M", text).ok(),
    };
    let (opens, closes) = text.split_once('-')?;
    time(opens).zip(time(closes))
}
