//! What a report is judged against, and the time that it covers.

use std::collections::BTreeMap;

use evenmatch_terms::{Name, Points, Span, Time};

use crate::AlertsConfig;

/// The parts of a config that a report is judged against.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// The thresholds of the alerts.
    pub alerts: AlertsConfig,
    /// The limit on spread of each queue that has one.
    pub spread_limits: BTreeMap<Name, SpreadLimit>,
    /// No ticket waits longer. One that seems to has ended unseen, as when its player was erased.
    pub longest_wait: Option<Span>,
}

/// How far apart a queue lets the ratings of one match be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpreadLimit {
    /// The limit for a new ticket.
    pub start: Points,
    /// The limit for a ticket that is about to expire.
    pub max: Points,
    /// The players in a full match.
    pub match_size: usize,
}

/// The time that a report was asked to cover. An open end is that of the facts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Period {
    /// Its start.
    pub from: Option<Time>,
    /// Its end, which is left out.
    pub to: Option<Time>,
    /// The present, up to which a ticket that has not ended is known to have waited.
    pub now: Option<Time>,
}

impl Period {
    /// Whether it holds this moment.
    pub fn covers(&self, at: Time) -> bool {
        self.from.is_none_or(|from| from <= at) && self.to.is_none_or(|to| at < to)
    }
}
