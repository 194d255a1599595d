//! Keeps web pages from driving the service through their visitors' browsers.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, header};
use tower_http::cors::{AllowOrigin, CorsLayer};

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

/// Whether the request comes from a page of one of `server.allowed_origins`.
pub(super) fn is_from_allowed_origin(app: &App, headers: &HeaderMap) -> bool {
    let book = app.book();
    let allowed = &book.config().server.allowed_origins;
    headers.get(header::ORIGIN).is_some_and(|origin| allowed.iter().any(|one| origin == one))
}

/// Lets the pages of the allowed origins read answers.
pub(super) fn cors(app: Arc<App>) -> CorsLayer {
    CorsLayer::new()
        .allow_origin(AllowOrigin::predicate(move |_, request| {
            is_from_allowed_origin(&app, &request.headers)
        }))
        .allow_methods([Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE])
        .allow_headers([
            header::AUTHORIZATION,
            header::CONTENT_TYPE,
            HeaderName::from_static("last-event-id"),
        ])
        .expose_headers([header::RETRY_AFTER])
        .max_age(Duration::from_secs(600))
        .vary([header::ORIGIN])
}
