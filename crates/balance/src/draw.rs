//! Draws one of the splits that are good enough.

use evenmatch_terms::Points;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::budget::StepBudget;
use crate::cost::{deviation, range};
use crate::memory::{PastTeams, scramble};
use crate::post::{Post, Teams};
use crate::puzzle::Puzzle;
use crate::search::{Best, Goal, Task, anneal, cover};

/// A split within `tolerance` of the best that has not been shown. Failing that, the cheapest that
/// has not been shown. A small roster's splits are all weighed, and a large one's are sampled.
pub(crate) fn draw(
    puzzle: &Puzzle,
    best: &Best,
    tolerance: Points,
    memory: &PastTeams,
    steps: u64,
    rng: &mut ChaCha8Rng,
) -> Teams {
    let mut draw = Draw {
        puzzle,
        memory,
        enough: best.cost + tolerance + 2.0 * puzzle.objective.noise,
        is_lottery: tolerance > 0.0,
        salt: rng.random(),
        teams: best.teams.clone(),
        priority: None,
    };
    draw.offer(&best.teams, best.cost);
    draw.sample(best, draw.enough, steps, rng);
    if draw.is_repeat() {
        draw.sample(best, f64::INFINITY, steps, rng);
    }
    draw.swap_roles(&mut StepBudget::new(steps));
    draw.teams
}

/// Why one split is drawn before another, weightiest first. Less is better. Points are counted in
/// whole units of noise, so that rounding breaks no tie.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    is_repeat: bool,
    /// The same for all that are within a tolerance.
    cost: i64,
    /// One team has both the stars and the beginners, and another neither.
    is_lopsided: bool,
    familiarity: i64,
    /// The same for all when there is no tolerance.
    lot: u64,
    off_role: u32,
    /// The standard deviation of the teams' means.
    scatter: i64,
    spread_gap: i64,
    lane_gaps: i64,
    last_lot: u64,
}

struct Draw<'a> {
    puzzle: &'a Puzzle,
    memory: &'a PastTeams,
    enough: Points,
    is_lottery: bool,
    salt: u64,
    teams: Teams,
    priority: Option<Priority>,
}

impl Draw<'_> {
    fn is_repeat(&self) -> bool {
        self.priority.is_none_or(|priority| priority.is_repeat)
    }

    fn sample(&mut self, best: &Best, mut limit: Points, steps: u64, rng: &mut ChaCha8Rng) {
        let (puzzle, enough, start) = (self.puzzle, self.enough, limit);
        let goal = Goal { enough, memory: Some(self.memory).filter(|memory| !memory.is_empty()) };
        let mut visit = |teams: &[Vec<Post>], cost: Points| {
            if puzzle.shares_evenly(teams) && self.offer(teams, cost) && !self.is_repeat() {
                limit = enough.max(cost + puzzle.objective.noise);
            }
            limit
        };
        let task = Task::whole(puzzle, &best.teams).telling_twins_apart();
        if !cover(puzzle, task, start, rng, &mut StepBudget::new(steps / 2), &mut visit) {
            anneal(
                puzzle,
                &best.teams,
                &goal,
                start,
                rng,
                &mut StepBudget::new(steps / 2),
                &mut visit,
            );
        }
    }

    /// The exact search skips seatings that cost the same, though one may have closer lanes.
    fn swap_roles(&mut self, budget: &mut StepBudget) {
        let puzzle = self.puzzle;
        let size = if puzzle.seats.len() > 1 { puzzle.largest_team() } else { 0 };
        let pairs = move || (0..size).flat_map(|a| (0..a).map(move |b| (a, b)));
        let mut has_gained = true;
        while std::mem::take(&mut has_gained) {
            for (team, (a, b)) in (0..puzzle.teams).flat_map(|t| pairs().map(move |pair| (t, pair)))
            {
                let Some(&one) = self.teams[team].get(a) else { continue };
                let other = self.teams[team][b];
                let takes = |post: Post, role: usize| puzzle.accepts[post.player] >> role & 1 == 1;
                if one.role == other.role || !takes(one, other.role) || !takes(other, one.role) {
                    continue;
                }
                if !budget.spend(30 * puzzle.playing) {
                    return;
                }
                let mut teams = self.teams.clone();
                (teams[team][a].role, teams[team][b].role) = (other.role, one.role);
                has_gained |= self.offer(&teams, puzzle.objective.cost(&teams));
            }
        }
    }

    /// Keeps the split if it has more merit than any before it.
    fn offer(&mut self, teams: &[Vec<Post>], cost: Points) -> bool {
        let priority = Some(self.merit_of(teams, cost));
        let is_better = self.priority.is_none() || priority < self.priority;
        if is_better {
            (self.teams, self.priority) = (teams.to_vec(), priority);
        }
        is_better
    }

    fn merit_of(&self, teams: &[Vec<Post>], cost: Points) -> Priority {
        let objective = &self.puzzle.objective;
        let units = |points: Points| (points / (10.0 * objective.noise)).round() as i64;
        let fingerprint = self.memory.fingerprint(teams);
        let lot = scramble(fingerprint ^ self.salt);
        let spread_gap = range(teams.iter().map(|team| objective.spread(team)));
        let has_roles = self.puzzle.seats.len() > 1;
        Priority {
            is_repeat: self.memory.has_shown(fingerprint),
            cost: units(if self.is_lottery { cost.max(self.enough) } else { cost }),
            is_lopsided: self.is_lottery && spread_gap > objective.deviation,
            familiarity: teams.iter().map(|team| self.memory.familiarity(team)).sum::<f64>() as i64,
            lot: if self.is_lottery { lot } else { 0 },
            off_role: teams.iter().map(|team| objective.off_role(team)).sum(),
            scatter: units(deviation(teams.iter().map(|team| objective.mean(team)))),
            spread_gap: units(spread_gap),
            lane_gaps: if has_roles { units(objective.lane_gaps(teams).sum()) } else { 0 },
            last_lot: lot,
        }
    }
}
