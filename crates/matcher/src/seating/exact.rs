//! Branch and bound over each player's team and role.
//!
//! Tickets are placed in the order of [`super::order`]. A player first tries the emptiest team, and
//! the role that the cheapest assignment gives them, so the first seating found is already fair.

use evenmatch_terms::Points;
use smallvec::SmallVec;

use super::line_up::{LineUp, Place};
use super::measure::{Evaluation, GAP_TIE_BREAK, range};
use super::order::seating_order;
use crate::entry::{PoolEntry, Slot};
use crate::rules::{RoleCounts, RolePreferences, RoleSet, assign_roles, each_role};
use crate::view::View;
use crate::{MAX_ROLES, Scope};

/// Up to this many players every seating is tried. Above it, the first that fits is taken.
const EXACT_PLAYERS: usize = 12;
const MOST_NODES: u64 = 20_000;
/// Costs that differ by less than this differ only by rounding.
const SAME_COST: f64 = 1e-7;

/// A player who needs a seat.
#[derive(Clone, Copy)]
struct Unseated<'a> {
    entry: &'a PoolEntry,
    slot: Slot,
    member: u8,
    preferences: RolePreferences,
    open: RoleSet,
    suggested: u8,
}

#[derive(Clone, Copy)]
struct TeamSlots {
    side: u8,
    free: RoleCounts,
    room: u8,
    seated: u8,
    fewest: u8,
    weight: f64,
    weighted_sum: f64,
}

struct SeatingSearch<'a> {
    view: &'a View<'a>,
    players: SmallVec<[Unseated<'a>; EXACT_PLAYERS]>,
    teams: SmallVec<[TeamSlots; 2]>,
    line_up: LineUp,
    /// By role: unseated players with only this first choice, less the free seats.
    demand: [i16; MAX_ROLES],
    /// Seats that must still be filled for every team to reach its minimum.
    shortfall: usize,
    /// What every seating pays for spread, and at least pays for roles.
    spread_cost: Points,
    least_role_cost: Points,
    /// The limit on the gap between the sums that are kept here, which are of estimates.
    max_gap: Points,
    exhaustive: bool,
    has_team_rules: bool,
    ceiling: Points,
    nodes: u64,
    steps_to_order: u64,
    best: Option<(Evaluation, SmallVec<[Place; 10]>)>,
}

/// The best seating of a small match, or the first of a large one, which may break limits.
pub(super) fn search(
    view: &View,
    roster: &[Slot],
    empty: LineUp,
    ceiling: Points,
    steps: &mut u64,
) -> Option<(Evaluation, LineUp)> {
    let mut search = SeatingSearch::new(view, roster, empty, ceiling);
    *steps += search.steps_to_order + 4 * search.players.len() as u64;
    search.suggest_roles()?;
    search.place(0, 0.0, 0);
    *steps += search.nodes;
    let (evaluation, places) = search.best?;
    let settled = search.exhaustive && search.nodes < MOST_NODES;
    Some((evaluation, LineUp { places, settled, ..search.line_up }))
}

impl<'a> SeatingSearch<'a> {
    fn new(view: &'a View<'a>, roster: &[Slot], line_up: LineUp, ceiling: Points) -> Self {
        let (rules, config) = (view.rules, &view.rules.config);
        let (mut players, mut nodes) = (SmallVec::new(), 0);
        for slot in seating_order(view, roster, &line_up, &mut nodes) {
            let entry = view.entry(slot);
            for ((preferences, open), member) in entry.choices(rules, view.now).zip(0..) {
                players.push(Unseated { entry, slot, member, preferences, open, suggested: 0 });
            }
        }
        let teams = line_up.layout.teams.iter().map(|plan| {
            let side = &rules.shape.sides[usize::from(plan.side)];
            let (free, room, fewest) = (side.seats, side.size as u8, plan.fewest);
            TeamSlots {
                side: plan.side,
                free,
                room,
                seated: 0,
                fewest,
                weight: 0.0,
                weighted_sum: 0.0,
            }
        });
        let heads = players.len() as f64;
        let swing = view.entries(roster).map(|entry| entry.swing).fold(0.0, f64::max);
        let spread = (range(view.entries(roster).map(|entry| entry.rating)) - 2.0 * swing).max(0.0);
        Self {
            view,
            teams: teams.collect(),
            demand: [0; MAX_ROLES],
            shortfall: line_up.layout.teams.iter().map(|plan| usize::from(plan.fewest)).sum(),
            spread_cost: heads * config.costs.spread * line_up.noises.spread.expected(spread),
            least_role_cost: 0.0,
            max_gap: match rules.is_conservative() {
                true => f64::INFINITY,
                false => rules.max_team_gap(line_up.waited),
            },
            exhaustive: players.len() <= EXACT_PLAYERS,
            has_team_rules: view.entries(roster).any(|entry| entry.is_selective)
                || rules.attributes.iter().any(|rule| !rule.is_match_wide()),
            players,
            line_up,
            ceiling,
            nodes: 0,
            steps_to_order: nodes,
            best: None,
        }
    }

    /// `None` if the players do not fit the roles, whatever their teams.
    fn suggest_roles(&mut self) -> Option<()> {
        if self.view.rules.shape.role_count() == 1 {
            return Some(());
        }
        let off_role = self.view.rules.config.costs.off_role;
        let seats = std::array::from_fn(|role| self.teams.iter().map(|b| b.free[role]).sum());
        let choices: SmallVec<[_; EXACT_PLAYERS]> =
            self.players.iter().map(|player| (player.preferences, player.open)).collect();
        self.demand = seats.map(|seats: u8| -i16::from(seats));
        for (player, role) in self.players.iter_mut().zip(assign_roles(&choices, seats, off_role)?)
        {
            player.suggested = role;
            self.least_role_cost += player.preferences.cost(role.into(), off_role);
            only_choice(player).into_iter().for_each(|role| self.demand[role] += 1);
        }
        Some(())
    }

