//! Whether two tickets may be in one match, as far as their own preferences and the pools go.

use evenmatch_terms::{Points, START_RATING, Span, Time};

use super::Rules;
use crate::config::ceiling;
use crate::entry::PoolEntry;
use crate::{Met, Player};

/// Why one ticket will not meet another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Objection {
    Pool,
    Crossplay,
    RatingRange,
    Avoid,
    Rematch,
}

impl Rules {
    /// Whether their ratings could be within the limits of one match after this wait.
    pub(crate) fn are_near(&self, one: &PoolEntry, other: &PoolEntry, waited: Span) -> bool {
        let (window, leeway) =
            (one.extra_window.max(other.extra_window), one.leeway + other.leeway);
        (one.rating - other.rating).abs() <= self.max_distance(waited, window, leeway)
    }

    /// The lowest and the highest rating that all of a ticket's players will meet now.
    pub(crate) fn range_asked(&self, entry: &PoolEntry, now: Time) -> (Points, Points) {
        let insists = self.config.rating_range_until.is_none_or(|until| entry.waited(now) < until);
        let asking = entry.ticket.players.iter().filter(|_| insists);
        asking.fold((f64::MIN, f64::MAX), |(low, high), player| {
            let own = player.rating.unwrap_or(START_RATING);
            let range = player.rating_range.unwrap_or_default();
            let low = range.below.map_or(low, |below| low.max(own - below));
            (low, range.above.map_or(high, |above| high.min(own + above)))
        })
    }

    /// `waited` is the wait that widens their match's limits.
    pub(crate) fn objection(
        &self,
        one: &PoolEntry,
        other: &PoolEntry,
        now: Time,
        waited: Span,
    ) -> Option<Objection> {
        if !one.is_selective && !other.is_selective {
            return None;
        }
        let too_soon = || {
            f64::from(self.rematches(one, other, now))
                > ceiling(&self.config.limits.rematch, waited)
        };
        self.objection_of(one, other, now)
            .or_else(|| self.objection_of(other, one, now))
            .or_else(|| too_soon().then_some(Objection::Rematch))
    }

    fn objection_of(&self, one: &PoolEntry, other: &PoolEntry, now: Time) -> Option<Objection> {
        let config = &self.config;
        let waited = one.waited(now);
        let kept_apart = |until: Option<Span>| until.is_some_and(|until| waited < until);
        let insists = |until: Option<Span>| until.is_none_or(|until| waited < until);
        if (one.newcomer && !other.newcomer && kept_apart(config.pools.newcomers_until))
            || (one.smurf && !other.smurf && kept_apart(config.pools.smurfs_until))
        {
            return Some(Objection::Pool);
        }
        let objects = |me: &Player, them: &Player| {
            if me.id == them.id || me.avoid.contains(&them.id) {
                Some(Objection::Avoid)
            } else if !me.crossplay
                && me.platform != them.platform
                && insists(config.crossplay_opt_out_until)
            {
                Some(Objection::Crossplay)
            } else {
                let outside = !me.has_in_range(them.rating.unwrap_or(START_RATING));
                (outside && insists(config.rating_range_until)).then_some(Objection::RatingRange)
            }
        };
        let others = &other.ticket.players;
        one.ticket.players.iter().find_map(|me| others.iter().find_map(|them| objects(me, them)))
    }

    /// How many pairs of players from the two tickets met recently.
    pub(crate) fn rematches(&self, one: &PoolEntry, other: &PoolEntry, now: Time) -> u32 {
        let rematch = &self.config.rematch;
        let counts = |same_team: bool| match rematch.with {
            Met::Anyone => true,
            Met::Opponents => !same_team,
            Met::Teammates => same_team,
        };
        let mut pairs = 0;
        for mine in &one.meetings {
            for theirs in &other.meetings {
                let met = mine.iter().filter(|a| now < a.at + rematch.within).any(|a| {
                    theirs.iter().any(|b| a.number == b.number && counts(a.team == b.team))
                });
                pairs += u32::from(met);
            }
        }
        pairs
    }
}

impl Player {
    pub(crate) fn has_in_range(&self, rating: f64) -> bool {
        let above = rating - self.rating.unwrap_or(START_RATING);
        self.rating_range.is_none_or(|range| {
            range.above.is_none_or(|most| above <= most)
                && range.below.is_none_or(|most| -above <= most)
        })
    }
}

impl PoolEntry {
    pub(crate) fn refuses_as_teammate(&self, other: &Self) -> bool {
        let refuses = |one: &Self, other: &Self| {
            let mut avoided = one.ticket.players.iter().flat_map(|p| &p.avoid_as_teammate);
            one.is_selective && avoided.any(|id| other.ticket.players.iter().any(|p| p.id == *id))
        };
        refuses(self, other) || refuses(other, self)
    }
}
