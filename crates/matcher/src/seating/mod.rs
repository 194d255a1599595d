//! Gives a chosen set of tickets their teams and roles, at the lowest cost that the limits allow.
//!
//! A small match is solved exactly by [`exact`]. A large one takes the first seating that fits,
//! and [`swaps`] improves it.

mod bots;
mod describe;
mod exact;
mod measure;
mod order;
mod quality;
mod swaps;

use evenmatch_terms::{Points, Span};
use smallvec::SmallVec;

pub(crate) use describe::{describe, seat_of};
use measure::Verdict;
pub(crate) use measure::range;

use crate::blur::Blur;
use crate::entry::{Entry, Slot};
use crate::rules::Layout;
use crate::view::View;

/// The tickets of one match.
pub(crate) type Roster = SmallVec<[Slot; 12]>;

/// One player's seat.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    slot: Slot,
    member: u8,
    team: u8,
    role: u8,
}

/// Every player's seat. A party's places stand together.
#[derive(Clone, Debug, Default)]
pub(crate) struct LineUp {
    places: SmallVec<[Place; 10]>,
    layout: Layout,
    /// The wait that widens its limits.
    waited: Span,
    /// Pairs of players who met recently.
    reunions: u32,
    blurs: Blurs,
    /// Whether no better seating is left to find.
    settled: bool,
}

/// The blur of each measure that is priced by what it is expected to be. No seating changes them.
#[derive(Clone, Copy, Debug, Default)]
struct Blurs {
    spread: Blur,
    team_gap: Blur,
    role_gap: Blur,
}

impl Blurs {
    fn new(view: &View, roster: &[Slot], teams: usize) -> Self {
        let (mut players, mut blur, mut variance) = (0.0, 0.0, 0.0);
        for entry in view.entries(roster) {
            players += entry.size() as f64;
            blur += entry.size() as f64 * entry.blur.0;
            variance += entry.members.iter().map(|member| member.variance).sum::<f64>();
        }
        let spread = Blur(blur / players);
        let of_teams = Blur::new((variance * teams as f64).sqrt() / players, teams);
        Self {
            spread,
            team_gap: if view.rules.shape.spread_is_gap { spread } else { of_teams },
            role_gap: Blur::new((variance / players).sqrt(), teams),
        }
    }
}

impl LineUp {
    pub(crate) fn roster(&self) -> Roster {
        self.parties().map(|party| party[0].slot).collect()
    }

    fn parties(&self) -> impl Iterator<Item = &[Place]> {
        self.places.chunk_by(|a, b| a.slot == b.slot)
    }
}

/// The best legal line-up of these tickets that costs less than `ceiling`, and its cost.
/// Waiting and latency are not counted, since no seating changes them.
pub(crate) fn seat(
    view: &View,
    roster: &[Slot],
    ceiling: Points,
    steps: &mut u64,
) -> Option<(Points, LineUp)> {
    let (rules, waited) = (view.rules, view.widening_wait(roster));
    if rules.broken_rule(view.entries(roster).flat_map(Entry::holders), waited, 0).is_some() {
        return None;
    }
    let players = view.entries(roster).map(Entry::size).sum();
    let reunions = count_reunions(view, roster);
    rules.layouts(players, waited).into_iter().find_map(|layout| {
        let blurs = Blurs::new(view, roster, layout.teams.len());
        let empty = LineUp { layout, waited, reunions, blurs, ..LineUp::default() };
        let (mut verdict, mut line_up) = exact::search(view, roster, empty, ceiling, steps)?;
        if !line_up.settled && (!verdict.is_legal() || measure::split_has_a_price(rules)) {
            verdict = swaps::improve(view, &mut line_up, verdict, steps);
        }
        (verdict.is_legal() && verdict.cost < ceiling).then_some((verdict.cost, line_up))
    })
}

/// Evens out a line-up whose split had no price, and so was left rough during the search.
pub(crate) fn finish(view: &View, line_up: &mut LineUp) {
    if !line_up.settled {
        swaps::improve(view, line_up, Verdict::of(view, line_up), &mut 0);
    }
}

fn count_reunions(view: &View, roster: &[Slot]) -> u32 {
    let mut with_a_past = view.entries(roster).filter(|entry| !entry.meetings.is_empty());
    let mut pairs = 0;
    while let Some(one) = with_a_past.next() {
        let reunions = with_a_past.clone().map(|other| view.rules.reunions(one, other, view.now));
        pairs += reunions.sum::<u32>();
    }
    pairs
}
