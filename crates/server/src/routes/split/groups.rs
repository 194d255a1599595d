//! Private groups: their ratings and records, for whoever holds the key.

use evenmatch_formats::roster::Scale;
use evenmatch_ladder::{GroupAction, GroupRatings, GroupRecord};
use evenmatch_store::custom_games::groups::{self, CustomGroup};
use evenmatch_terms::{MatchId, Name, PlayerId, Points, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::workers::run_on_worker;
use crate::access::{Access, random_text};
use crate::app::App;
use crate::http::{Answer, Api, Call, Created, Json, NoContent, Problem};

const KEY_BYTES: usize = 18;
const RECORDS_IN_A_PAGE: usize = 50;

pub(super) fn register(api: &mut Api) {
    api.route("POST /v1/split/groups", Access::BACKEND, "Make a private group", create);
    let summary = "A group's ratings and records, for whoever holds its key";
    api.route("GET /v1/split/groups/{key}", Access::PUBLIC, summary, show);
    api.route("DELETE /v1/split/groups/{key}", Access::BACKEND, "Delete a group", delete);
    let summary = "Let a player start again, from the skill that is next typed for them";
    api.route("POST /v1/split/groups/{key}/resets", Access::BACKEND, summary, reset);
    let summary = "Undo a game or a reset, as if it had never been recorded";
    api.route("DELETE /v1/split/groups/{key}/records/{id}", Access::BACKEND, summary, undo);
}

#[derive(Deserialize, JsonSchema)]
struct GroupPath {
    /// The group's key.
    key: String,
}

#[derive(Deserialize, JsonSchema)]
struct RecordPath {
    /// The group's key.
    key: String,
    /// The record's id.
    id: MatchId,
}

#[derive(Deserialize, JsonSchema)]
struct RecordPage {
    /// How many of the newest records to pass over. A page has 50.
    #[serde(default)]
    skip: usize,
}

/// A group to make.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CustomGroupRequest {
    /// What to call it. It need not be unique.
    name: Option<Name>,
}

/// A new group.
#[derive(Serialize, JsonSchema)]
struct CustomGroupKey {
    /// The only way to the group. The server cannot tell it again.
    key: String,
}

/// A player who is to start again.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CustomResetRequest {
    /// Their name.
    player: PlayerId,
}

/// A group. Its ratings are on the scale of its latest game's roster: points, or marks.
#[derive(Serialize, JsonSchema)]
struct CustomGroupView {
    /// What its host calls it.
    name: Option<Name>,
    /// Best first.
    players: Vec<CustomPlayer>,
    /// A page of its games and resets, newest first.
    records: Vec<CustomRecord>,
    /// How many records it has in all.
    record_count: usize,
}

/// A player of a group.
#[derive(Serialize, JsonSchema)]
struct CustomPlayer {
    /// Their name.
    id: PlayerId,
    /// Their rating.
    rating: Points,
    /// The games that they won.
    wins: u32,
    /// The games that they drew.
    draws: u32,
    /// The games that they lost.
    losses: u32,
}

/// A game or a reset.
#[derive(Serialize, JsonSchema)]
pub(super) struct CustomRecord {
    /// Its id, by which it is undone.
    id: MatchId,
    /// When it was recorded.
    at: Time,
    /// What a game did to each of its players, team by team.
    changes: Vec<CustomChange>,
    /// The player who was reset.
    #[serde(skip_serializing_if = "Option::is_none")]
    reset: Option<PlayerId>,
}

/// What a game did to a player.
#[derive(Serialize, JsonSchema)]
struct CustomChange {
    /// Their name.
    id: PlayerId,
    /// Their team, from 1.
    team: usize,
    /// Their team's place. 1 is best.
    rank: u32,
    /// Their rating.
    rating: CustomRatingChange,
}

/// A rating on either side of a game.
#[derive(Serialize, JsonSchema)]
struct CustomRatingChange {
    /// Before it.
    before: Points,
    /// After it.
    after: Points,
}

async fn create(
    Call { app, body, .. }: Call<(), (), CustomGroupRequest>,
) -> Answer<Created<CustomGroupKey>> {
    let key = random_text(KEY_BYTES)?;
    let made = key.clone();
    app.write(move |tx, _| groups::create(tx, &made, body.name.as_ref())).await?;
    Ok(Created(CustomGroupKey { key }))
}

async fn show(
    Call { app, path, query, .. }: Call<GroupPath, RecordPage>,
) -> Answer<Json<CustomGroupView>> {
    let group = load(&app, path.key).await?;
    Ok(Json(run_on_worker(move || view(group, query.skip)).await?))
}

