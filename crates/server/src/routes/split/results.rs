//! A custom game's result, which teaches the group's own ladder.

use evenmatch_formats::roster::{Hooks, Placement, are_marks};
use evenmatch_ladder::Imported;
use evenmatch_store::custom_games;
use evenmatch_store::ladders::Settled;
use evenmatch_terms::{Fault, MatchResult, PlayerResult, Points, TeamResult};

use super::input::CustomResultRequest;
use super::{in_turn, refusal};
use crate::http::{Answer, Call, Json};

/// How far off a typed tier may be, and a default for someone unranked.
const TYPED_DEVIATION: Points = 150.0;
const UNRANKED_DEVIATION: Points = 300.0;

pub(super) async fn record(
    Call { app, body, .. }: Call<(), (), CustomResultRequest>,
) -> Answer<Json<Settled>> {
    let unnamed =
        || Fault::at("ladder", "name the group whose ratings should learn").within("options");
    let ladder = body.options.ladder.clone().ok_or_else(unnamed)?;
    let (id, result) = (body.id.clone(), result_of(&body.teams, &body.ranks)?);
    let (request, teams) = body.into_parts()?;
    let roster = request.read().await?;
    let checked = in_turn(move || {
        roster.assess(&teams, Hooks::default()).and_then(|_| roster.rated_players())
    });
    let mut players = checked.await?.map_err(refusal)?;
    if are_marks(&players) {
        let fault =
            Fault::new("a ladder counts in points around 1500, and these ratings are all small");
        return Err(fault.help("give tiers, or ratings on that scale").into());
    }
    players.retain(|player| result.players().any(|seat| seat.id == player.name));
    let starts: Vec<Imported> = (players.into_iter())
        .map(|player| {
            let deviation = if player.unranked { UNRANKED_DEVIATION } else { TYPED_DEVIATION };
            Imported::new(player.name, player.rating, Some(deviation), None)
        })
        .collect();
    Ok(Json(
        app.write(move |tx, _| custom_games::record(tx, &ladder, &starts, id.as_ref(), &result))
            .await?,
    ))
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
