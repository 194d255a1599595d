//! Measures a line-up, and holds it against the queue's limits and costs.

use evenmatch_terms::{Points, Span};
use smallvec::{SmallVec, smallvec};

use super::line_up::{LineUp, Place};
use super::quality::quality;
use super::totals::{AllTotals, TeamTotals, mean_of};
use crate::config::{ROUNDING, ceiling};
use crate::entry::Slot;
use crate::rules::CompiledRule;
use crate::view::View;
use crate::{AttributeTest, Measures, Scope};

/// Too little to trade against anything, but of two splits it picks the more even.
pub(super) const GAP_TIE_BREAK: f64 = 1e-4;
/// Each player of a match pays this for a point of team gap, if one of them is on a bad run.
const BAD_RUN_GAP_COST: f64 = 1.0;

/// How far a line-up is from legal, and what it costs. Less is better, in that order.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Evaluation {
    pub(super) excess: f64,
    pub(super) cost: Points,
}

impl Evaluation {
    pub(super) fn of(view: &View, line_up: &LineUp) -> Self {
        let totals = line_up.totals(view);
        let measures = line_up.measures(view, &totals, false);
        let cost = line_up.cost(view, &measures, &totals);
        if !view.rules.is_conservative() {
            return Self { excess: line_up.excess(view, &measures, &totals), cost };
        }
        let view = &view.by_rating();
        let totals = line_up.totals(view);
        let measures = line_up.measures(view, &totals, false);
        Self { excess: line_up.excess(view, &measures, &totals), cost }
    }

    pub(super) fn is_legal(&self) -> bool {
        self.excess == 0.0
    }
}

impl LineUp {
    /// The sum of the amounts by which measures are over their limits, and 1 for each broken rule.
    fn excess(&self, view: &View, measures: &Measures, totals: &[TeamTotals]) -> f64 {
        let (config, limits) = (&view.rules.config, &view.rules.config.limits);
        let over = |measure: f64, limit| (measure - ceiling(limit, self.waited)).max(0.0);
        let lacking =
            |least: f64| (least - quality(totals, config.quality_scale) - ROUNDING).max(0.0);
        let broken_rules = self.broken_team_rules(view)
            + self.prolongs_a_bad_run(view, totals)
            + self.unwanted_bots(view, totals);
        (measures.spread - self.max_spread(view) - ROUNDING).max(0.0)
            + (measures.team_gap - view.rules.max_team_gap(self.waited)).max(0.0)
            + config.min_quality.map_or(0.0, lacking)
            + over(measures.team_distance, &limits.team_distance)
            + over(measures.win_chance, &limits.win_chance)
            + over(measures.variance_gap, &limits.variance_gap)
            + over(measures.role_gap, &limits.role_gap)
            + over(measures.off_role.into(), &limits.off_role)
            + over(measures.party_mismatch.into(), &limits.party_mismatch)
            + over(measures.rematch.into(), &limits.rematch)
            + over(measures.size_gap.into(), &limits.size_gap)
            + broken_rules as f64
    }

    /// What its players would mind about this line-up, in rating points.
    fn cost(&self, view: &View, measures: &Measures, totals: &[TeamTotals]) -> Points {
        let costs = &view.rules.config.costs;
        let for_bad_runs = if totals.iter().any(|t| t.bad_run) { BAD_RUN_GAP_COST } else { 0.0 };
        let shared = costs.spread * self.noises.spread.expected(measures.spread)
            + costs.team_gap * self.noises.team_gap.expected(measures.team_gap)
            + (for_bad_runs + GAP_TIE_BREAK) * measures.team_gap
            + costs.team_distance * measures.team_distance
            + costs.win_chance * 100.0 * (measures.win_chance - 0.5)
            + costs.variance_gap * measures.variance_gap
            + costs.role_gap * self.noises.role_gap.expected(measures.role_gap)
            + costs.party_mismatch * f64::from(measures.party_mismatch)
            + costs.size_gap * f64::from(measures.size_gap);
        let role_cost = |place: &Place| {
            let member = &view.entry(place.slot).members[usize::from(place.member)];
            member.preferences.cost(place.role.into(), costs.off_role)
        };
        shared * self.places.len() as f64
            + self.places.iter().map(role_cost).sum::<f64>()
            + costs.rematch * 2.0 * f64::from(measures.rematch)
    }

