//! A custom game's result, which its group's ratings learn from.

use std::collections::BTreeMap;

use evenmatch_formats::roster::{Hooks, Placement, Scale};
use evenmatch_ladder::{GroupAction, GroupGame, Imported};
use evenmatch_terms::{Fault, MatchResult, PlayerResult, Points, TeamResult};
use schemars::JsonSchema;
use serde::Serialize;

use super::groups::{self, CustomRecord};
use super::input::CustomResultRequest;
use super::output::refusal;
use super::workers::run_on_worker;
use crate::http::{Answer, Call, Json};

/// How far off a typed tier may be, and a default for someone unranked.
const TYPED_DEVIATION: Points = 150.0;
const UNRANKED_DEVIATION: Points = 300.0;

/// A recorded game.
#[derive(Serialize, JsonSchema)]
pub(super) struct CustomResult {
    #[serde(flatten)]
    record: CustomRecord,
    /// Whether the group had it already.
    repeated: bool,
}

pub(super) async fn record(
    Call { app, body, .. }: Call<(), (), CustomResultRequest>,
) -> Answer<Json<CustomResult>> {
    let key = body.options.group.clone().ok_or_else(|| {
        Fault::at("group", "give the key of the group whose ratings should learn")
            .help("POST /v1/split/groups makes one; a custom game is never rated on a ladder")
            .within("options")
    })?;
    let (id, result) = (body.id.clone(), result_of(&body.teams, &body.ranks)?);
    let (request, teams) = body.into_parts()?;
    let roster = request.read().await?;
    let checked = run_on_worker(move || {
        roster.assess(&teams, Hooks::default())?;
        roster.rated_players().map(|players| (players, roster.scale()))
    });
    let (mut players, scale) = checked.await?.map_err(refusal)?;
    players.retain(|player| result.players().any(|seat| seat.id == player.name));
    let mut typed = Vec::new();
    for player in players {
        let deviation = if player.unranked { UNRANKED_DEVIATION } else { TYPED_DEVIATION };
        let rating = scale.to_points(player.rating);
        let start = Imported::new(player.name, rating, Some(deviation), None);
        start.check().map_err(|fault| fault.within(&start.player))?;
        typed.push(start);
    }
    let marks_out_of = if let Scale::Marks(top) = scale { Some(top) } else { None };
    let game = GroupGame { result, typed, marks_out_of, corrections: BTreeMap::new() };
    let (record, is_new) = groups::add(&app, key, id, GroupAction::Game(game)).await?;
    Ok(Json(CustomResult { record, repeated: !is_new }))
}

fn result_of(teams: &[Vec<Placement>], ranks: &[u32]) -> Result<MatchResult, Fault> {
    if ranks.len() != teams.len() {
        return Err(Fault::at(
            "ranks",
            format!("expected one for each of the {} teams", teams.len()),
        ));
    }
    let player = |seat: &Placement| {
        let mut player = PlayerResult::new(seat.name.clone());
        player.role.clone_from(&seat.role);
        player
    };
    let team = |(team, &rank): (&Vec<Placement>, &u32)| {
        TeamResult::new(rank, team.iter().map(player).collect())
    };
    let result = MatchResult::new(teams.iter().zip(ranks).map(team).collect());
    result.check().map(|()| result)
}
