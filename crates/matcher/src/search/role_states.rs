//! A dynamic program over tickets in order of rating.
//!
//! A state counts the players chosen so far in each role. A row holds, for each state, the best
//! score of any choice among the tickets passed: their gains, less off-role costs, less the cost of
//! the rating distance covered since the first of them. So one pass prices the best roster in every
//! rating interval at once. It knows nothing of teams, which makes it an upper bound.

use crate::MAX_ROLES;
use crate::rules::{MatchShape, RoleCounts, RolePreferences, RoleSet, each_role};

/// Beyond this many states, roles share a group.
const MOST_STATES: usize = 1024;

pub(super) const IMPOSSIBLE: f32 = f32::NEG_INFINITY;

/// Numbers the states. Each role has a group of its own, unless there are too many.
#[derive(Debug)]
pub(super) struct RoleStates {
    groups: Vec<RoleGroup>,
    pub(super) states: usize,
    pub(super) merged: bool,
    buffers: [Vec<f32>; 2],
}

#[derive(Debug)]
struct RoleGroup {
    roles: RoleSet,
    stride: usize,
    /// By state: the players in this group, and 0 if there is room for one more.
    counts: Vec<u8>,
    room: Vec<f32>,
}

/// The groups open to one player, and what each costs them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moves {
    groups: RoleSet,
    costs: [f32; MAX_ROLES],
}

impl RoleStates {
    pub(super) fn new(shape: &MatchShape) -> Self {
        let mut groups: Vec<(usize, RoleSet)> =
            each_role(shape.any_role).map(|role| (shape.seats[role].into(), 1 << role)).collect();
        groups.sort_unstable();
        let count = |groups: &[(usize, RoleSet)]| {
            groups.iter().map(|(seats, _)| seats + 1).fold(1, usize::saturating_mul)
        };
        while count(&groups) > MOST_STATES
            && let [.., kept, last] = &mut groups[..]
        {
            *kept = (kept.0 + last.0, kept.1 | last.1);
            groups.pop();
        }
        let states = count(&groups);
        let numbered = groups.iter().enumerate().map(|(group, (seats, roles))| {
            let stride = count(&groups[..group]);
            let counts: Vec<u8> = (0..states).map(|s| (s / stride % (seats + 1)) as u8).collect();
            let room = |count: &u8| if usize::from(*count) < *seats { 0.0 } else { IMPOSSIBLE };
            RoleGroup { roles: *roles, stride, room: counts.iter().map(room).collect(), counts }
        });
        Self {
            groups: numbered.collect(),
            states,
            merged: groups.len() < shape.role_count(),
            buffers: [vec![0.0; states], vec![0.0; states]],
        }
    }

    pub(super) fn moves(
        &self,
        preferences: RolePreferences,
        open: RoleSet,
        off_role: f64,
    ) -> Moves {
        let mut moves = Moves { groups: 0, costs: [0.0; MAX_ROLES] };
        for (number, group) in self.groups.iter().enumerate().filter(|(_, l)| l.roles & open != 0) {
            let costs = each_role(group.roles & open).map(|role| preferences.cost(role, off_role));
            moves.groups |= 1 << number;
            moves.costs[number] = costs.fold(f64::MAX, f64::min) as f32;
        }
        moves
    }

    /// The states of a match of so many players, with at least `fewest` in each role.
    pub(super) fn goals(&self, players: usize, fewest: &RoleCounts) -> impl Iterator<Item = usize> {
        (0..self.states).filter(move |state| {
            let enough = |group: &RoleGroup| {
                group.counts[*state] >= each_role(group.roles).map(|role| fewest[role]).sum()
            };
            self.groups.iter().map(|group| usize::from(group.counts[*state])).sum::<usize>()
                == players
                && self.groups.iter().all(enough)
        })
    }

    /// Each state from which this player leads to `state`, and the cost of that move.
    pub(super) fn origins(
        &self,
        state: usize,
        moves: &Moves,
    ) -> impl Iterator<Item = (usize, f32)> {
        let occupied =
            each_role(moves.groups).filter(move |group| self.groups[*group].counts[state] > 0);
        occupied.map(move |group| (state - self.groups[group].stride, moves.costs[group]))
    }

    /// Raises `after` to the scores that come of adding this party to those of `before`.
    pub(super) fn take(&mut self, before: &[f32], party: &[Moves], gain: f32, after: &mut [f32]) {
        let Some((last, others)) = party.split_last() else { return };
        let [mut done, mut next] = self.buffers.each_mut();
        for (member, moves) in others.iter().enumerate() {
            next.fill(IMPOSSIBLE);
            add(&self.groups, if member == 0 { before } else { done }, moves, 0.0, next);
            std::mem::swap(&mut done, &mut next);
        }
        add(&self.groups, if others.is_empty() { before } else { done }, last, gain, after);
    }
}

fn add(groups: &[RoleGroup], before: &[f32], moves: &Moves, gain: f32, after: &mut [f32]) {
    for number in each_role(moves.groups) {
        let (group, gain) = (&groups[number], gain - moves.costs[number]);
        for ((after, before), room) in after[group.stride..].iter_mut().zip(before).zip(&group.room)
        {
            let score = before + room + gain;
            // Unlike `f32::max`, this compiles to one vector instruction.
            *after = if score > *after { score } else { *after };
        }
    }
}

/// Carries a row up the rating scale. A roster that has not begun pays nothing for that.
pub(super) fn carry(row: &[f32], cost: f32, carried: &mut [f32]) {
    carried.iter_mut().zip(row).for_each(|(carried, score)| *carried = score - cost);
    carried[0] = row[0];
}

pub(super) fn clear(row: &mut [f32]) {
    row.fill(IMPOSSIBLE);
    row[0] = 0.0;
}
