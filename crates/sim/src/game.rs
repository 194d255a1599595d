//! Plays a match by the players' true skill, which the matcher never sees.

use std::collections::BTreeMap;
use std::f64::consts::LN_10;

use evenmatch_engine::{PlayerReport, ResultRequest};
use evenmatch_matcher::{Match, Seat};
use evenmatch_terms::{Name, Points};

use crate::population::{Population, Results};
use crate::random::{Purpose, Random};

/// The deviation of one team's performance, as a share of `skill.luck`. With it, the normal curve
/// of two teams' difference stays within a percentage point of Elo's logistic one.
const TEAM_NOISE: f64 = 1.702 / LN_10 / std::f64::consts::SQRT_2;
/// The deviation of one player's performance, likewise. The rest of a team's is shared.
const PLAYER_NOISE: f64 = 0.425;
/// A player whose performance leads by this share of `skill.luck` gets e times the kills.
const LEAD_FOR_E_TIMES: f64 = 1.75;
/// How far a stat strays from the performance, as the deviation of its logarithm.
const STAT_NOISE: f64 = 0.3;
const USUAL_KILLS: f64 = 8.0;
const WINNING_SCORE: f64 = 13.0;

/// Decides matches. The same seed and the same calls give the same results.
pub struct Game {
    luck: Points,
    results: Results,
    random: Random,
}

/// How one team fared.
#[derive(Clone, Debug, PartialEq)]
pub struct TeamOutcome {
    /// Its place, from 1.
    pub rank: u32,
    /// The rounds that it won. The winner has 13.
    pub score: f64,
    /// Each player's kills and deaths.
    pub stats: Vec<BTreeMap<Name, f64>>,
}

impl Game {
    /// A game with as much luck in it as the population says.
    pub fn new(population: &Population, seed: u64) -> Self {
        let (luck, results) = (population.skill.luck, population.conduct.results);
        Self { luck, results, random: Random::new(seed, Purpose::Results) }
    }

    /// Plays a match between teams whose players have these true skills.
    pub fn play(&mut self, teams: &[Vec<Points>]) -> Vec<TeamOutcome> {
        let performances: Vec<Vec<Points>> = teams.iter().map(|team| self.perform(team)).collect();
        let strengths: Vec<Points> = performances.iter().map(|team| mean(team)).collect();
        let (par, best) = (mean(&strengths), strengths.iter().copied().fold(f64::MIN, f64::max));
        let outcome = |(team, own): (&Vec<Points>, &Points)| TeamOutcome {
            rank: 1 + strengths.iter().filter(|other| *other > own).count() as u32,
            score: (WINNING_SCORE * libm::exp((own - best) / self.luck)).floor(),
            stats: team.iter().map(|performance| self.stats(performance - par)).collect(),
        };
        performances.iter().zip(&strengths).map(outcome).collect()
    }

    /// Plays a match whose seats have these true skills, and gives what the game reports of it.
    pub fn result(&mut self, line_up: &Match, skills: &[Vec<Points>]) -> ResultRequest {
        let outcomes = self.play(skills);
        let scores = outcomes.iter().map(|team| team.score);
        let mut result = ResultRequest {
            ranks: Some(outcomes.iter().map(|team| team.rank).collect()),
            scores: (self.results != Results::Ranks).then(|| scores.collect()),
            ..ResultRequest::default()
        };
        if self.results == Results::Stats {
            let stats = outcomes.into_iter().flat_map(|team| team.stats);
            let report = |(seat, stats): (&Seat, _)| PlayerReport {
                stats,
                ..PlayerReport::new(seat.id.clone())
            };
            result.players = line_up.seats().zip(stats).map(report).collect();
        }
        result
    }

    /// The true chance that a team beats one that is weaker by this gap.
    pub(crate) fn win_chance(&self, gap: Points) -> f64 {
        1.0 / (1.0 + libm::exp(-gap * LN_10 / self.luck))
    }

    fn perform(&mut self, skills: &[Points]) -> Vec<Points> {
        let of_players = PLAYER_NOISE.powi(2) / skills.len().max(1) as f64;
        let shared = self.random.normal(self.luck * (TEAM_NOISE.powi(2) - of_players).sqrt());
        skills
            .iter()
            .map(|skill| skill + shared + self.random.normal(self.luck * PLAYER_NOISE))
            .collect()
    }

    fn stats(&mut self, lead: Points) -> BTreeMap<Name, f64> {
        let lead = (lead / (LEAD_FOR_E_TIMES * self.luck)).clamp(-3.0, 3.0);
        let mut count =
            |lead: f64| (USUAL_KILLS * libm::exp(lead + self.random.normal(STAT_NOISE))).round();
        [(Name::literal("kills"), count(lead)), (Name::literal("deaths"), count(-lead))].into()
    }
}

pub(crate) fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len().max(1) as f64
}
