//! Gathers the tickets near an anchor that could be in its best match.
//!
//! Walking outward, a ticket is left out when enough nearer ones of its role and party size would
//! gain at least as much. Once the walk has seen plenty, it goes on only for a role that it lacks.

use evenmatch_terms::{Points, Span};

use super::lanes::Moves;
use super::{Ask, Effort, Searcher};
use crate::MAX_ROLES;
use crate::blur::{Blur, Tangent};
use crate::entry::{Entry, Slot};
use crate::lookahead::value;
use crate::pool::{Direction, Kind, Pool, Spot};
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
    /// The sum of its players' blurs.
    blur: Points,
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
}

/// What one walk from the anchor has found so far.
struct Walk {
    quota: [usize; MAX_ROLES],
    found: [usize; MAX_ROLES],
    lacking: RoleSet,
    singles_lacking: usize,
    /// How many more tickets are considered whatever their role.
    patience: usize,
    /// How many more are admitted whatever their gain.
    grace: usize,
}

impl Walk {
    fn step<'a>(&self, pool: &'a Pool, from: usize, way: Direction) -> Option<(&'a Spot, usize)> {
        if self.patience > 0 {
            return pool.step(from, way, Kind::Any);
        }
        let singles = (self.singles_lacking > 0).then_some(Kind::Single);
        let wanted = each_role(self.lacking).map(Kind::Able).chain(singles);
        let found = wanted.filter_map(|kind| pool.step(from, way, kind));
        found.min_by_key(|(_, position)| position.abs_diff(from))
    }
}

impl Candidate {
    /// Its gain in a bound that charges spread by this tangent.
    pub(super) fn gain_under(&self, tangent: Tangent) -> f32 {
        (self.gain + tangent.per_blur * self.blur) as f32
    }
}

impl Window {
    /// The tangent at the widest spread that the candidates would pay for.
    fn closest_tangent(&self, cost: f64) -> Tangent {
        let sum = |of: fn(&Candidate) -> f64| -> f64 {
            self.candidates.iter().filter(|candidate| candidate.gain > 0.0).map(of).sum()
        };
        let players = sum(|candidate| candidate.size as f64).max(1.0);
        let blur = Blur(sum(|candidate| candidate.blur) / players);
        let widest = blur.gap_adding(sum(|candidate| candidate.gain) / players / cost.max(1e-6));
        Tangent::new(cost, blur.slope(widest))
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
        let fussy = !view.rules.config.attributes.is_empty() || view.pool.any_picky();
        let (spare, patience, grace) = match effort {
            // Looking further spares flexible players for the roles that need them.
            Effort::Quick if shape.role_count() > 1 => (1, 2 * shape.size, 0),
            Effort::Quick => (1, shape.size, 0),
            Effort::Careful => (3, 8 * shape.size + 8, 0),
            Effort::Utmost => (4, 8 * shape.size + 64, 64),
        };
        let quota = shape.seats.map(|seats| usize::from(seats) * (1 + usize::from(fussy)) + spare);
        let singles_lacking = shape.size.min(2 * shape.teams);
        Walk {
            quota,
            found: [0; MAX_ROLES],
            lacking: shape.any_role,
            singles_lacking,
            patience,
            grace,
        }
    }

    /// Whether the entry is among the best so far for some role, which then counts it.
    fn is_contender(&mut self, view: &View, walk: &mut Walk, entry: &Entry, gain: Points) -> bool {
        let off_role = view.rules.config.costs.off_role;
        let class = entry.size().min(SIZE_CLASSES) - 1;
        let mut contends = walk.grace > 0;
        for (wishes, open) in entry.choices(view.rules, view.now) {
            for role in each_role(open) {
                let gain = (gain / entry.size() as f64 - wishes.cost(role, off_role)) as f32;
                let rivals = &mut self.rivals[role * SIZE_CLASSES + class];
                let better = rivals.partition_point(|rival| *rival >= gain);
                if better < walk.quota[role] {
                    rivals.truncate(walk.quota[role] - 1);
                    rivals.insert(better, gain);
                    contends = true;
                }
                // A party, or a player who would rather not, is no sure way to fill a seat.
                walk.found[role] += if wishes.is_first(role) { 2 } else { 1 };
                if walk.found[role] >= 2 * walk.quota[role] {
                    walk.lacking &= !(1 << role);
                }
            }
        }
        walk.singles_lacking = walk.singles_lacking.saturating_sub(usize::from(class == 0));
        walk.patience = walk.patience.saturating_sub(1);
        walk.grace = walk.grace.saturating_sub(1);
        contends
    }
}

