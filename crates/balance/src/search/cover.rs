//! The exact search: branch and bound over an exact cover.
//!
//! 1. List every line-up whose mean could be part of a split within the cost limit.
//! 2. Take the player who is in the fewest line-ups, and try each of those in turn.
//! 3. Strike out the line-ups that share a player with it, or are now too far from the chosen teams
//!    or from the average of the players who are left. Go back to 2.
//!
//! The tighter the limit, the shorter the list, so a good split found by other means makes this fast.

use evenmatch_terms::Points;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::line_ups::{self, Details, LineUp, MAX_POOL, Pool, bits};
use crate::budget::StepBudget;
use crate::cost::Extent;
use crate::post::{Post, Teams, roles_in};
use crate::puzzle::Puzzle;

/// Blocks to divide into teams.
pub(crate) struct Task {
    pub(super) blocks: Vec<usize>,
    pub(super) teams: usize,
    pub(super) sitters: usize,
    /// What the cost includes already.
    pub(super) extent: Extent,
    /// No team's mean is outside this.
    pub(super) band: (Points, Points),
    /// A mean near which good teams are likely to be.
    pub(super) aim: Points,
    /// Whether to visit splits that differ only by swapping two players who are just alike.
    pub(super) tells_twins_apart: bool,
}

impl Task {
    /// The whole puzzle, of which `known` is a good split.
    pub(crate) fn whole(puzzle: &Puzzle, known: &Teams) -> Self {
        Self {
            blocks: (0..puzzle.blocks.len()).collect(),
            teams: puzzle.teams,
            sitters: puzzle.sitters,
            extent: Extent::empty(puzzle.objective.width()),
            band: (f64::NEG_INFINITY, f64::INFINITY),
            aim: known.iter().map(|team| puzzle.objective.mean(team)).sum::<f64>()
                / known.len() as f64,
            tells_twins_apart: false,
        }
    }

    pub(crate) fn telling_twins_apart(self) -> Self {
        Self { tells_twins_apart: true, ..self }
    }
}

/// Shows `visit` each split that costs at most `limit`. It returns the limit from then on, and a
/// negative one ends the search. Says whether the search came to its end before the budget did.
pub(crate) fn cover(
    puzzle: &Puzzle,
    task: Task,
    limit: Points,
    rng: &mut ChaCha8Rng,
    budget: &mut StepBudget,
    visit: &mut dyn FnMut(&[Vec<Post>], Points) -> Points,
) -> bool {
    let Some(pool) = Pool::new(puzzle, task.blocks) else { return false };
    let everyone = pool.everyone();
    let rest = Rest {
        players: everyone,
        sums: pool.sums(everyone),
        teams: task.teams,
        sitters: task.sitters,
    };
    let mut extents = vec![task.extent; task.teams + 1];
    rest.widen(puzzle, &mut extents[task.teams]);
    let (low, high) = rest.window(puzzle, &extents[task.teams], limit);
    let window = (low.max(task.band.0), high.min(task.band.1));
    let Some((line_ups, details)) = line_ups::list(puzzle, &pool, window, budget) else {
        return false;
    };

    let may_sit = pool.blocks.iter().filter(|(block, _)| puzzle.blocks[*block].may_sit);
    let mut search = CoverSearch {
        puzzle,
        pool: &pool,
        details: &details,
        may_sit: may_sit.map(|(_, players)| players).sum(),
        twins: if task.tells_twins_apart { 0 } else { twins(puzzle, &pool) },
        aim: task.aim,
        limit,
        extents,
        chosen: Vec::new(),
        teams: vec![Vec::new(); task.teams],
        rng,
        visit,
    };
    search.descend(&line_ups, rest, budget).is_some()
}

/// What is still to be divided.
#[derive(Clone, Copy)]
struct Rest {
    players: u128,
    /// The lowest and highest sum of their ratings.
    sums: (Points, Points),
    teams: usize,
    sitters: usize,
}

impl Rest {
    fn without(mut self, pool: &Pool, players: u128) -> Self {
        let (low, high) = pool.sums(players);
        self.players &= !players;
        self.sums = (self.sums.0 - low, self.sums.1 - high);
        self
    }

    fn fills_its_teams(&self, puzzle: &Puzzle) -> bool {
        let seats = self.teams * puzzle.smallest_team()..=self.teams * puzzle.largest_team();
        let playing = (self.players.count_ones() as usize).checked_sub(self.sitters);
        playing.is_some_and(|playing| seats.contains(&playing))
    }

