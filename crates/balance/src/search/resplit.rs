//! Large neighbourhood search: the exact search, run on a few teams at a time.
//!
//! The few are drawn towards the median team's mean, and none may end outside the present highest and
//! lowest. So a step counts as progress even when the gap is held up by teams that it did not touch.

use evenmatch_terms::Points;
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::cover::{Task, cover};
use super::line_ups::MAX_POOL;
use crate::budget::StepBudget;
use crate::post::Teams;
use crate::puzzle::Puzzle;

/// Searches that end with no gain before one more team is taken in.
const PATIENCE: usize = 3;
const MAX_BENCHED_BLOCKS: usize = 4;

/// Improves `teams` until they cost `enough` or the budget runs out. One try gets `allowance` steps.
pub(super) fn resplit(
    puzzle: &Puzzle,
    teams: &mut Teams,
    enough: Points,
    allowance: u64,
    rng: &mut ChaCha8Rng,
    budget: &mut StepBudget,
) {
    let objective = &puzzle.objective;
    let widest = puzzle.teams.min(MAX_POOL / puzzle.largest_team());
    let (mut width, mut misses) = (2, 0);
    let mut cost = objective.cost(teams);
    while widest >= 2 && cost > enough && budget.spend(500 + 20 * puzzle.playing) {
        let task = choose(puzzle, teams, width, rng);
        let mut so_far = task.extent.clone();
        let mut profile = Vec::new();
        for team in &teams[..width] {
            profile.clear();
            objective.profile(team, &mut profile);
            so_far.add(&profile);
        }
        let mut limit = objective.below(objective.price(&so_far));
        let mut has_gained = false;
        let mut trial = teams.clone();
        let is_complete = budget.within(allowance, |budget| {
            cover(puzzle, task, limit, rng, budget, &mut |few, their_cost| {
                trial[..width].clone_from_slice(few);
                let new_cost = objective.cost(&trial);
                if new_cost <= cost + objective.noise && puzzle.shares_evenly(&trial) {
                    teams[..width].clone_from_slice(few);
                    (cost, has_gained, limit) = (new_cost, true, objective.below(their_cost));
                }
                if cost <= enough { -1.0 } else { limit }
            })
        });
        (width, misses) = match (has_gained, is_complete) {
            (true, _) => (width, 0),
            (false, false) => ((width - 1).max(2), 0),
            (false, true) if misses < PATIENCE => (width, misses + 1),
            (false, true) => (if width < widest { width + 1 } else { width.max(3) - 1 }, 0),
        };
    }
}

/// Moves `width` teams to the front, among them the highest or the lowest, and makes a task of them.
fn choose(puzzle: &Puzzle, teams: &mut Teams, width: usize, rng: &mut ChaCha8Rng) -> Task {
    let objective = &puzzle.objective;
    teams.shuffle(rng);
    let mut means: Vec<Points> = teams.iter().map(|team| objective.mean(team)).collect();
    let first_sign = if rng.random() { 1.0 } else { -1.0 };
    let ends = if width > 2 && rng.random_ratio(3, 4) { 2 } else { 1 };
    for (place, sign) in [first_sign, -first_sign].into_iter().enumerate().take(ends) {
        let outermost =
            (place..means.len()).max_by(|&a, &b| (sign * means[a]).total_cmp(&(sign * means[b])));
        teams.swap(place, outermost.unwrap_or(place));
        means.swap(place, outermost.unwrap_or(place));
    }
    means.sort_by(f64::total_cmp);
    let mut aim = means[means.len() / 2];
    let mut band = (means[0] - objective.noise, means[means.len() - 1] + objective.noise);
    if !objective.is_gap_alone() {
        band = (f64::NEG_INFINITY, f64::INFINITY);
    }
    let mut blocks: Vec<usize> =
        teams[..width].iter().flat_map(|team| puzzle.blocks_in(team)).collect();
    let is_total_open = puzzle.sitters > 0
        || teams
            .iter()
            .flatten()
            .map(|post| puzzle.rating_range(post.player))
            .any(|(low, high)| low < high);
    if width == teams.len() && is_total_open {
        // All teams may move together, so another level is worth a try.
        aim += objective.step * f64::from(rng.random_range(-40..=40));
        band = (f64::NEG_INFINITY, f64::INFINITY);
    }
    let mut bench = puzzle.bench(teams);
    bench.shuffle(rng);
    bench.truncate(MAX_BENCHED_BLOCKS);
    let sitters = bench.iter().map(|&block| puzzle.blocks[block].players.len()).sum();
    blocks.extend(bench);
    let mut extent = objective.extent(&teams[width..]);
    extent.set_means(aim, aim);
    Task { blocks, teams: width, sitters, extent, band, aim, tells_twins_apart: false }
}
