//! Keeps every player matched to a seat, while the search narrows down which team each may join.

use std::cell::Cell;

use crate::assignment::RoleAssignment;
use crate::post::{Post, Teams, roles_in};
use crate::puzzle::Puzzle;

/// A slot is one role of one team, or the bench. Stand-ins, numbered after the players, take up the
/// seats that a short team leaves empty.
pub(super) struct Matching<'a> {
    puzzle: &'a Puzzle,
    /// The team that each is confined to. The bench counts as the team after the last.
    confined: Vec<Option<usize>>,
    assignment: RoleAssignment,
    /// Slots looked at since the caller last took the count.
    pub(super) work: usize,
}

impl<'a> Matching<'a> {
    /// Seats everyone in teams of these sizes, if the roles allow it.
    pub(super) fn new(puzzle: &'a Puzzle, sizes: &[usize]) -> Option<Self> {
        let players = puzzle.accepts.len();
        let seats: usize = puzzle.seats.iter().sum();
        let mut confined = vec![None; players];
        for (team, size) in sizes.iter().enumerate() {
            confined.extend(std::iter::repeat_n(Some(team), seats - size));
        }
        let everyone = confined.len();
        let slots = (0..puzzle.teams).flat_map(|_| puzzle.seats.iter().copied());
        let assignment = RoleAssignment::new(slots.chain([puzzle.sitters]));
        let mut matching = Self { puzzle, confined, assignment, work: 0 };
        let present = puzzle.blocks.iter().flat_map(|block| block.players.iter().copied());
        (players..everyone).chain(present).all(|player| matching.seat(player)).then_some(matching)
    }

    /// Confines a player to a team, unless that leaves someone without a seat.
    pub(super) fn confine(&mut self, player: usize, team: usize) -> bool {
        self.confined[player] = Some(team);
        self.assignment.remove(player);
        let is_seated = self.seat(player);
        if !is_seated {
            self.release(player);
            self.seat(player);
        }
        is_seated
    }

    pub(super) fn release(&mut self, player: usize) {
        self.confined[player] = None;
    }

    pub(super) fn teams(&self) -> Teams {
        let roles = self.puzzle.seats.len();
        let mut teams = vec![Vec::new(); self.puzzle.teams + 1];
        for player in 0..self.puzzle.accepts.len() {
            if let Some(slot) = self.assignment.role_of(player) {
                teams[slot / roles].push(Post { player, role: slot % roles });
            }
        }
        teams.truncate(self.puzzle.teams);
        teams
    }

    fn seat(&mut self, player: usize) -> bool {
        let work = Cell::new(0);
        let is_seated = self.assignment.add(player, |anyone| {
            work.update(|work| work + 10);
            let slots = slots_of(self.puzzle, anyone, self.confined[anyone]);
            slots.inspect(|_| work.update(|work| work + 2)).map(|slot| (slot, 0.0))
        });
        self.work += work.get();
        is_seated
    }
}

fn slots_of(
    puzzle: &Puzzle,
    player: usize,
    confined: Option<usize>,
) -> impl Iterator<Item = usize> + use<> {
    let (teams, roles) = (puzzle.teams, puzzle.seats.len());
    let accepted = puzzle.accepts.get(player).copied().unwrap_or(u32::MAX >> (32 - roles));
    let (open_teams, may_sit) = match confined {
        Some(team) => (team..(team + 1).min(teams), team == teams),
        None => (0..teams, puzzle.block(player).may_sit),
    };
    open_teams
        .flat_map(move |team| roles_in(accepted).map(move |role| team * roles + role))
        .chain(may_sit.then_some(teams * roles))
}