async fn delete(Call { app, path, .. }: Call<GroupPath>) -> Answer<NoContent> {
    app.write(move |tx, _| groups::delete(tx, &path.key)).await?;
    Ok(NoContent)
}

async fn undo(Call { app, path, .. }: Call<RecordPath>) -> Answer<NoContent> {
    app.write(move |tx, _| groups::undo(tx, &path.key, &path.id)).await?;
    Ok(NoContent)
}

async fn reset(
    Call { app, path, body, .. }: Call<GroupPath, (), CustomResetRequest>,
) -> Answer<Created<CustomRecord>> {
    let CustomResetRequest { player } = body;
    let has_played = |record: &GroupRecord| match &record.action {
        GroupAction::Game(game) => game.result.players().any(|seat| seat.id == player),
        GroupAction::Reset(_) => false,
    };
    if !load(&app, path.key.clone()).await?.records.iter().any(has_played) {
        return Err(Problem::not_found(format!("`{player}` has no game in this group")));
    }
    Ok(Created(add(&app, path.key, None, GroupAction::Reset(player)).await?.0))
}

/// Adds a record. Gives what it did, and whether it was new.
pub(super) async fn add(
    app: &App,
    key: String,
    id: Option<MatchId>,
    action: GroupAction,
) -> Answer<(CustomRecord, bool)> {
    let id: MatchId = match id {
        Some(id) => id,
        None => format!("custom-{}", random_text(9)?).parse().map_err(Problem::internal)?,
    };
    let (group, record) = (key.clone(), id.clone());
    let is_new = app.write(move |tx, _| groups::add(tx, &group, &record, &action)).await?;
    // The ratings are worked out after the write, so that matchmaking does not wait for them.
    let CustomGroup { records, .. } = load(app, key).await?;
    let place = records.iter().position(|record| record.id == id);
    let place = place.ok_or_else(|| Problem::not_found("the record has already been undone"))?;
    let described = tokio::task::spawn_blocking(move || {
        let mut ratings = GroupRatings::after(&records[..place]);
        apply(&mut ratings, &records[place], scale(&records[..=place]))
    });
    Ok((described.await?, is_new))
}

async fn load(app: &App, key: String) -> Answer<CustomGroup> {
    Ok(app.read(move |db, _| groups::load(db, &key)).await?)
}

fn view(CustomGroup { name, records, .. }: CustomGroup, skip: usize) -> CustomGroupView {
    let end = records.len().saturating_sub(skip);
    let (start, scale) = (end.saturating_sub(RECORDS_IN_A_PAGE), scale(&records));
    let mut ratings = GroupRatings::after(&records[..start]);
    let mut page: Vec<_> =
        records[start..end].iter().map(|record| apply(&mut ratings, record, scale)).collect();
    page.reverse();
    records[end..].iter().for_each(|record| drop(ratings.apply(record)));
    let mut players: Vec<CustomPlayer> = (ratings.members.into_iter())
        .map(|(id, member)| {
            let [wins, draws, losses] = member.outcomes;
            CustomPlayer { id, rating: scale.of_points(member.skill.rating()), wins, draws, losses }
        })
        .collect();
    players.sort_by(|a, b| b.rating.total_cmp(&a.rating));
    CustomGroupView { name, players, records: page, record_count: records.len() }
}

/// Applies a record, and describes what it did.
fn apply(ratings: &mut GroupRatings, record: &GroupRecord, scale: Scale) -> CustomRecord {
    let moves = ratings.apply(record);
    let (teams, reset) = match &record.action {
        GroupAction::Game(game) => (&game.result.teams[..], None),
        GroupAction::Reset(player) => (&[][..], Some(player.clone())),
    };
    let seats = (1..).zip(teams).flat_map(|(number, team)| {
        team.players.iter().map(move |seat| (seat.id.clone(), number, team.rank))
    });
    let changes = seats.zip(moves).map(|((id, team, rank), (before, after))| {
        let (before, after) = (scale.of_points(before), scale.of_points(after));
        CustomChange { id, team, rank, rating: CustomRatingChange { before, after } }
    });
    CustomRecord { id: record.id.clone(), at: record.at, changes: changes.collect(), reset }
}

/// The scale of the latest game's roster.
fn scale(records: &[GroupRecord]) -> Scale {
    let latest = records.iter().rev().find_map(|record| match &record.action {
        GroupAction::Game(game) => Some(game.marks_out_of),
        GroupAction::Reset(_) => None,
    });
    latest.flatten().map_or(Scale::Points, Scale::Marks)
}
