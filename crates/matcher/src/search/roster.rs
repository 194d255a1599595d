//! Branch and bound over which of a window's tickets play, from the highest rated down.

use evenmatch_terms::{Points, Span};
use smallvec::SmallVec;

use super::role_states::{IMPOSSIBLE, RoleStates, carry, clear};
use super::window::{Candidate, Window};
use super::{Effort, Proposal, SearchRequest, Searcher};
use crate::WidenBy;
use crate::entry::PoolEntry;
use crate::noise::Tangent;
use crate::rules::assign_roles;
use crate::seating::{Roster, seat};
use crate::view::View;

/// The bounds are sums of single floats, and a bound this close to the best cannot beat it.
const TOO_CLOSE: Points = 0.02;
const MOST_WAYS: usize = 24;

/// Ways to complete a roster: the state that the tickets below must reach, and the score so far.
type Ways = SmallVec<[(usize, f32); 4]>;

/// What the tickets chosen so far have in common.
#[derive(Clone, Copy)]
struct Chosen {
    missing: usize,
    gain: Points,
    top_rating: Points,
    worst_ms: f64,
    waited: Option<Span>,
}

struct RosterSearch<'a> {
    view: &'a View<'a>,
    role_states: &'a RoleStates,
    window: &'a Window,
    table: &'a [f32],
    /// The lowest candidate that the table covers.
    from: usize,
    point_cost: f64,
    roster: Roster,
    floor: Points,
    best: Option<Proposal>,
    steps: u64,
    /// The search ends at this many steps, which is brought forward once it has a match.
    last_step: u64,
    steps_to_improve: u64,
}

impl Searcher {
    /// The best match of so many players among the window's tickets that includes its anchor.
    pub(super) fn choose(
        &mut self,
        view: &View,
        request: SearchRequest,
        players: usize,
    ) -> Option<Proposal> {
        let (rules, anchor) = (view.rules, self.window.anchor);
        if self.window.players() < players {
            return None;
        }
        let longest_wait = view.longest_widening_wait(view.entry(request.anchor));
        let goals: Ways = match players == rules.shape.size {
            true => Ways::from_slice(&[(self.role_states.states - 1, 0.0)]),
            false => self
                .role_states
                .goals(players, &rules.fewest_by_role(longest_wait))
                .map(|s| (s, 0.0))
                .collect(),
        };
        let (to_find, steps_to_improve) = match request.effort {
            Effort::Quick => (4_000, 0),
            Effort::Careful => (20_000, 1_500),
            Effort::Utmost => (200_000, 20_000),
        };
        let last_step = self.steps + to_find + 100 * players as u64;
        let longest = self
            .window
            .candidates
            .last()
            .map_or(longest_wait, |c| c.longest_wait.min(longest_wait));
        let farthest = view.max_distance(longest);
        let lowest_for = |window: &Window, top: usize| {
            let top = window.candidates[top].rating;
            window.candidates.partition_point(|candidate| top - candidate.rating > farthest)
        };

        let mut from = lowest_for(&self.window, anchor);
        self.tabulate(view, from);
        let mut search = self.search(view, from, request.floor);
        let mut tops: SmallVec<[(f32, usize); 16]> = (anchor..search.window.candidates.len())
            .map(|top| (search.bound(top, &search.take(top, &goals)), top))
            .collect();
        tops.sort_by(|a, b| b.0.total_cmp(&a.0));

        let (mut best, mut floor, mut last_step) = (None, request.floor, last_step);
        for (bound, top) in tops {
            let lowest = lowest_for(&self.window, top);
            if f64::from(bound) <= floor || self.steps >= last_step {
                break;
            } else if lowest > anchor {
                continue;
            } else if lowest != from {
                from = lowest;
                self.tabulate(view, from);
            }
            search = self.search(view, from, floor);
            (search.best, search.last_step) = (best, last_step);
            search.steps_to_improve = steps_to_improve;
            search.start(top, &goals, players);
            (best, floor, last_step) = (search.best, search.floor, search.last_step);
            self.steps = search.steps;
        }
        best
    }

