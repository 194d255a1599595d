//! Simulated annealing: quick to a good split of any size, under any rules and weights.

use evenmatch_terms::Points;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::walk::Walk;
use crate::budget::StepBudget;
use crate::cost::{Extent, MEAN};
use crate::memory::{FRESH, PastTeams};
use crate::post::{Post, Teams};
use crate::puzzle::Puzzle;

/// The first and last temperature, as shares of what one swap does to a team's mean.
const HOT: f64 = 0.3;
const COLD: f64 = 0.001;
/// What one pair of last round's teammates weighs, on the same scale.
const FAMILIAR_PAIR: f64 = 0.05;

/// What the annealer looks for.
pub(crate) struct Goal<'a> {
    /// Any cost up to this is as good as none.
    pub(crate) enough: Points,
    /// Teammates to part.
    pub(crate) memory: Option<&'a PastTeams>,
}

/// Walks from `start` until the budget runs out. `visit` sees each split on the way that costs at most
/// `limit`, and returns the limit from then on. A negative one ends the walk.
pub(crate) fn anneal(
    puzzle: &Puzzle,
    start: &Teams,
    goal: &Goal,
    mut limit: Points,
    rng: &mut ChaCha8Rng,
    budget: &mut StepBudget,
    visit: &mut dyn FnMut(&[Vec<Post>], Points) -> Points,
) {
    let (size, width) = (puzzle.largest_team(), puzzle.objective.width());
    let swing = puzzle.objective.deviation.max(puzzle.objective.noise) / size as f64;
    let mut walk = Walk::new(puzzle, start);
    let mut evaluator = Evaluator::new(puzzle, goal, swing, start);
    let mut energy = evaluator.read().1;
    let pairs = if goal.memory.is_some() { size * size / 2 } else { 0 };
    let step_work = 40 + size * puzzle.seats.len().min(6) + puzzle.quotas.len();
    let gauge_work = 20 + (puzzle.teams + size) * width / 2 + pairs;
    let steps = budget.left() as f64;

    while limit >= 0.0 && budget.spend(step_work) {
        let team = evaluator.team_to_change(rng);
        if !walk.step(team, rng) {
            continue;
        }
        budget.spend(gauge_work);
        walk.changed().for_each(|team| evaluator.measure(team, &walk.teams()[team]));
        let (cost, new_energy) = evaluator.read();
        if cost <= limit && puzzle.shares_evenly(walk.teams()) {
            budget.spend(10 * puzzle.playing + pairs * puzzle.teams);
            limit = visit(walk.teams(), cost);
        }
        let is_kept = new_energy <= energy || {
            let temperature = swing * COLD * libm::pow(HOT / COLD, budget.left() as f64 / steps);
            rng.random::<f64>() < libm::exp((energy - new_energy) / temperature)
        };
        if is_kept {
            energy = new_energy;
        } else {
            walk.undo();
            walk.changed().for_each(|team| evaluator.measure(team, &walk.teams()[team]));
        }
    }
}

/// Keeps each team's profile, and turns them into a cost and an energy.
struct Evaluator<'a> {
    puzzle: &'a Puzzle,
    goal: &'a Goal<'a>,
    pair_weight: f64,
    profiles: Vec<Vec<f64>>,
    familiarity: Vec<f64>,
    extent: Extent,
}

impl<'a> Evaluator<'a> {
    fn new(puzzle: &'a Puzzle, goal: &'a Goal<'a>, swing: Points, teams: &Teams) -> Self {
        let mut evaluator = Self {
            puzzle,
            goal,
            pair_weight: swing * FAMILIAR_PAIR / f64::from(FRESH),
            profiles: vec![Vec::new(); teams.len()],
            familiarity: vec![0.0; teams.len()],
            extent: Extent::empty(puzzle.objective.width()),
        };
        teams.iter().enumerate().for_each(|(number, team)| evaluator.measure(number, team));
        evaluator
    }

    fn measure(&mut self, number: usize, team: &[Post]) {
        self.profiles[number].clear();
        self.puzzle.objective.profile(team, &mut self.profiles[number]);
        self.familiarity[number] = self.goal.memory.map_or(0.0, |memory| memory.familiarity(team));
    }

    /// The cost sees only the two outermost teams. The energy also pulls every other team inwards,
    /// which is what gives the outermost ones someone to trade with.
    fn read(&mut self) -> (Points, f64) {
        self.extent.clear();
        self.profiles.iter().for_each(|profile| self.extent.add(profile));
        let cost = self.puzzle.objective.price(&self.extent);
        let means = self.profiles.iter().map(|profile| profile[MEAN]);
        let centre = means.clone().sum::<f64>() / self.profiles.len() as f64;
        let stray = |mean: f64| ((mean - centre).abs() - self.goal.enough / 2.0).max(0.0);
        let pull = means.map(stray).sum::<f64>() * self.pull();
        let familiarity = self.familiarity.iter().sum::<f64>() * self.pair_weight;
        (cost, (cost - self.goal.enough).max(0.0) + pull + familiarity)
    }

    /// Weak where it would overrule the request's own weights.
    fn pull(&self) -> f64 {
        if self.puzzle.objective.is_gap_alone() { 1.0 } else { 0.5 / self.profiles.len() as f64 }
    }

    /// Of two teams drawn at random, the one further from a third.
    fn team_to_change(&self, rng: &mut ChaCha8Rng) -> usize {
        let mut any = || rng.random_range(0..self.profiles.len());
        if self.profiles.len() < 8 {
            return any();
        }
        let (a, b, centre) = (any(), any(), self.profiles[any()][MEAN]);
        let distance = |team: usize| (self.profiles[team][MEAN] - centre).abs();
        if distance(a) >= distance(b) { a } else { b }
    }
}
