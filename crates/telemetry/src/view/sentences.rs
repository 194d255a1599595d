//! The sentences of a report, which its page and its text form share.

use evenmatch_terms::{Time, say};

use super::{Language, Unit};
use crate::translations::MESSAGES;
use crate::{Fit, QueueReport, Report, StillWaiting};

impl Report {
    /// The period that it covers, or that it has no data.
    pub fn period_in(&self, language: Language) -> String {
        let period = match (self.from.map(moment), self.until.map(moment)) {
            (Some(from), Some(until)) => say!(language, "period-from-until", from, until),
            (Some(from), None) => {
                say!(language, "period-from", from)
            }
            (None, Some(until)) => {
                say!(language, "period-until", until)
            }
            (None, None) => String::new(),
        };
        let no_data = say!(language, "period-no-data");
        if self.has_data() { period } else { format!("{period} {no_data}").trim().into() }
    }
}

impl QueueReport {
    /// Says so if the queue's limit on spread does not suit its players' ratings.
    pub fn limit_advice_in(&self, language: Language) -> Option<String> {
        let fit = self.limit_fit?;
        let [limit, spread, least, most] = [fit.limit, self.rating_spread?, fit.least, fit.most]
            .map(|points| Unit::Points.show(points, language));
        let key = format!("queues.{}.limits.spread", self.queue);
        match fit.verdict {
            Fit::Suits => None,
            Fit::TooTight => {
                Some(say!(language, "limit-too-tight", spread, limit, key, least, most))
            }
            Fit::TooLoose => {
                Some(say!(language, "limit-too-loose", spread, limit, key, least, most))
            }
        }
    }
}

impl StillWaiting {
    /// How many still wait, and the longest wait.
    pub fn message_in(&self, language: Language) -> String {
        let tickets = Unit::Count.show(self.tickets as f64, language);
        let longest = Unit::Seconds.show(self.longest, language);
        say!(language, "still-waiting", tickets, longest)
    }
}

/// `2026-03-01 18:00:00`.
fn moment(at: Time) -> String {
    at.to_string().chars().take(19).map(|sign| if sign == 'T' { ' ' } else { sign }).collect()
}