    /// Row `i` of the table scores the choices among candidates `from..i`, at the rating of `i`.
    fn tabulate(&mut self, view: &View, from: usize) {
        let (states, candidates) = (self.role_states.states, &self.window.candidates);
        let (tangent, point_cost) = (self.window.tangent, point_cost(view, self.window.tangent));
        self.table.resize(self.table.len().max((candidates.len() + 1) * states), IMPOSSIBLE);
        let (taken, rows) = self.table.split_at_mut(states);
        clear(&mut rows[from * states..][..states]);
        for (place, pair) in candidates.windows(2).enumerate().skip(from) {
            let (row, next) = rows[place * states..][..2 * states].split_at_mut(states);
            match place == self.window.anchor {
                true => taken.fill(IMPOSSIBLE),
                false => taken.copy_from_slice(row),
            }
            self.role_states.take(
                row,
                self.window.moves_of(&pair[0]),
                pair[0].gain_under(tangent),
                taken,
            );
            carry(taken, (point_cost * (pair[1].rating - pair[0].rating)) as f32, next);
        }
        self.steps += ((candidates.len() - from) * (1 + states / 24)) as u64;
    }

    fn search<'a>(&'a self, view: &'a View<'a>, from: usize, floor: Points) -> RosterSearch<'a> {
        RosterSearch {
            view,
            role_states: &self.role_states,
            window: &self.window,
            table: &self.table[self.role_states.states..],
            from,
            point_cost: point_cost(view, self.window.tangent),
            roster: Roster::new(),
            floor,
            best: None,
            steps: self.steps,
            last_step: 0,
            steps_to_improve: 0,
        }
    }
}

/// What a full match pays for each point between its lowest and highest ticket.
pub(super) fn point_cost(view: &View, tangent: Tangent) -> f64 {
    tangent.per_point * view.rules.shape.size as f64
}

