//! Lists every single team that some players can form, with a mean inside a window.

use evenmatch_terms::Points;

use crate::budget::StepBudget;
use crate::cost::{MEAN, Objective};
use crate::post::{Post, roles_in};
use crate::puzzle::Puzzle;

/// A set of players is one bit a player.
pub(super) const MAX_POOL: usize = u128::BITS as usize;
/// Keeps the list, with the copies that the search makes, under about 100 MB.
const MAX_LINE_UPS: usize = 600_000;

/// The players that a search divides. Each has a bit, and strong blocks have the low bits.
pub(super) struct Pool {
    /// Each block, with its players' bits.
    pub(super) blocks: Vec<(usize, u128)>,
    /// By bit.
    pub(super) players: Vec<usize>,
    /// By bit: the lowest and highest rating.
    pub(super) ranges: Vec<(Points, Points)>,
}

/// One possible team.
#[derive(Clone, Copy)]
pub(super) struct LineUp {
    pub(super) players: u128,
    pub(super) mean: Points,
    id: u32,
}

/// What is known of each line-up beside its players and mean.
pub(super) struct Details {
    width: usize,
    size: usize,
    profiles: Vec<f64>,
    roles: Vec<u8>,
}

impl Pool {
    /// `None` if there are too many players.
    pub(super) fn new(puzzle: &Puzzle, mut blocks: Vec<usize>) -> Option<Self> {
        let players_of = |block: usize| &puzzle.blocks[block].players;
        if blocks.iter().map(|&block| players_of(block).len()).sum::<usize>() > MAX_POOL {
            return None;
        }
        let strength = |block: usize| puzzle.rating_range(players_of(block)[0]).1;
        let is_single = |block: usize| players_of(block).len() == 1;
        blocks.sort_by(|&a, &b| {
            is_single(a).cmp(&is_single(b)).then(strength(b).total_cmp(&strength(a)))
        });
        let mut pool = Self { blocks: Vec::new(), players: Vec::new(), ranges: Vec::new() };
        for block in blocks {
            let first = pool.players.len();
            pool.players.extend(players_of(block));
            pool.blocks.push((block, (first..pool.players.len()).map(|bit| 1 << bit).sum()));
        }
        pool.ranges = pool.players.iter().map(|&player| puzzle.rating_range(player)).collect();
        Some(pool)
    }

    pub(super) fn everyone(&self) -> u128 {
        self.blocks.iter().map(|(_, bits)| bits).sum()
    }

    /// The lowest and highest sum of these players' ratings.
    pub(super) fn sums(&self, players: u128) -> (Points, Points) {
        bits(players).map(|bit| self.ranges[bit]).fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1))
    }
}

impl Details {
    pub(super) fn profile(&self, line_up: &LineUp) -> &[f64] {
        &self.profiles[line_up.id as usize * self.width..][..self.width]
    }

    pub(super) fn posts(&self, pool: &Pool, line_up: &LineUp) -> impl Iterator<Item = Post> {
        let roles = &self.roles[line_up.id as usize * self.size..];
        let post =
            |(bit, &role): (usize, &u8)| Post { player: pool.players[bit], role: role.into() };
        bits(line_up.players).zip(roles).map(post)
    }
}

/// The line-ups in order of their means. `None` if there are too many, or the budget runs out.
pub(super) fn list(
    puzzle: &Puzzle,
    pool: &Pool,
    window: (Points, Points),
    budget: &mut StepBudget,
) -> Option<(Vec<LineUp>, Details)> {
    let (width, size) = (puzzle.objective.width(), puzzle.largest_team());
    let mut lister = Lister {
        puzzle,
        pool,
        reach: reach(pool, size),
        sums: (0.0, 0.0),
        team: Vec::new(),
        counts: vec![0; puzzle.quotas.len()],
        vacant: puzzle.seats.clone(),
        seatings: Details { width, size, profiles: Vec::new(), roles: Vec::new() },
        order: Vec::new(),
        line_ups: Vec::new(),
        details: Details { width, size, profiles: Vec::new(), roles: Vec::new() },
    };
    budget.spend(500 + 10 * pool.blocks.len() * size);
    for players in puzzle.smallest_team()..=size {
        let sum = |mean: Points| mean * size as f64 - puzzle.objective.empty_seats(players);
        lister.sums = (sum(window.0), sum(window.1));
        lister.gather(0, players, 0, (0.0, 0.0), budget)?;
    }
    let Lister { mut line_ups, details, .. } = lister;
    budget.spend(12 * line_ups.len()).then(|| {
        line_ups.sort_unstable_by(|a, b| a.mean.total_cmp(&b.mean).then(a.id.cmp(&b.id)));
        (line_ups, details)
    })
}

/// For each first block and head count, the lowest and highest sum from that block on.
fn reach(pool: &Pool, size: usize) -> Vec<Vec<(Points, Points)>> {
    let mut none = vec![(f64::INFINITY, f64::NEG_INFINITY); size + 1];
    none[0] = (0.0, 0.0);
    let mut reach = vec![none; pool.blocks.len() + 1];
    for (place, &(_, players)) in pool.blocks.iter().enumerate().rev() {
        let (count, (low, high)) = (players.count_ones() as usize, pool.sums(players));
        reach[place] = reach[place + 1].clone();
        for heads in count..=size {
            let (without, rest) = (reach[place][heads], reach[place + 1][heads - count]);
            reach[place][heads] = (without.0.min(rest.0 + low), without.1.max(rest.1 + high));
        }
    }
    reach
}

