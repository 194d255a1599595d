//! A designer's review of a config that runs: what players would feel, and what to do about it.

mod ladders;
mod queues;
mod report;

use evenmatch_terms::{Fault, message};

use self::report::Review;
use crate::document::Document;
use crate::translations::MESSAGES;
use crate::{Config, Finding, Level};

/// The games that a regular player is taken to play in a week.
pub const GAMES_PER_WEEK: f64 = 10.0;

impl Config {
    /// What is unwise in it, warnings first. K and placement are judged for a player who plays
    /// `games_per_week`, for which [`GAMES_PER_WEEK`] is a fair guess.
    pub fn review(&self, games_per_week: f64) -> Vec<Finding> {
        let mut review = Review { config: self, table: Vec::new(), findings: Vec::new() };
        for (name, queue) in &self.queues {
            review.table = vec!["queues", name];
            queues::review(&mut review, name, queue);
        }
        for (name, ladder) in &self.ladders {
            review.table = vec!["ladders", name];
            ladders::review(&mut review, name, ladder, games_per_week);
        }
        review.table.clear();
        review_the_whole(&mut review);

        self.place(review.findings)
    }

    /// Faults that were found in it from outside, each on its line.
    pub fn errors(&self, faults: Vec<Fault>) -> Vec<Finding> {
        self.place(faults.into_iter().map(|fault| (Level::Error, fault)).collect())
    }

    fn place(&self, findings: Vec<(Level, Fault)>) -> Vec<Finding> {
        let document = Document::parse(self.text()).ok();
        let placed = |(level, fault): (Level, Fault)| {
            let span = document.as_ref().and_then(|document| document.span(&fault.path));
            Finding::new(level, fault, span, &self.origin)
        };
        let mut findings: Vec<_> = findings.into_iter().map(placed).collect();
        findings.sort_by_key(|finding| (finding.level(), finding.line().unwrap_or(usize::MAX)));
        findings
    }
}

fn review_the_whole(review: &mut Review<'_>) {
    let Config { queues, alerts, .. } = review.config;
    if queues.is_empty() {
        let fix = message!("review-no-queue-fix");
        review.report(Level::Advice, "queues", message!("review-no-queue"), fix);
    }
    if !alerts.any_enabled() {
        let cause = message!("review-alerts-off");
        review.report(Level::Warning, "alerts.enabled", cause, message!("review-alerts-off-fix"));
    } else if let Some(longest) = queues.values().map(|queue| queue.timeout).max()
        && alerts.wait.enabled
        && alerts.wait.p90 >= longest
    {
        let cause = message!("review-wait-alert", longest);
        review.report(Level::Advice, "alerts.wait.p90", cause, message!("review-wait-alert-fix"));
    }
}