    pub(super) fn totals(&self, view: &View) -> AllTotals {
        let mut totals: AllTotals = smallvec![TeamTotals::default(); self.layout.teams.len()];
        for place in &self.places {
            let (entry, sums) = (view.entry(place.slot), &mut totals[usize::from(place.team)]);
            let weight = view.rules.shape.weights[usize::from(place.role)];
            sums.players += 1;
            sums.weight += weight;
            sums.weighted_sum += weight * place.rating(view);
            sums.variance += entry.members[usize::from(place.member)].variance;
            sums.largest_party = sums.largest_party.max(entry.size());
            sums.bad_run |=
                entry.bad_run && entry.waited(view.now) < view.rules.config.bad_runs.until;
        }
        if self.layout.bots {
            self.add_bots(view, &mut totals);
        }
        totals
    }

    /// All but wait and latency. Unless `all` are wanted, a costly one that nobody minds is skipped.
    pub(super) fn measures(&self, view: &View, totals: &[TeamTotals], all: bool) -> Measures {
        let (limits, costs) = (&view.rules.config.limits, &view.rules.config.costs);
        let bots = totals.iter().filter(|sums| sums.bots > 0).map(|sums| sums.bot_rating);
        let is_off_role = |place: &&Place| {
            let member = &view.entry(place.slot).members[usize::from(place.member)];
            !member.preferences.is_first(place.role.into())
        };
        let empty_seats = totals.iter().enumerate().map(|(team, sums)| {
            (view.rules.shape.side_of(&self.layout, team).size - sums.players - sums.bots) as f64
        });
        let mut measures = Measures {
            spread: range(self.party_ratings(view).chain(bots)),
            team_gap: range(totals.iter().map(TeamTotals::mean)),
            win_chance: 0.5,
            off_role: self.places.iter().filter(is_off_role).count() as u32,
            party_mismatch: range(totals.iter().map(|sums| sums.largest_party as f64)) as u32,
            rematch: self.rematches,
            size_gap: range(empty_seats) as u32,
            ..Measures::default()
        };
        if all || limits.team_distance.is_some() || costs.team_distance > 0.0 {
            let middle = mean_of(totals.iter()).unwrap_or_default();
            let distances = totals.iter().map(|sums| (sums.mean() - middle).abs());
            measures.team_distance = distances.fold(0.0, f64::max);
        }
        // A formed match takes its chance from its teams, in `describe`.
        if !all && (limits.win_chance.is_some() || costs.win_chance > 0.0) {
            measures.win_chance = chance_of_favourite(view, totals);
        }
        if view.rules.shape.largest_team > 1
            && (all || limits.variance_gap.is_some() || costs.variance_gap > 0.0)
        {
            measures.variance_gap = self.variance_gap(view, totals);
        }
        if all || limits.role_gap.is_some() || costs.role_gap > 0.0 {
            measures.role_gap = self.role_gap(view);
        }
        measures
    }

    fn variance_gap(&self, view: &View, totals: &[TeamTotals]) -> Points {
        let square = |points: Points| points * points;
        let of_bots = |t: &TeamTotals| t.bots as f64 * square(t.bot_rating - t.mean());
        let mut squares: SmallVec<[f64; 8]> = totals.iter().map(of_bots).collect();
        for place in &self.places {
            let team = usize::from(place.team);
            squares[team] += square(place.rating(view) - totals[team].mean());
        }
        let deviation = |(sum, t): (&f64, &TeamTotals)| (sum / (t.players + t.bots) as f64).sqrt();
        range(squares.iter().zip(totals).map(deviation))
    }

    /// Where teams have several seats in a role, the best faces the best, and so on down.
    fn role_gap(&self, view: &View) -> Points {
        let mut seats: SmallVec<[(u8, u8, Points); 12]> =
            self.places.iter().map(|place| (place.role, place.team, place.rating(view))).collect();
        let order = |seats: &mut [(u8, u8, Points)]| {
            seats.sort_unstable_by(|a, b| (a.0, a.1).cmp(&(b.0, b.1)).then(b.2.total_cmp(&a.2)));
        };
        order(&mut seats);
        for teammates in seats.chunk_by_mut(|a, b| (a.0, a.1) == (b.0, b.1)) {
            teammates.iter_mut().zip(0..).for_each(|(seat, rank)| seat.1 = rank);
        }
        order(&mut seats);
        let opposites = seats.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
        opposites.map(|seats| range(seats.iter().map(|seat| seat.2))).fold(0.0, f64::max)
    }