struct Lister<'a> {
    puzzle: &'a Puzzle,
    pool: &'a Pool,
    reach: Vec<Vec<(Points, Points)>>,
    /// The window, as sums.
    sums: (Points, Points),
    team: Vec<Post>,
    counts: Vec<usize>,
    vacant: Vec<usize>,
    /// The ways to seat the team in hand, and their order.
    seatings: Details,
    order: Vec<usize>,
    line_ups: Vec<LineUp>,
    details: Details,
}

impl Lister<'_> {
    /// Adds `wanted` more players from block `from` on, to those whose ratings sum to within `so_far`.
    fn gather(
        &mut self,
        from: usize,
        wanted: usize,
        players: u128,
        so_far: (Points, Points),
        budget: &mut StepBudget,
    ) -> Option<()> {
        if wanted == 0 {
            return self.seat_team(players, so_far, budget);
        }
        let (puzzle, pool) = (self.puzzle, self.pool);
        let (least, most) = (self.sums.0 - so_far.1, self.sums.1 - so_far.0);
        let mut looked = 0;
        for (place, &(block, block_bits)) in pool.blocks.iter().enumerate().skip(from) {
            looked += 1;
            let (lowest, highest) = self.reach[place][wanted];
            if highest < least || lowest > most {
                break;
            }
            let block = &puzzle.blocks[block];
            let Some(still_wanted) = wanted.checked_sub(block.players.len()) else { continue };
            let (low, high) = match block.players.len() {
                1 => pool.ranges[block_bits.trailing_zeros() as usize],
                _ => pool.sums(block_bits),
            };
            let rest = self.reach[place + 1][still_wanted];
            if high + rest.1 < least || low + rest.0 > most {
                continue;
            }
            block.quotas.iter().for_each(|&quota| self.counts[quota] += 1);
            if block.quotas.iter().all(|&quota| self.counts[quota] <= puzzle.quotas[quota].most) {
                let so_far = (so_far.0 + low, so_far.1 + high);
                self.gather(place + 1, still_wanted, players | block_bits, so_far, budget)?;
            }
            block.quotas.iter().for_each(|&quota| self.counts[quota] -= 1);
        }
        budget.spend(6 + 2 * looked).then_some(())
    }

    /// Lists the ways to seat these players. Of those that cost alike, only the best liked is kept.
    fn seat_team(
        &mut self,
        players: u128,
        sums: (Points, Points),
        budget: &mut StepBudget,
    ) -> Option<()> {
        budget.spend(10 + self.counts.len());
        if !self.puzzle.meets_quotas(&self.counts) {
            return Some(());
        }
        self.team.clear();
        self.team.extend(bits(players).map(|bit| Post { player: self.pool.players[bit], role: 0 }));
        self.seatings.profiles.clear();
        self.seatings.roles.clear();
        if self.vacant.len() == 1 {
            self.note_seating(budget)?;
        } else {
            self.seat_from(0, players, sums, budget)?;
        }

        let Self { seatings: Details { width, size, profiles, roles }, order, .. } = self;
        let profile = |seating: usize| &profiles[seating * *width..][..*width];
        order.clear();
        order.extend(0..profiles.len() / *width);
        if order.len() > 1 && !self.puzzle.objective.weighs_lanes {
            order.sort_by(|&a, &b| Objective::by_looks(profile(a), profile(b)));
            order.dedup_by(|a, b| Objective::looks_alike(profile(*a), profile(*b)));
        }
        for &seating in order.iter() {
            let id = self.line_ups.len() as u32;
            self.line_ups.push(LineUp { players, mean: profile(seating)[MEAN], id });
            self.details.profiles.extend(profile(seating));
            self.details.roles.extend(&roles[seating * *size..][..*size]);
        }
        (self.line_ups.len() * (6 + *width) <= MAX_LINE_UPS * 8).then_some(())
    }

    /// Gives roles to the `unseated`, who are the team from `place` on. The sum will be within `sums`.
    fn seat_from(
        &mut self,
        place: usize,
        unseated: u128,
        sums: (Points, Points),
        budget: &mut StepBudget,
    ) -> Option<()> {
        if unseated == 0 {
            return self.note_seating(budget);
        }
        let player = self.team[place].player;
        let (low, high) = self.pool.ranges[unseated.trailing_zeros() as usize];
        for role in roles_in(self.puzzle.accepts[player]) {
            if self.vacant[role] == 0 {
                continue;
            }
            let rating = self.puzzle.objective.rating(Post { player, role });
            let sums = (sums.0 + rating - low, sums.1 + rating - high);
            if sums.1 >= self.sums.0 && sums.0 <= self.sums.1 {
                self.team[place].role = role;
                self.vacant[role] -= 1;
                self.seat_from(place + 1, unseated & (unseated - 1), sums, budget)?;
                self.vacant[role] += 1;
            }
        }
        budget.spend(7).then_some(())
    }

    fn note_seating(&mut self, budget: &mut StepBudget) -> Option<()> {
        let Details { width, size, profiles, roles } = &mut self.seatings;
        self.puzzle.objective.profile(&self.team, profiles);
        roles.extend(self.team.iter().map(|post| post.role as u8));
        roles.resize(roles.len().next_multiple_of(*size), 0);
        (budget.spend(10 + *width * *size) && profiles.len() <= MAX_LINE_UPS).then_some(())
    }
}

/// The places of the set bits, lowest first.
#[inline]
pub(super) fn bits(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        bit
    })
}
