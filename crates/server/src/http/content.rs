//! Responses with a media type, and the headers that keep a browser from misreading them.

use axum::body::Body;
use axum::http::{HeaderValue, header};
use axum::response::{IntoResponse, Response};

/// Pages load only this server's own files, and run no inline script.
const PAGE_POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/// 200, with a body that no browser may take for anything else.
pub(crate) fn with_type(media_type: &'static str, body: impl Into<Body>) -> Response {
    let mut response = Response::new(body.into());
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(media_type));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

/// A page.
pub(crate) fn html(page: maud::Markup) -> Response {
    let headers =
        [(header::CONTENT_SECURITY_POLICY, PAGE_POLICY), (header::CACHE_CONTROL, "no-store")];
    (headers, with_type("text/html; charset=utf-8", page.into_string())).into_response()
}

/// A file that is built into the binary.
pub(crate) fn asset(media_type: &'static str, text: &'static str) -> Response {
    ([(header::CACHE_CONTROL, "no-cache")], with_type(media_type, text)).into_response()
}