    /// The lowest and highest that the average can be, if it is known who plays.
    fn average(&self, puzzle: &Puzzle) -> Option<(Points, Points)> {
        let seats = (self.teams * puzzle.largest_team()) as f64;
        let empty = (seats - f64::from(self.players.count_ones())) * puzzle.objective.empty_seat;
        let is_known = self.sitters == 0 && self.teams > 0;
        is_known.then(|| ((self.sums.0 + empty) / seats, (self.sums.1 + empty) / seats))
    }

    /// Some team will be at or over the average, and some team at or under it.
    fn widen(&self, puzzle: &Puzzle, extent: &mut Extent) {
        if let Some((least, most)) = self.average(puzzle) {
            let (low, high) = extent.means();
            extent.set_means(low.min(most), high.max(least));
        }
    }

    /// The means that one more team can have.
    fn window(&self, puzzle: &Puzzle, extent: &Extent, limit: Points) -> (Points, Points) {
        let noise = puzzle.objective.noise;
        let gap = limit - (puzzle.objective.price(extent) - extent.gap());
        let (low, high) = extent.means();
        if gap.is_infinite() {
            return (f64::NEG_INFINITY, f64::INFINITY);
        }
        let (mut from, mut to) = (high - gap, low + gap);
        if let Some((least, most)) = self.average(puzzle) {
            // A team above the average pushes the others below it.
            let reach = gap * (1.0 - 1.0 / self.teams as f64);
            (from, to) = (from.max(least - reach), to.min(most + reach));
        }
        (from - noise, to + noise)
    }
}

struct CoverSearch<'a> {
    puzzle: &'a Puzzle,
    pool: &'a Pool,
    details: &'a Details,
    may_sit: u128,
    /// The players who are just like the one a bit lower.
    twins: u128,
    aim: Points,
    limit: Points,
    /// By the number of teams still to choose.
    extents: Vec<Extent>,
    chosen: Vec<LineUp>,
    teams: Teams,
    rng: &'a mut ChaCha8Rng,
    visit: &'a mut dyn FnMut(&[Vec<Post>], Points) -> Points,
}

