//! A dynamic program over tickets in order of rating.
//!
//! A state counts the players chosen so far in each role. A row holds, for each state, the best
//! score of any choice among the tickets passed: their gains, less off-role costs, less the cost of
//! the rating distance covered since the first of them. So one pass prices the best roster in every
//! rating interval at once. It knows nothing of teams, which makes it an upper bound.

use crate::MAX_ROLES;
use crate::rules::{RoleCounts, RoleSet, Shape, Wishes, each_role};

/// Beyond this many states, roles share a lane.
const MOST_STATES: usize = 1024;

pub(super) const IMPOSSIBLE: f32 = f32::NEG_INFINITY;

/// Numbers the states. Each role has a lane of its own, unless there are too many.
#[derive(Debug)]
pub(super) struct Lanes {
    lanes: Vec<Lane>,
    pub(super) states: usize,
    pub(super) merged: bool,
    buffers: [Vec<f32>; 2],
}

#[derive(Debug)]
struct Lane {
    roles: RoleSet,
    stride: usize,
    /// By state: the players in this lane, and 0 if there is room for one more.
    counts: Vec<u8>,
    room: Vec<f32>,
}

/// The lanes open to one player, and what each costs them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moves {
    lanes: RoleSet,
    costs: [f32; MAX_ROLES],
}

impl Lanes {
    pub(super) fn new(shape: &Shape) -> Self {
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
        let lanes = groups.iter().enumerate().map(|(lane, (seats, roles))| {
            let stride = count(&groups[..lane]);
            let counts: Vec<u8> = (0..states).map(|s| (s / stride % (seats + 1)) as u8).collect();
            let room = |count: &u8| if usize::from(*count) < *seats { 0.0 } else { IMPOSSIBLE };
            Lane { roles: *roles, stride, room: counts.iter().map(room).collect(), counts }
        });
        Self {
            lanes: lanes.collect(),
            states,
            merged: groups.len() < shape.role_count(),
            buffers: [vec![0.0; states], vec![0.0; states]],
        }
    }

    pub(super) fn moves(&self, wishes: Wishes, open: RoleSet, off_role: f64) -> Moves {
        let mut moves = Moves { lanes: 0, costs: [0.0; MAX_ROLES] };
        for (number, lane) in self.lanes.iter().enumerate().filter(|(_, l)| l.roles & open != 0) {
            let costs = each_role(lane.roles & open).map(|role| wishes.cost(role, off_role));
            moves.lanes |= 1 << number;
            moves.costs[number] = costs.fold(f64::MAX, f64::min) as f32;
        }
        moves
    }

    /// The states of a match of so many players, with at least `fewest` in each role.
    pub(super) fn goals(&self, players: usize, fewest: &RoleCounts) -> impl Iterator<Item = usize> {
        (0..self.states).filter(move |state| {
            let enough = |lane: &Lane| {
                lane.counts[*state] >= each_role(lane.roles).map(|role| fewest[role]).sum()
            };
            self.lanes.iter().map(|lane| usize::from(lane.counts[*state])).sum::<usize>() == players
                && self.lanes.iter().all(enough)
        })
    }

    /// Each state from which this player leads to `state`, and the cost of that move.
    pub(super) fn origins(
        &self,
        state: usize,
        moves: &Moves,
    ) -> impl Iterator<Item = (usize, f32)> {
        let occupied =
            each_role(moves.lanes).filter(move |lane| self.lanes[*lane].counts[state] > 0);
        occupied.map(move |lane| (state - self.lanes[lane].stride, moves.costs[lane]))
    }

    /// Raises `after` to the scores that come of adding this party to those of `before`.
    pub(super) fn take(&mut self, before: &[f32], party: &[Moves], gain: f32, after: &mut [f32]) {
        let Some((last, others)) = party.split_last() else { return };
        let [mut done, mut next] = self.buffers.each_mut();
        for (member, moves) in others.iter().enumerate() {
            next.fill(IMPOSSIBLE);
            add(&self.lanes, if member == 0 { before } else { done }, moves, 0.0, next);
            std::mem::swap(&mut done, &mut next);
        }
        add(&self.lanes, if others.is_empty() { before } else { done }, last, gain, after);
    }
}

fn add(lanes: &[Lane], before: &[f32], moves: &Moves, gain: f32, after: &mut [f32]) {
    for number in each_role(moves.lanes) {
        let (lane, gain) = (&lanes[number], gain - moves.costs[number]);
        for ((after, before), room) in after[lane.stride..].iter_mut().zip(before).zip(&lane.room) {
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
