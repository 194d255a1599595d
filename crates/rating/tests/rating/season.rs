//! Synthetic histories of any shape, from players whose skills are known.

use evenmatch_terms::{
    MatchId, MatchResult, Name, PlayedMatch, PlayerId, PlayerResult, TeamResult,
};
use rand::seq::index;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::club::day_number;

const ROLES: [&str; 2] = ["carry", "support"];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Season {
    pub(crate) matches: usize,
    pub(crate) players: usize,
    pub(crate) teams: usize,
    pub(crate) team_size: usize,
    /// How far skills spread. Each team's luck is 200.
    pub(crate) spread: f64,
    /// Performances are rounded to this many points, so a coarse grain makes many draws.
    pub(crate) grain: f64,
    pub(crate) has_times: bool,
    pub(crate) has_scores_and_stats: bool,
    /// With a bonus, half of all teams are one party.
    pub(crate) party_bonus: Option<f64>,
    /// With weights, seats take turns at the two roles.
    pub(crate) role_weights: Option<[f64; 2]>,
}

pub(crate) const DUELS: Season = Season {
    matches: 1000,
    players: 60,
    teams: 2,
    team_size: 1,
    spread: 300.0,
    grain: 1.0,
    has_times: true,
    has_scores_and_stats: false,
    party_bonus: None,
    role_weights: None,
};

fn noise(random: &mut ChaCha8Rng, size: f64) -> f64 {
    size * random.sample::<f64, _>(StandardNormal)
}

impl Season {
    pub(crate) fn played(self, seed: u64) -> Vec<PlayedMatch> {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let skills: Vec<f64> = (0..self.players).map(|_| noise(random, self.spread)).collect();
        let play = |number: usize| {
            let seats = index::sample(random, self.players, self.teams * self.team_size).into_vec();
            let teams = seats.chunks(self.team_size).map(|own| self.team(own, &skills, random));
            let time = self.has_times.then(|| day_number(number as i64 / 10));
            let id = MatchId::numbered("m", number as u64);
            PlayedMatch::new(id, time, MatchResult::new(teams.collect()))
        };
        (0..self.matches).map(play).collect()
    }

    fn team(self, members: &[usize], skills: &[f64], random: &mut ChaCha8Rng) -> TeamResult {
        let bonus = self.party_bonus.filter(|_| random.random());
        let mut performance = noise(random, 200.0) + bonus.unwrap_or_default();
        let seat = |(seat, member): (usize, &usize)| {
            let weight = self.role_weights.map_or(1.0, |weights| weights[seat % 2]);
            performance += weight * skills[*member] / members.len() as f64;
            let mut player = PlayerResult::new(PlayerId::numbered("p", *member as u64));
            player.party = bonus.map(|_| Name::literal("friends"));
            player.role = self.role_weights.map(|_| Name::literal(ROLES[seat % 2]));
            if self.has_scores_and_stats {
                let kills = 20.0 + (skills[*member] + noise(random, 300.0)) / 100.0;
                player.stats.insert(Name::literal("kills"), kills);
            }
            player
        };
        let players = members.iter().enumerate().map(seat).collect();
        let score = ((5000.0 + performance) / self.grain).round();
        let mut team = TeamResult::new((10_000.0 - score) as u32, players);
        team.score = self.has_scores_and_stats.then_some(score);
        team
    }
}
