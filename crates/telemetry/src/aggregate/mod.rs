//! Adds up facts into a report, at a fixed cost for each and in bounded memory.

mod histogram;
mod ladder;
mod placement;
mod players;
mod queue;
mod ratings;
mod slicing;
mod tally;
mod timeline;
mod waiting;

use std::collections::BTreeMap;

use evenmatch_terms::{Name, Time};

use self::ladder::LadderTotals;
use self::queue::QueueTotals;
pub(crate) use self::waiting::OpenWaits;
use crate::{Fact, Period, Report, Settings, alerts};

/// Facts about any further queue or ladder are left out.
const MOST_QUEUES_OR_LADDERS: usize = 1000;

/// The running sums of a health report.
///
/// ```
/// use evenmatch_telemetry::{Fact, Health, Period, Settings, Unmatched, Waiter};
/// use evenmatch_terms::{Name, PlayerId, Span, Time};
///
/// let waited = Span::from_secs(300);
/// let id = PlayerId::literal("ana");
/// let ana = Waiter { id, rating: 2400.0, deviation: 60.0, role: None, waited };
/// let mut health = Health::default();
/// health.record(&Fact::Unmatched(Unmatched {
///     at: Time::ZERO + waited,
///     queue: Name::literal("duel"),
///     region: None,
///     cancelled: false,
///     players: vec![ana],
/// }));
/// let report = health.report(&Settings::default(), Period::default());
/// assert_eq!(report.queues[0].overall.expired, 1);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Health {
    facts: u64,
    period: Option<(Time, Time)>,
    queues: BTreeMap<Name, QueueTotals>,
    ladders: BTreeMap<Name, LadderTotals>,
    open: OpenWaits,
    /// Kept between results to save an allocation on each.
    just_placed: Vec<bool>,
}

impl Health {
    /// Adds a fact. Give them in the order in which they happened.
    pub fn record(&mut self, fact: &Fact) {
        self.facts += 1;
        let (serial, at) = (self.facts, fact.at());
        let (from, until) = self.period.unwrap_or((at, at));
        self.period = Some((from.min(at), until.max(at)));
        self.open.record(fact);
        match fact {
            Fact::Queued(ticket) => {
                update(&mut self.queues, &ticket.queue, |queue| queue.queued(ticket));
            }
            Fact::Backfilled(joined) => {
                update(&mut self.queues, &joined.queue, |queue| queue.backfilled(joined));
            }
            Fact::Dropped(_) => {}
            Fact::Formed(formed) => {
                update(&mut self.queues, &formed.queue, |queue| queue.formed(serial, formed));
            }
            Fact::Unmatched(ticket) => {
                update(&mut self.queues, &ticket.queue, |queue| queue.unmatched(serial, ticket));
            }
            Fact::Rated(rated) => update(&mut self.ladders, &rated.ladder, |ladder| {
                ladder.rated(rated, &mut self.just_placed);
                if let Some(name) = &rated.queue {
                    update(&mut self.queues, name, |queue| {
                        queue.rated(serial, rated, &self.just_placed);
                    });
                }
            }),
            Fact::Census(census) => {
                update(&mut self.ladders, &census.ladder, |ladder| ladder.census_taken(census));
            }
        }
    }

    /// The figures so far, with the alerts that they raise.
    pub fn report(&self, settings: &Settings, period: Period) -> Report {
        self.report_with(&self.open, settings, period)
    }

    pub(crate) fn report_with(
        &self,
        open: &OpenWaits,
        settings: &Settings,
        period: Period,
    ) -> Report {
        let (first, last) = self.period.unzip();
        let now = period.now.max(last).unwrap_or_default();
        let end = period.to.map_or(now, |to| to.min(now));
        let mut waits: BTreeMap<&Name, Vec<_>> =
            self.queues.keys().map(|name| (name, Vec::new())).collect();
        let mut any_waits = false;
        for (wait, waited) in open.at(end, settings.longest_wait) {
            waits.entry(&wait.queue).or_default().push((wait, waited));
            any_waits = true;
        }
        let unseen = QueueTotals::default();
        let queues = waits.into_iter().take(MOST_QUEUES_OR_LADDERS).map(|(name, open)| {
            self.queues.get(name).unwrap_or(&unseen).report(name, settings, &open, end)
        });
        let struggling_below = settings.alerts.placement.win_rate;
        let ladders =
            self.ladders.iter().map(|(name, totals)| totals.report(name, struggling_below));
        let mut report = Report {
            from: period.from.or(first),
            until: period.to.or(if any_waits { Some(end) } else { last }),
            queues: queues.collect(),
            ladders: ladders.collect(),
            alerts: Vec::new(),
        };
        report.alerts = alerts::raised_by(&report, &settings.alerts);
        report
    }
}

fn update<T: Default>(all: &mut BTreeMap<Name, T>, name: &Name, change: impl FnOnce(&mut T)) {
    if let Some(totals) = all.get_mut(name) {
        change(totals);
    } else if all.len() < MOST_QUEUES_OR_LADDERS {
        change(all.entry(name.clone()).or_default());
    }
}
