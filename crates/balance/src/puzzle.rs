//! A request in the form that the searches use: numbers in place of names, and three kinds of rule.
//!
//! Players who stay together are one *block*. Keeping apart, and sharing out a grade, are both
//! *quotas* on how many of a group a team holds. A pin is both: those pinned to one team are a
//! block, and a team holds at most one such block. That leaves the teams interchangeable, and they
//! get their numbers at the very end.

use evenmatch_terms::Points;

use crate::cost::Objective;
use crate::post::{Post, roles_in};
use crate::rule::Binding;
use crate::{Request, RuleKind};

/// Whether a player sits out this round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BenchState {
    Plays,
    MaySit,
    Sits,
}

#[derive(Clone, Debug)]
pub(crate) struct Attendance {
    pub(crate) turns: Vec<BenchState>,
    /// Whether one of a party may sit while the others play. Only `feasible` can work with that.
    pub(crate) parts_parties: bool,
}

#[derive(Debug)]
pub(crate) struct Block {
    pub(crate) players: Vec<usize>,
    pub(crate) may_sit: bool,
    /// The quotas that it counts towards, once for each player who does.
    pub(crate) quotas: Vec<usize>,
    /// Blocks of one party are in one team, unless they sit.
    pub(crate) party: usize,
}

#[derive(Debug)]
pub(crate) struct Quota {
    pub(crate) least: usize,
    pub(crate) most: usize,
    pub(crate) is_grade: bool,
}

#[derive(Debug)]
pub(crate) struct Puzzle {
    pub(crate) teams: usize,
    pub(crate) playing: usize,
    /// How many of the blocks' players sit out.
    pub(crate) sitters: usize,
    /// Each role's seats in one team.
    pub(crate) seats: Vec<usize>,
    /// Each player's roles, one bit a role.
    pub(crate) accepts: Vec<u32>,
    pub(crate) blocks: Vec<Block>,
    /// Each player's block. It means nothing for those who are known to sit.
    pub(crate) block_of: Vec<usize>,
    pub(crate) quotas: Vec<Quota>,
    pub(crate) objective: Objective,
}

impl Attendance {
    /// Anyone may take the bench.
    pub(crate) fn open(request: &Request) -> Self {
        let has_bench = request.playing() < request.players.len();
        let turn = if has_bench { BenchState::MaySit } else { BenchState::Plays };
        Self { turns: vec![turn; request.players.len()], parts_parties: has_bench }
    }
}

impl Puzzle {
    pub(crate) fn new(request: &Request, rules: &[Binding], attendance: &Attendance) -> Self {
        let roles = request.distinct_roles();
        let playing = request.playing();
        let seats = match roles.len() {
            0 => vec![playing.div_ceil(request.teams)],
            _ => roles
                .iter()
                .map(|role| request.roles.iter().filter(|seat| seat == role).count())
                .collect(),
        };
        let mut accepts = vec![u32::MAX >> (32 - seats.len()); request.players.len()];
        for Binding { rule, members } in of_kind(rules, RuleKind::Roles) {
            let accepted = (0..roles.len()).filter(|&role| rule.roles.contains(roles[role]));
            accepts[members[0]] = accepted.map(|role| 1 << role).sum();
        }
        let present = attendance.turns.iter().filter(|turn| **turn != BenchState::Sits).count();
        let mut puzzle = Self {
            teams: request.teams,
            playing,
            sitters: present - playing,
            seats,
            objective: Objective::new(request, &accepts),
            accepts,
            blocks: Vec::new(),
            block_of: vec![0; request.players.len()],
            quotas: Vec::new(),
        };
        puzzle.form_blocks(rules, attendance);
        puzzle.set_quotas(rules, attendance);
        puzzle
    }

    pub(crate) fn smallest_team(&self) -> usize {
        self.playing / self.teams
    }

    pub(crate) fn largest_team(&self) -> usize {
        self.playing.div_ceil(self.teams)
    }

    pub(crate) fn block(&self, player: usize) -> &Block {
        &self.blocks[self.block_of[player]]
    }

