//! Gathers the tickets near an anchor that could be in its best match.
//!
//! Walking outward, a ticket is left out when enough nearer ones of its role and party size would
//! gain at least as much. Once the walk has seen enough, it goes on only for a role that it lacks.

use evenmatch_terms::{Points, Span};

use super::request::{Effort, SearchRequest};
use super::role_states::{Moves, RoleStates};
use crate::MAX_ROLES;
use crate::entry::{PoolEntry, Slot};
use crate::lookahead::value;
use crate::noise::{Noise, Tangent};
use crate::pool::{Direction, Filter, Pool, PoolKey};
use crate::region::RegionId;
use crate::rules::{RoleSet, each_role};
use crate::view::View;

/// Parties of this size and larger are compared with each other.
const SIZE_CLASSES: usize = 5;
/// The most tickets that a walk examines.
const MOST_EXAMINED: usize = 2048;

#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub(super) slot: Slot,
    pub(super) rating: Points,
    /// Its value, less the cost of its latency.
    pub(super) gain: Points,
    /// The sum of its players' noise.
    noise: Points,
    pub(super) worst_ms: f64,
    pub(super) waited: Span,
    /// The longest wait of this candidate and those before it.
    pub(super) longest_wait: Span,
    pub(super) size: usize,
    first_move: usize,
}

/// Candidates in order of rating.
#[derive(Debug, Default)]
pub(super) struct Window {
    pub(super) candidates: Vec<Candidate>,
    pub(super) anchor: usize,
    pub(super) tangent: Tangent,
    moves: Vec<Moves>,
    /// By role and party size: the best gains for a player so far, in descending order.
    rivals: Vec<Vec<f32>>,
    /// The work of gathering it.
    steps: u64,
}

/// What one walk from the anchor has found so far.
struct Walk {
    quota: [usize; MAX_ROLES],
    found: [usize; MAX_ROLES],
    lacking: RoleSet,
    singles_lacking: usize,
    /// How many more tickets are considered whatever their role.
    any_role_left: usize,
    /// How many more are admitted whatever their gain.
    unconditional: usize,
}

impl Walk {
    fn step<'a>(
        &self,
        pool: &'a Pool,
        from: usize,
        way: Direction,
    ) -> Option<(&'a PoolKey, usize)> {
        if self.any_role_left > 0 {
            return pool.step(from, way, Filter::Any);
        }
        let singles = (self.singles_lacking > 0).then_some(Filter::Single);
        let wanted = each_role(self.lacking).map(Filter::Able).chain(singles);
        let found = wanted.filter_map(|kind| pool.step(from, way, kind));
        found.min_by_key(|(_, position)| position.abs_diff(from))
    }
}

impl Candidate {
    /// Its gain in a bound that charges spread by this tangent.
    pub(super) fn gain_under(&self, tangent: Tangent) -> f32 {
        (self.gain + tangent.per_noise * self.noise) as f32
    }
}

impl Window {
    /// The tangent at the widest spread that the candidates would pay for.
    fn closest_tangent(&self, cost: f64) -> Tangent {
        let sum = |of: fn(&Candidate) -> f64| -> f64 {
            self.candidates.iter().filter(|candidate| candidate.gain > 0.0).map(of).sum()
        };
        let players = sum(|candidate| candidate.size as f64).max(1.0);
        let noise = Noise(sum(|candidate| candidate.noise) / players);
        let widest = noise.gap_adding(sum(|candidate| candidate.gain) / players / cost.max(1e-6));
        Tangent::new(cost, noise.slope(widest))
    }

    pub(super) fn players(&self) -> usize {
        self.candidates.iter().map(|candidate| candidate.size).sum()
    }

    pub(super) fn moves_of(&self, candidate: &Candidate) -> &[Moves] {
        &self.moves[candidate.first_move..][..candidate.size]
    }

    fn start_walk(&mut self, view: &View, effort: Effort) -> Walk {
        let shape = &view.rules.shape;
        self.rivals.resize(shape.role_count() * SIZE_CLASSES, Vec::new());
        self.rivals.iter_mut().for_each(Vec::clear);
        // Rules between tickets can make a worse ticket the only one that fits.
        let has_pair_rules = !view.rules.config.attributes.is_empty() || view.pool.any_selective();
        let (spare, any_role_left, unconditional) = match effort {
            // Looking further spares flexible players for the roles that need them.
            Effort::Quick if shape.role_count() > 1 => (1, 2 * shape.size, 0),
            Effort::Quick => (1, shape.size, 0),
            Effort::Careful => (3, 8 * shape.size + 8, 0),
            Effort::Utmost => (4, 8 * shape.size + 64, 64),
        };
        let quota =
            shape.seats.map(|seats| usize::from(seats) * (1 + usize::from(has_pair_rules)) + spare);
        let singles_lacking = shape.size.min(2 * shape.teams);
        Walk {
            quota,
            found: [0; MAX_ROLES],
            lacking: shape.any_role,
            singles_lacking,
            any_role_left,
            unconditional,
        }
    }