    fn prolongs_a_bad_run(&self, view: &View, totals: &[TeamTotals]) -> usize {
        let outmatched = |(team, sums): &(usize, &TeamTotals)| {
            let chance = || chance_of_team(view, totals, *team).unwrap_or(0.5);
            sums.bad_run && 1.0 - chance() > view.rules.config.bad_runs.lopsided
        };
        totals.iter().enumerate().filter(outmatched).count()
    }

    /// Counts the avoided teammates, and the attribute rules of a team or side that do not hold.
    fn broken_team_rules(&self, view: &View) -> usize {
        let mut broken = 0;
        for party in self.parties().filter(|party| view.entry(party[0].slot).is_selective) {
            let mates = self.parties().filter(|mates| mates[0].team == party[0].team);
            let entry = view.entry(party[0].slot);
            broken += mates.filter(|m| entry.refuses_as_teammate(view.entry(m[0].slot))).count();
        }
        for rule in view.rules.attributes.iter().filter(|rule| !rule.is_match_wide()) {
            let teams = if rule.per == Scope::Team { self.layout.teams.len() } else { 1 };
            broken += (0..teams).filter(|team| !self.holds(view, rule, *team, 0)).count();
        }
        broken
    }

    /// Whether a rule of a team or side holds among the places, or could with `missing` more.
    pub(super) fn holds(
        &self,
        view: &View,
        rule: &CompiledRule,
        team: usize,
        missing: usize,
    ) -> bool {
        let on_side = |team: usize| {
            rule.side.is_none() || view.rules.shape.side_of(&self.layout, team).name == rule.side
        };
        if rule.per == Scope::Team && !on_side(team) {
            return true;
        }
        let is_bound = |place: &&Place| match rule.per {
            Scope::Team => usize::from(place.team) == team,
            Scope::Match => on_side(place.team.into()),
        };
        let asks = |place: &&Place| {
            rule.rule == AttributeTest::Accepted
                || rule.side.is_none()
                || !on_side(place.team.into())
        };
        let players = self.places.iter().filter(is_bound).map(|place| place.inputs(view));
        let askers = self.places.iter().filter(asks).map(|place| place.inputs(view));
        rule.holds(players, askers, self.waited, missing)
    }
}

fn extremes(totals: &[TeamTotals]) -> Option<(&TeamTotals, &TeamTotals)> {
    let by_mean = |a: &&TeamTotals, b: &&TeamTotals| a.mean().total_cmp(&b.mean());
    totals.iter().max_by(by_mean).zip(totals.iter().min_by(by_mean)).filter(|_| totals.len() > 1)
}

pub(super) fn chance_of_favourite(view: &View, totals: &[TeamTotals]) -> f64 {
    let chance =
        extremes(totals).map(|(best, worst)| view.chance.of(best.summary(), worst.summary()));
    chance.map_or(0.5, |chance| chance.max(1.0 - chance))
}

/// A team's chance to finish ahead of another, averaged over the others.
pub(super) fn chance_of_team(view: &View, totals: &[TeamTotals], team: usize) -> Option<f64> {
    let others = totals.iter().enumerate().filter(|(other, _)| *other != team);
    let chances = others.map(|(_, other)| view.chance.of(totals[team].summary(), other.summary()));
    (totals.len() > 1).then(|| chances.sum::<f64>() / (totals.len() - 1) as f64)
}

/// The highest less the lowest.
pub(crate) fn range(numbers: impl Iterator<Item = f64>) -> f64 {
    let (low, high) =
        numbers.fold((f64::MAX, f64::MIN), |(low, high), x| (low.min(x), high.max(x)));
    (high - low).max(0.0)
}

/// Whether every split of a roster into so many teams breaks the limit on `party_mismatch`. At best,
/// each team gets one of the largest parties.
pub(super) fn parties_cannot_match(
    view: &View,
    roster: &[Slot],
    teams: usize,
    waited: Span,
) -> bool {
    let limit = &view.rules.config.limits.party_mismatch;
    if limit.is_none() {
        return false;
    }
    let mut sizes: SmallVec<[usize; 16]> = view.entries(roster).map(|entry| entry.size()).collect();
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    sizes.get(teams - 1).is_some_and(|least| (sizes[0] - least) as f64 > ceiling(limit, waited))
}