    /// A player's lowest and highest rating in the roles that they accept.
    pub(crate) fn rating_range(&self, player: usize) -> (Points, Points) {
        roles_in(self.accepts[player])
            .map(|role| self.objective.rating(Post { player, role }))
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), r| (low.min(r), high.max(r)))
    }

    /// The blocks of a team, each once.
    pub(crate) fn blocks_in<'a>(&'a self, team: &'a [Post]) -> impl Iterator<Item = usize> + 'a {
        let leads = |post: &&Post| self.block(post.player).players[0] == post.player;
        team.iter().filter(leads).map(|post| self.block_of[post.player])
    }

    /// The blocks that are in no team.
    pub(crate) fn bench(&self, teams: &[Vec<Post>]) -> Vec<usize> {
        let mut sits = vec![true; self.blocks.len()];
        teams.iter().flatten().for_each(|post| sits[self.block_of[post.player]] = false);
        (0..self.blocks.len()).filter(|&block| sits[block]).collect()
    }

    /// Fills `counts` with how many of each quota's group the team holds.
    pub(crate) fn count_quotas(&self, team: &[Post], counts: &mut Vec<usize>) {
        counts.clear();
        counts.resize(self.quotas.len(), 0);
        for block in self.blocks_in(team) {
            self.blocks[block].quotas.iter().for_each(|&quota| counts[quota] += 1);
        }
    }

    pub(crate) fn meets_quotas(&self, counts: &[usize]) -> bool {
        self.quotas.iter().zip(counts).all(|(quota, n)| (quota.least..=quota.most).contains(n))
    }

    /// Whether teams that each meet the quotas are also within one of each other. They can differ by
    /// more only when the bench decides how many of a grade play.
    pub(crate) fn shares_evenly(&self, teams: &[Vec<Post>]) -> bool {
        let mut loose = (0..).zip(&self.quotas).filter(|(_, quota)| quota.most > quota.least + 1);
        loose.all(|(quota, _)| {
            let count = |team: &Vec<Post>| {
                let quotas = self.blocks_in(team).flat_map(|block| &self.blocks[block].quotas);
                quotas.filter(|&&counted| counted == quota).count()
            };
            is_within_one(teams.iter().map(count))
        })
    }

    fn form_blocks(&mut self, rules: &[Binding], attendance: &Attendance) {
        let parties = parties(rules, attendance.turns.len(), self.teams);
        let mut turns = attendance.turns.clone();
        of_kind(rules, RuleKind::Team).for_each(|pin| turns[pin.members[0]] = BenchState::Plays);
        let mut block_of_party = vec![None; turns.len()];
        for (player, &turn) in
            turns.iter().enumerate().filter(|(_, turn)| **turn != BenchState::Sits)
        {
            let party = parties[player];
            let shared = block_of_party[party].filter(|_| !attendance.parts_parties);
            let block = shared.unwrap_or(self.blocks.len());
            if shared.is_none() {
                let may_sit = self.sitters > 0;
                self.blocks.push(Block { players: Vec::new(), may_sit, quotas: Vec::new(), party });
            }
            self.blocks[block].players.push(player);
            self.blocks[block].may_sit &= turn == BenchState::MaySit;
            block_of_party[party] = Some(block);
            self.block_of[player] = block;
        }
    }

    fn set_quotas(&mut self, rules: &[Binding], attendance: &Attendance) {
        let one_each = || Quota { least: 0, most: 1, is_grade: false };
        for Binding { rule, members } in rules {
            let mut members = members.clone();
            members.retain(|&member| attendance.turns[member] != BenchState::Sits);
            let quota = match rule.kind {
                RuleKind::Apart => one_each(),
                RuleKind::Grade | RuleKind::Unranked => {
                    let may_sit = members.iter().filter(|&&m| self.block(m).may_sit).count();
                    Quota {
                        least: (members.len() - may_sit.min(self.sitters)) / self.teams,
                        most: members.len().div_ceil(self.teams),
                        is_grade: rule.kind == RuleKind::Grade,
                    }
                }
                RuleKind::Together | RuleKind::Team | RuleKind::Roles => continue,
            };
            self.add_quota(quota, &members);
        }
        let one_of_each_pin: Vec<usize> =
            pins(rules, self.teams).iter().filter_map(|pinned| pinned.first().copied()).collect();
        self.add_quota(one_each(), &one_of_each_pin);
    }

    fn add_quota(&mut self, quota: Quota, members: &[usize]) {
        if members.len() > 1 {
            for &member in members {
                self.blocks[self.block_of[member]].quotas.push(self.quotas.len());
            }
            self.quotas.push(quota);
        }
    }
}

pub(crate) fn is_within_one(counts: impl Iterator<Item = usize>) -> bool {
    let (least, most) = counts.fold((usize::MAX, 0), |(low, high), n| (low.min(n), high.max(n)));
    most.saturating_sub(least) <= 1
}

fn of_kind(rules: &[Binding], kind: RuleKind) -> impl Iterator<Item = &Binding> {
    rules.iter().filter(move |binding| binding.rule.kind == kind)
}

/// Who is pinned to each team.
fn pins(rules: &[Binding], teams: usize) -> Vec<Vec<usize>> {
    let mut pinned = vec![Vec::new(); teams];
    for Binding { rule, members } in rules {
        if let Some(team) = rule.team {
            pinned[team - 1].extend(members);
        }
    }
    pinned
}

/// For each player, the first player whom a chain of parties and pins ties them to.
fn parties(rules: &[Binding], players: usize, teams: usize) -> Vec<usize> {
    let pins = pins(rules, teams);
    let mut leader: Vec<usize> = (0..players).collect();
    let root = |leader: &[usize], mut player: usize| {
        while leader[player] != player {
            player = leader[player];
        }
        player
    };
    for group in of_kind(rules, RuleKind::Together).map(|party| &party.members).chain(&pins) {
        for pair in group.windows(2) {
            let (a, b) = (root(&leader, pair[0]), root(&leader, pair[1]));
            leader[a.max(b)] = a.min(b);
        }
    }
    (0..players).map(|player| root(&leader, player)).collect()
}
