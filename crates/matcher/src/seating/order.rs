//! The order in which tickets are seated: those with the fewest ways to sit come first.
//!
//! A search that meets a ticket with no place goes back only a little way. So one that may not sit
//! with some others must come straight after them, while their seats can still be changed.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::line_up::{LineUp, Roster};
use crate::Scope;
use crate::entry::{PoolEntry, Slot};
use crate::view::View;

pub(super) fn seating_order(
    view: &View,
    roster: &[Slot],
    line_up: &LineUp,
    steps: &mut u64,
) -> Roster {
    let mut order = Roster::from_slice(roster);
    order.sort_by(|a, b| {
        let (a, b) = (view.entry(*a), view.entry(*b));
        b.size().cmp(&a.size()).then(b.rating.total_cmp(&a.rating))
    });
    let team_rules =
        view.rules.attributes.iter().filter(|rule| rule.per == Scope::Team && rule.side.is_none());
    let avoids = |e: &PoolEntry| e.ticket.players.iter().any(|p| !p.avoid_as_teammate.is_empty());
    if team_rules.clone().next().is_none() && !view.entries(roster).any(avoids) {
        return order;
    }
    let clash = |one: &PoolEntry, other: &PoolEntry| {
        let (both, room) =
            (one.rule_inputs().chain(other.rule_inputs()), view.rules.shape.largest_team);
        one.refuses_as_teammate(other)
            || !team_rules
                .clone()
                .all(|r| r.holds(both.clone(), both.clone(), line_up.waited, room))
    };
    let mut clashes: Vec<SmallVec<[u8; 16]>> = vec![SmallVec::new(); order.len()];
    for (one, entry) in view.entries(&order).enumerate() {
        *steps += one as u64 * (1 + entry.attribute_steps()) / 2;
        for other in (0..one).filter(|other| clash(entry, view.entry(order[*other]))) {
            clashes[one].push(other as u8);
            clashes[other].push(one as u8);
        }
    }
    // By ticket: its clashes with those before it, or `None` once it has its turn.
    let mut pending = vec![Some(0); order.len()];
    let next = || {
        let urgency = |ticket: usize| {
            let size = view.entry(order[ticket]).size();
            Some((pending[ticket]?, size, clashes[ticket].len(), Reverse(ticket)))
        };
        let (.., Reverse(ticket)) = (0..order.len()).filter_map(urgency).max()?;
        pending[ticket] = None;
        for other in &clashes[ticket] {
            pending[usize::from(*other)].iter_mut().for_each(|count| *count += 1);
        }
        Some(order[ticket])
    };
    std::iter::from_fn(next).collect()
}
