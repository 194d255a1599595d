//! Tells a waiting ticket how long it will probably wait, and what holds it back.

mod waits;

use evenmatch_terms::{Points, Span, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use waits::WaitModel;
pub(crate) use waits::Waits;

use crate::entry::PoolEntry;
use crate::region::Regions;
use crate::rules::{Objection, each_role};
use crate::search::{Effort, SearchRequest, Searcher};
use crate::view::View;
use crate::{Rules, Ticket, WidenBy};

/// A larger pool is represented by this many of its tickets.
const SAMPLE: usize = 96;

/// A snapshot of a queue, from which another process can answer for any of its tickets.
///
/// It holds some waiting tickets whole, so it is not for players' eyes. An [`Outlook`] is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Forecast {
    waits: WaitModel,
    /// Ratings in ascending order, each with the usual cost of spread there.
    scales: Vec<(Points, Points)>,
    /// Waiting tickets, spread evenly over the ratings.
    sample: Vec<Sampled>,
    tickets: usize,
    regions: Regions,
    longest_wait: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Sampled {
    ticket: Ticket,
    waited: Span,
    has_legal_match: bool,
}

/// What a waiting ticket can expect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Outlook {
    /// Seconds from joining to a match, at the median. Absent until the queue has a history.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub estimated_wait: Option<f64>,
    /// The first thing that stands between the ticket and a match.
    pub held_back_by: Obstacle,
    /// The same, as a sentence.
    pub detail: String,
}

/// What keeps a ticket waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Obstacle {
    /// Too few players are waiting at all.
    TooFewPlayers,
    /// Too few share an open region with it, within the latency limit.
    Region,
    /// Too few satisfy a rule on attributes with it.
    Attributes,
    /// It, or the others, are being kept among newcomers or suspected smurfs.
    Pool,
    /// A rating range, a refusal of crossplay, an avoid list or a recent meeting excludes too many.
    Preferences,
    /// Too few are within the limit on spread.
    Rating,
    /// Those who could play with it leave a role empty.
    Roles,
    /// There are enough players, but they make no teams within the limits.
    Balance,
    /// There are enough players, and a more even or nearer match is expected soon.
    BetterMatch,
}

impl Forecast {
    pub(crate) fn new(view: &View, waits: &Waits, scales: Vec<(Points, Points)>) -> Self {
        let mut searcher = Searcher::new(&view.rules.shape);
        let keys = view.pool.waiting_keys().step_by(view.pool.len().div_ceil(SAMPLE).max(1));
        let sample = keys.map(|key| {
            let (entry, floor) = (view.entry(key.slot), f64::NEG_INFINITY);
            let request = SearchRequest {
                anchor: key.slot,
                floor,
                effort: Effort::Quick,
                allow_incomplete: false,
            };
            let has_legal_match = searcher.around(view, request).is_some();
            Sampled {
                ticket: entry.ticket.clone(),
                waited: entry.waited(view.now),
                has_legal_match,
            }
        });
        Self {
            waits: waits.model(),
            scales,
            sample: sample.collect(),
            tickets: view.pool.len(),
            regions: view.regions.clone(),
            longest_wait: (view.pool.waiting_keys().map(|key| view.now - key.since).max())
                .unwrap_or_default(),
        }
    }

    /// How long the oldest ticket had waited.
    pub fn longest_wait(&self) -> Span {
        self.longest_wait
    }

    /// The outlooks of up to `most` waiting tickets, spread evenly over the ratings.
    pub fn sampled_outlooks(&self, rules: &Rules, most: usize) -> Vec<Outlook> {
        let sample = self.sample.iter().step_by(self.sample.len().div_ceil(most.max(1)).max(1));
        sample.map(|known| self.outlook(rules, &known.ticket, known.waited)).collect()
    }

    /// The outlook of a ticket that has waited so long. `rules` are those of the queue.
    pub fn outlook(&self, rules: &Rules, ticket: &Ticket, waited: Span) -> Outlook {
        let (held_back_by, detail) = match rules.admit(ticket.clone(), Time::ZERO - waited) {
            Ok(entry) => self.obstacle(rules, &entry),
            Err(fault) => (Obstacle::Preferences, fault.message),
        };
        Outlook { estimated_wait: self.estimated_wait(rules, ticket, waited), held_back_by, detail }
    }

    /// The outlook's `estimated_wait` alone, which is much quicker to work out.
    pub fn estimated_wait(&self, rules: &Rules, ticket: &Ticket, waited: Span) -> Option<f64> {
        let entry = rules.admit(ticket.clone(), Time::ZERO).ok()?;
        let distance = |knot: &&(Points, Points)| (knot.0 - entry.rating).abs();
        let (_, scale) = self.scales.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let estimate =
            self.waits.estimate(&entry, waits::pace(rules, *scale), waited.secs_f64())?;
        Some(Span::from_secs_f64(estimate).min(rules.config.timeout).secs_f64())
    }

