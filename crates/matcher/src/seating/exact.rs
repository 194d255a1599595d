//! Branch and bound over each player's team and role.
//!
//! Large parties are placed first. A player tries first the role that the cheapest assignment for
//! the whole match gives them, and the emptiest team, so the first seating found is already fair.

use evenmatch_terms::Points;
use smallvec::SmallVec;

use super::measure::{GAP_TIE_BREAK, Verdict, range};
use super::{LineUp, Place};
use crate::entry::{Entry, Slot};
use crate::rules::{RoleCounts, RoleSet, Wishes, assign_roles, each_role};
use crate::view::View;
use crate::{MAX_ROLES, Scope};

/// Up to this many players every seating is tried. Above it, the first that fits is taken.
const EXACT_PLAYERS: usize = 12;
const MOST_NODES: u64 = 20_000;
/// Costs that differ by less than this differ only by rounding.
const SAME_COST: f64 = 1e-7;

/// A player who needs a seat.
#[derive(Clone, Copy)]
struct Guest<'a> {
    entry: &'a Entry,
    slot: Slot,
    member: u8,
    wishes: Wishes,
    open: RoleSet,
    suggested: u8,
}

#[derive(Clone, Copy)]
struct Bench {
    side: u8,
    free: RoleCounts,
    room: u8,
    seated: u8,
    fewest: u8,
    weight: f64,
    weighted_sum: f64,
}

struct Search<'a> {
    view: &'a View<'a>,
    guests: SmallVec<[Guest<'a>; EXACT_PLAYERS]>,
    benches: SmallVec<[Bench; 2]>,
    line_up: LineUp,
    /// By role: unseated players with only this first choice, less the free seats.
    demand: [i16; MAX_ROLES],
    /// Seats that must still be filled for every team to reach its minimum.
    shortfall: usize,
    /// What every seating pays for spread, and at least pays for roles.
    spread_cost: Points,
    least_role_cost: Points,
    gap_cost: f64,
    max_gap: Points,
    exhaustive: bool,
    has_team_rules: bool,
    ceiling: Points,
    nodes: u64,
    best: Option<(Verdict, SmallVec<[Place; 10]>)>,
}

/// The best seating of a small match, or the first of a large one, which may break limits.
pub(super) fn search(
    view: &View,
    roster: &[Slot],
    empty: LineUp,
    ceiling: Points,
    steps: &mut u64,
) -> Option<(Verdict, LineUp)> {
    let mut search = Search::new(view, roster, empty, ceiling);
    *steps += 4 * search.guests.len() as u64;
    search.suggest_roles()?;
    search.place(0, 0.0, 0);
    *steps += search.nodes;
    let (verdict, places) = search.best?;
    let settled = search.exhaustive && search.nodes < MOST_NODES;
    Some((verdict, LineUp { places, settled, ..search.line_up }))
}

impl<'a> Search<'a> {
    fn new(view: &'a View<'a>, roster: &[Slot], line_up: LineUp, ceiling: Points) -> Self {
        let (rules, config) = (view.rules, &view.rules.config);
        let mut tickets: SmallVec<[(&Entry, Slot); EXACT_PLAYERS]> =
            view.entries(roster).zip(roster.iter().copied()).collect();
        tickets
            .sort_by(|(a, _), (b, _)| b.size().cmp(&a.size()).then(b.rating.total_cmp(&a.rating)));
        let mut guests = SmallVec::new();
        for (entry, slot) in tickets {
            for ((wishes, open), member) in entry.choices(rules, view.now).zip(0..) {
                guests.push(Guest { entry, slot, member, wishes, open, suggested: 0 });
            }
        }
        let benches = line_up.layout.teams.iter().map(|plan| {
            let side = &rules.shape.sides[usize::from(plan.side)];
            let (free, room, fewest) = (side.seats, side.size as u8, plan.fewest);
            Bench { side: plan.side, free, room, seated: 0, fewest, weight: 0.0, weighted_sum: 0.0 }
        });
        let players = guests.len() as f64;
        let swing = view.entries(roster).map(|entry| entry.swing).fold(0.0, f64::max);
        let spread = (range(view.entries(roster).map(|entry| entry.rating)) - 2.0 * swing).max(0.0);
        Self {
            view,
            benches: benches.collect(),
            demand: [0; MAX_ROLES],
            shortfall: line_up.layout.teams.iter().map(|plan| usize::from(plan.fewest)).sum(),
            spread_cost: players * config.costs.spread * spread,
            least_role_cost: 0.0,
            gap_cost: players * (config.costs.team_gap + GAP_TIE_BREAK),
            max_gap: rules.max_team_gap(line_up.waited),
            exhaustive: guests.len() <= EXACT_PLAYERS,
            has_team_rules: view.entries(roster).any(|entry| entry.picky)
                || rules.attributes.iter().any(|rule| !rule.is_match_wide()),
            guests,
            line_up,
            ceiling,
            nodes: 0,
            best: None,
        }
    }

    /// `None` if the players do not fit the roles, whatever their teams.
    fn suggest_roles(&mut self) -> Option<()> {
        if self.view.rules.shape.role_count() == 1 {
            return Some(());
        }
        let off_role = self.view.rules.config.costs.off_role;
        let seats = std::array::from_fn(|role| self.benches.iter().map(|b| b.free[role]).sum());
        let choices: SmallVec<[_; EXACT_PLAYERS]> =
            self.guests.iter().map(|guest| (guest.wishes, guest.open)).collect();
        self.demand = seats.map(|seats: u8| -i16::from(seats));
        for (guest, role) in self.guests.iter_mut().zip(assign_roles(&choices, seats, off_role)?) {
            guest.suggested = role;
            self.least_role_cost += guest.wishes.cost(role.into(), off_role);
            only_choice(guest).into_iter().for_each(|role| self.demand[role] += 1);
        }
        Some(())
    }

