//! Improves a line-up by trading players between teams, each keeping their role.

use std::ops::Range;

use smallvec::SmallVec;

use super::line_up::LineUp;
use super::measure::Evaluation;
use super::totals::AllTotals;
use crate::view::View;

const MOST_PASSES: usize = 12;
/// The most seats that one improvement measures in full.
const MOST_MEASURED: u64 = 200_000;

/// Positions in a line-up's places.
type Group = SmallVec<[usize; 4]>;

struct SwapSearch<'a> {
    view: &'a View<'a>,
    line_up: &'a mut LineUp,
    parties: Vec<Range<usize>>,
    /// Each place's rating times its role's weight.
    strengths: Vec<f64>,
    totals: AllTotals,
    evaluation: Evaluation,
    /// Whether only the team means matter, so that a trade can be judged without measuring.
    means_only: bool,
    measured: u64,
}

pub(super) fn improve(
    view: &View,
    line_up: &mut LineUp,
    evaluation: Evaluation,
    steps: &mut u64,
) -> Evaluation {
    line_up.settled = true;
    if line_up.layout.teams.len() == 1 || view.rules.shape.spread_is_gap && evaluation.is_legal() {
        return evaluation;
    }
    let before = line_up.places.clone();
    let mut search = SwapSearch::new(view, line_up, evaluation);
    for _ in 0..MOST_PASSES {
        *steps += (search.parties.len() * search.parties.len() / 4) as u64;
        if !search.pass() {
            break;
        }
    }
    *steps += search.measured;
    let improved = Evaluation::of(view, line_up);
    if improved <= evaluation {
        return improved;
    }
    line_up.places = before;
    evaluation
}

impl<'a> SwapSearch<'a> {
    fn new(view: &'a View<'a>, line_up: &'a mut LineUp, evaluation: Evaluation) -> Self {
        let (config, weights) = (&view.rules.config, &view.rules.shape.weights);
        let (limits, costs) = (&config.limits, &config.costs);
        let mut start = 0;
        let parties = line_up.parties().map(|party| {
            start += party.len();
            start - party.len()..start
        });
        let is_restricted = |entry: &crate::entry::PoolEntry| entry.is_selective || entry.bad_run;
        let means_only = !limits.go_beyond_team_means()
            && !costs.go_beyond_team_means()
            && !line_up.layout.bots
            && !view.rules.is_conservative()
            && view.rules.attributes.iter().all(|rule| rule.is_match_wide())
            && !line_up.places.iter().any(|place| is_restricted(view.entry(place.slot)));
        let strengths =
            line_up.places.iter().map(|p| weights[usize::from(p.role)] * p.rating(view));
        Self {
            view,
            parties: parties.collect(),
            strengths: strengths.collect(),
            totals: line_up.totals(view),
            line_up,
            evaluation,
            means_only,
            measured: 0,
        }
    }

    /// Tries each party against each other one of its size, and against single players.
    fn pass(&mut self) -> bool {
        let mut improved = false;
        for one in 0..self.parties.len() {
            for other in one + 1..self.parties.len() {
                let (ours, theirs) = (self.parties[one].clone(), self.parties[other].clone());
                if self.team_of(ours.start) == self.team_of(theirs.start) {
                    continue;
                }
                if ours.len() == theirs.len() {
                    improved |= self.trade(ours, &theirs.collect::<Group>());
                } else if theirs.len() == 1 {
                    let singles = self.singles_from(other, ours.len());
                    improved |= singles.len() == ours.len() && self.trade(ours, &singles);
                }
            }
        }
        improved
    }

    fn team_of(&self, position: usize) -> usize {
        self.line_up.places[position].team.into()
    }

    /// Up to `count` single players of one team, starting with this party.
    fn singles_from(&self, party: usize, count: usize) -> Group {
        let team = self.team_of(self.parties[party].start);
        if self.totals[team].players < count {
            return Group::new();
        }
        let singles = self.parties[party..].iter().filter(|party| party.len() == 1);
        singles
            .map(|party| party.start)
            .filter(|at| self.team_of(*at) == team)
            .take(count)
            .collect()
    }

    /// Makes the trade if it helps.
    fn trade(&mut self, ours: Range<usize>, theirs: &[usize]) -> bool {
        let (our_team, their_team) = (self.team_of(ours.start), self.team_of(theirs[0]));
        let gained = theirs.iter().map(|at| self.strengths[*at]).sum::<f64>()
            - self.strengths[ours.clone()].iter().sum::<f64>();
        let (us, them) = (&self.totals[our_team], &self.totals[their_team]);
        let lead = us.mean() - them.mean();
        let evens_out =
            (lead + gained / us.weight + gained / them.weight).abs() < lead.abs() - 1e-6;
        let worth_a_look = if self.means_only { evens_out } else { self.measured < MOST_MEASURED };
        if !worth_a_look || !self.same_roles(ours.clone(), theirs) {
            return false;
        }
        self.assign(ours.clone(), their_team, theirs, our_team);
        if !self.means_only {
            self.measured += self.strengths.len() as u64;
            let evaluation = Evaluation::of(self.view, self.line_up);
            if evaluation > self.evaluation || (evaluation == self.evaluation && !evens_out) {
                self.assign(ours, our_team, theirs, their_team);
                return false;
            }
            self.evaluation = evaluation;
        }
        self.totals[our_team].weighted_sum += gained;
        self.totals[their_team].weighted_sum -= gained;
        true
    }

    fn same_roles(&self, ours: Range<usize>, theirs: &[usize]) -> bool {
        // Eight bits count the players in each role.
        let one = |at: usize| 1u128 << (8 * self.line_up.places[at].role);
        ours.map(one).sum::<u128>() == theirs.iter().copied().map(one).sum()
    }

    fn assign(&mut self, ours: Range<usize>, our_team: usize, theirs: &[usize], their_team: usize) {
        ours.for_each(|at| self.line_up.places[at].team = our_team as u8);
        theirs.iter().for_each(|at| self.line_up.places[*at].team = their_team as u8);
    }
}
