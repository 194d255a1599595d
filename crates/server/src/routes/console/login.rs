//! Logging in with an API key, and out again.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use cookie::{Cookie, SameSite};
use evenmatch_store::wall_clock;
use evenmatch_terms::{Span, say};
use maud::html;
use serde::Deserialize;

use super::frame::{Frame, Page};
use super::translations::MESSAGES;
use super::visit::{SESSION_COOKIE, Visit};
use crate::http::{Answer, RawCall};

const LIFETIME: Span = Span::from_hours(12);
const HOME: &str = "/console";

#[derive(Deserialize)]
struct Login {
    key: String,
    #[serde(default)]
    next: String,
}

/// Asks for a key, and then leads on to `next`.
pub(super) fn form(visit: &Visit, next: &str, has_failed: bool) -> Response {
    let body = html! {
        form.panel.login method="post" action="/console/login" {
            @if has_failed {
                p.alert.of-warning role="alert" { (say!(visit.language, "login-failed")) }
            }
            label for="key" { (say!(visit.language, "api-key")) }
            input #key type="password" name="key" autocomplete="current-password" required autofocus;
            input type="hidden" name="next" value=(next);
            button.primary { (say!(visit.language, "log-in")) }
            p.note { (say!(visit.language, "login-note")) }
        }
    };
    let frame = Frame { visit, section: None, address: next.into() };
    let mut response = frame.around(Ok(Page::new(say!(visit.language, "log-in"), body)));
    *response.status_mut() = StatusCode::UNAUTHORIZED;
    response
        .headers_mut()
        .insert(header::WWW_AUTHENTICATE, header::HeaderValue::from_static("Bearer"));
    response
}

pub(super) async fn log_in(call: RawCall) -> Answer<Response> {
    let Login { key, next } = call.form()?;
    let is_ours = next.starts_with(HOME) && next.bytes().all(|byte| byte.is_ascii_graphic());
    let next = if is_ours { &next } else { HOME };
    Ok(match call.app.gate.open_session(key.trim(), wall_clock() + LIFETIME) {
        Ok(session) => go_to(&call, next, &session, LIFETIME),
        Err(_) => form(&Visit::new(call), next, true),
    })
}

pub(super) async fn log_out(call: RawCall) -> Answer<Response> {
    let (response, visit) = (go_to(&call, HOME, "", Span::ZERO), Visit::new(call));
    let session = visit.cookie(SESSION_COOKIE).unwrap_or_default();
    visit.app.gate.end_session(&visit.app.store, session).await?;
    Ok(response)
}

fn go_to(call: &RawCall, address: &str, session: &str, lifetime: Span) -> Response {
    // TLS ends at a proxy, so only the browser's own word tells that the page came over it.
    let origin = call.headers.get(header::ORIGIN);
    let cookie = Cookie::build((SESSION_COOKIE, session))
        .path(HOME)
        .max_age(cookie::time::Duration::milliseconds(lifetime.millis()))
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(origin.is_some_and(|origin| origin.as_bytes().starts_with(b"https:")))
        .to_string();
    ([(header::SET_COOKIE, cookie)], Redirect::to(address)).into_response()
}
