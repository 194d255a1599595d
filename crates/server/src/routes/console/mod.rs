//! The console: pages that are drawn on the server, in English and Korean.

mod account_forms;
mod audit;
mod board;
mod changes;
mod config;
mod config_forms;
mod experiments;
mod explanation;
mod flags;
mod forms;
mod frame;
mod health;
mod history;
mod labels;
mod ladder_forms;
mod leaderboard;
mod links;
mod login;
mod match_forms;
mod match_page;
mod matches;
mod menu;
mod overview;
mod player;
mod problems;
mod queue;
mod queue_forms;
mod reasons;
mod search;
mod tables;
mod teams;
mod translations;
mod visit;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use evenmatch_telemetry::view;
use evenmatch_terms::say;

use self::forms::FormOutcome;
use self::frame::{Frame, Page};
use self::menu::Section;
use self::problems::translated;
use self::translations::MESSAGES;
use self::visit::Visit;
use crate::http::{Answer, Api};

const CSS: &str = "text/css; charset=utf-8";

/// Adds a page that holds a form, and takes that form at the same address.
macro_rules! form {
    ($api:expr, $path:literal, $section:expr, $draw:expr, $submit:expr) => {
        let lines = [concat!("GET /console/", $path), concat!("POST /console/", $path)];
        add_form($api, lines, $section, $draw, $submit)
    };
}

pub(super) fn register(api: &mut Api) {
    use Section::{Config, Experiments, Flags, Matches, Players, Queues};

    add(api, "GET /console", Queues, overview::page);
    add(api, "GET /console/queue", Queues, queue::page);
    add(api, "GET /console/health", Section::Health, health::report);
    add(api, "GET /console/alerts", Section::Alerts, health::alerts);
    add(api, "GET /console/matches", Matches, matches::list);
    add(api, "GET /console/match", Matches, match_page::page);
    add(api, "GET /console/players", Players, search::page);
    add(api, "GET /console/player", Players, player::page);
    add(api, "GET /console/leaderboard", Section::Leaderboards, leaderboard::page);
    add(api, "GET /console/flags", Flags, flags::page);
    add(api, "GET /console/config", Config, config::page);
    add(api, "GET /console/experiments", Experiments, experiments::page);
    add(api, "GET /console/audit", Section::Audit, audit::page);
    add(api, "GET /console/board", Section::Board, board::page);
    add(api, "GET /console/{*unknown}", Queues, no_such_page);

    form!(api, "queue/state", Queues, queue_forms::state_form, queue_forms::set_state);
    form!(api, "queue/region", Queues, queue_forms::region_form, queue_forms::set_region);
    form!(api, "flags/review", Flags, flags::review_form, flags::review);
    form!(api, "player/suspend", Players, ladder_forms::suspend_form, ladder_forms::suspend);
    form!(api, "player/reinstate", Players, ladder_forms::reinstate_form, ladder_forms::reinstate);
    form!(api, "player/adjust", Players, ladder_forms::adjust_form, ladder_forms::adjust);
    form!(api, "player/void", Players, ladder_forms::void_form, ladder_forms::void);
    form!(api, "player/merge", Players, account_forms::merge_form, account_forms::merge);
    form!(api, "player/cooldown", Players, account_forms::cooldown_form, account_forms::lift);
    form!(api, "player/export", Players, account_forms::export_form, account_forms::export);
    form!(api, "player/erase", Players, account_forms::erase_form, account_forms::erase);
    form!(api, "match/void", Matches, match_forms::void_form, match_forms::void);
    form!(api, "match/correct", Matches, match_forms::correct_form, match_forms::correct);
    form!(api, "match/abort", Matches, match_forms::abort_form, match_forms::abort);
    form!(api, "match/settle", Flags, match_forms::settle_form, match_forms::settle);
    form!(api, "config/edit", Config, config_forms::edit_form, config_forms::edit);
    form!(api, "config/restore", Config, config_forms::restore_form, config_forms::restore);
    form!(api, "experiments/start", Experiments, experiments::start_form, experiments::start);
    form!(api, "experiments/end", Experiments, experiments::end_form, experiments::end);

    api.page("POST /console/login", login::log_in);
    api.page("POST /console/logout", login::log_out);
    for line in ["GET /", "GET /console/", "GET /console/login", "GET /console/logout"] {
        api.page(line, async |_| Ok(Redirect::to("/console").into_response()));
    }
    api.asset("GET /assets/health.css", CSS, view::STYLE);
    api.asset("GET /assets/console.css", CSS, include_str!("../../../assets/console.css"));
    let script = include_str!("../../../assets/console.js");
    api.asset("GET /assets/console.js", "text/javascript; charset=utf-8", script);
}

async fn no_such_page(visit: Visit) -> Answer<Page> {
    Err(translated(StatusCode::NOT_FOUND, say!(visit.language, "no-such-page")))
}

/// Adds a page behind the login, and shows its errors in the same frame.
fn add<F>(api: &mut Api, line: &'static str, section: Section, draw: fn(Visit) -> F)
where
    F: Future<Output = Answer<Page>> + Send + 'static,
{
    api.page(line, move |call| async move {
        let visit = Visit::new(call);
        if visit.visitor.is_none() {
            return Ok(login::form(&visit, &visit.address(), false));
        }
        let page = draw(visit.clone()).await;
        Ok(framed(&visit, section, page))
    });
}

/// Adds a form for admins. One that is refused comes back with the cause, and with what was typed.
fn add_form<D, S>(
    api: &mut Api,
    lines: [&'static str; 2],
    section: Section,
    draw: fn(Visit) -> D,
    submit: fn(Visit) -> S,
) where
    D: Future<Output = Answer<Page>> + Send + 'static,
    S: Future<Output = Answer<FormOutcome>> + Send + 'static,
{
    for (line, is_sent) in lines.into_iter().zip([false, true]) {
        api.page(line, move |call| async move {
            let visit = Visit::new(call);
            if visit.visitor.is_none() {
                return Ok(login::form(&visit, &visit.address(), false));
            }
            if let Err(problem) = forms::authorize(&visit, is_sent) {
                return Ok(framed(&visit, section, Err(problem)));
            }
            let outcome =
                if is_sent { submit(visit.clone()).await } else { Ok(FormOutcome::Redraw) };
            let page = match outcome {
                Ok(FormOutcome::Send(response)) => return Ok(response),
                Ok(FormOutcome::Redraw) => draw(visit.clone()).await,
                Err(problem) => match draw(visit.clone()).await {
                    Ok(page) => Ok(page.with_problem(problem)),
                    Err(_) => Err(problem),
                },
            };
            Ok(framed(&visit, section, page))
        });
    }
}

fn framed(visit: &Visit, section: Section, page: Answer<Page>) -> Response {
    Frame { visit, section: Some(section), address: visit.address() }.around(page)
}