    fn is_done(&self) -> bool {
        self.nodes >= MOST_NODES || (!self.exhaustive && self.best.is_some())
    }

    /// Seats the guests from `next` on. `team` is where the one before sat.
    fn place(&mut self, next: usize, role_cost: Points, team: usize) {
        let Some(&guest) = self.guests.get(next) else { return self.judge(role_cost) };
        self.nodes += 1;
        let off_role = self.view.rules.config.costs.off_role;
        let wanted = only_choice(&guest);
        wanted.into_iter().for_each(|role| self.demand[role] -= 1);
        let teams =
            if guest.member == 0 { self.teams_for(&guest) } else { [team as u8][..].into() };
        let others = each_role(guest.open & !(1 << guest.suggested));
        for role in [guest.suggested.into()].into_iter().chain(others) {
            let role_cost = role_cost + guest.wishes.cost(role, off_role);
            self.demand[role] += 1;
            let displaced: i16 = self.demand.iter().map(|demand| (*demand).max(0)).sum();
            let at_least = (role_cost + off_role * f64::from(displaced)).max(self.least_role_cost);
            for team in teams.iter().map(|team| usize::from(*team)) {
                if self.is_done() || self.spread_cost + at_least >= self.ceiling {
                    break;
                }
                if self.benches[team].free[role] > 0 {
                    self.try_seat(next, team, role, role_cost);
                }
            }
            self.demand[role] -= 1;
        }
        wanted.into_iter().for_each(|role| self.demand[role] += 1);
    }

    fn try_seat(&mut self, next: usize, team: usize, role: usize, role_cost: Points) {
        let Guest { entry, slot, member, .. } = self.guests[next];
        let (before, shortfall) = (self.benches[team], self.shortfall);
        let (bench, weight) = (&mut self.benches[team], self.view.rules.shape.weights[role]);
        self.shortfall -= usize::from(bench.seated < bench.fewest);
        bench.free[role] -= 1;
        bench.room -= 1;
        bench.seated += 1;
        bench.weight += weight;
        bench.weighted_sum += weight * entry.members[usize::from(member)].rating_in(role);
        self.line_up.places.push(Place { slot, member, team: team as u8, role: role as u8 });
        let unseated = self.guests.len() - next - 1;
        if self.shortfall <= unseated && (!self.has_team_rules || self.suits(entry, team, unseated))
        {
            self.place(next + 1, role_cost, team);
        }
        self.line_up.places.pop();
        (self.benches[team], self.shortfall) = (before, shortfall);
    }

    /// The teams with room for the guest's party, emptiest and then weakest first.
    /// Of a side's teams that are still empty, one stands for all.
    fn teams_for(&mut self, guest: &Guest) -> SmallVec<[u8; 16]> {
        let benches = &self.benches[..];
        let mut teams: SmallVec<[u8; 16]> = SmallVec::new();
        for (team, bench) in benches.iter().enumerate() {
            let is_twin = |earlier: &Bench| earlier.seated == 0 && earlier.side == bench.side;
            if usize::from(bench.room) >= guest.entry.size()
                && !benches[..team].last().is_some_and(is_twin)
            {
                teams.push(team as u8);
            }
        }
        let fill = |team: &u8| {
            let bench = &benches[usize::from(*team)];
            (bench.seated >= bench.fewest, bench.seated, bench.weighted_sum)
        };
        teams.sort_by(|a, b| fill(a).partial_cmp(&fill(b)).unwrap_or(a.cmp(b)));
        self.nodes += benches.len() as u64 / 8;
        teams
    }

    /// Whether the team could still meet its rules, now that this entry has joined it.
    fn suits(&mut self, entry: &Entry, team: usize, unseated: usize) -> bool {
        let (view, line_up) = (self.view, &self.line_up);
        self.nodes += line_up.places.len() as u64 * (1 + entry.attribute_steps() / 4) / 4;
        let mut mates = line_up.parties().filter(|party| usize::from(party[0].team) == team);
        let mut rules = view.rules.attributes.iter().filter(|rule| !rule.is_match_wide());
        let room = usize::from(self.benches[team].room).min(unseated);
        !mates.any(|party| entry.refuses_as_teammate(view.entry(party[0].slot)))
            && rules.all(|rule| {
                line_up.holds(
                    view,
                    rule,
                    team,
                    if rule.per == Scope::Team { room } else { unseated },
                )
            })
    }

    fn judge(&mut self, role_cost: Points) {
        self.nodes += 1;
        if self.exhaustive && !self.line_up.layout.bots {
            let gap = range(self.benches.iter().map(|bench| bench.weighted_sum / bench.weight));
            let at_least = self.spread_cost + role_cost + self.gap_cost * gap;
            if gap > self.max_gap || at_least >= self.ceiling {
                return;
            }
        }
        self.nodes += self.guests.len() as u64;
        let verdict = Verdict::of(self.view, &self.line_up);
        if !self.exhaustive || (verdict.is_legal() && verdict.cost < self.ceiling) {
            self.ceiling = verdict.cost - SAME_COST;
            self.best = Some((verdict, self.line_up.places.clone()));
        }
    }
}

fn only_choice(guest: &Guest) -> Option<usize> {
    guest.wishes.first.is_power_of_two().then(|| guest.wishes.first.trailing_zeros() as usize)
}
