//! The sentences of a report, which its page and its text form share.

use evenmatch_terms::Time;

use super::{Language, Unit};
use crate::{Fit, QueueReport, Report, StillWaiting};

impl Report {
    /// The period that it covers, or that it has no data.
    pub fn period_in(&self, language: Language) -> String {
        let period = match (self.from.map(moment), self.until.map(moment)) {
            (Some(from), Some(until)) => language.pick(
                format!("From {from} to {until} UTC."),
                format!("기간: {from} ~ {until} UTC."),
            ),
            (Some(from), None) => {
                language.pick(format!("From {from} UTC."), format!("기간: {from} UTC부터."))
            }
            (None, Some(until)) => {
                language.pick(format!("Until {until} UTC."), format!("기간: {until} UTC까지."))
            }
            (None, None) => String::new(),
        };
        let no_data = language.pick(
            "No data: no ticket was queued and no match was played in this period.",
            "데이터 없음: 이 기간에는 티켓도 매치도 없습니다.",
        );
        if self.has_data() { period } else { format!("{period} {no_data}").trim().into() }
    }
}

impl QueueReport {
    /// Says so if the queue's limit on spread does not suit its players' ratings.
    pub fn limit_advice_in(&self, language: Language) -> Option<String> {
        let fit = self.limit_fit?;
        let [limit, spread, least, most] = [fit.limit, self.rating_spread?, fit.least, fit.most]
            .map(|points| Unit::Points.show(points, language));
        let (english, korean) = match fit.verdict {
            Fit::Suits => return None,
            Fit::TooTight => (
                "leaves the best and the worst players with almost nobody to meet",
                "최상위와 최하위 플레이어가 만날 상대가 거의 없습니다",
            ),
            Fit::TooLoose => ("forbids almost no match", "거의 어떤 매치도 막지 못합니다"),
        };
        let key = format!("queues.{}.limits.spread", self.queue);
        Some(language.pick(
            format!(
                "Ratings here have a standard deviation of {spread}, so a spread limit of {limit} {english}. Set {key} between {least} and {most}."
            ),
            format!(
                "이 큐의 레이팅 표준편차는 {spread}이므로 레이팅 범위 제한 {limit}에서는 {korean}. {key} 값을 {least}~{most} 사이로 설정하세요."
            ),
        ))
    }
}

impl StillWaiting {
    /// How many still wait, and the longest wait.
    pub fn message_in(&self, language: Language) -> String {
        let tickets = Unit::Count.show(self.tickets as f64, language);
        let longest = Unit::Seconds.show(self.longest, language);
        language.pick(
            format!("Tickets still waiting: {tickets}, the longest for {longest}."),
            format!("아직 대기 중인 티켓은 {tickets}개이며, 최장 대기 시간은 {longest}입니다."),
        )
    }
}

/// `2026-03-01 18:00:00`.
fn moment(at: Time) -> String {
    at.to_string().chars().take(19).map(|sign| if sign == 'T' { ' ' } else { sign }).collect()
}