    /// Applies one rule after another to the waiting tickets, until too few are left.
    fn obstacle(&self, rules: &Rules, me: &PoolEntry) -> (Obstacle, String) {
        let now = Time::ZERO;
        let admit = |known: &Sampled| rules.admit(known.ticket.clone(), now - known.waited).ok();
        let others = self.sample.iter().filter(|known| known.ticket.id != me.ticket.id);
        let mut others: Vec<PoolEntry> = others.filter_map(admit).collect();
        let waited = match rules.config.widen_by {
            WidenBy::Oldest => others.iter().map(|e| e.waited(now)).fold(me.waited(now), Span::max),
            WidenBy::Newest => me.waited(now),
        };
        let pair_wait = |other: &PoolEntry| match rules.config.widen_by {
            WidenBy::Oldest => me.waited(now).max(other.waited(now)),
            WidenBy::Newest => me.waited(now).min(other.waited(now)),
        };
        let usable = |entry: &PoolEntry, other: &PoolEntry| {
            let near =
                entry.routes.iter().filter(|r| r.worst_ms <= rules.max_latency(pair_wait(other)));
            near.map(|r| r.region)
                .filter(|id| self.regions.surcharge(*id).is_some())
                .collect::<Vec<_>>()
        };
        let shares_region = |other: &PoolEntry| {
            let (mine, theirs) = (usable(me, other), usable(other, other));
            mine.iter().any(|region| !other.located || theirs.contains(region))
                || (!me.located && (!other.located || !theirs.is_empty()))
        };
        let objection = |other: &PoolEntry| rules.objection(me, other, now, pair_wait(other));
        let agrees = |other: &PoolEntry| {
            let both = me.rule_inputs().chain(other.rule_inputs());
            rules.broken_rule(both, pair_wait(other), rules.shape.size).is_none()
        };
        let is_near = |other: &PoolEntry| rules.are_near(me, other, pair_wait(other));
        type Test<'a> = &'a dyn Fn(&PoolEntry) -> bool;
        let tests: [(Obstacle, &str, Test); 6] = [
            (Obstacle::TooFewPlayers, "are waiting", &|_| true),
            (Obstacle::Region, "share an open region within the latency limit", &shares_region),
            (Obstacle::Attributes, "have attributes that go together", &agrees),
            (Obstacle::Pool, "are in the same pool", &|e| objection(e) != Some(Objection::Pool)),
            (Obstacle::Preferences, "are willing to meet", &|e| objection(e).is_none()),
            (Obstacle::Rating, "are near enough in rating", &is_near),
        ];
        let weight = self.tickets as f64 / self.sample.len().max(1) as f64;
        let needed = rules.fewest_players(waited);
        for (obstacle, what, passes) in tests {
            others.retain(passes);
            let players = me.size()
                + (weight * others.iter().map(PoolEntry::size).sum::<usize>() as f64) as usize;
            if players < needed {
                return (obstacle, format!("only {players} of the {needed} players needed {what}"));
            }
        }
        let able = |entry: &PoolEntry, role: usize| {
            entry.choices(rules, now).filter(|(_, open)| open >> role & 1 == 1).count() as f64
        };
        let fewest = rules.fewest_by_role(waited);
        let lacking = each_role(rules.shape.any_role).filter_map(|role| {
            let players =
                able(me, role) + weight * others.iter().map(|e| able(e, role)).sum::<f64>();
            rules.shape.roles.get(role).filter(|_| players < f64::from(fewest[role]))
        });
        let lacking: Vec<&str> = lacking.map(|role| role.as_str()).collect();
        if !lacking.is_empty() {
            (Obstacle::Roles, format!("too few players for {}", lacking.join(", ")))
        } else if !self.has_legal_match(me, &others) {
            (Obstacle::Balance, "the players waiting make no teams within the limits".into())
        } else {
            (Obstacle::BetterMatch, "waiting for a closer match than those on offer".into())
        }
    }

    /// For a ticket outside the sample, the nearest of those that it could meet answers.
    fn has_legal_match(&self, me: &PoolEntry, others: &[PoolEntry]) -> bool {
        let known = |entry: &PoolEntry| self.sample.iter().find(|s| s.ticket.id == entry.ticket.id);
        let distance = |entry: &&PoolEntry| (entry.rating - me.rating).abs();
        let nearest = || others.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        known(me).or_else(|| known(nearest()?)).is_none_or(|known| known.has_legal_match)
    }
}
