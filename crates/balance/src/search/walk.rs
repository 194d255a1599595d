//! Random small changes to teams that keep every rule of a single team.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::assignment::RoleAssignment;
use crate::post::{Post, Teams, roles_in};
use crate::puzzle::Puzzle;

/// The teams, and last the bench, whose roles mean nothing.
pub(super) struct Walk<'a> {
    puzzle: &'a Puzzle,
    sides: Teams,
    /// The sides that the last step changed, and what they were before it.
    changed: [usize; 2],
    before: [Vec<Post>; 2],
    /// The players who are leaving each of the two.
    leaving: [Vec<usize>; 2],
    counts: Vec<usize>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, teams: &Teams) -> Self {
        let benched = puzzle.bench(teams).into_iter().flat_map(|b| &puzzle.blocks[b].players);
        let mut sides = teams.clone();
        sides.push(benched.map(|&player| Post { player, role: 0 }).collect());
        let (before, leaving, counts) = Default::default();
        Self { puzzle, sides, changed: [0; 2], before, leaving, counts }
    }

    pub(super) fn teams(&self) -> &[Vec<Post>] {
        &self.sides[..self.puzzle.teams]
    }

    /// The teams that the last step changed.
    pub(super) fn changed(&self) -> impl Iterator<Item = usize> + use<> {
        let [a, b] = self.changed;
        [a].into_iter().chain((b != a && b < self.puzzle.teams).then_some(b))
    }

    /// Tries one change to the given team. If it says no, nothing has changed.
    pub(super) fn step(&mut self, team: usize, rng: &mut ChaCha8Rng) -> bool {
        let sides = self.puzzle.teams + usize::from(self.puzzle.sitters > 0);
        let changes_role = self.puzzle.seats.len() > 1 && rng.random_ratio(1, 5);
        let other = if changes_role { team } else { (team + rng.random_range(1..sides)) % sides };
        self.changed = [team, other];
        self.before[0].clone_from(&self.sides[team]);
        self.before[1].clone_from(&self.sides[other]);
        let is_made = if changes_role { self.change_role(team, rng) } else { self.trade(rng) };
        if !is_made {
            self.undo();
        }
        is_made
    }

    pub(super) fn undo(&mut self) {
        for (side, before) in self.changed.into_iter().zip(&mut self.before) {
            std::mem::swap(&mut self.sides[side], before);
        }
    }

    fn change_role(&mut self, team: usize, rng: &mut ChaCha8Rng) -> bool {
        let team = &mut self.sides[team];
        let Post { player, role } = team.swap_remove(rng.random_range(0..team.len()));
        let others = self.puzzle.accepts[player] & !(1 << role);
        others != 0 && seat(self.puzzle, team, player, any_of(others, rng), rng)
    }

    /// Trades a block or two for as many players, or for none where sizes may differ.
    fn trade(&mut self, rng: &mut ChaCha8Rng) -> bool {
        let puzzle = self.puzzle;
        let [team, other] = self.changed;
        self.leaving.iter_mut().for_each(Vec::clear);
        let may_shrink = other < puzzle.teams && self.sides[team].len() > self.sides[other].len();
        let surplus = usize::from(may_shrink && rng.random_ratio(1, 3));
        self.take_block(0, rng);
        if rng.random_ratio(1, 4) && !self.take_block(0, rng) {
            return false;
        }
        while self.leaving[0].len() != self.leaving[1].len() + surplus {
            let short = usize::from(self.leaving[0].len() > self.leaving[1].len() + surplus);
            if !self.take_block(short, rng) {
                return false;
            }
        }
        self.admit(team, 1, rng) && self.admit(other, 0, rng)
    }

    fn take_block(&mut self, which: usize, rng: &mut ChaCha8Rng) -> bool {
        let side = &mut self.sides[self.changed[which]];
        if side.is_empty() {
            return false;
        }
        let chosen = side.swap_remove(rng.random_range(0..side.len()));
        let players = &self.puzzle.block(chosen.player).players;
        if players.len() > 1 {
            side.retain(|post| !players.contains(&post.player));
        }
        self.leaving[which].extend(players);
        true
    }

    fn admit(&mut self, side: usize, from: usize, rng: &mut ChaCha8Rng) -> bool {
        let Self { puzzle, sides, leaving, counts, .. } = self;
        let (posts, mut newcomers) = (&mut sides[side], leaving[from].iter().copied());
        if side == puzzle.teams || puzzle.seats.len() == 1 {
            posts.extend(newcomers.clone().map(|player| Post { player, role: 0 }));
        } else if !newcomers.all(|p| seat(puzzle, posts, p, puzzle.accepts[p], rng)) {
            return false;
        }
        if side == puzzle.teams {
            return newcomers.all(|player| puzzle.block(player).may_sit);
        }
        puzzle.quotas.is_empty() || {
            puzzle.count_quotas(posts, counts);
            puzzle.meets_quotas(counts)
        }
    }
}

/// Seats a player in any of `roles` that has room, or else by moving teammates to other roles.
fn seat(
    puzzle: &Puzzle,
    team: &mut Vec<Post>,
    player: usize,
    roles: u32,
    rng: &mut ChaCha8Rng,
) -> bool {
    let has_room =
        |&role: &usize| team.iter().filter(|p| p.role == role).count() < puzzle.seats[role];
    let open: u32 = roles_in(roles).filter(has_room).map(|role| 1 << role).sum();
    if open != 0 {
        team.push(Post { player, role: any_of(open, rng).trailing_zeros() as usize });
        return true;
    }
    // Teammates are tried in order, so that order is made random.
    let first = rng.random_range(0..team.len());
    team.rotate_left(first);
    let mut assignment = RoleAssignment::new(puzzle.seats.iter().copied());
    team.iter().enumerate().for_each(|(place, post)| assignment.put(place, post.role));
    let choices = |place: usize| {
        let accepted = team.get(place).map_or(roles, |post| puzzle.accepts[post.player]);
        roles_in(accepted).map(|role| (role, 0.0))
    };
    if !assignment.add(team.len(), choices) {
        return false;
    }
    team.push(Post { player, role: 0 });
    for (place, post) in team.iter_mut().enumerate() {
        post.role = assignment.role_of(place).unwrap_or(post.role);
    }
    true
}

/// One of the set bits.
fn any_of(roles: u32, rng: &mut ChaCha8Rng) -> u32 {
    match roles.count_ones() as usize {
        1 => roles,
        count => roles_in(roles).nth(rng.random_range(0..count)).map_or(0, |role| 1 << role),
    }
}
