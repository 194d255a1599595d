//! Flags among the demo's honest bots: the same game, with its stats, on imported ratings.

use std::collections::BTreeSet;

use evenmatch_ladder::{Imported, Ladder, LadderConfig, QueueBonuses};
use evenmatch_sim::{Game, Population};
use evenmatch_terms::{MatchResult, PlayerId, PlayerResult, Span, TeamResult, Time};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

/// The share of bots that get any flag in 100 games each, against bots of about their own rating.
fn share_flagged(bots: usize, team_size: usize, seed: u64) -> f64 {
    let mut dice = ChaCha8Rng::seed_from_u64(seed);
    let mut normal = || dice.sample::<f64, _>(StandardNormal);
    let mut game = Game::new(&Population::default(), seed);
    let (mut ladder, mut now) = (Ladder::new(&LadderConfig::default(), Time::ZERO), Time::ZERO);
    let bots: Vec<(PlayerId, f64)> = (0..bots as u64)
        .map(|n| (PlayerId::numbered("bot", n), 1500.0 + 300.0 * normal()))
        .collect();
    // The other 6% are newcomers.
    for (id, skill) in &bots[..bots.len() * 94 / 100] {
        let rating = skill + 150.0 * normal();
        ladder.import(Imported::new(id.clone(), rating, Some(150.0), Some(40)), now);
    }
    let mut flagged = BTreeSet::new();
    for _ in 0..100 {
        now += Span::from_secs(20);
        let place = |bot: &(PlayerId, f64)| ladder.matchable(&bot.0, now).skill.rating();
        let mut queue: Vec<_> =
            bots.iter().map(|bot| (place(bot) + 100.0 * normal(), bot)).collect();
        queue.sort_by(|a, b| a.0.total_cmp(&b.0));
        for line_up in queue.chunks_exact(2 * team_size) {
            let team = |first| line_up.iter().skip(first).step_by(2).map(|(_, bot)| *bot);
            let skills = [0, 1].map(|first| team(first).map(|bot| bot.1).collect());
            let teams = game.play(&skills).into_iter().enumerate().map(|(first, outcome)| {
                let players = team(first).zip(outcome.stats).map(|(bot, stats)| {
                    let mut player = PlayerResult::new(bot.0.clone());
                    player.stats.extend(stats);
                    player
                });
                TeamResult::new(outcome.rank, players.collect())
            });
            let result = MatchResult::new(teams.collect());
            let changes = &ladder.record(&result, now, &QueueBonuses::default()).changes;
            let suspects = changes.iter().filter(|change| change.rating.flag.is_some());
            flagged.extend(suspects.map(|change| change.id.clone()));
        }
    }
    flagged.len() as f64 / bots.len() as f64
}

#[test]
fn few_of_the_demos_honest_bots_are_flagged_in_a_hundred_games() {
    for (bots, team_size) in [(180, 1), (400, 5)] {
        let share = (1..=3).map(|seed| share_flagged(bots, team_size, seed)).sum::<f64>() / 3.0;
        println!("teams of {team_size}: {:.1}% flagged", 100.0 * share);
        assert!(share < 0.02, "teams of {team_size}: {share}");
    }
}
