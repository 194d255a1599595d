//! What came before the demo, so that it opens with ratings, tiers and flags.

use evenmatch_terms::Points;
use serde_json::{Value, json};

use super::Dice;
use super::api::Api;
use super::crowd::{self, Bot, Crowd, MODES, Origin};
use crate::failure::Outcome;

/// How far a veteran's old rating is from their skill. The server has that much to learn.
const OLD_ERROR: Points = 150.0;
const OLD_GAMES: u32 = 40;
const RATINGS_AT_ONCE: usize = 1000;
const SMURFS_GAMES: usize = 8;

pub(super) fn import(api: &Api, crowd: &Crowd, dice: &mut Dice) -> Outcome {
    for queue in MODES.iter().map(|mode| mode.queue) {
        let ladder = format!("/v1/ladders/{queue}");
        let mut veterans: Vec<&Bot> = crowd.bots(queue, Origin::Veteran).collect();
        for part in veterans.chunks(RATINGS_AT_ONCE) {
            let players = Vec::from_iter(part.iter().map(|bot| old_rating(bot, dice)));
            api.insist("POST", &format!("{ladder}/imports/ratings"), &json!({"players": players}))?;
        }

        veterans.sort_by(|a, b| a.skill.total_cmp(&b.skill));
        for smurf in crowd.bots(queue, Origin::Smurf) {
            let stronger_half = &veterans[veterans.len() / 2..];
            for victim in stronger_half.iter().step_by(stronger_half.len() / SMURFS_GAMES + 1) {
                api.insist("POST", &format!("{ladder}/results"), &duel([smurf, victim], dice))?;
            }
        }
    }
    Ok(())
}

fn old_rating(bot: &Bot, dice: &mut Dice) -> Value {
    let rating = bot.skill + OLD_ERROR * crowd::noise(dice);
    json!({"id": bot.name, "rating": rating, "deviation": OLD_ERROR, "games": OLD_GAMES})
}

fn duel(bots: [&Bot; 2], dice: &mut Dice) -> Value {
    let showings = crowd::play(&bots.map(|bot| vec![bot.skill]), dice);
    let team = |(bot, showing): (&Bot, crowd::Showing)| {
        let player = json!({"id": bot.name, "stats": showing.stats.first()});
        json!({"rank": showing.rank, "players": [player]})
    };
    json!({"teams": Vec::from_iter(bots.into_iter().zip(showings).map(team))})
}
