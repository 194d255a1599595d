//! Custom games: read a roster, split it, weigh teams made by hand, and record the winner.

mod groups;
mod input;
mod output;
mod page;
mod results;
mod workers;

use evenmatch_formats::roster::{self, Hooks, Placement, Roster};
use evenmatch_store::custom_games;

use crate::access::Access;
use crate::app::App;
use crate::http::{Answer, Api, Call, Json};
use input::{RosterRequest, TeamsRequest};
use output::{FormatQuery, Teams, refusal};
use workers::run_on_worker;

pub(super) fn register(api: &mut Api) {
    api.route("POST /v1/split", Access::READ, "Divide a roster into the fairest teams", split);
    let summary = "Read a roster, and name the lines that cannot be read";
    api.route("POST /v1/split/roster", Access::READ, summary, read);
    api.route("POST /v1/split/assess", Access::READ, "Weigh teams that were made by hand", assess);
    let summary = "Record a custom game's result in its group";
    api.route("POST /v1/split/results", Access::BACKEND, summary, results::record);
    groups::register(api);
    page::register(api);
}

async fn read(Call { body, .. }: Call<(), (), RosterRequest>) -> Answer<Json<Roster>> {
    Ok(Json(body.read().await?))
}

async fn split(
    Call { app, query, body, .. }: Call<(), FormatQuery, RosterRequest>,
) -> Answer<Teams> {
    query.write(answer(&app, body, None).await?)
}

async fn assess(
    Call { app, query, body, .. }: Call<(), FormatQuery, TeamsRequest>,
) -> Answer<Teams> {
    let (request, teams) = body.into_parts()?;
    query.write(answer(&app, request, Some(teams)).await?)
}

/// Describes the given teams, or else the best ones.
async fn answer(
    app: &App,
    request: RosterRequest,
    teams: Option<Vec<Vec<Placement>>>,
) -> Answer<roster::SplitAnswer> {
    let (ladder, group) = (request.options.ladder.clone(), request.options.group.clone());
    let mut roster = request.read().await?;
    let names = roster.names();
    let known = match (ladder, group) {
        (Some(ladder), _) => {
            Some(app.read(move |db, _| custom_games::on_ladder(db, &ladder, &names)).await?)
        }
        (_, Some(key)) => app.read(move |db, _| custom_games::in_group(db, &key, &names)).await?,
        (None, None) => None,
    };
    let answer = run_on_worker(move || {
        roster.use_ratings(known.iter().flat_map(|known| known.ratings.clone()));
        let win_chance = known.map(|known| move |a: &[f64], b: &[f64]| known.win_chance(a, b));
        let hooks = win_chance.as_ref().map_or_else(Hooks::default, |chance| Hooks::new(chance));
        match teams {
            Some(teams) => roster.assess(&teams, hooks),
            None => roster.split(hooks),
        }
    });
    answer.await?.map_err(refusal)
}
