//! Adding up an experiment's figures, slice by slice.

use evenmatch_terms::{Name, PlayerId, Span, Time};
use foldhash::HashMap;

use super::interval::{self, Sum};
use super::{Design, ExperimentReport, Metric, MetricComparison, Verdict, Version};
use crate::{Fact, Waiter};

const PLAYS_AGAIN_WITHIN: Span = Span::from_hours(2);

/// An experiment's figures so far. Give it the facts in order.
pub struct Experiment {
    queue: Name,
    design: Design,
    slices: Vec<[Sum; Metric::ALL.len()]>,
    /// Each player's last match, and the slice that counts it, until they queue again.
    last_played: HashMap<PlayerId, (Time, usize)>,
}

impl Experiment {
    /// An experiment on this queue, in which nothing has happened yet.
    pub fn new(queue: Name, design: Design) -> Self {
        let slices = vec![Default::default(); 2 * design.pairs];
        Self { queue, design, slices, last_played: HashMap::default() }
    }

    /// Its design.
    pub fn design(&self) -> &Design {
        &self.design
    }

    /// Until when facts still change its figures.
    pub fn listens_until(&self) -> Time {
        self.design.ends() + PLAYS_AGAIN_WITHIN
    }

    /// Takes in one fact.
    pub fn record(&mut self, fact: &Fact) {
        match (fact, self.design.counted_in(fact.at())) {
            (Fact::Queued(ticket), _) => {
                for player in &ticket.players {
                    let last = self.last_played.remove(&player.id);
                    if let Some((_, slice)) =
                        last.filter(|(at, _)| ticket.at < *at + PLAYS_AGAIN_WITHIN)
                    {
                        self.slices[slice][Metric::PlayAgain as usize].total += 1.0;
                    }
                }
            }
            (Fact::Formed(formed), Some(slice)) if formed.queue == self.queue => {
                self.end_waits(slice, &formed.players, false);
                self.add(slice, Metric::Spread, formed.spread);
                formed
                    .evenness
                    .iter()
                    .for_each(|odds| self.add(slice, Metric::Fairness, odds.even));
                for player in &formed.players {
                    self.add(slice, Metric::PlayAgain, 0.0);
                    self.drop_old_matches(formed.at);
                    self.last_played.insert(player.id.clone(), (formed.at, slice));
                }
            }
            (Fact::Backfilled(joined), Some(slice)) if joined.queue == self.queue => {
                self.end_waits(slice, &joined.players, false);
            }
            (Fact::Unmatched(ticket), Some(slice)) if ticket.queue == self.queue => {
                self.end_waits(slice, &ticket.players, ticket.cancelled);
            }
            _ => {}
        }
    }

    /// How it stands at this moment, from the pairs of slices that are over.
    pub fn report(&self, now: Time) -> ExperimentReport {
        let Design { starts, slice, pairs, decides, .. } = self.design;
        let figures: Vec<MetricComparison> =
            Metric::ALL.map(|metric| self.compare(metric, now)).into();
        let deciding = &figures[decides as usize];
        let verdict = match (deciding.low, deciding.high) {
            _ if self.pairs_known(decides, now) < pairs => Verdict::Running,
            (Some(low), Some(high)) if low > 0.0 || high < 0.0 => {
                if (low > 0.0) == decides.higher_wins() { Verdict::BWins } else { Verdict::AWins }
            }
            _ => Verdict::NoDifference,
        };
        let (ends, running) = (self.design.ends(), self.design.version_at(now));
        let pairs_done = self.pairs_known(Metric::Wait, now);
        ExperimentReport {
            starts,
            ends,
            slice,
            running,
            pairs_done,
            pairs,
            decides,
            verdict,
            figures,
        }
    }

    fn compare(&self, metric: Metric, now: Time) -> MetricComparison {
        let pair = |pair: usize| {
            let [first, second] =
                [2 * pair, 2 * pair + 1].map(|it| self.slices[it][metric as usize]);
            if self.design.version_of(2 * pair) == Version::A {
                [first, second]
            } else {
                [second, first]
            }
        };
        let pairs: Vec<[Sum; 2]> = (0..self.pairs_known(metric, now)).map(pair).collect();
        let ([a, b], (low, high)) =
            (interval::means(&pairs), interval::of_difference(&pairs).unzip());
        MetricComparison { metric, a, b, low, high }
    }

    /// Whether a slice's players played again is known only some time after it.
    fn pairs_known(&self, metric: Metric, now: Time) -> usize {
        let delay = if metric == Metric::PlayAgain { PLAYS_AGAIN_WITHIN } else { Span::ZERO };
        let known = (now - (self.design.starts + delay)).millis().max(0);
        ((known / (2 * self.design.slice.millis())) as usize).min(self.design.pairs)
    }

    fn end_waits(&mut self, slice: usize, players: &[Waiter], has_cancelled: bool) {
        for player in players {
            self.add(slice, Metric::Wait, player.waited.millis() as f64 / 1000.0);
            self.add(slice, Metric::Cancels, f64::from(u8::from(has_cancelled)));
        }
    }

    fn add(&mut self, slice: usize, metric: Metric, value: f64) {
        let sum = &mut self.slices[slice][metric as usize];
        (sum.total, sum.count) = (sum.total + value, sum.count + 1.0);
    }

    /// Done only when the map is about to grow, so that it costs little for each player.
    fn drop_old_matches(&mut self, now: Time) {
        if self.last_played.len() == self.last_played.capacity() {
            self.last_played.retain(|_, (at, _)| now < *at + PLAYS_AGAIN_WITHIN);
            self.last_played.reserve(self.last_played.len());
        }
    }
}
