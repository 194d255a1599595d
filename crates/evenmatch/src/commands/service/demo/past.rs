//! What came before the demo, so that it opens with ratings, tiers and flags.

use evenmatch_sim::{Game, TeamOutcome};
use serde_json::{Value, json};

use super::api::Api;
use super::crowd::{self, Bot, Crowd, Origin, QUEUES};
use crate::failure::Outcome;

const OLD_GAMES: u32 = 40;
const RATINGS_AT_ONCE: usize = 1000;
const SMURFS_GAMES: usize = 12;

pub(super) fn import(api: &Api, crowd: &Crowd, game: &mut Game) -> Outcome {
    let deviation = crowd::population().skill.rating_error;
    let old_rating = |bot: &Bot| match bot.origin {
        Origin::Veteran(rating) => Some(
            json!({"id": bot.player.id, "rating": rating, "deviation": deviation, "games": OLD_GAMES}),
        ),
        _ => None,
    };
    for (queue, _) in QUEUES {
        let ladder = format!("/v1/ladders/{queue}");
        for players in
            Vec::from_iter(crowd.bots(queue).filter_map(old_rating)).chunks(RATINGS_AT_ONCE)
        {
            api.insist("POST", &format!("{ladder}/imports/ratings"), &json!({"players": players}))?;
        }

        let mut veterans: Vec<&Bot> =
            crowd.bots(queue).filter(|bot| matches!(bot.origin, Origin::Veteran(_))).collect();
        veterans.sort_by(|a, b| a.skill.total_cmp(&b.skill));
        for smurf in crowd.bots(queue).filter(|bot| bot.origin == Origin::Smurf) {
            let stronger_half = &veterans[veterans.len() / 2..];
            for victim in stronger_half.iter().step_by(stronger_half.len() / SMURFS_GAMES + 1) {
                api.insist("POST", &format!("{ladder}/results"), &duel([smurf, victim], game))?;
            }
        }
    }
    Ok(())
}

fn duel(bots: [&Bot; 2], game: &mut Game) -> Value {
    let outcomes = game.play(&bots.map(|bot| vec![bot.skill]));
    let team = |(bot, outcome): (&Bot, TeamOutcome)| {
        let player = json!({"id": bot.player.id, "stats": outcome.stats.first()});
        json!({"rank": outcome.rank, "players": [player]})
    };
    json!({"teams": Vec::from_iter(bots.into_iter().zip(outcomes).map(team))})
}
