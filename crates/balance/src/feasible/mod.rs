//! Finds any teams that keep the rules, or proves that there are none.
//!
//! Only the blocks that a party or a quota binds are placed by backtracking. A matching of players to
//! seats looks after everyone else, and after the roles. A search that drags on starts again, with
//! the blocks that it stuck on placed first.

mod matching;

use std::cmp::Reverse;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::budget::StepBudget;
use crate::post::Teams;
use crate::puzzle::{Block, Puzzle};
use matching::Matching;

pub(crate) enum Feasibility {
    Found(Teams),
    Impossible,
    /// The budget ran out.
    Unknown,
}

pub(crate) fn find(puzzle: &Puzzle, budget: &mut StepBudget) -> Feasibility {
    // The caller has just built the puzzle, and that was work too.
    budget.spend(200 * puzzle.accepts.len());
    let Some(mut placer) = Placer::new(puzzle) else { return Feasibility::Impossible };
    let mut allowance = 50_000 + 100 * (puzzle.blocks.len() * puzzle.teams) as u64;
    loop {
        placer.choose_order();
        match budget.within(allowance, |budget| placer.place_from(0, budget)) {
            Feasibility::Unknown if budget.spend(0) => allowance += allowance / 2,
            feasibility => return feasibility,
        }
    }
}

struct Placer<'a> {
    puzzle: &'a Puzzle,
    matching: Matching<'a>,
    /// The blocks to place.
    order: Vec<usize>,
    dead_ends: Vec<u64>,
    /// The seats not yet promised in each team, and last on the bench.
    room: Vec<usize>,
    sizes: Vec<usize>,
    /// By team, then by quota.
    counts: Vec<Vec<usize>>,
    /// How many of each quota's group are still to be placed.
    unplaced: Vec<usize>,
    /// The team of each party, once for each of its blocks that is there.
    party_teams: Vec<Vec<usize>>,
    rng: ChaCha8Rng,
}

impl<'a> Placer<'a> {
    fn new(puzzle: &'a Puzzle) -> Option<Self> {
        let larger = puzzle.playing % puzzle.teams;
        let mut sizes: Vec<usize> = (0..puzzle.teams)
            .map(|team| puzzle.smallest_team() + usize::from(team < larger))
            .collect();
        let matching = Matching::new(puzzle, &sizes)?;
        sizes.push(puzzle.sitters);

        let mut party_sizes = vec![0; puzzle.accepts.len()];
        let mut unplaced = vec![0; puzzle.quotas.len()];
        for block in &puzzle.blocks {
            party_sizes[block.party] += block.players.len();
            block.quotas.iter().for_each(|&quota| unplaced[quota] += 1);
        }
        let overflows = (puzzle.quotas.iter().zip(&unplaced))
            .any(|(quota, &group)| group > quota.most * puzzle.teams + puzzle.sitters);
        let is_bound = |block: &Block| party_sizes[block.party] > 1 || !block.quotas.is_empty();
        (!overflows).then(|| Self {
            puzzle,
            matching,
            order: (0..puzzle.blocks.len()).filter(|&b| is_bound(&puzzle.blocks[b])).collect(),
            dead_ends: vec![0; puzzle.accepts.len()],
            room: sizes.clone(),
            sizes,
            counts: vec![vec![0; puzzle.quotas.len()]; puzzle.teams + 1],
            unplaced,
            party_teams: vec![Vec::new(); puzzle.accepts.len()],
            rng: ChaCha8Rng::seed_from_u64(0),
        })
    }

    /// The hardest blocks first, and otherwise a new order at each start.
    fn choose_order(&mut self) {
        let Self { puzzle, order, dead_ends, rng, .. } = self;
        order.shuffle(rng);
        order.sort_by_key(|&block| {
            let Block { players, quotas, party, .. } = &puzzle.blocks[block];
            let choices = puzzle.accepts[players[0]].count_ones();
            (Reverse((dead_ends[*party], players.len(), quotas.len())), choices)
        });
    }

