//! The console: pages that are drawn on the server, in English and Korean. It only reads.

mod board;
mod changes;
mod explanation;
mod flags;
mod frame;
mod health;
mod leaderboard;
mod login;
mod matches;
mod menu;
mod overview;
mod parts;
mod player;
mod visit;

use axum::response::{IntoResponse, Redirect};
use evenmatch_telemetry::view;

use self::frame::Page;
use self::menu::Section;
use self::visit::Visit;
use crate::http::{Answer, Api};

const CSS: &str = "text/css; charset=utf-8";

pub(super) fn register(api: &mut Api) {
    add(api, "GET /console", Section::Queues, overview::page);
    add(api, "GET /console/health", Section::Health, health::report);
    add(api, "GET /console/alerts", Section::Alerts, health::alerts);
    add(api, "GET /console/matches", Section::Matches, matches::list);
    add(api, "GET /console/match", Section::Matches, explanation::page);
    add(api, "GET /console/leaderboard", Section::Leaderboards, leaderboard::page);
    add(api, "GET /console/player", Section::Leaderboards, player::page);
    add(api, "GET /console/flags", Section::Flags, flags::page);
    add(api, "GET /console/board", Section::Board, board::page);
    api.page("POST /console/login", login::log_in);
    api.page("POST /console/logout", login::log_out);
    for line in ["GET /", "GET /console/", "GET /console/login"] {
        api.page(line, async |_| Ok(Redirect::to("/console").into_response()));
    }
    api.asset("GET /assets/health.css", CSS, view::STYLE);
    api.asset("GET /assets/console.css", CSS, include_str!("../../../assets/console.css"));
    let script = include_str!("../../../assets/console.js");
    api.asset("GET /assets/console.js", "text/javascript; charset=utf-8", script);
}

/// Adds a page behind the login, and shows its errors in the same frame.
fn add<F>(api: &mut Api, line: &'static str, section: Section, draw: fn(Visit) -> F)
where
    F: Future<Output = Answer<Page>> + Send + 'static,
{
    api.page(line, move |call| async move {
        let visit = Visit::new(call);
        let frame = visit.frame(Some(section));
        Ok(match visit.is_admitted() {
            true => frame.around(draw(visit).await),
            false => login::form(&visit, &visit.address(), false),
        })
    });
}
