//! A designer's review of a config that runs: what players would feel, and what to do about it.

mod ladders;
mod queues;

use evenmatch_terms::Fault;

use crate::document::Document;
use crate::{Config, Finding, Level};

/// The games that a regular player is taken to play in a week.
pub const GAMES_PER_WEEK: f64 = 10.0;

impl Config {
    /// What is unwise in it, warnings first. K and placement are judged for a player who plays
    /// `games_per_week`, for which [`GAMES_PER_WEEK`] is a fair guess.
    pub fn review(&self, games_per_week: f64) -> Vec<Finding> {
        let mut review = Review { config: self, table: Vec::new(), remarks: Vec::new() };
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

        self.place(review.remarks)
    }

    /// Faults that were found in it from outside, each on its line.
    pub fn errors(&self, faults: Vec<Fault>) -> Vec<Finding> {
        self.place(faults.into_iter().map(|fault| (Level::Error, fault)).collect())
    }

    fn place(&self, remarks: Vec<(Level, Fault)>) -> Vec<Finding> {
        let document = Document::parse(self.text()).ok();
        let placed = |(level, fault): (Level, Fault)| {
            let span = document.as_ref().and_then(|document| document.span(&fault.path));
            Finding::new(level, fault, span, &self.origin)
        };
        let mut findings: Vec<_> = remarks.into_iter().map(placed).collect();
        findings.sort_by_key(|finding| (finding.level(), finding.line().unwrap_or(usize::MAX)));
        findings
    }
}

struct Review<'a> {
    config: &'a Config,
    /// The table under review.
    table: Vec<&'a str>,
    remarks: Vec<(Level, Fault)>,
}

impl Review<'_> {
    /// Remarks on `key`, which is a dotted path within the table.
    fn say(&mut self, level: Level, key: &str, cause: impl Into<String>, fix: impl Into<String>) {
        let keys = self.table.iter().copied().chain(key.split('.').filter(|key| !key.is_empty()));
        self.remarks.push((level, keys.rfold(Fault::new(cause).help(fix), Fault::within)));
    }
}

fn review_the_whole(review: &mut Review<'_>) {
    let Config { queues, alerts, .. } = review.config;
    if queues.is_empty() {
        let fix = "add a `[queues.NAME]` table, unless it is only for rating histories";
        review.say(Level::Advice, "queues", "there is no queue, so nobody can be matched", fix);
    }
    if !alerts.any_enabled() {
        let cause = "every alert is off, so players will notice a fault before you do";
        review.say(
            Level::Warning,
            "alerts.enabled",
            cause,
            "turn them on, and tune their thresholds",
        );
    } else if let Some(longest) = queues.values().map(|queue| queue.timeout).max()
        && alerts.wait.enabled
        && alerts.wait.p90 >= longest
    {
        let cause = format!("no ticket waits over {longest}, so the alert on waits never fires");
        review.say(Level::Advice, "alerts.wait.p90", cause, "set it to about half the timeout");
    }
}
