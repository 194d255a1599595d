//! Splits generated rosters of many shapes, and prints how near the bound each ends and how soon.
//!
//! `cargo bench -p evenmatch-balance -- [ROSTERS A SHAPE] [FIRST SEED] [PART OF A SHAPE'S NAME]`

use std::io::{self, Write};
use std::time::Instant;

use evenmatch_balance::{Hooks, NoSplit, Player, Request, split};
use evenmatch_terms::{Name, PlayerId};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const ROLES: [&str; 5] = ["top", "jungle", "mid", "adc", "support"];

/// Players, teams, and what else the roster has.
const SHAPES: &[(usize, usize, &str)] = &[
    (10, 2, "roles"),
    (10, 2, "roles weights"),
    (16, 4, "plain"),
    (20, 4, "roles"),
    (20, 4, "roles weights"),
    (23, 2, "plain"),
    (23, 4, "roles"),
    (30, 6, "parties"),
    (30, 6, "roles parties"),
    (33, 6, "plain"),
    (40, 8, "roles parties"),
    (40, 8, "tiers grades"),
    (50, 10, "parties"),
    (60, 12, "roles parties"),
    (60, 20, "plain"),
    (100, 2, "parties"),
    (100, 10, "plain"),
    (100, 20, "roles"),
    (100, 25, "plain"),
    (100, 25, "parties"),
    (200, 50, "plain"),
    (1000, 200, "roles parties"),
];

fn main() -> io::Result<()> {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|a| !a.starts_with("--")).collect();
    let number = |place: usize| arguments.get(place).and_then(|text| text.parse::<u64>().ok());
    let (rosters, first_seed) = (number(0).unwrap_or(10), number(1).unwrap_or(1));
    let mut out = io::stdout();
    writeln!(
        out,
        "| players | teams | roster | proven | mean cost | mean bound | median ms | most ms |"
    )?;
    writeln!(out, "|--:|--:|---|--:|--:|--:|--:|--:|")?;
    for &(players, teams, traits) in SHAPES {
        if arguments
            .get(2)
            .is_some_and(|part| !format!("{players}/{teams} {traits}").contains(part))
        {
            continue;
        }
        let (mut proven, mut cost, mut bound, mut millis) = (0, 0.0, 0.0, Vec::new());
        for seed in first_seed..first_seed + rosters {
            let request = roster(players, teams, traits, &mut ChaCha8Rng::seed_from_u64(seed));
            let started = Instant::now();
            let answer = split(&request, &Hooks::default());
            millis.push(started.elapsed().as_secs_f64() * 1000.0);
            match answer {
                Ok(split) => {
                    proven += usize::from(split.optimal);
                    cost += split.cost / rosters as f64;
                    bound += split.bound / rosters as f64;
                }
                Err(NoSplit::Impossible(_)) => proven += 1,
                Err(other) => return Err(io::Error::other(other)),
            }
        }
        millis.sort_by(f64::total_cmp);
        let (median, most) = (millis[millis.len() / 2], millis[millis.len() - 1]);
        writeln!(
            out,
            "| {players} | {teams} | {traits} | {proven} of {rosters} | {cost:.2} | {bound:.2} | {median:.1} | {most:.1} |"
        )?;
    }
    Ok(())
}

fn roster(players: usize, teams: usize, traits: &str, rng: &mut ChaCha8Rng) -> Request {
    let mut player = |number: usize| {
        let bell: f64 = (0..12).map(|_| rng.random::<f64>() - 0.5).sum();
        let grain = if traits.contains("tiers") { 75.0 } else { 1.0 };
        let rating = ((1500.0 + 450.0 * bell) / grain).round() * grain;
        let mut player = Player::new(PlayerId::numbered("p", number as u64), rating);
        player.grade =
            traits.contains("grades").then(|| Name::numbered("g", rng.random_range(0..4)));
        if traits.contains("roles") {
            give_roles(&mut player, ROLES[number % ROLES.len()], rng);
        }
        player
    };
    let mut request = Request::new((0..players).map(&mut player).collect(), teams);
    request.players.shuffle(rng);
    if traits.contains("roles") {
        request.roles = ROLES.map(Name::literal).to_vec();
    }
    if traits.contains("parties") {
        let mut names = request.players.iter().map(|player| player.name.clone());
        for _ in 0..players / 10 {
            request
                .together
                .push(names.by_ref().take(2 + usize::from(rng.random_ratio(1, 4))).collect());
            request.apart.push(names.by_ref().take(rng.random_range(2..=teams.min(5))).collect());
        }
    }
    if traits.contains("weights") {
        (request.weights.lanes, request.weights.spread, request.weights.first_choice) =
            (0.3, 0.1, 10.0);
    }
    request
}

/// A quarter take any role. Most are weaker outside their first choice.
fn give_roles(player: &mut Player, sure: &'static str, rng: &mut ChaCha8Rng) {
    let mut roles = vec![sure];
    roles.extend(ROLES.sample(rng, 2).filter(|role| **role != sure && rng.random_ratio(2, 3)));
    if rng.random_ratio(1, 4) {
        roles = ROLES.to_vec();
    }
    roles.shuffle(rng);
    player.roles = roles.into_iter().map(Name::literal).collect();
    player.preferred = player.roles[..1].to_vec();
    for role in &player.roles[1..] {
        if rng.random_ratio(3, 4) {
            player
                .role_ratings
                .insert(role.clone(), player.rating - f64::from(rng.random_range(30..400)));
        }
    }
}