impl RosterSearch<'_> {
    fn start(&mut self, top: usize, goals: &Ways, players: usize) {
        let top_rating = self.window.candidates[top].rating;
        let nobody =
            Chosen { missing: players, gain: 0.0, top_rating, worst_ms: 0.0, waited: None };
        self.include(top, self.take(top, goals), nobody);
    }

    /// The best score of any roster that these ways complete with candidates below `place`.
    fn bound(&self, place: usize, ways: &Ways) -> f32 {
        let row = &self.table[place * self.role_states.states..];
        ways.iter().map(|(state, score)| score + row[*state]).fold(IMPOSSIBLE, f32::max)
    }

    fn is_promising(&self, bound: f32) -> bool {
        let margin = if self.best.is_some() { TOO_CLOSE } else { 0.0 };
        f64::from(bound) > self.floor + margin && self.steps < self.last_step
    }

    /// The ways that are left once the candidate at `place` plays.
    fn take(&self, place: usize, ways: &Ways) -> Ways {
        let candidate = &self.window.candidates[place];
        let gain = candidate.gain_under(self.window.tangent);
        let mut ways: Ways = ways.iter().map(|(state, score)| (*state, score + gain)).collect();
        for moves in self.window.moves_of(candidate) {
            for (state, score) in std::mem::take(&mut ways) {
                for (origin, cost) in self.role_states.origins(state, moves) {
                    match ways.iter_mut().find(|(known, _)| *known == origin) {
                        Some((_, best)) => *best = best.max(score - cost),
                        None => ways.push((origin, score - cost)),
                    }
                }
            }
        }
        let row = &self.table[place * self.role_states.states..];
        let bound = |way: &(usize, f32)| way.1 + row[way.0];
        ways.retain(|way| f64::from(bound(way)) > self.floor);
        if ways.len() > MOST_WAYS {
            ways.sort_by(|a, b| bound(b).total_cmp(&bound(a)));
            ways.truncate(MOST_WAYS);
        }
        ways
    }

    /// Decides on each candidate below `above`, trying the more promising choice first.
    fn descend(&mut self, above: usize, mut ways: Ways, chosen: Chosen) {
        let candidates = &self.window.candidates;
        let mut put_off: SmallVec<[(usize, Ways); 2]> = SmallVec::new();
        for place in (self.from..above).rev() {
            self.steps += 1 + ways.len() as u64;
            let distance = candidates[place + 1].rating - candidates[place].rating;
            ways.iter_mut().for_each(|way| way.1 -= (self.point_cost * distance) as f32);
            let is_anchor = place == self.window.anchor;
            let without = if is_anchor { IMPOSSIBLE } else { self.bound(place, &ways) };
            let taken = self.take(place, &ways);
            if self.bound(place, &taken) >= without {
                self.include(place, taken, chosen);
            } else if !taken.is_empty() {
                put_off.push((place, taken));
            }
            if !self.is_promising(without) {
                break;
            }
        }
        put_off.sort_by(|a, b| self.bound(b.0, &b.1).total_cmp(&self.bound(a.0, &a.1)));
        put_off.into_iter().for_each(|(place, ways)| self.include(place, ways, chosen));
    }

    fn include(&mut self, place: usize, ways: Ways, before: Chosen) {
        if !self.is_promising(self.bound(place, &ways)) {
            return;
        }
        let candidate = &self.window.candidates[place];
        let waited = match (self.view.rules.config.widen_by, before.waited) {
            _ if self.view.entry(candidate.slot).stored => before.waited,
            (WidenBy::Oldest, Some(waited)) => Some(waited.max(candidate.waited)),
            (WidenBy::Newest, Some(waited)) => Some(waited.min(candidate.waited)),
            (_, None) => Some(candidate.waited),
        };
        let chosen = Chosen {
            missing: before.missing - candidate.size,
            gain: before.gain + candidate.gain,
            worst_ms: before.worst_ms.max(candidate.worst_ms),
            waited,
            ..before
        };
        self.roster.push(candidate.slot);
        if self.could_be_legal(candidate, chosen) {
            if chosen.missing == 0 { self.judge(chosen) } else { self.descend(place, ways, chosen) }
        }
        self.roster.pop();
    }

    /// Whether the roster, with its newest member, breaks no rule that more members cannot mend.
    fn could_be_legal(&mut self, newest: &Candidate, chosen: Chosen) -> bool {
        let (view, rules) = (self.view, self.view.rules);
        let longest_wait = match (rules.config.widen_by, chosen.waited) {
            (_, Some(waited)) if chosen.missing == 0 => waited,
            (WidenBy::Newest, waited) => waited.unwrap_or(rules.config.timeout),
            (WidenBy::Oldest, waited) => newest.longest_wait.max(waited.unwrap_or_default()),
        };
        let (entry, members) = (view.entry(newest.slot), view.entries(&self.roster));
        let fits = |size: usize| {
            members.clone().map(|entry| entry.size() / size).sum::<usize>()
                <= rules.shape.room_for(size)
        };
        let mut earlier = members.clone().take(self.roster.len() - 1);
        let has_pair_rules = view.pool.any_selective() || !view.stored.is_empty();
        let checks = usize::from(has_pair_rules) + usize::from(self.role_states.merged);
        self.steps += (2 + checks * self.roster.len()) as u64;
        if !rules.attributes.is_empty() {
            self.steps += members.clone().map(PoolEntry::attribute_steps).sum::<u64>();
        }
        chosen.top_rating - newest.rating <= view.max_distance(longest_wait)
            && chosen.worst_ms <= rules.max_latency(longest_wait)
            && (2..=newest.size).all(fits)
            && (!has_pair_rules
                || earlier
                    .all(|other| rules.objection(entry, other, view.now, longest_wait).is_none()))
            && rules
                .broken_rule(
                    members.clone().flat_map(PoolEntry::rule_inputs),
                    longest_wait,
                    chosen.missing,
                )
                .is_none()
            && (!self.role_states.merged || {
                let players: Vec<_> = members.flat_map(|e| e.choices(rules, view.now)).collect();
                assign_roles(&players, rules.shape.seats, 0.0).is_some()
            })
    }

    fn judge(&mut self, chosen: Chosen) {
        let ceiling = chosen.gain - self.floor;
        if let Some((cost, line_up)) = seat(self.view, &self.roster, ceiling, &mut self.steps) {
            if self.best.is_none() {
                self.last_step = self.steps + self.steps_to_improve;
            }
            self.floor = chosen.gain - cost;
            self.best = Some(Proposal { surplus: self.floor, line_up });
        }
    }
}
