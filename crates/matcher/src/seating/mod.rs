//! Gives a chosen set of tickets their teams and roles, at the lowest cost that the limits allow.
//!
//! A small match is solved exactly by [`exact`]. A large one takes the first seating that fits,
//! and [`swaps`] improves it.

mod bots;
mod describe;
mod exact;
mod line_up;
mod measure;
mod order;
mod quality;
mod swaps;
mod totals;

use evenmatch_terms::Points;

pub(crate) use describe::{describe, seat_of};
use line_up::MeasureNoise;
pub(crate) use line_up::{LineUp, Roster};
use measure::Evaluation;
pub(crate) use measure::range;

use crate::entry::{PoolEntry, Slot};
use crate::view::View;

/// The best legal line-up of these tickets that costs less than `ceiling`, and its cost.
/// Waiting and latency are not counted, since no seating changes them.
pub(crate) fn seat(
    view: &View,
    roster: &[Slot],
    ceiling: Points,
    steps: &mut u64,
) -> Option<(Points, LineUp)> {
    let (rules, waited) = (view.rules, view.widening_wait(roster));
    if rules.broken_rule(view.entries(roster).flat_map(PoolEntry::rule_inputs), waited, 0).is_some()
    {
        return None;
    }
    let players = view.entries(roster).map(PoolEntry::size).sum();
    let rematches = count_rematches(view, roster);
    rules.layouts(players, waited).into_iter().find_map(|layout| {
        if measure::parties_cannot_match(view, roster, layout.teams.len(), waited) {
            *steps += roster.len() as u64;
            return None;
        }
        let noises = MeasureNoise::new(view, roster, layout.teams.len());
        let empty = LineUp { layout, waited, rematches, noises, ..LineUp::default() };
        let (mut evaluation, mut line_up) = exact::search(view, roster, empty, ceiling, steps)?;
        if !line_up.settled && (!evaluation.is_legal() || rules.config.costs.depend_on_teams()) {
            evaluation = swaps::improve(view, &mut line_up, evaluation, steps);
        }
        (evaluation.is_legal() && evaluation.cost < ceiling).then_some((evaluation.cost, line_up))
    })
}

/// Evens out a line-up whose split had no price, and so was left rough during the search.
pub(crate) fn finish(view: &View, line_up: &mut LineUp) {
    if !line_up.settled {
        swaps::improve(view, line_up, Evaluation::of(view, line_up), &mut 0);
    }
}

fn count_rematches(view: &View, roster: &[Slot]) -> u32 {
    let mut with_a_past = view.entries(roster).filter(|entry| !entry.meetings.is_empty());
    let mut pairs = 0;
    while let Some(one) = with_a_past.next() {
        let rematches = with_a_past.clone().map(|other| view.rules.rematches(one, other, view.now));
        pairs += rematches.sum::<u32>();
    }
    pairs
}
