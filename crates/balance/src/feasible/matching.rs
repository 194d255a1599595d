//! Keeps every player matched to a seat, while the search narrows down which team each may join.

use crate::puzzle::{Post, Puzzle, Teams, roles_in};

/// A slot is one role of one team, or the bench. Stand-ins, numbered after the players, take up the
/// seats that a short team leaves empty.
pub(super) struct Matching<'a> {
    puzzle: &'a Puzzle,
    /// The team that each is confined to. The bench counts as the team after the last.
    confined: Vec<Option<usize>>,
    slot_of: Vec<Option<usize>>,
    holders: Vec<Vec<usize>>,
    visited: Vec<u64>,
    visit: u64,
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
        let (everyone, slots) = (confined.len(), puzzle.teams * puzzle.seats.len() + 1);
        let mut matching = Self {
            puzzle,
            confined,
            slot_of: vec![None; everyone],
            holders: vec![Vec::new(); slots],
            visited: vec![0; slots],
            visit: 0,
            work: 0,
        };
        let present = puzzle.blocks.iter().flat_map(|block| block.players.iter().copied());
        (players..everyone).chain(present).all(|player| matching.seat(player)).then_some(matching)
    }

    /// Confines a player to a team, unless that leaves someone without a seat.
    pub(super) fn confine(&mut self, player: usize, team: usize) -> bool {
        self.confined[player] = Some(team);
        if let Some(slot) = self.slot_of[player].take() {
            self.holders[slot].retain(|&holder| holder != player);
        }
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
        for (player, slot) in self.slot_of.iter().take(self.puzzle.accepts.len()).enumerate() {
            if let Some(slot) = slot {
                teams[slot / roles].push(Post { player, role: slot % roles });
            }
        }
        teams.truncate(self.puzzle.teams);
        teams
    }

    fn seat(&mut self, player: usize) -> bool {
        self.visit += 1;
        self.augment(player)
    }

    /// Finds the player a slot, moving others along if need be (Kuhn's algorithm).
    fn augment(&mut self, player: usize) -> bool {
        let mut looked = 0;
        let free = self.slots(player).inspect(|_| looked += 1).find(|&slot| self.has_room(slot));
        self.work += 10 + 2 * looked;
        if let Some(slot) = free {
            self.holders[slot].push(player);
            self.slot_of[player] = Some(slot);
            return true;
        }
        for slot in self.slots(player) {
            if std::mem::replace(&mut self.visited[slot], self.visit) == self.visit {
                continue;
            }
            for place in 0..self.holders[slot].len() {
                if self.augment(self.holders[slot][place]) {
                    self.holders[slot][place] = player;
                    self.slot_of[player] = Some(slot);
                    return true;
                }
            }
        }
        false
    }

    fn slots(&self, player: usize) -> impl Iterator<Item = usize> + use<> {
        let Puzzle { teams, accepts, .. } = self.puzzle;
        let roles = self.puzzle.seats.len();
        let accepted = accepts.get(player).copied().unwrap_or(u32::MAX >> (32 - roles));
        let (open_teams, may_sit) = match self.confined[player] {
            Some(team) => (team..(team + 1).min(*teams), team == *teams),
            None => (0..*teams, self.puzzle.block(player).may_sit),
        };
        open_teams
            .flat_map(move |team| roles_in(accepted).map(move |role| team * roles + role))
            .chain(may_sit.then_some(teams * roles))
    }

    fn has_room(&self, slot: usize) -> bool {
        let Puzzle { seats, sitters, .. } = self.puzzle;
        let is_bench = slot + 1 == self.holders.len();
        self.holders[slot].len() < if is_bench { *sitters } else { seats[slot % seats.len()] }
    }
}