impl CoverSearch<'_> {
    /// Divides the rest, using line-ups from `source`. `None` if the budget runs out.
    fn descend(&mut self, source: &[LineUp], rest: Rest, budget: &mut StepBudget) -> Option<()> {
        let (from, to) = rest.window(self.puzzle, &self.extents[rest.teams], self.limit);
        let source = &source[source.partition_point(|line_up| line_up.mean < from)..];
        let source = &source[..source.partition_point(|line_up| line_up.mean <= to)];
        budget.spend(20 + source.len() / 2).then_some(())?;
        let available = source.iter().filter(|line_up| line_up.players & !rest.players == 0);
        if rest.teams == 1 {
            return available.into_iter().try_for_each(|last| self.choose(last, &[], rest, budget));
        }
        let mut list: Vec<LineUp> = available.copied().collect();
        if list.len() < rest.teams {
            return Some(());
        }
        let mut uses = [0; MAX_POOL];
        list.iter().flat_map(|line_up| bits(line_up.players)).for_each(|bit| uses[bit] += 1);
        budget.spend(40 + list.len() * (2 + self.puzzle.largest_team() / 2));

        let may_sit = if rest.sitters > 0 { self.may_sit } else { 0 };
        let first_twins = rest.players & !(self.twins & (rest.players << 1));
        let pivot = bits(first_twins).min_by_key(|&bit| uses[bit] + (may_sit >> bit & 1) as u32)?;
        let options = self.options(&list, pivot, &uses, rest, budget);
        if rest.teams == 2 && rest.sitters == 0 {
            // The last team is whoever is left, so it can be looked up.
            budget.spend(if options.is_empty() { 0 } else { 6 * list.len() });
            list.truncate(if options.is_empty() { 0 } else { list.len() });
            list.retain(|line_up| line_up.players >> pivot & 1 == 0);
            list.sort_by_key(|line_up| line_up.players);
            return options.iter().try_for_each(|option| {
                let others = rest.players & !option.players;
                let lasts = &list[list.partition_point(|last| last.players < others)..];
                let lasts = &lasts[..lasts.partition_point(|last| last.players == others)];
                self.choose(option, lasts, rest, budget)
            });
        }
        options.iter().try_for_each(|option| self.choose(option, &list, rest, budget))?;
        if may_sit >> pivot & 1 == 1 { self.bench(pivot, &list, rest, budget) } else { Some(()) }
    }

    /// The pivot's line-ups. Those near the aim, and those of players who are hard to place, go first.
    fn options(
        &mut self,
        list: &[LineUp],
        pivot: usize,
        uses: &[u32],
        rest: Rest,
        budget: &mut StepBudget,
    ) -> Vec<LineUp> {
        let objective = &self.puzzle.objective;
        let aim = rest
            .average(self.puzzle)
            .map_or(self.aim, |(least, most)| self.aim.max(least).min(most));
        let scale = self.limit.min(objective.deviation) + objective.step + objective.noise;
        let takes_twins_in_order = |line_up: &&LineUp| {
            ((line_up.players & self.twins) >> 1) & rest.players & !line_up.players == 0
        };
        let mut options: Vec<(f64, LineUp)> = (list.iter())
            .filter(|line_up| line_up.players >> pivot & 1 == 1)
            .filter(takes_twins_in_order)
            .map(|line_up| {
                let ease: u32 = bits(line_up.players).map(|bit| uses[bit]).sum();
                let distance = 1.0 + (line_up.mean - aim).abs() / scale;
                (f64::from(ease) * distance * (1.0 + 0.3 * self.rng.random::<f64>()), *line_up)
            })
            .collect();
        budget.spend(20 * options.len());
        options.sort_by(|a, b| a.0.total_cmp(&b.0));
        options.into_iter().map(|(_, line_up)| line_up).collect()
    }

    fn choose(
        &mut self,
        line_up: &LineUp,
        list: &[LineUp],
        rest: Rest,
        budget: &mut StepBudget,
    ) -> Option<()> {
        if self.limit < 0.0 {
            return Some(());
        }
        let objective = &self.puzzle.objective;
        budget.spend(10 + 2 * objective.width()).then_some(())?;
        let rest = Rest { teams: rest.teams - 1, ..rest.without(self.pool, line_up.players) };
        let (inner, outer) = self.extents.split_at_mut(rest.teams + 1);
        let extent = &mut inner[rest.teams];
        extent.copy_from(&outer[0]);
        extent.add(self.details.profile(line_up));
        rest.widen(self.puzzle, extent);
        let cost = objective.price(extent);
        if cost > self.limit || !rest.fills_its_teams(self.puzzle) {
            return Some(());
        }
        self.chosen.push(*line_up);
        if rest.teams > 0 {
            self.descend(list, rest, budget)?;
        } else if rest.players & !self.may_sit == 0 {
            budget.spend(100 + 15 * self.pool.players.len());
            self.report(cost);
        }
        self.chosen.pop();
        Some(())
    }

    /// Goes on with the pivot's block on the bench.
    fn bench(
        &mut self,
        pivot: usize,
        list: &[LineUp],
        rest: Rest,
        budget: &mut StepBudget,
    ) -> Option<()> {
        let &(_, block) = self.pool.blocks.iter().find(|(_, players)| players >> pivot & 1 == 1)?;
        let Some(sitters) = rest.sitters.checked_sub(block.count_ones() as usize) else {
            return Some(());
        };
        let rest = Rest { sitters, ..rest.without(self.pool, block) };
        // This is the last branch of its node, so the node's extent is free to change.
        rest.widen(self.puzzle, &mut self.extents[rest.teams]);
        self.descend(list, rest, budget)
    }

    fn report(&mut self, cost: Points) {
        for (team, line_up) in self.teams.iter_mut().zip(&self.chosen) {
            team.clear();
            team.extend(self.details.posts(self.pool, line_up));
        }
        self.limit = (self.visit)(&self.teams, cost);
    }
}

/// The single players whom nothing tells from the one a bit lower.
fn twins(puzzle: &Puzzle, pool: &Pool) -> u128 {
    let are_twins = |pair: &&[(usize, u128)]| {
        let (a, b) = (&puzzle.blocks[pair[0].0], &puzzle.blocks[pair[1].0]);
        let (&[one], &[other]) = (&a.players[..], &b.players[..]) else { return false };
        let figures = |player, role| {
            let post = Post { player, role };
            (puzzle.objective.rating(post), puzzle.objective.reluctance(post))
        };
        (a.may_sit, &a.quotas, puzzle.accepts[one]) == (b.may_sit, &b.quotas, puzzle.accepts[other])
            && roles_in(puzzle.accepts[one]).all(|role| figures(one, role) == figures(other, role))
    };
    pool.blocks.windows(2).filter(are_twins).map(|pair| pair[1].1).sum()
}