    fn place_from(&mut self, depth: usize, budget: &mut StepBudget) -> Feasibility {
        let puzzle = self.puzzle;
        let Some(&next) = self.order.get(depth) else {
            let teams = self.matching.teams();
            budget.spend(10 * puzzle.playing);
            return if puzzle.shares_evenly(&teams) {
                Feasibility::Found(teams)
            } else {
                Feasibility::Impossible
            };
        };
        let block = &puzzle.blocks[next];
        let work = 50 + (10 + puzzle.quotas.len()) * puzzle.teams;
        if !budget.spend(work + std::mem::take(&mut self.matching.work)) {
            return Feasibility::Unknown;
        }
        if !self.parties_fit(depth) {
            return Feasibility::Impossible;
        }
        let mut is_dead_end = true;
        for team in self.teams_for(block) {
            self.enter(block, team);
            let is_possible = self.quotas_can_be_met(block, team)
                && block.players.iter().all(|&player| self.matching.confine(player, team));
            let feasibility = is_possible.then(|| self.place_from(depth + 1, budget));
            self.leave(block, team);
            match feasibility {
                None => {}
                Some(Feasibility::Impossible) => is_dead_end = false,
                Some(feasibility) => return feasibility,
            }
        }
        self.dead_ends[block.party] += u64::from(is_dead_end);
        Feasibility::Impossible
    }

    /// The teams that have room, those with the fewest of the block's kind first, and then the bench.
    fn teams_for(&mut self, block: &Block) -> Vec<usize> {
        let bench = self.puzzle.teams;
        let party_team = self.party_teams[block.party].first();
        let is_empty = |team: usize| self.room[team] == self.sizes[team];
        let is_like_the_last = |team| {
            team > 0
                && is_empty(team)
                && is_empty(team - 1)
                && self.room[team] == self.room[team - 1]
        };
        let mut teams: Vec<usize> = (0..bench)
            .filter(|&team| party_team.is_none_or(|&theirs| theirs == team))
            .filter(|&team| !is_like_the_last(team))
            .chain(block.may_sit.then_some(bench))
            .filter(|&team| self.room[team] >= block.players.len())
            .collect();
        teams.sort_by_cached_key(|&team| {
            let kin: usize = block.quotas.iter().map(|&quota| self.counts[team][quota]).sum();
            (team == bench, kin, Reverse(self.room[team]), self.rng.random::<u16>())
        });
        teams
    }

    fn enter(&mut self, block: &Block, team: usize) {
        self.room[team] -= block.players.len();
        for &quota in &block.quotas {
            self.counts[team][quota] += 1;
            self.unplaced[quota] -= 1;
        }
        if team < self.puzzle.teams {
            self.party_teams[block.party].push(team);
        }
    }

    fn leave(&mut self, block: &Block, team: usize) {
        block.players.iter().for_each(|&player| self.matching.release(player));
        self.room[team] += block.players.len();
        for &quota in &block.quotas {
            self.counts[team][quota] -= 1;
            self.unplaced[quota] += 1;
        }
        if team < self.puzzle.teams {
            self.party_teams[block.party].pop();
        }
    }

    fn quotas_can_be_met(&self, block: &Block, team: usize) -> bool {
        let Puzzle { quotas, teams, .. } = self.puzzle;
        let lack = |team: usize, quota: usize| {
            quotas[quota].least.saturating_sub(self.counts[team][quota])
        };
        let are_enough_left = block.quotas.iter().all(|&quota| {
            quotas[quota].least == 0
                || (0..*teams).map(|team| lack(team, quota)).sum::<usize>() <= self.unplaced[quota]
        });
        if team == *teams {
            return are_enough_left;
        }
        // Nobody has two grades, so the seats that grades still need add up.
        let grades = (0..quotas.len()).filter(|&quota| quotas[quota].is_grade);
        are_enough_left
            && block.quotas.iter().all(|&quota| self.counts[team][quota] <= quotas[quota].most)
            && grades.map(|quota| lack(team, quota)).sum::<usize>() <= self.room[team]
            && (0..quotas.len()).all(|quota| lack(team, quota) <= self.room[team])
    }

    /// Whether the room that is left has as many runs of seats as the blocks need, by the next's size.
    fn parties_fit(&self, depth: usize) -> bool {
        let size = |&block: &usize| self.puzzle.blocks[block].players.len();
        let run = size(&self.order[depth]);
        run == 1 || {
            let needed: usize = self.order[depth..].iter().map(|block| size(block) / run).sum();
            needed <= self.room.iter().map(|room| room / run).sum()
        }
    }
}
