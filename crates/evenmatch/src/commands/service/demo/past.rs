//! The weeks before the demo began, so that it opens with ratings, tiers and flags.

use evenmatch_store::wall_clock;
use evenmatch_terms::{Points, Span};
use serde_json::{Value, json};

use super::Dice;
use super::api::Api;
use super::crowd::{self, Bot, Crowd, MODES, Mode, ROLES};
use super::scoreboard::Scoreboard;
use crate::failure::Outcome;
use crate::progress::progress;

/// Everyone played once a day. A duel is one row to import, so duellists can have a longer past.
const DAYS_OF_DUELS: i64 = 24;
const DAYS_OF_TEAM_GAMES: i64 = 10;
/// The API takes at most 2,000.
const SEATS_AT_ONCE: usize = 1000;

/// A bot, and the rough guess at their skill that the game used to match them by.
type Veteran<'a> = (&'a Bot, Points);

pub(super) fn import(
    api: &Api,
    crowd: &Crowd,
    dice: &mut Dice,
    scoreboard: &mut Scoreboard,
    is_interrupted: impl Fn() -> bool,
) -> Outcome {
    let bar = progress("importing the bots' past", None);
    for mode in &MODES {
        let ladder = format!("/v1/ladders/{}", mode.queue);
        for part in history(mode, crowd, dice).chunks(SEATS_AT_ONCE / (2 * mode.team_size)) {
            if is_interrupted() {
                return Ok(());
            }
            api.insist("POST", &format!("{ladder}/imports/matches"), &json!({"matches": part}))?;
            bar.inc(part.len() as u64);
        }
        let flags: Value = api.get(&format!("{ladder}/flags"))?;
        for flag in flags["flags"].as_array().into_iter().flatten() {
            let text = |key| flag[key].as_str().unwrap_or_default();
            scoreboard.note_flag(mode.queue, text("player"), text("evidence"));
        }
    }
    Ok(())
}

fn history(mode: &Mode, crowd: &Crowd, dice: &mut Dice) -> Vec<Value> {
    let parties =
        crowd.parties.iter().filter(|party| party.mode.queue == mode.queue && !party.is_new);
    let mut veterans: Vec<Veteran> =
        parties.flat_map(|party| &party.bots).map(|bot| (bot, 1500.0)).collect();
    let days = if mode.team_size == 1 { DAYS_OF_DUELS } else { DAYS_OF_TEAM_GAMES };
    let mut matches = Vec::new();
    for days_ago in (1..=days).rev() {
        veterans.sort_by_cached_key(|(_, guess)| -(guess + 150.0 * crowd::noise(dice)) as i64);
        for lobby in veterans.chunks_exact_mut(2 * mode.team_size) {
            matches.push(json!({
                "id": format!("past-{}", matches.len() + 1),
                "time": wall_clock() - Span::from_days(days_ago),
                "result": {"teams": play(mode, lobby, dice)},
            }));
        }
    }
    matches
}

fn play(mode: &Mode, lobby: &mut [Veteran], dice: &mut Dice) -> Vec<Value> {
    const STEP: Points = 60.0;
    let skills = |team: &[Veteran]| team.iter().map(|(bot, _)| bot.skill).collect();
    let showings = crowd::play(&Vec::from_iter(lobby.chunks(mode.team_size).map(skills)), dice);
    let team = |(team, showing): (&mut [Veteran], crowd::Showing)| {
        let mut free = ROLES.to_vec();
        let mut players = Vec::new();
        for ((bot, guess), stats) in team.iter_mut().zip(showing.stats) {
            *guess += if showing.rank == 1 { STEP } else { -STEP };
            let wish = bot.roles.iter().find_map(|wish| free.iter().position(|role| role == wish));
            let role = mode.has_roles.then(|| free.remove(wish.unwrap_or(0)));
            players.push(json!({"id": bot.name, "role": role, "stats": stats}));
        }
        json!({"rank": showing.rank, "players": players})
    };
    lobby.chunks_mut(mode.team_size).zip(showings).map(team).collect()
}