    /// Whether the entry is among the best so far for some role, which then counts it.
    fn is_contender(
        &mut self,
        view: &View,
        walk: &mut Walk,
        entry: &PoolEntry,
        gain: Points,
    ) -> bool {
        let off_role = view.rules.config.costs.off_role;
        let class = entry.size().min(SIZE_CLASSES) - 1;
        let mut contends = walk.unconditional > 0;
        for (preferences, open) in entry.choices(view.rules, view.now) {
            for role in each_role(open) {
                let gain = (gain / entry.size() as f64 - preferences.cost(role, off_role)) as f32;
                let rivals = &mut self.rivals[role * SIZE_CLASSES + class];
                let better = rivals.partition_point(|rival| *rival >= gain);
                if better < walk.quota[role] {
                    rivals.truncate(walk.quota[role] - 1);
                    rivals.insert(better, gain);
                    contends = true;
                }
                // A party, or a player who would rather not, is no sure way to fill a seat.
                walk.found[role] += if preferences.is_first(role) { 2 } else { 1 };
                if walk.found[role] >= 2 * walk.quota[role] {
                    walk.lacking &= !(1 << role);
                }
            }
        }
        walk.singles_lacking = walk.singles_lacking.saturating_sub(usize::from(class == 0));
        walk.any_role_left = walk.any_role_left.saturating_sub(1);
        walk.unconditional = walk.unconditional.saturating_sub(1);
        contends
    }

    /// Fills the window. With a `reach`, it holds only tickets that far below the anchor.
    /// Gives the steps that this took, or `None` if the anchor cannot play in this region.
    pub(super) fn gather(
        &mut self,
        view: &View,
        role_states: &RoleStates,
        request: SearchRequest,
        region: Option<RegionId>,
        origin: usize,
        reach: Option<Points>,
    ) -> Option<u64> {
        self.steps = 0;
        self.candidates.clear();
        self.moves.clear();
        let anchor = candidate(view, request.anchor, region)?;
        let entry = view.entry(request.anchor);
        let farthest = view.max_distance(view.longest_widening_wait(entry));
        self.walk(
            view,
            request,
            region,
            origin,
            Direction::Down,
            farthest.min(reach.unwrap_or(f64::MAX)),
        );
        self.candidates.reverse();
        self.anchor = self.candidates.len();
        self.candidates.push(anchor);
        if reach.is_none() {
            self.walk(view, request, region, origin, Direction::Up, farthest);
        }
        if request.allow_incomplete && view.rules.may_meet_stored(entry.waited(view.now)) {
            self.add_stored(view, request, farthest);
        }
        let (mut longest, off_role) = (Span::ZERO, view.rules.config.costs.off_role);
        for candidate in &mut self.candidates {
            longest = longest.max(candidate.waited);
            (candidate.longest_wait, candidate.first_move) = (longest, self.moves.len());
            let choices = view.entry(candidate.slot).choices(view.rules, view.now);
            self.moves.extend(
                choices.map(|(preferences, open)| role_states.moves(preferences, open, off_role)),
            );
        }
        self.tangent = self.closest_tangent(view.rules.distance_cost());
        Some(self.steps)
    }

    fn walk(
        &mut self,
        view: &View,
        request: SearchRequest,
        region: Option<RegionId>,
        origin: usize,
        way: Direction,
        reach: Points,
    ) {
        let anchor = view.entry(request.anchor);
        let mut walk = self.start_walk(view, request.effort);
        let most = if request.effort == Effort::Utmost { usize::MAX } else { MOST_EXAMINED };
        let (mut position, mut examined) = (origin, 0);
        while examined < most
            && let Some((key, next)) = walk.step(view.pool, position, way)
            && key.partition == anchor.partition
            && (key.rating - anchor.rating).abs() <= reach
        {
            position = next;
            if key.slot != request.anchor {
                examined += 1;
                self.consider(view, &mut walk, anchor, key.slot, region);
            }
        }
        self.steps += (8 + 3 * examined) as u64;
    }

    fn add_stored(&mut self, view: &View, request: SearchRequest, reach: Points) {
        let anchor = view.entry(request.anchor);
        for way in [Direction::Down, Direction::Up] {
            let mut walk = self.start_walk(view, request.effort);
            for slot in view.stored.walk(anchor, way).take(MOST_EXAMINED) {
                let has_enough = walk.any_role_left == 0 && walk.lacking == 0;
                if has_enough || (view.entry(slot).rating - anchor.rating).abs() > reach {
                    break;
                }
                self.steps += 3;
                self.consider(view, &mut walk, anchor, slot, None);
            }
        }
        let candidates = &mut self.candidates;
        candidates.sort_by(|a, b| a.rating.total_cmp(&b.rating));
        self.anchor = candidates.iter().take_while(|c| c.slot != request.anchor).count();
    }

    fn consider(
        &mut self,
        view: &View,
        walk: &mut Walk,
        anchor: &PoolEntry,
        slot: Slot,
        region: Option<RegionId>,
    ) {
        let entry = view.entry(slot);
        self.steps += entry.attribute_steps();
        if let Some(candidate) = candidate(view, slot, region)
            && view.may_meet(
                anchor,
                entry,
                view.longest_widening_wait(anchor).min(view.longest_widening_wait(entry)),
            )
            && self.is_contender(view, walk, entry, candidate.gain)
        {
            self.candidates.push(candidate);
        }
    }
}

/// `None` if the ticket cannot play in this region yet.
pub(super) fn candidate(view: &View, slot: Slot, region: Option<RegionId>) -> Option<Candidate> {
    let entry = view.entry(slot);
    let regional = view.cost_in(entry, region)?;
    (!entry.located
        || regional.worst_ms <= view.rules.max_latency(view.longest_widening_wait(entry)))
    .then(|| Candidate {
        slot,
        rating: entry.rating,
        gain: value(view.rules, entry, view.now) - regional.cost,
        noise: entry.noise.0 * entry.size() as f64,
        worst_ms: regional.worst_ms,
        waited: entry.waited(view.now),
        longest_wait: Span::ZERO,
        size: entry.size(),
        first_move: 0,
    })
}
