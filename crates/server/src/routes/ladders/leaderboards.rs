//! Leaderboards: by page, around a player, among friends, and as CSV.

use std::io;
use std::sync::Arc;

use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use evenmatch_formats::CsvWriter;
use evenmatch_ladder::{Order, View};
use evenmatch_store::Error;
use evenmatch_store::ladders::{self, Leaderboard, LeaderboardPart, LeaderboardSelection};
use evenmatch_terms::{Fault, Name, PlayerId};
use futures_util::{StreamExt, stream};
use schemars::{JsonSchema, SchemaGenerator};
use serde::Deserialize;

use super::request::{LadderPath, shows_ratings};
use crate::access::{Access, Caller};
use crate::app::App;
use crate::http::{Answer, Api, Call, Json, Reply, ResponseSpec, with_type};
use crate::routes::paging::{Limit, page_of};

const MAX_IN_A_PAGE: usize = 1000;

pub(super) fn register(api: &mut Api) {
    let anyone = Access::READ.or_player();
    let summary = "Read a page of the leaderboard: the top, or around a player";
    api.route("GET /v1/ladders/{ladder}/leaderboard", anyone, summary, one_page);
    let summary = "List some players, such as friends, in the leaderboard's order";
    api.route("POST /v1/ladders/{ladder}/leaderboard/friends", anyone, summary, friends);
    let summary = "Export a whole leaderboard as CSV that is safe to open in a spreadsheet";
    api.route("GET /v1/ladders/{ladder}/leaderboard.csv", Access::READ, summary, export);
}

#[derive(Deserialize, JsonSchema)]
struct LeaderboardQuery {
    /// What to order by. By default, the ladder's own setting; for a player token, `points`.
    order: Option<Order>,
    /// Only those who have played this role, by their rating in it.
    role: Option<Name>,
    /// An earlier season.
    season: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
struct LeaderboardPageQuery {
    /// What to order by. By default, the ladder's own setting; for a player token, `points`.
    order: Option<Order>,
    /// Only those who have played this role, by their rating in it.
    role: Option<Name>,
    /// An earlier season.
    season: Option<u32>,
    /// How many players to give.
    #[serde(default)]
    limit: Limit,
    /// The `next` of the page before.
    #[schemars(pattern("^[0-9a-f]{1,16}-[0-9a-f]{1,16}$"))]
    after: Option<String>,
    /// A player to put in the middle of the page.
    around: Option<PlayerId>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct FriendsRequest {
    /// The players. Those who are not on the leaderboard are left out.
    #[schemars(length(max = MAX_IN_A_PAGE))]
    players: Vec<PlayerId>,
}

struct Csv(Body);

impl LeaderboardQuery {
    fn listing(self, window: LeaderboardPart, most: usize) -> LeaderboardSelection {
        let mut listing = LeaderboardSelection::top(most);
        (listing.order, listing.role, listing.season) = (self.order, self.role, self.season);
        listing.window = window;
        listing
    }
}

async fn one_page(
    Call { app, caller, path, query, .. }: Call<LadderPath, LeaderboardPageQuery>,
) -> Answer<Json<Leaderboard>> {
    let LeaderboardPageQuery { order, role, season, limit, after, around } = query;
    let window = match (after, around) {
        (None, None) => LeaderboardPart::Top,
        (Some(after), None) => {
            LeaderboardPart::After(after.parse().map_err(|fault: Fault| fault.within("after"))?)
        }
        (None, Some(player)) => LeaderboardPart::Around(player),
        _ => {
            return Err(
                Fault::at("around", "a page is either `after` another or around a player").into()
            );
        }
    };
    let mut listing = LeaderboardQuery { order, role, season }.listing(window, limit.get());
    // Only the store can say where the next page starts, so one that is too large is read again.
    loop {
        let board = read(&app, caller.clone(), path.ladder.clone(), listing.clone()).await?;
        let fitting = page_of(board.players.iter().collect(), usize::MAX)?.items.len();
        if fitting == board.players.len() {
            return Ok(Json(board));
        }
        listing.most = fitting;
    }
}

async fn friends(
    call: Call<LadderPath, LeaderboardQuery, FriendsRequest>,
) -> Answer<Json<Leaderboard>> {
    if call.body.players.len() > MAX_IN_A_PAGE {
        return Err(Fault::at("players", format!("at most {MAX_IN_A_PAGE} players")).into());
    }
    // Each is looked up, whether or not they are on the leaderboard.
    call.app.gate.charge_read(
        &call.caller,
        call.body.players.len() * 512,
        &call.app.book().config().server,
    );
    let listing = call.query.listing(LeaderboardPart::Among(call.body.players), MAX_IN_A_PAGE);
    Ok(Json(read(&call.app, call.caller, call.path.ladder, listing).await?))
}

/// The first page is read before the answer starts, so that a bad request gets its status.
async fn export(
    Call { app, caller, path, query, .. }: Call<LadderPath, LeaderboardQuery>,
) -> Answer<Csv> {
    let mut listing = query.listing(LeaderboardPart::Top, MAX_IN_A_PAGE);
    let first = read(&app, caller.clone(), path.ladder.clone(), listing.clone()).await?;
    (listing.order, listing.season) = (Some(first.order), Some(first.season));
    let head = csv(&first.players, listing.role.as_deref(), true);
    let rest = stream::try_unfold(first.next, move |next| {
        let (app, caller, ladder, mut listing) =
            (Arc::clone(&app), caller.clone(), path.ladder.clone(), listing.clone());
        async move {
            let Some(next) = next else { return Ok(None) };
            listing.window = LeaderboardPart::After(next.parse().map_err(io::Error::other)?);
            let page =
                read(&app, caller, ladder, listing.clone()).await.map_err(io::Error::other)?;
            Ok(Some((csv(&page.players, listing.role.as_deref(), false)?, page.next)))
        }
    });
    Ok(Csv(Body::from_stream(stream::iter([head]).chain(rest))))
}

fn csv(players: &[View], role: Option<&str>, with_headings: bool) -> io::Result<Vec<u8>> {
    // Without the byte order mark, Excel reads names in the machine's own code page.
    let mut csv = CsvWriter::new(if with_headings { "\u{feff}".into() } else { Vec::new() });
    if with_headings {
        csv.row(View::COLUMNS)?;
    }
    players.iter().try_for_each(|view| csv.row(view.cells(role)))?;
    csv.finish()
}

async fn read(
    app: &App,
    caller: Caller,
    ladder: Name,
    mut listing: LeaderboardSelection,
) -> Result<Leaderboard, Error> {
    let read = app.read_settled(move |db, book| {
        if shows_ratings(db, &ladder, caller.sees_ratings(&book.config().server))? {
            return ladders::leaderboard(db, &ladder, &listing);
        }
        // Those in placement would be listed by their hidden ratings.
        let order = listing.order.replace(Order::Points);
        if listing.role.is_some() || !matches!(order, None | Some(Order::Points | Order::Rank)) {
            return Err(Error::Forbidden("a player token sees leaderboards by points only".into()));
        }
        let mut page = ladders::leaderboard(db, &ladder, &listing)?;
        page.players.iter_mut().for_each(View::hide_rating);
        Ok(page)
    });
    read.await
}

impl Reply for Csv {
    fn into_response(self) -> Response {
        let download = [(header::CONTENT_DISPOSITION, "attachment; filename=\"leaderboard.csv\"")];
        (download, with_type("text/csv; charset=utf-8", self.0)).into_response()
    }

    fn responses(_: &mut SchemaGenerator) -> Vec<ResponseSpec> {
        vec![ResponseSpec::text("text/csv")]
    }
}
