//! What a replay comes to, and how that differs between two configs.

use std::collections::{BTreeMap, BTreeSet};

use evenmatch_matcher::Match;
use evenmatch_telemetry::Report;
use evenmatch_telemetry::view::{Language, Unit};
use evenmatch_terms::{Name, Span, TicketId};
use serde::Serialize;

use crate::figure::{Figure, signed};

/// Tickets that are refused for any further cause are counted under `(other)`.
const MOST_CAUSES: usize = 20;

/// Something that happened in a replay.
#[derive(Debug, PartialEq)]
pub enum Replayed {
    /// A match was formed.
    Match {
        /// The time from the trace's start.
        at: Span,
        /// The queue that formed it.
        queue: Name,
        /// Who plays whom.
        line_up: Box<Match>,
        /// The seconds that each of its tickets was told to expect.
        estimates: BTreeMap<TicketId, f64>,
    },
    /// A ticket was refused.
    Refusal {
        /// The time from the trace's start.
        at: Span,
        /// The ticket.
        ticket: TicketId,
        /// Why.
        cause: String,
    },
}

/// The health report of a replay, with what became of its tickets.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ReplayReport {
    /// The same report that a server gives, but with no results.
    #[serde(flatten)]
    pub report: Report,
    /// The region whose players `report` and `refused` are about, if not all.
    pub region: Option<Name>,
    /// The tickets that the config refuses.
    pub refused: Refusals,
    /// What became of all tickets, in every region.
    pub totals: Totals,
}

/// What became of a replay's tickets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Totals {
    /// The matches that were formed.
    pub matches: u64,
    /// Tickets that got a match.
    pub matched: u64,
    /// Tickets that timed out.
    pub expired: u64,
    /// Tickets that were still waiting when their players gave up.
    pub cancelled: u64,
    /// Tickets that the config refuses.
    pub refused: u64,
    /// Tickets that were never sent, since their players were still waiting with earlier ones.
    pub skipped: u64,
}

/// The tickets that a config refuses.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Refusals {
    /// How many there are.
    pub tickets: u64,
    /// Their players who got in as smaller groups.
    pub players_split: u64,
    /// Their players who did not get in.
    pub players_turned_away: u64,
    /// How many tickets each cause refused.
    pub causes: BTreeMap<String, u64>,
}

/// The same tickets under two configs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ReplayComparison {
    /// The headline figures of each queue, and then the refusals.
    pub differences: Vec<ReplayChange>,
    /// The replay under the first config.
    pub first: ReplayReport,
    /// The replay under the second.
    pub second: ReplayReport,
}

/// One figure under both configs. It is exact for these tickets, so it has no interval.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ReplayChange {
    /// The queue. A count of refusals has none.
    pub queue: Option<Name>,
    /// The key of a [`Figure`].
    pub figure: &'static str,
    /// Its value under the first config, if it has one.
    pub first: Option<f64>,
    /// Its value under the second.
    pub second: Option<f64>,
    /// The second less the first.
    pub change: Option<f64>,
}

impl Refusals {
    pub(super) fn add(&mut self, cause: &str, players: usize, players_split: usize) {
        self.tickets += 1;
        self.players_split += players_split as u64;
        self.players_turned_away += (players - players_split) as u64;
        let has_room = self.causes.len() < MOST_CAUSES || self.causes.contains_key(cause);
        *self.causes.entry(if has_room { cause } else { "(other)" }.into()).or_default() += 1;
    }
}

impl ReplayComparison {
    /// How the second replay differs from the first.
    pub fn new(first: ReplayReport, second: ReplayReport) -> Self {
        let runs = [&first, &second];
        let row = |queue: Option<&Name>, figure, [first, second]: [Option<f64>; 2]| {
            let change = second.zip(first).map(|(second, first)| second - first);
            first.or(second).map(|_| ReplayChange {
                queue: queue.cloned(),
                figure,
                first,
                second,
                change,
            })
        };
        let queues: BTreeSet<&Name> =
            runs.iter().flat_map(|run| &run.report.queues).map(|queue| &queue.queue).collect();
        let mut differences = Vec::new();
        for queue in queues {
            differences.extend(Figure::ALL.iter().filter_map(|figure| {
                row(
                    Some(queue),
                    figure.key,
                    runs.map(|run| figure.of_queue(run.report.queue(queue)?)),
                )
            }));
        }
        let count = |of: fn(&Refusals) -> u64| runs.map(|run| Some(of(&run.refused) as f64));
        differences.extend(row(None, "refused", count(|refused| refused.tickets)));
        differences.extend(row(None, "players_split", count(|refused| refused.players_split)));
        differences.extend(row(
            None,
            "players_turned_away",
            count(|refused| refused.players_turned_away),
        ));
        Self { differences, first, second }
    }
}

impl ReplayChange {
    /// The queue, the label, both values and the change, as a table shows them.
    pub fn cells(&self, language: Language) -> Option<[String; 5]> {
        let figure = Figure::named(self.figure)?;
        let change = self.change.map(|change| signed(figure.unit, change, language));
        Some([
            self.queue.as_deref().unwrap_or_default().into(),
            figure.label(language).into(),
            figure.unit.show_any(self.first, language),
            figure.unit.show_any(self.second, language),
            change.unwrap_or_else(|| Unit::Count.show_any(None, language)),
        ])
    }
}
