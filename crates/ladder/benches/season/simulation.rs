//! One season of players whose true skill is known: 1500 ± 300, with outcomes by the Elo curve.

use evenmatch_ladder::{Ladder, LadderConfig, QueueBonuses};
use evenmatch_terms::{MatchResult, PlayerId, PlayerResult, Points, Span, TeamResult, Time};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

/// Players meet those who are rated about this near, as in a busy queue.
const MATCHING_NOISE: Points = 50.0;

#[derive(Clone, Copy)]
pub(crate) struct Season {
    pub(crate) players: usize,
    pub(crate) team_size: usize,
    /// Each player has one game a day.
    pub(crate) games: i64,
    pub(crate) seed: u64,
}

pub(crate) struct Outcome {
    /// Each tier's share of the players, and the share that it should hold.
    pub(crate) shares: Vec<(f64, f64)>,
    /// Spearman's correlation of visible rank with true skill.
    pub(crate) correlation: f64,
}

struct Player {
    id: PlayerId,
    skill: Points,
}

impl Season {
    pub(crate) fn play(self, config: &LadderConfig) -> Outcome {
        let mut dice = ChaCha8Rng::seed_from_u64(self.seed);
        let player = |number| Player {
            id: PlayerId::numbered("p", number as u64),
            skill: 1500.0 + 300.0 * dice.sample::<f64, _>(StandardNormal),
        };
        let players: Vec<Player> = (0..self.players).map(player).collect();
        let mut ladder = Ladder::new(config, Time::ZERO).quiet(true);
        for day in 0..self.games {
            let now = Time::ZERO + Span::from_days(day);
            for lobby in queue_up(&players, &ladder, &mut dice).chunks_exact(2 * self.team_size) {
                ladder.record(&contest(lobby, &mut dice), now, &QueueBonuses::default());
            }
            ladder.upkeep(now);
        }
        let census = ladder.census();
        let share = |heads: u64| heads as f64 / census.ranked() as f64;
        let points = |player: &Player| {
            ladder.standing(&player.id).and_then(|row| row.total()).map_or(-1.0, f64::from)
        };
        Outcome {
            shares: census.tiers.iter().map(|tier| (share(tier.players), tier.target)).collect(),
            correlation: correlation(
                &places(players.iter().map(points).collect()),
                &places(players.iter().map(|player| player.skill).collect()),
            ),
        }
    }
}

impl Outcome {
    /// How far the worst tier is from its share, as a part of that share.
    pub(crate) fn worst_miss(&self) -> f64 {
        self.shares.iter().map(|(share, target)| (share / target - 1.0).abs()).fold(0.0, f64::max)
    }
}

fn queue_up<'a>(players: &'a [Player], ladder: &Ladder, dice: &mut ChaCha8Rng) -> Vec<&'a Player> {
    let seen_as = |player: &'a Player| {
        let rating = ladder.standing(&player.id).map_or(1500.0, |row| row.skill().rating());
        (rating + MATCHING_NOISE * dice.sample::<f64, _>(StandardNormal), player)
    };
    let mut queue: Vec<_> = players.iter().map(seen_as).collect();
    queue.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    queue.into_iter().map(|(_, player)| player).collect()
}

/// Teams are picked A, B, B, A, and each is as strong as its mean.
fn contest(lobby: &[&Player], dice: &mut ChaCha8Rng) -> MatchResult {
    let (mut teams, mut strengths) = ([Vec::new(), Vec::new()], [0.0; 2]);
    for (pick, player) in lobby.iter().enumerate() {
        let side = pick.div_ceil(2) % 2;
        teams[side].push(PlayerResult::new(player.id.clone()));
        strengths[side] += 2.0 * player.skill / lobby.len() as f64;
    }
    let chance = 1.0 / (1.0 + 10f64.powf((strengths[1] - strengths[0]) / 400.0));
    let ranks = if dice.random_bool(chance) { [1, 2] } else { [2, 1] };
    MatchResult::new(
        ranks.into_iter().zip(teams).map(|(rank, team)| TeamResult::new(rank, team)).collect(),
    )
}

/// Each value's place among all of them. Ties share the mean of their places.
fn places(values: Vec<f64>) -> Vec<f64> {
    let mut sorted = values.clone();
    sorted.sort_unstable_by(f64::total_cmp);
    let place = |value: &f64| {
        let under = sorted.partition_point(|other| other < value);
        (under + sorted.partition_point(|other| other <= value)) as f64 / 2.0
    };
    values.iter().map(place).collect()
}

fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let middle = a.len() as f64 / 2.0;
    let product = |a: &[f64], b: &[f64]| -> f64 {
        a.iter().zip(b).map(|(a, b)| (a - middle) * (b - middle)).sum()
    };
    product(a, b) / (product(a, a) * product(b, b)).sqrt()
}
