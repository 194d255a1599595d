//! Looks for the cheapest split, and for the proof that it is.
//!
//! No one method wins on every roster, so they take turns, with more steps in each round:
//! annealing, the exact search on everyone, and the exact search on a few teams at a time. It ends
//! when the best split meets the bound.

mod anneal;
mod bound;
mod cover;
mod line_ups;
mod resplit;
mod walk;

use evenmatch_terms::Points;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::budget::StepBudget;
use crate::post::{Post, Teams};
use crate::puzzle::Puzzle;
pub(crate) use anneal::{Goal, anneal};
pub(crate) use cover::{Task, cover};

const WARM_UP_STEPS_A_PLAYER: u64 = 10_000;
const FIRST_ROUND_STEPS: u64 = 3_000_000;

/// The best split found.
pub(crate) struct Best {
    pub(crate) teams: Teams,
    pub(crate) cost: Points,
    /// No split costs less.
    pub(crate) bound: Points,
}

/// Improves on `start`. The search has a seed of its own, so that the request's changes only the draw.
pub(crate) fn minimise(puzzle: &Puzzle, start: Teams, budget: &mut StepBudget) -> Best {
    let best = Best {
        cost: puzzle.objective.cost(&start),
        teams: start,
        bound: bound::lowest_gap(puzzle),
    };
    let mut search = Search { puzzle, best, rng: ChaCha8Rng::seed_from_u64(0) };
    // The warm-up is not the caller's to stop: without it the teams would be no better than random.
    search.anneal(&mut StepBudget::new(WARM_UP_STEPS_A_PLAYER * puzzle.playing as u64));
    if !search.is_proven() {
        search.best.bound = search.best.bound.max(bound::nearest_sums(puzzle));
    }
    let mut steps = FIRST_ROUND_STEPS;
    while !search.is_proven() && budget.spend(1) {
        let annealing = if puzzle.objective.is_gap_alone() { steps / 2 } else { 2 * steps };
        budget.within(steps, |budget| search.prove(search.best.cost, budget));
        budget.within(2 * steps, |budget| search.resplit(steps / 2, budget));
        budget.within(steps, |budget| search.raise_bound(budget));
        budget.within(annealing, |budget| search.anneal(budget));
        steps = steps.saturating_mul(2).min(u64::MAX / 4);
    }
    if search.is_proven() {
        search.best.bound = search.best.cost;
    }
    search.best
}

struct Search<'a> {
    puzzle: &'a Puzzle,
    best: Best,
    rng: ChaCha8Rng,
}

impl Best {
    /// Takes a better split. Returns the most that the next may cost, or -1 if none can be better.
    fn take(&mut self, puzzle: &Puzzle, teams: &[Vec<Post>], cost: Points) -> Points {
        (self.teams, self.cost) = (teams.to_vec(), cost);
        if self.meets_bound(puzzle) { -1.0 } else { puzzle.objective.below(cost) }
    }

    fn meets_bound(&self, puzzle: &Puzzle) -> bool {
        self.cost <= self.bound + puzzle.objective.noise
    }
}

impl Search<'_> {
    fn is_proven(&self) -> bool {
        self.best.meets_bound(self.puzzle)
    }

    fn anneal(&mut self, budget: &mut StepBudget) {
        if self.is_proven() {
            return;
        }
        let Self { puzzle, best, rng } = self;
        let (start, limit) = (best.teams.clone(), puzzle.objective.below(best.cost));
        let goal = Goal { enough: 0.0, memory: None };
        anneal(puzzle, &start, &goal, limit, rng, budget, &mut |teams, cost| {
            best.take(puzzle, teams, cost)
        });
    }

    fn resplit(&mut self, allowance: u64, budget: &mut StepBudget) {
        let Self { puzzle, best, rng } = self;
        let enough = best.bound + puzzle.objective.noise;
        resplit::resplit(puzzle, &mut best.teams, enough, allowance, rng, budget);
        best.cost = puzzle.objective.cost(&best.teams);
    }

    /// Looks at every split that costs less than `ceiling`, and says whether it got through them all.
    fn prove(&mut self, ceiling: Points, budget: &mut StepBudget) -> bool {
        if self.is_proven() {
            return true;
        }
        let Self { puzzle, best, rng } = self;
        let mut limit = puzzle.objective.below(ceiling);
        let task = Task::whole(puzzle, &best.teams);
        let is_complete = cover(puzzle, task, limit, rng, budget, &mut |teams, cost| {
            if puzzle.shares_evenly(teams) {
                limit = best.take(puzzle, teams, cost);
            }
            limit
        });
        if is_complete {
            best.bound = best.bound.max(ceiling.min(best.cost));
        }
        is_complete
    }

    /// Low ceilings are quick to search. Each either holds the best split, or becomes the bound.
    fn raise_bound(&mut self, budget: &mut StepBudget) {
        let objective = &self.puzzle.objective;
        let mut stride = objective.step.max((self.best.cost - self.best.bound) / 16.0);
        while !self.is_proven() && budget.spend(1) {
            let ceiling = objective.round_up(self.best.bound + stride).min(self.best.cost);
            if !self.prove(ceiling, budget) {
                break;
            }
            stride *= 2.0;
        }
    }
}
