//! Folds facts into a report, at a fixed cost for each and in bounded memory.

mod crowd;
mod cuts;
mod histogram;
mod ladder;
mod placement;
mod queue;
mod tally;
mod timeline;

use std::collections::BTreeMap;

use evenmatch_terms::{Name, Time};

use self::ladder::LadderFold;
use self::queue::QueueFold;
pub use self::tally::LOPSIDED;
use crate::{AlertsConfig, Fact, Report, alerts};

/// Facts about any further queue or ladder are left out.
const MOST_SUBJECTS: usize = 1000;

/// The running sums of a health report.
///
/// ```
/// use evenmatch_telemetry::{AlertsConfig, Fact, Health, Unmatched, Waiter};
/// use evenmatch_terms::{Name, PlayerId, Span, Time};
///
/// let waited = Span::from_secs(300);
/// let ana = Waiter { id: PlayerId::literal("ana"), rating: 2400.0, role: None, waited };
/// let mut health = Health::default();
/// health.record(&Fact::Unmatched(Unmatched {
///     at: Time::ZERO + waited,
///     queue: Name::literal("duel"),
///     region: None,
///     cancelled: false,
///     players: vec![ana],
/// }));
/// assert_eq!(health.report(&AlertsConfig::default()).queues[0].overall.expired, 1);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Health {
    facts: u64,
    period: Option<(Time, Time)>,
    queues: BTreeMap<Name, QueueFold>,
    ladders: BTreeMap<Name, LadderFold>,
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
        match fact {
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
                update(&mut self.ladders, &census.ladder, |ladder| ladder.counted(census));
            }
        }
    }

    /// The figures so far, with the alerts that they raise.
    pub fn report(&self, config: &AlertsConfig) -> Report {
        let struggling_below = config.placement.win_rate;
        let ladders = self.ladders.iter().map(|(name, fold)| fold.report(name, struggling_below));
        let mut report = Report {
            from: self.period.map(|(from, _)| from),
            until: self.period.map(|(_, until)| until),
            queues: self
                .queues
                .iter()
                .map(|(name, fold)| fold.report(name, config.wait.p90))
                .collect(),
            ladders: ladders.collect(),
            alerts: Vec::new(),
        };
        report.alerts = alerts::raised_by(&report, config);
        report
    }
}

fn update<T: Default>(folds: &mut BTreeMap<Name, T>, name: &Name, change: impl FnOnce(&mut T)) {
    if let Some(fold) = folds.get_mut(name) {
        change(fold);
    } else if folds.len() < MOST_SUBJECTS {
        change(folds.entry(name.clone()).or_default());
    }
}