    fn is_done(&self) -> bool {
        self.nodes >= MOST_NODES || (!self.exhaustive && self.best.is_some())
    }

    /// Seats the players from `next` on. `team` is where the one before sat.
    fn place(&mut self, next: usize, role_cost: Points, team: usize) {
        let Some(&player) = self.players.get(next) else { return self.judge(role_cost) };
        self.nodes += 1;
        let off_role = self.view.rules.config.costs.off_role;
        let wanted = only_choice(&player);
        wanted.into_iter().for_each(|role| self.demand[role] -= 1);
        let teams =
            if player.member == 0 { self.teams_for(&player) } else { [team as u8][..].into() };
        let others = each_role(player.open & !(1 << player.suggested));
        for role in [player.suggested.into()].into_iter().chain(others) {
            let role_cost = role_cost + player.preferences.cost(role, off_role);
            self.demand[role] += 1;
            let displaced: i16 = self.demand.iter().filter(|demand| **demand > 0).sum();
            let at_least = (role_cost + off_role * f64::from(displaced)).max(self.least_role_cost);
            for team in teams.iter().map(|team| usize::from(*team)) {
                if self.is_done() || self.spread_cost + at_least >= self.ceiling {
                    break;
                }
                if self.teams[team].free[role] > 0 {
                    self.try_seat(next, team, role, role_cost);
                }
            }
            self.demand[role] -= 1;
        }
        wanted.into_iter().for_each(|role| self.demand[role] += 1);
    }

    fn try_seat(&mut self, next: usize, team: usize, role: usize, role_cost: Points) {
        let Unseated { entry, slot, member, .. } = self.players[next];
        let (before, shortfall) = (self.teams[team], self.shortfall);
        let (slots, weight) = (&mut self.teams[team], self.view.rules.shape.weights[role]);
        self.shortfall -= usize::from(slots.seated < slots.fewest);
        slots.free[role] -= 1;
        slots.room -= 1;
        slots.seated += 1;
        slots.weight += weight;
        let place = Place { slot, member, team: team as u8, role: role as u8 };
        slots.weighted_sum += weight * place.rating(self.view);
        self.line_up.places.push(place);
        let unseated = self.players.len() - next - 1;
        if self.shortfall <= unseated && (!self.has_team_rules || self.suits(entry, team, unseated))
        {
            self.place(next + 1, role_cost, team);
        }
        self.line_up.places.pop();
        (self.teams[team], self.shortfall) = (before, shortfall);
    }

    /// The teams with room for the player's party, emptiest and then weakest first.
    /// Of a side's teams that are still empty, one stands for all.
    fn teams_for(&mut self, player: &Unseated) -> SmallVec<[u8; 16]> {
        let all = &self.teams[..];
        let mut teams: SmallVec<[u8; 16]> = SmallVec::new();
        for (team, slots) in all.iter().enumerate() {
            let is_twin = |earlier: &TeamSlots| earlier.seated == 0 && earlier.side == slots.side;
            if usize::from(slots.room) >= player.entry.size()
                && !all[..team].last().is_some_and(is_twin)
            {
                teams.push(team as u8);
            }
        }
        let fill = |team: &u8| {
            let slots = &all[usize::from(*team)];
            (slots.seated >= slots.fewest, slots.seated, slots.weighted_sum)
        };
        teams.sort_by(|a, b| fill(a).partial_cmp(&fill(b)).unwrap_or(a.cmp(b)));
        self.nodes += all.len() as u64 / 8;
        teams
    }

    /// Whether the team could still meet its rules, now that this entry has joined it.
    fn suits(&mut self, entry: &PoolEntry, team: usize, unseated: usize) -> bool {
        let (view, line_up) = (self.view, &self.line_up);
        self.nodes += line_up.places.len() as u64 * (1 + entry.attribute_steps() / 4) / 4;
        let mut mates = line_up.parties().filter(|party| usize::from(party[0].team) == team);
        let mut rules = view.rules.attributes.iter().filter(|rule| !rule.is_match_wide());
        let room = usize::from(self.teams[team].room).min(unseated);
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
            let gap = range(self.teams.iter().map(|slots| slots.weighted_sum / slots.weight));
            let expected = self.line_up.noises.team_gap.expected(gap);
            let gap_cost = self.view.rules.config.costs.team_gap * expected + GAP_TIE_BREAK * gap;
            let at_least = self.spread_cost + role_cost + self.players.len() as f64 * gap_cost;
            if gap > self.max_gap || at_least >= self.ceiling {
                return;
            }
        }
        self.nodes += self.players.len() as u64;
        let evaluation = Evaluation::of(self.view, &self.line_up);
        if !self.exhaustive || (evaluation.is_legal() && evaluation.cost < self.ceiling) {
            self.ceiling = evaluation.cost - SAME_COST;
            self.best = Some((evaluation, self.line_up.places.clone()));
        }
    }
}

fn only_choice(player: &Unseated) -> Option<usize> {
    player
        .preferences
        .first
        .is_power_of_two()
        .then(|| player.preferences.first.trailing_zeros() as usize)
}