impl Searcher {
    /// Fills the window. With a `reach`, it holds only tickets that far below the anchor.
    /// False if the anchor cannot play in this region.
    pub(super) fn gather(
        &mut self,
        view: &View,
        ask: Ask,
        region: Option<RegionId>,
        origin: usize,
        reach: Option<Points>,
    ) -> bool {
        self.window.candidates.clear();
        self.window.moves.clear();
        let Some(anchor) = candidate(view, ask.anchor, region) else { return false };
        let entry = view.entry(ask.anchor);
        let farthest = view.max_distance(view.hoped_wait(entry));
        self.walk(
            view,
            ask,
            region,
            origin,
            Direction::Down,
            farthest.min(reach.unwrap_or(f64::MAX)),
        );
        self.window.candidates.reverse();
        self.window.anchor = self.window.candidates.len();
        self.admit(view, anchor);
        if reach.is_none() {
            self.walk(view, ask, region, origin, Direction::Up, farthest);
        }
        if ask.make_do && view.rules.may_meet_stored(entry.waited(view.now)) {
            self.add_stored(view, ask, farthest);
        }
        let mut longest = Span::ZERO;
        for candidate in &mut self.window.candidates {
            longest = longest.max(candidate.waited);
            candidate.longest_wait = longest;
        }
        self.window.tangent = self.window.closest_tangent(view.rules.distance_cost());
        true
    }

    fn walk(
        &mut self,
        view: &View,
        ask: Ask,
        region: Option<RegionId>,
        origin: usize,
        way: Direction,
        reach: Points,
    ) {
        let anchor = view.entry(ask.anchor);
        let mut walk = self.window.start_walk(view, ask.effort);
        let most = if ask.effort == Effort::Utmost { usize::MAX } else { MOST_EXAMINED };
        let (mut position, mut examined) = (origin, 0);
        while examined < most
            && let Some((spot, next)) = walk.step(view.pool, position, way)
            && spot.partition == anchor.partition
            && (spot.rating - anchor.rating).abs() <= reach
        {
            position = next;
            if spot.slot != ask.anchor {
                examined += 1;
                self.consider(view, &mut walk, anchor, spot.slot, region);
            }
        }
        self.steps += (8 + 3 * examined) as u64;
    }

    fn add_stored(&mut self, view: &View, ask: Ask, reach: Points) {
        let anchor = view.entry(ask.anchor);
        for way in [Direction::Down, Direction::Up] {
            let mut walk = self.window.start_walk(view, ask.effort);
            for slot in view.stored.walk(anchor, way).take(MOST_EXAMINED) {
                let sated = walk.patience == 0 && walk.lacking == 0;
                if sated || (view.entry(slot).rating - anchor.rating).abs() > reach {
                    break;
                }
                self.steps += 3;
                self.consider(view, &mut walk, anchor, slot, None);
            }
        }
        let candidates = &mut self.window.candidates;
        candidates.sort_by(|a, b| a.rating.total_cmp(&b.rating));
        self.window.anchor = candidates.iter().take_while(|c| c.slot != ask.anchor).count();
    }

    fn consider(
        &mut self,
        view: &View,
        walk: &mut Walk,
        anchor: &Entry,
        slot: Slot,
        region: Option<RegionId>,
    ) {
        let entry = view.entry(slot);
        self.steps += entry.attribute_steps();
        if let Some(candidate) = candidate(view, slot, region)
            && view.may_meet(anchor, entry, view.hoped_wait(anchor).min(view.hoped_wait(entry)))
            && self.window.is_contender(view, walk, entry, candidate.gain)
        {
            self.admit(view, candidate);
        }
    }

    fn admit(&mut self, view: &View, candidate: Candidate) {
        let (window, off_role) = (&mut self.window, view.rules.config.costs.off_role);
        window.candidates.push(Candidate { first_move: window.moves.len(), ..candidate });
        let choices = view.entry(candidate.slot).choices(view.rules, view.now);
        window.moves.extend(choices.map(|(wishes, open)| self.lanes.moves(wishes, open, off_role)));
    }
}

/// `None` if the ticket cannot play in this region yet.
pub(super) fn candidate(view: &View, slot: Slot, region: Option<RegionId>) -> Option<Candidate> {
    let entry = view.entry(slot);
    let trip = view.trip(entry, region)?;
    (!entry.located || trip.worst_ms <= view.rules.max_latency(view.hoped_wait(entry))).then(|| {
        Candidate {
            slot,
            rating: entry.rating,
            gain: value(view.rules, entry, view.now) - trip.cost,
            blur: entry.blur.0 * entry.size() as f64,
            worst_ms: trip.worst_ms,
            waited: entry.waited(view.now),
            longest_wait: Span::ZERO,
            size: entry.size(),
            first_move: 0,
        }
    })
}
