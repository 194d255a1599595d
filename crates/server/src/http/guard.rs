//! Keeps web pages from driving the service through their visitors' browsers.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, header};
use axum::response::Response;

use super::{Answer, Problem};
use crate::access::{Caller, is_player_token};
use crate::app::App;

/// Without a key, a request must name this machine. That stops a page whose own name has been
/// pointed at the loopback address.
pub(super) fn check_host(app: &App, headers: &HeaderMap) -> Answer<()> {
    let is_local = |host: &HeaderValue| {
        Authority::try_from(host.as_bytes()).is_ok_and(|authority| {
            let name = authority.host().trim_matches(['[', ']']);
            name.eq_ignore_ascii_case("localhost")
                || name.parse::<IpAddr>().is_ok_and(|address| address.to_canonical().is_loopback())
        })
    };
    if app.gate.is_locked() || headers.get_all(header::HOST).iter().all(is_local) {
        return Ok(());
    }
    Err(Problem::forbidden("without an API key, the Host must be localhost or a loopback address"))
}

/// A page from elsewhere gets in only by a secret that it sent itself. Without a key, that has
/// to be a player token, since anything else would be let in as an admin.
pub(super) fn check_origin(app: &App, headers: &HeaderMap, caller: &Caller) -> Answer<()> {
    let Some(origin) = headers.get(header::ORIGIN) else { return Ok(()) };
    let site = origin.to_str().ok().and_then(|origin| origin.split_once("://"));
    let is_own = site.zip(headers.get(header::HOST)).is_some_and(|((_, site), host)| host == site)
        || headers.get("sec-fetch-site").is_some_and(|site| site == "same-origin");
    let has_secret = match caller {
        Caller::Anonymous => false,
        Caller::Key(..) => app.gate.is_locked(),
        Caller::Player(_) => true,
    };
    if is_own || has_secret {
        return Ok(());
    }
    Err(Problem::forbidden("a page of another origin cannot call this service"))
}

/// A browser's `EventSource` can set no header, so it sends `access_token` in the query (RFC 6750).
/// Addresses end up in logs, so a key is never taken from one.
pub(super) fn take_token_from_query(request: &mut Request) {
    let mut pairs = form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
    let token = pairs.find(|(name, token)| name == "access_token" && is_player_token(token));
    if let Some(Ok(value)) =
        token.map(|(_, token)| HeaderValue::try_from(format!("Bearer {token}")))
    {
        request.headers_mut().entry(header::AUTHORIZATION).or_insert(value);
    }
}

/// The request's origin, if the config lets its pages read answers.
pub(super) fn allowed_origin(app: &App, headers: &HeaderMap) -> Option<HeaderValue> {
    let origin = headers.get(header::ORIGIN)?;
    let book = app.book();
    book.config()
        .server
        .allowed_origins
        .iter()
        .any(|allowed| origin == allowed)
        .then(|| origin.clone())
}

pub(super) fn share_with(origin: HeaderValue, response: &mut Response) {
    let headers = response.headers_mut();
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
    for (name, value) in [
        (header::VARY, "origin"),
        (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PUT, PATCH, DELETE"),
        (header::ACCESS_CONTROL_ALLOW_HEADERS, "authorization, content-type, last-event-id"),
        (header::ACCESS_CONTROL_EXPOSE_HEADERS, "retry-after"),
        (header::ACCESS_CONTROL_MAX_AGE, "600"),
    ] {
        headers.insert(name, HeaderValue::from_static(value));
    }
}
